import { defineBooleanOption, defineChoiceOption, defineListOption } from '../../core/option-rules.js';
import type { OptionSchema } from '../../core/options.js';
import type { Label } from '../../labels/label.js';
import { defineLabelListOption } from '../../labels/label-options.js';
import { CONFIDENCE_OPTION } from '../../metrics/curves/calibration-options.js';
import { SERIES_OPTIONS, type SeriesOptions } from '../xy/series-options.js';

export interface MetricChartOptions extends SeriesOptions {
  /** Bars; a forest plot, with intervals and sample counts; or a line over ordered groups. Default `'bar'`. */
  kind?: 'bar' | 'forest' | 'line' | undefined;
  /** Such as `accuracy`, `macro.f1`, `recall:cat`, or `recall` for every class. */
  metrics?: readonly string[] | undefined;
  /** The classes to draw, in order. Default: all. */
  labels?: readonly Label[] | undefined;
  /** The level that the reports' intervals must have. Intervals are drawn wherever a report has them. */
  confidence?: number | undefined;
  /** Draws each model's mean over its groups, with a bar of one sample standard deviation. */
  mean?: boolean | undefined;
}

export const METRIC_CHART_OPTIONS: OptionSchema<MetricChartOptions> = {
  kind: defineChoiceOption('bars, a forest plot, or a line over ordered groups (default: bar)', [
    'bar',
    'forest',
    'line',
  ]),
  metrics: defineListOption('the metrics to draw (default: precision,recall,f1; for groups accuracy,macro.f1)'),
  labels: defineLabelListOption('the classes to draw (default: all)'),
  confidence: {
    ...CONFIDENCE_OPTION,
    help: 'draw intervals at this level (default: 0.95 for a forest plot, else none)',
  },
  mean: defineBooleanOption("draw each model's mean over its groups, with one standard deviation"),
  ...SERIES_OPTIONS,
};

import { defineBooleanOption } from '../../core/option-rules.js';
import type { OptionSchema } from '../../core/options.js';
import type { Label } from '../../labels/label.js';
import { defineLabelListOption } from '../../labels/label-options.js';
import type { Criterion } from '../../metrics/curves/best-threshold.js';
import type { BinningOptions } from '../../metrics/curves/calibration-options.js';
import type { ScoreSource } from '../../metrics/curves/curve-input.js';
import { CURVE_COMPUTATION_OPTIONS, type CurveOptions } from '../../metrics/curves/one-vs-rest.js';
import type { GroupedInput } from '../chart-input.js';
import { SERIES_OPTIONS, type SeriesOptions } from '../xy/series-options.js';
import type { PerClassResult } from './curve-kind.js';

/** A computed result, scores or a run; or several of those by name. */
export type CurveInput<Curve> = GroupedInput<Curve | PerClassResult<Curve> | ScoreSource>;

interface SharedCurveOptions extends SeriesOptions {
  /** Draws the reference lines: chance, perfect calibration, or treating all and none. Default true. */
  chance?: boolean | undefined;
  /** With a score for each class: the classes to draw. The averages stay those of all. */
  labels?: readonly Label[] | undefined;
  /** For groups: their mean curve, with a band of one sample standard deviation. Each model's slices have their own. */
  mean?: boolean | undefined;
}

/** `markBest`, `best` and `threshold` are for the curves over thresholds; `bins` and `binning` are for calibration. */
export interface CurveFigureOptions
  extends SharedCurveOptions,
    BinningOptions,
    Pick<CurveOptions, 'best' | 'threshold' | 'confidence'> {
  /** Marks each curve at its best threshold. Default: whether `best` is given. */
  markBest?: boolean | undefined;
}

export const CURVE_OPTIONS: OptionSchema<SharedCurveOptions> = {
  chance: defineBooleanOption('leave the reference lines out', true),
  labels: defineLabelListOption('with a score for each class: the classes to draw'),
  mean: defineBooleanOption("draw each model's mean over its groups, with a band of one standard deviation"),
  ...SERIES_OPTIONS,
};

/** The further options of a curve over thresholds. */
export function defineThresholdOptions(defaultCriterion: Criterion): OptionSchema {
  const { best, threshold, confidence } = CURVE_COMPUTATION_OPTIONS;
  return {
    markBest: defineBooleanOption(
      `mark each curve at its best threshold, by ${defaultCriterion} unless another criterion is given`,
    ),
    best,
    threshold,
    confidence,
  };
}

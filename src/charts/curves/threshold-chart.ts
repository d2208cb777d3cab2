import { createScale } from '../../layout/scale.js';
import { type ThresholdCurve, traceThresholdCurves } from '../../metrics/curves/threshold-curve.js';
import { listCurveExamples, UNIT_SCALE } from './curve-kind.js';
import { defineThresholdOptions } from './curve-options.js';
import { defineCurveChart } from './define-curve-chart.js';

export const THRESHOLD_CHART = defineCurveChart<ThresholdCurve>({
  command: {
    description: 'Draw precision, recall and F1 against the threshold',
    examples: listCurveExamples('threshold'),
  },
  options: defineThresholdOptions('f1'),
  computedBy: 'computeThresholdCurve',
  compute: (source, options: object) => traceThresholdCurves(source, options),
  arrayField: 'f1',
  legendAnchor: { x: 0, y: 0 },
  getHeadings: (strings) => ({ title: strings.thresholdMetrics, xLabel: strings.threshold, yLabel: strings.value }),
  getLines({ thresholds, precision, recall, f1 }, strings) {
    // Between two scores, the metrics are those of the higher one.
    const xs = thresholds.toReversed();
    const lines = [
      [strings.precision, precision],
      [strings.recall, recall],
      ['F1', f1],
    ] as const;
    return lines.map(([name, values]) => ({ name, xs, ys: values.toReversed(), isStepped: true }));
  },
  locate: ({ threshold, precision, recall }) => ({
    x: threshold,
    y: (2 * precision * recall) / (precision + recall) || 0,
  }),
  getScales(curves) {
    const min = Math.min(...curves.map(({ thresholds }) => thresholds[0]));
    const max = Math.max(...curves.map(({ thresholds }) => thresholds[thresholds.length - 1]));
    const padding = (max - min || Math.abs(max)) / 100;
    return [min >= 0 && max <= 1 ? UNIT_SCALE : createScale('linear', min - padding, max + padding), UNIT_SCALE];
  },
});

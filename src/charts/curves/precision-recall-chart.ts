import { type PrecisionRecallPoints, tracePrecisionRecallCurves } from '../../metrics/curves/precision-recall.js';
import { type AnyCurve, listCurveExamples, prefersCompact } from './curve-kind.js';
import { defineThresholdOptions } from './curve-options.js';
import { defineCurveChart } from './define-curve-chart.js';

export const PRECISION_RECALL_CHART = defineCurveChart<PrecisionRecallPoints & AnyCurve & { prevalence?: number }>({
  command: { description: 'Draw precision-recall curves', examples: listCurveExamples('pr') },
  options: defineThresholdOptions('f1'),
  computedBy: 'precisionRecallCurve',
  compute: (source, options: object) =>
    tracePrecisionRecallCurves(source, { ...options, compact: prefersCompact(source) }),
  arrayField: 'recall',
  legendAnchor: { x: 0, y: 0 },
  getHeadings: (strings) => ({ title: strings.precisionRecall, xLabel: strings.recall, yLabel: strings.precision }),
  getLines: ({ recall, precision, averagePrecision, averagePrecisionInterval }) => [
    {
      xs: recall,
      ys: precision,
      isStepped: true,
      summary: { name: 'AP', value: averagePrecision, interval: averagePrecisionInterval },
    },
  ],
  locate: ({ recall, precision }) => ({ x: recall, y: precision }),
  getReferences([{ prevalence = Number.NaN }, ...others], strings) {
    const isShared = others.every((curve) => Math.abs((curve.prevalence ?? Number.NaN) - prevalence) < 1e-3);
    return isShared && prevalence >= 0 ? [{ xs: [0, 1], ys: [prevalence, prevalence], text: strings.chance }] : [];
  },
});

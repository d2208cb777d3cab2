import { createScale } from '../../layout/scale.js';
import { type DetCurve, traceDetCurves } from '../../metrics/curves/det.js';
import { listCurveExamples, prefersCompact } from './curve-kind.js';
import { defineThresholdOptions } from './curve-options.js';
import { defineCurveChart } from './define-curve-chart.js';

/** Three standard deviations each way, as in scikit-learn. */
const DET_SCALE = createScale('probit', 0.0013498980316300933, 0.9986501019683699);

export const DET_CHART = defineCurveChart<DetCurve>({
  command: { description: 'Draw detection error tradeoff curves', examples: listCurveExamples('det') },
  options: defineThresholdOptions('youden'),
  computedBy: 'computeDetCurve',
  compute: (source, options: object) => traceDetCurves(source, { ...options, compact: prefersCompact(source) }),
  arrayField: 'fnr',
  legendAnchor: { x: 1, y: 1 },
  getHeadings: (strings) => ({ title: strings.det, xLabel: strings.fpr, yLabel: strings.fnr }),
  getLines: ({ fpr, fnr, eer }) => [{ xs: fpr, ys: fnr, summary: { name: 'EER', value: eer } }],
  locate: ({ fpr, recall }) => ({ x: fpr, y: 1 - recall }),
  getScales: () => [DET_SCALE, DET_SCALE],
  getReferences: (_, strings) => [
    { xs: [...DET_SCALE.domain], ys: DET_SCALE.domain.toReversed(), text: strings.chance },
  ],
});

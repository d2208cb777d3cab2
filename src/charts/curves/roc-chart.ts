import { type RocPoints, traceRocCurves } from '../../metrics/curves/roc.js';
import { type AnyCurve, DIAGONAL, listCurveExamples, prefersCompact } from './curve-kind.js';
import { defineThresholdOptions } from './curve-options.js';
import { defineCurveChart } from './define-curve-chart.js';

export const ROC_CHART = defineCurveChart<RocPoints & AnyCurve>({
  command: { description: 'Draw ROC curves', examples: listCurveExamples('roc') },
  options: defineThresholdOptions('youden'),
  computedBy: 'rocCurve',
  compute: (source, options: object) => traceRocCurves(source, { ...options, compact: prefersCompact(source) }),
  arrayField: 'tpr',
  legendAnchor: { x: 1, y: 0 },
  getHeadings: (strings) => ({ title: strings.roc, xLabel: strings.fpr, yLabel: strings.tpr }),
  getLines: ({ fpr, tpr, auc, aucInterval }) => [
    { xs: fpr, ys: tpr, summary: { name: 'AUC', value: auc, interval: aucInterval } },
  ],
  locate: ({ fpr, recall }) => ({ x: fpr, y: recall }),
  getReferences: (_, strings) => [{ ...DIAGONAL, text: strings.chance }],
});

import { createScale } from '../../layout/scale.js';
import { computeDecisionCurve, DECISION_OPTIONS, type DecisionCurve } from '../../metrics/curves/decision.js';
import { sumBy } from '../../metrics/matrix/outcomes.js';
import { listCurveExamples, UNIT_SCALE } from './curve-kind.js';
import { defineCurveChart } from './define-curve-chart.js';

/** The ends of the y axis, in multiples of the prevalence. Net benefit falls without bound, so the axis cuts it off. */
const Y_RANGE = { min: -0.2, max: 1.15 };

export const DECISION_CHART = defineCurveChart<DecisionCurve>({
  command: {
    description: 'Draw decision curves: net benefit against threshold probability',
    examples: listCurveExamples('decision'),
  },
  options: DECISION_OPTIONS,
  computedBy: 'computeDecisionCurve',
  compute: (source, options: object) => computeDecisionCurve(source, options),
  arrayField: 'netBenefit',
  legendAnchor: { x: 1, y: 1 },
  getHeadings: (strings) => ({
    title: strings.decision,
    xLabel: strings.thresholdProbability,
    yLabel: strings.netBenefit,
  }),
  getDefaultName: (strings) => strings.model,
  getLines: ({ thresholds, netBenefit }) => [{ xs: thresholds, ys: netBenefit }],
  getScales(curves) {
    const prevalence = Math.max(...curves.map((curve) => curve.prevalence)) || 1;
    return [UNIT_SCALE, createScale('linear', Y_RANGE.min * prevalence, Y_RANGE.max * prevalence)];
  },
  getReferences(curves, strings) {
    const [{ thresholds, prevalence }] = curves;
    const isShared = curves.every((curve) => Math.abs(curve.prevalence - prevalence) < 1e-3);
    const ys = thresholds.map((_, i) => sumBy(curves, ({ treatAll }) => treatAll[i]) / curves.length);
    return [
      { xs: thresholds, ys, text: isShared ? strings.treatAll : `${strings.treatAll} (${strings.mean.toLowerCase()})` },
      { xs: [0, 1], ys: [0, 0], text: strings.treatNone },
    ];
  },
});

import { createScale } from '../../layout/scale.js';
import type { BestThreshold } from '../../metrics/curves/best-threshold.js';
import { type CalibrationCurve, computeCalibrationCurve } from '../../metrics/curves/calibration.js';
import { isRun } from '../../metrics/curves/curve-input.js';
import { computeDetCurve, type DetCurve } from '../../metrics/curves/det.js';
import { type PrecisionRecallPoints, precisionRecallCurve } from '../../metrics/curves/precision-recall.js';
import { type RocPoints, rocCurve } from '../../metrics/curves/roc.js';
import { computeThresholdCurve, type ThresholdCurve } from '../../metrics/curves/threshold-curve.js';
import { sumBy } from '../../metrics/matrix/outcomes.js';
import type { Run, Samples } from '../../metrics/run.js';
import { getRunScores } from '../../metrics/run-access.js';
import { defineCurveChart, UNIT_SCALE } from './define-curve-chart.js';
import { getSeriesColor, type Series } from './series.js';

/** Averaged curves have no best threshold. */
type WithBest<Points> = Points & { best?: BestThreshold; prevalence?: number };

const DIAGONAL = { xs: [0, 1], ys: [0, 1] };

export const ROC_CHART = defineCurveChart<WithBest<RocPoints>>({
  computedBy: 'rocCurve',
  compute: (source, { onWarning }) => rocCurve(source, { onWarning }),
  arrayField: 'tpr',
  legendAnchor: { x: 1, y: 0 },
  getHeadings: (strings) => ({ title: strings.roc, xLabel: strings.fpr, yLabel: strings.tpr }),
  getLines: ({ fpr, tpr, auc, best }) => [
    { xs: fpr, ys: tpr, summary: { name: 'AUC', value: auc }, bestPoint: best && { x: best.fpr, y: best.recall } },
  ],
  getReference: (_, strings) => ({ ...DIAGONAL, text: strings.chance }),
});

export const PRECISION_RECALL_CHART = defineCurveChart<WithBest<PrecisionRecallPoints>>({
  computedBy: 'precisionRecallCurve',
  compute: (source, { onWarning }) => precisionRecallCurve(source, { onWarning }),
  arrayField: 'recall',
  legendAnchor: { x: 0, y: 0 },
  getHeadings: (strings) => ({ title: strings.precisionRecall, xLabel: strings.recall, yLabel: strings.precision }),
  getLines: ({ recall, precision, averagePrecision, best }) => [
    {
      xs: recall,
      ys: precision,
      isStepped: true,
      summary: { name: 'AP', value: averagePrecision },
      bestPoint: best && { x: best.recall, y: best.precision },
    },
  ],
  getReference([{ prevalence = Number.NaN }, ...others], strings) {
    const isShared = others.every((curve) => Math.abs((curve.prevalence ?? Number.NaN) - prevalence) < 1e-3);
    return isShared && prevalence >= 0 ? { xs: [0, 1], ys: [prevalence, prevalence], text: strings.chance } : undefined;
  },
});

/** Three standard deviations each way, as in scikit-learn. */
const DET_SCALE = createScale('probit', 0.0013498980316300933, 0.9986501019683699);

export const DET_CHART = defineCurveChart<DetCurve>({
  computedBy: 'computeDetCurve',
  compute: (source, { onWarning }) => computeDetCurve(source, { onWarning }),
  arrayField: 'fnr',
  legendAnchor: { x: 1, y: 1 },
  getHeadings: (strings) => ({ title: strings.det, xLabel: strings.fpr, yLabel: strings.fnr }),
  getLines: ({ fpr, fnr, eer, best }) => [
    { xs: fpr, ys: fnr, summary: { name: 'EER', value: eer }, bestPoint: { x: best.fpr, y: 1 - best.recall } },
  ],
  getScales: () => [DET_SCALE, DET_SCALE],
  getReference: (_, strings) => ({
    xs: [...DET_SCALE.domain],
    ys: DET_SCALE.domain.toReversed(),
    text: strings.chance,
  }),
});

export const THRESHOLD_CHART = defineCurveChart<ThresholdCurve>({
  computedBy: 'computeThresholdCurve',
  compute: (source, { onWarning }) => computeThresholdCurve(source, { onWarning }),
  arrayField: 'f1',
  legendAnchor: { x: 0, y: 0 },
  getHeadings: (strings) => ({ title: strings.thresholdMetrics, xLabel: strings.threshold, yLabel: strings.value }),
  getLines({ thresholds, precision, recall, f1, best }, strings) {
    // Between two scores, the metrics are those of the higher one.
    const createLine = (
      name: string,
      values: number[],
    ): { name: string; xs: number[]; ys: number[]; isStepped: true } => ({
      name,
      xs: thresholds.toReversed(),
      ys: values.toReversed(),
      isStepped: true,
    });
    const bestPoint = { x: best.threshold, y: f1[thresholds.indexOf(best.threshold)] };
    return [
      createLine(strings.precision, precision),
      createLine(strings.recall, recall),
      { ...createLine('F1', f1), bestPoint },
    ];
  },
  getScales(curves) {
    const min = Math.min(...curves.map(({ thresholds }) => thresholds[0]));
    const max = Math.max(...curves.map(({ thresholds }) => thresholds[thresholds.length - 1]));
    const padding = (max - min || Math.abs(max)) / 100;
    return [min >= 0 && max <= 1 ? UNIT_SCALE : createScale('linear', min - padding, max + padding), UNIT_SCALE];
  },
});

export const CALIBRATION_CHART = defineCurveChart<CalibrationCurve>({
  computedBy: 'computeCalibrationCurve',
  compute: (source) =>
    computeCalibrationCurve(isRun(source) ? (getRunScores(source) ?? ((source as Run).samples as Samples)) : source),
  arrayField: 'meanPredicted',
  legendAnchor: { x: 0, y: 1 },
  hasMarkers: true,
  getHeadings(strings, curves) {
    const isTopLabel = curves.every(({ target }) => target === 'top-label');
    const [xLabel, yLabel] = isTopLabel
      ? [strings.meanConfidence, strings.accuracy]
      : [strings.meanProbability, strings.fractionPositive];
    return { title: strings.calibration, xLabel, yLabel };
  },
  getLines: ({ meanPredicted, fractionPositive, ece }) => [
    { xs: meanPredicted, ys: fractionPositive, summary: { name: 'ECE', value: ece } },
  ],
  getReference: (_, strings) => ({ ...DIAGONAL, text: strings.calibrated }),
  /** The histogram: each bin's share of the samples, on the same axis. The bars of several groups share a bin. */
  getBackground(figure, curves) {
    const histograms = curves.map(({ histogram }) => histogram);
    const shown = figure.options.mean
      ? [histograms[0].map((_, bin) => sumBy(histograms, (counts) => counts[bin] ?? 0))]
      : histograms;
    return shown.map((counts, group): Series => {
      const total = sumBy(counts, (count) => count);
      const getEdge = (bin: number, offset: number): number =>
        (bin + 0.05 + (0.9 * (group + offset)) / shown.length) / counts.length;
      const xs = counts.flatMap((_, bin) => [getEdge(bin, 0), getEdge(bin, 0), getEdge(bin, 1), getEdge(bin, 1)]);
      const ys = counts.flatMap((count) => [0, count / total, count / total, 0]);
      const fill = { color: figure.options.mean ? 0x808080 : getSeriesColor(figure, group), opacity: 0.25 };
      return {
        xs,
        ys,
        lowerYs: ys.map(() => 0),
        fill,
        text: group === 0 ? figure.strings.histogram : '',
        isBackground: true,
      };
    });
  },
});

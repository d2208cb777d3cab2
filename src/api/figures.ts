import type { GroupedInput } from '../charts/chart-input.js';
import { CALIBRATION_CHART } from '../charts/curves/calibration-chart.js';
import type { CurveFigureOptions, CurveInput } from '../charts/curves/curve-options.js';
import { DECISION_CHART } from '../charts/curves/decision-chart.js';
import { DET_CHART } from '../charts/curves/det-chart.js';
import { PRECISION_RECALL_CHART } from '../charts/curves/precision-recall-chart.js';
import { ROC_CHART } from '../charts/curves/roc-chart.js';
import { THRESHOLD_CHART } from '../charts/curves/threshold-chart.js';
import { HEATMAP_CHART } from '../charts/heatmap/heatmap-chart.js';
import type { HeatmapData, HeatmapOptions } from '../charts/heatmap/heatmap-options.js';
import { COMPARISON_CHART } from '../charts/matrix/comparison-chart.js';
import { MATRIX_CHART } from '../charts/matrix/matrix-chart.js';
import type { MatrixSource } from '../charts/matrix/matrix-input.js';
import type { ComparisonOptions, MatrixOptions } from '../charts/matrix/matrix-options.js';
import { METRIC_CHART } from '../charts/metrics/metric-chart.js';
import type { MetricChartOptions } from '../charts/metrics/metric-options.js';
import type { ReportSource } from '../charts/metrics/report-groups.js';
import type { CalibrationCurve } from '../metrics/curves/calibration.js';
import type { DecisionCurve } from '../metrics/curves/decision.js';
import type { DetCurve } from '../metrics/curves/det.js';
import type { PrecisionRecallPoints } from '../metrics/curves/precision-recall.js';
import type { RocPoints } from '../metrics/curves/roc.js';
import type { ThresholdCurve } from '../metrics/curves/threshold-curve.js';
import { renderChart } from './render-chart.js';

/**
 * Draws a confusion matrix, or a panel for each of several.
 * @param matrix A matrix or a run; or an object or Map of those by name. A multi-label run has a panel for each label.
 * @param options Figure and matrix options.
 * @returns The bytes of the image file.
 * @throws ConfmatError for an invalid option, a missing glyph, or a size that cannot hold the figure.
 * @example
 * const pdf = await renderConfusionMatrix(matrix, { theme: 'paper', width: 3.5, normalize: 'true', format: 'pdf' });
 */
export function renderConfusionMatrix(
  matrix: GroupedInput<MatrixSource>,
  options: MatrixOptions = {},
): Promise<Buffer<ArrayBuffer>> {
  return renderChart(MATRIX_CHART, matrix, options);
}

/**
 * Draws two runs on one colour scale, and the change in their row rates.
 * @param base The earlier run, or its matrix.
 * @param next The new run.
 * @param options Figure and matrix options, and `runNames`.
 * @returns The bytes of the image file.
 * @throws ConfmatError if the runs have no class in common.
 * @example
 * const png = await renderComparison(base, next, { runNames: ['v1', 'v2'] });
 */
export function renderComparison(
  base: MatrixSource,
  next: MatrixSource,
  options: ComparisonOptions = {},
): Promise<Buffer<ArrayBuffer>> {
  return renderChart(COMPARISON_CHART, [base, next], options);
}

/**
 * Draws any labelled matrix: rectangular, negative, with missing cells or repeated labels.
 * @param data `{ values, rowLabels, columnLabels }`, or several by name.
 * @param options Figure and heatmap options.
 * @returns The bytes of the image file.
 * @throws ConfmatError if the rows differ in length, or a value is not a finite number or missing.
 * @example
 * const png = await renderHeatmap({ values: [[1, -0.5, null]], rowLabels: ['a'] }, { cmap: 'RdBu', vmin: -1, vmax: 1 });
 */
export function renderHeatmap(
  data: GroupedInput<HeatmapData>,
  options: HeatmapOptions = {},
): Promise<Buffer<ArrayBuffer>> {
  return renderChart(HEATMAP_CHART, data, options);
}

/**
 * Draws ROC curves.
 * @param curves What `rocCurve` gives, scores or a run; or an object or Map of those by name.
 * @param options Figure and curve options.
 * @returns The bytes of the image file.
 * @throws ConfmatError for an invalid option, or a size that cannot hold the figure.
 * @example
 * const png = await renderRocCurve(rocCurve({ yTrue: [0, 1, 1], yScore: [0.2, 0.4, 0.9] }));
 */
export function renderRocCurve(
  curves: CurveInput<RocPoints>,
  options: CurveFigureOptions = {},
): Promise<Buffer<ArrayBuffer>> {
  return renderChart(ROC_CHART, curves, options);
}

/**
 * Draws precision-recall curves.
 * @param curves What `precisionRecallCurve` gives, scores or a run; or an object or Map of those by name.
 * @param options Figure and curve options.
 * @returns The bytes of the image file.
 * @throws ConfmatError for an invalid option, or a size that cannot hold the figure.
 * @example
 * const png = await renderPrecisionRecallCurve(precisionRecallCurve({ yTrue: [0, 1, 1], yScore: [0.2, 0.4, 0.9] }));
 */
export function renderPrecisionRecallCurve(
  curves: CurveInput<PrecisionRecallPoints>,
  options: CurveFigureOptions = {},
): Promise<Buffer<ArrayBuffer>> {
  return renderChart(PRECISION_RECALL_CHART, curves, options);
}

/**
 * Draws detection error tradeoff curves on probit axes.
 * @param curves What `computeDetCurve` gives, scores or a run; or an object or Map of those by name.
 * @param options Figure and curve options.
 * @returns The bytes of the image file.
 * @throws ConfmatError for an invalid option, or a size that cannot hold the figure.
 * @example
 * const png = await renderDetCurve(computeDetCurve({ yTrue: [0, 1, 1], yScore: [0.2, 0.4, 0.9] }));
 */
export function renderDetCurve(
  curves: CurveInput<DetCurve>,
  options: CurveFigureOptions = {},
): Promise<Buffer<ArrayBuffer>> {
  return renderChart(DET_CHART, curves, options);
}

/**
 * Draws precision, recall and F1 against the threshold.
 * @param curves What `computeThresholdCurve` gives, scores or a run; or an object or Map of those by name.
 * @param options Figure and curve options.
 * @returns The bytes of the image file.
 * @throws ConfmatError for an invalid option, or a size that cannot hold the figure.
 * @example
 * const png = await renderThresholdCurve(computeThresholdCurve({ yTrue: [0, 1, 1], yScore: [0.2, 0.4, 0.9] }));
 */
export function renderThresholdCurve(
  curves: CurveInput<ThresholdCurve>,
  options: CurveFigureOptions = {},
): Promise<Buffer<ArrayBuffer>> {
  return renderChart(THRESHOLD_CHART, curves, options);
}

/**
 * Draws calibration curves with their histograms and ECE.
 * @param curves What `computeCalibrationCurve` gives, scores or a run; or an object or Map of those by name.
 * @param options Figure and curve options.
 * @returns The bytes of the image file.
 * @throws ConfmatError for an invalid option, or a size that cannot hold the figure.
 * @example
 * const png = await renderCalibrationCurve(computeCalibrationCurve({ yTrue: [0, 1, 1], yScore: [0.2, 0.4, 0.9] }));
 */
export function renderCalibrationCurve(
  curves: CurveInput<CalibrationCurve>,
  options: CurveFigureOptions = {},
): Promise<Buffer<ArrayBuffer>> {
  return renderChart(CALIBRATION_CHART, curves, options);
}

/**
 * Draws decision curves, with the lines of treating all and treating none.
 * @param curves What `computeDecisionCurve` gives, scores or a run; or an object or Map of those by name.
 * @param options Figure and curve options.
 * @returns The bytes of the image file.
 * @throws ConfmatError for an invalid option, or a size that cannot hold the figure.
 * @example
 * const png = await renderDecisionCurve({ yTrue: [0, 1, 1], yScore: [0.2, 0.4, 0.9] }, { xLim: [0, 0.5] });
 */
export function renderDecisionCurve(
  curves: CurveInput<DecisionCurve>,
  options: CurveFigureOptions = {},
): Promise<Buffer<ArrayBuffer>> {
  return renderChart(DECISION_CHART, curves, options);
}

/**
 * Draws metrics by class or group, with the intervals that the report has: as bars, a forest plot or a line.
 * @param report What `classificationReport` or `evaluateRuns` gives, or that parsed from JSON; or several by name.
 * @param options Figure options, `kind` and `metrics`.
 * @returns The bytes of the image file.
 * @throws ConfmatError for an invalid option, or a metric that the report lacks.
 * @example
 * const png = await renderMetricChart(classificationReport(matrix, { confidence: 0.95 }), { metrics: ['recall'] });
 */
export function renderMetricChart(
  report: GroupedInput<ReportSource>,
  options: MetricChartOptions = {},
): Promise<Buffer<ArrayBuffer>> {
  return renderChart(METRIC_CHART, report, options);
}

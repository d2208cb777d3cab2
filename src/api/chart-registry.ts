import type { ChartDefinition } from '../charts/chart.js';
import type { FigureOptions } from '../charts/figure-options.js';

/** A chart whose data and options are checked at run time. */
export type AnyChart = ChartDefinition<unknown, FigureOptions>;

/** Every chart, by the name of its command. Each is loaded when it is first drawn. */
export const CHART_LOADERS = {
  plot: async () => (await import('../charts/matrix/matrix-chart.js')).MATRIX_CHART,
  heatmap: async () => (await import('../charts/heatmap/heatmap-chart.js')).HEATMAP_CHART,
  roc: async () => (await import('../charts/curves/roc-chart.js')).ROC_CHART,
  pr: async () => (await import('../charts/curves/precision-recall-chart.js')).PRECISION_RECALL_CHART,
  calibration: async () => (await import('../charts/curves/calibration-chart.js')).CALIBRATION_CHART,
  threshold: async () => (await import('../charts/curves/threshold-chart.js')).THRESHOLD_CHART,
  det: async () => (await import('../charts/curves/det-chart.js')).DET_CHART,
  decision: async () => (await import('../charts/curves/decision-chart.js')).DECISION_CHART,
  metrics: async () => (await import('../charts/metrics/metric-chart.js')).METRIC_CHART,
  compare: async () => (await import('../charts/matrix/comparison-chart.js')).COMPARISON_CHART,
};

export type ChartName = keyof typeof CHART_LOADERS;

export const CHART_NAMES = Object.keys(CHART_LOADERS) as ChartName[];

export function loadChart(name: ChartName): Promise<AnyChart> {
  return CHART_LOADERS[name]() as Promise<AnyChart>;
}

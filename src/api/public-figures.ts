export type { CurveFigureOptions } from '../charts/curves/curve-options.js';
export type { FigureOptions } from '../charts/figure-options.js';
export type { HeatmapData, HeatmapOptions } from '../charts/heatmap/heatmap-options.js';
export type { ComparisonOptions, MatrixOptions } from '../charts/matrix/matrix-options.js';
export type { MetricChartOptions } from '../charts/metrics/metric-options.js';
export type { Groups } from '../core/groups.js';
export * from '../render/public.js';
export * from './figures.js';
export { type FigurePanel, type FigureSpec, renderFigure } from './render-figure.js';

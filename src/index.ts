export type { CurveFigureOptions } from './charts/curves/curve-options.js';
export type { FigureOptions, Format } from './charts/figure-options.js';
export type { ComparisonOptions, MatrixOptions } from './charts/matrix-options.js';
export { renderComparison, renderConfusionMatrix, renderPrecisionRecallCurve, renderRocCurve } from './figures.js';
export * from './metrics/index.js';

export { formatComparison } from './format-comparison.js';
export { formatMatrix, type MatrixTextOptions } from './format-matrix.js';
export { formatReport } from './format-report.js';
export type { TextFormat, TextOptions } from './text-options.js';

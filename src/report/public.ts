export { formatComparison } from './format-comparison.js';
export { formatMatrix } from './format-matrix.js';
export { formatReport } from './format-report.js';
export type { TextFormat, TextOptions } from './text-options.js';

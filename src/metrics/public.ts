export type { Interval } from '../stats/intervals.js';
export {
  type ClassChange,
  type CompareOptions,
  type Comparison,
  compareMatrices,
  type GroupedComparison,
} from './comparison/compare.js';
export type { Gates } from './gates/gate-targets.js';
export {
  checkDrops,
  checkMinimums,
  evaluateComparisonGates,
  evaluateReportGates,
  type GateFailure,
  type GateResult,
} from './gates/gates.js';
export type { ConfusedPair } from './matrix/most-confused.js';
export { computeMultilabelMatrices, type MultilabelSamples } from './multilabel/matrices.js';
export { classificationReport } from './report/report.js';
export type {
  AverageScores,
  ClassificationReport,
  ClassScores,
  GroupedReport,
  MultilabelReport,
  ReportOptions,
} from './report/report-types.js';

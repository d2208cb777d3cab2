export type { Interval } from '../stats/intervals.js';
export {
  type ClassChange,
  type CompareOptions,
  type Comparison,
  compareMatrices,
  type GroupedComparison,
} from './compare.js';
export type { Gates } from './gate-targets.js';
export {
  checkDrops,
  checkMinimums,
  evaluateComparisonGates,
  evaluateReportGates,
  type GateFailure,
  type GateResult,
} from './gates.js';
export type { ConfusedPair } from './most-confused.js';
export { computeMultilabelMatrices, type MultilabelSamples } from './multilabel/matrices.js';
export { classificationReport } from './report.js';
export type {
  AverageScores,
  ClassificationReport,
  ClassScores,
  GroupedReport,
  MultilabelReport,
  ReportOptions,
} from './report-types.js';

export type { Interval } from '../stats/intervals.js';
export { compareMatrices } from './comparison/compare.js';
export type {
  ClassChange,
  CompareOptions,
  Comparison,
  ComparisonTests,
  GroupedComparison,
  ModelTest,
  ModelTests,
  UnpairedReason,
} from './comparison/comparison-types.js';
export { checkDrops, evaluateComparisonGates } from './gates/drop-gates.js';
export type { Gates } from './gates/gate-targets.js';
export type { Correction, GateFailure, GateResult, GateStatus } from './gates/gate-types.js';
export { checkMinimums, evaluateReportGates } from './gates/gates.js';
export type { ConfusedPair } from './matrix/most-confused.js';
export { computeMultilabelMatrices, type MultilabelSamples } from './multilabel/matrices.js';
export type { PlainPredictions } from './report/evaluable.js';
export { classificationReport } from './report/report.js';
export type {
  AverageScores,
  ClassificationReport,
  ClassScores,
  GroupedReport,
  IntervalMethod,
  MultilabelReport,
  ReportOptions,
  ScoreReport,
} from './report/report-types.js';

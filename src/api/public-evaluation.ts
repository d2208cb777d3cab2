export type { Activity, ProgressHandler } from '../core/steps.js';
export type { ComparisonResult, EvaluationResult } from '../metrics/results.js';
export type { AnyRun, ScoredRun } from '../metrics/run.js';
export type { SourceDescription } from '../metrics/run-set.js';
export type { Box } from '../tasks/detection/box.js';
export { compareRuns } from './compare-runs.js';
export { type ErrorRow, type ErrorRowOptions, readErrorRows, renderErrorRows } from './error-rows.js';
export { evaluateRuns } from './evaluate-runs.js';
export type { CompareRunsOptions, EvaluateRunsOptions } from './evaluation-options.js';

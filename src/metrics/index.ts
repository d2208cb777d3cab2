export type { SourceLocation } from '../core/diagnostics.js';
export { ConfmatError, type ErrorCode, type WarningOptions } from '../core/diagnostics.js';
export { ConfusionAccumulator, type CountingOptions, confusionMatrix, type Predictions } from './accumulator.js';
export type { BestThreshold, Criterion } from './curves/best-threshold.js';
export type { BinaryScores, PerClassScores, ScoredSamples } from './curves/binary-problem.js';
export { type CalibrationCurve, type CalibrationOptions, computeCalibrationCurve } from './curves/calibration.js';
export { computeDetCurve, type DetCurve } from './curves/det.js';
export type { CurveOptions, OneVsRest } from './curves/one-vs-rest.js';
export {
  type PrecisionRecallCurve,
  type PrecisionRecallCurves,
  precisionRecallCurve,
} from './curves/precision-recall.js';
export { type RocCurve, type RocCurves, rocCurve } from './curves/roc.js';
export { computeThresholdCurve, type ThresholdCurve } from './curves/threshold-curve.js';
export { type Counts, confusionMatrixFromCounts } from './from-counts.js';
export { confusionMatrixFromJSON } from './from-json.js';
export type { Label } from './label.js';
export type { Labels } from './label-encoder.js';
export type { ConfusionMatrix, MatrixJson, Normalization, OmittedRows } from './matrix.js';
export { mergeMatrices } from './merge.js';
export type { Names } from './names.js';
export * from './public.js';
export type { MultilabelRun, Run, RunGroups, Samples } from './run.js';

export type { SourceLocation } from '../core/diagnostics.js';
export { ConfmatError, type ErrorCode, type WarningOptions } from '../core/diagnostics.js';
export type { Label } from '../labels/label.js';
export type { Labels } from '../labels/label-encoder.js';
export type { Names } from '../labels/names.js';
export type { CurveBand } from './curves/bands.js';
export type { BestThreshold, Criterion } from './curves/best-threshold.js';
export type { BinaryScores, PerClassScores, ScoredSamples } from './curves/binary-problem.js';
export { type CalibrationCurve, type CalibrationOptions, computeCalibrationCurve } from './curves/calibration.js';
export type { ScoreSource } from './curves/curve-input.js';
export { computeDecisionCurve, type DecisionCurve, type DecisionCurveOptions } from './curves/decision.js';
export { computeDetCurve, type DetCurve } from './curves/det.js';
export type { CurveOptions, OneVsRest, OperatingPoint } from './curves/one-vs-rest.js';
export {
  type PrecisionRecallCurve,
  type PrecisionRecallCurves,
  precisionRecallCurve,
} from './curves/precision-recall.js';
export { type RocCurve, type RocCurves, rocCurve } from './curves/roc.js';
export { computeThresholdCurve, type ThresholdCurve } from './curves/threshold-curve.js';
export { ConfusionAccumulator, type CountingOptions, confusionMatrix, type Predictions } from './matrix/accumulator.js';
export { type Counts, confusionMatrixFromCounts } from './matrix/from-counts.js';
export { confusionMatrixFromJSON } from './matrix/from-json.js';
export type { ConfusionMatrix, MatrixJson, Normalization, OmittedRows } from './matrix/matrix.js';
export { mergeMatrices } from './matrix/merge.js';
export * from './public.js';
export type { MultilabelRun, Run, Samples } from './run.js';

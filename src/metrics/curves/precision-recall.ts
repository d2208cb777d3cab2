import { sumBy } from '../matrix/outcomes.js';
import type { Run } from '../run.js';
import type { BestThreshold } from './best-threshold.js';
import type { BinaryScores, PerClassScores, ScoredSamples } from './binary-problem.js';
import { mapScoreSources, type ScoreSource } from './curve-input.js';
import { averageCurves } from './mean-curve.js';
import { type CurveOptions, computeCurves, type OneVsRest, UNDEFINED_RECALL } from './one-vs-rest.js';
import { computeAveragePrecision, createDoubleArray, type ThresholdCounts } from './threshold-counts.js';

export interface PrecisionRecallPoints {
  /** Ends in 1. */
  precision: number[];
  /** Descending, to 0. */
  recall: number[];
  averagePrecision: number;
}

export interface PrecisionRecallCurve extends PrecisionRecallPoints {
  /** Ascending, and one fewer than the points. */
  thresholds: number[];
  /** The share of positives, which is the precision of chance. */
  prevalence: number;
  best: BestThreshold;
}

export interface PrecisionRecallCurves extends OneVsRest<PrecisionRecallCurve> {
  /** The mean of the classes' areas, and of their curves at 1,001 even steps. */
  macro: PrecisionRecallPoints;
}

/** `averagePrecision` is that of `macro`. */
type SummarizedCurves = PrecisionRecallCurves & { averagePrecision: number };

function createPoints(counts: ThresholdCounts): Omit<PrecisionRecallCurve, 'best'> {
  const { tps, fps, positives, negatives } = counts;
  const { length } = tps;
  const precision = createDoubleArray(length + 1);
  const recall = createDoubleArray(length + 1);
  const thresholds = createDoubleArray(length);
  for (let i = 0, source = length - 1; i < length; i++, source--) {
    precision[i] = tps[source] / (tps[source] + fps[source]);
    recall[i] = positives > 0 ? tps[source] / positives : 1;
    thresholds[i] = counts.thresholds[source];
  }
  precision[length] = 1;
  recall[length] = 0;
  return {
    precision,
    recall,
    thresholds,
    averagePrecision: computeAveragePrecision(counts),
    prevalence: positives / (positives + negatives),
  };
}

function computeSourceCurves(source: ScoreSource, options: CurveOptions): PrecisionRecallCurve | SummarizedCurves {
  const taskCurves = (source as Run | undefined)?.taskMetrics?.computePrecisionRecallCurves();
  if (taskCurves) return { ...taskCurves, averagePrecision: taskCurves.macro.averagePrecision };
  const result = computeCurves(source, options, { defaultCriterion: 'f1', createPoints, ...UNDEFINED_RECALL });
  if (!('classes' in result)) return result;
  const { classes, micro } = result;
  const { xs, ys } = averageCurves(
    classes.map(({ recall, precision }) => ({ xs: recall, ys: precision, isStepped: true })),
  );
  const averagePrecision = sumBy(classes, (curve) => curve.averagePrecision) / classes.length;
  return {
    classes,
    macro: { precision: ys.reverse(), recall: xs.reverse(), averagePrecision },
    micro,
    averagePrecision,
  };
}

/**
 * Computes a precision-recall curve, as scikit-learn's `precision_recall_curve` and `average_precision_score` do.
 * @param input True labels with one score per sample or per class; a run; or a Map of either by name.
 * @param options They may also stand beside the scores in `input`.
 * @returns The curve; with a score for each class, `{ classes, macro, micro }`.
 * @throws ConfmatError if a score is not finite, or the positive class cannot be inferred.
 * @example
 * precisionRecallCurve({ yTrue: [0, 1, 1], yScore: [0.2, 0.4, 0.9] }).averagePrecision;
 */
export function precisionRecallCurve(input: BinaryScores & CurveOptions, options?: CurveOptions): PrecisionRecallCurve;
export function precisionRecallCurve(input: PerClassScores & CurveOptions, options?: CurveOptions): SummarizedCurves;
export function precisionRecallCurve(
  input: ScoreSource | (ScoredSamples & CurveOptions),
  options?: CurveOptions,
): PrecisionRecallCurve | SummarizedCurves;
export function precisionRecallCurve<Name>(
  input: ReadonlyMap<Name, ScoreSource>,
  options?: CurveOptions,
): Map<Name, PrecisionRecallCurve | SummarizedCurves>;
export function precisionRecallCurve(input: unknown, options: CurveOptions = {}): unknown {
  return mapScoreSources(input, options, computeSourceCurves);
}

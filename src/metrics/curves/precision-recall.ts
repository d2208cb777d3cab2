import { createOptionError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { validateOptions } from '../../core/options.js';
import { runSteps, type Steps } from '../../core/steps.js';
import type { Interval } from '../../stats/intervals.js';
import { sumBy } from '../matrix/outcomes.js';
import type { Run, TaskMetrics } from '../run.js';
import { addAreaIntervals } from './area-intervals.js';
import { type BandDefinition, defineRateBand, listRates } from './bands.js';
import type { BinaryScores, PerClassScores, ScoredSamples } from './binary-problem.js';
import { mapScoreSources, type ScoreSource } from './curve-input.js';
import { averageCurves } from './mean-curve.js';
import {
  CURVE_COMPUTATION_OPTIONS,
  type CurveDetails,
  type CurveOptions,
  computeCurves,
  type OneVsRest,
  UNDEFINED_RECALL,
} from './one-vs-rest.js';
import { computeAveragePrecision, createDoubleArray, type ThresholdCounts } from './threshold-counts.js';

export interface PrecisionRecallPoints {
  /** Ends in 1. */
  precision: number[];
  /** Descending, to 0. */
  recall: number[];
  averagePrecision: number;
  /** With `confidence`: that of the report; null if it is undefined. */
  averagePrecisionInterval?: Interval | null;
}

export interface PrecisionRecallCurve extends PrecisionRecallPoints, CurveDetails {
  /** Ascending, and one fewer than the points. */
  thresholds: number[];
  /** The share of positives, which is the precision of chance. */
  prevalence: number;
}

export interface PrecisionRecallCurves extends OneVsRest<PrecisionRecallCurve> {
  /** The mean of the classes' areas, and of their curves at 1,001 even steps. */
  macro: PrecisionRecallPoints;
}

/** `averagePrecision` is that of `macro`. */
type SummarizedCurves = PrecisionRecallCurves & { averagePrecision: number };

function createPoints(counts: ThresholdCounts): Omit<PrecisionRecallCurve, keyof CurveDetails> {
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

function defineBands(): BandDefinition {
  return defineRateBand(({ tps, fps, positives }) => {
    const xs = listRates(tps, positives);
    const ys = xs.map((_, i) => (i > 0 && tps[i - 1] + fps[i - 1] > 0 ? tps[i - 1] / (tps[i - 1] + fps[i - 1]) : 1));
    return { xs, ys, isStepped: true };
  });
}

/** The curves that a task defines, such as COCO's. Their thresholds are selected by F1, and they have no bands. */
function computeTaskCurves(taskMetrics: TaskMetrics, options: CurveOptions): SummarizedCurves {
  validateOptions(options, CURVE_COMPUTATION_OPTIONS);
  const { confidence, best = 'f1', threshold } = options;
  if (confidence !== undefined)
    throw createOptionError(
      msg`{confidence} draws no band on the curves of boxes; the report gives the interval of map`,
    );
  if (best !== 'f1' || typeof threshold === 'string')
    throw createOptionError(msg`the curves of boxes take only f1 for {best}, and a number for {threshold}`);
  const { classes, macro, micro } = taskMetrics.computePrecisionRecallCurves();
  const markThreshold = <Curve extends PrecisionRecallCurve>(curve: Curve): Curve => {
    if (threshold === undefined) return curve;
    const index = curve.thresholds.findIndex((value) => value >= threshold);
    const [precision, recall] = [curve.precision, curve.recall].map((values) => values.at(index) as number);
    return { ...curve, operatingPoint: { threshold, shortThreshold: threshold, precision, recall, fpr: Number.NaN } };
  };
  return {
    classes: classes.map(markThreshold),
    macro,
    micro: markThreshold(micro),
    averagePrecision: macro.averagePrecision,
  };
}

function* computeSourceCurves(
  source: ScoreSource,
  options: CurveOptions,
): Steps<PrecisionRecallCurve | SummarizedCurves> {
  const { taskMetrics } = (source ?? {}) as Run;
  if (taskMetrics) return computeTaskCurves(taskMetrics, options);
  const result = yield* computeCurves(source, options, {
    defaultCriterion: 'f1',
    createPoints,
    defineBands,
    ...UNDEFINED_RECALL,
  });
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

/** The steps of `precisionRecallCurve` for one source. */
export function* tracePrecisionRecallCurves(
  source: ScoreSource,
  options: CurveOptions,
): Steps<PrecisionRecallCurve | SummarizedCurves> {
  return yield* addAreaIntervals(yield* computeSourceCurves(source, options), source, 'averagePrecisionInterval');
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
  return mapScoreSources(input, options, (source) => runSteps(tracePrecisionRecallCurves(source, options)));
}

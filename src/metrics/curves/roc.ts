import { runSteps, type Steps } from '../../core/steps.js';
import type { Interval } from '../../stats/intervals.js';
import { sumBy } from '../matrix/outcomes.js';
import { addAreaIntervals } from './area-intervals.js';
import { type BandDefinition, defineRateBand, listRates } from './bands.js';
import type { BinaryScores, PerClassScores, ScoredSamples } from './binary-problem.js';
import { mapScoreSources, type ScoreSource } from './curve-input.js';
import { averageCurves } from './mean-curve.js';
import { type CurveDetails, type CurveOptions, computeCurves, type OneVsRest, UNDEFINED_RATES } from './one-vs-rest.js';
import { computeRocArea, createDoubleArray, type ThresholdCounts, truncateCounts } from './threshold-counts.js';

export interface RocPoints {
  fpr: number[];
  tpr: number[];
  auc: number;
  /** With `confidence`: that of the report; null if it is undefined. */
  aucInterval?: Interval | null;
}

export interface RocCurve extends RocPoints, CurveDetails {
  /** Descending, from Infinity. */
  thresholds: number[];
}

export interface RocCurves extends OneVsRest<RocCurve> {
  /** The mean of the classes' areas, and of their curves at 1,001 even steps. */
  macro: RocPoints;
  /** That of `macro`. */
  auc: number;
}

/** Drops, in place, each point that lies midway between its neighbours, as scikit-learn does. */
function dropCollinearPoints(counts: ThresholdCounts): ThresholdCounts {
  const { thresholds, tps, fps } = counts;
  const last = tps.length - 1;
  let length = 1;
  for (let i = 1; i <= last; i++) {
    const tp = tps[i];
    const fp = fps[i];
    const isCorner = i === last ? 1 : +(fps[i + 1] - fp !== fp - fps[i - 1]) | +(tps[i + 1] - tp !== tp - tps[i - 1]);
    thresholds[length] = thresholds[i];
    tps[length] = tp;
    fps[length] = fp;
    length += isCorner;
  }
  return truncateCounts(counts, length);
}

/** `first`, and then each of `values`, over `total`. */
function divideAll(first: number, values: Float64Array | Uint32Array, total: number): number[] {
  const quotients = createDoubleArray(values.length + 1);
  quotients[0] = first / total;
  for (let i = 0; i < values.length; i++) quotients[i + 1] = values[i] / total;
  return quotients;
}

function createPoints(allCounts: ThresholdCounts): Omit<RocCurve, keyof CurveDetails> {
  const counts = dropCollinearPoints(allCounts);
  return {
    fpr: divideAll(0, counts.fps, counts.negatives),
    tpr: divideAll(0, counts.tps, counts.positives),
    thresholds: divideAll(Infinity, counts.thresholds, 1),
    auc: computeRocArea(counts),
  };
}

function defineBands(): BandDefinition {
  return defineRateBand(({ tps, fps, positives, negatives }) => ({
    xs: listRates(fps, negatives),
    ys: listRates(tps, positives),
  }));
}

function* computeSourceCurves(source: ScoreSource, options: CurveOptions): Steps<RocCurve | RocCurves> {
  const result = yield* computeCurves(source, options, {
    defaultCriterion: 'youden',
    createPoints,
    defineBands,
    ...UNDEFINED_RATES,
  });
  if (!('classes' in result)) return result;
  const { classes, micro } = result;
  const { xs, ys } = averageCurves(classes.map(({ fpr, tpr }) => ({ xs: fpr, ys: tpr })));
  const auc = sumBy(classes, (curve) => curve.auc) / classes.length;
  return { classes, macro: { fpr: [0, ...xs], tpr: [0, ...ys], auc }, micro, auc };
}

/** The steps of `rocCurve` for one source. */
export function* traceRocCurves(source: ScoreSource, options: CurveOptions): Steps<RocCurve | RocCurves> {
  return yield* addAreaIntervals(yield* computeSourceCurves(source, options), source, 'aucInterval');
}

/**
 * Computes a ROC curve and its area, as scikit-learn's `roc_curve` and `roc_auc_score` do.
 * @param input True labels with one score per sample or per class; a run; or a Map of either by name.
 * @param options They may also stand beside the scores in `input`.
 * @returns The curve; with a score for each class, `{ classes, macro, micro }`.
 * @throws ConfmatError if a score is not finite, or the positive class cannot be inferred.
 * @example
 * rocCurve({ yTrue: [0, 1, 1], yScore: [0.2, 0.4, 0.9] }).auc;
 */
export function rocCurve(input: BinaryScores & CurveOptions, options?: CurveOptions): RocCurve;
export function rocCurve(input: PerClassScores & CurveOptions, options?: CurveOptions): RocCurves;
export function rocCurve(
  input: ScoreSource | (ScoredSamples & CurveOptions),
  options?: CurveOptions,
): RocCurve | RocCurves;
export function rocCurve<Name>(
  input: ReadonlyMap<Name, ScoreSource>,
  options?: CurveOptions,
): Map<Name, RocCurve | RocCurves>;
export function rocCurve(input: unknown, options: CurveOptions = {}): unknown {
  return mapScoreSources(input, options, (source) => runSteps(traceRocCurves(source, options)));
}

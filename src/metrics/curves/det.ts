import { runSteps, type Steps } from '../../core/steps.js';
import { type BandDefinition, defineRateBand, listRates } from './bands.js';
import type { BinaryScores, PerClassScores, ScoredSamples } from './binary-problem.js';
import { mapScoreSources, type ScoreSource } from './curve-input.js';
import { type CurveDetails, type CurveOptions, computeCurves, type OneVsRest, UNDEFINED_RATES } from './one-vs-rest.js';
import type { ThresholdCounts } from './threshold-counts.js';

export interface DetCurve extends CurveDetails {
  /** Descending. */
  fpr: number[];
  /** Ascending. */
  fnr: number[];
  /** Ascending. */
  thresholds: number[];
  /** The equal error rate, where the two rates cross. */
  eer: number;
}

function findEqualErrorRate(fpr: readonly number[], fnr: readonly number[]): number {
  const index = fnr.findIndex((rate, i) => rate >= fpr[i]);
  if (index <= 0) return index === 0 ? (fpr[0] + fnr[0]) / 2 : Number.NaN;
  const gapBefore = fpr[index - 1] - fnr[index - 1];
  const fraction = gapBefore / (gapBefore + fnr[index] - fpr[index]);
  return fpr[index - 1] + fraction * (fpr[index] - fpr[index - 1]);
}

/** From the last threshold with no false positive to the first with no false negative. */
function createPoints(counts: ThresholdCounts): Omit<DetCurve, keyof CurveDetails> {
  const { positives, negatives } = counts;
  const fps = [0, ...counts.fps];
  const tps = [0, ...counts.tps];
  const start = fps.lastIndexOf(0);
  const end = Math.max(start, tps.indexOf(positives)) + 1;
  const fpr = fps
    .slice(start, end)
    .map((fp) => fp / negatives)
    .reverse();
  const fnr = tps
    .slice(start, end)
    .map((tp) => (positives - tp) / positives)
    .reverse();
  return {
    fpr,
    fnr,
    thresholds: [Infinity, ...counts.thresholds].slice(start, end).reverse(),
    eer: findEqualErrorRate(fpr, fnr),
  };
}

function defineBands(): BandDefinition {
  return defineRateBand(({ tps, fps, positives, negatives }) => ({
    xs: listRates(fps, negatives),
    ys: listRates(tps, positives).map((rate) => 1 - rate),
  }));
}

/** The steps of `computeDetCurve` for one source. */
export function traceDetCurves(source: ScoreSource, options: CurveOptions): Steps<DetCurve | OneVsRest<DetCurve>> {
  const describeDegenerate = (labels: string): string =>
    `the DET curve is undefined for ${labels}: the class and the rest each need a sample`;
  return computeCurves(source, options, {
    defaultCriterion: 'youden',
    createPoints,
    defineBands,
    ...UNDEFINED_RATES,
    describeDegenerate,
  });
}

/**
 * Computes a detection error tradeoff curve, as scikit-learn's `det_curve` does.
 * @param input True labels with one score per sample or per class; a run; or a Map of either by name.
 * @param options They may also stand beside the scores in `input`.
 * @returns The curve; with a score for each class, `{ classes, micro }`.
 * @throws ConfmatError if a score is not finite, or the positive class cannot be inferred.
 * @example
 * computeDetCurve({ yTrue: [0, 1, 1], yScore: [0.2, 0.4, 0.9] }).eer;
 */
export function computeDetCurve(input: BinaryScores & CurveOptions, options?: CurveOptions): DetCurve;
export function computeDetCurve(input: PerClassScores & CurveOptions, options?: CurveOptions): OneVsRest<DetCurve>;
export function computeDetCurve(
  input: ScoreSource | (ScoredSamples & CurveOptions),
  options?: CurveOptions,
): DetCurve | OneVsRest<DetCurve>;
export function computeDetCurve<Name>(
  input: ReadonlyMap<Name, ScoreSource>,
  options?: CurveOptions,
): Map<Name, DetCurve | OneVsRest<DetCurve>>;
export function computeDetCurve(input: unknown, options: CurveOptions = {}): unknown {
  return mapScoreSources(input, options, (source) => runSteps(traceDetCurves(source, options)));
}

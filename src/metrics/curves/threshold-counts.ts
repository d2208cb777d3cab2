import { type BinaryProblem, getPositiveFlags } from './binary-problem.js';
import { type SortedScores, sortScores } from './sort-scores.js';

/** For thresholds in descending order: the weight of the positives and negatives at or above each. */
export interface ThresholdCounts {
  thresholds: Float64Array;
  tps: Float64Array | Uint32Array;
  fps: Float64Array | Uint32Array;
  positives: number;
  negatives: number;
  /** Whether there may be scores between two thresholds. */
  isCompact?: boolean;
}

/** The scores of one problem, or of several pooled. Samples stay together, so sums run in scikit-learn's order. */
function poolScores(problems: readonly BinaryProblem[]): { scores: Float64Array; flags: Uint8Array } {
  const stride = problems.length;
  const [{ scores: first }] = problems;
  if (stride === 1 && first instanceof Float64Array && !first.includes(0))
    return { scores: first, flags: getPositiveFlags(problems[0]) };
  const scores = new Float64Array(stride * first.length);
  const flags = stride === 1 ? getPositiveFlags(problems[0]) : new Uint8Array(scores.length);
  for (const [k, problem] of problems.entries()) {
    // Adding zero turns -0 into 0.
    for (let row = 0; row < problem.scores.length; row++) scores[row * stride + k] = problem.scores[row] + 0;
    if (stride > 1) for (const row of problem.positiveRows) flags[row * stride + k] = 1;
  }
  return { scores, flags };
}

/** Fills `tps` and `fps`, moves the distinct scores to the front, and returns the index of the last. */
function accumulateSorted(
  { values: thresholds, order }: SortedScores,
  weights: Float64Array | undefined,
  stride: number,
  tps: ThresholdCounts['tps'],
  fps: ThresholdCounts['fps'],
): number {
  let last = -1;
  let previous = Number.NaN;
  let positives = 0;
  let negatives = 0;
  for (let i = 0, { length } = order; i < length; i++) {
    const flag = order[i] & 1;
    const weight = weights ? weights[Math.floor((order[i] >>> 1) / stride)] : 1;
    if (weight === 0) continue;
    // A product of integers would branch on zero, which is unpredictable here.
    const positiveWeight = weights ? weight * flag : flag;
    positives += positiveWeight;
    negatives += weight - positiveWeight;
    if (thresholds[i] !== previous) last++;
    previous = thresholds[i];
    thresholds[last] = previous;
    tps[last] = positives;
    fps[last] = negatives;
  }
  return last;
}

/** Counts at every distinct score. */
export function computeThresholdCounts(problems: readonly BinaryProblem[]): ThresholdCounts {
  const { weights } = problems[0];
  const { scores, flags } = poolScores(problems);
  const sorted = sortScores(scores, flags);
  // Writes never overtake reads, so the counts can reuse the array of the order.
  const tps = weights ? new Float64Array(scores.length) : sorted.order;
  const fps = new (weights ? Float64Array : Uint32Array)(scores.length);
  const last = accumulateSorted(sorted, weights, problems.length, tps, fps);
  return truncateCounts({ thresholds: sorted.values, tps, fps, positives: tps[last], negatives: fps[last] }, last + 1);
}

export function truncateCounts(
  { thresholds, tps, fps, positives, negatives }: ThresholdCounts,
  length: number,
): ThresholdCounts {
  return {
    thresholds: thresholds.subarray(0, length),
    tps: tps.subarray(0, length),
    fps: fps.subarray(0, length),
    positives,
    negatives,
  };
}

function sumTrapezoids(tps: ArrayLike<number>, fps: ArrayLike<number>): number {
  let doubledArea = fps[0] * tps[0];
  for (let i = 1, { length } = tps; i < length; i++) doubledArea += (fps[i] - fps[i - 1]) * (tps[i] + tps[i - 1]);
  return doubledArea;
}

/** The area under the ROC curve; NaN unless both sides occur. */
export function computeRocArea({ tps, fps, positives, negatives }: Omit<ThresholdCounts, 'thresholds'>): number {
  return sumTrapezoids(tps, fps) / 2 / (positives * negatives);
}

function sumPrecisions(tps: ArrayLike<number>, fps: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0, previous = 0, { length } = tps; i < length; previous = tps[i++])
    total += ((tps[i] - previous) * tps[i]) / (tps[i] + fps[i] || 1);
  return total;
}

/** Precision, averaged over the gains in recall; 0 when there is no positive, as in scikit-learn. */
export function computeAveragePrecision({ tps, fps, positives }: Omit<ThresholdCounts, 'thresholds'>): number {
  return positives > 0 ? sumPrecisions(tps, fps) / positives : 0;
}

/** An array that holds doubles from the start. `new Array(length)` would be made for integers, and then converted. */
export function createDoubleArray(length: number): number[] {
  const array = [0.5];
  array.length = length;
  return array;
}

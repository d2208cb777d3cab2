import { PAUSE, type Steps, visitRanges } from '../../core/steps.js';
import { findLowerBound } from '../../stats/search.js';
import { sumValues } from '../../stats/sum.js';
import type { BinaryProblem } from './binary-problem.js';
import type { ThresholdCounts } from './threshold-counts.js';

const MIN_TABLE_SIZE = 4096;
const MAX_TABLE_SIZE = 1 << 20;
/** Small enough for a chunk of scores to stay in the processor's cache. */
const CHUNK_LENGTH = 4096;

/**
 * Ranks scores among the positives, which is all that ROC and precision-recall curves depend on, so that the negatives
 * need no sorting. Bin 2k + 1 is the k-th lowest distinct positive score, and bin 2k what lies just below it.
 */
export class RankBins {
  readonly binCount: number;
  /** Ascending, and then Infinity. */
  readonly positiveScores: Float64Array;
  /** For equal ranges of scores: how many positive scores lie in the ranges below. */
  private readonly table: Uint32Array;
  private readonly min: number;
  private readonly scale: number;
  private readonly lastRange: number;

  constructor(problems: readonly BinaryProblem[]) {
    const all = new Float64Array(problems.reduce((total, { positiveRows }) => total + positiveRows.length, 0));
    let length = 0;
    for (const { positiveRows, scores } of problems) for (const row of positiveRows) all[length++] = scores[row] + 0;
    all.sort();
    let distinctCount = 0;
    for (let i = 0; i < length; i++) if (i === 0 || all[i] !== all[distinctCount - 1]) all[distinctCount++] = all[i];
    const distinct = all.subarray(0, distinctCount);
    this.positiveScores = new Float64Array(distinct.length + 1).fill(Infinity);
    this.positiveScores.set(distinct);
    this.binCount = 2 * distinct.length + 1;
    const size = Math.min(MAX_TABLE_SIZE, Math.max(MIN_TABLE_SIZE, 2 * distinct.length));
    const scale = (size - 2) / (distinct[distinct.length - 1] - distinct[0]);
    this.scale = Number.isFinite(scale) ? scale : 0;
    this.min = this.scale === 0 ? 0 : distinct[0];
    this.lastRange = size - 1;
    this.table = new Uint32Array(size + 1);
    for (const score of distinct) this.table[getRange(score, this.min, this.scale, this.lastRange) + 1]++;
    for (let i = 0; i < size; i++) this.table[i + 1] += this.table[i];
  }

  getBin(score: number): number {
    const { positiveScores, table } = this;
    const range = getRange(score, this.min, this.scale, this.lastRange);
    let low = table[range];
    for (let high = table[range + 1]; low < high;) {
      const middle = (low + high) >>> 1;
      if (positiveScores[middle] < score) low = middle + 1;
      else high = middle;
    }
    return positiveScores[low] === score ? 2 * low + 1 : 2 * low;
  }

  /** Counts each score in its range, or in its bin if the range has a positive. No score is below `min`. */
  private countRanges(scores: Float64Array, length: number, rangeCounts: Int32Array, binCounts: Float64Array): void {
    const { min, scale, lastRange } = this;
    for (let i = 0; i < length; i++) {
      const position = (scores[i] - min) * scale + 1;
      const range = position > lastRange ? lastRange : position | 0;
      const count = rangeCounts[range];
      if (count >= 0) rangeCounts[range] = count + 1;
      else binCounts[this.getBin(scores[i])]++;
    }
  }

  /** Counts the scores that are not below all positives. `buffer` is working memory. */
  private countScores(
    scores: BinaryProblem['scores'],
    buffer: Float64Array,
    rangeCounts: Int32Array,
    binCounts: Float64Array,
  ): void {
    for (let start = 0; start < scores.length; start += CHUNK_LENGTH) {
      const count = copyHighScores(scores.subarray(start, start + CHUNK_LENGTH), this.positiveScores[0], buffer);
      this.countRanges(buffer, count, rangeCounts, binCounts);
    }
  }

  /**
   * The weights in each bin. Without sample weights, this is several times as fast as `addScores`.
   * @param indices Of the problems to count.
   */
  *sumWeights(problems: readonly BinaryProblem[], indices: Iterable<number> = problems.keys()): Steps<BinWeights> {
    const { table, binCount } = this;
    const binWeights = createBinWeights(binCount);
    const { positive, negative } = binWeights;
    const [{ weights, scores: firstScores }] = problems;
    const minima = new Float64Array(weights ? binCount : 0);
    const rangeCounts = createRangeCounts(table);
    const highScores = new Float64Array(Math.min(CHUNK_LENGTH, firstScores.length));
    let scoreCount = 0;
    for (const index of indices) {
      yield { completed: index, total: problems.length, name: '' };
      const problem = problems[index];
      if (weights) {
        this.addScores(problem, binWeights, minima);
        continue;
      }
      const { scores, positiveRows } = problem;
      scoreCount += scores.length;
      this.countScores(scores, highScores, rangeCounts, negative);
      for (const row of positiveRows) positive[this.getBin(scores[row])]++;
    }
    if (weights) return binWeights;
    addRangeCounts(rangeCounts, table, negative);
    negative[0] += scoreCount - sumValues(negative);
    for (let bin = 1; bin < binCount; bin += 2) negative[bin] -= positive[bin];
    return binWeights;
  }

  /** Adds each row's weight to its bin, and lowers `minima` to the bin's lowest score. */
  addScores(
    problem: BinaryProblem,
    { positive, negative }: BinWeights,
    minima: Float64Array,
    start = 0,
    end = problem.scores.length,
  ): void {
    const { scores, weights, positiveRows } = problem;
    const { table, min, scale, lastRange } = this;
    let nextPositive = start === 0 ? 0 : findLowerBound(positiveRows, start, 0, positiveRows.length);
    let lowWeight = 0;
    let lowMinimum = minima[0];
    // With few positives, nearly all scores are below them, and a branch for those is predictable.
    const cutoff = this.binCount < scores.length / 100 ? this.positiveScores[0] : -Infinity;
    for (let row = start; row < end; row++) {
      const weight = weights === undefined ? 1 : weights[row];
      const score = scores[row];
      if (score < cutoff) {
        lowWeight += weight;
        if (score < lowMinimum && weight > 0) lowMinimum = score;
        continue;
      }
      const range = getRange(score, min, scale, lastRange);
      // Most negatives lie in a range without positives, and need no search.
      let bin = 2 * table[range];
      if (table[range] === table[range + 1]) negative[bin] += weight;
      else {
        bin = this.getBin(score);
        const isPositive = nextPositive < positiveRows.length && positiveRows[nextPositive] === row;
        (isPositive ? positive : negative)[bin] += weight;
        if (isPositive) nextPositive++;
      }
      if (score < minima[bin] && weight > 0) minima[bin] = score;
    }
    negative[0] += lowWeight;
    minima[0] = Math.min(minima[0], lowMinimum);
  }
}

/** Zero for each range, or -1 if it has a positive. */
function createRangeCounts(table: Uint32Array): Int32Array {
  const rangeCounts = new Int32Array(table.length - 1);
  for (let range = 0; range < rangeCounts.length; range++) if (table[range] < table[range + 1]) rangeCounts[range] = -1;
  return rangeCounts;
}

function addRangeCounts(rangeCounts: Int32Array, table: Uint32Array, binCounts: Float64Array): void {
  for (let range = 0; range < rangeCounts.length; range++)
    if (rangeCounts[range] > 0) binCounts[2 * table[range]] += rangeCounts[range];
}

/**
 * Copies the scores of at least `cutoff`, and returns their count. A read may have to wait for the address of an earlier
 * write, so four are read at a time; that is up to four times as fast. Writing all four has no branch to mispredict.
 */
function copyHighScores(scores: ArrayLike<number>, cutoff: number, output: Float64Array): number {
  // The conversions keep V8 from checking the type of `cutoff`, and `count` for overflow, on each row.
  const minScore = +cutoff;
  const { length } = scores;
  let count = 0;
  let row = 0;
  for (; row < length % 4; row++) if (scores[row] >= minScore) output[count++] = scores[row];
  for (; row < length; row += 4) {
    const first = scores[row];
    const second = scores[row + 1];
    const third = scores[row + 2];
    const fourth = scores[row + 3];
    const secondIndex = (count + +(first >= minScore)) | 0;
    const thirdIndex = (secondIndex + +(second >= minScore)) | 0;
    const fourthIndex = (thirdIndex + +(third >= minScore)) | 0;
    const end = (fourthIndex + +(fourth >= minScore)) | 0;
    if (end === count) continue;
    output[count] = first;
    output[secondIndex] = second;
    output[thirdIndex] = third;
    output[fourthIndex] = fourth;
    count = end;
  }
  return count;
}

/** Range 0 is below the positives. Scores fall on either side of it at random, so the clamp has no branch to mispredict. */
function getRange(score: number, min: number, scale: number, lastRange: number): number {
  const position = (score - min) * scale + 1;
  if (position > lastRange) return lastRange;
  const range = position > -1e9 ? position | 0 : 0;
  return range & ~(range >> 31);
}

/** The weights of the positives and the negatives in each bin. */
export interface BinWeights {
  positive: Float64Array;
  negative: Float64Array;
}

/** Nothing may follow the loop: V8 compiles it while it first runs, and would deoptimize on code that it has not seen. */
function accumulateInPlace(tps: Float64Array, fps: Float64Array): void {
  // Starting from an element, and not from 0, keeps the sums unboxed doubles even when all weights are integers.
  let positives = tps[0];
  let negatives = fps[0];
  for (let i = 1, { length } = tps; i < length; i++) {
    positives += tps[i];
    negatives += fps[i];
    tps[i] = positives;
    fps[i] = negatives;
  }
}

/** Turns the weights of bins, from the highest down, into their running sums. Empty bins repeat a point, which changes no area. */
export function accumulateBins(tps: Float64Array, fps: Float64Array): Omit<ThresholdCounts, 'thresholds'> {
  accumulateInPlace(tps, fps);
  return { tps, fps, positives: tps[tps.length - 1], negatives: fps[fps.length - 1] };
}

function createBinWeights(binCount: number): BinWeights {
  return { positive: new Float64Array(binCount), negative: new Float64Array(binCount) };
}

/** Moves the bins that have a score to the front, and returns their count. */
function removeEmptyBins(thresholds: Float64Array, tps: ThresholdCounts['tps'], fps: ThresholdCounts['fps']): number {
  let count = 0;
  for (let bin = 0; bin < thresholds.length; bin++) {
    if (thresholds[bin] === Infinity) continue;
    thresholds[count] = thresholds[bin];
    tps[count] = tps[bin];
    fps[count++] = fps[bin];
  }
  return count;
}

/** Counts only at the thresholds where the curves turn, in memory that grows with the positives alone. */
export function* computeCompactCounts(problems: readonly BinaryProblem[]): Steps<ThresholdCounts> {
  const bins = new RankBins(problems);
  const weights = createBinWeights(bins.binCount);
  const minima = new Float64Array(bins.binCount).fill(Infinity);
  for (const problem of problems) {
    const addRange = (start: number, end: number): void => bins.addScores(problem, weights, minima, start, end);
    yield PAUSE;
    // Sums of sample weights would be rounded differently in ranges.
    if (problem.weights) addRange(0, problem.scores.length);
    else yield* visitRanges(problem.scores.length, addRange);
  }
  const counts = accumulateBins(weights.positive.reverse(), weights.negative.reverse());
  const thresholds = minima.reverse();
  const { tps, fps } = counts;
  const length = removeEmptyBins(thresholds, tps, fps);
  return {
    ...counts,
    isCompact: true,
    thresholds: thresholds.slice(0, length),
    tps: tps.slice(0, length),
    fps: fps.slice(0, length),
  };
}

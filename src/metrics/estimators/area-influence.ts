import type { Steps } from '../../core/steps.js';
import { sumValues } from '../../stats/sum.js';
import { type BinaryProblem, getPositiveFlags } from '../curves/binary-problem.js';
import { type BinWeights, RankBins } from '../curves/rank-bins.js';
import { sortScores } from '../curves/sort-scores.js';

export const AREA_METRICS = ['auc', 'averagePrecision'] as const;
export type AreaMetric = (typeof AREA_METRICS)[number];
export type AreaInfluences = Record<AreaMetric, Float64Array>;

/** DeLong's variance divides by n − 1. */
function getBesselFactor(count: number): number {
  return count > 1 ? Math.sqrt(count / (count - 1)) : 1;
}

/** The influence of a negative (at 2 × bin) and of a positive (at 2 × bin + 1) in each bin. Bins ascend by score. */
function computeBinInfluences({ positive, negative }: BinWeights): AreaInfluences {
  const positives = sumValues(positive);
  const negatives = sumValues(negative);
  const auc = new Float64Array(2 * positive.length);
  const averagePrecision = new Float64Array(2 * positive.length);
  let tp = positives;
  let fp = negatives;
  let area = 0;
  let meanPrecision = 0;
  // The derivatives of the precisions at the positives up to this bin, by one more negative or positive above them.
  let negativeEffect = 0;
  let positiveEffect = 0;
  for (let bin = 0; bin < positive.length; bin++) {
    const predictedCount = tp + fp || 1;
    negativeEffect -= (positive[bin] * tp) / predictedCount ** 2;
    positiveEffect += (positive[bin] * fp) / predictedCount ** 2;
    averagePrecision[2 * bin] = negativeEffect;
    averagePrecision[2 * bin + 1] = positiveEffect + tp / predictedCount;
    meanPrecision += (positive[bin] * tp) / predictedCount / positives;
    // DeLong's placements: the fraction of the other class that is ranked correctly against this bin.
    auc[2 * bin] = (tp - positive[bin] / 2) / positives;
    auc[2 * bin + 1] = 1 - (fp - negative[bin] / 2) / negatives;
    area += (positive[bin] * auc[2 * bin + 1]) / positives;
    tp -= positive[bin];
    fp -= negative[bin];
  }
  const positiveScale = getBesselFactor(positives) / positives;
  const negativeScale = getBesselFactor(negatives) / negatives;
  for (let slot = 0; slot < auc.length; slot += 2) {
    auc[slot] = (auc[slot] - area) * negativeScale;
    auc[slot + 1] = (auc[slot + 1] - area) * positiveScale;
    averagePrecision[slot] /= positives;
    averagePrecision[slot + 1] = (averagePrecision[slot + 1] - meanPrecision) * positiveScale;
  }
  return { auc, averagePrecision };
}

function addRowInfluences(problem: BinaryProblem, bins: RankBins, byBin: AreaInfluences, byRow: AreaInfluences): void {
  const { scores } = problem;
  const flags = getPositiveFlags(problem);
  const cutoff = bins.positiveScores[0];
  for (let row = 0, { length } = scores; row < length; row++) {
    const slot = scores[row] < cutoff ? 0 : 2 * bins.getBin(scores[row]) + flags[row];
    byRow.auc[row] += byBin.auc[slot];
    byRow.averagePrecision[row] += byBin.averagePrecision[slot];
  }
}

export function createAreaInfluences(rowCount: number): AreaInfluences {
  return { auc: new Float64Array(rowCount), averagePrecision: new Float64Array(rowCount) };
}

/** Ranking among the positives is faster than sorting all scores only if the positives are few. */
export function isSortingFaster(problems: readonly BinaryProblem[]): boolean {
  return problems.length === 1 && problems[0].positiveRows.length > problems[0].scores.length / 10;
}

/** With one bin for each distinct score. */
function* computeSortedInfluences(problem: BinaryProblem): Steps<AreaInfluences> {
  const { weights } = problem;
  const scores = Float64Array.from(problem.scores);
  const { length } = scores;
  // Adding zero turns -0 into 0.
  for (let row = 0; row < length; row++) scores[row] += 0;
  yield { completed: 0, total: 4, name: '' };
  const { values, order } = sortScores(scores, getPositiveFlags(problem));
  yield { completed: 1, total: 4, name: '' };
  const binWeights = { positive: new Float64Array(length), negative: new Float64Array(length) };
  const slots = new Uint32Array(length);
  for (let rank = length - 1, bin = -1; rank >= 0; rank--) {
    if (bin < 0 || values[rank] !== values[rank + 1]) bin++;
    const row = order[rank] >>> 1;
    const flag = order[rank] & 1;
    (flag ? binWeights.positive : binWeights.negative)[bin] += weights ? weights[row] : 1;
    slots[row] = 2 * bin + flag;
  }
  yield { completed: 2, total: 4, name: '' };
  const byBin = computeBinInfluences(binWeights);
  yield { completed: 3, total: 4, name: '' };
  const byRow = createAreaInfluences(length);
  for (let row = 0; row < length; row++) {
    byRow.auc[row] = byBin.auc[slots[row]];
    byRow.averagePrecision[row] = byBin.averagePrecision[slots[row]];
  }
  return byRow;
}

/** Each row's influence on the AUC and the average precision of one problem, or of several pooled. */
export function* computeAreaInfluences(problems: readonly BinaryProblem[]): Steps<AreaInfluences> {
  if (isSortingFaster(problems)) return yield* computeSortedInfluences(problems[0]);
  const bins = new RankBins(problems);
  const byBin = computeBinInfluences(yield* bins.sumWeights(problems));
  const byRow = createAreaInfluences(problems[0].scores.length);
  for (const [completed, problem] of problems.entries()) {
    yield { completed, total: problems.length, name: '' };
    addRowInfluences(problem, bins, byBin, byRow);
  }
  return byRow;
}

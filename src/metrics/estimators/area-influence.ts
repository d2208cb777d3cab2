import type { Steps } from '../../core/steps.js';
import { sumValues } from '../../stats/sum.js';
import { type BinaryProblem, getPositiveFlags } from '../curves/binary-problem.js';
import { type BinWeights, createBinWeights, RankBins } from '../curves/rank-bins.js';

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
  for (let row = 0, { length } = scores; row < length; row++) {
    const slot = 2 * bins.getBin(scores[row]) + flags[row];
    byRow.auc[row] += byBin.auc[slot];
    byRow.averagePrecision[row] += byBin.averagePrecision[slot];
  }
}

export function createAreaInfluences(rowCount: number): AreaInfluences {
  return { auc: new Float64Array(rowCount), averagePrecision: new Float64Array(rowCount) };
}

/** Each row's influence on the AUC and the average precision of one problem, or of several pooled. */
export function* computeAreaInfluences(problems: readonly BinaryProblem[]): Steps<AreaInfluences> {
  const bins = new RankBins(problems);
  const binWeights = createBinWeights(bins.binCount);
  const minima = new Float64Array(bins.binCount).fill(-Infinity);
  for (const [completed, problem] of problems.entries()) {
    yield { completed, total: 2 * problems.length, name: '' };
    bins.addScores(problem, binWeights, minima);
  }
  const byBin = computeBinInfluences(binWeights);
  const byRow = createAreaInfluences(problems[0].scores.length);
  for (const [completed, problem] of problems.entries()) {
    yield { completed: problems.length + completed, total: 2 * problems.length, name: '' };
    addRowInfluences(problem, bins, byBin, byRow);
  }
  return byRow;
}

import { createIndexMap, type Label } from '../../labels/label.js';
import {
  type BinarizedScores,
  type BinaryProblem,
  findPositiveProblem,
  getPositiveFlags,
} from '../curves/binary-problem.js';
import { computeDeLongVariance } from '../curves/delong.js';
import { accumulateBins, computeCompactCounts, RankBins } from '../curves/rank-bins.js';
import { computeAveragePrecision, computeRocArea, type ThresholdCounts } from '../curves/threshold-counts.js';
import { cacheByVersion, type Statistic } from './estimator.js';

type Counts = Omit<ThresholdCounts, 'thresholds'>;

/** The current weights of the rows. Version 0 is the original weights. */
export interface RowWeights {
  values: Float64Array;
  /** The same in every resample. */
  total: number;
  version: number;
}

function addWeights(sums: Float64Array, slots: Uint32Array, weights: Float64Array): void {
  for (let row = 0, { length } = slots; row < length; row++) sums[slots[row]] += weights[row];
}

/** Ranks once, so that a resample only adds its weights into bins. */
function createReweighter(problems: readonly BinaryProblem[]): (weights: Float64Array) => Counts {
  const bins = new RankBins(problems);
  const slots = problems.map(({ scores }) => new Uint32Array(scores.length).map((_, row) => bins.getBin(scores[row])));
  // Bins that hold no row are left out, and the others numbered from the highest.
  const ranks = new Uint32Array(bins.binCount);
  for (const rowBins of slots) for (const bin of rowBins) ranks[bin] = 1;
  let binCount = 0;
  for (let bin = ranks.length - 1; bin >= 0; bin--) if (ranks[bin] === 1) ranks[bin] = binCount++;
  for (const [i, rowSlots] of slots.entries()) {
    const flags = getPositiveFlags(problems[i]);
    for (let row = 0; row < rowSlots.length; row++) rowSlots[row] = flags[row] * binCount + ranks[rowSlots[row]];
  }
  const sums = new Float64Array(2 * binCount);
  const [fps, tps] = [sums.subarray(0, binCount), sums.subarray(binCount)];
  return (weights) => {
    sums.fill(0);
    for (const rowSlots of slots) addWeights(sums, rowSlots, weights);
    return accumulateBins(tps, fps);
  };
}

/** AUC and average precision. The overall ones are the positive class's, or where none is evident the macro average. */
export function listAreaStatistics(
  scores: BinarizedScores,
  labels: readonly Label[],
  weights: RowWeights,
): Statistic[] {
  const { problems, kind } = scores;
  const getVersion = (): number => weights.version;
  const createCounter = (pooled: readonly BinaryProblem[]): (() => Counts) => {
    let reweigh: ReturnType<typeof createReweighter> | undefined;
    return cacheByVersion(getVersion, () => {
      if (weights.version === 0) return computeCompactCounts(pooled);
      reweigh ??= createReweighter(pooled);
      return reweigh(weights.values);
    });
  };
  const counters = problems.map((problem) => createCounter([problem]));
  const countPooled = createCounter(problems);
  const indexByLabel = createIndexMap(labels.map(String));
  const positiveIndex = problems.indexOf(findPositiveProblem(scores) as BinaryProblem);
  const areas = [
    ['auc', computeRocArea],
    ['averagePrecision', computeAveragePrecision],
  ] as const;
  return areas.flatMap(([metric, computeArea]): Statistic[] => {
    const byClass = problems.map((problem, i): Statistic => {
      const evaluate = cacheByVersion(getVersion, () => computeArea(counters[i]()));
      const statistic = { scope: indexByLabel.get(String(problem.label)) ?? -1, metric, evaluate };
      const computeInterval = (z: number): [number, number] => {
        const radius = z * Math.sqrt(computeDeLongVariance(problem));
        return [Math.max(0, evaluate() - radius), Math.min(1, evaluate() + radius)];
      };
      return metric === 'auc' && i === positiveIndex
        ? { ...statistic, computeInterval, intervalMethod: 'delong' }
        : statistic;
    });
    const average = (isWeighted: boolean): number => {
      let [sum, totalWeight] = [0, 0];
      for (const [i, { evaluate }] of byClass.entries()) {
        const weight = isWeighted ? counters[i]().positives : 1;
        if (weight > 0) sum += weight * evaluate();
        totalWeight += weight;
      }
      return sum / totalWeight;
    };
    const macro: Statistic = { scope: 'macro', metric, evaluate: () => average(false) };
    const overall: Statistic = { ...(byClass[positiveIndex] ?? macro), scope: 'overall' };
    if (kind === 'binary') return [overall];
    return [
      overall,
      ...byClass.filter(({ scope }) => scope !== -1),
      macro,
      { scope: 'micro', metric, evaluate: () => computeArea(countPooled()) },
      { scope: 'weighted', metric, evaluate: () => average(true) },
    ];
  });
}

import type { Steps } from '../../core/steps.js';
import type { Label } from '../../labels/label.js';
import type { Interval } from '../../stats/intervals.js';
import { summarizeReplicates } from '../../stats/replicates.js';
import { Resampler } from '../../stats/resample.js';
import { findLowerBound } from '../../stats/search.js';
import { type Criterion, findBestIndex } from '../curves/best-threshold.js';
import { type BinaryProblem, getPositiveFlags } from '../curves/binary-problem.js';
import { computeThresholdCounts, type ThresholdCounts } from '../curves/threshold-counts.js';
import type { Subjects } from '../run.js';
import { MAX_BOOTSTRAP_COUNT } from './bootstrap.js';
import { getStatisticKey, type LabelEstimator } from './estimator.js';
import { createCellEstimator } from './matrix-estimator.js';
import type { OutcomeOptions } from './outcome-statistics.js';
import {
  addUnitWeights,
  createCellUnits,
  createSubjectUnits,
  getDrawCost,
  getResampleCount,
  getYieldPeriod,
  type Units,
} from './units.js';

/** Each candidate threshold is this much farther in rank from the selected one than the last. */
const CANDIDATE_SPACING = 1.05;

type Counts = Omit<ThresholdCounts, 'thresholds'>;

export interface SelectionDesign {
  problem: BinaryProblem;
  criterion: Criterion;
  /** That of the matrix at the selected threshold. */
  estimator: LabelEstimator;
  outcomeOptions: OutcomeOptions;
  subjects: Subjects | undefined;
}

/** Ascending indices of thresholds: every one near `selectedIndex`, and ever fewer away from it. */
function listCandidates(selectedIndex: number, thresholdCount: number): number[] {
  const candidates = new Set([0, selectedIndex, thresholdCount - 1]);
  for (
    let distance = 1;
    distance < thresholdCount;
    distance = Math.max(distance + 1, Math.floor(distance * CANDIDATE_SPACING))
  )
    candidates.add(selectedIndex - distance).add(selectedIndex + distance);
  return [...candidates].filter((index) => index >= 0 && index < thresholdCount).sort((a, b) => a - b);
}

/** Cell 2 × i holds the negatives that candidate i adds to the predicted positives, and the next cell the positives. */
function createBinUnits({ problem, subjects }: SelectionDesign, counts: ThresholdCounts, candidates: number[]): Units {
  if (!subjects) {
    const weights = candidates.flatMap((index, i) =>
      [counts.fps, counts.tps].map((sums) => sums[index] - (sums[candidates[i - 1]] ?? 0)),
    );
    return createCellUnits(Float64Array.from(weights));
  }
  const negatedThresholds = Float64Array.from(candidates, (index) => -counts.thresholds[index]);
  const flags = getPositiveFlags(problem);
  const cells = new Uint32Array(flags.length).map(
    (_, row) => 2 * findLowerBound(negatedThresholds, -problem.scores[row], 0, candidates.length - 1) + flags[row],
  );
  const part = { subjectIndices: subjects.indices, cells, cellOffset: 0, weights: problem.weights };
  return createSubjectUnits([part], subjects.ids.length, 2 * candidates.length);
}

function accumulateCells(weights: Float64Array): Counts {
  const fps = new Float64Array(weights.length / 2);
  const tps = new Float64Array(fps.length);
  let negatives = 0;
  let positives = 0;
  for (let i = 0; i < fps.length; i++) {
    negatives += weights[2 * i];
    positives += weights[2 * i + 1];
    fps[i] = negatives;
    tps[i] = positives;
  }
  return { tps, fps, positives, negatives };
}

function createBinaryEstimator(classes: readonly Label[], positive: number, options: OutcomeOptions): LabelEstimator {
  const negative = 1 - positive;
  const rows = [negative, negative, positive, positive];
  const columns = [negative, positive, negative, positive];
  const counts = new Float64Array(4).fill(1);
  return createCellEstimator({ classes, size: 2, rows, columns, counts, isFractional: false }, options);
}

/** How the selection of a threshold affects one metric. */
export interface SelectionEffect {
  /** The mean excess of the metric on the rows that selected the threshold over its value on new rows. */
  optimism: number;
  /** Of the metric at the population's best threshold, and on new rows at the selected threshold. */
  intervals: Interval[];
}

/**
 * Selects the threshold again in each resample, and gives its effect by statistic key. The result is empty if the
 * criterion does not give the matrix, as in a group whose threshold was selected on all groups.
 */
export function* resampleThresholdSelection(
  design: SelectionDesign,
  confidence: number,
  seed: number,
): Steps<Map<string, SelectionEffect>> {
  const { problem, criterion, estimator, outcomeOptions } = design;
  const { classes, outcomes } = estimator;
  const counts = computeThresholdCounts([problem]);
  const selectedIndex = findBestIndex(counts, criterion);
  const positive = classes.map(String).indexOf(String(problem.label));
  const { tp, fp } = outcomes[positive] ?? {};
  if (classes.length !== 2 || selectedIndex < 0 || tp !== counts.tps[selectedIndex] || fp !== counts.fps[selectedIndex])
    return new Map();
  const candidates = listCandidates(selectedIndex, counts.thresholds.length);
  const units = createBinUnits(design, counts, candidates);
  const binary = createBinaryEstimator(classes, positive, outcomeOptions);
  const evaluateAt = ({ tps, fps, positives, negatives }: Counts, index: number, excludedCount = 0): number[] => {
    const truePositives = Math.max(0, (tps[index] ?? 0) - excludedCount);
    const falsePositives = fps[index] ?? 0;
    binary.setWeights(
      Float64Array.of(negatives - falsePositives, falsePositives, positives - truePositives, truePositives),
    );
    return binary.statistics.map(({ evaluate }) => evaluate());
  };
  const estimates = evaluateAt(counts, selectedIndex);
  const cost = getDrawCost([units]) + 2 * binary.cost;
  const resampleCount = getResampleCount(cost, MAX_BOOTSTRAP_COUNT);
  const [reselected, deployed] = [0, 1].map(() => estimates.map(() => new Float64Array(resampleCount)));
  const drawCounts = new Resampler(seed).createMultinomialSampler(units.counts);
  const weights = new Float64Array(2 * candidates.length);
  for (let draw = 0; draw < resampleCount; draw++) {
    if (draw % getYieldPeriod(cost) === 0) yield { completed: draw, total: resampleCount, name: '' };
    addUnitWeights(units, drawCounts(), weights.fill(0));
    const resample = accumulateCells(weights);
    const index = findBestIndex(resample, criterion);
    const apparent = evaluateAt(resample, index);
    // The original rows represent new ones, except for the positive whose score became the threshold.
    const actual = evaluateAt(counts, candidates[index], 1);
    for (const [i, estimate] of estimates.entries()) {
      reselected[i][draw] = apparent[i];
      deployed[i][draw] = estimate - (apparent[i] - actual[i]);
    }
  }
  return new Map(
    binary.statistics.map((statistic, i) => {
      const summaries = [reselected[i], deployed[i]].map((replicates) => summarizeReplicates(replicates, confidence));
      const effect = {
        optimism: estimates[i] - summaries[1].mean,
        intervals: summaries.map(({ interval }) => interval),
      };
      return [getStatisticKey(statistic, classes), effect];
    }),
  );
}

import { createInputError } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import type { Label } from '../../labels/label.js';
import { confusionMatrixFromCounts } from '../matrix/from-counts.js';
import type { ConfusionMatrix } from '../matrix/matrix.js';
import { computeFScore } from '../matrix/outcomes.js';
import { type BinaryProblem, type BinaryScores, binarizeTargets } from './binary-problem.js';
import { computeThresholdCounts, type ThresholdCounts } from './threshold-counts.js';

/**
 * Youden's J; an F-beta such as `'f1'`, `'f2'` or `'f0.5'`; the highest sensitivity at a minimum specificity, as in
 * `'specificity=0.9'`; or the highest specificity at a minimum sensitivity.
 */
export type Criterion = 'youden' | `f${number}` | `specificity=${number}` | `sensitivity=${number}`;

export interface BestThreshold {
  /** A score at or above it predicts the positive class. Ties select the highest threshold. */
  threshold: number;
  /** The shortest decimal, of three digits or more, that gives the same predictions. */
  shortThreshold: number;
  by: Criterion;
  /** The criterion's value there; for a stated specificity the sensitivity, and vice versa. */
  value: number;
  precision: number;
  recall: number;
  fpr: number;
  /** The negative class first. */
  matrix: ConfusionMatrix;
}

export function isCriterion(value: unknown): value is Criterion {
  return (
    typeof value === 'string' &&
    /^(youden|f\d{1,6}(\.\d+)?|(specificity|sensitivity)=(0?\.\d+|0|1(\.0+)?))$/.test(value)
  );
}

/** The highest score under `threshold`, if it is above `floor`. */
function findNextLower(scores: ArrayLike<number>, threshold: number, floor: number): number {
  let nextLower = floor;
  for (let row = 0, { length } = scores; row < length; row++)
    if (scores[row] > nextLower && scores[row] < threshold) nextLower = scores[row];
  return nextLower;
}

function shortenThreshold(threshold: number, nextLower: number): number {
  for (let digits = 3; digits < 17; digits++) {
    const rounded = Number(threshold.toPrecision(digits));
    const step = 10 ** (Math.floor(Math.log10(Math.abs(threshold))) - digits + 1);
    const candidate = rounded <= threshold ? rounded : Number((rounded - step).toPrecision(digits));
    // float32 scores are compared with the threshold in float32.
    if (candidate <= threshold && Math.min(candidate, Math.fround(candidate)) > nextLower) return candidate;
  }
  return threshold;
}

/** Ties select the first. */
function findMaxIndex(length: number, getValue: (i: number) => number): number {
  let maxIndex = 0;
  let maximum = getValue(0);
  for (let i = 1; i < length; i++) {
    const value = getValue(i);
    if (value > maximum) {
      maxIndex = i;
      maximum = value;
    }
  }
  return maxIndex;
}

type Counts = Omit<ThresholdCounts, 'thresholds'>;

/** 0.9 × 10 must count as 9. */
const RATE_TOLERANCE = 1e-12;

/** The value to maximize at each threshold index; -Infinity where a stated rate is not met. */
function createObjective({ tps, fps, positives, negatives }: Counts, criterion: Criterion): (index: number) => number {
  // Over one denominator, equal values of J compare as equal.
  if (criterion === 'youden') return (i) => (tps[i] * negatives - fps[i] * positives) / (positives * negatives);
  const [name, rateText] = criterion.split('=');
  const minimumRate = Number(rateText) - RATE_TOLERANCE;
  if (name === 'specificity') return (i) => (fps[i] <= (1 - minimumRate) * negatives ? tps[i] / positives : -Infinity);
  if (name === 'sensitivity') return (i) => (tps[i] >= minimumRate * positives ? 1 - fps[i] / negatives : -Infinity);
  const beta = Number(criterion.slice(1));
  return (i) => computeFScore(tps[i], fps[i], positives - tps[i], beta);
}

/** The index of the best threshold; -1 if only a threshold above every score has the stated specificity. */
export function findBestIndex(counts: Counts, criterion: Criterion): number {
  const getValue = createObjective(counts, criterion);
  const index = findMaxIndex(counts.tps.length, getValue);
  return getValue(index) === -Infinity ? -1 : index;
}

export function findBestThreshold(
  problems: readonly BinaryProblem[],
  counts: ThresholdCounts,
  by: Criterion,
): BestThreshold {
  const { thresholds, tps, fps, positives, negatives } = counts;
  const bestIndex = findBestIndex(counts, by);
  if (bestIndex < 0) {
    const name = problems.length === 1 ? ` for ${quoteValue(problems[0].label)}` : '';
    throw createInputError(
      `no threshold gives ${by}${name}: the highest score has a specificity of ${1 - fps[0] / negatives}; state a lower rate`,
    );
  }
  const value = createObjective(counts, by)(bestIndex);
  const tp = tps[bestIndex];
  const fp = fps[bestIndex];
  const nextThreshold = thresholds[bestIndex + 1] ?? -Infinity;
  const nextLower = counts.isCompact
    ? problems.reduce((floor, { scores }) => findNextLower(scores, thresholds[bestIndex], floor), nextThreshold)
    : nextThreshold;
  const labels: Label[] = problems.length === 1 ? problems[0].sides : [false, true];
  return {
    threshold: thresholds[bestIndex],
    shortThreshold: shortenThreshold(thresholds[bestIndex], nextLower),
    by,
    value,
    precision: tp / (tp + fp),
    recall: tp / positives,
    fpr: fp / negatives,
    matrix: confusionMatrixFromCounts({
      counts: [
        [negatives - fp, fp],
        [positives - tp, tp],
      ],
      labels,
    }),
  };
}

export function selectThreshold(samples: BinaryScores, by: Criterion): number {
  const { problems } = binarizeTargets(samples);
  return findBestThreshold(problems, computeThresholdCounts(problems), by).threshold;
}

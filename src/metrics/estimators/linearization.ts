import type { Steps } from '../../core/steps.js';
import { computeWilsonInterval, type Interval, spanValues } from '../../stats/intervals.js';
import { sumValues } from '../../stats/sum.js';
import { getMetric } from '../registry.js';
import type { Subjects } from '../run.js';
import type { Statistic } from './estimator.js';

/** The weights and subjects of the rows that metrics of scores are computed from. */
export interface RowDesign {
  weights: Float64Array;
  subjects?: Subjects | undefined;
}

/** A metric of scores. Its uncertainty follows from its derivatives (the delta method), so it needs no resampling. */
export interface ScoreStatistic extends Pick<Statistic, 'scope' | 'metric'> {
  value: number;
  /** The derivative of `value` by each row's weight. Its weighted sum of squares is the variance. */
  computeInfluence(): Steps<Float64Array>;
  /** The independent units that limit its precision, such as the positives of a rare class. */
  countUnits(): number;
  /** The variance under a regression model, which holds for independent samples. */
  modelVariance?: number;
}

/** The samples among `rows` (default: all), or the distinct subjects that they belong to. */
export function countUnits({ weights, subjects }: RowDesign, rows?: Uint32Array): number {
  if (!subjects && !rows) return sumValues(weights);
  const seen = new Uint8Array(subjects?.ids.length ?? 0);
  let count = 0;
  for (let i = 0, { length } = rows ?? weights; i < length; i++) {
    const row = rows ? rows[i] : i;
    if (!subjects) count += weights[row];
    else if (weights[row] > 0 && seen[subjects.indices[row]] === 0) {
      seen[subjects.indices[row]] = 1;
      count++;
    }
  }
  return count;
}

function sumWeightedSquares(values: Float64Array, weights: Float64Array): number {
  let sum = 0;
  for (let row = 0, { length } = values; row < length; row++) sum += weights[row] * values[row] * values[row];
  return sum;
}

/** With subjects, the cluster-robust variance. */
export function computeVariance(influence: Float64Array, { weights, subjects }: RowDesign): number {
  if (!subjects) return sumWeightedSquares(influence, weights);
  const sums = new Float64Array(subjects.ids.length);
  for (let row = 0, { length } = influence; row < length; row++)
    sums[subjects.indices[row]] += weights[row] * influence[row];
  return sums.reduce((variance, sum) => variance + sum * sum, 0);
}

/** Rounding error is all that is left of a variance below this. */
export const MIN_VARIANCE = 1e-28;

/** The interval on the scale that the registry gives the metric. */
export function computeDeltaInterval(statistic: ScoreStatistic, variance: number, z: number): Interval {
  const { value, metric } = statistic;
  const scale = getMetric(metric).intervalScale;
  const radius = variance > MIN_VARIANCE ? z * Math.sqrt(variance) : 0;
  if (scale === 'linear') return [value - radius, value + radius];
  if (scale === 'log') return [value * Math.exp(-radius / value), value * Math.exp(radius / value)];
  const binomialVariance = value * (1 - value);
  if (scale === 'logit' && radius > 0 && binomialVariance > 0) {
    const factor = Math.exp(radius / binomialVariance);
    return [value / (value + (1 - value) * factor), value / (value + (1 - value) / factor)];
  }
  // Wilson's interval at the effective sample size, which tends to the unit count where the data show little variance.
  const unitCount = statistic.countUnits();
  const size = scale === 'logit' ? unitCount : (binomialVariance + 1 / unitCount) / (variance + 1 / unitCount ** 2);
  return spanValues([value, ...computeWilsonInterval(Math.min(1, value) * size, size, z)], [0, 1]);
}

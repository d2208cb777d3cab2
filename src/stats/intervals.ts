import { getNormalQuantile } from '../core/normal.js';
import { sumValues } from './sum.js';

export type Interval = [low: number, high: number];

/** The z for which a standard normal variable lies within ±z with probability `confidence`. */
export function getCriticalValue(confidence: number): number {
  return -getNormalQuantile((1 - confidence) / 2);
}

/** Wilson's score interval for a proportion. With no trials, it is 0 to 1. */
export function computeWilsonInterval(successes: number, trials: number, z: number): Interval {
  if (trials === 0) return [0, 1];
  const center = (successes + (z * z) / 2) / (trials + z * z);
  const radius = (z * Math.sqrt((successes * (trials - successes)) / trials + (z * z) / 4)) / (trials + z * z);
  return [successes === 0 ? 0 : center - radius, successes === trials ? 1 : center + radius];
}

/** The percentile interval and standard deviation of bootstrap replicates. NaN if over a tenth of them are undefined. */
export function summarizeReplicates(
  replicates: Float64Array,
  confidence: number,
): { interval: Interval; standardError: number } {
  const sorted = replicates.sort().subarray(0, replicates.findLastIndex((value) => !Number.isNaN(value)) + 1);
  if (sorted.length < 0.9 * replicates.length) return { interval: [Number.NaN, Number.NaN], standardError: Number.NaN };
  const getQuantile = (level: number): number => {
    const position = level * (sorted.length - 1);
    const lower = sorted[Math.floor(position)];
    return lower + (position % 1) * (sorted[Math.ceil(position)] - lower);
  };
  const mean = sumValues(sorted) / sorted.length;
  let variance = 0;
  for (let i = 0; i < sorted.length; i++) variance += (sorted[i] - mean) ** 2 / (sorted.length - 1);
  return {
    interval: [getQuantile((1 - confidence) / 2), getQuantile((1 + confidence) / 2)],
    standardError: Math.sqrt(variance),
  };
}

/** Null in place of an interval with undefined bounds. */
export function nullifyInterval(interval: Interval): Interval | null {
  return interval.some(Number.isNaN) ? null : interval;
}

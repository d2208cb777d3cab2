import { getCriticalValue, type Interval } from './intervals.js';
import { sumValues } from './sum.js';

/** With fewer replicates, the normal distribution estimates their tails better than their quantiles do. */
const MIN_QUANTILE_REPLICATES = 400;
const MIN_DEFINED_FRACTION = 0.9;

export interface ReplicateSummary {
  mean: number;
  standardError: number;
  /** The central `confidence` of the replicates. */
  interval: Interval;
}

/** All is NaN if over a tenth of the replicates are undefined. */
export function summarizeReplicates(replicates: Float64Array, confidence: number): ReplicateSummary {
  const all = replicates.toSorted();
  const sorted = all.subarray(0, all.findLastIndex((value) => !Number.isNaN(value)) + 1);
  const { length } = sorted;
  const mean = length < MIN_DEFINED_FRACTION * all.length ? Number.NaN : sumValues(sorted) / length;
  if (Number.isNaN(mean)) return { mean, standardError: mean, interval: [mean, mean] };
  const standardError = sorted[0] === sorted[length - 1] ? 0 : computeStandardDeviation(sorted);
  const tailCount = ((length - 1) * (1 - confidence)) / 2;
  if (!(standardError > 0) || length < MIN_QUANTILE_REPLICATES || tailCount < 2) {
    const radius = getCriticalValue(confidence) * standardError;
    return { mean, standardError, interval: [mean - radius, mean + radius] };
  }
  const tailIndex = Math.floor(tailCount);
  return { mean, standardError, interval: [sorted[tailIndex], sorted[length - 1 - tailIndex]] };
}

/** Pearson's correlation over the replicates in which both are defined; 0 if either is constant. */
export function computeCorrelation(first: Float64Array, second: Float64Array): number {
  const start = first.findIndex((value, i) => !Number.isNaN(value + second[i]));
  let count = 0;
  let sumX = 0;
  let sumY = 0;
  let sumXX = 0;
  let sumYY = 0;
  let sumXY = 0;
  for (let i = 0, { length } = first; i < length; i++) {
    // Offsets from one replicate avoid cancellation.
    const x = first[i] - first[start];
    const y = second[i] - second[start];
    if (Number.isNaN(x + y)) continue;
    count++;
    sumX += x;
    sumY += y;
    sumXX += x * x;
    sumYY += y * y;
    sumXY += x * y;
  }
  const scale = Math.sqrt((count * sumXX - sumX * sumX) * (count * sumYY - sumY * sumY));
  return scale > 0 ? (count * sumXY - sumX * sumY) / scale : 0;
}

/** NaN if any replicate is undefined. */
export function computeStandardDeviation(replicates: Float64Array): number {
  const { length } = replicates;
  const mean = sumValues(replicates) / length;
  let squares = 0;
  for (let i = 0; i < length; i++) squares += (replicates[i] - mean) ** 2;
  return Math.sqrt(squares / (length - 1));
}

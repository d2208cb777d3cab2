import type { Interval } from '../../stats/intervals.js';
import type { Average, MetricName } from '../registry.js';

/** One number of a report. */
export interface Statistic {
  /** A number is the index of a class. */
  scope: 'overall' | Average | number;
  metric: MetricName;
  /** Its value under the weights of the last `setWeights`; NaN if it is undefined. */
  evaluate(): number;
  /** A closed-form interval under the original weights, which replaces the bootstrap. */
  computeInterval?(z: number): Interval;
  intervalMethod?: 'wilson' | 'delong';
}

/** Statistics as functions of the weights of units, which are cells or rows. The bootstrap redraws the weights. */
export interface Estimator {
  /** The original weight of each unit. */
  counts: Float64Array;
  statistics: Statistic[];
  /** The approximate number of operations in one evaluation of all statistics. */
  cost: number;
  setWeights(weights: Float64Array): void;
}

/** Caches `compute` until `getVersion` changes. */
export function cacheByVersion<Value>(getVersion: () => number, compute: () => Value): () => Value {
  let cachedVersion = Number.NaN;
  let value: Value;
  return () => {
    if (cachedVersion !== getVersion()) value = compute();
    cachedVersion = getVersion();
    return value;
  };
}

import type { Label } from '../../labels/label.js';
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

/** Statistics as functions of the weights of units, such as cells or images. Resampling redraws the weights. */
export interface Estimator {
  /** The original weight of each unit. */
  counts: Float64Array;
  statistics: Statistic[];
  /** The approximate number of operations in one evaluation of all statistics. It sets the number of resamples. */
  cost: number;
  /** Weights are non-negative integers with any total. The caller reuses the array. */
  setWeights(weights: Float64Array): void;
}

/** The estimator of a task's own metrics. Each unit is a subject of weight 1. */
export interface TaskEstimator extends Estimator {
  /** The classes that numeric scopes index. */
  classes: readonly Label[];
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

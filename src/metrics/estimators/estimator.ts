import type { Label } from '../../labels/label.js';
import type { Interval, Proportion } from '../../stats/intervals.js';
import type { Outcomes } from '../matrix/outcomes.js';
import type { Average, MetricName } from '../registry.js';

/** One number of a report. */
export interface Statistic {
  /** A number is the index of a class. */
  scope: 'overall' | Average | number;
  metric: MetricName;
  /** Its value under the weights of the last `setWeights`; NaN if it is undefined. */
  evaluate(): number;
  closedForm?: ClosedForm | undefined;
}

/** An interval that needs no resampling if the samples are independent. Both functions read the current weights. */
export interface ClosedForm {
  method: 'wilson' | 'miettinen-nurminen';
  /** The proportions that the interval rests on. With subjects, their design effect widens it. */
  listProportions(): Proportion[];
  computeInterval(z: number): Interval;
}

/** Statistics as functions of the weights of units, such as cells or images. Resampling redraws the weights. */
export interface Estimator {
  /** The classes that numeric scopes index. */
  classes: readonly Label[];
  /** The original weight of each unit. */
  counts: Float64Array;
  statistics: Statistic[];
  /** The approximate number of operations in one evaluation of all statistics. It sets the number of resamples. */
  cost: number;
  /** Weights are non-negative, with any total. The caller reuses the array. */
  setWeights(weights: Float64Array): void;
}

/** The estimator of a task's own metrics. Each unit is a subject of weight 1. */
export type TaskEstimator = Estimator;

/** The estimator of the metrics of predicted labels. Each unit is a cell. */
export interface LabelEstimator extends Estimator {
  /** For each of `classes`, under the current weights. */
  outcomes: readonly Outcomes[];
}

/** Identifies a statistic across runs whose classes differ. */
export function getStatisticKey(
  { scope, metric }: Pick<Statistic, 'scope' | 'metric'>,
  classes: readonly Label[],
): string {
  if (typeof scope === 'number') return `${metric}:${classes[scope]}`;
  return scope === 'overall' ? metric : `${scope}.${metric}`;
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

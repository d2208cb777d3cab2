import { computeRatioInterval, computeWilsonInterval, type Interval, type Proportion } from '../../stats/intervals.js';
import type { Outcomes } from '../matrix/outcomes.js';
import {
  getMetric,
  getOutcomeFormula,
  type MetricName,
  OUTCOME_METRIC_NAMES,
  type OutcomeMetricName,
} from '../registry.js';
import { type ClosedForm, cacheByVersion, type Statistic } from './estimator.js';

export interface OutcomeOptions {
  beta: number;
  /** The value of a metric whose denominator is zero. */
  fallback: number;
}

function createWilsonForm(getProportion: () => Proportion): ClosedForm {
  return {
    method: 'wilson',
    listProportions: () => [getProportion()],
    computeInterval: (z) => computeWilsonInterval(...getProportion(), z),
  };
}

export function defineProportion(metric: MetricName, getProportion: () => Proportion): Statistic {
  const evaluate = (): number => {
    const [successes, trials] = getProportion();
    return successes / trials;
  };
  return { scope: 'overall', metric, evaluate, closedForm: createWilsonForm(getProportion) };
}

/**
 * F-beta is tp / (tp + a weighted sum of the errors). That sum is treated as a count of errors of one size, which makes
 * F-beta a monotonic function of a proportion. For F1 it is exactly 2J / (1 + J) of Jaccard's index J.
 */
function computeFScoreInterval({ tp, fp, fn }: Outcomes, beta: number, z: number): Interval {
  const fnWeight = (beta * beta) / (1 + beta * beta);
  const fpWeight = 1 - fnWeight;
  const errorSize =
    (fnWeight ** 2 * (fn + 0.5) + fpWeight ** 2 * (fp + 0.5)) / (fnWeight * (fn + 0.5) + fpWeight * (fp + 0.5));
  const errorCount = (fnWeight * fn + fpWeight * fp) / errorSize;
  const bounds = computeWilsonInterval(tp, tp + errorCount, z);
  return bounds.map((bound) => bound / (bound + errorSize * (1 - bound))) as Interval;
}

function createClassForm(metric: OutcomeMetricName, outcomes: Outcomes, beta: number): ClosedForm {
  const { getProportion, getRatio } = getMetric(metric);
  if (getProportion) return createWilsonForm(() => getProportion(outcomes));
  if (getRatio) {
    return {
      method: 'miettinen-nurminen',
      listProportions: () => getRatio(outcomes),
      computeInterval: (z) => computeRatioInterval(...getRatio(outcomes), z),
    };
  }
  return {
    method: 'wilson',
    listProportions: () => [[outcomes.tp, outcomes.tp + outcomes.fp + outcomes.fn]],
    computeInterval: (z) => computeFScoreInterval(outcomes, metric === 'f1' ? 1 : beta, z),
  };
}

function poolOutcomes(classes: readonly Outcomes[]): Outcomes {
  const pooled = { tp: 0, fp: 0, fn: 0, tn: 0 };
  for (const { tp, fp, fn, tn } of classes) {
    pooled.tp += tp;
    pooled.fp += fp;
    pooled.fn += fn;
    pooled.tn += tn;
  }
  return pooled;
}

function isPresent({ tp, fp, fn }: Outcomes): boolean {
  return tp + fp + fn > 0;
}

/** The metrics of each class and their averages. The estimator updates `classes` in place, and `getVersion` with them. */
export function listOutcomeStatistics(
  classes: readonly Outcomes[],
  getVersion: () => number,
  { beta, fallback }: OutcomeOptions,
): Statistic[] {
  const wasPresent = classes.map(isPresent);
  const macroWeights = new Float64Array(classes.length);
  const supports = new Float64Array(classes.length);
  const getWeights = cacheByVersion(getVersion, () => {
    for (let i = 0; i < classes.length; i++) {
      // A class that a resample lacks is left out of its averages.
      macroWeights[i] = wasPresent[i] && !isPresent(classes[i]) ? 0 : 1;
      supports[i] = classes[i].tp + classes[i].fn;
    }
    return [macroWeights, supports];
  });
  const getPooled = cacheByVersion(getVersion, () => poolOutcomes(classes));
  return OUTCOME_METRIC_NAMES.flatMap((metric): Statistic[] => {
    const { isUnbounded } = getMetric(metric);
    const formula = getOutcomeFormula(metric, beta);
    const compute = (outcomes: Outcomes): number => {
      const value = formula(outcomes);
      return Number.isNaN(value) && !isUnbounded ? fallback : value;
    };
    const values = new Float64Array(classes.length);
    const getValues = cacheByVersion(getVersion, () => {
      for (let i = 0; i < classes.length; i++) values[i] = compute(classes[i]);
      return values;
    });
    const byClass = classes.map(
      (outcomes, scope): Statistic => ({
        scope,
        metric,
        evaluate: () => getValues()[scope],
        closedForm: createClassForm(metric, outcomes, beta),
      }),
    );
    if (isUnbounded) return byClass;
    const computeMacro = (): number => computeAverage(getValues(), getWeights()[0]);
    // As in scikit-learn, weights that sum to zero become equal.
    const computeWeighted = (): number => {
      const average = computeAverage(getValues(), getWeights()[1]);
      return Number.isNaN(average) ? computeMacro() : average;
    };
    return [
      ...byClass,
      { scope: 'macro', metric, evaluate: computeMacro },
      { scope: 'micro', metric, evaluate: () => compute(getPooled()) },
      { scope: 'weighted', metric, evaluate: computeWeighted },
    ];
  });
}

/** As in scikit-learn, NaN is skipped. */
function computeAverage(values: Float64Array, weights: Float64Array): number {
  let sum = 0;
  let totalWeight = 0;
  for (let i = 0, { length } = values; i < length; i++) {
    if (Number.isNaN(values[i])) continue;
    sum += weights[i] * values[i];
    totalWeight += weights[i];
  }
  return sum / totalWeight;
}

import { computeWilsonInterval } from '../../stats/intervals.js';
import type { Outcomes } from '../matrix/outcomes.js';
import { getMetric, getOutcomeFormula, OUTCOME_METRIC_NAMES } from '../registry.js';
import { cacheByVersion, type Statistic } from './estimator.js';

export interface OutcomeOptions {
  beta: number;
  /** The value of a metric whose denominator is zero. */
  fallback: number;
}

export function useWilsonInterval(
  getProportion: () => [number, number],
): Pick<Statistic, 'computeInterval' | 'intervalMethod'> {
  return { intervalMethod: 'wilson', computeInterval: (z) => computeWilsonInterval(...getProportion(), z) };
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

/** The metrics of each class and their averages. The model updates `classes` in place, and `getVersion` with them. */
export function listOutcomeStatistics(
  classes: readonly Outcomes[],
  getVersion: () => number,
  { beta, fallback }: OutcomeOptions,
): Statistic[] {
  const isPresent = ({ tp, fp, fn }: Outcomes): boolean => tp + fp + fn > 0;
  const wasPresent = classes.map(isPresent);
  const getPooled = cacheByVersion(getVersion, () => poolOutcomes(classes));
  return OUTCOME_METRIC_NAMES.flatMap((metric): Statistic[] => {
    const { getProportion, isUnbounded } = getMetric(metric);
    const formula = getOutcomeFormula(metric, beta);
    const compute = (outcomes: Outcomes): number => {
      const value = formula(outcomes);
      return Number.isNaN(value) && !isUnbounded ? fallback : value;
    };
    const values = new Float64Array(classes.length);
    // A class that a resample lacks is undefined in it.
    const getValues = cacheByVersion(getVersion, () => {
      for (let i = 0; i < values.length; i++)
        values[i] = wasPresent[i] && !isPresent(classes[i]) ? Number.NaN : compute(classes[i]);
      return values;
    });
    const byClass = classes.map(
      (outcomes, scope): Statistic => ({
        scope,
        metric,
        evaluate: () => getValues()[scope],
        ...(getProportion && useWilsonInterval(() => getProportion(outcomes))),
      }),
    );
    if (isUnbounded) return byClass;
    return [
      ...byClass,
      { scope: 'macro', metric, evaluate: () => computeAverage(getValues(), classes, false) },
      { scope: 'micro', metric, evaluate: () => compute(getPooled()) },
      { scope: 'weighted', metric, evaluate: () => computeAverage(getValues(), classes, true) },
    ];
  });
}

/** As in scikit-learn: NaN is skipped, and weights that sum to zero become equal. */
function computeAverage(values: Float64Array, classes: readonly Outcomes[], isWeighted: boolean): number {
  let sum = 0;
  let totalWeight = 0;
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(values[i])) continue;
    const weight = isWeighted ? classes[i].tp + classes[i].fn : 1;
    sum += weight * values[i];
    totalWeight += weight;
  }
  return isWeighted && totalWeight === 0 ? computeAverage(values, classes, false) : sum / totalWeight;
}

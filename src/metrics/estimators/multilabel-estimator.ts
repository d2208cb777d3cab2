import type { Label } from '../../labels/label.js';
import { sumValues, sumWeighted } from '../../stats/sum.js';
import { type Outcomes, sumBy } from '../matrix/outcomes.js';
import { encodeMultilabelRun, type MultilabelSamples } from '../multilabel/matrices.js';
import { getOutcomeFormula } from '../registry.js';
import type { Estimator, Statistic } from './estimator.js';
import { listOutcomeStatistics, type OutcomeOptions, useWilsonInterval } from './outcome-statistics.js';

export interface MultilabelEstimator extends Estimator {
  classes: readonly Label[];
  outcomes: readonly Outcomes[];
  /** 1 for each row whose predicted set is its true set. */
  exactMatches: Float64Array;
}

/** Its units are rows. */
export function createMultilabelEstimator(run: MultilabelSamples, options: OutcomeOptions): MultilabelEstimator {
  const { labels, rowsByLabel, counts, countOutcomes } = encodeMultilabelRun(run);
  const [tps, fps, fns] = (['tp', 'fp', 'fn'] as const).map((name) => {
    const byRow = new Uint16Array(counts.length);
    for (const rows of rowsByLabel) for (const row of rows[name]) byRow[row]++;
    return byRow;
  });
  const outcomes = countOutcomes(counts);
  let weights = counts;
  const total = sumValues(counts);
  let version = 0;
  const setWeights = (newWeights: Float64Array): void => {
    version++;
    weights = newWeights;
    for (const [i, updated] of countOutcomes(weights).entries()) Object.assign(outcomes[i], updated);
  };
  const sampleAverages = (['precision', 'recall', 'f1', 'fBeta', 'jaccard'] as const).map((metric): Statistic => {
    const formula = getOutcomeFormula(metric, options.beta);
    const values = new Float64Array(counts.length);
    const skippedRows: number[] = [];
    for (let row = 0; row < values.length; row++) {
      const value = formula({ tp: tps[row], fp: fps[row], fn: fns[row], tn: 0 });
      if (!Number.isNaN(value)) values[row] = value;
      else if (Number.isNaN(options.fallback)) skippedRows.push(row);
      else values[row] = options.fallback;
    }
    return {
      scope: 'samples',
      metric,
      evaluate: () => sumWeighted(values, weights) / (total - sumBy(skippedRows, (row) => weights[row])),
    };
  });
  const exactMatches = counts.map((_, row) => Number(fps[row] + fns[row] === 0));
  const statistics: Statistic[] = [
    ...listOutcomeStatistics(outcomes, () => version, options),
    ...sampleAverages,
    // scikit-learn's accuracy of multi-label data is the subset accuracy.
    ...(['accuracy', 'subsetAccuracy'] as const).map(
      (metric): Statistic => ({
        scope: 'overall',
        metric,
        evaluate: () => sumWeighted(exactMatches, weights) / total,
        ...useWilsonInterval(() => [sumWeighted(exactMatches, weights), total]),
      }),
    ),
    {
      scope: 'overall',
      metric: 'hammingLoss',
      evaluate: () => sumBy(outcomes, ({ fp, fn }) => fp + fn) / total / labels.length,
    },
  ];
  return {
    counts,
    statistics,
    cost: 8 * counts.length + 200 * labels.length,
    setWeights,
    classes: labels,
    outcomes,
    exactMatches,
  };
}

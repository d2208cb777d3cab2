import { type CellList, computeMcc, createKappaFunction } from '../matrix/agreement.js';
import { getMetric } from '../registry.js';
import type { CellTable } from './cell-table.js';
import { cacheByVersion, type LabelEstimator, type Statistic } from './estimator.js';
import { defineProportion, listOutcomeStatistics, type OutcomeOptions } from './outcome-statistics.js';

/** In single-label data with every sample in the matrix, the micro averages of these are the accuracy. */
const ACCURACY_EQUIVALENTS = ['precision', 'recall', 'f1', 'fBeta'];

function addMargins({ rows, columns }: CellList, weights: Float64Array, margins: readonly Float64Array[]): void {
  const [tps, fps, fns] = margins;
  for (let cell = 0, { length } = rows; cell < length; cell++) {
    const row = rows[cell];
    const column = columns[cell];
    if (row === column) tps[row] += weights[cell];
    else {
      fns[row] += weights[cell];
      fps[column] += weights[cell];
    }
  }
}

/** Its units are the cells of a single-label table. */
export function createCellEstimator(table: CellTable, options: OutcomeOptions): LabelEstimator {
  const { classes, size, counts, isFractional } = table;
  const outcomes = classes.map(() => ({ tp: 0, fp: 0, fn: 0, tn: 0 }));
  const margins = [0, 1, 2].map(() => new Float64Array(classes.length + 1));
  const [tps, fps, fns] = margins;
  let weights = counts;
  let total = 0;
  let correctCount = 0;
  let version = 0;
  const setWeights = (newWeights: Float64Array): void => {
    version++;
    weights = newWeights;
    for (const margin of margins) margin.fill(0);
    addMargins(table, weights, margins);
    total = 0;
    correctCount = 0;
    for (let i = 0; i < outcomes.length; i++) {
      total += tps[i] + fns[i];
      correctCount += tps[i];
    }
    for (let i = 0; i < outcomes.length; i++) {
      const counter = outcomes[i];
      const tn = total - (tps[i] + fns[i]) - fps[i];
      counter.tp = tps[i];
      counter.fp = fps[i];
      counter.fn = fns[i];
      // With fractional weights, rounding error would replace zero.
      counter.tn = isFractional && tn < total * 1e-14 ? 0 : tn;
    }
  };
  setWeights(counts);

  const computeBalancedAccuracy = (): number => {
    let recallSum = 0;
    let classCount = 0;
    for (const { tp, fn } of outcomes) {
      if (tp + fn === 0) continue;
      recallSum += tp / (tp + fn);
      classCount++;
    }
    return recallSum / classCount;
  };
  const computeKappas = createKappaFunction(table, size, classes.length);
  const getKappas = cacheByVersion(
    () => version,
    () => computeKappas(weights),
  );
  const accuracy = defineProportion('accuracy', () => [correctCount, total]);
  const isComplete = classes.length === size && fps[size] === 0;
  const kappaNames = ['kappa', 'linearKappa', 'quadraticKappa'] as const;
  const statistics: Statistic[] = [
    ...listOutcomeStatistics(outcomes.slice(0, size), () => version, options).map((statistic) =>
      isComplete && statistic.scope === 'micro' && ACCURACY_EQUIVALENTS.includes(statistic.metric)
        ? { ...statistic, closedForm: accuracy.closedForm }
        : statistic,
    ),
    accuracy,
    { scope: 'overall', metric: 'balancedAccuracy', evaluate: computeBalancedAccuracy },
    { scope: 'overall', metric: 'mcc', evaluate: () => computeMcc(outcomes) },
    ...kappaNames
      .slice(0, table.isUnordered ? 1 : undefined)
      .map((metric, power): Statistic => ({ scope: 'overall', metric, evaluate: () => getKappas()[power] })),
    defineProportion('invalidRate', () => [fps[classes.length], total]),
  ];
  return {
    counts,
    statistics: statistics.filter(
      ({ metric }) => table.background === undefined || !getMetric(metric).needsTrueNegatives,
    ),
    cost: 4 * counts.length + 100 * size,
    setWeights,
    classes,
    outcomes,
  };
}

import type { Label } from '../../labels/label.js';
import { type CellList, computeKappas, computeMcc } from '../matrix/agreement.js';
import { getMatrixCells, INVALID_CODE } from '../matrix/assemble.js';
import type { ConfusionMatrix } from '../matrix/matrix.js';
import { type Outcomes, sumBy } from '../matrix/outcomes.js';
import { cacheByVersion, type Estimator, type Statistic } from './estimator.js';
import { listOutcomeStatistics, type OutcomeOptions, useWilsonInterval } from './outcome-statistics.js';

export interface MatrixEstimator extends Estimator {
  /** The matrix's labels, and then the classes that it left out. */
  classes: readonly Label[];
  outcomes: readonly Outcomes[];
  cells: CellList;
}

/** Its units are the non-empty cells, those that `labels` left out too. */
export function createMatrixEstimator(matrix: ConfusionMatrix, options: OutcomeOptions): MatrixEstimator {
  const { classes, forEach } = getMatrixCells(matrix);
  const cells: CellList = { rows: [], columns: [] };
  const { rows, columns } = cells;
  const cellCounts: number[] = [];
  forEach((row, column, count) => {
    rows.push(row);
    columns.push(column === INVALID_CODE ? classes.length : column);
    cellCounts.push(count);
  });
  const counts = Float64Array.from(cellCounts);
  const outcomes = classes.map(() => ({ tp: 0, fp: 0, fn: 0, tn: 0 }));
  let weights: Float64Array = counts;
  let total = 0;
  let version = 0;
  const setWeights = (newWeights: Float64Array): void => {
    version++;
    weights = newWeights;
    for (const counter of outcomes) counter.tp = counter.fp = counter.fn = 0;
    for (let cell = 0; cell < rows.length; cell++) {
      if (rows[cell] === columns[cell]) outcomes[rows[cell]].tp += newWeights[cell];
      else {
        outcomes[rows[cell]].fn += newWeights[cell];
        if (columns[cell] < classes.length) outcomes[columns[cell]].fp += newWeights[cell];
      }
    }
    total = sumBy(outcomes, ({ tp, fn }) => tp + fn);
    for (const counter of outcomes) {
      const tn = total - (counter.tp + counter.fn) - counter.fp;
      // With fractional weights, rounding error would stand for zero.
      counter.tn = matrix.fractional && tn < total * 1e-14 ? 0 : tn;
    }
  };
  setWeights(counts);

  const size = matrix.labels.length;
  const countCorrect = (): number => sumBy(outcomes, ({ tp }) => tp);
  const computeBalancedAccuracy = (): number => {
    const present = outcomes.filter(({ tp, fn }) => tp + fn > 0);
    return sumBy(present, ({ tp, fn }) => tp / (tp + fn)) / present.length;
  };
  const getKappas = cacheByVersion(
    () => version,
    () => computeKappas(cells, weights, size, classes.length),
  );
  const statistics: Statistic[] = [
    ...listOutcomeStatistics(outcomes.slice(0, size), () => version, options),
    {
      scope: 'overall',
      metric: 'accuracy',
      evaluate: () => countCorrect() / total,
      ...useWilsonInterval(() => [countCorrect(), total]),
    },
    { scope: 'overall', metric: 'balancedAccuracy', evaluate: computeBalancedAccuracy },
    { scope: 'overall', metric: 'mcc', evaluate: () => computeMcc(outcomes) },
    ...(['kappa', 'linearKappa', 'quadraticKappa'] as const).map(
      (metric, power): Statistic => ({
        scope: 'overall',
        metric,
        evaluate: () => getKappas()[power],
      }),
    ),
  ];
  return { counts, statistics, cost: 10 * counts.length + 200 * size, setWeights, classes, outcomes, cells };
}

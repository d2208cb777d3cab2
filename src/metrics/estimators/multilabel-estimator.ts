import { sumValues, sumWeighted } from '../../stats/sum.js';
import { sumBy } from '../matrix/outcomes.js';
import { getOutcomeFormula } from '../registry.js';
import type { CellTable } from './cell-table.js';
import type { LabelEstimator, Statistic } from './estimator.js';
import { defineProportion, listOutcomeStatistics, type OutcomeOptions } from './outcome-statistics.js';

const OUTCOME_NAMES = ['tp', 'fp', 'fn'] as const;

/** One entry for each label of each cell. A slot is 3 × the label's index + the index in `OUTCOME_NAMES`. */
function listEntries({ rows, columns, sets = [], size }: CellTable): { cells: Uint32Array; slots: Uint32Array } {
  const cells: number[] = [];
  const slots: number[] = [];
  const lastTrueCell = new Int32Array(size + 1).fill(-1);
  const lastPredictedCell = new Int32Array(size + 1).fill(-1);
  for (let cell = 0; cell < rows.length; cell++) {
    for (const label of sets[rows[cell]]) lastTrueCell[label] = cell;
    for (const label of sets[columns[cell]]) {
      lastPredictedCell[label] = cell;
      slots.push(3 * label + (lastTrueCell[label] === cell ? 0 : 1));
    }
    for (const label of sets[rows[cell]]) if (lastPredictedCell[label] !== cell) slots.push(3 * label + 2);
    while (cells.length < slots.length) cells.push(cell);
  }
  return { cells: Uint32Array.from(cells), slots: Uint32Array.from(slots) };
}

function addWeights(sums: Float64Array, slots: Uint32Array, cells: Uint32Array, weights: Float64Array): void {
  for (let entry = 0, { length } = slots; entry < length; entry++) sums[slots[entry]] += weights[cells[entry]];
}

/** Its units are the distinct pairs of a true and a predicted set. */
export function createMultilabelEstimator(table: CellTable, options: OutcomeOptions): LabelEstimator {
  const { classes, counts, size } = table;
  const { cells, slots } = listEntries(table);
  const [tps, fps, fns] = OUTCOME_NAMES.map(() => new Uint32Array(counts.length));
  const countsByOutcome = [tps, fps, fns];
  for (const [entry, slot] of slots.entries()) countsByOutcome[slot % 3][cells[entry]]++;
  const outcomes = classes.map(() => ({ tp: 0, fp: 0, fn: 0, tn: 0 }));
  const sums = new Float64Array(3 * (size + 1));
  let weights = counts;
  let total = 0;
  let version = 0;
  const setWeights = (newWeights: Float64Array): void => {
    version++;
    weights = newWeights;
    total = sumValues(weights);
    addWeights(sums.fill(0), slots, cells, weights);
    for (const [label, counter] of outcomes.entries()) {
      counter.tp = sums[3 * label];
      counter.fp = sums[3 * label + 1];
      counter.fn = sums[3 * label + 2];
      const tn = total - counter.tp - counter.fp - counter.fn;
      counter.tn = tn < total * 1e-14 ? 0 : tn;
    }
  };
  setWeights(counts);

  const sampleAverages = (['precision', 'recall', 'f1', 'fBeta', 'jaccard'] as const).map((metric): Statistic => {
    const formula = getOutcomeFormula(metric, options.beta);
    const values = new Float64Array(counts.length);
    const skippedCells: number[] = [];
    for (let cell = 0; cell < values.length; cell++) {
      const value = formula({ tp: tps[cell], fp: fps[cell], fn: fns[cell], tn: 0 });
      if (!Number.isNaN(value)) values[cell] = value;
      else if (Number.isNaN(options.fallback)) skippedCells.push(cell);
      else values[cell] = options.fallback;
    }
    const evaluate = (): number =>
      sumWeighted(values, weights) / (total - sumBy(skippedCells, (cell) => weights[cell]));
    return { scope: 'samples', metric, evaluate };
  });
  const exactMatches = counts.map((_, cell) => Number(fps[cell] + fns[cell] === 0));
  const invalidFlags = counts.map((_, cell) => Number(table.sets?.[table.columns[cell]].at(-1) === size));
  const statistics: Statistic[] = [
    ...listOutcomeStatistics(outcomes, () => version, options),
    ...sampleAverages,
    // scikit-learn's accuracy of multi-label data is the subset accuracy.
    ...(['accuracy', 'subsetAccuracy'] as const).map((metric) =>
      defineProportion(metric, () => [sumWeighted(exactMatches, weights), total]),
    ),
    defineProportion('invalidRate', () => [sumWeighted(invalidFlags, weights), total]),
    {
      scope: 'overall',
      metric: 'hammingLoss',
      evaluate: () => sumBy(outcomes, ({ fp, fn }) => fp + fn) / total / size,
    },
  ];
  return { counts, statistics, cost: slots.length + 8 * counts.length + 100 * size, setWeights, classes, outcomes };
}

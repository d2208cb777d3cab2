import { sumValues } from '../../stats/sum.js';
import { type Outcomes, sumBy } from './outcomes.js';

/** The non-empty cells of a matrix. A column past the last class is an invalid prediction. */
export interface CellList {
  rows: number[];
  columns: number[];
}

/** Matthews' correlation coefficient; 0 when either side is all one class. Invalid predictions count as one more class. */
export function computeMcc(classes: readonly Outcomes[]): number {
  // A power of two rescales exactly, and keeps the squares of large counts finite.
  const scale = 2 ** Math.floor(Math.log2(sumBy(classes, ({ tp, fn }) => tp + fn) || 1));
  const actual = classes.map(({ tp, fn }) => (tp + fn) / scale);
  const predicted = classes.map(({ tp, fp }) => (tp + fp) / scale);
  const total = sumBy(actual, (count) => count);
  const invalidCount = total - sumBy(predicted, (count) => count);
  if (invalidCount > total * 1e-14) predicted.push(invalidCount);
  const getVariance = (totals: number[]): number =>
    sumBy(totals, (count) => count) ** 2 - sumBy(totals, (count) => count * count);
  const covariance = sumBy(classes, ({ tp }) => tp / scale) * total - sumBy(actual, (count, i) => count * predicted[i]);
  const denominator = Math.sqrt(getVariance(actual) * getVariance(predicted));
  return denominator > 0 ? covariance / denominator : 0;
}

/** The sums, over all pairs of a class in `upper` and a lower one in `lower`, of their distance to the powers 0, 1 and 2. */
function sumPairDistances(upper: Float64Array, lower: Float64Array, total: number): number[] {
  const sums = [0, 0, 0];
  // Running moments of the lower classes keep the time linear.
  let count = 0;
  let distances = 0;
  let squares = 0;
  for (let i = 0; i < upper.length; i++) {
    const share = upper[i] / total;
    sums[0] += share * count;
    sums[1] += share * distances;
    sums[2] += share * squares;
    count += lower[i];
    squares += 2 * distances + count;
    distances += count;
  }
  return sums;
}

/**
 * Cohen's kappa over the first `size` classes: unweighted, linear and quadratic. NaN when no disagreement is expected.
 * @param invalidColumn An invalid prediction is the largest disagreement.
 */
export function computeKappas(
  { rows, columns }: CellList,
  weights: Float64Array,
  size: number,
  invalidColumn: number,
): number[] {
  const actual = new Float64Array(size);
  const predicted = new Float64Array(size);
  const invalidDistance = Math.max(1, size - 1);
  const observed = new Float64Array(3);
  let invalidCount = 0;
  for (let cell = 0; cell < rows.length; cell++) {
    const row = rows[cell];
    const column = columns[cell];
    const weight = weights[cell];
    const isInvalid = column === invalidColumn;
    if (row >= size || (column >= size && !isInvalid)) continue;
    actual[row] += weight;
    if (isInvalid) invalidCount += weight;
    else predicted[column] += weight;
    if (row === column) continue;
    const distance = isInvalid ? invalidDistance : Math.abs(row - column);
    observed[0] += weight;
    observed[1] += weight * distance;
    observed[2] += weight * distance * distance;
  }
  const total = sumValues(actual);
  const below = sumPairDistances(actual, predicted, total);
  const above = sumPairDistances(predicted, actual, total);
  return below.map(
    (sum, power) => 1 - observed[power] / (sum + above[power] + invalidCount * invalidDistance ** power),
  );
}

import { sumValues } from '../../stats/sum.js';
import type { Outcomes } from './outcomes.js';

/** The non-empty cells of a matrix. A column past the last class is an invalid prediction. */
export interface CellList {
  rows: number[];
  columns: number[];
}

/** Matthews' correlation coefficient; 0 when either side is all one class. Invalid predictions count as one more class. */
export function computeMcc(classes: readonly Outcomes[]): number {
  let total = 0;
  for (const { tp, fn } of classes) total += tp + fn;
  // A power of two rescales exactly, and keeps the squares of large counts finite.
  const scale = total > 1e50 || total < 1e-50 ? 2 ** -Math.floor(Math.log2(total || 1)) : 1;
  total *= scale;
  let correctCount = 0;
  let predictedTotal = 0;
  let actualSquares = 0;
  let predictedSquares = 0;
  let products = 0;
  for (const { tp, fp, fn } of classes) {
    const actual = (tp + fn) * scale;
    const predicted = (tp + fp) * scale;
    correctCount += tp * scale;
    predictedTotal += predicted;
    actualSquares += actual * actual;
    predictedSquares += predicted * predicted;
    products += actual * predicted;
  }
  const invalidCount = total - predictedTotal > total * 1e-14 ? total - predictedTotal : 0;
  const predictedVariance = (predictedTotal + invalidCount) ** 2 - (predictedSquares + invalidCount ** 2);
  const denominator = Math.sqrt((total * total - actualSquares) * predictedVariance);
  return denominator > 0 ? (correctCount * total - products) / denominator : 0;
}

/** The sums, over all pairs of a class in `upper` and a lower one in `lower`, of their distance to the powers 0, 1 and 2. */
function sumPairDistances(upper: Float64Array, lower: Float64Array, total: number): number[] {
  let pairSum = 0;
  let distanceSum = 0;
  let squareSum = 0;
  // Running moments of the lower classes keep the time linear.
  let count = 0;
  let distances = 0;
  let squares = 0;
  for (let i = 0, { length } = upper; i < length; i++) {
    const share = upper[i] / total;
    pairSum += share * count;
    distanceSum += share * distances;
    squareSum += share * squares;
    count += lower[i];
    squares += 2 * distances + count;
    distances += count;
  }
  return [pairSum, distanceSum, squareSum];
}

/**
 * A function from cell weights to Cohen's kappa over the first `size` classes: unweighted, linear and quadratic. Each is
 * NaN when no disagreement is expected.
 * @param invalidColumn An invalid prediction is the largest disagreement.
 */
export function createKappaFunction(
  { rows, columns }: CellList,
  size: number,
  invalidColumn: number,
): (weights: Float64Array) => number[] {
  const actual = new Float64Array(size);
  const predicted = new Float64Array(size);
  const invalidDistance = Math.max(1, size - 1);
  return (weights) => {
    actual.fill(0);
    predicted.fill(0);
    let errorSum = 0;
    let distanceSum = 0;
    let squareSum = 0;
    let invalidCount = 0;
    for (let cell = 0, { length } = rows; cell < length; cell++) {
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
      errorSum += weight;
      distanceSum += weight * distance;
      squareSum += weight * distance * distance;
    }
    const total = sumValues(actual);
    const below = sumPairDistances(actual, predicted, total);
    const above = sumPairDistances(predicted, actual, total);
    return [
      1 - errorSum / (below[0] + above[0] + invalidCount),
      1 - distanceSum / (below[1] + above[1] + invalidCount * invalidDistance),
      1 - squareSum / (below[2] + above[2] + invalidCount * invalidDistance ** 2),
    ];
  };
}

import { createInputError, emitWarning, type WarningOptions } from '../../core/diagnostics.js';
import { formatInteger, formatList } from '../../core/format-value.js';
import { MAX_CLASSES } from '../../core/limits.js';
import { msg } from '../../core/message.js';
import { INVALID_CODE } from '../../labels/class-rules.js';
import { compareLabels, createClassLimitError, createIndexMap, type Label } from '../../labels/label.js';
import { type CellVisitor, forEachCount } from '../../labels/tally.js';
import { ConfusionMatrix, type LeftOut, type MatrixMetadata } from './matrix.js';

export { INVALID_CODE };

/** Counts by pair of codes, not yet ordered. Several codes may stand for one class. */
export interface Cells extends MatrixMetadata {
  classes: readonly Label[];
  fractional: boolean;
  forEach(visit: CellVisitor): void;
}

/** Everything that a matrix counted. Its labels come first, and then the classes that it left out. */
export function getMatrixCells(matrix: ConfusionMatrix): Cells {
  const { labels, counts, leftOut, fractional, omitted, rates, background } = matrix;
  const classes = [...new Set([...labels, ...leftOut.flatMap(([actual, predicted]) => [actual, predicted ?? actual])])];
  return {
    classes,
    fractional,
    omitted,
    rates,
    background,
    forEach(visit) {
      forEachCount(counts, labels.length, visit);
      const codes = createIndexMap<Label | null>(leftOut.length > 0 ? classes : []);
      for (const [actual, predicted, count] of leftOut) {
        visit(codes.get(actual) as number, codes.get(predicted) ?? INVALID_CODE, count);
      }
    },
  };
}

/** By true class, then by predicted class, with invalid predictions last. */
function compareLeftOut(a: LeftOut, b: LeftOut): number {
  const byPrediction =
    a[1] === null || b[1] === null ? Number(a[1] === null) - Number(b[1] === null) : compareLabels(a[1], b[1]);
  return compareLabels(a[0], b[0]) || byPrediction;
}

/** A matrix over `labels`, or else over all the classes in sorted order. A background class is always the last. */
export function assembleMatrix(cells: Cells, labels?: readonly Label[]): ConfusionMatrix {
  const { classes, background } = cells;
  const omitBackground = (list: readonly Label[]): Label[] => list.filter((label) => label !== background);
  const distinctClasses = omitBackground([...new Set(classes)]).sort(compareLabels);
  if (distinctClasses.length > MAX_CLASSES) throw createClassLimitError('the union of the true and predicted labels');
  const order = [...omitBackground(labels ?? distinctClasses), ...(background === undefined ? [] : [background])];
  if (order.length === 0) throw createInputError('the input has 0 samples; give at least one');
  const indexByLabel = createIndexMap(order);
  const indices = classes.map((label) => indexByLabel.get(label) ?? -1);
  if (distinctClasses.length > 0 && !distinctClasses.some((label) => indexByLabel.has(label))) {
    throw createInputError(
      msg`{labels} has none of the classes in the data; choose from ${formatList(distinctClasses)}`,
    );
  }

  const counts = new Float64Array(order.length ** 2);
  const leftOut = new Map<number, LeftOut>();
  const codeByLabel = createIndexMap(classes);
  const canonicalCodes = classes.map((label) => codeByLabel.get(label) as number);
  let total = 0;
  cells.forEach((row, column, count) => {
    total += count;
    if (indices[row] >= 0 && indices[column] >= 0) counts[indices[row] * order.length + indices[column]] += count;
    else {
      const pair = canonicalCodes[row] * (classes.length + 1) + (canonicalCodes[column] ?? classes.length);
      leftOut.set(pair, [classes[row], classes[column] ?? null, count + (leftOut.get(pair)?.[2] ?? 0)]);
    }
  });
  if (total === Infinity) throw createInputError('the sum of the counts or weights overflows; scale them down');
  return new ConfusionMatrix(order, counts, [...leftOut.values()].sort(compareLeftOut), cells.fractional, {
    ...cells,
    isOrderAssumed: labels === undefined || cells.isOrderAssumed,
  });
}

/** `assembleMatrix` for labels that the caller chose, with a warning about the rows outside them. */
export function selectLabels(
  cells: Cells,
  labels: readonly Label[] | undefined,
  options: WarningOptions,
): ConfusionMatrix {
  const matrix = assembleMatrix(cells, labels);
  const otherClasses = getMatrixCells(matrix).classes.slice(matrix.labels.length);
  if (otherClasses.length === 0) return matrix;
  const isOther = new Set<Label | null>(otherClasses);
  const otherCells = matrix.leftOut.filter(([actual, predicted]) => isOther.has(actual) || isOther.has(predicted));
  const total = otherCells.reduce((sum, [, , count]) => sum + count, 0);
  const rowCount = total === 1 ? '1 row was' : `${formatInteger(total)} rows were`;
  const subject = matrix.fractional ? `rows weighing ${Number(total.toPrecision(6))} were` : rowCount;
  emitWarning(
    options,
    msg`${subject} left out of the matrix, though not out of the metrics; add ${formatList(otherClasses)} to {labels} to show them`,
  );
  return matrix;
}

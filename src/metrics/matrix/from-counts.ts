import { createInputError } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { MAX_CLASSES } from '../../core/limits.js';
import { checkKeys } from '../../core/options.js';
import { getColumnClasses } from '../../labels/argmax.js';
import { createClassLimitError, isList, type Label, toLabels } from '../../labels/label.js';
import { isCount, throwInvalidCount } from '../../labels/weights.js';
import { ConfusionMatrix } from './matrix.js';

export interface Counts<L extends Label = Label> {
  /** Rows are true classes and columns predicted ones. */
  counts: ArrayLike<ArrayLike<number>>;
  /** The class of each row and column. Default: 0, 1, 2, … */
  labels?: ArrayLike<L>;
}

/**
 * Makes a matrix of counts that were computed elsewhere.
 * @param input A square array of counts, and the label of each row.
 * @returns The matrix.
 * @throws ConfmatError if `counts` is not square, or a count is negative or not finite.
 * @example
 * confusionMatrixFromCounts({ counts: [[5, 1], [0, 7]], labels: ['cat', 'dog'] });
 */
export function confusionMatrixFromCounts<L extends Label = Label>(input: Counts<L>): ConfusionMatrix<L> {
  checkKeys(input, ['counts', 'labels']);
  const { counts } = input;
  if (!isList(counts) || counts.length === 0)
    throw createInputError(`counts must be a list of rows, not ${quoteValue(counts)}`);
  const size = counts.length;
  if (size > MAX_CLASSES) throw createClassLimitError('counts');
  const labels = input.labels === undefined ? getColumnClasses(size, undefined) : toLabels(input.labels);
  if (labels.length !== size) {
    throw createInputError(`there are ${labels.length} labels for ${size} rows of counts; give one label a row`);
  }
  for (let row = 0; row < size; row++) {
    if (isList(counts[row]) && counts[row].length === size) continue;
    throw createInputError(
      `counts[${row}] is ${quoteValue(counts[row])}; a matrix of ${size} rows needs ${size} numbers in each`,
    );
  }

  const cells = new Float64Array(size * size);
  let fractional = false;
  for (let row = 0; row < size; row++) {
    const values = counts[row];
    for (let column = 0; column < size; column++) {
      const count = values[column];
      if (count === 0) continue;
      cells[row * size + column] = isCount(count) ? count : throwInvalidCount(count, `counts[${row}][${column}]`);
      if (count !== Math.floor(count)) fractional = true;
    }
  }
  return new ConfusionMatrix(labels as L[], cells, [], fractional);
}

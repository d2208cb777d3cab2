import { createInputError } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { MAX_CLASSES } from '../../core/limits.js';
import { msg } from '../../core/message.js';
import { checkKeys } from '../../core/options.js';
import { getColumnClasses } from '../../labels/argmax.js';
import { createClassLimitError, isList, type Label, toLabel, toLabels } from '../../labels/label.js';
import { isCount, throwInvalidCount } from '../../labels/weights.js';
import { ConfusionMatrix } from './matrix.js';

export interface Counts<L extends Label = Label> {
  /** Rows are true classes and columns predicted ones. */
  counts: ArrayLike<ArrayLike<number>>;
  /** The class of each row and column. Default: 0, 1, 2, … */
  labels?: ArrayLike<L> | undefined;
  /** For boxes or spans: the last of `labels`, whose row has the unmatched predictions and whose column the missed objects. */
  background?: L | undefined;
}

/** The background label is a string even where the classes are numbers. */
function toMatrixLabels(values: ArrayLike<Label>, background: Label | undefined): Label[] {
  if (background === undefined) return toLabels(values);
  const labels = isList(values) ? Array.from(values) : [];
  if (labels.length < 2 || labels.indexOf(background) !== labels.length - 1) {
    throw createInputError(
      msg`{background} is ${quoteValue(background)}; it must be the last of {labels}, after at least one class`,
    );
  }
  return [...toLabels(labels.slice(0, -1)), toLabel(background, 'background')];
}

/**
 * Creates a matrix from counts that were computed elsewhere.
 * @param input A square array of counts, and the label of each row.
 * @returns The matrix.
 * @throws ConfmatError if `counts` is not square, or a count is negative or not finite.
 * @example
 * confusionMatrixFromCounts({ counts: [[5, 1], [0, 7]], labels: ['cat', 'dog'] });
 */
export function confusionMatrixFromCounts<L extends Label = Label>(input: Counts<L>): ConfusionMatrix<L> {
  checkKeys(input, ['counts', 'labels', 'background']);
  const { counts, background } = input;
  if (!isList(counts) || counts.length === 0)
    throw createInputError(`counts must be a list of rows, not ${quoteValue(counts)}`);
  const size = counts.length;
  if (size > MAX_CLASSES) throw createClassLimitError('counts');
  const labels = toMatrixLabels(input.labels ?? getColumnClasses(size, undefined), background);
  if (labels.length !== size) {
    throw createInputError(`labels has ${labels.length} entries and counts has ${size} rows; give one label per row`);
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
  return new ConfusionMatrix(labels as L[], cells, [], fractional, { background });
}

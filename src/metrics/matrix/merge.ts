import { createInputError } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { MAX_CLASSES } from '../../core/limits.js';
import { checkSameType, compareLabels, createClassLimitError, type Label } from '../../labels/label.js';
import { assembleMatrix, type Cells, getMatrixCells, INVALID_CODE } from './assemble.js';
import { type ConfusionMatrix, checkMatrix, sumOmitted } from './matrix.js';

/** The classes of several lists: in the order of a list that has them all, else sorted. */
export function unionLabels(lists: readonly (readonly Label[])[], background?: Label): readonly Label[] {
  const union = new Set(lists.flat());
  if (union.size > MAX_CLASSES) throw createClassLimitError('the union of the matrices');
  const complete = lists.find((labels) => labels.length === union.size);
  if (complete) return complete;
  const last = background !== undefined && union.delete(background) ? [background] : [];
  return [...[...union].sort(compareLabels), ...last];
}

/**
 * Adds matrices, such as those of shards, matching their classes by label.
 * @param inputs One or more matrices of counts, or runs that have them, with labels of one type.
 * @returns Their sum.
 * @throws ConfmatError if the list is empty, the label types differ, or a matrix holds rates.
 * @example
 * mergeMatrices([firstShard, secondShard]);
 */
export function mergeMatrices<L extends Label>(
  inputs: readonly (ConfusionMatrix<L> | { matrix: ConfusionMatrix<L> })[],
): ConfusionMatrix<L> {
  if (!Array.isArray(inputs) || inputs.length === 0) {
    throw createInputError(`mergeMatrices takes a list of at least one matrix, not ${quoteValue(inputs)}`);
  }
  const matrices: ConfusionMatrix<L>[] = inputs.map((input) => input?.matrix ?? input);
  const getFirstClass = ({ labels, background }: ConfusionMatrix): Label | undefined =>
    labels.find((label) => label !== background);
  for (const [i, matrix] of matrices.entries()) {
    checkMatrix(matrix);
    if (matrix.background !== matrices[0].background) {
      throw createInputError(`matrix ${i} and matrix 0 differ in their background class; merge matrices of one task`);
    }
    const label = getFirstClass(matrix);
    if (label !== undefined) checkSameType(label, getFirstClass(matrices[0]), `a label of matrix ${i}`);
    if (matrix.rates) throw createInputError(`matrix ${i} is normalized, and rates cannot be added; give its counts`);
  }
  const parts = matrices.map(getMatrixCells);
  const [{ background }] = matrices;
  const stated = matrices.filter(({ isOrderAssumed }) => !isOrderAssumed);
  const labels = unionLabels(
    [...stated, ...matrices].map((matrix) => matrix.labels),
    background,
  );
  const cells: Cells = {
    classes: parts.flatMap((part) => part.classes),
    fractional: parts.some((part) => part.fractional),
    omitted: sumOmitted(parts.map(({ omitted }) => omitted)),
    background,
    isOrderAssumed: !stated.some((matrix) => matrix.labels === labels),
    forEach(visit) {
      let offset = 0;
      for (const part of parts) {
        part.forEach((row, column, count) => {
          visit(offset + row, column === INVALID_CODE ? column : offset + column, count);
        });
        offset += part.classes.length;
      }
    },
  };
  return assembleMatrix(cells, labels) as ConfusionMatrix<L>;
}

import { createInputError } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { MAX_CLASSES } from '../../core/limits.js';
import { checkSameType, compareLabels, createClassLimitError, type Label } from '../../labels/label.js';
import { assembleMatrix, type Cells, getMatrixCells, INVALID_CODE } from './assemble.js';
import { type ConfusionMatrix, checkMatrix } from './matrix.js';

/** The classes of several lists: in the order of a list that has them all, else sorted. */
export function unionLabels(lists: readonly (readonly Label[])[]): readonly Label[] {
  const union = new Set(lists.flat());
  if (union.size > MAX_CLASSES) throw createClassLimitError('the union of the matrices');
  return lists.find((labels) => labels.length === union.size) ?? [...union].sort(compareLabels);
}

/**
 * Adds matrices, such as those of shards, matching their classes by label.
 * @param matrices One or more matrices of counts, with labels of one type.
 * @returns Their sum.
 * @throws ConfmatError if the list is empty, the label types differ, or a matrix holds rates.
 * @example
 * mergeMatrices([firstShard, secondShard]);
 */
export function mergeMatrices<L extends Label>(matrices: readonly ConfusionMatrix<L>[]): ConfusionMatrix<L> {
  if (!Array.isArray(matrices) || matrices.length === 0) {
    throw createInputError(`mergeMatrices takes a list of at least one matrix, not ${quoteValue(matrices)}`);
  }
  for (const [i, matrix] of matrices.entries()) {
    checkMatrix(matrix);
    checkSameType(matrix.labels[0], matrices[0].labels[0], `a label of matrix ${i}`);
    if (matrix.rates) throw createInputError(`matrix ${i} is normalized, and rates cannot be added; give its counts`);
  }
  const parts = matrices.map(getMatrixCells);
  const sumOmitted = (reason: 'ignored' | 'missing'): number =>
    parts.reduce((total, { omitted }) => total + (omitted?.[reason] ?? 0), 0);
  const cells: Cells = {
    classes: parts.flatMap((part) => part.classes),
    fractional: parts.some((part) => part.fractional),
    omitted: { ignored: sumOmitted('ignored'), missing: sumOmitted('missing') },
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
  return assembleMatrix(cells, unionLabels(matrices.map((matrix) => matrix.labels))) as ConfusionMatrix<L>;
}

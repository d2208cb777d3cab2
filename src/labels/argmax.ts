import { createInputError } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';
import { msg } from '../core/message.js';
import { isList } from '../core/tensor.js';
import type { Label } from './label.js';

/**
 * The index of a row's largest value. Ties select the first.
 * @param isTruth Whether the row must be one-hot or hold soft labels.
 * @param describeRow Called only for an error message.
 */
export function findArgmax(row: unknown, width: number, isTruth: boolean, describeRow: () => string): number {
  if (!isList(row) || row.length !== width) {
    throw createInputError(
      `${describeRow()} is ${quoteValue(row)}, but other rows hold ${width} scores; give every row as many`,
    );
  }
  if (width < 2) {
    throw createInputError(
      `${describeRow()} is a row of ${width}; give one score per class, or apply a threshold first`,
    );
  }
  if (typeof row[0] === 'string' && /^(O|[BIESLU]-.+)$/.test(row[0])) {
    throw createInputError(
      msg`${describeRow()} is a list of tags; pass { true, pred } to readMatrix with {task} set to spans`,
    );
  }
  let argmax = 0;
  let maximum = -Infinity;
  for (let column = 0; column < width; column++) {
    const cell = row[column];
    const value = typeof cell === 'string' || cell === null ? Number.NaN : Number(cell);
    if (Number.isNaN(value))
      throw createInputError(`${describeRow()} holds ${quoteValue(cell)}; scores must be numbers`);
    if (value > maximum) {
      argmax = column;
      maximum = value;
    }
  }
  if (isTruth && Number.isInteger(maximum) && !isOneHot(row)) {
    throw createInputError(
      msg`${describeRow()} is ${quoteValue(Array.from(row))}, which is not one-hot; pass multi-label data to computeMultilabelMatrices, and token or pixel labels as a { data, dims } tensor`,
    );
  }
  return argmax;
}

export function isOneHot(row: ArrayLike<unknown>): boolean {
  let oneCount = 0;
  for (let i = 0; i < row.length; i++) {
    const value = typeof row[i] === 'string' ? Number.NaN : Number(row[i]);
    if (value === 1) oneCount++;
    else if (value !== 0) return false;
  }
  return oneCount === 1;
}

export function isColumnNumber(label: Label, width: number): boolean {
  return typeof label === 'number' && label >= 0 && label < width;
}

/**
 * The class that each column of a row stands for. Column k is class k, unless `labels` has one entry for each column
 * and those are not just the column numbers in another order.
 */
export function getColumnClasses(width: number, labels: readonly Label[] | undefined): readonly Label[] {
  if (labels?.length === width && !labels.every((label) => isColumnNumber(label, width))) return labels;
  return Array.from({ length: width }, (_, column) => column);
}

import { createInputError, emitWarning, type WarningOptions } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { MAX_CLASSES } from '../../core/limits.js';
import { msg } from '../../core/message.js';
import { countElements, isList, type NdArray, sliceList, transposeArray } from '../../core/tensor.js';
import { isOneHot } from '../../labels/argmax.js';
import { createClassLimitError, type Label } from '../../labels/label.js';

/** An array as a column with one cell for each sample. */
export interface SampleColumn {
  /** Set if each cell is a row of this many values. */
  width?: number;
  readCells(start: number, end: number): ArrayLike<unknown>;
}

const PROBED_VALUES = 1 << 16;

function describeShape({ name, dims }: NdArray): string {
  return `${name} has the shape (${dims.join(', ')})`;
}

function hasSameShape(a: readonly number[], b: readonly number[]): boolean {
  return `${a.filter((size) => size !== 1)}` === `${b.filter((size) => size !== 1)}`;
}

function toRowColumn(array: NdArray): SampleColumn {
  const width = array.dims.at(-1) as number;
  if (width > MAX_CLASSES) throw createClassLimitError(`a row of ${array.name}`);
  return {
    width,
    readCells(start, end) {
      const values = array.readValues(start * width, end * width);
      return Array.from({ length: end - start }, (_, row) => sliceList(values, row * width, (row + 1) * width));
    },
  };
}

/** Whether `predicate` holds for every row along the last axis. */
function testRows(array: NdArray, predicate: (row: ArrayLike<unknown>) => boolean): boolean {
  const width = array.dims.at(-1) as number;
  const rowCount = countElements(array.dims.slice(0, -1));
  const step = Math.ceil(PROBED_VALUES / width);
  for (let start = 0; start < rowCount; start += step) {
    const values = array.readValues(start * width, Math.min(rowCount, start + step) * width);
    for (let i = 0; i < values.length; i += width) if (!predicate(sliceList(values, i, i + width))) return false;
  }
  return true;
}

function isDistribution(row: ArrayLike<unknown>): boolean {
  if (isOneHot(row)) return true;
  const values = Array.from(row, Number);
  return values.some((value) => value > 0 && value < 1) && values.every((value) => value >= 0 && value <= 1);
}

function alignToSamples(array: NdArray, sampleDims: readonly number[]): SampleColumn | undefined {
  const { dims } = array;
  if (hasSameShape(dims, sampleDims)) return { readCells: array.readValues };
  if (hasSameShape(dims.slice(0, -1), sampleDims)) return toRowColumn(array);
  // PyTorch puts the classes on axis 1, as in (batch, classes, height, width).
  if (dims.length < 3 || !hasSameShape(dims.toSpliced(1, 1), sampleDims)) return undefined;
  return toRowColumn(transposeArray(array, [...[...dims.keys()].toSpliced(1, 1), 1]));
}

/**
 * Makes columns of the true labels and of other arrays. Every element of `truth` is a sample, as in a segmentation
 * mask, unless its last axis is one-hot. Another array has one value, or one row of scores, for each sample.
 */
export function alignArrays(
  truth: NdArray,
  others: readonly NdArray[],
  options: WarningOptions & { multilabel?: boolean },
): { sampleCount: number; columns: SampleColumn[] } {
  const { multilabel } = options;
  const mayHaveRows = truth.dims.length > 1 && (truth.dims.at(-1) as number) > 1 && multilabel !== false;
  const hasRows = mayHaveRows && (multilabel === true || testRows(truth, isDistribution));
  const rowDims = truth.dims.slice(0, -1);
  const isRowAligned = hasRows && others.every((array) => alignToSamples(array, rowDims));
  const sampleDims = isRowAligned ? rowDims : truth.dims;
  const columns = [truth, ...others].map((array) => {
    const column = alignToSamples(array, sampleDims);
    if (column) return column;
    throw createInputError(
      `${describeShape(truth)} and ${describeShape(array)}; give one label, or one row of scores, for each true label`,
    );
  });
  const isBinary = (row: ArrayLike<unknown>): boolean =>
    Array.from(row).every((value) => Number(value) === 0 || Number(value) === 1);
  if (mayHaveRows && !isRowAligned && truth.dims.length === 2 && testRows(truth, isBinary)) {
    emitWarning(
      options,
      msg`each element of ${truth.name} counts as a sample, as in a mask; if its columns are labels, set {multilabel}`,
    );
  }
  return { sampleCount: countElements(sampleDims), columns };
}

/** Whether `ignore` names a value that one-hot rows cannot mean, so that lists of true labels are sequences. */
export function ignoresPadding(ignore: Label | readonly Label[] | undefined): boolean {
  return [ignore ?? []].flat().some((label) => !(Number(label) >= 0 && Number(label) < 255));
}

/**
 * Flattens sequences, such as token labels, to the depth of the true labels. A cell of another column that is no list
 * applies to the whole sequence.
 * @param columns The true labels come first.
 * @returns The columns, and the original row of each element.
 */
export function flattenSequences(
  columns: readonly ArrayLike<unknown>[],
  describeRow: (row: number) => string,
): { columns: unknown[][]; rows: number[] } {
  const output = columns.map((): unknown[] => []);
  const rows: number[] = [];
  const appendCells = (cells: readonly unknown[], row: number, depth: number): void => {
    const [truth] = cells;
    if (!isList(truth) || depth > 8) {
      for (const [i, cell] of cells.entries()) output[i].push(cell);
      rows.push(row);
      return;
    }
    const mismatch = cells.find((cell) => isList(cell) && cell.length !== truth.length);
    if (mismatch) {
      throw createInputError(
        `${describeRow(row)} has ${truth.length} true labels beside ${quoteValue(mismatch)}; give sequences of equal length`,
      );
    }
    for (let i = 0; i < truth.length; i++) {
      appendCells(
        cells.map((cell) => (isList(cell) ? cell[i] : cell)),
        row,
        depth + 1,
      );
    }
  };
  for (let row = 0; row < columns[0].length; row++)
    appendCells(
      columns.map((cells) => cells[row]),
      row,
      0,
    );
  return { columns: output, rows };
}

import { createInputError } from '../../core/diagnostics.js';
import { createIndexMap, type Label } from '../../labels/label.js';
import { forEachCount } from '../../labels/tally.js';
import type { CellList } from '../matrix/agreement.js';
import type { ConfusionMatrix } from '../matrix/matrix.js';
import type { Samples } from '../run.js';

/**
 * The distinct pairs of a true and a predicted value, in an order that does not depend on that of the samples.
 * A row or column is an index into `classes`, where `classes.length` is an invalid prediction; or else into `sets`.
 */
export interface CellTable extends CellList {
  /** The reported classes, and then `background` and those that `labels` left out. */
  classes: readonly Label[];
  /** The number of reported classes. */
  size: number;
  counts: Float64Array;
  /** For multi-label data: sets of class indices, each ascending. `classes.length` stands for each invalid label. */
  sets?: readonly (readonly number[])[];
  background?: Label | undefined;
  /** Whether distances between classes are unknown, because text labels were sorted. */
  isUnordered?: boolean;
  isFractional: boolean;
}

export function createMatrixTable(matrix: ConfusionMatrix): CellTable {
  const { labels, leftOut, background } = matrix;
  const leftOutClasses = new Set(leftOut.flatMap(([actual, predicted]) => [actual, predicted ?? actual]));
  const classes = [
    ...labels,
    ...[...leftOutClasses.difference(new Set(labels))].sort((a, b) => (String(a) < String(b) ? -1 : 1)),
  ];
  const rows: number[] = [];
  const columns: number[] = [];
  const counts: number[] = [];
  const addCell = (row: number, column: number, count: number): void => {
    rows.push(row);
    columns.push(column);
    counts.push(count);
  };
  forEachCount(matrix.counts, labels.length, addCell);
  const codes = createIndexMap<Label | null>([...classes, null]);
  const leftOutCells = leftOut
    .map(([actual, predicted, count]) => [codes.get(actual) as number, codes.get(predicted) as number, count])
    .sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  for (const [row, column, count] of leftOutCells) addCell(row, column, count);
  const size = background === undefined ? labels.length : labels.length - 1;
  return {
    classes,
    size,
    rows,
    columns,
    counts: Float64Array.from(counts),
    background,
    isUnordered: matrix.isOrderAssumed && size > 2 && typeof labels[0] === 'string',
    isFractional: matrix.fractional,
  };
}

/** The cell of each sample in a single-label table. A sample of weight 0 may be in none, and then has cell 0. */
export function findSampleCells(table: CellTable, { yTrue, yPred, sampleWeight }: Samples): Uint32Array {
  const { classes, rows, columns } = table;
  const stride = classes.length + 1;
  const codeByText = createIndexMap(classes.map(String));
  const codes = createIndexMap<unknown>([...classes, null]);
  const getCode = (value: unknown): number => codes.get(value) ?? codeByText.get(String(value ?? null)) ?? Number.NaN;
  const cellByKey = new Map<number, number>();
  for (let cell = rows.length - 1; cell >= 0; cell--) cellByKey.set(rows[cell] * stride + columns[cell], cell);
  const cells = new Uint32Array(yTrue.length);
  for (let sample = 0; sample < cells.length; sample++) {
    if (sampleWeight?.[sample] === 0) continue;
    const cell = cellByKey.get(getCode(yTrue[sample]) * stride + getCode(yPred[sample]));
    if (cell === undefined || table.counts[cell] === 0)
      throw createInputError(
        `sample ${sample} is in no cell of its run's matrix; give the matrix and the samples of the same rows`,
      );
    cells[sample] = cell;
  }
  return cells;
}

/** The cells of `base` followed by those of `next`, over the classes of both. `labels` are the reported ones. */
export function concatenateTables(base: CellTable, next: CellTable, labels: readonly Label[]): CellTable {
  const classes = [...new Set([...labels, ...base.classes, ...next.classes].map(String))];
  const codeByText = createIndexMap(classes);
  const [baseCodes, nextCodes] = [base, next].map((table) => [
    ...table.classes.map((label) => codeByText.get(String(label)) as number),
    classes.length,
  ]);
  const baseSets = base.sets?.map((set) => set.map((code) => baseCodes[code]).sort((a, b) => a - b));
  const nextSets = next.sets?.map((set) => set.map((code) => nextCodes[code]).sort((a, b) => a - b)) ?? [];
  const concatenate = (baseIndices: number[], nextIndices: number[]): number[] =>
    baseSets
      ? baseIndices.concat(nextIndices.map((index) => index + baseSets.length))
      : baseIndices.map((index) => baseCodes[index]).concat(nextIndices.map((index) => nextCodes[index]));
  const counts = new Float64Array(base.counts.length + next.counts.length);
  counts.set(base.counts);
  counts.set(next.counts, base.counts.length);
  return {
    ...base,
    classes,
    size: labels.length,
    rows: concatenate(base.rows, next.rows),
    columns: concatenate(base.columns, next.columns),
    counts,
    ...(baseSets && { sets: baseSets.concat(nextSets) }),
  };
}

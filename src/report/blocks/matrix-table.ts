import { computeMeanAndDeviation } from '../../core/groups.js';
import type { Label } from '../../labels/label.js';
import { type ConfusionMatrix, type Normalization, normalizeCounts } from '../../metrics/matrix/matrix.js';
import { CellCounts, type ClassKey, createClassNamer, mergeLabels } from '../cell-counts.js';
import type { Cell, TableBlock } from '../document.js';
import type { Notation } from '../notation.js';

/** The rows and columns that several runs share. As in the figure, predictions outside `labels` have one last column. */
export interface MatrixLayout {
  rowKeys: ClassKey[];
  rowNames: string[];
  /** The predictions that each column counts. */
  columnKeys: ClassKey[][];
  columnNames: string[];
}

export interface MatrixTableOptions {
  /** Rates of each row, each column or the total. Default: counts. */
  normalize?: Normalization | undefined;
  /** False omits the column of predictions outside `labels`. Default true. */
  otherColumn?: boolean | undefined;
}

export function createMatrixLayout(runs: readonly CellCounts[], notation: Notation, otherColumn = true): MatrixLayout {
  const labels = mergeLabels(runs);
  const rowKeys: ClassKey[] = labels.map(String);
  const shownKeys = new Set(rowKeys);
  const outsideCells = runs
    .flatMap((counts) => counts.listCells())
    .filter(({ actual, predicted }) => shownKeys.has(actual) && !shownKeys.has(predicted));
  const outsideKeys = [...new Set(outsideCells.map(({ predicted }) => predicted))];
  const rowNames = rowKeys.map(createClassNamer(labels, notation));
  const layout = { rowKeys, rowNames, columnKeys: rowKeys.map((key) => [key]), columnNames: [...rowNames] };
  if (otherColumn && outsideKeys.length > 0) {
    layout.columnKeys.push(outsideKeys);
    layout.columnNames.push(
      outsideKeys.some((key) => key !== null) ? notation.strings.other : notation.strings.invalid,
    );
  }
  return layout;
}

/** CSV of counts loses nothing, so that it reads back: each class outside `labels` has a marked row and column. */
function createStorageLayout(matrices: readonly ConfusionMatrix[], notation: Notation): MatrixLayout {
  const labels = mergeLabels(matrices);
  const leftOut = matrices.flatMap((matrix) => matrix.leftOut);
  const otherLabels = leftOut.flatMap(([actual, predicted]): Label[] => [actual, predicted ?? actual]);
  const rowKeys = mergeLabels([{ labels }, { labels: otherLabels }]).map(String);
  const getName = createClassNamer(labels, notation);
  const rowNames = rowKeys.map((key, i) => {
    if (i >= labels.length) return `(other) ${getName(key)}`;
    return labels[i] === matrices[0].background ? `(background) ${getName(key)}` : getName(key);
  });
  const hasInvalid = leftOut.some(([, predicted]) => predicted === null);
  return {
    rowKeys,
    rowNames,
    columnKeys: [...rowKeys, ...(hasInvalid ? [null] : [])].map((key) => [key]),
    columnNames: [...rowNames, ...(hasInvalid ? ['(invalid)'] : [])],
  };
}

/** Row by row. */
export function readMatrixValues(counts: CellCounts, layout: MatrixLayout, normalize?: Normalization): Float64Array {
  const width = layout.columnKeys.length;
  const rowByKey = new Map(layout.rowKeys.map((key, row) => [key, row]));
  const columnByKey = new Map(layout.columnKeys.flatMap((keys, column) => keys.map((key) => [key, column] as const)));
  const values = new Float64Array(layout.rowKeys.length * width);
  for (const { actual, predicted, count } of counts.listCells()) {
    const row = rowByKey.get(actual);
    const column = columnByKey.get(predicted);
    if (row !== undefined && column !== undefined) values[row * width + column] += count;
  }
  return normalizeCounts(values, width, normalize);
}

export function createGridTable(
  { rowNames, columnNames }: MatrixLayout,
  { strings }: Notation,
  createCell: (row: number, column: number) => Cell,
): TableBlock {
  return {
    kind: 'table',
    section: 'matrix',
    title: strings.matrixTitle,
    columns: [{ heading: strings.corner, isText: true }, ...columnNames.map((heading) => ({ heading }))],
    rows: rowNames.map((text, row) => ({
      kind: 'matrix',
      cells: [{ text }, ...columnNames.map((_, column) => createCell(row, column))],
    })),
  };
}

/** A table for each matrix, all with the same rows and columns; or with `mean`, one of their mean ± standard deviation. */
export function listMatrixTables(
  matrices: readonly ConfusionMatrix[],
  { normalize, otherColumn, mean }: MatrixTableOptions & { mean?: boolean | undefined },
  notation: Notation,
): TableBlock[] {
  const runs = matrices.map(CellCounts.fromMatrix);
  const isStorage = notation.options.format === 'csv' && !normalize && otherColumn !== false;
  const layout = isStorage ? createStorageLayout(matrices, notation) : createMatrixLayout(runs, notation, otherColumn);
  const width = layout.columnKeys.length;
  const runValues = runs.map((counts) => readMatrixValues(counts, layout, normalize));
  const formatValue = normalize ? notation.formatMetric : notation.formatCount;
  const createMeanCell = (row: number, column: number): Cell => {
    const summary = computeMeanAndDeviation(runValues.map((values) => values[row * width + column]));
    const formatSummary = normalize ? notation.formatMetric : notation.formatNumber;
    return { text: formatSummary(summary.mean), deviation: formatSummary(summary.std) };
  };
  if (mean) return [createGridTable(layout, notation, createMeanCell)];
  // A large matrix has millions of cells and few distinct values.
  const cellByValue = new Map<number, Cell>();
  const createCell = (value: number): Cell => ({ text: formatValue(value) });
  return runValues.map((values) =>
    createGridTable(layout, notation, (row, column) =>
      cellByValue.getOrInsertComputed(values[row * width + column], createCell),
    ),
  );
}

/** The new run's counts, each with its change. */
export function createChangeMatrixTable(base: CellCounts, next: CellCounts, notation: Notation): TableBlock {
  const layout = createMatrixLayout([base, next], notation);
  const [before, after] = [base, next].map((counts) => readMatrixValues(counts, layout));
  return createGridTable(layout, notation, (row, column) => {
    const index = row * layout.columnKeys.length + column;
    const change = subtractCounts(after[index], before[index]);
    return {
      text: notation.formatCount(after[index]),
      annotation: change === 0 ? undefined : notation.formatCountChange(change),
    };
  });
}

/** Sums of the same weights in another order differ in their last bits, which is no change. */
export function subtractCounts(after: number, before: number): number {
  return Math.abs(after - before) <= 1e-12 * before ? 0 : after - before;
}

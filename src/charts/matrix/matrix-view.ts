import { createOptionError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import type { Steps } from '../../core/steps.js';
import { createIndexMap, type Label } from '../../labels/label.js';
import { getDisplayNames } from '../../labels/names.js';
import type { CellVisitor } from '../../labels/tally.js';
import { getMatrixCells, INVALID_CODE } from '../../metrics/matrix/assemble.js';
import { matchClasses } from '../../metrics/matrix/match-classes.js';
import type { ConfusionMatrix } from '../../metrics/matrix/matrix.js';
import type { Figure } from '../figure.js';
import type { Block } from '../heatmap/heatmap.js';
import { joinLines, type LocaleStrings } from '../locale-strings.js';
import { type CountSource, groupBlocks, orderClasses } from './class-order.js';
import type { MatrixOptions } from './matrix-options.js';

/** One run's counts in the rows and columns of a figure. */
export interface ViewedMatrix {
  matrix: ConfusionMatrix;
  counts: Float64Array;
  /** The row of each of the matrix's labels. */
  rows: number[];
  /** The rows of the classes that this run lacks. */
  missingRows: Set<number>;
}

/** The rows and columns that several runs share. First come the classes, then any aggregate or column of errors, then any background. */
export interface MatrixView {
  /** Of the classes that have a row of their own. */
  labels: readonly Label[];
  xNames: string[];
  rotatedXNames: string[];
  yNames: string[];
  blocks?: Block[];
  /** Whether the last row and column are the background. */
  hasBackground: boolean;
  /** Whether a row aggregates the classes that `top` left. */
  hasAggregateRow: boolean;
  runs: ViewedMatrix[];
}

/** Visits a run's counts by index in the shared classes. A prediction outside them has the column -1. */
function createCountSource(
  matrix: ConfusionMatrix,
  indices: readonly number[],
  indexByText: ReadonlyMap<string, number>,
): CountSource {
  const cells = getMatrixCells(matrix);
  // A class that this run left out may be shown for another run.
  const allIndices = cells.classes.map((label, code) => indices[code] ?? indexByText.get(String(label)) ?? -1);
  return (visit) =>
    cells.forEach((row, column, count) => {
      if (row < indices.length) visit(indices[row], column === INVALID_CODE ? -1 : allIndices[column], count);
    });
}

/** The classes with the most errors, missed or predicted wrongly, in display order. */
function selectMostConfused(
  indices: readonly number[],
  classCount: number,
  forEachCount: CountSource,
  top: number,
): number[] {
  const errorCounts = new Float64Array(classCount);
  forEachCount((row, column, count) => {
    if (row === column) return;
    errorCounts[row] += count;
    if (column >= 0) errorCounts[column] += count;
  });
  const selected = new Set(indices.toSorted((a, b) => errorCounts[b] - errorCounts[a]).slice(0, top));
  return indices.filter((index) => selected.has(index));
}

/** The name of the column of predictions outside the shown classes; undefined if no run has any. */
function getOutsideName(
  strings: LocaleStrings,
  matrices: readonly ConfusionMatrix[],
  indexByText: ReadonlyMap<string, number>,
): string | undefined {
  const outsideCells = matrices.flatMap(({ leftOut, labels }) => {
    const labelSet = new Set(labels);
    return leftOut.filter(
      ([actual, predicted]) => labelSet.has(actual) && (predicted === null || !indexByText.has(String(predicted))),
    );
  });
  if (outsideCells.length === 0) return undefined;
  return outsideCells.every(([, predicted]) => predicted === null) ? strings.invalid : strings.other;
}

/** No sample is background on both axes. */
export function isBackgroundCorner({ hasBackground, xNames, yNames }: MatrixView, cell: number): boolean {
  return hasBackground && cell === xNames.length * yNames.length - 1;
}

/** Matches the classes of several runs by label, and applies `order`, `blocks`, `top` and `otherColumn`. */
export function* createMatrixView(
  { options, strings }: Figure<MatrixOptions>,
  matrices: readonly ConfusionMatrix[],
): Steps<MatrixView> {
  const { top = Infinity, otherColumn = true } = options;
  const { labels, indices: runIndices } = matchClasses(matrices);
  const names = getDisplayNames(labels, options.names);
  const indexByText = createIndexMap(labels.map(String));
  const sources = matrices.map((matrix, i) => createCountSource(matrix, runIndices[i], indexByText));
  const forEachCount = (visit: CellVisitor): void => {
    for (const source of sources) source(visit);
  };
  const background = matrices.map((matrix) => matrix.background).find((label) => label !== undefined);
  const hasBackground = background !== undefined;
  const backgroundIndex = hasBackground ? (indexByText.get(String(background)) as number) : -1;
  // Every class is confused with the background, which would hide their confusions with each other.
  const skippedIndex = options.order === 'cluster' ? backgroundIndex : -1;
  const forEachInnerCount: CountSource = (visit) =>
    forEachCount(
      (row, column, count) =>
        column >= 0 && row !== skippedIndex && column !== skippedIndex && visit(row, column, count),
    );

  let shown = yield* orderClasses(labels.length, forEachInnerCount, options.order);
  if (hasBackground) shown = shown.filter((index) => index !== backgroundIndex);
  const hasAggregateRow = top < shown.length;
  if (hasAggregateRow && options.blocks)
    throw createOptionError(msg`{top} and {blocks} both aggregate classes; omit one of them`);
  if (hasAggregateRow) shown = selectMostConfused(shown, labels.length, forEachCount, top);
  const blocked = options.blocks && groupBlocks(shown, labels, names, options.blocks);
  shown = blocked?.indices ?? shown;
  const backgroundRow = shown.length + Number(hasAggregateRow);
  const rowByIndex = new Int32Array(labels.length).fill(shown.length);
  for (const [row, index] of shown.entries()) rowByIndex[index] = row;
  if (hasBackground) rowByIndex[backgroundIndex] = backgroundRow;

  // Errors among the aggregated classes must not look like correct predictions.
  let splitsOther = false;
  if (hasAggregateRow) {
    forEachCount((row, column) => {
      splitsOther ||=
        row !== column && rowByIndex[row] === top && (rowByIndex[column] === top || (column < 0 && otherColumn));
    });
  }
  const outsideName = otherColumn && !hasAggregateRow ? getOutsideName(strings, matrices, indexByText) : undefined;
  const shownNames = shown.map((index) => names[index]);
  const listNames = (...extraNames: (string | false | undefined)[]): string[] => [
    ...shownNames,
    ...extraNames.flatMap((name) => (name ? [shownNames.includes(name) ? `(${name})` : name] : [])),
    ...(hasBackground ? [names[backgroundIndex]] : []),
  ];
  const yNames = listNames(hasAggregateRow && strings.other);
  const xNames = splitsOther
    ? listNames(strings.otherCorrect, strings.otherWrong)
    : listNames(hasAggregateRow && strings.other, outsideName);
  const errorColumn = xNames.length - 1 - Number(hasBackground);
  const getColumn = (row: number, column: number): number => {
    if (hasBackground && column === backgroundIndex) return xNames.length - 1;
    const isError = column < 0 || (hasAggregateRow && rowByIndex[column] === top && row !== column);
    return isError ? errorColumn : rowByIndex[column];
  };

  const isUnchanged = xNames.length === labels.length && !hasAggregateRow;
  const runs = matrices.map((matrix, i): ViewedMatrix => {
    const rows = runIndices[i].map((index) => rowByIndex[index]);
    const missingRows = new Set(shown.keys()).difference(new Set(rows));
    if (isUnchanged && rows.length === labels.length && rows.every((row, k) => row === k))
      return { matrix, counts: matrix.counts, rows, missingRows };
    const counts = new Float64Array(yNames.length * xNames.length);
    sources[i]((row, column, count) => {
      if (column >= 0 || otherColumn) counts[rowByIndex[row] * xNames.length + getColumn(row, column)] += count;
    });
    return { matrix, counts, rows, missingRows };
  });
  return {
    labels: shown.map((index) => labels[index]),
    xNames,
    rotatedXNames: xNames.map((name, column) => (column < shown.length ? name : joinLines(name))),
    yNames,
    blocks: blocked?.blocks,
    hasBackground,
    hasAggregateRow,
    runs,
  };
}

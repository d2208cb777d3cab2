import { createOptionError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { createIndexMap, type Label } from '../../labels/label.js';
import { getDisplayNames } from '../../labels/names.js';
import type { CellVisitor } from '../../labels/tally.js';
import { getMatrixCells, INVALID_CODE } from '../../metrics/matrix/assemble.js';
import { matchClasses } from '../../metrics/matrix/match-classes.js';
import type { ConfusionMatrix } from '../../metrics/matrix/matrix.js';
import type { Figure } from '../figure.js';
import type { Block } from '../heatmap/heatmap.js';
import { type CountSource, gatherBlocks, orderClasses } from './class-order.js';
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

/** The rows and columns that several runs share. Row k and column k are one class; further columns are errors. */
export interface MatrixView {
  /** Of the classes that have a row of their own. */
  labels: readonly Label[];
  xNames: string[];
  yNames: string[];
  blocks?: Block[];
  /** Whether the last row gathers the classes that `top` left. */
  hasGatheredRow: boolean;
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
function selectMostConfused(indices: readonly number[], forEachCount: CountSource, top: number): number[] {
  const errorCounts = new Float64Array(indices.length);
  forEachCount((row, column, count) => {
    if (row === column) return;
    errorCounts[row] += count;
    if (column >= 0) errorCounts[column] += count;
  });
  const selected = new Set(indices.toSorted((a, b) => errorCounts[b] - errorCounts[a]).slice(0, top));
  return indices.filter((index) => selected.has(index));
}

/** Matches the classes of several runs by label, and applies `order`, `blocks`, `top` and `otherColumn`. */
export function createMatrixView(
  { options, strings }: Figure<MatrixOptions>,
  matrices: readonly ConfusionMatrix[],
): MatrixView {
  const { top = Infinity, otherColumn = true } = options;
  const { labels, indices: runIndices } = matchClasses(matrices);
  const names = getDisplayNames(labels, options.names);
  const indexByText = createIndexMap(labels.map(String));
  const sources = matrices.map((matrix, i) => createCountSource(matrix, runIndices[i], indexByText));
  const forEachCount = (visit: CellVisitor): void => {
    for (const source of sources) source(visit);
  };
  const forEachInnerCount: CountSource = (visit) =>
    forEachCount((row, column, count) => column >= 0 && visit(row, column, count));

  let shown = orderClasses(labels.length, forEachInnerCount, options.order);
  const hasGatheredRow = top < labels.length;
  if (hasGatheredRow && options.blocks) throw createOptionError(msg`{top} and {blocks} both gather classes; give one`);
  if (hasGatheredRow) shown = selectMostConfused(shown, forEachCount, top);
  const gathered = options.blocks && gatherBlocks(shown, labels, names, options.blocks);
  shown = gathered?.indices ?? shown;
  const rowByIndex = new Int32Array(labels.length).fill(shown.length);
  for (const [row, index] of shown.entries()) rowByIndex[index] = row;

  // Mistakes among the gathered classes must not look like correct predictions.
  let splitsOther = false;
  if (hasGatheredRow) {
    forEachCount((row, column) => {
      splitsOther ||=
        row !== column && rowByIndex[row] === top && (rowByIndex[column] === top || (column < 0 && otherColumn));
    });
  }
  const outsideCells = matrices.flatMap(({ leftOut, labels: runLabels }) => {
    const runLabelSet = new Set(runLabels);
    return leftOut.filter(
      ([actual, predicted]) => runLabelSet.has(actual) && (predicted === null || !indexByText.has(String(predicted))),
    );
  });
  const hasOutsideColumn = otherColumn && outsideCells.length > 0 && !hasGatheredRow;
  const shownNames = shown.map((index) => names[index]);
  const makeDistinct = (name: string): string => (shownNames.includes(name) ? `(${name})` : name);
  const outsideName = outsideCells.every(([, predicted]) => predicted === null) ? strings.invalid : strings.other;
  const yNames = hasGatheredRow ? [...shownNames, makeDistinct(strings.other)] : shownNames;
  let xNames = hasOutsideColumn ? [...shownNames, makeDistinct(outsideName)] : yNames;
  if (splitsOther) xNames = [...shownNames, strings.otherCorrect, strings.otherWrong];

  const isUnchanged = xNames === yNames && !hasGatheredRow && shown.every((index, row) => index === row);
  const runs = matrices.map((matrix, i): ViewedMatrix => {
    const rows = runIndices[i].map((index) => rowByIndex[index]);
    const missingRows = new Set(shown.keys()).difference(new Set(rows));
    if (isUnchanged && missingRows.size === 0 && rows.every((row, k) => row === k))
      return { matrix, counts: matrix.counts, rows, missingRows };
    const counts = new Float64Array(yNames.length * xNames.length);
    sources[i]((row, column, count) => {
      if (column < 0 && !otherColumn) return;
      const isLastColumn = column < 0 || (rowByIndex[column] === top && row !== column);
      counts[rowByIndex[row] * xNames.length + (isLastColumn ? xNames.length - 1 : rowByIndex[column])] += count;
    });
    return { matrix, counts, rows, missingRows };
  });
  return {
    labels: shown.map((index) => labels[index]),
    xNames,
    yNames,
    blocks: gathered?.blocks,
    hasGatheredRow,
    runs,
  };
}

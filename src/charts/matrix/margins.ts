import { getMatrixCells } from '../../metrics/matrix/assemble.js';
import { sumBy } from '../../metrics/matrix/outcomes.js';
import { type Figure, getTint } from '../figure.js';
import type { CellColors, HeatmapPanel } from '../heatmap/heatmap.js';
import { MISSING_TEXT } from './cell-tables.js';
import type { CellFormats } from './cell-text.js';
import type { MatrixView, ViewedMatrix } from './matrix-view.js';

interface Totals {
  correct: number;
  actual: number;
  predicted: number;
}

/** For each row of the view, and last for all samples, those that `labels` left out too. */
function sumTotals({ yNames }: MatrixView, { matrix, rows }: ViewedMatrix): Totals[] {
  const totals = Array.from({ length: yNames.length + 1 }, () => ({ correct: 0, actual: 0, predicted: 0 }));
  getMatrixCells(matrix).forEach((row, column, count) => {
    for (const index of row < rows.length ? [rows[row], yNames.length] : [yNames.length]) {
      totals[index].actual += count;
      if (row === column) totals[index].correct += count;
    }
    if (column >= 0 && column < rows.length) totals[rows[column]].predicted += count;
  });
  return totals;
}

/**
 * Adds a last row and column, in greys that are not on the colour scale. Their numbers are the report's: samples that
 * `labels` left out are counted, and an error between two aggregated classes stays an error. The background is no class,
 * so it has a total but no rate, and the matrix has no accuracy.
 */
export function addMargins(
  figure: Figure,
  panel: HeatmapPanel,
  view: MatrixView,
  run: ViewedMatrix,
  formats: CellFormats,
): HeatmapPanel {
  const rowCount = view.yNames.length;
  const columnCount = view.xNames.length;
  const classCount = view.labels.length;
  const totals = sumTotals(view, run);
  const formatTotal = (correct: number, total: number): string =>
    `${formats.formatCount(total)}\n${total > 0 ? formats.formatPercent(correct / total) : MISSING_TEXT}`;
  const sumColumn = (column: number): number => sumBy(view.yNames, (_, row) => run.counts[row * columnCount + column]);
  const classRowCount = rowCount - Number(view.hasBackground);
  const classColumnCount = columnCount > rowCount ? classCount : classRowCount;

  const computeColors = (): CellColors => {
    const inner = panel.computeColors();
    const cells = new Uint16Array((rowCount + 1) * (columnCount + 1)).fill(inner.palette.length);
    for (let row = 0; row < rowCount; row++)
      cells.set(inner.cells.subarray(row * columnCount, (row + 1) * columnCount), row * (columnCount + 1));
    cells[cells.length - 1]++;
    return { ...inner, cells, palette: [...inner.palette, getTint(figure, 1 / 15), getTint(figure, 0.15)] };
  };
  const getText = (cell: number): string => {
    const row = Math.floor(cell / (columnCount + 1));
    const column = cell % (columnCount + 1);
    if (row < rowCount && column < columnCount) return panel.getText(row * columnCount + column);
    if (row < classRowCount) return formatTotal(totals[row].correct, totals[row].actual);
    if (row < rowCount) return formats.formatCount(totals[row].actual);
    if (column < classColumnCount) return formatTotal(totals[column].correct, totals[column].predicted);
    if (column < columnCount) return formats.formatCount(sumColumn(column));
    return view.hasBackground ? '' : formatTotal(totals[row].correct, totals[row].actual);
  };
  return { ...panel, computeColors, getText };
}

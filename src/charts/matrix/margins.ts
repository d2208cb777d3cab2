import { createMatrixEstimator } from '../../metrics/estimators/matrix-estimator.js';
import { sumBy } from '../../metrics/matrix/outcomes.js';
import { type Figure, getTint } from '../figure.js';
import type { Panel } from '../heatmap/heatmap.js';
import { MISSING_TEXT } from './cell-tables.js';
import type { CellFormats } from './cell-text.js';
import type { MatrixView, ViewedMatrix } from './matrix-view.js';

/**
 * Adds a last row and column, in greys that are not on the colour scale. Their numbers are the report's: samples that
 * `labels` left out are counted, and an error between two gathered classes stays an error.
 */
export function addMargins(
  figure: Figure,
  panel: Panel,
  view: MatrixView,
  run: ViewedMatrix,
  formats: CellFormats,
): Panel {
  const rowCount = view.yNames.length;
  const columnCount = view.xNames.length;
  const { outcomes } = createMatrixEstimator(run.matrix, { beta: 1, fallback: 0 });
  const totals = view.yNames.map(() => ({ correct: 0, actual: 0, predicted: 0 }));
  for (const [index, row] of run.rows.entries()) {
    const { tp, fp, fn } = outcomes[index];
    totals[row].correct += tp;
    totals[row].actual += tp + fn;
    totals[row].predicted += tp + fp;
  }
  const formatTotal = (correct: number, total: number): string =>
    `${formats.formatCount(total)}\n${total > 0 ? formats.formatPercent(correct / total) : MISSING_TEXT}`;
  const sumColumn = (column: number): number => sumBy(totals, (_, row) => run.counts[row * columnCount + column]);
  const classColumnCount = columnCount > rowCount ? view.labels.length : rowCount;

  const cells = new Uint16Array((rowCount + 1) * (columnCount + 1)).fill(panel.palette.length);
  for (let row = 0; row < rowCount; row++)
    cells.set(panel.cells.subarray(row * columnCount, (row + 1) * columnCount), row * (columnCount + 1));
  cells[cells.length - 1]++;
  const getText = (cell: number): string => {
    const row = Math.floor(cell / (columnCount + 1));
    const column = cell % (columnCount + 1);
    if (row < rowCount && column < columnCount) return panel.getText(row * columnCount + column);
    if (row < rowCount) return formatTotal(totals[row].correct, totals[row].actual);
    if (column < classColumnCount) return formatTotal(totals[column].correct, totals[column].predicted);
    if (column < columnCount) return formats.formatCount(sumColumn(column));
    return formatTotal(
      sumBy(outcomes, ({ tp }) => tp),
      sumBy(outcomes, ({ tp, fn }) => tp + fn),
    );
  };
  return { ...panel, cells, palette: [...panel.palette, getTint(figure, 1 / 15), getTint(figure, 0.15)], getText };
}

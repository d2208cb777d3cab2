import { formatFixed } from '../core/number-format.js';
import { createIndexMap } from '../labels/label.js';
import { getDisplayNames, type Names } from '../labels/names.js';
import { createMatrixEstimator } from '../metrics/estimators/matrix-estimator.js';
import type { Run } from '../metrics/run.js';
import type { TextTable } from './document.js';
import { describeRows } from './sample-rows.js';
import { escapeHtml, wrapTable, writeHtmlTable } from './writers/html.js';

/** With more classes, the largest errors are listed in place of the grid. */
const MAX_GRID_CLASSES = 30;
const MAX_LISTED_CELLS = 100;
const MAX_ROWS_PER_CELL = 20;

interface Cell {
  row: number;
  column: number;
  count: number;
  /** The first samples in it. */
  samples: number[];
}

function formatRate(rate: number): string {
  return `${formatFixed(100 * rate, 1)}%`;
}

/** A matrix whose cells link to their rates and a sample of their rows. It needs no script. */
export async function writeHtmlMatrix(
  run: Run,
  { names, show }: { names?: Names; show?: readonly string[] },
): Promise<string> {
  const { classes, cells: units, counts, outcomes } = createMatrixEstimator(run.matrix, { beta: 1, fallback: 0 });
  const displayNames = [
    ...getDisplayNames(run.matrix.labels, names),
    ...classes.slice(run.matrix.labels.length).map(String),
    '(invalid)',
  ].map(escapeHtml);
  const hasGrid = classes.length <= MAX_GRID_CLASSES;
  const allCells = units.rows.map(
    (row, unit): Cell => ({ row, column: units.columns[unit], count: counts[unit], samples: [] }),
  );
  const cells = hasGrid
    ? allCells
    : allCells
        .filter(({ row, column }) => row !== column)
        .sort((a, b) => b.count - a.count)
        .slice(0, MAX_LISTED_CELLS);
  const cellByIndex = new Map(cells.map((cell) => [cell.row * displayNames.length + cell.column, cell]));
  const findCell = (row: number, column: number): Cell | undefined =>
    cellByIndex.get(row * displayNames.length + column);
  const codes = createIndexMap<unknown>([...classes, null]);
  const { yTrue = [], yPred = [] } = run.samples ?? {};
  for (let sample = 0; sample < yTrue.length; sample++) {
    const cell = findCell(codes.get(yTrue[sample]) as number, codes.get(yPred[sample]) as number);
    if (cell && cell.samples.length < MAX_ROWS_PER_CELL) cell.samples.push(sample);
  }
  const { header, rowBySample } = await describeRows(
    run,
    cells.flatMap(({ samples }) => samples),
    show,
  );

  const getRowRate = ({ row, count }: Cell): number => count / (outcomes[row].tp + outcomes[row].fn);
  const describeCell = (cell: Cell): string => {
    const { row, column, count } = cell;
    const columnRate = outcomes[column]
      ? `, ${formatRate(count / (outcomes[column].tp + outcomes[column].fp))} of the column`
      : '';
    return `${displayNames[row]} → ${displayNames[column]}: ${count}, ${formatRate(getRowRate(cell))} of the row${columnRate}`;
  };
  const writeLink = (cell: Cell, text: string | number): string =>
    `<a href="#cell-${cell.row}-${cell.column}" title="${describeCell(cell)}">${text}</a>`;
  const writeGridCell = (cell: Cell | undefined): string => {
    if (!cell) return '<td>0</td>';
    return `<td style="background:hsl(${cell.row === cell.column ? 135 : 10} 60% ${Math.round(96 - 36 * Math.sqrt(getRowRate(cell)))}%)">${writeLink(cell, cell.count)}</td>`;
  };
  const columnNames = units.columns.includes(classes.length) ? displayNames : displayNames.slice(0, -1);
  const writeGrid = (): string => {
    const rows = classes.map(
      (_, row) =>
        `<tr><th scope="row" class="text">${displayNames[row]}</th>${columnNames.map((_, column) => writeGridCell(findCell(row, column))).join('')}</tr>\n`,
    );
    return wrapTable(
      'matrix',
      `<thead><tr><th class="text">true / predicted</th>${columnNames.map((name) => `<th scope="col">${name}</th>`).join('')}</tr></thead><tbody>${rows.join('')}</tbody>`,
    );
  };
  const details = cells.map((cell) => {
    const table: TextTable = {
      header,
      textColumns: header.length,
      sections: [{ rows: cell.samples.map((sample) => rowBySample.get(sample) as string[]) }],
    };
    return `<section class="cell" id="cell-${cell.row}-${cell.column}" tabindex="-1"><p>${describeCell(cell)}</p>${cell.samples.length > 0 ? writeHtmlTable(table) : ''}</section>\n`;
  });
  const overview = hasGrid
    ? writeGrid()
    : `<p>The largest errors:</p><ol>${cells.map((cell) => `<li>${writeLink(cell, describeCell(cell))}</li>`).join('')}</ol>`;
  return `<h2>Confusion matrix</h2><p>Select a cell for its rates${run.samples ? ` and up to ${MAX_ROWS_PER_CELL} of its rows` : ''}.</p>${overview}${details.join('')}`;
}

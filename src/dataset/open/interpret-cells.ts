import { isNumberCell } from '../../core/cell.js';
import { MAX_GRID_ROWS } from '../../core/limits.js';
import { type CellSource, getColumnNames, type Table } from '../../io/table.js';
import { getLabelKey } from '../../labels/raw-label.js';
import type { ReadOptions } from '../read-options.js';
import { createMissingColumnError, hasRole, isConventionalName } from '../schema/column-names.js';
import type { OpenedMatrix } from './open-input.js';

type Rows = readonly (readonly string[])[];

function getClassKey(cell: string): string {
  return getLabelKey(cell.replace(/^(true|actual|pred|predicted)[ _:]+/i, '')).toLowerCase();
}

/** Whether the first cells of the rows are distinct and also head columns, as in a cross table. */
function isCrossTable([header, ...rows]: Rows, isCertainHeader: boolean): boolean {
  const headings = header.slice(1);
  const headingKeys = new Set(headings.map(getClassKey));
  const rowKeys = rows.map((cells) => getClassKey(cells.find(Boolean) ?? '')).filter(Boolean);
  const sharedCount = rowKeys.filter((key) => headingKeys.has(key)).length;
  // A class may be named like a role, and then it has a row too.
  const isRoleColumn = (name: string): boolean =>
    !rowKeys.includes(name.toLowerCase()) &&
    (isCertainHeader
      ? (['true', 'pred', 'score'] as const).some((role) => isConventionalName(name, role))
      : /^y_?true$|label/i.test(name) && isConventionalName(name, 'true'));
  return (
    sharedCount > 0 &&
    2 * sharedCount >= Math.min(headingKeys.size, rowKeys.length) &&
    new Set(rowKeys).size === rowKeys.length &&
    !headings.some(isRoleColumn)
  );
}

/** Whether cells whose header has role names may yet be a counted matrix. */
function mayBeMatrix({ table, firstRows, headerRank }: CellSource): boolean {
  const header = getColumnNames(table);
  if (isCrossTable([header, ...firstRows], headerRank === 2)) return true;
  // The supposed header is only the name of the column axis.
  if (header[0] === '' && new Set(header).size === 2 && firstRows[0]?.[0] === '') return true;
  const [next = [], ...rest] = firstRows;
  const hasCounts = (cells: readonly string[], start: number): boolean =>
    cells.length > start && cells.slice(start).every(isNumberCell);
  // The supposed header is the first row of counts, with an axis name beside it.
  if (hasCounts(header, 2) && (['', header[0]].includes(next[0]) || next.length === header.length - 1)) {
    return headerRank === 1 && hasCounts(next, 2);
  }
  // The supposed header is a title.
  const isTextHeader =
    !next.some(isNumberCell) && rest.length > 1 && rest.slice(0, 2).every((row) => hasCounts(row, 1));
  return isTextHeader && isCrossTable(firstRows, false);
}

/** Delimited text or a worksheet, as a table of samples or as a counted matrix. */
export async function interpretCells(source: CellSource, options: ReadOptions): Promise<Table | OpenedMatrix> {
  const { table, headerRank } = source;
  const isStated = [options.true, options.pred, options.score || undefined, options.trueFile].some(
    (value) => value !== undefined,
  );
  if (isStated || options.multilabel || (headerRank > 0 && !mayBeMatrix(source))) return table;
  const [{ parseLabelledGrid }, { buildCountedMatrix, parseOutcomes }] = await Promise.all([
    import('../counted/labelled-grid.js'),
    import('../counted/counted-matrix.js'),
  ]);
  const grid = await source.readGrid(MAX_GRID_ROWS);
  const rows = grid?.rows.filter(({ length }) => length > 0) ?? [];
  const outcomeEntries = rows.length === 2 ? rows[0].map((key, i) => [key, rows[1][i]]) : rows;
  const labelled = grid && (parseOutcomes(table.name, outcomeEntries) ?? parseLabelledGrid(grid, true));
  const matrix = labelled && buildCountedMatrix(labelled, options);
  if (matrix) return matrix;
  if (hasRole(getColumnNames(table), 'true', options)) return table;
  throw createMissingColumnError(
    table,
    'true',
    ', or add a header; a counted matrix must be square, or have the same classes on both axes',
  );
}

import { getColumnNames, type Table } from '../io/table.js';
import type { RowReader } from '../metrics/run.js';
import { createMissingPathError, getCells, resolveColumn } from './schema/column-ref.js';

/** Reads chosen rows of a table again, with all their columns. A file is opened only during the read. */
export function createRowReader(table: Table): RowReader {
  return async function* readRows(rowIndices) {
    const names = [...new Set(getColumnNames(table))];
    let next = 0;
    let start = 0;
    if (rowIndices.length === 0) return;
    for await (const batch of table.readBatches(new Set(names))) {
      const columns =
        rowIndices[next] < start + batch.length
          ? names.map((name) => (batch.getDisplayCells ?? batch.getCells)(name))
          : [];
      for (; rowIndices[next] < start + batch.length; next++) {
        yield Object.fromEntries(names.map((name, i) => [name, columns[i][rowIndices[next] - start]]));
      }
      if (next === rowIndices.length) return;
      start += batch.length;
    }
  };
}

/** Throws unless each name is a column, or a dotted path that some row has. */
export async function checkColumns(table: Table, names: readonly string[]): Promise<void> {
  let missing = names.map((name) => resolveColumn(table, 'show', name)).filter(({ path }) => path.length > 0);
  if (missing.length === 0) return;
  for await (const batch of table.readBatches(new Set(missing.map(({ column }) => column)))) {
    missing = missing.filter((ref) => Array.from(getCells(batch, ref)).every((cell) => cell === undefined));
    if (missing.length === 0) return;
  }
  throw createMissingPathError(table, missing[0]);
}

import { statSync } from 'node:fs';
import { createInputError } from '../core/diagnostics.js';
import { getColumnNames, type Table } from '../io/table.js';
import type { RowReader } from '../metrics/run.js';
import { createMissingPathError, getCells, resolveColumn } from './schema/column-ref.js';

/** Undefined unless `name` is the path of a regular file. */
function getFileVersion(name: string): string | undefined {
  try {
    const stats = statSync(name);
    return stats.isFile() ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Reads selected rows of a table again, with all their columns. A file is opened only during the read.
 * @param partFiles The files of a directory or of shards. If one has changed, the row indices no longer apply.
 */
export function createRowReader(table: Table, partFiles: readonly string[] = []): RowReader {
  const versions = [table.name, ...partFiles].map((file) => ({ file, version: getFileVersion(file) }));
  return async function* readRows(rowIndices) {
    for (const { file, version } of versions) {
      if (version !== undefined && (getFileVersion(file) ?? version) !== version)
        throw createInputError('the file changed after it was evaluated; evaluate it again', { file });
    }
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

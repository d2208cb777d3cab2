import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInputError } from '../core/diagnostics.js';
import { formatList } from '../core/format-value.js';
import { getFileStats } from './source.js';
import { type Batch, getColumnNames, type Table } from './table.js';

export interface PartFile {
  path: string;
  size: number;
  /** From directories named `column=value`. */
  partitionValues: ReadonlyMap<string, string | null>;
}

const DATA_FILE = /^part[-_]|\.(csv|tsv|jsonl?|ndjson|parquet|pq)(\.(gz|zst))?$/i;
const NULL_PARTITION = /^(__HIVE_DEFAULT_PARTITION__|NULL)$/;

function unescapePartitionText(text: string): string {
  return new URLSearchParams(`text=${text.replace(/[+&]/g, encodeURIComponent)}`).get('text') as string;
}

/** The data files in a directory that Spark or DuckDB wrote. Markers, checksums and empty parts are left out. */
export function listPartFiles(directory: string, partitionValues: PartFile['partitionValues'] = new Map()): PartFile[] {
  const entryNames = readdirSync(directory).sort();
  if (entryNames.includes('_temporary') && !entryNames.includes('_SUCCESS')) {
    throw createInputError('the job that writes it has not finished (_temporary exists); wait, or run it again', {
      file: directory,
    });
  }
  return entryNames.flatMap((entryName): PartFile[] => {
    if (/^[._]/.test(entryName)) return [];
    const path = join(directory, entryName);
    const stats = getFileStats(path);
    if (!stats.isDirectory()) {
      return DATA_FILE.test(entryName) && stats.size > 0 ? [{ path, size: stats.size, partitionValues }] : [];
    }
    const [, column, value] = /^([^=]+)=(.*)$/.exec(entryName) ?? [];
    if (column === undefined) return [];
    const cell = NULL_PARTITION.test(value) ? null : unescapePartitionText(value);
    return listPartFiles(path, new Map([...partitionValues, [unescapePartitionText(column), cell]]));
  });
}

/** The table with further columns, each of one value. */
export function addConstantColumns(table: Table, values: PartFile['partitionValues']): Table {
  const constants = new Map([...values].filter(([name]) => !getColumnNames(table).includes(name)));
  if (constants.size === 0) return table;
  const { split } = table;
  return {
    ...table,
    columns: [...table.columns, ...constants.keys().map((name) => ({ name }))],
    async *readBatches(columnNames) {
      for await (const batch of table.readBatches(new Set(columnNames).difference(constants))) {
        const getCells: Batch['getCells'] = (name) =>
          constants.has(name) ? new Array(batch.length).fill(constants.get(name)) : batch.getCells(name);
        yield { ...batch, getCells };
      }
    },
    split: split && (async () => (await split()).map((part) => addConstantColumns(part, values))),
  };
}

/** The rows of several tables in turn. Each is opened when it is read, and must have the columns that are requested. */
export function concatTables(name: string, first: Table, openers: readonly (() => Promise<Table>)[]): Table {
  const { columns } = first;
  const createPart = (open: () => Promise<Table>): Table => ({
    ...first,
    rowCount: undefined,
    split: undefined,
    async *readBatches(columnNames) {
      const table = await open();
      // A field of JSON Lines may be absent from any record.
      const missingNames =
        table.format === 'JSON Lines' ? [] : [...new Set(columnNames).difference(new Set(getColumnNames(table)))];
      if (missingNames.length > 0) {
        throw createInputError(
          `it lacks the column ${formatList(missingNames)} of ${first.name}; give all parts the same columns`,
          {
            file: table.name,
          },
        );
      }
      yield* table.readBatches(columnNames);
      columns.push(...table.columns.filter((column) => !columns.some((known) => known.name === column.name)));
    },
  });
  const parts = openers.map(createPart);
  return {
    ...parts[0],
    name,
    format: `${parts.length} files of ${first.format}`,
    async *readBatches(columnNames) {
      for (const part of parts) yield* part.readBatches(columnNames);
    },
    split: () => parts,
  };
}

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInputError } from '../core/diagnostics.js';
import { formatList } from '../core/format-value.js';
import { msg } from '../core/message.js';
import { getFileStats } from './source.js';
import { type Batch, getColumnNames, type Table } from './table.js';

export interface PartFile {
  path: string;
  size: number;
  /** From directories named `column=value`. */
  partitionValues: ReadonlyMap<string, string | null>;
}

export interface DirectoryListing {
  files: PartFile[];
  /** Files that hold no rows, such as a README. Markers, checksums and empty parts are not listed. */
  ignoredPaths: string[];
}

const PART_FILE = /^part[-_]|^\d+_\d+$|\.(csv|tsv|jsonl?|ndjson|parquet|pq)(\.(gz|zst))?$/i;
const OTHER_DATA_FILE = /(?<!^(readme|licen[cs]e))\.(txt|xlsx?|np[yz]|orc|avro|arrow|feather|zip|gz|zst|bz2|xz|lz4)$/i;
const NULL_PARTITION = '__HIVE_DEFAULT_PARTITION__';
/** These keep deleted and replaced files, and only their log says which are current. */
const TABLE_FORMATS_BY_LOG = new Map([
  ['_delta_log', 'Delta'],
  ['.hoodie', 'Hudi'],
]);

function unescapePartitionText(text: string): string {
  return new URLSearchParams(`text=${text.replace(/[+&]/g, encodeURIComponent)}`).get('text') as string;
}

function checkDirectory(directory: string, entryNames: readonly string[]): void {
  const location = { file: directory };
  if (entryNames.includes('_temporary') && !entryNames.includes('_SUCCESS')) {
    throw createInputError('the writing job has not finished (_temporary exists); wait, or run it again', location);
  }
  const format = entryNames.map((entryName) => TABLE_FORMATS_BY_LOG.get(entryName)).find(Boolean);
  if (format === undefined) return;
  throw createInputError(
    `the directory is a ${format} table, which keeps the files of deleted rows; export it as plain Parquet`,
    location,
  );
}

/** The data files in a directory that Spark or DuckDB wrote. An entry that may hold rows is listed, or is an error. */
export function listPartFiles(
  directory: string,
  partitionValues: PartFile['partitionValues'] = new Map(),
): DirectoryListing {
  const entryNames = readdirSync(directory).sort();
  checkDirectory(directory, entryNames);
  const listings = entryNames.map((entryName): Partial<DirectoryListing> => {
    if (entryName.startsWith('.')) return {};
    const path = join(directory, entryName);
    const stats = getFileStats(path);
    const [, column, value] = (stats.isDirectory() && /^([^=]+)=(.*)$/.exec(entryName)) || [];
    if (column !== undefined) {
      const cell = value === NULL_PARTITION ? null : unescapePartitionText(value);
      return listPartFiles(path, new Map([...partitionValues, [unescapePartitionText(column), cell]]));
    }
    if (entryName.startsWith('_')) return PART_FILE.test(entryName) ? { ignoredPaths: [path] } : {};
    if (stats.isDirectory()) {
      if (listPartFiles(path).files.length === 0) return { ignoredPaths: [path] };
      throw createInputError(
        msg`the subdirectory has data files and is not named column=value; move it, or list the files with {merge}`,
        { file: path },
      );
    }
    if (stats.size === 0) return {};
    if (PART_FILE.test(entryName)) return { files: [{ path, size: stats.size, partitionValues }] };
    if (!OTHER_DATA_FILE.test(entryName)) return { ignoredPaths: [path] };
    throw createInputError(
      msg`the file may hold rows, and is not a CSV, JSON or Parquet part; move it, or list the files with {merge}`,
      { file: path },
    );
  });
  return {
    files: listings.flatMap(({ files = [] }) => files),
    ignoredPaths: listings.flatMap(({ ignoredPaths = [] }) => ignoredPaths),
  };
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
          `the file lacks the column ${formatList(missingNames)} of ${first.name}; give all parts the same columns`,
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

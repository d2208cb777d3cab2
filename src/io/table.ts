import type { SourceLocation } from '../core/diagnostics.js';
import { sliceList } from '../core/tensor.js';

export interface Column {
  name: string;
  /** Whether its cells are lists or records, by the file's schema or its first rows. */
  isNested?: boolean;
  /** Of floating-point numbers that are narrower than a double. */
  floatBits?: 16 | 32;
}

/** Consecutive rows of a table. */
export interface Batch {
  length: number;
  /** The cells of a requested column. */
  getCells(columnName: string): ArrayLike<unknown>;
  /** Set if `getCells` can refuse a cell. These cells are only shown, and an unreadable one is empty. */
  getDisplayCells?(columnName: string): ArrayLike<unknown>;
  locate(row: number): SourceLocation;
}

/** Named columns, in batches. Every format with one record a row is read as this. */
export interface Table {
  name: string;
  format: string;
  /** In JSON Lines, further columns may be appended during a read. */
  columns: Column[];
  /** If it is known without reading. */
  rowCount?: number;
  /** The size of the files behind it, if known. */
  byteCount?: number;
  /** Whether `1.234` may mean 1234, as in files with semicolons. */
  pointMayGroup?: boolean;
  /** Reads from the first row on each call. The caller may remove names from the set as it goes. */
  readBatches(columnNames: ReadonlySet<string>): AsyncIterable<Batch> | Iterable<Batch>;
  /** Consecutive parts that can be read independently. Their line numbers may be relative. */
  split?(): Table[] | Promise<Table[]>;
}

/** Rows of cells with no known header. Cells are trimmed, and a blank row is empty. */
export interface Grid {
  name: string;
  rows: string[][];
  locate(row: number): SourceLocation;
  pointMayGroup?: boolean;
}

/** Delimited text or a worksheet, which the caller may read either way. */
export interface CellSource {
  table: Table;
  /** How well the header matched; 0 if no row did. */
  headerRank: number;
  /** The first rows under the header. */
  firstRows: string[][];
  /** Resolves to undefined if there are more than `maxRows` rows. */
  readGrid(maxRows: number): Promise<Grid | undefined>;
}

/** Rates a row as a header: 0 if it is none, 1 if it may be one, 2 if it is one. */
export type HeaderMatcher = (cells: readonly string[]) => number;

export interface CellOptions {
  matchHeader: HeaderMatcher;
  /** Whether a row of empty cells is a record in a table of two columns, as it is where an empty cell is the empty set. */
  keepsEmptyRows?: boolean | undefined;
}

/** Small batches stay in V8's young generation and in the processor's cache. */
export const BATCH_ROWS = 1024;

/** Batches over columns that have random access. */
export function* createBatches(
  rowCount: number,
  getCells: (columnName: string, start: number, end: number) => ArrayLike<unknown>,
  locate: (row: number) => SourceLocation,
  batchRows = BATCH_ROWS,
): Generator<Batch> {
  for (let start = 0; start < rowCount; start += batchRows) {
    const end = Math.min(rowCount, start + batchRows);
    yield {
      length: end - start,
      getCells: (columnName) => getCells(columnName, start, end),
      locate: (row) => locate(start + row),
    };
  }
}

/** A range of an array or typed array. 64-bit integers become numbers where that is exact: BigInt keys are slow. */
export function sliceCells(cells: ArrayLike<unknown>, start: number, end: number): ArrayLike<unknown> {
  const slice = sliceList(cells, start, end);
  if (typeof slice[0] !== 'bigint') return slice;
  const numbers = new Array<unknown>(slice.length);
  for (let i = 0; i < numbers.length; i++) {
    const number = typeof slice[i] === 'bigint' ? Number(slice[i]) : Number.NaN;
    numbers[i] = Number.isSafeInteger(number) ? number : slice[i];
  }
  return numbers;
}

/** One field of each row or record. */
export function pluckCells(rows: ArrayLike<unknown>, key: string | number): unknown[] {
  const cells = new Array<unknown>(rows.length);
  for (let i = 0; i < cells.length; i++) cells[i] = (rows[i] as Record<string, unknown>)[key];
  return cells;
}

export function getColumnNames({ columns }: Pick<Table, 'columns'>): string[] {
  return columns.map(({ name }) => name);
}

/**
 * The cells of some columns, in memory.
 * @param isProbe Whether the columns have no role, so that an unreadable cell is empty and no error.
 */
export async function readColumns(table: Table, columnNames: readonly string[], isProbe = false): Promise<unknown[][]> {
  const columns = columnNames.map((): unknown[] => []);
  for await (const batch of table.readBatches(new Set(columnNames))) {
    for (const [i, name] of columnNames.entries()) {
      const cells = (isProbe && batch.getDisplayCells?.(name)) || batch.getCells(name);
      for (let row = 0; row < cells.length; row++) columns[i].push(cells[row]);
    }
  }
  return columns;
}

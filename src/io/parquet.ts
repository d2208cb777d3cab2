import { setImmediate } from 'node:timers/promises';
import { brotliDecompressSync, gunzipSync, zstdDecompressSync } from 'node:zlib';
import type { AsyncBuffer, ColumnData, Compressors, FileMetaData, ParquetScan, SchemaTree } from 'hyparquet';
import { ConfmatError, createInputError } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';
import { type ByteSource, checkBinarySize, readAllBytes, readFileRange } from './source.js';
import { type Batch, type Column, createBatches, sliceCells, type Table } from './table.js';

/** The memory that a decoded cell takes, however well it was compressed. */
const CELL_BYTES = 8;
const PARQUET_BATCH_ROWS = 4096;
/** Row groups are read in parallel from this many rows on. */
const MIN_SPLIT_ROWS = 1_000_000;
const TEXT_DECODER = new TextDecoder();

async function withParquetErrors<Result>(file: string, read: () => Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (cause) {
    if (cause instanceof ConfmatError) throw cause;
    const detail = quoteValue((cause as Error).message);
    throw createInputError(`the Parquet data is truncated or corrupt (${detail}); copy or write it again`, { file });
  }
}

function checkRowGroupSizes(name: string, metadata: FileMetaData, columnNames: ReadonlySet<string>): void {
  for (const { columns } of metadata.row_groups) {
    let byteCount = 0;
    for (const { meta_data: chunk } of columns) {
      if (!chunk || !columnNames.has(chunk.path_in_schema[0])) continue;
      byteCount += Math.max(Number(chunk.total_uncompressed_size), CELL_BYTES * Number(chunk.num_values));
    }
    checkBinarySize(`a row group of ${name}`, byteCount);
  }
}

/** hyparquet has Snappy built in, and Node the other common codecs. */
async function loadCompressors({ row_groups }: FileMetaData): Promise<Compressors> {
  const hasLz4 = row_groups.some(({ columns }) => columns.some(({ meta_data }) => meta_data?.codec.startsWith('LZ4')));
  const createOptions = (length: number): object => ({ maxOutputLength: length || 1, chunkSize: Math.max(64, length) });
  return {
    ...(hasLz4 ? (await import('hyparquet-compressors')).compressors : {}),
    ZSTD: (input, length) => zstdDecompressSync(input, createOptions(length)),
    GZIP: (input, length) => gunzipSync(input, createOptions(length)),
    BROTLI: (input, length) => brotliDecompressSync(input, createOptions(length)),
  };
}

function listLeaves(node: SchemaTree): SchemaTree[] {
  return node.children.length > 0 ? node.children.flatMap(listLeaves) : [node];
}

function describeColumn(node: SchemaTree): Column {
  const elements = listLeaves(node).map(({ element }) => element);
  const column: Column = { name: String(node.element.name), isNested: node.children.length > 0 };
  if (elements.some(({ type }) => type === 'DOUBLE')) return column;
  if (elements.some(({ type }) => type === 'FLOAT')) return { ...column, floatBits: 32 };
  return elements.some(({ logical_type }) => logical_type?.type === 'FLOAT16') ? { ...column, floatBits: 16 } : column;
}

/** Fixed-length binary cells are text. */
function decodeBinaryCells(cells: ArrayLike<unknown>): unknown[] {
  return Array.from(cells, (cell) =>
    cell instanceof Uint8Array ? TEXT_DECODER.decode(cell).replace(/\0+$/, '') : cell,
  );
}

/** Consecutive cells of a column, from the row `start` of its row group. */
interface Page {
  start: number;
  cells: ArrayLike<unknown>;
}

function slicePages(pages: readonly Page[], start: number, end: number): ArrayLike<unknown> {
  const slices = pages
    .filter((page) => page.start < end && page.start + page.cells.length > start)
    .map((page) =>
      sliceCells(page.cells, Math.max(0, start - page.start), Math.min(page.cells.length, end - page.start)),
    );
  return slices.length === 1 ? slices[0] : ([] as unknown[]).concat(...slices.map((slice) => Array.from(slice)));
}

async function openRandomAccess(source: ByteSource): Promise<AsyncBuffer> {
  const { path, size = 0 } = source;
  if (path !== undefined) {
    const slice = (start: number, end = size): ArrayBuffer =>
      readFileRange(path, { start, end: Math.min(end, size) }).buffer;
    return { byteLength: size, slice };
  }
  const { buffer, length } = await readAllBytes(source);
  return { byteLength: length, slice: (start, end = length) => buffer.slice(start, end) };
}

/** Only the requested columns are read, one row group at a time. */
export async function openParquet(source: ByteSource): Promise<Table> {
  const { name, signal } = source;
  const parquet = await import('hyparquet');
  const file = await openRandomAccess(source);
  const metadata = await withParquetErrors(name, () => parquet.parquetMetadataAsync(file));
  const nodes = await withParquetErrors(name, async () => parquet.parquetSchema(metadata).children);
  const compressors = await withParquetErrors(name, () => loadCompressors(metadata));
  const scan = await withParquetErrors(name, () => parquet.parquetScan({ file, metadata, compressors }));
  const columns = nodes.map(describeColumn);
  const binaryNames = nodes
    .filter(({ element }) => element.type === 'FIXED_LEN_BYTE_ARRAY')
    .map(({ element }) => element.name);
  const rowCount = Number(metadata.num_rows);

  async function* readRanges(ranges: ParquetScan['ranges'], columnNames: ReadonlySet<string>): AsyncGenerator<Batch> {
    checkRowGroupSizes(name, metadata, columnNames);
    for (const range of ranges) {
      await setImmediate();
      signal?.throwIfAborted();
      const length = range.rowEnd - range.rowStart;
      // Pages stay apart: joining them into one array a column would triple the memory.
      const pagesByName = new Map(columnNames.values().map((column): [string, Page[]] => [column, []]));
      const onChunk = ({ columnName, columnData, rowStart }: ColumnData): void => {
        const cells = binaryNames.includes(columnName) ? decodeBinaryCells(columnData) : columnData;
        pagesByName.get(columnName)?.push({ start: rowStart - range.rowStart, cells });
      };
      await withParquetErrors(name, async () => {
        if (columnNames.size > 0)
          await parquet.parquetRead({ file, metadata, compressors, columns: [...columnNames], ...range, onChunk });
        const isComplete = (pages: Page[]): boolean =>
          pages.reduce((total, { cells }) => total + cells.length, 0) === length;
        if (!pagesByName.values().every(isComplete)) throw new Error('a column has too few rows');
      });
      if (ranges === scan.ranges)
        source.onProgress?.(Math.round((file.byteLength * range.rowEnd) / rowCount), file.byteLength, {
          kind: 'read',
          name: source.name,
        });
      yield* createBatches(
        length,
        (columnName, start, end) => slicePages(pagesByName.get(columnName) ?? [], start, end),
        (row) => ({ file: name, row: range.rowStart + row + 1 }),
        PARQUET_BATCH_ROWS,
      );
    }
  }

  const createTable = (ranges: ParquetScan['ranges']): Table => ({
    name,
    format: 'Parquet',
    columns,
    readBatches: (columnNames) => readRanges(ranges, columnNames),
  });
  const canSplit = source.path !== undefined && rowCount >= MIN_SPLIT_ROWS;
  const split = (): Table[] => scan.ranges.map((range) => createTable([range]));
  return { ...createTable(scan.ranges), rowCount, split: canSplit ? split : undefined };
}

import { createInputError } from '../../core/diagnostics.js';
import { MAX_CLASSES } from '../../core/limits.js';
import { msg } from '../../core/message.js';
import { isTensor, type NdArray, sliceList, type Tensor, wrapTensor } from '../../core/tensor.js';
import { normalizeCell } from '../../io/cell.js';
import { openFile } from '../../io/open-file.js';
import { type ByteSource, getFileStats, getSourcePath, isSource, openSource, type Source } from '../../io/source.js';
import { type CellSource, getColumnNames, type Table } from '../../io/table.js';
import { getLabelKey } from '../../labels/raw-label.js';
import { ConfusionMatrix } from '../../metrics/matrix/matrix.js';
import { isCocoDocument, type NamedDocument } from '../boxes/coco-document.js';
import { type ReadOptions, toList } from '../read-options.js';
import { createHeaderMatcher, createMissingColumnError, hasRole, isConventionalName } from '../schema/column-names.js';
import { findColumn, resolveColumn } from '../schema/column-ref.js';
import type { ColumnSources } from './column-sources.js';

/** A file or directory in any supported format; records or columns in memory; or a source for each column. */
export type Input = Source | ColumnSources | Tensor | readonly object[] | Readonly<Record<string, ArrayLike<unknown>>>;

export interface OpenedTable {
  kind: 'table';
  table: Table;
  /** Options that the way of opening determines. */
  roles?: ReadOptions;
  /** Set if a worker can open the same table from these paths. */
  paths?: readonly string[];
  /** COCO annotations or results, which have rows only once they are joined. */
  coco?: NamedDocument;
  /** Keeps streams in memory, for a second pass. */
  retain(): void;
}

export type Opened =
  | OpenedTable
  | { kind: 'matrix'; name: string; matrix: ConfusionMatrix; isOwnFormat?: boolean; rowAxis?: ReadOptions['rowAxis'] };

/** Titles, totals and footers come on top of the classes. */
const MAX_GRID_ROWS = MAX_CLASSES + 200;
const MEMORY_NAME = 'the input';

function wrapContent(name: string, content: Table | ConfusionMatrix, retain = (): void => {}): Opened {
  return content instanceof ConfusionMatrix
    ? { kind: 'matrix', name, matrix: content }
    : { kind: 'table', table: content, retain };
}

function wrapCoco(name: string, value: unknown): OpenedTable {
  const table = { name, format: 'COCO', columns: [], readBatches: () => [] };
  return { kind: 'table', table, coco: { name, value }, retain: () => {} };
}

/** Whether the first cells of the rows are distinct and also head columns, as in a cross table. */
function looksLikeCrossTable({ table, firstRows }: CellSource): boolean {
  const toKey = (cell: string): string =>
    getLabelKey(normalizeCell(cell).replace(/^(true|actual|pred|predicted)[ _:]+/i, ''));
  const [, ...columnNames] = getColumnNames(table);
  if (columnNames.some((name) => /^y_?true$|label/i.test(name) && isConventionalName(name, 'true'))) return false;
  const headings = new Set(columnNames.map(toKey));
  const rowKeys = firstRows.map((cells) => toKey(cells.find(Boolean) ?? '')).filter(Boolean);
  const sharedCount = rowKeys.filter((key) => headings.has(key)).length;
  return (
    sharedCount > 0 &&
    2 * sharedCount >= Math.min(headings.size, rowKeys.length) &&
    new Set(rowKeys).size === rowKeys.length
  );
}

async function interpretCells(source: CellSource, options: ReadOptions, retain: () => void): Promise<Opened> {
  const { table, headerRank } = source;
  const isStated = [options.true, options.pred, options.score, options.trueFile].some((value) => value !== undefined);
  const mayBeGrid = headerRank === 0 || (headerRank === 1 && looksLikeCrossTable(source));
  if (isStated || options.multilabel || !mayBeGrid) return wrapContent(table.name, table, retain);
  const [{ parseLabelledGrid }, counted] = await Promise.all([
    import('../counted/labelled-grid.js'),
    import('../counted/counted-matrix.js'),
  ]);
  const grid = await source.readGrid(MAX_GRID_ROWS);
  const rows = grid?.rows.filter(({ length }) => length > 0) ?? [];
  const outcomeEntries = rows.length === 2 ? rows[0].map((key, i) => [key, rows[1][i]]) : rows;
  const labelled = grid && (counted.parseOutcomes(table.name, outcomeEntries) ?? parseLabelledGrid(grid, true));
  const matrix = labelled && counted.buildCountedMatrix(labelled, options);
  if (matrix)
    return {
      kind: 'matrix',
      name: table.name,
      matrix,
      isOwnFormat: counted.isWrittenByConfmat(labelled),
      rowAxis: counted.findRowAxis(labelled),
    };
  if (hasRole(getColumnNames(table), 'true', options)) return wrapContent(table.name, table, retain);
  throw createMissingColumnError(
    table,
    'true',
    ', or add a header; a counted matrix must be square, or name its rows and columns alike',
  );
}

/** One array can only be a counted matrix. Several are columns. */
async function interpretArrays(
  name: string,
  arrays: Map<string, NdArray>,
  options: ReadOptions,
): Promise<Table | ConfusionMatrix> {
  if (arrays.size === 1) {
    const [{ dims, readValues }] = arrays.values();
    if (dims.length !== 2 || dims[0] !== dims[1]) {
      throw createInputError(msg`it is not a square matrix; give labels as two files, in {true} and {pred}`, {
        file: name,
      });
    }
    const values = readValues(0, dims[0] * dims[1]);
    const cells = Array.from({ length: dims[0] }, (_, row) =>
      Float64Array.from(sliceList(values, row * dims[0], (row + 1) * dims[0]), Number),
    );
    return (await import('../counted/counted-matrix.js')).buildTypedMatrix(
      { name, cells, locate: () => ({ file: name }) },
      undefined,
      options,
    );
  }
  const names = [...arrays.keys()];
  const header: Table = {
    name,
    format: 'arrays',
    columns: names.map((arrayName) => ({ name: arrayName })),
    readBatches: () => [],
  };
  const truth = findColumn(header, 'true', options.true);
  if (!truth) throw createMissingColumnError(header, 'true');
  const roles = ['pred', 'score', 'weight', 'predScore', 'by', 'id'] as const;
  const usedNames = roles.flatMap((role) => {
    const stated = toList(options[role] || undefined).map(
      (statedName) => resolveColumn(header, role, statedName).column,
    );
    return stated.length > 0 || role === 'id'
      ? stated
      : names.filter((arrayName) => isConventionalName(arrayName, role));
  });
  return (await import('./array-table.js')).createArrayTable(
    name,
    arrays,
    truth.column,
    [...new Set(usedNames)],
    options,
  );
}

async function openBytes(source: ByteSource, options: ReadOptions): Promise<Opened> {
  const { name, retain } = source;
  const content = await openFile(source, { ...options, matchHeader: createHeaderMatcher(options) });
  switch (content.kind) {
    case 'table':
      return wrapContent(name, content.table, retain);
    case 'cells':
      return interpretCells(content, options, retain);
    case 'arrays':
      return wrapContent(name, await interpretArrays(name, content.arrays, options));
    case 'document': {
      if (isCocoDocument(content.value, options)) return wrapCoco(name, content.value);
      const opened = wrapContent(
        name,
        (await import('./json-document.js')).interpretDocument(name, content.value, options),
      );
      return opened.kind === 'matrix'
        ? { ...opened, isOwnFormat: (content.value as { format?: unknown }).format === 'confmat-matrix' }
        : opened;
    }
  }
}

async function openSingleSource(source: Source, options: ReadOptions, resources: DisposableStack): Promise<Opened> {
  const bytes = resources.use(await openSource(source, options));
  const conll =
    options.task === 'spans' &&
    (await (await import('../tags/open-conll.js')).openConll(bytes, source === options.trueFile, options));
  if (conll) return wrapContent(bytes.name, conll, bytes.retain);
  const opened = await openBytes(bytes, options).catch(async (error) => {
    throw options.task ? error : await (await import('./suggest-task.js')).suggestTask(error, bytes, options.encoding);
  });
  if (opened.kind === 'matrix') return opened;
  return {
    ...opened,
    table: { ...opened.table, byteCount: bytes.size },
    paths: bytes.path === undefined ? undefined : [bytes.path],
  };
}

function expectTable(opened: Opened): OpenedTable {
  if (opened.kind === 'table') return opened;
  throw createInputError('it is a counted matrix, and a table with a row for each sample is needed here', {
    file: opened.name,
  });
}

/** The rows of several files or directories in turn, as the parts of one table. */
async function openParts(
  paths: readonly string[],
  options: ReadOptions,
  resources: DisposableStack,
): Promise<OpenedTable> {
  const { addConstantColumns, concatTables, listPartFiles } = await import('../../io/part-files.js');
  const files = paths.flatMap((path) => {
    const stats = getFileStats(path);
    return stats.isDirectory() ? listPartFiles(path) : [{ path, size: stats.size, partitionValues: new Map() }];
  });
  if (files.length === 0)
    throw createInputError('it is a directory with no part files of CSV, JSON Lines or Parquet; name a file', {
      file: paths[0],
    });
  const openers = files.map(({ path, partitionValues }) => async (): Promise<Table> => {
    const { table } = expectTable(await openSingleSource(path, { ...options, onProgress: undefined }, resources));
    return addConstantColumns(table, partitionValues);
  });
  const first = await openers[0]();
  const byteCount = files.reduce((total, { size }) => total + size, 0);
  const table = files.length === 1 ? first : { ...concatTables(paths.join(', '), first, openers), byteCount };
  return { kind: 'table', table, paths, retain: () => {} };
}

async function openColumns(sources: ColumnSources, options: ReadOptions, resources: DisposableStack): Promise<Opened> {
  const { isTablePath, openColumnSources } = await import('./column-sources.js');
  const predictions = sources.pred ?? sources.score;
  if (isTablePath(sources.true) && isTablePath(predictions)) {
    const joinOptions = { ...options, trueFile: sources.true as Source };
    const opened = await openSingleSource(predictions as Source, joinOptions, resources);
    if (opened.kind === 'table' && opened.table.columns.length > 1)
      return openInput(predictions as Source, joinOptions, resources);
  }
  return { kind: 'table', ...(await openColumnSources(sources, options, resources)), retain: () => {} };
}

async function openUnjoined(input: Input, options: ReadOptions, resources: DisposableStack): Promise<Opened> {
  const path = getSourcePath(input);
  if (path !== undefined && getFileStats(path).isDirectory()) return openParts([path], options, resources);
  if (isSource(input) || typeof input !== 'object' || input === null || input instanceof Promise) {
    return openSingleSource(input as Source, options, resources);
  }
  if (isCocoDocument(input, options)) return wrapCoco(MEMORY_NAME, input);
  if (isTensor(input))
    return wrapContent(
      MEMORY_NAME,
      await interpretArrays(MEMORY_NAME, new Map([['', wrapTensor(MEMORY_NAME, input)]]), options),
    );
  if ((await import('./column-sources.js')).isColumnSources(input))
    return openColumns(input as ColumnSources, options, resources);
  return wrapContent(MEMORY_NAME, (await import('./json-document.js')).interpretDocument(MEMORY_NAME, input, options));
}

/** Opens an input as a table of samples or as a counted matrix. Streams are closed with `resources`. */
export async function openInput(input: Input, options: ReadOptions, resources: DisposableStack): Promise<Opened> {
  const path = getSourcePath(input);
  if (options.task || !isSource(input) || (path !== undefined && getFileStats(path).isDirectory())) {
    const { openTaskInput } = await import('./task-input.js');
    const taskInput = await openTaskInput(input, options, (...args) => openInput(...args, resources));
    if (taskInput) return taskInput;
  }
  const opened = await openUnjoined(input, options, resources);
  if (options.trueFile === undefined) {
    return opened.kind === 'table' && opened.coco
      ? (await import('./task-input.js')).openCoco([opened], undefined, options)
      : opened;
  }
  const predictions = expectTable(opened);
  const truth = expectTable(await openUnjoined(options.trueFile, { ...options, onProgress: undefined }, resources));
  if (predictions.coco || truth.coco) return (await import('./task-input.js')).openCoco([predictions], truth, options);
  truth.retain();
  const { joinTables } = await import('./join-tables.js');
  return { kind: 'table', ...joinTables(predictions.table, truth.table, options), retain: predictions.retain };
}

/** Opens several files as the parts of one table. */
export function openInputs(
  paths: readonly string[],
  options: ReadOptions,
  resources: DisposableStack,
): Promise<Opened> {
  return paths.length === 1 ? openInput(paths[0], options, resources) : openParts(paths, options, resources);
}

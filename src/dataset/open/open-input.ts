import { createInputError, createOptionError } from '../../core/diagnostics.js';
import { formatList } from '../../core/format-value.js';
import { msg, referToOption } from '../../core/message.js';
import { isTensor, type NdArray, sliceList, type Tensor, wrapTensor } from '../../core/tensor.js';
import { type FileContent, openFile, ZIP_MAGIC } from '../../io/open-file.js';
import { type ByteSource, getFileStats, getSourcePath, isSource, openSource, type Source } from '../../io/source.js';
import type { Table } from '../../io/table.js';
import { ConfusionMatrix } from '../../metrics/matrix/matrix.js';
import type { Run } from '../../metrics/run.js';
import { isCocoDocument, type NamedDocument } from '../boxes/coco-document.js';
import { type ReadOptions, toList } from '../read-options.js';
import { createHeaderMatcher, createMissingColumnError, isConventionalName } from '../schema/column-names.js';
import { findColumn, resolveColumn } from '../schema/column-ref.js';
import type { ColumnSources } from './column-sources.js';
import { interpretCells } from './interpret-cells.js';

/** A file or directory in any supported format; a matrix, records or columns in memory; or a source for each column. */
export type Input =
  Source | ConfusionMatrix | ColumnSources | Tensor | readonly object[] | Readonly<Record<string, ArrayLike<unknown>>>;

export interface OpenedTable {
  kind: 'table';
  table: Table;
  /** Options that the way of opening determines. */
  roles?: ReadOptions;
  /** Set if a worker can open the same table from these paths. */
  paths?: readonly string[];
  /** COCO annotations or results, which have rows only once they are joined. */
  coco?: NamedDocument;
  /** The part files of a directory, or the shards of a merged run. */
  files?: string[] | undefined;
  assumptions?: string[] | undefined;
  usedOptions?: readonly FormatOptionName[] | undefined;
  /** Keeps streams in memory, for a second pass. */
  retain(): void;
}

export interface OpenedMatrix {
  kind: 'matrix';
  name: string;
  matrix: ConfusionMatrix;
  /** What the rows of the file were read as. Absent for a stored matrix. */
  rowAxis?: 'true' | 'pred' | undefined;
  /** What was assumed, and which numbers were not counted. */
  assumptions?: string[] | undefined;
  usedOptions?: readonly FormatOptionName[] | undefined;
}

export type Opened = OpenedTable | OpenedMatrix;

export interface OpenOptions extends ReadOptions {
  /** Receives each file's content before it is interpreted, which may fail. */
  onContent?: ((content: FileContent) => void) | undefined;
}

/** Options that only some formats use. */
type FormatOptionName = keyof typeof FORMATS_BY_OPTION;

const FORMATS_BY_OPTION = {
  records: 'a JSON document with that path',
  sheet: 'an xlsx file',
  rowAxis: 'a counted matrix',
};
export const MEMORY_NAME = 'the input';

function wrapContent(content: Table | Opened, retain = (): void => {}): Opened {
  if (!('kind' in content)) return { kind: 'table', table: content, retain };
  return content.kind === 'table' ? { ...content, retain } : content;
}

function wrapCoco(name: string, value: unknown): OpenedTable {
  const table = { name, format: 'COCO', columns: [], readBatches: () => [] };
  return { kind: 'table', table, coco: { name, value }, retain: () => {} };
}

/** One array can only be a counted matrix. Several are columns. */
async function interpretArrays(
  name: string,
  arrays: Map<string, NdArray>,
  options: ReadOptions,
): Promise<Table | OpenedMatrix> {
  if (arrays.size === 1) {
    const [{ dims, readValues }] = arrays.values();
    if (dims.length !== 2 || dims[0] !== dims[1]) {
      throw createInputError(msg`the array is not a square matrix; give labels as two files, in {true} and {pred}`, {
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
  const roles = ['pred', 'score', 'weight', 'predScore', 'by', 'id', 'subject'] as const;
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

async function openDocument(name: string, value: unknown, options: ReadOptions): Promise<Opened> {
  if (options.records === undefined && isCocoDocument(value, options)) return wrapCoco(name, value);
  const { interpretDocument, selectRecords } = await import('./json-document.js');
  const records = selectRecords(name, value, options);
  if (records === undefined) return wrapContent(interpretDocument(name, value, options));
  return { ...(await openDocument(name, records, { ...options, records: undefined })), usedOptions: ['records'] };
}

async function openBytes(source: ByteSource, options: OpenOptions): Promise<Opened> {
  const { name, retain, magic } = source;
  const matchHeader = createHeaderMatcher(options);
  const content = await openFile(source, { ...options, matchHeader, keepsEmptyRows: options.multilabel });
  options.onContent?.(content);
  switch (content.kind) {
    case 'table':
      return wrapContent(content.table, retain);
    case 'cells': {
      const isWorkbook = magic.startsWith(ZIP_MAGIC);
      return {
        ...wrapContent(await interpretCells(content, options), retain),
        usedOptions: isWorkbook ? ['sheet'] : [],
      };
    }
    case 'arrays':
      return wrapContent(await interpretArrays(name, content.arrays, options));
    case 'document':
      return openDocument(name, content.value, options);
  }
}

async function openSingleSource(source: Source, options: ReadOptions, resources: DisposableStack): Promise<Opened> {
  const bytes = resources.use(await openSource(source, options));
  const conll =
    options.task === 'spans' &&
    (await (await import('../tags/open-conll.js')).openConll(bytes, source === options.trueFile, options));
  if (conll) return conll;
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
  throw createInputError('the file is a counted matrix; a join or a part file needs a row for each sample', {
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
  const listings = paths.map((path) => {
    const stats = getFileStats(path);
    if (stats.isDirectory()) return listPartFiles(path);
    return { files: [{ path, size: stats.size, partitionValues: new Map() }], ignoredPaths: [] };
  });
  const emptyPath = paths.find((_, i) => listings[i].files.length === 0);
  if (emptyPath !== undefined) {
    throw createInputError('the directory has no CSV, JSON or Parquet part files; name a file', { file: emptyPath });
  }
  const files = listings.flatMap((listing) => listing.files);
  const ignoredPaths = listings.flatMap((listing) => listing.ignoredPaths);
  const usedOptions: FormatOptionName[] = [];
  const openers = files.map(({ path, partitionValues }) => async (): Promise<Table> => {
    const part = expectTable(await openSingleSource(path, { ...options, onProgress: undefined }, resources));
    if (usedOptions.length === 0) usedOptions.push(...(part.usedOptions ?? []));
    return addConstantColumns(part.table, partitionValues);
  });
  const first = await openers[0]();
  const byteCount = files.reduce((total, { size }) => total + size, 0);
  const table = files.length === 1 ? first : { ...concatTables(paths.join(', '), first, openers), byteCount };
  const assumptions = ignoredPaths.length > 0 ? [`not read as part files: ${formatList(ignoredPaths)}`] : undefined;
  return {
    kind: 'table',
    table,
    paths,
    files: files.map(({ path }) => path),
    assumptions,
    usedOptions,
    retain: () => {},
  };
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

export async function openUnjoined(input: Input, options: ReadOptions, resources: DisposableStack): Promise<Opened> {
  if (input instanceof ConfusionMatrix) return { kind: 'matrix', name: MEMORY_NAME, matrix: input };
  if ((input as Partial<Run> | null)?.matrix instanceof ConfusionMatrix)
    throw createInputError('a run cannot be read again; pass its source or its matrix, or call classificationReport');
  const path = getSourcePath(input);
  if (path !== undefined && getFileStats(path).isDirectory()) return openParts([path], options, resources);
  if (isSource(input) || typeof input !== 'object' || input === null || input instanceof Promise) {
    return openSingleSource(input as Source, options, resources);
  }
  if (isTensor(input))
    return wrapContent(await interpretArrays(MEMORY_NAME, new Map([['', wrapTensor(MEMORY_NAME, input)]]), options));
  if ((await import('./column-sources.js')).isColumnSources(input))
    return openColumns(input as ColumnSources, options, resources);
  return openDocument(MEMORY_NAME, input, options);
}

/** Opens an input as a table of samples or as a counted matrix. Streams are closed with `resources`. */
export async function openInput(input: Input, options: OpenOptions, resources: DisposableStack): Promise<Opened> {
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
  const { files, retain } = predictions;
  return {
    kind: 'table',
    ...joinTables(predictions.table, truth.table, options),
    files,
    retain,
    assumptions: [predictions, truth].flatMap(({ assumptions = [] }) => assumptions),
    usedOptions: [predictions, truth].flatMap(({ usedOptions = [] }) => usedOptions),
  };
}

/** Refuses `records`, `sheet` or `rowAxis` if none of the inputs of a call uses it. */
export function checkFormatOptions(inputs: readonly Opened[], options: ReadOptions): void {
  const usedNames = new Set<string>(inputs.flatMap(({ usedOptions = [] }) => usedOptions));
  if (inputs.some((opened) => opened.kind === 'matrix' && opened.rowAxis)) usedNames.add('rowAxis');
  for (const [name, format] of Object.entries(FORMATS_BY_OPTION)) {
    if (options[name as FormatOptionName] === undefined || usedNames.has(name)) continue;
    throw createOptionError(msg`${referToOption(name)} needs ${format}, and no input is one; remove it`);
  }
}

/** Opens several files as the parts of one table. */
export function openInputs(
  paths: readonly string[],
  options: ReadOptions,
  resources: DisposableStack,
): Promise<Opened> {
  return paths.length === 1 ? openInput(paths[0], options, resources) : openParts(paths, options, resources);
}

import { createInputError, withErrorContext } from '../../core/diagnostics.js';
import { formatList, quoteValue } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import { createColumnTable, createRecordTable, type Fields, isRecord } from '../../io/records.js';
import { pluckCells, type Table } from '../../io/table.js';
import { confusionMatrixFromJSON } from '../../metrics/matrix/from-json.js';
import { buildCountedMatrix, buildTypedMatrix, parseOutcomes } from '../counted/counted-matrix.js';
import type { LabelledGrid } from '../counted/labelled-grid.js';
import type { ReadOptions } from '../read-options.js';
import { createHeaderMatcher, normalizeHeader } from '../schema/column-names.js';
import type { OpenedMatrix } from './open-input.js';

/** The keys under which a list of records is taken for the samples, if the document has other fields. */
const RECORDS_KEY = /^(data|predictions|preds|results|records|rows|samples|examples|instances|items|outputs)$/;
const MAX_SEARCH_DEPTH = 6;

/** The dotted paths of the lists of records in a document. */
export function listRecordPaths(json: unknown, depth = MAX_SEARCH_DEPTH): string[] {
  if (!isRecord(json) || depth === 0) return [];
  return Object.entries(json).flatMap(([key, value]) =>
    Array.isArray(value) && isRecord(value[0])
      ? [key]
      : listRecordPaths(value, depth - 1).map((path) => `${key}.${path}`),
  );
}

/** The value at a dotted path. A key may itself contain dots. */
export function getPathValue(json: unknown, path: string): unknown {
  if (typeof json !== 'object' || json === null) return undefined;
  if (Object.hasOwn(json, path)) return (json as Fields)[path];
  const key = Object.keys(json).find((candidate) => path.startsWith(`${candidate}.`));
  return key === undefined ? undefined : getPathValue((json as Fields)[key], path.slice(key.length + 1));
}

/** The part of a document that `records` names. Of several inputs, only those that have records inside need have it. */
export function selectRecords(name: string, json: unknown, { records }: ReadOptions): object | undefined {
  if (records === undefined) return undefined;
  const value = getPathValue(json, records);
  if (typeof value === 'object' && value !== null) return value;
  const paths = listRecordPaths(json);
  if (paths.length === 0) return undefined;
  throw createInputError(msg`{records} ${quoteValue(records)} is not a list; choose from ${formatList(paths)}`, {
    file: name,
  });
}

function createGrid(name: string, cells: readonly unknown[]): LabelledGrid {
  return { name, cells: cells as unknown[][], locate: (row) => ({ file: name, row: row + 1 }) };
}

function findField(json: Fields, pattern: RegExp): unknown {
  return Object.entries(json).find(([key]) => pattern.test(normalizeHeader(key)))?.[1];
}

function createRowTable(name: string, header: readonly unknown[], rows: readonly unknown[]): Table {
  const row = rows.findIndex((cells) => !Array.isArray(cells) || cells.length !== header.length);
  if (row >= 0)
    throw createInputError(`the row is ${quoteValue(rows[row])}; give it ${header.length} cells`, {
      file: name,
      row: row + 1,
    });
  return createColumnTable(
    name,
    header.map((heading, index) => [String(heading), pluckCells(rows, index)]),
  );
}

/** Columns as arrays, or as pandas writes them: objects of cells by row index. */
function createFieldTable(name: string, json: Fields): Table {
  const entries = Object.entries(json).filter(([, value]) => typeof value === 'object' && value !== null);
  const keys = [...new Set(entries.flatMap(([, value]) => (isRecord(value) ? Object.keys(value) : [])))];
  const toCells = (value: unknown): ArrayLike<unknown> =>
    isRecord(value) ? keys.map((key) => value[key]) : (value as unknown[]);
  return createColumnTable(
    name,
    entries.map(([heading, value]) => [heading, toCells(value)]),
  );
}

/** A labelled block of numbers: `{ row: { column: value } }`, pandas' `split`, or `{ values, rowLabels, columnLabels }`. */
export function parseJsonGrid(name: string, json: unknown): LabelledGrid | undefined {
  const isRows = (value: unknown): value is unknown[][] =>
    Array.isArray(value) && value.length > 0 && value.every(Array.isArray);
  const isValue = (value: unknown): boolean => typeof value === 'number' || value === null;
  const toLabels = (value: unknown): string[] | undefined => (Array.isArray(value) ? value.map(String) : undefined);
  if (isRows(json)) return createGrid(name, json);
  if (!isRecord(json)) return undefined;
  const cells = findField(json, /^(values|data|counts|matrix)$/);
  if (isRows(cells) && cells.every((row) => row.every(isValue))) {
    const labels = toLabels(json.labels);
    return {
      ...createGrid(name, cells),
      rowLabels: toLabels(json.rowLabels ?? json.index) ?? labels,
      columnLabels: toLabels(json.columnLabels ?? json.columns) ?? labels,
    };
  }
  const rows = Object.values(json);
  if (rows.length === 0 || !rows.every((row): row is Fields => isRecord(row) && Object.values(row).every(isValue)))
    return undefined;
  const columnLabels = [...new Set(rows.flatMap(Object.keys))];
  const values = rows.map((row) => columnLabels.map((label) => (Object.hasOwn(row, label) ? row[label] : undefined)));
  return { ...createGrid(name, values), rowLabels: Object.keys(json), columnLabels };
}

/** pandas' `to_dict` puts the columns outside, and a hand-written counter the rows. */
function readNestedCounts(grid: LabelledGrid, options: ReadOptions): OpenedMatrix | undefined {
  const filled = { ...grid, cells: grid.cells.map((row) => Array.from(row, (cell) => cell ?? 0)) };
  return buildCountedMatrix({ ...filled, isAxisAmbiguous: true }, options);
}

function interpretObject(name: string, json: Fields, options: ReadOptions): Table | OpenedMatrix {
  if (json.format === 'confmat-matrix') return { kind: 'matrix', name, matrix: confusionMatrixFromJSON(json) };
  if (Array.isArray(json.mostConfused)) {
    throw createInputError(
      'the file is a report, with no matrix; give the predictions, or what "report --matrix" stores',
    );
  }
  const rankKeys = (value: unknown): number => (isRecord(value) ? createHeaderMatcher(options)(Object.keys(value)) : 0);
  const columns = Object.fromEntries(
    Object.entries(json).filter(([, value]) => typeof value === 'object' && value !== null),
  );
  const values = Object.values(columns);
  const counts = findField(json, /^(counts|matrix|confusionmatrix|cm)$/);
  if (Array.isArray(counts) && Array.isArray(counts[0]) && rankKeys(columns) < 2) {
    return buildTypedMatrix(
      createGrid(name, counts),
      findField(json, /^((display)?labels|classes|(class|target)?names)$/),
      options,
    );
  }
  const outcomes = parseOutcomes(name, Object.entries(isRecord(counts) ? counts : json));
  if (outcomes && rankKeys(columns) < 2) return buildCountedMatrix(outcomes, options) as OpenedMatrix;
  if (Array.isArray(json.columns) && Array.isArray(json.data)) {
    const grid = createHeaderMatcher(options)(json.columns.map(String)) === 0 ? parseJsonGrid(name, json) : undefined;
    return (grid && buildCountedMatrix(grid, options)) ?? createRowTable(name, json.columns, json.data);
  }
  // With fewer than two columns, it is JSON Lines of one line.
  if (rankKeys(json) > rankKeys(columns) && rankKeys(json) === 2) return createRecordTable(name, [json]);
  if (rankKeys(columns) === 2) return createFieldTable(name, json);
  const listKeys = Object.keys(json).filter((key) => Array.isArray(json[key]) && isRecord(json[key][0]));
  const isOnlyField = Object.keys(json).length === 1;
  const conventionalKeys = listKeys.filter((key) => isOnlyField || RECORDS_KEY.test(normalizeHeader(key)));
  const lists = conventionalKeys.map((key) => json[key] as unknown[]);
  const matchingLists = lists.length > 1 ? lists.filter(([first]) => rankKeys(first) === 2) : lists;
  if (matchingLists.length === 1) return createRecordTable(name, matchingLists[0]);
  const hasOnlyRecords = Object.values(json).every(isRecord);
  // The lists of a single record, such as its scores, are not samples.
  const isSample = rankKeys(json) > 0 || (hasOnlyRecords && rankKeys(values[0]) > 0);
  const recordPaths = isSample ? [] : listRecordPaths(json);
  if (recordPaths.length > 0) {
    throw createInputError(msg`cannot infer the list of samples; set {records} to one of ${formatList(recordPaths)}`);
  }
  if (values.length > 0 && values.every(isRecord) && rankKeys(columns) === 0) {
    const grid = rankKeys(values[0]) === 0 ? parseJsonGrid(name, isRecord(counts) ? counts : json) : undefined;
    const matrix = grid && readNestedCounts(grid, options);
    if (matrix) return matrix;
    const holdsRecords = rankKeys(values[0]) > 0 || Object.keys(values[0]).length < values.length;
    if (holdsRecords && hasOnlyRecords) return createRecordTable(name, values);
  }
  return values.length < 2 || values.some((value) => rankKeys(value) === 2)
    ? createRecordTable(name, [json])
    : createFieldTable(name, json);
}

/** What a JSON document holds: samples as records or columns, or a counted matrix. */
export function interpretDocument(name: string, json: unknown, options: ReadOptions): Table | OpenedMatrix {
  return withErrorContext({ file: name }, () => {
    if (!Array.isArray(json))
      return isRecord(json) ? interpretObject(name, json, options) : createRecordTable(name, [json]);
    if (json.length === 0) throw createInputError('the list has 0 rows; check the program that wrote it');
    if (!Array.isArray(json[0])) return createRecordTable(name, json);
    if (typeof json[0][0] === 'string') return createRowTable(name, json[0], json.slice(1));
    return buildTypedMatrix(createGrid(name, json), undefined, options);
  });
}

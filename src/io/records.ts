import { createInputError, type SourceLocation } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';
import { type Column, createBatches, pluckCells, sliceCells, type Table } from './table.js';

export type Fields = Record<string, unknown>;

export function isRecord(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
}

function isNestedCell(cell: unknown): boolean {
  return typeof cell === 'object' && cell !== null;
}

/** Validates records, and appends their new fields to `columns`. */
export function collectColumns(
  records: readonly unknown[],
  columns: Column[],
  locate: (row: number) => SourceLocation,
): void {
  const knownNames = new Set(columns.map(({ name }) => name));
  const orderedNames = [...knownNames];
  for (let row = 0; row < records.length; row++) {
    const record = records[row];
    if (!isRecord(record)) {
      throw createInputError(`${quoteValue(record)} is not a record; write an object with named fields`, locate(row));
    }
    let index = 0;
    for (const name in record) {
      // Records usually list the same fields in the same order, and a comparison is cheaper than a lookup.
      if (name === orderedNames[index++] || knownNames.has(name)) continue;
      knownNames.add(name);
      orderedNames.push(name);
      const firstValue = records.slice(row, row + 100).find((other) => (other as Fields)?.[name] != null) as Fields;
      columns.push({ name, isNested: isNestedCell(firstValue?.[name]) });
    }
  }
}

export function createRecordTable(name: string, records: readonly unknown[]): Table {
  const locate = (row: number): SourceLocation => ({ file: name, row: row + 1 });
  const columns: Column[] = [];
  collectColumns(records, columns, locate);
  const getCells = (columnName: string, start: number, end: number): unknown[] =>
    pluckCells(records.slice(start, end), columnName);
  return {
    name,
    format: 'records',
    columns,
    rowCount: records.length,
    readBatches: () => createBatches(records.length, getCells, locate),
  };
}

/** A table of columns in memory. Only the columns that are read need be of one length. */
export function createColumnTable(
  name: string,
  columns: readonly (readonly [name: string, cells: ArrayLike<unknown>])[],
  locate: (row: number) => SourceLocation = (row) => ({ file: name, row: row + 1 }),
): Table {
  const cellsByName = new Map(columns);
  const getLength = (columnName: string): number => cellsByName.get(columnName)?.length ?? 0;
  return {
    name,
    format: 'columns',
    columns: columns.map(([columnName, cells]) => ({ name: columnName, isNested: isNestedCell(cells[0]) })),
    readBatches(columnNames) {
      const [firstName] = columnNames;
      const otherName = [...columnNames].find((columnName) => getLength(columnName) !== getLength(firstName));
      if (otherName !== undefined) {
        const [first, other] = [firstName, otherName].map((key) => `${quoteValue(key)} has ${getLength(key)}`);
        throw createInputError(`${first} entries and ${other}; give each one entry per sample`, { file: name });
      }
      const getCells = (columnName: string, start: number, end: number): ArrayLike<unknown> =>
        sliceCells(cellsByName.get(columnName) ?? [], start, end);
      return createBatches(getLength(firstName), getCells, locate);
    },
  };
}

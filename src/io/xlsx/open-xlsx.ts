import { setImmediate } from 'node:timers/promises';
import { ConfmatError, createInputError, type SourceLocation } from '../../core/diagnostics.js';
import { formatList, quoteValue } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import { throwUnknownValue } from '../../core/options.js';
import { findHeader, MAX_HEADER_LINE } from '../find-header.js';
import { BATCH_ROWS, type Batch, type CellOptions, type CellSource, pluckCells } from '../table.js';
import type { Archive } from './parse-part.js';
import { readWorkbook, UNCALCULATED_CELL } from './read-workbook.js';

type SheetOptions = CellOptions & { sheet?: string | undefined };

interface Worksheet {
  name: string;
  rows: string[][];
}

const ROWS_PER_EVENT_LOOP_TURN = 16 * BATCH_ROWS;

function checkCalculated(cells: readonly unknown[], locate: (index: number) => SourceLocation): void {
  const index = cells.indexOf(UNCALCULATED_CELL);
  if (index < 0) return;
  throw createInputError(
    'a formula has no stored result; open and save the workbook in a spreadsheet program, or write values',
    locate(index),
  );
}

function openWorksheet({ name: file, signal }: Archive, { name, rows }: Worksheet, options: CellOptions): CellSource {
  const { index, rank } = findHeader(rows.slice(0, MAX_HEADER_LINE), options.matchHeader);
  const header = rows[index] ?? [];
  const locate = (row: number): SourceLocation => ({ file, row: row + 1 });
  const isHeader = (cells: string[]): boolean =>
    cells.length === header.length && cells.every((cell, i) => cell === header[i]);
  const isRecord = (cells: string[]): boolean =>
    cells.length > 0 ? !isHeader(cells) : options.keepsEmptyRows === true && header.length === 2;

  const createBatch = (start: number): Batch => {
    const rowIndices = rows.slice(start, start + BATCH_ROWS).flatMap((cells, i) => (isRecord(cells) ? start + i : []));
    const records = rowIndices.map((row) => rows[row]);
    const locateRecord = (row: number): SourceLocation => locate(rowIndices[row]);
    const pluckColumn = (columnName: string): unknown[] => pluckCells(records, header.indexOf(columnName));
    return {
      length: records.length,
      locate: locateRecord,
      getCells(columnName) {
        const cells = pluckColumn(columnName);
        checkCalculated(cells, locateRecord);
        return cells;
      },
      getDisplayCells: (columnName) => pluckColumn(columnName).map((cell) => (cell === UNCALCULATED_CELL ? '' : cell)),
    };
  };

  return {
    table: {
      name: file,
      format: `xlsx, sheet ${quoteValue(name)}, header in row ${index + 1}`,
      columns: header.map((columnName) => ({ name: columnName })),
      async *readBatches() {
        for (let offset = 0; index + 1 + offset < rows.length; offset += BATCH_ROWS) {
          if (offset % ROWS_PER_EVENT_LOOP_TURN === 0) await setImmediate();
          signal?.throwIfAborted();
          yield createBatch(index + 1 + offset);
        }
      },
    },
    headerRank: rank,
    firstRows: rows.slice(index + 1, index + 1 + MAX_HEADER_LINE).filter(isRecord),
    async readGrid(maxRows) {
      if (rows.length > maxRows) return undefined;
      for (const [row, cells] of rows.entries()) checkCalculated(cells, () => locate(row));
      return { name: file, rows, locate };
    },
  };
}

/** The worksheet that `sheet` names, or else every visible one that has cells. */
async function readWorksheets(archive: Archive, sheet: string | undefined): Promise<Worksheet[]> {
  const { sheets, readRows } = await readWorkbook(archive);
  const names = sheets.map(({ name }) => name);
  if (sheet !== undefined && !names.includes(sheet)) throwUnknownValue(msg`{sheet}`, sheet, names);
  const worksheets: Worksheet[] = [];
  for (const entry of sheets.filter(({ name, isHidden }) => (sheet === undefined ? !isHidden : name === sheet))) {
    const rows = await readRows(entry);
    if (rows.length > 0) worksheets.push({ name: entry.name, rows });
  }
  if (worksheets.length > 0) return worksheets;
  const subject = sheet === undefined ? 'every visible worksheet' : `worksheet ${quoteValue(sheet)}`;
  throw createInputError(msg`${subject} is empty; set {sheet} to one with data (found ${formatList(names)})`, {
    file: archive.name,
  });
}

/** The named worksheet; else the only visible one with cells, or the only visible one with a certain header. */
export async function openXlsx(archive: Archive, options: SheetOptions): Promise<CellSource> {
  const file = archive.name;
  const worksheets = await readWorksheets(archive, options.sheet).catch((cause: Error) => {
    archive.signal?.throwIfAborted();
    if (cause instanceof ConfmatError) throw cause;
    const detail = quoteValue(cause.message);
    throw createInputError(`the workbook cannot be read (${detail}); save it again, or as "CSV UTF-8"`, { file });
  });
  const sources = worksheets.map((worksheet) => openWorksheet(archive, worksheet, options));
  const candidates = sources.length === 1 ? sources : sources.filter(({ headerRank }) => headerRank === 2);
  if (candidates.length === 1) return candidates[0];
  const names = formatList(worksheets.map(({ name }) => name));
  throw createInputError(msg`cannot infer the worksheet from ${names}; set {sheet}`, { file });
}

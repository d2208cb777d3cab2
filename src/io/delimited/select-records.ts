import { normalizeCell, trimRow } from '../../core/cell.js';
import { createInputError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { type Batch, pluckCells } from '../table.js';
import type { Dialect, RowBatch } from './parse-rows.js';

export interface RecordLayout extends Dialect {
  /** As parsed, with an empty name in front if the rows start with row names. */
  header: readonly string[];
  keepsEmptyRows?: boolean | undefined;
}

const RULE_CHARACTERS = /^[-+:=|\s\u2500-\u257f]+$/;
/** As psql, MySQL, SQL Server and pandas print it below a table. */
const ROW_COUNT_FOOTER = /^[([]?\d+ rows?( affected| in set.*| x \d+ columns)?[)\]]?$/i;
/** A cell that ends in a character with this code or a lower one, such as a space or a dash, may not be data. */
const LAST_SUSPECT_CHARACTER = 0x2d;
const COLON = 0x3a;

/** A horizontal rule, as Markdown and database clients draw it. */
export function isRule(cells: readonly string[], { delimiter }: Dialect): boolean {
  const text = cells.join('');
  const isDrawnTable = cells.length === 1 || '|│ '.includes(delimiter);
  return isDrawnTable && RULE_CHARACTERS.test(text) && /[-=\u2500\u2550]{3}|:-|-:/.test(text);
}

/** Whether a quoted cell of free text encloses lines that are each a complete record. */
function enclosesRecords(cells: readonly string[], { delimiter }: Dialect, usedIndices: readonly number[]): boolean {
  if (!cells.some((cell, index) => !usedIndices.includes(index) && cell.includes('\n'))) return false;
  const lines = cells.join(delimiter).split('\n');
  // Prose has commas, but with spaces after them.
  const hasValues = (fields: string[]): boolean =>
    delimiter === '\t' || usedIndices.every((index) => /^\S+$/.test(fields[index]));
  return lines
    .map((line) => line.split(delimiter))
    .every((fields) => fields.length === cells.length && hasValues(fields));
}

/**
 * Returns a function from parsed rows to records. It drops blank rows, rules, footers and the header, which repeats
 * where files were concatenated. Each row is judged alone, so neither row order nor batch size matters.
 */
export function createRecordSelector(layout: RecordLayout, columnNames: readonly string[]): (batch: RowBatch) => Batch {
  const { header } = layout;
  const names = trimRow(header);
  const usedIndices = columnNames.map((name) => names.indexOf(name));
  const probeIndex = Math.max(0, ...usedIndices);
  const headerText = names.filter(Boolean).join('\n');
  // sqlcmd and sqlite3 underline each name to at least its length.
  const isUnderline = (cells: string[]): boolean =>
    cells.every((cell, index) => /^-{4,}$/.test(cell) && cell.length >= (names[index] ?? '').length);

  const isRecord = ({ rows, locate }: RowBatch, row: number): boolean => {
    const cells = trimRow(rows[row]);
    if (cells.length === 0) return layout.keepsEmptyRows === true && names.length === 2 && rows[row].length >= 2;
    if (isRule(cells, layout) || isUnderline(cells)) return false;
    if (cells.filter(Boolean).join('\n').replace(/^#\n/, '') === headerText) return false;
    if (ROW_COUNT_FOOTER.test(cells.join(' '))) return false;
    if (rows[row].length >= names.length && cells.length <= header.length) return true;
    const remedy = cells.length > names.length ? 'quote any cell that holds the delimiter' : 'complete or delete it';
    throw createInputError(
      `the row has ${rows[row].length} of the header's ${names.length} cells; ${remedy}`,
      locate(row),
    );
  };

  const findSkippedRows = (batch: RowBatch): Set<number> => {
    const { rows } = batch;
    const skippedRows = new Set<number>();
    const probeName = header[probeIndex];
    for (let row = 0; row < rows.length; row++) {
      // One cell clears most rows.
      const cells = rows[row];
      const cell = cells.length === header.length ? cells[probeIndex] : '';
      const lastCharacter = cell.length > 0 ? cell.charCodeAt(cell.length - 1) : 0;
      if (lastCharacter > LAST_SUSPECT_CHARACTER && lastCharacter !== COLON && cell !== probeName) continue;
      if (!isRecord(batch, row)) skippedRows.add(row);
    }
    return skippedRows;
  };

  return (batch) => {
    const skippedRows = findSkippedRows(batch);
    const mayHaveStrayQuotes = batch.hasMultilineRow && layout.quotes === undefined;
    const strayRow = mayHaveStrayQuotes
      ? batch.rows.findIndex((cells) => enclosesRecords(cells, layout, usedIndices))
      : -1;
    if (strayRow >= 0) {
      throw createInputError(
        msg`a quoted cell encloses lines that look like records; set {quotes:false} if they are, or {quotes:true} if they are text`,
        batch.locate(strayRow),
      );
    }
    const keptRows = skippedRows.size > 0 ? [...batch.rows.keys()].filter((row) => !skippedRows.has(row)) : undefined;
    const records = keptRows?.map((row) => batch.rows[row]) ?? batch.rows;
    return {
      length: records.length,
      getCells: (name) => pluckCells(records, names.indexOf(name)),
      locate: (row) => batch.locate(keptRows?.[row] ?? row),
    };
  };
}

/** Whether each row starts with a row name that has no heading, as R's `write.table` and pandas' `print` give. */
export function hasRowNames(header: readonly string[], rows: readonly string[][]): boolean {
  const records = rows.filter((cells) => trimRow(cells).length > 0 && !ROW_COUNT_FOOTER.test(cells.join(' ')));
  return (
    records.every((cells) => cells.length === header.length + 1) &&
    records.some((cells) => normalizeCell(cells[header.length]) !== '') &&
    new Set(records.map(([first]) => first)).size === records.length
  );
}

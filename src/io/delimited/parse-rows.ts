import type * as Papa from 'papaparse';
import { createInputError, type SourceLocation } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { BATCH_ROWS } from '../table.js';
import { checkRecordLength, countLineBreaks, type TextSource } from '../text.js';

export interface Dialect {
  /** A space stands for any run of spaces. */
  delimiter: string;
  /** False treats quote characters as text. */
  quotes?: boolean;
}

export interface RowBatch {
  rows: string[][];
  /** Whether a quoted cell in it has a line break. */
  hasMultilineRow: boolean;
  locate(row: number): SourceLocation;
}

function parseText(text: string, dialect: Dialect, hasMore: boolean, maxRows = 0): Papa.ParseResult<string[]> {
  const { Parser } = require('papaparse') as typeof Papa;
  const { delimiter, quotes } = dialect;
  // Decoded text never contains NUL. Papa Parse's fast mode uses String.split, and is the slower one.
  const quoteChar = quotes === false ? '\0' : '"';
  const parser = new Parser({ delimiter, quoteChar, newline: '\n', fastMode: false, preview: maxRows });
  const result: Papa.ParseResult<string[]> = parser.parse(text, 0, hasMore);
  if (delimiter === ' ') result.data = result.data.map((cells) => cells.filter(Boolean));
  return result;
}

/** The rows of a short text. Quotes are not validated. */
export function splitRows(text: string, dialect: Dialect): string[][] {
  return parseText(text, dialect, false).data;
}

/** The row that starts on each line. A line inside a quoted cell has none; an unclosed quote ends with its line. */
export function splitRowsByLine(lines: readonly string[], dialect: Dialect): string[][] {
  const rows: string[][] = [];
  while (rows.length < lines.length) {
    const single = parseText(lines[rows.length], dialect, false);
    const multiline =
      single.errors.length > 0 ? parseText(lines.slice(rows.length).join('\n'), dialect, false, 1) : undefined;
    const [cells = []] = (multiline?.errors.length === 0 ? multiline : single).data;
    rows.push(cells, ...Array.from({ length: countLineBreaks(cells.join('')) }, () => []));
  }
  return rows;
}

function getLineOffsets(rows: readonly string[][]): number[] {
  const offsets = [0];
  for (const cells of rows) offsets.push(offsets[offsets.length - 1] + 1 + countLineBreaks(cells.join('')));
  return offsets;
}

/** Parses text as it arrives, after its first `skippedLines` lines. */
export async function* parseRows(source: TextSource, dialect: Dialect, skippedLines: number): AsyncGenerator<RowBatch> {
  const file = source.name;
  let pending = '';
  let line = 1;

  const parseBatch = (hasMore: boolean): RowBatch => {
    const { data: rows, errors, meta } = parseText(pending, dialect, hasMore, BATCH_ROWS);
    const firstLine = line;
    const hasQuote = pending.slice(0, meta.cursor).includes('"');
    const lineCount = hasQuote ? countLineBreaks(pending, meta.cursor) : rows.length;
    const hasMultilineRow = hasQuote && lineCount > rows.length - Number(!hasMore);
    let lineOffsets: number[] | undefined;
    const locate = (row: number): SourceLocation => {
      if (hasMultilineRow) lineOffsets ??= getLineOffsets(rows);
      return { file, line: firstLine + (lineOffsets?.[row] ?? row) };
    };
    // An error in the incomplete last row may be only the end of the chunk.
    const error = errors.find(({ row = 0 }) => !hasMore || row < rows.length);
    if (error) {
      throw createInputError(
        msg`a quote is not closed; close it and double any quote inside the cell, or if quotes are ordinary text, set {quotes:false}`,
        locate(error.row ?? 0),
      );
    }
    line += lineCount;
    pending = pending.slice(meta.cursor);
    return { rows, hasMultilineRow, locate };
  };

  function* parsePending(hasMore: boolean): Generator<RowBatch> {
    for (let isFull = true; isFull;) {
      const batch = parseBatch(hasMore);
      isFull = batch.rows.length === BATCH_ROWS;
      yield batch;
    }
  }

  let incompleteLength = 0;
  for await (const chunk of source.readChunks()) {
    pending += chunk;
    for (; line <= skippedLines && pending.includes('\n'); line++) pending = pending.slice(pending.indexOf('\n') + 1);
    // A long row is parsed again only when it has doubled, which keeps the time linear.
    if (line > skippedLines && pending.length >= 2 * incompleteLength) {
      yield* parsePending(true);
      incompleteLength = pending.length;
      checkRecordLength({ file, line }, incompleteLength);
    }
  }
  if (line > skippedLines) yield* parsePending(false);
}

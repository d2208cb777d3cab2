import type stringWidth from 'string-width';
import { createLimitError } from '../../core/diagnostics.js';
import { escapeControlCharacters } from '../../core/format-value.js';
import { MAX_JSON_LENGTH } from '../../core/limits.js';
import { msg } from '../../core/message.js';
import type { ReportDocument, TextTable } from '../document.js';

export function toSingleLine(text: string): string {
  return escapeControlCharacters(text.replace(/\r\n|[\n\r\t]/g, ' '));
}

/** In terminal columns, of which a Chinese character takes two. */
function measureWidth(text: string): number {
  return /^[ -~]*$/.test(text)
    ? text.length
    : (require('./string-width.js') as { default: typeof stringWidth }).default(text);
}

export interface AlignedTable {
  header: string[];
  sections: string[][][];
  widths: number[];
}

/** Escaped cells, padded to their column's width: text to the left, numbers to the right. */
export function alignTable(
  { header, textColumns, sections }: TextTable,
  escapeText: (text: string) => string,
  styleNumber = (text: string, _isBold: boolean): string => text,
): AlignedTable {
  const head = header.map(escapeText);
  const bodies = sections.map(({ rows, bold }) =>
    rows.map((row, i) =>
      row.map((cell, k) => (k < textColumns ? escapeText(cell) : styleNumber(cell, bold?.[i][k] ?? false))),
    ),
  );
  const rows = bodies.flat();
  const widths = head.map((heading, k) =>
    rows.reduce((max, row) => Math.max(max, measureWidth(row[k])), measureWidth(heading)),
  );
  if (rows.length * widths.reduce((total, width) => total + width + 3, 0) > MAX_JSON_LENGTH)
    throw createLimitError(msg`the table is too large to align; set {format} to csv or json`);
  const padRow = (row: string[]): string[] =>
    row.map((cell, k) => {
      const padding = ' '.repeat(widths[k] - measureWidth(cell));
      return k < textColumns ? cell + padding : padding + cell;
    });
  return { header: padRow(head), sections: bodies.map((body) => body.map(padRow)), widths };
}

/** The notes, and then the warnings. */
export function listRemarks({ notes, warnings }: Pick<ReportDocument, 'notes' | 'warnings'>): string[] {
  return [...notes, ...warnings.map((warning) => `warning: ${warning}`)];
}

import type stringWidth from 'string-width';
import { createLimitError } from '../../core/diagnostics.js';
import { escapeControlCharacters } from '../../core/format-value.js';
import { MAX_JSON_LENGTH } from '../../core/limits.js';
import { msg } from '../../core/message.js';
import type { Cell, Column, NoteBlock, Row } from '../document.js';
import type { Strings } from '../phrases.js';

export function toSingleLine(text: string): string {
  return escapeControlCharacters(text.replace(/\r\n|[\n\r\t]/g, ' '));
}

/** In terminal columns, of which a Chinese character takes two. */
export function measureWidth(text: string): number {
  return /^[ -~±…≥≤→]*$/.test(text)
    ? text.length
    : (require('./string-width.js') as { default: typeof stringWidth }).default(text);
}

/** The width of each column of a grid of text. */
export function measureColumns(grid: readonly (readonly string[])[]): number[] {
  const widths = grid[0].map((_, k) => grid.reduce((max, row) => Math.max(max, measureWidth(row[k])), 0));
  if (grid.length * widths.reduce((total, width) => total + width + 3, 0) > MAX_JSON_LENGTH)
    throw createLimitError(msg`the table is too large to align; set {format} to csv or json`);
  return widths;
}

/** Text is aligned left, and numbers right. */
export function padText(text: string, width: number, { isText }: Pick<Column, 'isText'>): string {
  const padding = ' '.repeat(Math.max(0, width - measureWidth(text)));
  return isText ? text + padding : padding + text;
}

/** What follows a cell's value: its interval, deviation or annotation. */
export function formatSuffix({ interval, deviation, annotation }: Cell): string {
  if (interval) return ` [${interval.join(', ')}]`;
  if (deviation) return ` ± ${deviation}`;
  return annotation ? ` (${annotation})` : '';
}

export function formatNote({ level, text }: NoteBlock, strings: Strings): string {
  return level === 'warning' ? strings.warning + strings.colon + text : text;
}

/** Whether a rule separates this row from the one before. */
export function startsRowKind(rows: readonly Row[], index: number): boolean {
  return index > 0 && rows[index].kind !== rows[index - 1].kind;
}

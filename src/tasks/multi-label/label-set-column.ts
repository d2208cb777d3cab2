import { isMissingCell, normalizeCell, parseNumberCell } from '../../core/cell.js';
import { detachString } from '../../core/detach-string.js';
import { createInputError, type SourceLocation } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { checkTextLength } from '../../core/limits.js';
import { LITERAL_START, parseLiteral } from '../../core/literal.js';
import { isList } from '../../core/tensor.js';
import { type ColumnRef, describeColumn } from '../model-columns.js';
import type { EncodedBatch } from '../task.js';

/** A distinct cell of a column of label sets. */
export interface SetCell {
  /** Labels or indicators. Delimited text is so far split only at bars. */
  entries: string[];
  isDelimited: boolean;
  /** An empty cell, as opposed to an empty list. */
  isMissing: boolean;
  /** Where it first occurs. */
  location: SourceLocation;
}

export function parseIndicator(text: string): number {
  if (/^(true|yes)$/i.test(text)) return 1;
  return /^(false|no)$/i.test(text) ? 0 : parseNumberCell(text);
}

function listEntries(cell: unknown, location: SourceLocation): string[] {
  let value = cell instanceof Set ? [...cell] : (cell ?? []);
  if (typeof value === 'string') value = LITERAL_START.test(value) ? (parseLiteral(value) as object) : value.split('|');
  const items = isList(value) ? Array.from(value) : [value];
  if (items.some((item) => item === undefined || typeof item === 'object')) {
    throw createInputError(`${quoteValue(cell)} is not a list of labels; write it as ["a", "b"] or a|b`, location);
  }
  return items.map((item) => normalizeCell(String(item))).filter(Boolean);
}

/** Encodes a column of label sets, or a set of indicator columns. Equal cells are parsed and stored once. */
export class LabelSetColumn {
  /** By code. */
  readonly cells: SetCell[] = [];
  private readonly codesByKey = new Map<string, number>();
  private readonly internedEntries = new Map<string, string>();

  constructor(
    readonly ref: ColumnRef,
    private readonly allowsMissing: boolean,
  ) {}

  encode(batch: EncodedBatch): Uint32Array {
    const cells = batch.getCells(this.ref);
    const codes = new Uint32Array(batch.length);
    for (let row = 0; row < codes.length; row++) {
      const cell = cells[row];
      const items = cell instanceof Set ? [...cell] : cell;
      const key = isList(items) ? `${(items as unknown[]).join('\0')}\0${items.length}` : String(cell ?? '');
      codes[row] = this.codesByKey.get(key) ?? this.addCell(key, cell, batch.locate(row));
    }
    return codes;
  }

  private addCell(key: string, cell: unknown, location: SourceLocation): number {
    const { parts } = this.ref;
    const isMissing = parts ? (cell as unknown[]).some(isMissingCell) : isMissingCell(cell);
    const entries = parts
      ? (cell as unknown[]).map((value) => String(value ?? '').trim())
      : listEntries(isMissing ? [] : cell, location);
    const isValid = (text: string): boolean =>
      [0, 1].includes(parseIndicator(text)) || (isMissing && this.allowsMissing);
    const invalidIndex = parts ? entries.findIndex((text) => !isValid(text)) : -1;
    if (parts && invalidIndex >= 0) {
      const title = describeColumn(parts[invalidIndex]);
      throw createInputError(
        `${title} has ${quoteValue(entries[invalidIndex])}, which is not an indicator; write 0 or 1`,
        location,
      );
    }
    const isDelimited = typeof cell === 'string' && !LITERAL_START.test(cell);
    const intern = (entry: string): string =>
      this.internedEntries.getOrInsertComputed(entry, () => detachString(entry));
    this.codesByKey.set(detachString(key), this.cells.length);
    return this.cells.push({ entries: entries.map(intern), isDelimited, isMissing, location }) - 1;
  }
}

/** Splits delimited text at semicolons if no cell has a bar, and at commas if none has either. */
export function applyDelimiter(cells: readonly SetCell[]): void {
  const textCells = cells.filter(({ isDelimited, entries }) => isDelimited && entries.length > 0);
  const hasBars = textCells.some(({ entries }) => entries.length > 1);
  const delimiter = hasBars
    ? undefined
    : [';', ','].find((mark) => textCells.some(({ entries }) => entries[0].includes(mark)));
  if (delimiter)
    for (const cell of textCells) cell.entries = cell.entries[0].split(delimiter).map(normalizeCell).filter(Boolean);
  for (const { entries } of cells) for (const entry of entries) checkTextLength(entry, 'a label');
}

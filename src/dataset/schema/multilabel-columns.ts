import { detachString } from '../../core/detach-string.js';
import { createInputError, type SourceLocation } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { isList } from '../../core/tensor.js';
import { normalizeCell, parseNumberCell } from '../../io/cell.js';
import { LITERAL_START, parseLiteral } from '../../io/literal.js';
import { type Batch, getColumnNames, type Table } from '../../io/table.js';
import { checkScoreCount } from '../../metrics/curves/validate-scores.js';
import { type ReadOptions, toList } from '../read-options.js';
import { GrowableArray } from '../scan/growable-array.js';
import { findHeadingPairs, matchPattern } from './column-names.js';
import { type ColumnRef, createColumnRef, findColumn, getCells, resolveColumn } from './column-ref.js';
import { getDistinctParts, getHeadingClass } from './score-columns.js';

type SetRole = 'true' | 'pred' | 'score';

/** One column of lists, or a column for each of `names`. */
export interface ColumnSet {
  columns: ColumnRef[];
  names?: string[];
}

/** Headings such as `true_cat` and `true_dog`, each with its label. */
function findColumnFamily(headings: readonly string[], role: SetRole): [heading: string, name: string][] {
  const pairs = findHeadingPairs(headings);
  if (role === 'pred' || (role === 'true' && pairs.length > 1)) return pairs.map((pair) => [pair[role], pair.subject]);
  return headings.flatMap((heading): [string, string][] => {
    const name =
      role === 'score' ? getHeadingClass(heading) : /^(?:y_)?(?:true|gold|actual|label)_(.+)$/i.exec(heading)?.[1];
    return name === undefined ? [] : [[heading, name]];
  });
}

export function findColumnSet(table: Table, role: SetRole, options: ReadOptions): ColumnSet | undefined {
  const headings = getColumnNames(table);
  const stated = toList(options[role]).flatMap((name) => (headings.includes(name) ? name : name.split(',')));
  const createSet = (pairs: [heading: string, name: string][]): ColumnSet => ({
    columns: pairs.map(([heading]) => createColumnRef(table, heading)),
    names: pairs.map(([, name]) => name),
  });
  const matches = stated.length === 1 && stated[0].includes('*') ? matchPattern(headings, stated[0]) : [];
  if (matches.length > 0) return createSet(matches);
  if (stated.length > 1)
    return {
      columns: stated.map((name) => resolveColumn(table, role, name)),
      names: getDistinctParts(stated),
    };
  const family = stated.length > 0 ? [] : findColumnFamily(headings, role);
  if (family.length > 1) return createSet(family);
  const column = findColumn(table, role, stated[0]);
  return column && { columns: [column] };
}

/** @param delimiter Of text that is not a list literal. */
function splitCell(cell: unknown, delimiter: RegExp | string, location: () => SourceLocation): string[] {
  const text = typeof cell === 'string' ? cell.trim() : undefined;
  const value = text && LITERAL_START.test(text) ? parseLiteral(text) : (text?.split(delimiter) ?? cell ?? []);
  const items = isList(value) ? Array.from(value) : [value];
  if (items.some((item) => item === undefined || typeof item === 'object'))
    throw createInputError(`${quoteValue(cell)} is not a list of labels; write it as ["a", "b"] or a|b`, location());
  return items.map((item) => normalizeCell(String(item))).filter(Boolean);
}

export function parseIndicator(text: string): number {
  return /^(true|yes)$/i.test(text) ? 1 : /^(false|no)$/i.test(text) ? 0 : parseNumberCell(text);
}

/** Reads the entries of each row's label set. Equal rows are parsed and stored once. */
export class LabelSetReader {
  readonly distinctRows: string[][] = [];
  /** For each row, its index in `distinctRows`. */
  readonly codes = new GrowableArray(Uint32Array);
  /** The indices in `distinctRows` of delimited text, which so far is split only at bars. */
  readonly textRows: number[] = [];
  private readonly entries = new Map<string, string>();
  private readonly codeByKey = new Map<string, number>();

  constructor(readonly set: ColumnSet) {}

  read(batch: Batch): void {
    const { columns, names } = this.set;
    const cells = columns.map((ref) => getCells(batch, ref));
    const internEntry = (entry: string): string => this.entries.getOrInsertComputed(entry, () => detachString(entry));
    const start = this.codes.extend(batch.length);
    for (let row = 0; row < batch.length; row++) {
      const cell = names ? cells.map((column) => column[row]) : cells[0][row];
      const key = Array.isArray(cell) ? `${cell.join('\0')}\0` : String(cell ?? '');
      let code = this.codeByKey.get(key);
      if (code === undefined) {
        const entries = names
          ? (cell as unknown[]).map((value) => String(value ?? '').trim())
          : splitCell(cell, '|', () => batch.locate(row));
        if (typeof cell === 'string' && !LITERAL_START.test(cell)) this.textRows.push(this.distinctRows.length);
        const invalid = names && entries.find((text) => ![0, 1].includes(parseIndicator(text)));
        if (invalid !== undefined)
          throw createInputError(`${quoteValue(invalid)} is not an indicator of 0 or 1; correct it`, batch.locate(row));
        code = this.distinctRows.push(entries.map(internEntry)) - 1;
        this.codeByKey.set(detachString(key), code);
      }
      this.codes.values[start + row] = code;
    }
  }
}

/** Splits delimited text at semicolons if no cell has a bar, and at commas if none has either. */
export function applyDelimiter(readers: readonly LabelSetReader[]): void {
  const rows = readers.flatMap(({ textRows, distinctRows }) => textRows.map((index) => distinctRows[index]));
  const delimiter = rows.some(({ length }) => length > 1)
    ? undefined
    : [';', ','].find((mark) => rows.some(([text]) => text?.includes(mark)));
  for (const row of delimiter ? rows : [])
    row.splice(
      0,
      1,
      ...(row[0] ?? '')
        .split(delimiter as string)
        .map(normalizeCell)
        .filter(Boolean),
    );
}

/** Reads a column of scores for each label, from several columns or from one of lists. */
export class LabelScoreReader {
  readonly columns: GrowableArray<Float64Array<ArrayBuffer>>[] = [];

  constructor(readonly set: ColumnSet) {}

  read(batch: Batch): void {
    let cells = this.set.columns.map((ref) => getCells(batch, ref));
    if (!this.set.names && batch.length > 0) {
      const lists = Array.from(cells[0], (cell, row) => splitCell(cell, /[|;,]/, () => batch.locate(row)));
      const width = this.columns.length || lists[0].length;
      const row = lists.findIndex(({ length }) => length !== width || length === 0);
      if (row >= 0)
        throw createInputError(
          `the row has ${lists[row].length} scores; give each row one for each label`,
          batch.locate(row),
        );
      cells = Array.from({ length: width }, (_, k) => lists.map((list) => list[k]));
    }
    for (const [k, column] of batch.length > 0 ? cells.entries() : []) {
      this.columns[k] ??= new GrowableArray(Float64Array);
      const start = this.columns[k].extend(batch.length);
      checkScoreCount(cells.length * (start + batch.length));
      for (let row = 0; row < batch.length; row++) {
        const score = parseNumberCell(column[row]);
        if (!Number.isFinite(score))
          throw createInputError(`${quoteValue(column[row])} is not a score; correct it`, batch.locate(row));
        this.columns[k].values[start + row] = score;
      }
    }
  }
}

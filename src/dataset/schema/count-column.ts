import { type ConfmatError, createInputError, emitWarning } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import { parseNumberCell } from '../../io/cell.js';
import { getColumnNames, type Table } from '../../io/table.js';
import type { ReadOptions } from '../read-options.js';
import { isConventionalName, normalizeHeader } from './column-names.js';
import { type ColumnRef, createColumnRef, getCells } from './column-ref.js';
import { listSchemaColumns, type Schema } from './schema.js';

const COUNT_NAME = /^(counts?|countstar|count1|cnt|freq|frequency|n|数量|计数|频数)$/;
/** pandas' names for the size of a group, and names that may also be features. */
const POSSIBLE_COUNT_NAME = /^(size|0|proportion|total|support|weights?|权重)$/;
const KEY_NAME = /^(|unnamed\d+|1|index|idx|level\d|rows?|fold|epoch|step|seed|split|run|year|.*id)$/;
/** A table with more rows is taken for one of samples. */
const MAX_COUNTED_ROWS = 5_000_000;

interface ColumnProfile {
  values: Set<string>;
  areCounts: boolean;
}

function listUnusedHeadings(table: Table, schema: Schema): string[] {
  const usedHeadings = new Set(listSchemaColumns(schema).map(({ column }) => column));
  return getColumnNames(table).filter((heading) => !usedHeadings.has(heading));
}

function isKeyName(heading: string): boolean {
  return KEY_NAME.test(normalizeHeader(heading));
}

/** The column of counts, if it is named as one and is the only column without a role. */
export function findCountColumnByName(table: Table, schema: Schema): ColumnRef | undefined {
  const headings = listUnusedHeadings(table, schema).filter((heading) => !/^(|Unnamed: \d+|\.\.\.1)$/.test(heading));
  const isCount = headings.length === 1 && COUNT_NAME.test(normalizeHeader(headings[0]));
  return isCount ? createColumnRef(table, headings[0]) : undefined;
}

/** Profiles columns. Undefined as soon as two rows agree in all of `keyRefs`, which `GROUP BY` never gives. */
async function profileDistinctRows(
  table: Table,
  keyRefs: readonly ColumnRef[],
  headings: readonly string[],
): Promise<{ rowCount: number; profiles: ColumnProfile[] } | undefined> {
  const keys = new Set<string>();
  const profiles = headings.map((): ColumnProfile => ({ values: new Set(), areCounts: true }));
  for await (const batch of table.readBatches(new Set([...keyRefs.map(({ column }) => column), ...headings]))) {
    const keyColumns = keyRefs.map((ref) => getCells(batch, ref));
    for (let row = 0; row < batch.length; row++) {
      const key = keyColumns.map((cells) => String(cells[row])).join('\n');
      if (keys.has(key) || keys.size === MAX_COUNTED_ROWS) return undefined;
      keys.add(key);
    }
    for (const [i, profile] of profiles.entries()) {
      for (const cell of Array.from(batch.getCells(headings[i]))) {
        const number = typeof cell === 'boolean' ? Number.NaN : parseNumberCell(cell);
        profile.values.add(String(cell));
        profile.areCounts &&= Number.isInteger(number) && number >= 0;
      }
    }
  }
  return { rowCount: keys.size, profiles };
}

/** Whether the values are neither flags nor row numbers. */
function mayBeCounts({ values, areCounts }: ColumnProfile, rowCount: number): boolean {
  const numbers = [...values].map(parseNumberCell).sort((a, b) => a - b);
  const range = numbers[numbers.length - 1] - numbers[0];
  return (
    areCounts &&
    numbers[numbers.length - 1] > 1 &&
    !(values.size === rowCount && range === rowCount - 1 && numbers[0] <= 1)
  );
}

function createCountError({ name }: Table, heading: string): ConfmatError {
  return createInputError(
    msg`the column ${quoteValue(heading)} may hold each row's count; set {weight} to it if so, or else {weight:false}`,
    { file: name },
  );
}

/**
 * Finds the column of counts by the table's structure: grouped rows are distinct in their keys.
 * @param mayBeGrouped False if a scan has shown that some pair of labels repeats.
 */
export async function findCountColumn(
  table: Table,
  schema: Schema,
  options: ReadOptions,
  mayBeGrouped: boolean,
): Promise<ColumnRef | undefined> {
  const headings = listUnusedHeadings(table, schema);
  const findByName = (pattern: RegExp): string | undefined =>
    headings.find((heading) => pattern.test(normalizeHeader(heading)));
  const countHeading = findByName(COUNT_NAME);
  const possibleHeading = findByName(POSSIBLE_COUNT_NAME);
  const named = countHeading ?? possibleHeading;
  const others = headings.filter((heading) => heading !== named);
  const keyRefs = listSchemaColumns(schema);
  const hasSampleIds = schema.id !== undefined || others.some((heading) => isConventionalName(heading, 'id'));
  if (named === undefined) {
    const candidates = headings.filter((heading) => !isKeyName(heading));
    if (!mayBeGrouped || hasSampleIds || candidates.length === 0) return undefined;
    const { rowCount = 0, profiles = [] } = (await profileDistinctRows(table, keyRefs, candidates)) ?? {};
    const isText = ({ values }: ColumnProfile): boolean =>
      values.size === rowCount && [...values].some((value) => Number.isNaN(parseNumberCell(value)));
    const index = profiles.findIndex((profile) => mayBeCounts(profile, rowCount));
    if (index >= 0 && rowCount > 2 && !profiles.some(isText)) throw createCountError(table, candidates[index]);
    return undefined;
  }

  const isOnlyColumn = others.every(isKeyName) && !hasSampleIds;
  if ((countHeading || isOnlyColumn) && (await profileDistinctRows(table, keyRefs, [])))
    return createColumnRef(table, named);
  if (countHeading && !hasSampleIds) {
    const allRefs = [...keyRefs, ...others.map((heading) => createColumnRef(table, heading))];
    const result = await profileDistinctRows(table, allRefs, others);
    if (result?.profiles.every(({ values }) => values.size < result.rowCount)) return createColumnRef(table, named);
  }
  const name = normalizeHeader(named);
  if (countHeading ? name !== 'n' : isOnlyColumn && /weight|权重/.test(name)) throw createCountError(table, named);
  if (isOnlyColumn || /^n$|weight/.test(name)) {
    emitWarning(options, msg`each row counts once; to count it ${quoteValue(named)} times, set {weight}`, {
      file: table.name,
    });
  }
  return undefined;
}

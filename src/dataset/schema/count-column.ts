import { parseNumberCell } from '../../core/cell.js';
import { createInputError, emitWarning, type WarningOptions } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import { getColumnNames, readColumns, type Table } from '../../io/table.js';
import type { RunEntry } from '../../metrics/run-set.js';
import { normalizeHeader } from '../../tasks/role-names.js';
import { hasIdHeading, listCountHeadings } from './column-names.js';
import { listTableColumns } from './column-ref.js';
import { listSchemaColumns, type Schema } from './schema.js';

const WEIGHT_NAME = /^(weights?|权重)$/;
/** pandas' names for the size of a group, and names that may also be features. */
const POSSIBLE_COUNT_NAME = /^(weights?|权重|proportion|frequency|size|total|support|0)$/;
const KEY_NAME = /^(|unnamed\d+|1|index|idx|level\d|rows?|fold|epoch|step|seed|split|run|year|.*id)$/;
/** `customer_id` or `customerId`, which may identify a sample or a group. */
const QUALIFIED_ID_NAME = /[_ .-](id|Id|ID)$|[a-z](Id|ID)$/;

/** Whether no pair of labels occurs twice in a group, which is what `GROUP BY` gives. */
function hasDistinctPairs(entries: readonly RunEntry[]): boolean {
  const groups = entries.some(({ slice }) => slice !== undefined)
    ? entries.filter(({ slice }) => slice !== undefined)
    : entries;
  return groups.every(({ run }) => 'matrix' in run && run.matrix?.counts.every((count) => count <= 1));
}

/** Whether the cells are whole numbers that are neither flags nor row numbers. */
function mayBeCounts(cells: readonly unknown[]): boolean {
  const numbers = Float64Array.from(cells, parseNumberCell).sort();
  const areRowNumbers = numbers[0] <= 1 && numbers.every((value, i) => value === numbers[0] + i);
  return numbers.every(Number.isInteger) && numbers[0] >= 0 && numbers[numbers.length - 1] > 1 && !areRowNumbers;
}

/** Whether every row has its own text, as in a table of samples. */
function isDistinctText(cells: readonly unknown[]): boolean {
  return new Set(cells).size === cells.length && cells.some((cell) => Number.isNaN(parseNumberCell(cell)));
}

/**
 * Checks a table whose weights no option stated. It changes no number: it refuses a table that may or may not be
 * grouped, and warns where a column may have been meant otherwise.
 */
export async function checkCountColumns(
  table: Table,
  schema: Schema,
  entries: readonly RunEntry[],
  options: WarningOptions,
): Promise<void> {
  const location = { file: table.name };
  const usedHeadings = listTableColumns(listSchemaColumns(schema));
  const unused = getColumnNames(table).filter((heading) => !usedHeadings.has(heading));
  const candidates = unused.filter((heading) => !KEY_NAME.test(normalizeHeader(heading)));
  if (schema.weight) {
    const { name } = schema.weight;
    if (listCountHeadings([name]).length === 0) return;
    const idHeading = unused.find((heading) => QUALIFIED_ID_NAME.test(heading));
    if (idHeading !== undefined) {
      throw createInputError(
        msg`the column ${quoteValue(name)} may hold each row's count, or describe the sample that ${quoteValue(idHeading)} identifies; set {weight} to it, or else {weight:false}`,
        location,
      );
    }
    if (candidates.length === 0) return;
    return emitWarning(
      options,
      msg`each row counts ${quoteValue(name)} times; set {weight} to that column to confirm, or {weight:false} to count each row once`,
      location,
    );
  }
  const isIdentified = schema.isIdStated || hasIdHeading(getColumnNames(table));
  const soleHeading =
    candidates.length === 1 && POSSIBLE_COUNT_NAME.test(normalizeHeader(candidates[0])) && !isIdentified
      ? candidates[0]
      : undefined;
  if (
    !isIdentified &&
    candidates.length > 0 &&
    schema.models.every(({ scores }) => !scores) &&
    hasDistinctPairs(entries)
  ) {
    const columns = await readColumns(table, candidates, true);
    const mayBeGrouped = columns[0].length > 2 && !columns.some(isDistinctText);
    const heading = soleHeading ?? candidates.find((_, i) => mayBeGrouped && mayBeCounts(columns[i]));
    if (heading !== undefined) {
      throw createInputError(
        msg`the column ${quoteValue(heading)} may hold each row's count; set {weight} to it if so, or else {weight:false}`,
        location,
      );
    }
  }
  const named =
    soleHeading ?? listCountHeadings(unused)[0] ?? unused.find((heading) => WEIGHT_NAME.test(normalizeHeader(heading)));
  if (named !== undefined)
    emitWarning(options, msg`each row counts once; to count it ${quoteValue(named)} times, set {weight}`, location);
}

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
const KEY_NAME = /^(|unnamed\d+|1|index|idx|level\d|rows?|fold|epoch|step|seed|split|run|year|.*id)$/;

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

/** Each row was counted once. Refuses a table that looks grouped, and warns of an unused column that is named as weights. */
export async function checkUnusedCounts(
  table: Table,
  schema: Schema,
  entries: readonly RunEntry[],
  options: WarningOptions,
): Promise<void> {
  const usedHeadings = listTableColumns(listSchemaColumns(schema));
  const unused = getColumnNames(table).filter((heading) => !usedHeadings.has(heading));
  const candidates = unused.filter((heading) => !KEY_NAME.test(normalizeHeader(heading)));
  const isIdentified = schema.isIdStated || hasIdHeading(getColumnNames(table));
  const mayBeGrouped = !isIdentified && schema.models.every(({ scores }) => !scores);
  if (mayBeGrouped && candidates.length === 1 && hasDistinctPairs(entries)) {
    const [cells] = await readColumns(table, candidates);
    const isNamed = /^(weights?|权重|proportion|frequency|size|total|support|0)$/.test(normalizeHeader(candidates[0]));
    if (isNamed || (cells.length > 2 && mayBeCounts(cells))) {
      throw createInputError(
        msg`the column ${quoteValue(candidates[0])} may hold each row's count; set {weight} to it if so, or else {weight:false}`,
        { file: table.name },
      );
    }
  }
  const named = listCountHeadings(unused)[0] ?? unused.find((heading) => WEIGHT_NAME.test(normalizeHeader(heading)));
  if (named === undefined) return;
  emitWarning(options, msg`each row counts once; to count it ${quoteValue(named)} times, set {weight}`, {
    file: table.name,
  });
}

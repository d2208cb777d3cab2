import { createOptionError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { getColumnNames, type Table } from '../../io/table.js';
import type { ColumnRef, ModelColumns } from '../../tasks/model-columns.js';
import { parseIndicator } from '../../tasks/multi-label/label-set-column.js';
import { getHeadingClass } from '../../tasks/role-names.js';
import { type ReadOptions, type ReadRequest, toList } from '../read-options.js';
import { createMissingColumnError, findHeadingPairs, matchPattern } from './column-names.js';
import { createColumnRef, findColumn, getCells, listTableColumns, resolveColumn } from './column-ref.js';
import { getDistinctParts } from './score-columns.js';

type SetRole = 'true' | 'pred' | 'score';

/** Headings such as `true_cat` and `true_dog`, each with its label. */
function findColumnFamily(headings: readonly string[], role: SetRole): [heading: string, label: string][] {
  const pairs = findHeadingPairs(headings);
  if (role === 'pred' || (role === 'true' && pairs.length > 1)) return pairs.map((pair) => [pair[role], pair.subject]);
  return headings.flatMap((heading): [string, string][] => {
    const label =
      role === 'score' ? getHeadingClass(heading) : /^(?:y_)?(?:true|gold|actual|label)_(.+)$/i.exec(heading)?.[1];
    return label === undefined ? [] : [[heading, label]];
  });
}

function combineColumns(parts: ColumnRef[], partLabels: string[]): ColumnRef {
  return { name: parts.map(({ name }) => name).join(), column: parts[0].column, path: [], parts, partLabels };
}

/** One column of lists, or a column for each label. */
function findColumnSet(table: Table, role: SetRole, options: ReadOptions): ColumnRef | undefined {
  const headings = getColumnNames(table);
  const stated = toList(options[role]).flatMap((name) => (headings.includes(name) ? name : name.split(',')));
  if (stated.length > 1)
    return combineColumns(
      stated.map((name) => resolveColumn(table, role, name)),
      getDistinctParts(stated),
    );
  const family = stated.length > 0 ? matchPattern(headings, stated[0]) : findColumnFamily(headings, role);
  if (family.length + stated.length < 2) return findColumn(table, role, stated[0]);
  return combineColumns(
    family.map(([heading]) => createColumnRef(table, heading)),
    family.map(([, label]) => label),
  );
}

/** Whether the first row has 0 or 1 in each part. Otherwise the parts are the label sets of several models. */
async function hasIndicators(table: Table, ref: ColumnRef): Promise<boolean> {
  for await (const batch of table.readBatches(listTableColumns([ref]))) {
    const firstRow = getCells(batch, ref)[0] as unknown[] | undefined;
    if (firstRow)
      return firstRow.every((cell) => typeof cell !== 'object' && [0, 1].includes(parseIndicator(String(cell))));
  }
  return true;
}

/** The columns of each model of multi-label data. */
export async function inferMultilabelModels(
  table: Table,
  options: ReadOptions,
  request: ReadRequest,
): Promise<ModelColumns[]> {
  const usesThreshold = options.threshold !== undefined;
  const truth = findColumnSet(table, 'true', options);
  if (!truth) throw createMissingColumnError(table, 'true', '', options);
  const pred = usesThreshold ? undefined : findColumnSet(table, 'pred', options);
  if (pred?.parts && !truth.parts && !(await hasIndicators(table, pred))) {
    if (options.score)
      throw createOptionError(msg`{score} applies to one model of {multilabel} data; name one column in {pred}`);
    return pred.parts.map((part) => ({ name: part.name, truth, pred: part }));
  }
  const needsScores = !pred || request.scores === 'required';
  const usesScores = options.score !== false && (needsScores || request.scores !== undefined);
  const score = usesScores ? findColumnSet(table, 'score', options) : undefined;
  if (needsScores && !score) throw createMissingColumnError(table, usesThreshold || pred ? 'score' : 'pred');
  const origin = options.score ? 'stated' : 'inferred';
  const scores = score && ({ refs: score.parts ?? [score], classes: score.partLabels, origin } as const);
  return [{ name: (pred ?? (score as ColumnRef)).name, truth, pred, scores }];
}

import { type ConfmatError, createInputError } from '../../core/diagnostics.js';
import { formatList, quoteValue } from '../../core/format-value.js';
import { parseLiteral } from '../../core/literal.js';
import { msg, referToOption } from '../../core/message.js';
import { type Batch, getColumnNames, type Table } from '../../io/table.js';
import type { ColumnRef } from '../../tasks/model-columns.js';
import { isConventionalName, type Role } from '../../tasks/role-names.js';
import type { ReadOptions } from '../read-options.js';
import {
  createAmbiguousColumnError,
  findConventionalHeadings,
  findHeadingPairs,
  matchHeadings,
} from './column-names.js';

export function createColumnRef({ columns }: Table, heading: string): ColumnRef {
  return { ...columns.find(({ name }) => name === heading), name: heading, column: heading, path: [] };
}

/** The column that an option names. A heading that contains dots takes precedence over a path. */
export function resolveColumn(table: Table, role: Role | 'show', name: string): ColumnRef {
  const headings = getColumnNames(table);
  const matches = matchHeadings(headings, name);
  if (matches.length > 1 && role !== 'show') throw createAmbiguousColumnError(table, role, matches);
  if (matches.length > 0) return createColumnRef(table, matches[0]);
  const dotted = name.replace(/\[(\d+)\]/g, '.$1');
  const root = headings.find((heading) => dotted.startsWith(`${heading}.`));
  if (root === undefined) {
    throw createInputError(
      msg`the table has no column ${quoteValue(name)} for ${referToOption(role)}; choose from ${formatList(headings, 20)}`,
      { file: table.name },
    );
  }
  return { ...createColumnRef(table, root), name, path: dotted.slice(root.length + 1).split('.'), isNested: undefined };
}

function findUnusedHeadings(table: Table, role: Role, usedHeadings: readonly (string | undefined)[]): string[] {
  const allHeadings = getColumnNames(table);
  const headings = allHeadings.filter((heading) => !usedHeadings.includes(heading));
  const matches = findConventionalHeadings(headings, role);
  if ((role !== 'true' && role !== 'pred') || matches.some((heading) => isConventionalName(heading, role)))
    return matches;
  // The other member of a heading pair may be in use already.
  const paired = findHeadingPairs(allHeadings).filter((pair) => headings.includes(pair[role]));
  const usedPairs = paired.filter((pair) => usedHeadings.includes(pair[role === 'true' ? 'pred' : 'true']));
  return paired.length > 0 ? (usedPairs.length === 1 ? usedPairs : paired).map((pair) => pair[role]) : matches;
}

/** The column that `name` gives, or else the one with a conventional name that is not in `usedHeadings`. */
export function findColumn(
  table: Table,
  role: Role,
  name: string | undefined,
  usedHeadings: readonly (string | undefined)[] = [],
  options?: ReadOptions,
): ColumnRef | undefined {
  if (name !== undefined) return resolveColumn(table, role, name);
  const matches = findUnusedHeadings(table, role, usedHeadings);
  if (matches.length > 1) throw createAmbiguousColumnError(table, role, matches, options);
  return matches.length === 1 ? createColumnRef(table, matches[0]) : undefined;
}

/** Headings such as `svm_pred` and `mlp_pred` are several models. Two conventional names are ambiguous. */
export function findPredictedColumns(table: Table, usedHeadings: readonly string[]): ColumnRef[] {
  const matches = findUnusedHeadings(table, 'pred', usedHeadings);
  const isAmbiguous =
    new Set(matches).size < matches.length || matches.some((heading) => isConventionalName(heading, 'pred'));
  if (matches.length > 1 && isAmbiguous) throw createAmbiguousColumnError(table, 'pred', matches);
  return matches.map((heading) => createColumnRef(table, heading));
}

function getField(cell: unknown, path: readonly string[]): unknown {
  let value = cell;
  for (const key of path) {
    const container = typeof value === 'string' ? parseLiteral(value) : value;
    if (typeof container !== 'object' || container === null || !Object.hasOwn(container, key)) return undefined;
    value = (container as Record<string, unknown>)[key];
  }
  return value;
}

export function getCells(batch: Batch, { column, path, parts }: ColumnRef): ArrayLike<unknown> {
  if (parts) {
    const columns = parts.map((part) => getCells(batch, part));
    return Array.from({ length: batch.length }, (_, row) => columns.map((cells) => cells[row]));
  }
  const cells = batch.getCells(column);
  return path.length === 0 ? cells : Array.from(cells, (cell) => getField(cell, path));
}

/** The columns of the table that hold these columns and fields. */
export function listTableColumns(refs: readonly (ColumnRef | undefined)[]): Set<string> {
  return new Set(refs.flatMap((ref) => ref?.parts ?? ref ?? []).map(({ column }) => column));
}

export function createMissingPathError(table: Table, { name }: ColumnRef): ConfmatError {
  return createInputError(`no row has the field ${quoteValue(name)}; correct the path ("confmat inspect" lists them)`, {
    file: table.name,
  });
}

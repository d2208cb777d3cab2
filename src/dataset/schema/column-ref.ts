import { createInputError } from '../../core/diagnostics.js';
import { formatList, quoteValue } from '../../core/format-value.js';
import { msg, referToOption } from '../../core/message.js';
import { parseLiteral } from '../../io/literal.js';
import { type Batch, type Column, getColumnNames, type Table } from '../../io/table.js';
import { createAmbiguousColumnError, findConventionalHeadings, matchHeadings, type Role } from './column-names.js';

/** A column, or a field nested in its cells. */
export interface ColumnRef extends Column {
  /** The table's column. `name` also has the path. */
  column: string;
  path: readonly string[];
}

export function createColumnRef({ columns }: Table, heading: string): ColumnRef {
  return { ...columns.find(({ name }) => name === heading), name: heading, column: heading, path: [] };
}

/** The column that an option names. A heading that contains dots takes precedence over a path. */
export function resolveColumn(table: Table, role: Role, name: string): ColumnRef {
  const headings = getColumnNames(table);
  const matches = matchHeadings(headings, name);
  if (matches.length > 1) throw createAmbiguousColumnError(table, role, matches);
  if (matches.length === 1) return createColumnRef(table, matches[0]);
  const dotted = name.replace(/\[(\d+)\]/g, '.$1');
  const root = headings.find((heading) => dotted.startsWith(`${heading}.`));
  if (root === undefined) {
    throw createInputError(
      msg`there is no column ${quoteValue(name)} for ${referToOption(role)}; choose from ${formatList(headings, 20)}`,
      { file: table.name },
    );
  }
  return { ...createColumnRef(table, root), name, path: dotted.slice(root.length + 1).split('.'), isNested: undefined };
}

/** The column that `name` gives, or else the one with a conventional name that is not in `usedHeadings`. */
export function findColumn(
  table: Table,
  role: Role,
  name: string | undefined,
  usedHeadings: readonly (string | undefined)[] = [],
): ColumnRef | undefined {
  if (name !== undefined) return resolveColumn(table, role, name);
  const headings = getColumnNames(table).filter((heading) => !usedHeadings.includes(heading));
  const conventional = findConventionalHeadings(headings, role);
  // The other member of a heading pair may be in use already.
  const pairedOnly = conventional.length > 0 ? [] : findConventionalHeadings(getColumnNames(table), role);
  const matches = [...conventional, ...pairedOnly.filter((heading) => headings.includes(heading))];
  if (matches.length > 1) throw createAmbiguousColumnError(table, role, matches);
  return matches.length === 1 ? createColumnRef(table, matches[0]) : undefined;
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

export function getCells(batch: Batch, { column, path }: ColumnRef): ArrayLike<unknown> {
  const cells = batch.getCells(column);
  return path.length === 0 ? cells : Array.from(cells, (cell) => getField(cell, path));
}

export function describeColumn({ name }: Pick<ColumnRef, 'name'>): string {
  return `the column ${quoteValue(name)}`;
}

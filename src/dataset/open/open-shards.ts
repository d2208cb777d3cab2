import { createInputError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { concatTables } from '../../io/part-files.js';
import { getColumnNames, type Table } from '../../io/table.js';
import { isConventionalName } from '../../tasks/role-names.js';
import type { ReadOptions } from '../read-options.js';
import { findConventionalHeadings, listCountHeadings } from '../schema/column-names.js';
import { type Input, type Opened, type OpenedTable, openUnjoined } from './open-input.js';

const RENAMED_ROLES = ['true', 'pred', 'score', 'weight', 'predScore', 'id'] as const;

/** The table with the headings that `reference` gives the same roles, such as `y_true` for `Actual`. */
function alignHeadings(table: Table, reference: Table): Table {
  const [headings, referenceHeadings] = [table, reference].map(getColumnNames);
  const sourceNames = new Map<string, string>();
  for (const role of RENAMED_ROLES) {
    const [own, expected] = [headings, referenceHeadings].map((names) => findConventionalHeadings(names, role));
    if (own.length === 1 && expected.length === 1 && !headings.includes(expected[0]))
      sourceNames.set(expected[0], own[0]);
  }
  if (sourceNames.size === 0) return table;
  const newNames = new Map(sourceNames.entries().map(([name, sourceName]) => [sourceName, name]));
  const getSourceName = (name: string): string => sourceNames.get(name) ?? name;
  return {
    ...table,
    columns: table.columns.map((column) => ({ ...column, name: newNames.get(column.name) ?? column.name })),
    async *readBatches(columnNames) {
      for await (const batch of table.readBatches(new Set([...columnNames].map(getSourceName)))) {
        const { getCells, getDisplayCells = getCells } = batch;
        yield {
          ...batch,
          getCells: (name) => getCells(getSourceName(name)),
          getDisplayCells: (name) => getDisplayCells(getSourceName(name)),
        };
      }
    },
  };
}

/** The headings that would be used without an option. Shards that differ in them cannot be one table. */
function describeRoles(table: Table): string {
  const headings = getColumnNames(table);
  const named = headings.filter((heading) =>
    RENAMED_ROLES.some((role) => role !== 'id' && isConventionalName(heading, role)),
  );
  return JSON.stringify([...named, ...listCountHeadings(headings)].sort());
}

function concatShards(shards: readonly OpenedTable[], tables: readonly Table[]): OpenedTable {
  const files = shards.flatMap((shard) => shard.files ?? shard.table.name);
  const [first] = tables;
  const table = concatTables(
    shards.map((shard) => shard.table.name).join(', '),
    { ...first, columns: [...first.columns] },
    tables.map((part) => async () => part),
  );
  const canReopen = shards.every((shard, i) => shard.paths && !shard.files && shard.table === tables[i]);
  return {
    kind: 'table',
    table: { ...table, byteCount: tables.reduce((total, { byteCount = 0 }) => total + byteCount, 0) },
    roles: shards[0].roles,
    paths: canReopen ? shards.flatMap(({ paths }) => paths ?? []) : undefined,
    files,
    assumptions: shards.flatMap(({ assumptions = [] }) => assumptions),
    usedOptions: shards.flatMap(({ usedOptions = [] }) => usedOptions),
    retain() {
      for (const shard of shards) shard.retain();
    },
  };
}

/**
 * Opens the shards of one run as one table, joined with `trueFile`. If one is a counted matrix, or they differ in the
 * roles of their columns, they stay apart and can only be added as matrices.
 */
export async function openShards(
  inputs: readonly Input[],
  options: ReadOptions,
  resources: DisposableStack,
): Promise<Opened[]> {
  const images =
    options.task && (await (await import('./task-input.js')).openImageFiles(options.trueFile, inputs, options));
  if (images) return [images];
  const shards: Opened[] = [];
  for (const input of inputs) shards.push(await openUnjoined(input, options, resources));
  const tableShards = shards.filter((shard) => shard.kind === 'table');
  const tables = tableShards.map(({ table }) => alignHeadings(table, tableShards[0].table));
  const isOneTable = tables.length === shards.length && new Set(tables.map(describeRoles)).size === 1;
  const truth =
    options.trueFile === undefined
      ? undefined
      : await openUnjoined(options.trueFile, { ...options, onProgress: undefined }, resources);
  const trueTable = truth?.kind === 'table' ? truth : undefined;
  if (tables.length === shards.length && [...tableShards, trueTable].some((shard) => shard?.coco)) {
    return [await (await import('./task-input.js')).openCoco(tableShards, trueTable, options)];
  }
  if (!truth) return isOneTable ? [concatShards(tableShards, tables)] : shards;
  if (!isOneTable || truth.kind !== 'table') {
    throw createInputError(
      msg`{trueFile} needs tables with a row for each sample; use identical columns in all shards`,
    );
  }
  truth.retain();
  const predictions = concatShards(tableShards, tables);
  const { joinTables } = await import('./join-tables.js');
  const usedOptions = [predictions, truth].flatMap((part) => part.usedOptions ?? []);
  return [{ ...predictions, paths: undefined, usedOptions, ...joinTables(predictions.table, truth.table, options) }];
}

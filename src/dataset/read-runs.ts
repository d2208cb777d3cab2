import { createInputError } from '../core/diagnostics.js';
import { msg, referToOption } from '../core/message.js';
import { getColumnNames, type Table } from '../io/table.js';
import type { RowReader, RunGroups } from '../metrics/run.js';
import type { PartialRun } from './build-runs.js';
import type { Opened } from './open/open-input.js';
import type { ReadOptions, ReadRequest } from './read-options.js';
import { readTable } from './read-table.js';

const SAMPLE_OPTIONS = ['score', 'threshold', 'weight', 'by', 'predScore', 'multilabel'] as const;

/** Reads chosen rows of a table again, with all their columns. */
function createRowReader(table: Table): RowReader {
  return async function* readRows(rowIndices) {
    const names = [...new Set(getColumnNames(table))];
    let next = 0;
    let start = 0;
    if (rowIndices.length === 0) return;
    for await (const batch of table.readBatches(new Set(names))) {
      const columns = rowIndices[next] < start + batch.length ? names.map((name) => batch.getCells(name)) : [];
      for (; rowIndices[next] < start + batch.length; next++) {
        yield Object.fromEntries(names.map((name, i) => [name, columns[i][rowIndices[next] - start]]));
      }
      if (next === rowIndices.length) return;
      start += batch.length;
    }
  };
}

export function listRuns<Group>({ groups, overall, models }: RunGroups<Group>): Group[] {
  const wholes = [overall, ...(models?.values().map((model) => model.overall) ?? [])];
  return [...groups.values(), ...wholes.filter((whole) => whole !== undefined)];
}

/** The runs in one input: one for each model and group. */
export async function readOpenedRuns(
  opened: Opened,
  options: ReadOptions,
  request: ReadRequest,
): Promise<RunGroups<PartialRun>> {
  if (opened.kind === 'table') {
    if (request.rows) opened.retain();
    const { runs } = await readTable(opened, options, request);
    if (request.rows) for (const run of listRuns(runs)) run.readRows = createRowReader(opened.table);
    return runs;
  }
  const optionName = SAMPLE_OPTIONS.find((name) => options[name] !== undefined && options[name] !== false);
  if (optionName || !request.matrix) {
    const need = optionName ? referToOption(optionName) : 'a curve';
    throw createInputError(msg`it is a counted matrix, and ${need} needs a row for each sample; give such a file`, {
      file: opened.name,
    });
  }
  const { applyClassRules } = await import('./counted/counted-matrix.js');
  return {
    groups: new Map([[opened.name, { matrix: applyClassRules(opened.name, opened.matrix, options, request) }]]),
    isGrouped: false,
  };
}

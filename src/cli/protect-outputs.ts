import { statSync } from 'node:fs';
import { createOptionError } from '../core/diagnostics.js';
import { pickOptions } from '../core/options.js';
import { openInput } from '../dataset/open/open-input.js';
import { READ_OPTIONS, type ReadOptions } from '../dataset/read-options.js';
import { readOpenedRuns } from '../dataset/read-runs.js';
import { hasRole } from '../dataset/schema/column-names.js';
import { getColumnNames } from '../io/table.js';
import type { InputFlags } from './inputs.js';

async function holdsData(path: string, options: ReadOptions): Promise<boolean> {
  using resources = new DisposableStack();
  const opened = await openInput(path, { ...options, trueFile: undefined, onWarning: () => {} }, resources);
  if (opened.kind === 'matrix') return !opened.isOwnFormat;
  const headings = getColumnNames(opened.table);
  const hasPredictions = hasRole(headings, 'pred', options) || hasRole(headings, 'score', options);
  return options.trueFile === undefined
    ? hasRole(headings, 'true', options) && hasPredictions
    : hasPredictions || hasRole(headings, 'true', options);
}

/** If the output's name is forgotten, as in `-o *.csv`, the first data file would take its place. */
export async function checkOutputsAreNotData(outputs: readonly string[], flags: InputFlags): Promise<void> {
  for (const path of outputs) {
    if (!/\.(csv|json|txt)$/i.test(path) || !statSync(path, { throwIfNoEntry: false })?.isFile()) continue;
    for (const options of [pickOptions<ReadOptions>(flags, READ_OPTIONS), { rowAxis: 'true' as const }]) {
      if (!(await holdsData(path, options).catch(() => false))) continue;
      throw createOptionError(
        `the output ${path} holds predictions or counts; write to another file, or delete it first`,
      );
    }
  }
}

/** A file of errors has the columns of predictions. It is told from them by its added columns, or by having no correct row. */
export async function checkErrorsFileIsNotData(path: string, flags: InputFlags): Promise<void> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return;
  const options = {
    ...pickOptions<ReadOptions>(flags, READ_OPTIONS),
    by: undefined,
    trueFile: undefined,
    onWarning: () => {},
  };
  if (!(await holdsData(path, options).catch(() => false))) return;
  using resources = new DisposableStack();
  const opened = await openInput(path, options, resources);
  if (opened.kind === 'table' && getColumnNames(opened.table).some((name) => /^(confmat_)?base_prediction$/.test(name)))
    return;
  const runs = await readOpenedRuns(opened, { ...options, countInvalid: true }, { matrix: true }).catch(
    () => undefined,
  );
  if (runs?.groups.values().every(({ matrix }) => matrix?.toArray().every((row, i) => row[i] === 0))) return;
  throw createOptionError(`the output ${path} holds predictions; write to another file, or delete it first`);
}

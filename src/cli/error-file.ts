import { readChangedRows, readMisclassifiedRows, writeErrorRows } from '../api/error-rows.js';
import { getResultContext, type ResultContext } from '../metrics/results.js';
import type { Run } from '../metrics/run.js';
import { listModelEntries, type RunSet } from '../metrics/run-set.js';

export function writeErrorFile(path: string, result: object): Promise<void> {
  const { kind, runs } = getResultContext(result) as ResultContext;
  const models = listModelEntries(runs as RunSet<Run>);
  const rows =
    kind === 'comparison'
      ? readChangedRows(models[0].run, models[1].run)
      : readMisclassifiedRows(new Map(models.map(({ model, run }) => [model, run])));
  return writeErrorRows(path, rows);
}

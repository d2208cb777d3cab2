import { createOptionError, emitWarning } from '../core/diagnostics.js';
import { msg, referToOption } from '../core/message.js';
import { mergeMatrices } from '../metrics/matrix/merge.js';
import type { Run } from '../metrics/run.js';
import type { RunSet } from '../metrics/run-set.js';
import { applyClassRules } from './matrix-class-rules.js';
import type { Opened } from './open/open-input.js';
import { readOpened } from './read-opened.js';
import type { ReadOptions, ReadRequest } from './read-options.js';
import { unifyLabelTypes } from './unify-labels.js';

const ROW_OPTIONS = ['by', 'subject', 'multilabel', 'task', 'thresholdFrom'] as const;

/** Counts each shard by itself, and adds the matrices. The class rules that need all rows are applied to the sum. */
export async function addShards(
  shards: readonly Opened[],
  options: ReadOptions,
  request: ReadRequest,
): Promise<RunSet> {
  const throwNeedsRows = (subject: unknown): never => {
    throw createOptionError(
      msg`${subject} needs the rows of all shards in one table; use identical columns in all shards of {merge}`,
    );
  };
  const optionName = typeof options.threshold === 'string' ? 'threshold' : ROW_OPTIONS.find((name) => options[name]);
  if (optionName || !request.matrix) throwNeedsRows(optionName ? referToOption(optionName) : 'a curve');
  const parts: RunSet[] = [];
  for (const shard of shards) parts.push(await readOpened(shard, options, { matrix: true, isShard: true }));
  const runs = parts.flatMap(({ entries }) => entries.map(({ run }) => run as Run));
  if (runs.length > shards.length) throwNeedsRows('a report of several models');
  if (request.scores && shards.some(({ kind }) => kind === 'table')) {
    emitWarning(options, 'the shards differ in their columns, so only their counts are added, without scores or rows');
  }
  unifyLabelTypes(runs);
  const sources = parts.flatMap((part) => part.sources);
  const files = sources.flatMap((source) => source.files ?? source.name);
  const name = sources.map((source) => source.name).join(', ');
  const { labels, countInvalid, onWarning } = options;
  const matrix = applyClassRules(name, mergeMatrices(runs), { labels, countInvalid, onWarning }, request);
  const assumptions = [...new Set(sources.flatMap((source) => source.assumptions ?? []))];
  const rowCount = sources.reduce((total, source) => total + source.rowCount, 0);
  return {
    entries: [{ model: name, run: { matrix, threshold: runs[0].threshold } }],
    sources: [{ name, rowCount, columns: sources[0].columns, files, ...(assumptions.length > 0 && { assumptions }) }],
  };
}

import { createOptionError } from '../core/diagnostics.js';
import { msg } from '../core/message.js';
import { validateOptions } from '../core/options.js';
import type { PartialRun } from '../dataset/build-runs.js';
import { type Input, openInput } from '../dataset/open/open-input.js';
import { READ_OPTIONS, type ReadOptions, type ReadRequest, toList } from '../dataset/read-options.js';
import { listRuns, readOpenedRuns } from '../dataset/read-runs.js';
import { unifyLabelTypes } from '../dataset/unify-labels.js';
import type { ScoredSamples } from '../metrics/curves/binary-problem.js';
import type { ConfusionMatrix } from '../metrics/matrix/matrix.js';
import type { MultilabelRun, Run } from '../metrics/run.js';

/** Options with which a read gives a Map of groups by name. So do `score` columns that are those of several models. */
export type GroupedReadOptions = ReadOptions & ({ by: string } | { pred: readonly [string, string, ...string[]] });

async function read<Result>(
  input: Input,
  options: ReadOptions,
  request: ReadRequest,
  select: (run: PartialRun) => Result,
): Promise<Result | Map<string, Result>> {
  validateOptions(options, READ_OPTIONS);
  options.signal?.throwIfAborted();
  if (options.multilabel)
    throw createOptionError(msg`{multilabel} data has no single matrix; read it with readMultilabel`);
  using resources = new DisposableStack();
  const runs = await readOpenedRuns(await openInput(input, options, resources), options, request);
  unifyLabelTypes(listRuns(runs));
  const results = new Map(runs.groups.entries().map(([name, run]) => [name, select(run)]));
  return runs.isGrouped || toList(options.pred).length > 1 ? results : [...results.values()][0];
}

/**
 * Counts the predictions in a file as it streams by, or reads a matrix that is already counted.
 * @param input A path, file URL, Buffer, Blob or stream; an array of records; or `{ true, pred }` with a source each.
 * @param options Column names and other facts that cannot be inferred.
 * @returns The matrix; with `by` or several `pred` columns, a Map of matrices by group.
 * @throws ConfmatError if the input is invalid, or has two readings with different results.
 * @example
 * const matrix = await readMatrix('predictions.csv', { ignore: -100 });
 */
export function readMatrix(input: Input, options: GroupedReadOptions): Promise<Map<string, ConfusionMatrix>>;
export function readMatrix(input: Input, options?: ReadOptions): Promise<ConfusionMatrix>;
export function readMatrix(input: Input, options: ReadOptions = {}): Promise<unknown> {
  return read(input, options, { matrix: true }, (run) => run.matrix);
}

/**
 * Reads true labels and scores, for the curve functions.
 * @param input As for `readMatrix`.
 * @param options As for `readMatrix`.
 * @returns `{ yTrue, yScore }`; with `by` or the scores of several models, a Map of them by group.
 * @throws ConfmatError if the input has no scores.
 * @example
 * const roc = rocCurve(await readScores('scores.csv', { positive: 'malignant' }));
 */
export function readScores(input: Input, options: GroupedReadOptions): Promise<Map<string, ScoredSamples>>;
export function readScores(input: Input, options?: ReadOptions): Promise<ScoredSamples>;
export function readScores(input: Input, options: ReadOptions = {}): Promise<unknown> {
  return read(input, options, { matrix: false, scores: 'required' }, (run) => run.scores);
}

/**
 * Reads the matrix, any scores, and each row's labels in one pass. Reports and comparisons take the result.
 * @param input As for `readMatrix`.
 * @param options As for `readMatrix`.
 * @returns `{ matrix, scores, samples, threshold }`; with groups, a Map of them.
 * @throws ConfmatError as `readMatrix` does.
 * @example
 * const run = await readPredictions('scores.csv', { threshold: 'youden', positive: 'malignant' });
 * console.log(run.threshold, classificationReport(run).auc);
 */
export function readPredictions(input: Input, options: GroupedReadOptions): Promise<Map<string, Run>>;
export function readPredictions(input: Input, options?: ReadOptions): Promise<Run>;
export function readPredictions(input: Input, options: ReadOptions = {}): Promise<unknown> {
  return read(input, options, { matrix: true, scores: 'optional', samples: true }, (run) => run);
}

/**
 * Reads multi-label data: label lists, cells such as `a|b`, or indicator columns, with optional scores.
 * @param input A path, bytes, a stream, or rows in memory.
 * @param options The columns; with `threshold`, the scores give the predicted labels.
 * @returns What `classificationReport` and `computeMultilabelMatrices` take; with `by`, a Map of such runs.
 * @throws ConfmatError if a column is missing, or a cell is invalid.
 * @example
 * classificationReport(await readMultilabel('tags.jsonl')).hammingLoss;
 */
export function readMultilabel(
  input: Input,
  options: ReadOptions & { by: string },
): Promise<Map<string, MultilabelRun>>;
export function readMultilabel(input: Input, options?: ReadOptions): Promise<MultilabelRun>;
export async function readMultilabel(input: Input, options: ReadOptions = {}): Promise<unknown> {
  validateOptions(options, READ_OPTIONS);
  using resources = new DisposableStack();
  const { readMultilabelTable } = await import('../dataset/read-multilabel.js');
  const { groups, isGrouped } = await readMultilabelTable(
    await openInput(input, { ...options, multilabel: true }, resources),
    options,
  );
  return isGrouped ? groups : [...groups.values()][0];
}

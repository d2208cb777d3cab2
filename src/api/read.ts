import { createOptionError } from '../core/diagnostics.js';
import { formatList } from '../core/format-value.js';
import { msg } from '../core/message.js';
import { validateOptions } from '../core/options.js';
import { type Input, MEMORY_NAME } from '../dataset/open/open-input.js';
import { READ_OPTIONS, type ReadOptions, toList } from '../dataset/read-options.js';
import type { ScoredSamples } from '../metrics/curves/binary-problem.js';
import type { ConfusionMatrix } from '../metrics/matrix/matrix.js';
import type { AnyRun, MultilabelRun, Run } from '../metrics/run.js';
import { isGrouped, listGroupEntries } from '../metrics/run-set.js';
import { type RunRequest, readRunSet } from './read-inputs.js';

/** Options with which a read gives a Map of groups by name. */
export type GroupedReadOptions = ReadOptions &
  ({ by: string | readonly string[] } | { pred: readonly [string, string, ...string[]] });

/** Options with which a read gives one result. A list in `score` may be that of several models, and gives a union. */
export type SingleReadOptions = ReadOptions & {
  by?: undefined;
  pred?: string | readonly [string] | undefined;
  score?: string | false | undefined;
};

async function read(
  input: Input,
  options: ReadOptions,
  request: RunRequest,
  select: (run: AnyRun) => unknown,
): Promise<unknown> {
  validateOptions(options, READ_OPTIONS);
  const runs = await readRunSet(new Map([[MEMORY_NAME, input]]), options, request);
  if (!isGrouped(runs)) return select(runs.entries[0].run);
  const groups = listGroupEntries(runs);
  if (options.by === undefined && toList(options.pred).length <= 1 && !Array.isArray(options.score)) {
    throw createOptionError(
      msg`the input has the models ${formatList(groups.map(({ name }) => name))}; name one in {pred} or {score}, or list several to get a Map`,
    );
  }
  return new Map(groups.map(({ name, run }) => [name, select(run)]));
}

async function readSingleLabel(
  input: Input,
  options: ReadOptions,
  request: RunRequest,
  select: (run: Run) => unknown,
): Promise<unknown> {
  if (options?.multilabel)
    throw createOptionError(msg`{multilabel} data has no single matrix; read it with readMultilabel`);
  return read(input, options, request, (run) => select(run as Run));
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
export function readMatrix(input: Input, options?: SingleReadOptions): Promise<ConfusionMatrix>;
export function readMatrix(
  input: Input,
  options?: ReadOptions,
): Promise<ConfusionMatrix | Map<string, ConfusionMatrix>>;
export function readMatrix(input: Input, options: ReadOptions = {}): Promise<unknown> {
  return readSingleLabel(input, options, { matrix: true }, (run) => run.matrix);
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
export function readScores(input: Input, options?: SingleReadOptions): Promise<ScoredSamples>;
export function readScores(input: Input, options?: ReadOptions): Promise<ScoredSamples | Map<string, ScoredSamples>>;
export function readScores(input: Input, options: ReadOptions = {}): Promise<unknown> {
  return readSingleLabel(input, options, { matrix: false, scores: 'required' }, (run) => run.scores);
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
export function readPredictions(input: Input, options?: SingleReadOptions): Promise<Run>;
export function readPredictions(input: Input, options?: ReadOptions): Promise<Run | Map<string, Run>>;
export function readPredictions(input: Input, options: ReadOptions = {}): Promise<unknown> {
  return readSingleLabel(input, options, { matrix: true, scores: 'optional', samples: true, ids: true }, (run) => run);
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
  options: ReadOptions & { by: string | readonly string[] },
): Promise<Map<string, MultilabelRun>>;
export function readMultilabel(
  input: Input,
  options?: ReadOptions & { by?: undefined; pred?: string | undefined },
): Promise<MultilabelRun>;
export function readMultilabel(
  input: Input,
  options?: ReadOptions,
): Promise<MultilabelRun | Map<string, MultilabelRun>>;
export async function readMultilabel(input: Input, options: ReadOptions = {}): Promise<unknown> {
  validateOptions(options, READ_OPTIONS);
  return read(
    input,
    { ...options, multilabel: true },
    { matrix: true, scores: 'optional', samples: true, ids: true },
    (run) => run,
  );
}

import { ConfmatError, createInputError, createOptionError } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';
import { msg } from '../core/message.js';
import { pickOptions } from '../core/options.js';
import { checkFormatOptions, type Input, MEMORY_NAME, type Opened, openInput } from '../dataset/open/open-input.js';
import { readOpened } from '../dataset/read-opened.js';
import { READ_OPTIONS, type ReadOptions, type ReadRequest, toList } from '../dataset/read-options.js';
import { getSourcePath, isSource, type Source } from '../io/source.js';
import type { Criterion } from '../metrics/curves/best-threshold.js';
import type { BinaryScores } from '../metrics/curves/binary-problem.js';
import type { Run } from '../metrics/run.js';
import { listModelEntries, type RunSet } from '../metrics/run-set.js';
import { createClassNames } from './class-names.js';
import { COLUMN_OPTIONS, type InputOptions } from './input-options.js';
import { nameModels } from './run-names.js';

export { openInput };

/**
 * One input; a list of sources, named by their paths; or a Map of inputs by name. With an empty list, the options `true`
 * and `pred` or `score` are paths.
 */
export type Inputs = Input | readonly Source[] | ReadonlyMap<string, Input>;

/** What a caller needs of each run. */
export type RunRequest = Omit<ReadRequest, 'isShard' | 'resolveNames' | 'thresholds'>;

interface ShardRequest extends ReadRequest {
  onOpened?(shards: readonly Opened[]): void;
}

export interface NamedInput {
  /** As it was typed. */
  path: string;
  input: Input;
  options: ReadOptions;
}

/** The paths of all models' detections. A YOLO image without detections has no file, and may be known from another model's. */
function listPeerPaths(inputs: Inputs, { task, pred }: InputOptions): string[] | undefined {
  if (task !== 'detection') return undefined;
  const sources = [inputs instanceof Map ? [...inputs.values()] : [inputs], toList(pred)].flat(2);
  return sources.flatMap((source) => getSourcePath(source) ?? []);
}

/** One input for each file; or, with none, for each file of predictions that the column flags name. */
export function listInputs(inputs: Inputs, flags: InputOptions): NamedInput[] {
  // The readers of boxes keep category ids as labels where `names` names them.
  const options = {
    ...pickOptions<ReadOptions>(flags, READ_OPTIONS),
    names: flags.names,
    peerPaths: listPeerPaths(inputs, flags),
  };
  if (inputs instanceof Map && inputs.size === 0) throw createInputError('the Map has 0 inputs; give at least one');
  if (inputs instanceof Map) return [...inputs].map(([name, input]) => ({ path: String(name), input, options }));
  const list = (Array.isArray(inputs) && inputs.every(isSource) ? inputs : [inputs]) as Input[];
  if (list.length > 0) {
    return list.map((input) => ({
      path: getSourcePath(input) ?? (input === process.stdin ? '-' : 'input'),
      input,
      options,
    }));
  }
  const [preds, scores] = [toList(flags.pred), toList(flags.score)];
  if (flags.true === undefined || preds.length + scores.length === 0) {
    throw createOptionError(
      msg`no predictions were given; name a file, or - for standard input, or give {true} y.npy {pred} p.npy`,
    );
  }
  const [byFile, ...otherByFiles] = toList(flags.by);
  if (otherByFiles.length > 0)
    throw createOptionError(msg`{by} takes one file where {true} is a file; combine the groups in one`);
  const sharedOptions = { ...options, ...Object.fromEntries(COLUMN_OPTIONS.map((name) => [name, undefined])) };
  return (preds.length >= scores.length ? preds : scores).map((path, i) => ({
    path,
    input: {
      true: flags.true as string,
      pred: preds[i] ?? preds[0],
      score: scores[i],
      weight: flags.weight || undefined,
      predScore: flags.predScore,
      by: byFile,
      subject: flags.subject,
    },
    options: sharedOptions,
  }));
}

/** Reads one input, or the shards of one. Streams are closed on return; with `rows`, their bytes stay in memory. */
async function readShards(inputs: readonly Input[], options: ReadOptions, request: ShardRequest): Promise<RunSet> {
  using resources = new DisposableStack();
  const openOptions = { ...options, score: options.score || undefined };
  const shards =
    inputs.length === 1
      ? [await openInput(inputs[0], openOptions, resources)]
      : await (await import('../dataset/open/open-shards.js')).openShards(inputs, openOptions, resources);
  request.onOpened?.(shards);
  if (shards.length === 1) return await readOpened(shards[0], options, request);
  return await (await import('../dataset/add-shards.js')).addShards(shards, options, request);
}

/** The validation data of each part. */
function listValidationInputs({ thresholdFrom, threshold, merge }: InputOptions, partCount: number): Input[][] {
  if (thresholdFrom === undefined) return [];
  if (typeof threshold !== 'string') {
    throw createOptionError(
      msg`{thresholdFrom} needs a criterion; set {threshold} to youden, f1, specificity=0.9 or sensitivity=0.9`,
    );
  }
  const inputs = (
    Array.isArray(thresholdFrom) && thresholdFrom.every(isSource) ? thresholdFrom : [thresholdFrom]
  ) as Input[];
  if (merge) return [inputs];
  if (inputs.length === partCount) return inputs.map((input) => [input]);
  throw createOptionError(
    msg`{thresholdFrom} has ${inputs.length} files for ${partCount} inputs; give each model's validation data, in the order of the inputs`,
  );
}

/** Reads shards with the threshold that the validation data selects for each model. */
async function readWithSelectedThresholds(
  inputs: readonly Input[],
  validationInputs: readonly Input[],
  options: ReadOptions,
  request: ShardRequest,
): Promise<RunSet> {
  const validationOptions = {
    ...options,
    trueFile: undefined,
    by: undefined,
    id: undefined,
    subject: undefined,
    labels: undefined,
  };
  const validation = await readShards(validationInputs, validationOptions, {
    matrix: true,
    scores: 'optional',
    resolveNames: request.resolveNames,
  });
  const { matrix, scores: validationSamples } = validation.entries[0].run as Run;
  if (matrix.toArray().filter((row) => row.some((count) => count > 0)).length < 2)
    throw createInputError(msg`{thresholdFrom} has samples of 1 class; give validation data with both classes`);
  // The heading of the validation scores may have decided the positive class, and the input must agree.
  const positive = options.positive ?? (validationSamples as BinaryScores | undefined)?.positive;
  const thresholds = validation.entries.map(({ run }) => run.threshold as number);
  const runs = await readShards(inputs, { ...options, positive }, { ...request, thresholds });
  const [validationScores, scores] = [validation, runs].map(({ sources }) => toList(sources[0].columns.score));
  if (listModelEntries(runs).length !== thresholds.length || validationScores.length !== scores.length) {
    throw createOptionError(msg`{thresholdFrom} has other score columns than the input; name them in {score}`);
  }
  for (const { run } of runs.entries)
    run.thresholdSelection = { criterion: options.threshold as Criterion, selectedOn: 'validation' };
  return runs;
}

/** Gives an input that has no path its key in the Map, in `sources` and in errors. */
async function nameMemorySource(part: Promise<RunSet>, name: string): Promise<RunSet> {
  try {
    const { entries, sources } = await part;
    return { entries, sources: sources.map((source) => (source.name === MEMORY_NAME ? { ...source, name } : source)) };
  } catch (error) {
    if (!(error instanceof ConfmatError) || error.location.file !== MEMORY_NAME) throw error;
    throw new ConfmatError(error.code, error.text, { cause: error.cause, location: { ...error.location, file: name } });
  }
}

/** Headings such as `prob_cat` and `prob_dog` give each model its own positive class, whose metrics are not comparable. */
function checkSamePositive(entries: RunSet['entries']): void {
  const models = listModelEntries({ entries }).flatMap(({ model, run }) => {
    const positive = ((run as Run).scores as BinaryScores | undefined)?.positive;
    return positive === undefined ? [] : { model, positive };
  });
  const other = models.find(({ positive }) => String(positive) !== String(models[0].positive));
  if (!other) return;
  const [first, second] = [models[0], other].map(
    ({ model, positive }) => `${quoteValue(model)} scores ${quoteValue(positive)}`,
  );
  throw createInputError(msg`${first}, and ${second}; give every model's {score} of one {positive} class`);
}

/** A run for each input, model and value of `by`; with `merge`, the inputs count as one. */
export async function readRunSet(inputs: Inputs, options: InputOptions, request: RunRequest): Promise<RunSet> {
  options.signal?.throwIfAborted();
  const namedInputs = listInputs(inputs, options);
  const shardLists = options.merge ? [namedInputs] : namedInputs.map((input) => [input]);
  const validationInputs = listValidationInputs(options, shardLists.length);
  const opened: Opened[] = [];
  const fullRequest = {
    onOpened: (shards: readonly Opened[]) => opened.push(...shards),
    // The models of one input are paired by row.
    ids: request.samples && shardLists.length > 1,
    ...request,
    resolveNames: createClassNames(options).resolveNames,
  };
  const parts: RunSet[] = [];
  for (const [i, shards] of shardLists.entries()) {
    const shardInputs = shards.map(({ input }) => input);
    const part = validationInputs[i]
      ? readWithSelectedThresholds(shardInputs, validationInputs[i], shards[0].options, fullRequest)
      : readShards(shardInputs, shards[0].options, fullRequest);
    parts.push(await (inputs instanceof Map && !options.merge ? nameMemorySource(part, shards[0].path) : part));
  }
  checkFormatOptions(opened, options);
  const paths = shardLists.map(([{ path }]) => path);
  const entries = nameModels(parts, paths, inputs instanceof Map, options.runNames);
  if (entries.length > 1 && !options.multilabel) {
    checkSamePositive(entries);
    (await import('../dataset/unify-labels.js')).unifyLabelTypes(entries.map(({ run }) => run as Run));
  }
  return { entries, sources: parts.flatMap(({ sources }) => sources) };
}

import { createOptionError } from '../core/diagnostics.js';
import { msg } from '../core/message.js';
import { pickOptions } from '../core/options.js';
import { combineRunGroups, type PartialRun } from '../dataset/build-runs.js';
import { type Input, type Opened, openInput, openInputs } from '../dataset/open/open-input.js';
import { READ_OPTIONS, type ReadOptions, type ReadRequest, toList } from '../dataset/read-options.js';
import { listRuns, readOpenedRuns } from '../dataset/read-runs.js';
import { unifyLabelTypes } from '../dataset/unify-labels.js';
import { getSourcePath, isSource, type Source } from '../io/source.js';
import { getColumnNames } from '../io/table.js';
import type { ConfusionMatrix } from '../metrics/matrix/matrix.js';
import type { AnyRun, RunGroups } from '../metrics/run.js';
import type { RunEntry, RunSet } from '../metrics/run-set.js';
import { createClassNames } from './class-names.js';
import type { InputOptions } from './input-options.js';
import { createRunNames } from './run-names.js';

/**
 * One input; a list of sources, named by their paths; or a Map of inputs by name. With an empty list, the options `true`
 * and `pred` or `score` are paths.
 */
export type Inputs = Input | readonly Source[] | ReadonlyMap<string, Input>;

/** What a caller needs of each run. */
export interface RunRequest extends Omit<ReadRequest, 'matrix' | 'isShard' | 'resolveNames'> {
  /** With `'optional'`, an input that has scores but no predictions and no `threshold` gives a run without a matrix. */
  matrix: boolean | 'optional';
}

export interface NamedInput {
  /** As it was typed. */
  path: string;
  input: Input;
  options: ReadOptions;
}

const COLUMN_OPTIONS = ['true', 'pred', 'score', 'weight', 'predScore', 'by'] as const;

/** Inputs stay open until the process ends, since their rows may be read again. */
const resources = new DisposableStack();

/** One input for each file; or, with none, for each file of predictions that the column flags name. */
export function listInputs(inputs: Inputs, flags: InputOptions): NamedInput[] {
  const options = pickOptions<ReadOptions>(flags, READ_OPTIONS);
  if (inputs instanceof Map) return [...inputs].map(([path, input]) => ({ path, input, options }));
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
      msg`name a file of predictions, or - for standard input, or give {true} y.npy {pred} p.npy`,
    );
  }
  const sharedOptions = { ...options, ...Object.fromEntries(COLUMN_OPTIONS.map((name) => [name, undefined])) };
  return (preds.length >= scores.length ? preds : scores).map((path, i) => ({
    path,
    input: {
      true: flags.true as string,
      pred: preds[i] ?? preds[0],
      score: scores[i],
      weight: flags.weight || undefined,
      predScore: flags.predScore,
      by: flags.by,
    },
    options: sharedOptions,
  }));
}

export function openNamedInput({ input, options }: NamedInput): Promise<Opened> {
  return openInput(input, options, resources);
}

/** Reads each input, and names the groups by their files or by `runNames`. */
async function readEachInput<Group>(
  inputs: readonly NamedInput[],
  { runNames }: InputOptions,
  read: (opened: Opened, options: ReadOptions) => Promise<RunGroups<Group>>,
): Promise<RunGroups<Group>> {
  const namesFiles = runNames?.length === inputs.length;
  const names = namesFiles
    ? runNames
    : createRunNames(
        inputs.map(({ path }) => path),
        '/',
      );
  const parts: [string, RunGroups<Group>][] = [];
  for (const [i, input] of inputs.entries()) {
    parts.push([names[i], await openNamedInput(input).then((opened) => read(opened, input.options))]);
  }
  const combined = combineRunGroups(parts);
  if (!runNames) return combined;
  const runs = [...combined.groups.values()];
  if (new Set(runNames).size !== runNames.length || (!namesFiles && runNames.length !== runs.length)) {
    throw createOptionError(
      msg`{runNames} must be ${Math.max(inputs.length, runs.length)} different names; give one for each group`,
    );
  }
  return namesFiles ? combined : { ...combined, groups: new Map(runNames.map((name, i) => [name, runs[i]])) };
}

/** Shards with the same columns are the parts of one table. Others are counted apart, and their matrices added. */
async function readMerged(inputs: readonly NamedInput[], request: ReadRequest): Promise<RunGroups<PartialRun>> {
  const { options } = inputs[0];
  const shards: Opened[] = [];
  for (const input of inputs) shards.push(await openNamedInput(input));
  const headers = shards.map(
    (shard) => shard.kind === 'table' && shard.paths && getColumnNames(shard.table).toSorted().join('\n'),
  );
  if (headers.every((header) => header && header === headers[0])) {
    return readOpenedRuns(
      await openInputs(
        inputs.map(({ path }) => path),
        options,
        resources,
      ),
      options,
      request,
    );
  }
  const runs: PartialRun[] = [];
  for (const shard of shards) {
    const result = await readOpenedRuns(shard, options, { matrix: true, isShard: true });
    if (result.isGrouped || !request.matrix)
      throw createOptionError(msg`{merge} needs files with the same columns here; write the shards alike`);
    runs.push(...result.groups.values());
  }
  unifyLabelTypes(runs);
  const [{ mergeMatrices }, { selectMatrixLabels }] = await Promise.all([
    import('../metrics/matrix/merge.js'),
    import('../dataset/counted/counted-matrix.js'),
  ]);
  const matrix = selectMatrixLabels(mergeMatrices(runs.map((run) => run.matrix as ConfusionMatrix)), options, request);
  return { groups: new Map([[inputs[0].path, { matrix }]]), isGrouped: false };
}

function listEntries(model: string, { groups, overall, models }: RunGroups<unknown>): RunEntry<unknown>[] {
  if (models) return [...models].flatMap(([name, runs]) => listEntries(name, runs));
  if (!overall) return [...groups].map(([name, run]) => ({ model: name, run }));
  return [{ model, run: overall }, ...[...groups].map(([slice, run]) => ({ model, slice, run }))];
}

/** A run for each input, model and value of `by`; with `merge`, the inputs count as one. */
export async function readRunSet(inputs: Inputs, options: InputOptions, request: RunRequest): Promise<RunSet<AnyRun>> {
  const namedInputs = listInputs(inputs, options);
  const fullRequest = {
    ...request,
    matrix: request.matrix !== false,
    resolveNames: createClassNames(options).resolveNames,
  };
  let runs: RunGroups<unknown>;
  if (options.multilabel) {
    runs = await readEachInput(
      namedInputs,
      options,
      (await import('../dataset/read-multilabel.js')).readMultilabelTable,
    );
  } else {
    const singleLabelRuns =
      options.merge && namedInputs.length > 1
        ? await readMerged(namedInputs, fullRequest)
        : await readEachInput(namedInputs, options, (opened, readOptions) =>
            readOpenedRuns(opened, readOptions, fullRequest),
          );
    unifyLabelTypes(listRuns(singleLabelRuns));
    runs = singleLabelRuns;
  }
  return { entries: listEntries(createRunNames([namedInputs[0].path], '/')[0], runs) as RunEntry[], sources: [] };
}

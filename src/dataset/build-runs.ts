import { ConfmatError, createInputError, emitWarning, withErrorContext } from '../core/diagnostics.js';
import { formatInteger } from '../core/format-value.js';
import { msg } from '../core/message.js';
import { decodeCounts, isClass, MISSING, type PairCounts } from '../labels/class-rules.js';
import { selectLabels } from '../metrics/matrix/assemble.js';
import type { ConfusionMatrix } from '../metrics/matrix/matrix.js';
import type { Run, RunGroups, Samples } from '../metrics/run.js';
import { getCounts, type ModelContext, type ResolvedModel, resolveModel, selectScores } from './resolve-model.js';
import { getSliceGroup, type ScannedRows } from './scan/scan.js';
import {
  decodeCodes,
  findRepeatedId,
  partitionRows,
  type RowSelection,
  resolveGroups,
  selectRows,
  throwRepeatedId,
} from './select-rows.js';

/** What was requested of a run. */
export type PartialRun = Partial<Run>;

function buildMatrix(
  context: ModelContext,
  resolved: ResolvedModel,
  counts: PairCounts,
  isComplete: boolean,
): ConfusionMatrix | undefined {
  const { file, options, request } = context;
  const cells = decodeCounts(counts, resolved.trueClasses, resolved.predictedClasses, isComplete);
  if (cells.classes.length === 0) return undefined;
  const labels = request.isShard ? undefined : resolved.labels;
  // A group may lack every class in `labels`.
  const classes = isComplete ? cells.classes : [...cells.classes, ...(labels ?? [])];
  const warningOptions = isComplete ? options : { onWarning: () => {} };
  return withErrorContext({ file }, () => selectLabels({ ...cells, classes }, labels, warningOptions));
}

function buildSamples(
  context: ModelContext,
  resolved: ResolvedModel,
  selection: RowSelection,
  allowsRepeatedIds: boolean,
): Samples | undefined {
  const { file, scan, model, request } = context;
  const { trueCodes, ids } = scan.rows as ScannedRows;
  const predScore = model.predScores?.width === 1 ? selectRows(model.predScores.columns[0], selection) : undefined;
  const isComplete = !predScore?.some(Number.isNaN);
  if (!isComplete && request.predScore) {
    throw createInputError('a confidence is missing; fill it in, or delete the row', model.predScores?.missingLocation);
  }
  const selectedIds = ids && selectRows(ids, selection);
  const repeatedId = selectedIds && findRepeatedId(selectedIds);
  if (repeatedId !== undefined && !allowsRepeatedIds) throwRepeatedId(repeatedId, { file });
  if (!resolved.predictedCodes || !(request.samples || ids || (predScore && isComplete))) return undefined;
  return {
    yTrue: decodeCodes(selectRows(trueCodes, selection), resolved.trueClasses) as Samples['yTrue'],
    yPred: decodeCodes(selectRows(resolved.predictedCodes, selection), resolved.predictedClasses) as Samples['yPred'],
    sampleWeight: resolved.weights && selectRows(resolved.weights, selection),
    predScore: isComplete ? predScore : undefined,
    ids: repeatedId === undefined ? selectedIds : undefined,
    rowIndices: selection,
  };
}

function warnOfMissingRows({ file, options }: ModelContext, resolved: ResolvedModel): void {
  let rowCount = 0;
  let unpredictedCount = 0;
  getCounts(resolved).forEach((row, column, count) => {
    const lacksPrediction = isClass(resolved.trueClasses[row]) && resolved.predictedClasses[column] === MISSING;
    if (lacksPrediction) unpredictedCount += count;
    if (lacksPrediction || resolved.trueClasses[row] === MISSING) rowCount += count;
  });
  if (rowCount === 0) return;
  const bias = msg`; in ${formatInteger(unpredictedCount)} only the prediction is missing, which may inflate the metrics (see {countInvalid})`;
  const rows = `${formatInteger(rowCount)} ${rowCount === 1 ? 'row' : 'rows'}`;
  emitWarning(options, msg`skipped ${rows} with an empty label${unpredictedCount > 0 ? bias : ''}`, { file });
}

/** One model's run on all rows, and with `by` its run on each group. */
export function buildModelRuns(context: ModelContext): RunGroups<PartialRun> {
  const { file, scan, schema, options, request } = context;
  const resolved = resolveModel(context);
  const { trueClasses, predictedClasses, predictedCodes, threshold } = resolved;
  warnOfMissingRows(context, resolved);
  const groups = scan.groups && resolveGroups(scan.groups);
  const partition = (groupCount: number, getGroup: (row: number) => number): RowSelection[] => {
    const { rows } = scan;
    if (!rows) return [];
    const isKept = trueClasses.map(isClass);
    const isPredicted = predictedClasses.map((label) => label !== MISSING);
    return partitionRows(scan.rowCount, groupCount, (row) =>
      isKept[rows.trueCodes[row]] && (!predictedCodes || isPredicted[predictedCodes[row]]) ? getGroup(row) : -1,
    );
  };

  const buildRun = (counts: PairCounts, selection: RowSelection, isOverall: boolean): PartialRun | undefined => {
    const matrix = request.matrix ? buildMatrix(context, resolved, counts, isOverall) : undefined;
    if (request.matrix ? !matrix : selection?.length === 0) return undefined;
    const run: PartialRun = { matrix, threshold };
    try {
      run.scores = request.scores && resolved.scores && selectScores(context, resolved, resolved.scores, selection);
    } catch (error) {
      if (context.requiresScores || !(error instanceof ConfmatError)) throw error;
      emitWarning(options, msg`the scores are not used: ${error.text}`, error.location);
      resolved.scores = undefined;
    }
    run.samples = scan.rows && buildSamples(context, resolved, selection, isOverall && groups !== undefined);
    return run;
  };

  const overall = buildRun(getCounts(resolved), partition(1, () => 0)[0], true);
  if (!overall) throw createInputError(msg`{ignore} and {dropMissing} leave no rows; check their values`, { file });
  if (!groups) return { groups: new Map([[schema.name, overall]]), isGrouped: false };
  const slices = scan.rows?.slices as Uint32Array;
  const selections = partition(groups.names.length, (row) => groups.indices[getSliceGroup(slices[row])]);
  const slicesByGroup = Map.groupBy(resolved.counts.keys(), (slice) => groups.indices[getSliceGroup(slice)]);
  const runs = new Map<string, PartialRun>();
  for (const [index, name] of groups.names.entries()) {
    const run = buildRun(getCounts(resolved, slicesByGroup.get(index) ?? []), selections[index], false);
    if (run) runs.set(name, run);
  }
  return { groups: runs, isGrouped: true, overall };
}

/** Joins the runs of several models or files. A group of one that is itself grouped is named `outer/inner`. */
export function combineRunGroups<Group>(
  parts: readonly (readonly [name: string, runs: RunGroups<Group>])[],
): RunGroups<Group> {
  if (parts.length === 1 && parts[0][1].isGrouped) return parts[0][1];
  const entries = parts.flatMap(([name, { groups, isGrouped }]) =>
    [...groups].map(([innerName, run]): [string, Group] => [isGrouped ? `${name}/${innerName}` : name, run]),
  );
  const models = parts.flatMap(([name, runs]) =>
    runs.overall
      ? [[name, runs] as const]
      : [...(runs.models ?? [])].map(([innerName, model]) => [`${name}/${innerName}`, model] as const),
  );
  return {
    groups: new Map(entries),
    isGrouped: parts.length > 1,
    models: models.length > 1 ? new Map(models) : undefined,
  };
}

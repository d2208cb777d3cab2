import { ConfmatError, createInputError, emitWarning, withErrorContext } from '../../core/diagnostics.js';
import { formatInteger } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import { decodeCounts, isClass, MISSING } from '../../labels/class-rules.js';
import type { ScoredSamples } from '../../metrics/curves/binary-problem.js';
import { selectLabels } from '../../metrics/matrix/assemble.js';
import type { ConfusionMatrix } from '../../metrics/matrix/matrix.js';
import type { AnyRun, Samples } from '../../metrics/run.js';
import { selectCounts } from '../group-counts.js';
import { decodeCodes, filterRows, type RowSelection, selectRows } from '../row-selection.js';
import type { RowGroup, RunBuilder } from '../task.js';
import { hasPredictions, type ModelContext, type ResolvedModel, resolveModel, selectScores } from './resolve-model.js';
import { requiresScores } from './scanner.js';

function decodeGroupCounts(resolved: ResolvedModel, { codes }: RowGroup): ReturnType<typeof decodeCounts> {
  return decodeCounts(selectCounts(resolved.counts, codes), resolved.trueClasses, resolved.predictedClasses, !codes);
}

function buildMatrix(context: ModelContext, resolved: ResolvedModel, group: RowGroup): ConfusionMatrix | undefined {
  const { file, options, request } = context;
  const { codes } = group;
  const cells = decodeGroupCounts(resolved, group);
  if (cells.classes.length === 0) return undefined;
  const labels = request.isShard ? undefined : resolved.labels;
  // A group may lack every class in `labels`, and the overall run has given the warnings.
  const classes = codes ? [...cells.classes, ...(labels ?? [])] : cells.classes;
  const warningOptions = codes ? { onWarning: () => {} } : options;
  return withErrorContext({ file }, () => selectLabels({ ...cells, classes }, labels, warningOptions));
}

function buildSamples(
  context: ModelContext,
  resolved: ResolvedModel,
  group: RowGroup,
  rows: RowSelection,
): Samples | undefined {
  const { state, request, options, file } = context;
  const { trueCodes, predScores } = state;
  const { predictedCodes } = resolved;
  let predScore = predScores?.width === 1 ? selectRows(predScores.columns[0], rows) : undefined;
  if (predScore && predScores?.missingLocation && predScore.some(Number.isNaN)) {
    const problem = 'a confidence is missing; fill it in, or delete the row';
    if (request.predScore || context.columns.isPredScoreStated)
      throw createInputError(problem, predScores.missingLocation);
    if (!group.codes) emitWarning(options, `ECE is not computed: ${problem}`, { file, ...predScores.missingLocation });
    predScore = undefined;
  }
  if (!trueCodes || !(request.samples || predScore)) return undefined;
  const yPred =
    predictedCodes && hasPredictions(context)
      ? decodeCodes(selectRows(predictedCodes, rows), resolved.predictedClasses)
      : undefined;
  const yTrue = decodeCodes(selectRows(trueCodes, rows), resolved.trueClasses);
  return { yTrue, yPred, predScore, ...group.selectKeys(rows) } as Samples;
}

function warnOfMissingRows({ file, options }: ModelContext, resolved: ResolvedModel): void {
  if (!options.dropMissing) return;
  let rowCount = 0;
  let unpredictedCount = 0;
  selectCounts(resolved.counts).forEach((row, column, count) => {
    const lacksPrediction = isClass(resolved.trueClasses[row]) && resolved.predictedClasses[column] === MISSING;
    if (lacksPrediction) unpredictedCount += count;
    if (lacksPrediction || resolved.trueClasses[row] === MISSING) rowCount += count;
  });
  if (rowCount === 0) return;
  const bias = msg`; in ${formatInteger(unpredictedCount)} only the prediction is missing, which may inflate the metrics (see {countInvalid})`;
  const rows = `${formatInteger(rowCount)} ${rowCount === 1 ? 'row' : 'rows'}`;
  emitWarning(options, msg`skipped ${rows} with an empty label${unpredictedCount > 0 ? bias : ''}`, { file });
}

export function createRunBuilder(context: ModelContext): RunBuilder {
  const { state, options, request } = context;
  const resolved = resolveModel(context);
  const { predictedCodes, threshold } = resolved;
  const { trueCodes } = state;
  const hasMatrix = request.matrix !== false && hasPredictions(context);
  const isKeptTruth = resolved.trueClasses.map(isClass);
  const isKeptPrediction = resolved.predictedClasses.map((label) => label !== MISSING);
  const dropsRows = isKeptTruth.includes(false) || isKeptPrediction.includes(false);
  warnOfMissingRows(context, resolved);

  const buildScores = (rows: RowSelection): ScoredSamples | undefined => {
    try {
      return request.scores && resolved.scores && selectScores(context, resolved, resolved.scores, rows);
    } catch (error) {
      if (
        requiresScores(context) &&
        (options.threshold !== undefined || context.columns.scores?.origin === 'stated' || !hasMatrix)
      )
        throw error;
      if (!(error instanceof ConfmatError)) throw error;
      emitWarning(options, msg`the scores are not used: ${error.text}`, error.location);
      resolved.scores = undefined;
      return undefined;
    }
  };
  return (group) => {
    const isKept = (row: number): boolean =>
      isKeptTruth[(trueCodes as Uint32Array)[row]] && (!predictedCodes || isKeptPrediction[predictedCodes[row]]);
    const rows = trueCodes && dropsRows ? filterRows(group.rows, state.rowCount, isKept) : group.rows;
    const matrix = hasMatrix ? buildMatrix(context, resolved, group) : undefined;
    if (hasMatrix ? !matrix : rows?.length === 0) return undefined;
    const run = {
      matrix,
      threshold,
      scores: buildScores(rows),
      samples: buildSamples(context, resolved, group, rows),
      ...(!matrix && dropsRows && { omitted: decodeGroupCounts(resolved, group).omitted }),
    };
    if (typeof options.threshold !== 'string') return run as AnyRun;
    return { ...run, thresholdSelection: { criterion: options.threshold, selectedOn: 'evaluated' } } as AnyRun;
  };
}

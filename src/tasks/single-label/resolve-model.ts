import { ConfmatError, createInputError, emitWarning, withErrorContext } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { throwUnknownValue } from '../../core/options.js';
import { isClass, MISSING, type PairCounts, type PredictedClass, type TrueClass } from '../../labels/class-rules.js';
import { compareLabels, type Label } from '../../labels/label.js';
import { createLabelParser, matchLabels } from '../../labels/raw-label.js';
import { selectThreshold } from '../../metrics/curves/best-threshold.js';
import {
  type BinaryScores,
  findConventionalLabels,
  resolveBinaryLabels,
  type ScoredSamples,
} from '../../metrics/curves/binary-problem.js';
import { type GroupCounts, GroupTally, selectCounts } from '../group-counts.js';
import type { CellValue, LabelData } from '../label-column.js';
import { describeColumn } from '../model-columns.js';
import { decodeCodes, filterRows, type RowSelection, selectRows } from '../row-selection.js';
import { roundThreshold, type ScoreArray } from '../score-reader.js';
import type { RunContext } from '../task.js';
import { checkCompoundLabels, checkListCells, warnOfLookalikes } from './label-validation.js';
import { isRawLabel, type RawPrediction, type RawTrueLabel, resolveRawPredictions } from './resolve-classes.js';
import { resolveScoreOrder } from './resolve-score-order.js';
import { type ResolvedScores, resolveScores } from './resolve-scores.js';
import { requiresScores, type SingleLabelState } from './scanner.js';

export interface ModelContext extends RunContext {
  state: SingleLabelState;
  rawTrueLabels: readonly RawTrueLabel[];
}

type ClassScores = { byClass: Map<Label, ScoreArray> } | { single: ScoreArray; positive: Label | undefined };

/** A model's scan with every code given its class. */
export interface ResolvedModel {
  trueClasses: TrueClass[];
  predictedClasses: PredictedClass[];
  counts: GroupCounts;
  predictedCodes?: Uint32Array;
  scores?: ClassScores;
  threshold?: number;
  labels?: Label[];
}

/** False where the caller accepts a run without a matrix, and one score a row with no threshold predicts nothing. */
export function hasPredictions({ columns, options, request, state }: ModelContext): boolean {
  if (columns.pred || options.threshold !== undefined || request.matrix === true) return true;
  return request.matrix === 'optional' && (state.scores?.width !== 1 || state.scores.keys !== undefined);
}

/** The scores of some rows, as the curve functions take them. */
export function selectScores(
  { state, columns, weights }: ModelContext,
  resolved: ResolvedModel,
  scores: ClassScores,
  selection: RowSelection,
): ScoredSamples {
  const selectColumn = (column: ScoreArray): ScoreArray => {
    const selected = selectRows(column, selection);
    const location = state.scores?.missingLocation;
    if (!location || !selected.some(Number.isNaN)) return selected;
    const title = describeColumn(columns.scores?.refs[0] ?? columns);
    throw createInputError(`${title} lacks a score; give each row a finite score for every class`, location);
  };
  const yTrue = decodeCodes(selectRows(state.trueCodes as Uint32Array, selection), resolved.trueClasses) as Label[];
  const sampleWeight = weights && selectRows(weights, selection);
  const logits = columns.scores?.refs.every(({ name }) => /logit/i.test(name)) ? { logits: true } : {};
  if ('single' in scores) {
    const { single, positive } = scores;
    const samples = { yTrue, yScore: selectColumn(single), positive, sampleWeight, ...logits };
    const lacksPositive = selection && positive !== undefined && !yTrue.includes(positive);
    return lacksPositive ? { ...samples, classes: [...new Set(resolved.trueClasses.filter(isClass))] } : samples;
  }
  return {
    yTrue,
    yScore: new Map(scores.byClass.entries().map(([label, column]) => [label, selectColumn(column)])),
    sampleWeight,
    ...logits,
  };
}

/** Scores that were only found are left out if they cannot be used. */
function tryResolveScores(context: ModelContext): ResolvedScores | undefined {
  const { state, columns, rawTrueLabels, options } = context;
  const warnOfUnused = (text: ConfmatError['text'] | string, location: ConfmatError['location']): void =>
    emitWarning(options, msg`the scores are not used: ${text}`, location);
  const isMulticlass = new Set(rawTrueLabels.filter(isRawLabel)).size > 2;
  if (state.scoreProblem && !isMulticlass) warnOfUnused(state.scoreProblem.text, state.scoreProblem.location);
  if (!columns.scores || !state.scores?.columns.length) return undefined;
  const isSingle = state.scores.width === 1;
  if (!requiresScores(context) && isSingle && isMulticlass) return undefined;
  try {
    const hasPredictedColumn = columns.pred !== undefined && columns.scores.origin !== 'pred';
    return resolveScores({ ...context, columns: columns.scores, hasPredictedColumn }, options);
  } catch (error) {
    if (requiresScores(context) || !(error instanceof ConfmatError)) throw error;
    // A column of predictions has its own errors.
    if (columns.scores.origin !== 'pred' && columns.pred) warnOfUnused(error.text, error.location);
    return undefined;
  }
}

/** The class of each index, where predictions are the top entries of rows of scores. */
function resolveIndexClasses(context: ModelContext, counts: PairCounts): string[] | undefined {
  const { file, state, columns, rawTrueLabels, options } = context;
  const { values, widths } = state.predictions as LabelData;
  if (!values.some((value) => typeof value === 'number')) return undefined;
  const width = columns.pred ? [...widths][0] : (state.scores?.width as number);
  if (width === 1) {
    throw createInputError(
      msg`the input has one {score} per row and no predicted label; set {threshold}, such as to 0.5, or name a column in {pred}`,
      { file },
    );
  }
  const forEachTrueCount: PairCounts['forEach'] = (visit) =>
    counts.forEach((row, column, count) => {
      const index = values[column];
      if (typeof index === 'number') visit(row, index, count);
    });
  const names = columns.pred ? undefined : columns.scores?.classes;
  return resolveScoreOrder(
    { file, width, truth: state.truth, rawTrueLabels, names, forEachTrueCount, addAssumption: context.addAssumption },
    options,
  );
}

/** Counts the predictions of a threshold that was not known during the scan. Code 0 is negative, 1 positive and 2 missing. */
function countThresholdedRows(
  context: ModelContext,
  scores: ScoreArray,
  threshold: number,
): Pick<ResolvedModel, 'counts' | 'predictedCodes'> {
  const { state } = context;
  const rounded = roundThreshold(threshold, state.scores?.floatBits);
  const predictedCodes = new Uint32Array(scores.length);
  for (let row = 0; row < scores.length; row++)
    predictedCodes[row] = Number.isNaN(scores[row]) ? 2 : Number(scores[row] >= rounded);
  const tally = new GroupTally();
  tally.add(Math.max(3, state.truth.values.length), state.trueCodes as Uint32Array, predictedCodes, context);
  return { counts: tally.finish(), predictedCodes };
}

/** Reduces the true classes to two, and predicts by the threshold. */
function applyThreshold(context: ModelContext, base: ResolvedModel, positive: Label | undefined): ResolvedModel {
  const { file, state, options } = context;
  const classes = [...new Set(base.trueClasses.filter(isClass))].sort(compareLabels);
  const sides = withErrorContext({ file }, () => resolveBinaryLabels(classes, positive));
  const trueClasses = base.trueClasses.map((label) =>
    isClass(label) ? sides[Number(label === (positive ?? sides[1]))] : label,
  );
  const perClass = base.scores && 'byClass' in base.scores ? base.scores.byClass : undefined;
  const single = base.scores && 'single' in base.scores ? base.scores.single : perClass?.get(sides[1]);
  if ((state.scores?.width ?? 1) > 1 && !single) {
    throw createInputError(
      msg`{threshold} needs one score a row; name one column in {score}, or its class in {positive}`,
      { file },
    );
  }
  let resolved: ResolvedModel = { ...base, trueClasses, scores: single && { single, positive: sides[1] } };
  let values: readonly CellValue[] = state.predictions?.values ?? [0, 1, null];
  let { threshold } = options;
  if (!state.predictions && single) {
    if (typeof threshold === 'string') {
      const trueCodes = state.trueCodes as Uint32Array;
      const selection = filterRows(
        undefined,
        state.rowCount,
        (row) => isClass(trueClasses[trueCodes[row]]) && !(options.dropMissing && Number.isNaN(single[row])),
      );
      const samples = selectScores(context, resolved, { single, positive: sides[1] }, selection) as BinaryScores;
      threshold = withErrorContext({ file }, () => selectThreshold(samples, options.threshold as 'youden'));
    }
    resolved = { ...resolved, ...countThresholdedRows(context, single, threshold as number) };
    values = [0, 1, null];
  }
  let lacksScores = false;
  selectCounts(resolved.counts).forEach((row, column) => {
    lacksScores ||= values[column] === null && isClass(trueClasses[row]);
  });
  if (lacksScores && !options.countInvalid && !options.dropMissing) {
    throw createInputError(
      msg`a score is missing; count such rows as wrong with {countInvalid}, or skip them with {dropMissing}`,
      state.scores?.missingLocation,
    );
  }
  const unscored = options.countInvalid ? null : MISSING;
  const predictedClasses = values.map((value): PredictedClass => (typeof value === 'number' ? sides[value] : unscored));
  return { ...resolved, predictedClasses, threshold: threshold as number };
}

function resolvePredictions(context: ModelContext, counts: PairCounts): RawPrediction[] {
  const { state, columns, rawTrueLabels, options } = context;
  const { predictions } = state;
  if (
    predictions &&
    options.threshold === undefined &&
    ((context.request.matrix && hasPredictions(context)) || !columns.scores)
  ) {
    checkListCells(predictions, 'pred', options.scoreLabels !== undefined);
    const indexClasses = resolveIndexClasses(context, counts);
    const { isWeighted } = context;
    return resolveRawPredictions(
      {
        truth: state.truth,
        rawTrueLabels,
        predictions,
        counts,
        indexClasses,
        isWeighted,
        isShard: context.request.isShard,
      },
      options,
    );
  }
  const rawLabels = rawTrueLabels.filter(isRawLabel);
  if (options.multilabel === undefined && !options.labels) checkCompoundLabels([{ data: state.truth, rawLabels }]);
  const isDropped = (value: CellValue): boolean =>
    value === null && options.dropMissing === true && !hasPredictions(context);
  return predictions?.values.map((value) => (isDropped(value) ? MISSING : null)) ?? [];
}

/** Decides what every code of a scan means, now that all values are known. */
export function resolveModel(context: ModelContext): ResolvedModel {
  const { file, state, rawTrueLabels, options } = context;
  const { counts, predictedCodes } = state;
  const rawPredictions = resolvePredictions(context, selectCounts(counts));
  const scores = tryResolveScores(context);
  const hasLists = state.truth.widths.size > 0 || Boolean(state.predictions?.widths.size);
  if (options.scoreLabels && context.request.scores && !context.columns.scores && !hasLists) {
    emitWarning(options, msg`{scoreLabels} is not used, since no scores were found; name their columns in {score}`, {
      file,
    });
  }
  const rawLabels = [...rawTrueLabels, ...rawPredictions].filter(isRawLabel);
  const parseLabel = createLabelParser(rawLabels);
  const classes = [...new Set(rawLabels.map(parseLabel))].sort(compareLabels);
  const toClass = <Other>(value: string | Other): Label | Other => (isRawLabel(value) ? parseLabel(value) : value);
  const resolveLabels = (values: ArrayLike<Label>): Label[] => context.matchLabels(values, classes);
  if (classes.length === 0)
    throw createInputError(msg`{ignore} and {dropMissing} leave no rows; check their values`, { file });
  warnOfLookalikes(file, classes, options);

  const scoredClass =
    scores && 'single' in scores && scores.positive !== undefined ? parseLabel(scores.positive) : undefined;
  const positive = options.positive === undefined ? scoredClass : resolveLabels([options.positive])[0];
  const resolved: ResolvedModel = {
    trueClasses: rawTrueLabels.map(toClass),
    predictedClasses: rawPredictions.map(toClass),
    counts,
    predictedCodes,
  };
  if (scores && 'byClass' in scores) {
    const labels = withErrorContext({ file }, () => matchLabels([...scores.byClass.keys()], classes));
    const scoreColumns = [...scores.byClass.values()];
    const entries = labels.map((label, k): [Label, ScoreArray] => [label, scoreColumns[k]]);
    // The order in which keys first occur depends on the order of the rows.
    const byClass = new Map(state.scores?.keys ? entries.sort(([a], [b]) => compareLabels(a, b)) : entries);
    const single =
      positive === undefined
        ? undefined
        : (byClass.get(positive) ?? throwUnknownValue(msg`{positive}`, positive, labels));
    resolved.scores = single ? { single, positive } : { byClass };
  } else if (scores && (requiresScores(context) || positive !== undefined || findConventionalLabels(classes))) {
    resolved.scores = { single: scores.single, positive };
  } else if (scores)
    emitWarning(options, msg`the scores are not used; name the class that they stand for in {positive}`, { file });

  if (options.threshold === undefined) return { ...resolved, labels: options.labels && resolveLabels(options.labels) };
  const thresholded = applyThreshold(context, resolved, positive);
  const sides = [...new Set([...thresholded.trueClasses, ...thresholded.predictedClasses].filter(isClass))];
  return {
    ...thresholded,
    labels: options.labels && context.matchLabels(options.labels, sides),
  };
}

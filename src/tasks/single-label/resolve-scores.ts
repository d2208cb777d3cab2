import { createInputError, emitWarning } from '../../core/diagnostics.js';
import { formatList, quoteValue } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import { getLabelKey, parseLabels, toLabelKey } from '../../labels/raw-label.js';
import { Tally } from '../../labels/tally.js';
import { findConventionalLabels } from '../../metrics/curves/binary-problem.js';
import { describeColumn, type ScoreColumns } from '../model-columns.js';
import { getHeadingClass, normalizeClassName, SCORE_WORDS } from '../role-names.js';
import type { ScoreArray, ScoreData } from '../score-reader.js';
import type { TaskOptions } from '../task.js';
import { createLabelMapper, isRawLabel, type RawTrueLabel } from './resolve-classes.js';
import { resolveScoreOrder } from './resolve-score-order.js';
import type { SingleLabelState } from './scanner.js';

/** Scores whose classes are known: a column for each class, or one column. */
export type ResolvedScores = { byClass: Map<string, ScoreArray> } | { single: ScoreArray; positive?: string };

export interface ScoreContext {
  file: string;
  state: SingleLabelState;
  weights: Float64Array | undefined;
  addAssumption(text: string): void;
  columns: ScoreColumns;
  rawTrueLabels: readonly RawTrueLabel[];
  /** Whether the predictions of `model` are those of a predicted column. */
  hasPredictedColumn: boolean;
}

/** With this many rows, scores that never go below a half are no accident. */
const MIN_SUSPICIOUS_ROWS = 20;
const CLASS_SUFFIX = new RegExp(`^(.+)[_ .](?:${SCORE_WORDS})$`, 'i');

/** The index of each row's top score; -1 for a tie. */
function findTopIndices(columns: readonly ScoreArray[]): Int32Array {
  const maxima = Float64Array.from(columns[0]);
  const indices = new Int32Array(maxima.length);
  for (let k = 1; k < columns.length; k++) {
    const column = columns[k];
    for (let row = 0; row < column.length; row++) {
      if (column[row] < maxima[row]) continue;
      indices[row] = column[row] === maxima[row] ? -1 : k;
      maxima[row] = column[row];
    }
  }
  return indices;
}

/** The predicted label of each row that is kept; undefined for the others. */
function createPredictionGetter(context: ScoreContext, options: TaskOptions): (row: number) => string | undefined {
  const { state, rawTrueLabels } = context;
  const mapLabel = createLabelMapper(options);
  const rawLabels = state.predictions?.values.map((value) => (isRawLabel(value) ? mapLabel(value) : undefined)) ?? [];
  const trueCodes = state.trueCodes as Uint32Array;
  return (row) =>
    isRawLabel(rawTrueLabels[trueCodes[row]]) ? rawLabels[state.predictedCodes?.[row] ?? -1] : undefined;
}

function resolvePerClass(context: ScoreContext, data: ScoreData, options: TaskOptions): Map<string, ScoreArray> {
  const { file, state, weights, columns, rawTrueLabels, addAssumption } = context;
  const trueCodes = state.trueCodes as Uint32Array;
  let topIndices: Int32Array | undefined;
  const forEachRow = (visit: (row: number, topIndex: number) => void): void => {
    topIndices ??= findTopIndices(data.columns);
    for (let row = 0; row < topIndices.length; row++) if (topIndices[row] >= 0) visit(row, topIndices[row]);
  };
  const listPredictions = (): Set<string>[] => {
    const predictions = data.columns.map(() => new Set<string>());
    const getPrediction = createPredictionGetter(context, options);
    forEachRow((row, topIndex) => {
      const prediction = getPrediction(row);
      if (prediction !== undefined) predictions[topIndex].add(prediction);
    });
    return predictions;
  };
  const order = resolveScoreOrder(
    {
      file,
      width: data.columns.length,
      truth: state.truth,
      addAssumption,
      rawTrueLabels,
      names: data.keys ?? columns.classes,
      forEachTrueCount(visit) {
        const tally = new Tally();
        forEachRow((row, topIndex) => tally.addCell(trueCodes[row], topIndex, weights?.[row] ?? 1));
        tally.forEach(visit);
      },
      listPredictions: context.hasPredictedColumn ? listPredictions : undefined,
    },
    options,
  );
  const byClass = new Map<string, ScoreArray>();
  for (const [k, label] of order.entries()) {
    const column = data.columns[k];
    const earlier = byClass.get(label);
    if (earlier && ![earlier, column].every((scores) => scores.every((score: number) => !(score < 0 || score > 1)))) {
      throw createInputError(
        msg`{labelMap} merges the scores of ${quoteValue(label)}, which needs probabilities; apply softmax first`,
        { file },
      );
    }
    byClass.set(label, earlier?.map((score, row) => score + column[row]) ?? column);
  }
  return byClass;
}

/** The class whose predictions all have higher scores than the other's, as when they come from a threshold. */
function findSeparatedClass(context: ScoreContext, scores: ScoreArray, options: TaskOptions): string | undefined {
  const getPrediction = createPredictionGetter(context, options);
  const ranges = new Map<string, { min: number; max: number }>();
  for (let row = 0; row < scores.length && ranges.size <= 2; row++) {
    const prediction = getPrediction(row);
    if (prediction === undefined) continue;
    const range = ranges.get(prediction) ?? { min: Infinity, max: -Infinity };
    range.min = Math.min(range.min, scores[row]);
    range.max = Math.max(range.max, scores[row]);
    ranges.set(prediction, range);
  }
  if (ranges.size !== 2) return undefined;
  const [[, low], [label, high]] = [...ranges].sort((a, b) => a[1].min - b[1].min || a[1].max - b[1].max);
  return low.max <= high.min && low.min < high.max ? label : undefined;
}

/** The class that a heading such as `prob_cat`, `cat_prob` or `negative_probability` names. */
function findHeadingClass(heading: string, trueLabels: readonly string[]): string | undefined {
  const name = getHeadingClass(heading) ?? CLASS_SUFFIX.exec(heading)?.[1];
  if (name === undefined) return undefined;
  const label =
    trueLabels.find((text) => getLabelKey(text) === getLabelKey(name)) ??
    trueLabels.find((text) => normalizeClassName(text) === normalizeClassName(name));
  if (label !== undefined || !/^neg(ative)?$/i.test(name)) return label;
  return findConventionalLabels(parseLabels(trueLabels))?.[0].toString();
}

/** Checks that a lone column of scores is that of one class, and finds the class where the file shows it. */
function resolveSingle(context: ScoreContext, scores: ScoreArray, options: TaskOptions): ResolvedScores {
  const { file, columns, rawTrueLabels, hasPredictedColumn } = context;
  const [ref] = columns.refs;
  const title = describeColumn(ref);
  const trueKeys = new Set(rawTrueLabels.filter(isRawLabel).map(getLabelKey));
  if (columns.origin === 'pred' && scores.every((score: number) => Number.isInteger(score))) {
    throw createInputError(msg`${title} holds classes, not scores; name the column of scores in {score}`, { file });
  }
  if (
    columns.origin === 'inferred' &&
    hasPredictedColumn &&
    scores.every((score: number) => score === 0 || score === 1)
  ) {
    throw createInputError(
      msg`${title} holds only 0 and 1, like a pass or fail mark; name it in {score} to use it, or set {score:false}`,
      { file },
    );
  }
  const mayBeConfidence = scores.every((score: number) => !(score < 0.5 || score > 1));
  const separated = hasPredictedColumn && trueKeys.size <= 2 ? findSeparatedClass(context, scores, options) : undefined;
  const hasOnePrediction = context.state.predictions?.values.length === 1;
  if (
    columns.origin === 'inferred' &&
    hasPredictedColumn &&
    (trueKeys.size > 2 || (mayBeConfidence && !hasOnePrediction))
  ) {
    throw createInputError(
      msg`${title} seems to be the confidence of the predicted class, not the score of one class; set {predScore} if so, or else name it in {score}`,
      { file },
    );
  }
  if (columns.origin !== 'stated' && mayBeConfidence && scores.length >= MIN_SUSPICIOUS_ROWS) {
    emitWarning(
      options,
      msg`no score is below 0.5, as if each were the confidence of the predicted class; {score} must be that of the positive class`,
      { file },
    );
  }
  const trueLabels = [...new Set(rawTrueLabels.filter(isRawLabel))];
  const scored =
    findHeadingClass(ref.name, trueLabels) ??
    (separated !== undefined && trueKeys.has(getLabelKey(separated)) ? separated : undefined);
  if (scored === undefined) return { single: scores };
  const positive = options.positive ?? findConventionalLabels(parseLabels([...trueKeys]))?.[1];
  if (positive === undefined) return { single: scores, positive: scored };
  const isStatedByName = options.positive !== undefined && !trueKeys.has(toLabelKey(positive));
  if (isStatedByName || toLabelKey(positive) === getLabelKey(scored)) return { single: scores };
  const problem = msg`${title} seems to score ${formatList(parseLabels([scored]))}, but the positive class is ${quoteValue(positive)}; set {positive} to the class that it scores`;
  if (options.positive === undefined) throw createInputError(problem, { file });
  if (columns.origin !== 'stated') throw createInputError(msg`${problem}, or confirm the column in {score}`, { file });
  // The number in a heading such as prob_0 may be that of a model or a fold.
  if (scored === separated || !/^\d+$/.test(scored)) emitWarning(options, problem, { file });
  return { single: scores };
}

/** Gives kept scores their classes. */
export function resolveScores(context: ScoreContext, options: TaskOptions): ResolvedScores {
  const data = context.state.scores as ScoreData;
  if (data.width === undefined) {
    throw createInputError(`${describeColumn(context.columns.refs[0])} is empty in every row; check its name or path`, {
      file: context.file,
    });
  }
  if (data.width === 1 && !data.keys) return resolveSingle(context, data.columns[0], options);
  return { byClass: resolvePerClass(context, data, options) };
}

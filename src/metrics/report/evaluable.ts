import { createInputError } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import { checkKeys } from '../../core/options.js';
import { isList, isTensor } from '../../core/tensor.js';
import type { Label } from '../../labels/label.js';
import { type BinaryScores, SCORED_SAMPLE_KEYS, type ScoredSamples } from '../curves/binary-problem.js';
import { type CountingOptions, confusionMatrix, type Predictions } from '../matrix/accumulator.js';
import { ConfusionMatrix } from '../matrix/matrix.js';
import type { MultilabelSamples } from '../multilabel/label-set-table.js';
import type { AnyRun, Run, Samples, ScoredRun } from '../run.js';

/** What `confusionMatrix` takes, with one true label for each sample. */
export interface PlainPredictions<L extends Label = Label>
  extends Omit<Predictions<L>, 'yTrue'>,
    CountingOptions<L>,
    Pick<BinaryScores, 'positive' | 'logits'>,
    Pick<Samples<L>, 'ids' | 'subjects' | 'predScore' | 'rowIndices'> {
  yTrue: ArrayLike<L> | Exclude<Predictions<L>['yTrue'], ArrayLike<unknown>>;
  /** One score for each sample, or one for each class. */
  yScore?: ScoredSamples['yScore'] | undefined;
  /** @internal */
  classes?: BinaryScores['classes'];
}

export type Evaluable<L extends Label = Label> =
  ConfusionMatrix<L> | AnyRun<L> | MultilabelSamples<L> | PlainPredictions<L>;

const TAG_SAMPLE_COUNT = 100;
const SAMPLE_KEYS = ['ids', 'subjects', 'predScore', 'rowIndices'];
const SCORE_KEYS = ['yScore', 'positive', 'classes', 'logits'];

/** False for groups, even if one is named `matrix` or `scores`. */
export function isEvaluable(value: unknown): value is Evaluable {
  if (value instanceof ConfusionMatrix) return true;
  if (typeof value !== 'object' || value === null) return false;
  const { matrix, ...others } = value as Partial<Run> & { yTrue?: unknown };
  if (isList(others.yTrue) || isTensor(others.yTrue)) return true;
  if (!(matrix instanceof ConfusionMatrix) && others.scores?.yScore === undefined) return false;
  return !Object.values(others).some((other) => other instanceof ConfusionMatrix || (other as Partial<Run>)?.matrix);
}

/** The part of the input that describes `yScore`. */
function selectScores(input: PlainPredictions, defaultPositive: Label | undefined): ScoredSamples | undefined {
  const { yTrue, yPred, yScore, sampleWeight, labels, scoreLabels, logits, classes, ignore, labelMap } = input;
  if (!yScore) return undefined;
  if (ignore !== undefined || labelMap !== undefined) {
    throw createInputError(
      msg`{ignore} and {labelMap} do not apply to yScore; apply them first, or pass the columns to evaluateRuns`,
    );
  }
  if (!yPred) checkKeys(input, [...SCORED_SAMPLE_KEYS, ...SAMPLE_KEYS, 'yPred', 'onWarning']);
  const firstRow: unknown = isList(yScore) ? yScore[0] : undefined;
  const isBinary = isList(yScore) && !isList(firstRow);
  // Beside yPred, `labels` may select classes. It names the columns only if it has an entry for each.
  const namesColumns = !yPred || (isList(firstRow) && firstRow.length === labels?.length);
  const positive = input.positive ?? (isBinary ? defaultPositive : undefined);
  const scores = { yTrue, yScore, sampleWeight, positive, classes, logits, scoreLabels };
  return (namesColumns ? { ...scores, labels } : scores) as ScoredSamples;
}

function convertPredictions(input: PlainPredictions, defaultPositive: Label | undefined): Run | ScoredRun {
  const { ids, subjects, predScore, rowIndices, yTrue, yPred, sampleWeight } = input;
  const scores = selectScores(input, defaultPositive);
  const otherKeys = scores ? [...SAMPLE_KEYS, ...SCORE_KEYS] : [...SAMPLE_KEYS, 'yScore'];
  const predictions = Object.fromEntries(Object.entries(input).filter(([key]) => !otherKeys.includes(key)));
  const samples = { yTrue, yPred, sampleWeight, ids, subjects, predScore, rowIndices } as Samples;
  if (scores && !yPred) return { scores, samples } as unknown as ScoredRun;
  const matrix = confusionMatrix(predictions as Predictions & typeof predictions);
  // Class rules, tensors and rows of scores give a matrix whose cells are not the given values.
  const hasClassRules = Object.entries(predictions).some(
    ([key, value]) =>
      value !== undefined && !['yTrue', 'yPred', 'sampleWeight', 'labels', 'scoreLabels', 'onWarning'].includes(key),
  );
  const areLabels = isList(yTrue) && isList(yPred) && !isList(yPred[0]) && !hasClassRules;
  if (!areLabels && (ids || subjects || predScore))
    throw createInputError('ids, subjects and predScore need one label per sample in yPred, and no class rules');
  return { matrix, ...(scores && { scores }), ...(areLabels && { samples }) };
}

/** Sentences of tags have the shape of label sets, and would be counted as those without an error. */
function checkNotTags(yTrue: ArrayLike<unknown>): void {
  const rows = Array.from({ length: Math.min(yTrue.length, TAG_SAMPLE_COUNT) }, (_, row) => yTrue[row]);
  if (!rows.every(Array.isArray)) return;
  const values = rows.flat();
  const areTags = values.every((value) => typeof value === 'string' && /^(O|[BIESLU]-.+)$/.test(value));
  if (areTags && values.some((tag) => /^[BI]-/.test(tag)))
    throw createInputError(
      msg`yTrue holds lists of tags; call evaluateRuns or readPredictions with {task} set to spans`,
    );
}

/** A multi-label input keeps its form, and may lack `labels`. */
export function convertToRun(input: Evaluable, positive?: Label): AnyRun {
  if (!isEvaluable(input)) {
    throw createInputError(
      `${quoteValue(input)} is not a confusion matrix, a run or { yTrue, yPred }; create one with confusionMatrix or readPredictions`,
    );
  }
  if (input instanceof ConfusionMatrix) return { matrix: input };
  if (!('yTrue' in input)) return input;
  const first: unknown = isList(input.yTrue) ? input.yTrue[0] : undefined;
  const isMultilabel = isList(first) || first instanceof Set;
  // A run from readMultilabel, or `labels`, states that the lists are sets.
  if (isMultilabel && !input.labels) checkNotTags(input.yTrue as ArrayLike<unknown>);
  return isMultilabel ? (input as AnyRun) : convertPredictions(input as PlainPredictions, positive);
}

import { createInputError } from '../../core/diagnostics.js';
import { formatList, quoteValue } from '../../core/format-value.js';
import { groupRows } from '../../core/group-rows.js';
import { msg } from '../../core/message.js';
import { throwUnknownValue } from '../../core/options.js';
import { getDims, isList, isTensor, sliceList, type Tensor } from '../../core/tensor.js';
import { getColumnClasses } from '../../labels/argmax.js';
import { compareLabels, createIndexMap, type Label, toLabels } from '../../labels/label.js';
import { getCommonLength, LabelEncoder, type Labels } from '../../labels/label-encoder.js';
import { encodeLabelSets, type LabelSets } from '../../labels/label-sets.js';
import { toWeights } from '../../labels/weights.js';
import { checkScoreCount, type ScoreColumn, transposeRows, validateColumn } from './validate-scores.js';

/** One score a sample: the higher, the likelier the positive class. */
export interface BinaryScores {
  yTrue: Labels | Tensor;
  yScore: ArrayLike<number>;
  /** Needed unless the labels are 0/1, -1/1 or booleans. */
  positive?: Label | undefined;
  /** @internal All classes of the run, where these samples are a group that lacks some. */
  classes?: readonly Label[] | undefined;
  sampleWeight?: ArrayLike<number> | undefined;
  /** States that the scores are no probabilities, even if all lie between 0 and 1. */
  logits?: boolean | undefined;
}

/** One score a class: a row for each sample, a tensor of such rows, or a Map from each class to its column. */
export interface PerClassScores {
  yTrue: Labels | Tensor | LabelSets;
  yScore: ArrayLike<ArrayLike<number>> | Tensor<number> | ReadonlyMap<Label, ArrayLike<number>>;
  /** The class of each column of the rows. Default: the classes of `yTrue`, sorted. */
  labels?: ArrayLike<Label> | undefined;
  /** Like `labels`, but it may also reorder numbered classes. */
  scoreLabels?: ArrayLike<Label> | undefined;
  /** Whether `yTrue` holds a list of labels, or a row of indicators, for each sample. */
  multilabel?: boolean | undefined;
  sampleWeight?: ArrayLike<number> | undefined;
  /** States that the scores are no probabilities, even if all lie between 0 and 1. */
  logits?: boolean | undefined;
}

export type ScoredSamples = BinaryScores | PerClassScores;

export const SCORED_SAMPLE_KEYS = [
  'yTrue',
  'yScore',
  'sampleWeight',
  'positive',
  'classes',
  'logits',
  'labels',
  'scoreLabels',
  'multilabel',
];

/** One class against the rest. */
export interface BinaryProblem {
  label: Label;
  /** The negative and the positive class. */
  sides: [Label, Label];
  /** Ascending. */
  positiveRows: Uint32Array;
  scores: ScoreColumn;
  weights?: Float64Array;
}

/** Validated scores. */
export interface BinarizedScores {
  kind: 'binary' | 'multiclass' | 'multilabel';
  /** One for a single score, and else one for each class. */
  problems: BinaryProblem[];
  areLogits?: boolean | undefined;
}

const CONVENTIONS: readonly [Label, Label][] = [
  [0, 1],
  [-1, 1],
  [false, true],
];

/** The negative and the positive class, where convention says which is which. */
export function findConventionalLabels(classes: readonly Label[]): [Label, Label] | undefined {
  return CONVENTIONS.find((pair) => classes.every((label) => pair.includes(label)));
}

/** The negative and the positive class among `classes`. Several negative classes are called "not …". */
export function resolveBinaryLabels(classes: readonly Label[], positive: Label | undefined): [Label, Label] {
  const conventional = findConventionalLabels(classes);
  if (conventional && (positive === undefined || positive === conventional[1])) return [...conventional];
  if (conventional && positive === conventional[0]) return [conventional[1], conventional[0]];
  if (positive === undefined)
    throw createInputError(msg`cannot infer the positive class from ${formatList(classes)}; set {positive}`);
  if (!classes.includes(positive)) throwUnknownValue(msg`{positive}`, positive, classes);
  return classes.length === 2
    ? [classes[1 - classes.indexOf(positive)], positive]
    : [`not ${positive}`, String(positive)];
}

export function getPositiveFlags({ positiveRows, scores }: BinaryProblem): Uint8Array {
  const flags = new Uint8Array(scores.length);
  for (let i = 0; i < positiveRows.length; i++) flags[positiveRows[i]] = 1;
  return flags;
}

function findRows(codes: Uint32Array, code: number): Uint32Array {
  const rows = new Uint32Array(codes.length);
  let length = 0;
  for (let row = 0; row < codes.length; row++) {
    // Writing every row, and keeping some, has no branch to mispredict.
    rows[length] = row;
    length += +(codes[row] === code);
  }
  return rows.subarray(0, length);
}

/** A tensor of scores with one more axis than the labels is rows; any other is one score per sample. */
function unwrapTensors({ yTrue, yScore }: ScoredSamples): { yTrue: ArrayLike<unknown>; yScore: unknown } {
  const labels = isTensor(yTrue) ? yTrue.data : (yTrue as ArrayLike<unknown>);
  if (!isTensor(yScore)) return { yTrue: labels, yScore };
  const width = getDims(yScore).at(-1) as number;
  if (yScore.data.length === labels?.length) return { yTrue: labels, yScore: yScore.data };
  return {
    yTrue: labels,
    yScore: Array.from({ length: yScore.data.length / width }, (_, row) =>
      sliceList(yScore.data, row * width, (row + 1) * width),
    ),
  };
}

function readScoreColumns(
  yScore: unknown,
  length: number,
  classes: readonly Label[],
  input: PerClassScores,
): Map<Label, ScoreColumn> {
  if (yScore instanceof Map) {
    checkScoreCount(yScore.size * length);
    const entries = [...yScore].map(([label, column]): [Label, ScoreColumn] => {
      const name = `yScore of ${quoteValue(label)}`;
      getCommonLength({ yTrue: new Uint8Array(length), [name]: column });
      return [label, validateColumn(column, (i) => `${name}, entry ${i},`)];
    });
    return new Map(entries);
  }
  const rows = yScore as ArrayLike<ArrayLike<number>>;
  const width = rows[0].length;
  const labels = input.labels && toLabels(input.labels);
  if (
    !input.scoreLabels &&
    labels?.length === width &&
    getColumnClasses(width, labels).some((label, k) => label !== labels[k])
  ) {
    throw createInputError(
      msg`{labels} ${quoteValue(labels)} may reorder the classes or rename the columns; leave it out if column k is class k, or else give it as {scoreLabels}`,
    );
  }
  const defaultOrder = classes.length === width ? classes.toSorted(compareLabels) : getColumnClasses(width, undefined);
  const order = input.scoreLabels ? toLabels(input.scoreLabels) : (labels ?? defaultOrder);
  const columns = transposeRows(rows, order.length);
  return new Map(order.map((label, k) => [label, columns[k]]));
}

/** Validates scored samples, and splits them into one binary problem, or one for each class. */
export function binarizeTargets(input: ScoredSamples): BinarizedScores {
  const { yTrue, yScore } = unwrapTensors(input);
  const { sampleWeight, positive, labels, scoreLabels, multilabel } = input as BinaryScores & Partial<PerClassScores>;
  const isPerClass = yScore instanceof Map || (isList(yScore) && isList(yScore[0]));
  if (isPerClass && positive !== undefined)
    throw createInputError(
      msg`{positive} is for one score per sample; drop it, or give yScore as that class's column alone`,
    );
  if (!isPerClass && (labels || scoreLabels || multilabel))
    throw createInputError(msg`{labels} and {multilabel} are for a score for each class; give yScore as rows`);
  const length = getCommonLength({ yTrue, ...(yScore instanceof Map ? {} : { yScore }), sampleWeight });
  if (length === 0) throw createInputError('yTrue has 0 samples; give at least one');
  checkScoreCount(length);
  const weights = sampleWeight && toWeights(sampleWeight, 0, length);
  if (weights?.every((weight) => weight === 0))
    throw createInputError('every weight is zero; give some sample a weight');

  const statedLabels = scoreLabels ?? labels ?? (multilabel && yScore instanceof Map ? [...yScore.keys()] : undefined);
  let classes: readonly Label[];
  let getRows: (code: number) => Uint32Array | undefined;
  if (multilabel) {
    const encoded = encodeLabelSets({ yTrue: yTrue as LabelSets }, statedLabels);
    classes = encoded.labels;
    getRows = (code) => encoded.rows[0][code];
  } else {
    const encoder = new LabelEncoder(labels && toLabels(labels), { scoreLabels });
    const codes = new Uint32Array(length);
    encoder.encode('yTrue', yTrue, 0, codes);
    classes = encoder.classes;
    const rowsByClass = isPerClass ? groupRows(codes, classes.length) : undefined;
    getRows = (code) => (rowsByClass ? rowsByClass[code] : findRows(codes, code));
  }
  const codeByClass = createIndexMap(classes);
  const createProblem = (label: Label, sides: [Label, Label], scores: ScoreColumn): BinaryProblem => {
    const positiveRows = getRows(codeByClass.get(label) ?? -1) ?? new Uint32Array();
    return { label, sides, positiveRows, scores, weights };
  };
  if (!isPerClass) {
    const sides = resolveBinaryLabels((input as BinaryScores).classes ?? classes, positive);
    return {
      kind: 'binary',
      areLogits: input.logits,
      problems: [
        createProblem(
          positive ?? sides[1],
          sides,
          validateColumn(yScore as ArrayLike<number>, (i) => `yScore[${i}]`),
        ),
      ],
    };
  }

  const columns = readScoreColumns(yScore, length, classes, input as PerClassScores);
  const scoredClasses = [...columns.keys()];
  const unscored = classes.filter((label) => !columns.has(label));
  if (unscored.length > 0) {
    throw createInputError(
      msg`yScore has scores for ${formatList(scoredClasses)} but none for ${formatList(unscored)}; name each column's class in {scoreLabels}`,
    );
  }
  const getSides = (label: Label): [Label, Label] =>
    multilabel || scoredClasses.length > 2
      ? [`not ${label}`, String(label)]
      : resolveBinaryLabels(scoredClasses, label);
  return {
    kind: multilabel ? 'multilabel' : 'multiclass',
    areLogits: input.logits,
    problems: [...columns].map(([label, scores]) => createProblem(label, getSides(label), scores)),
  };
}

/** The problem of the positive class, for a single score or for the two columns of 0/1, -1/1 or boolean labels. */
export function findPositiveProblem({ kind, problems }: BinarizedScores): BinaryProblem | undefined {
  if (kind !== 'multiclass') return kind === 'binary' ? problems[0] : undefined;
  const positive = findConventionalLabels(problems.map(({ label }) => label))?.[1];
  return problems.find(({ label }) => label === positive);
}

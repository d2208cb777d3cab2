import { createInputError, type SourceLocation } from '../core/diagnostics.js';
import { msg } from '../core/message.js';
import { defineBooleanOption, defineListOption, defineOption } from '../core/option-rules.js';
import type { OptionSchema } from '../core/options.js';
import { isList } from '../core/tensor.js';
import { type Cells, INVALID_CODE } from '../metrics/matrix/assemble.js';
import { createIndexMap, type Label, toLabel } from './label.js';
import { defineLabelListOption } from './label-options.js';
import type { CellVisitor } from './tally.js';

export type LabelMap = Readonly<Record<string, Label>> | ReadonlyMap<Label, Label>;

/** What decides which values are classes. */
export interface ClassRules {
  /** The classes to show, in order. Default: all that occur, sorted. */
  labels?: ArrayLike<Label>;
  /** True labels whose rows are dropped, as by PyTorch's `ignore_index`. */
  ignore?: Label | readonly Label[];
  /** A prediction that is empty, or is not among the true classes or `labels`, counts as wrong and makes no class. */
  countInvalid?: boolean;
  /** Renames or merges classes before counting. */
  labelMap?: LabelMap;
  /** The classes that the entries of a row of scores stand for. */
  scoreLabels?: ArrayLike<Label>;
}

export function listLabelMapEntries(labelMap: LabelMap = {}): [Label, Label][] {
  return labelMap instanceof Map ? [...labelMap] : Object.entries(labelMap);
}

export const CLASS_RULE_OPTIONS: OptionSchema<ClassRules> = {
  labels: defineLabelListOption('the classes to show, in order'),
  ignore: {
    ...defineListOption('true labels whose rows are dropped, such as -100 or 255'),
    validate: (value, optionName) => [value].flat().map((label) => toLabel(label, optionName)),
    jsonSchema: { type: ['array', 'string', 'integer', 'boolean'] },
  },
  countInvalid: defineBooleanOption('count a prediction that is empty, or is no true class, as wrong'),
  labelMap: defineOption({
    help: 'renames or merges classes before counting',
    expected: 'an object or a Map from labels to labels',
    isValid: (value) =>
      typeof value === 'object' &&
      !isList(value) &&
      listLabelMapEntries((value ?? { '': null }) as LabelMap).every(([, label]) => typeof label !== 'object'),
  }),
  scoreLabels: defineLabelListOption('the classes that the entries of a row of scores stand for'),
};

/** A row that `ignore` drops. */
export const IGNORED: unique symbol = Symbol('ignored');
/** A row that `dropMissing` drops. */
export const MISSING: unique symbol = Symbol('missing');

export type TrueClass = Label | typeof IGNORED | typeof MISSING;
/** Null is an invalid prediction. */
export type PredictedClass = Label | null | typeof MISSING;

/** Counts by true code and predicted code. */
export interface PairCounts {
  fractional: boolean;
  forEach(visit: CellVisitor): void;
}

export function isClass(value: TrueClass | PredictedClass | undefined): value is Label {
  return typeof value !== 'symbol' && value !== null && value !== undefined;
}

const PADDING_LABEL = -100;

/** Call it with the true classes that `ignore` left. */
export function checkPadding(trueLabels: readonly Label[], labels: unknown, location?: SourceLocation): void {
  if (labels !== undefined || !trueLabels.includes(PADDING_LABEL)) return;
  if (!trueLabels.every((label) => label === PADDING_LABEL || (typeof label === 'number' && label >= 0))) return;
  throw createInputError(
    msg`the true label -100 among class indices usually marks padding; set {ignore} to -100, or list it in {labels}`,
    location,
  );
}

/**
 * Decodes counts. A class that occurs only in dropped rows is no class.
 * @param isComplete Whether the counts cover all rows, so that a code without a count had a weight of zero.
 */
export function decodeCounts(
  counts: PairCounts,
  trueClasses: readonly TrueClass[],
  predictedClasses: readonly PredictedClass[],
  isComplete: boolean,
): Cells {
  const omitted = { ignored: 0, missing: 0 };
  const keptClasses = new Set<TrueClass | PredictedClass>();
  const droppedClasses = new Set<TrueClass | PredictedClass>();
  counts.forEach((row, column, count) => {
    const isKept = isClass(trueClasses[row]) && predictedClasses[column] !== MISSING;
    (isKept ? keptClasses : droppedClasses).add(trueClasses[row]).add(predictedClasses[column]);
    if (!isKept) omitted[trueClasses[row] === IGNORED ? 'ignored' : 'missing'] += count;
  });
  const zeroWeightClasses = new Set(isComplete ? [...trueClasses, ...predictedClasses] : []).difference(droppedClasses);
  const classes = [...keptClasses.union(zeroWeightClasses)].filter(isClass);
  const codes = createIndexMap<TrueClass | PredictedClass>(classes);
  return {
    classes,
    fractional: counts.fractional,
    omitted,
    forEach(visit) {
      counts.forEach((row, column, count) => {
        if (!isClass(trueClasses[row]) || predictedClasses[column] === MISSING) return;
        visit(codes.get(trueClasses[row]) as number, codes.get(predictedClasses[column]) ?? INVALID_CODE, count);
      });
    },
  };
}

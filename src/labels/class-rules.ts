import { createInputError, type SourceLocation } from '../core/diagnostics.js';
import { msg } from '../core/message.js';
import { defineBooleanOption, defineListOption, defineOption } from '../core/option-rules.js';
import type { OptionSchema } from '../core/options.js';
import { isList } from '../core/tensor.js';
import { createIndexMap, type Label, toLabel } from './label.js';
import { defineLabelListOption } from './label-options.js';
import { createLabelParser, isBooleanKey, toLabelKey, toRawLabel } from './raw-label.js';
import type { CellVisitor } from './tally.js';

export type LabelMap = Readonly<Record<string, Label>> | ReadonlyMap<Label, Label>;

/** What decides which values are classes. */
export interface ClassRules {
  /** The classes to show, in order. Default: all that occur, sorted. */
  labels?: ArrayLike<Label> | undefined;
  /** True labels whose rows are dropped, as by PyTorch's `ignore_index`. They are no classes: predicting one is wrong. */
  ignore?: Label | readonly Label[] | undefined;
  /** A prediction that is empty, or is not among the true classes or `labels`, counts as wrong and makes no class. */
  countInvalid?: boolean | undefined;
  /** Renames or merges classes before counting. */
  labelMap?: LabelMap | undefined;
  /** The classes that the entries of a row of scores stand for. */
  scoreLabels?: ArrayLike<Label> | undefined;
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

/** The column of a cell whose prediction is invalid. */
export const INVALID_CODE = -1;

export interface RuleLookup {
  mapLabel(label: Label): Label;
  /** Whether `ignore` has the label, before or after `labelMap`. */
  isIgnored(label: Label): boolean;
}

/** The rules that apply to each label by itself. Labels are matched by key, so that `"255"` matches 255. */
export function createRuleLookup({ ignore, labelMap }: ClassRules): RuleLookup {
  const targets = new Map(listLabelMapEntries(labelMap).map(([from, to]) => [toLabelKey(from), to]));
  const ignoredKeys = new Set([ignore ?? []].flat().map(toLabelKey));
  const mapLabel = (label: Label): Label => (targets.size > 0 ? (targets.get(toLabelKey(label)) ?? label) : label);
  return {
    mapLabel,
    isIgnored: (label) =>
      ignoredKeys.size > 0 && [label, mapLabel(label)].some((value) => ignoredKeys.has(toLabelKey(value))),
  };
}

/** Applies `ignore` and `labelMap` to a raw label. */
export function createRawLabelMapper(rules: ClassRules): (rawLabel: string) => string | typeof IGNORED {
  const { mapLabel, isIgnored } = createRuleLookup(rules);
  return (rawLabel) => (isIgnored(rawLabel) ? IGNORED : toRawLabel(mapLabel(rawLabel)));
}

/** Whether a mapped prediction is a class. With `countInvalid`, only the true classes and `labels` are. */
export function createValidityTest(
  trueLabels: readonly Label[],
  { countInvalid, labels }: ClassRules,
): (prediction: Label) => boolean {
  if (!countInvalid) return () => true;
  const keys = [...trueLabels, ...Array.from(labels ?? [])].map(toLabelKey);
  const isBinary = keys.every((key) => key === '0' || key === '1' || isBooleanKey(key));
  const normalizeKey = (key: string): string => (isBinary && isBooleanKey(key) ? String(Number(key === 'true')) : key);
  const validKeys = new Set(keys.map(normalizeKey));
  return (prediction) => validKeys.has(normalizeKey(toLabelKey(prediction)));
}

/**
 * Applies `ignore`, `labelMap` and `countInvalid` to raw labels, and infers their type. A prediction of an ignored label
 * is invalid.
 * @param trueLabels Those that occur as true labels.
 */
export function resolveClasses(
  trueLabels: readonly string[],
  predictedLabels: readonly string[],
  rules: ClassRules,
): { trueClasses: (Label | typeof IGNORED)[]; predictedClasses: (Label | null)[] } {
  const mapLabel = createRawLabelMapper(rules);
  const truths = trueLabels.map(mapLabel);
  const isValid = createValidityTest(
    truths.filter((label) => label !== IGNORED),
    rules,
  );
  const predictions = predictedLabels
    .map(mapLabel)
    .map((label) => (label !== IGNORED && isValid(label) ? label : null));
  const parseLabel = createLabelParser([...truths, ...predictions].filter((label) => typeof label === 'string'));
  return {
    trueClasses: truths.map((label) => (label === IGNORED ? label : parseLabel(label))),
    predictedClasses: predictions.map((label) => (label === null ? label : parseLabel(label))),
  };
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
): PairCounts & { classes: Label[]; omitted: { ignored: number; missing: number } } {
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

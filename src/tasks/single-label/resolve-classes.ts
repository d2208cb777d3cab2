import { addErrorLocation, createInputError } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { MAX_CLASSES } from '../../core/limits.js';
import { msg } from '../../core/message.js';
import { getColumnClasses } from '../../labels/argmax.js';
import {
  checkPadding,
  createRawLabelMapper,
  createRuleLookup,
  createValidityTest,
  type IGNORED,
  MISSING,
  type PairCounts,
} from '../../labels/class-rules.js';
import { createClassLimitError } from '../../labels/label.js';
import { getLabelKey, parseLabels, toLabelKey, toRawLabel } from '../../labels/raw-label.js';
import type { LabelData } from '../label-column.js';
import { TOTAL_NAME } from '../role-names.js';
import type { TaskOptions } from '../task.js';
import { checkCompoundLabels, checkHeaderRows, checkListCells, checkSameVocabulary } from './label-validation.js';

export type RawTrueLabel = string | typeof IGNORED | typeof MISSING;
/** Null is an invalid prediction. */
export type RawPrediction = string | null | typeof MISSING;

export function isRawLabel(value: unknown): value is string {
  return typeof value === 'string';
}

export function toRawLabels(labels: ArrayLike<unknown>): string[] {
  return Array.from(labels, toRawLabel);
}

export function createLabelMapper(options: TaskOptions): (rawLabel: string) => string {
  const { mapLabel } = createRuleLookup(options);
  return (rawLabel) => toRawLabel(mapLabel(rawLabel));
}

/** The classes of the entries of one-hot true labels. */
export function getOneHotClasses({ widths }: LabelData, { scoreLabels, labels }: TaskOptions): string[] | undefined {
  const [width] = widths;
  if (width === undefined) return undefined;
  return toRawLabels(
    scoreLabels?.length === width ? scoreLabels : getColumnClasses(width, labels && parseLabels(toRawLabels(labels))),
  );
}

/** What each code of the true column stands for, after `ignore` and `labelMap`. */
export function resolveRawTrueLabels(truth: LabelData, options: TaskOptions): RawTrueLabel[] {
  checkListCells(truth, 'true', false);
  const oneHotClasses = getOneHotClasses(truth, options) ?? [];
  const mapLabel = createRawLabelMapper(options);
  const resolved = truth.values.map((value, code): RawTrueLabel => {
    if (value === null || value === false) {
      if (options.dropMissing) return MISSING;
      throw createInputError(
        msg`${truth.title} is empty; fill it in, or skip such rows with {dropMissing}`,
        truth.locations[code],
      );
    }
    return mapLabel(typeof value === 'number' ? oneHotClasses[value] : value);
  });
  const rawLabels = resolved.filter(isRawLabel);
  if (rawLabels.length > MAX_CLASSES)
    throw addErrorLocation(createClassLimitError(truth.title), truth.locations[MAX_CLASSES]);
  checkPadding(parseLabels(rawLabels), options.labels, truth.locations[resolved.indexOf('-100')]);
  return resolved;
}

/** The pairs of raw labels whose labels occur in no other cell. */
function findIsolatedPairs(
  counts: PairCounts,
  rawTrueLabels: readonly RawTrueLabel[],
  predicted: readonly RawPrediction[],
): [string, string][] {
  const cellCounts = new Map<unknown, number>();
  const firstPairs = new Map<unknown, [unknown, unknown]>();
  counts.forEach((row, column) => {
    const actual = rawTrueLabels[row];
    if (!firstPairs.has(actual)) firstPairs.set(actual, [actual, predicted[column]]);
    cellCounts.set(actual, (cellCounts.get(actual) ?? 0) + 1);
    if (predicted[column] !== actual) cellCounts.set(predicted[column], (cellCounts.get(predicted[column]) ?? 0) + 1);
  });
  return [...firstPairs.values()].filter((pair): pair is [string, string] =>
    pair.every((rawLabel) => isRawLabel(rawLabel) && cellCounts.get(rawLabel) === 1),
  );
}

/** In a table of counts, a class named "Total" whose count is the sum of the others is no class. */
function checkTotalRows(truth: LabelData, counts: PairCounts, rawTrueLabels: readonly RawTrueLabel[]): void {
  const code = rawTrueLabels.findIndex((rawLabel) => isRawLabel(rawLabel) && TOTAL_NAME.test(rawLabel));
  if (code < 0 || rawTrueLabels.length < 3) return;
  let balance = 0;
  counts.forEach((row, _, count) => {
    balance += row === code ? count : -count;
  });
  if (balance !== 0) return;
  throw createInputError(
    msg`the count of ${quoteValue(rawTrueLabels[code])} is the sum of the others; delete the rows of totals, or if it is a class list all classes in {labels}`,
    truth.locations[code],
  );
}

export interface PredictionContext {
  truth: LabelData;
  rawTrueLabels: readonly RawTrueLabel[];
  predictions: LabelData;
  counts: PairCounts;
  /** The class of each index, where predictions are the top entries of lists. */
  indexClasses?: readonly string[];
  isWeighted: boolean;
  isShard: boolean | undefined;
}

/** What each code of the predictions stands for, after `labelMap`, `countInvalid` and `dropMissing`. */
export function resolveRawPredictions(context: PredictionContext, options: TaskOptions): RawPrediction[] {
  const { truth, rawTrueLabels, predictions, counts, indexClasses } = context;
  const { values, title } = predictions;
  // Predictions in dropped rows may be anything.
  const isKept = new Uint8Array(values.length);
  const isDropped = new Uint8Array(values.length);
  counts.forEach((row, column) => {
    (isRawLabel(rawTrueLabels[row]) ? isKept : isDropped)[column] = 1;
  });
  if (values.every((value) => value === null)) {
    throw createInputError(`${title} is empty in every row; check the program that wrote it`, {
      file: predictions.locations[0].file,
    });
  }
  const mapLabel = createRawLabelMapper(options);
  const { isIgnored } = createRuleLookup(options);
  const resolved = values.map((value, code): RawPrediction => {
    // Such a value makes no class. Rows of weight 0, which `counts` skips, may have it too, and stay for pairing.
    if (isDropped[code] && !isKept[code]) return null;
    if (typeof value === 'number') {
      const label = indexClasses?.[value];
      return label === undefined || isIgnored(label) ? null : label;
    }
    if (typeof value === 'string') return isIgnored(value) ? null : (mapLabel(value) as string);
    if (options.countInvalid) return null;
    if (options.dropMissing) return MISSING;
    throw createInputError(
      msg`${title} is empty; count such rows as wrong with {countInvalid}, or skip them with {dropMissing}`,
      predictions.locations[code],
    );
  });

  const trueLabels = { data: truth, rawLabels: rawTrueLabels.filter(isRawLabel) };
  const predictedLabels = { data: predictions, rawLabels: resolved.filter(isRawLabel) };
  const listedKeys = new Set(Array.from(options.labels ?? [], toLabelKey));
  const omitListed = (rawLabels: readonly string[]): string[] =>
    rawLabels.filter((text) => !listedKeys.has(getLabelKey(text)));
  if (!indexClasses) {
    const isolatedPairs = findIsolatedPairs(counts, rawTrueLabels, resolved).filter(
      (pair) => omitListed(pair).length === 2,
    );
    checkHeaderRows(trueLabels, predictedLabels, isolatedPairs);
  }
  if (options.multilabel === undefined && !options.labels)
    checkCompoundLabels(options.countInvalid ? [trueLabels] : [trueLabels, predictedLabels]);
  if (!indexClasses) checkSameVocabulary(trueLabels, predictedLabels, options);
  if (context.isWeighted && !options.labels) checkTotalRows(truth, counts, rawTrueLabels);
  if (context.isShard) return resolved;
  const isValid = createValidityTest(trueLabels.rawLabels, options);
  return resolved.map((rawLabel) => (isRawLabel(rawLabel) && !isValid(rawLabel) ? null : rawLabel));
}

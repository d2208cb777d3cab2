import { addErrorLocation, createInputError } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';
import { MAX_CLASSES } from '../core/limits.js';
import { msg } from '../core/message.js';
import { normalizeCell } from '../io/cell.js';
import { getColumnClasses } from '../labels/argmax.js';
import { checkPadding, IGNORED, listLabelMapEntries, MISSING, type PairCounts } from '../labels/class-rules.js';
import { createClassLimitError } from '../labels/label.js';
import { getLabelKey, parseLabels, toLabelKey } from '../labels/raw-label.js';
import {
  checkCompoundLabels,
  checkHeaderRows,
  checkListCells,
  checkSameVocabulary,
  TOTAL_NAME,
} from './label-validation.js';
import { type ReadOptions, toList } from './read-options.js';
import type { LabelData } from './scan/label-column.js';

export type TrueSpelling = string | typeof IGNORED | typeof MISSING;
/** Null is an invalid prediction. */
export type PredictedSpelling = string | null | typeof MISSING;

export function isSpelling(value: unknown): value is string {
  return typeof value === 'string';
}

export function toSpellings(labels: ArrayLike<unknown>): string[] {
  return Array.from(labels, (label) => normalizeCell(String(label)));
}

export function createLabelMapper({ labelMap }: ReadOptions): (spelling: string) => string {
  const targets = new Map(
    listLabelMapEntries(labelMap).map(([from, to]) => [toLabelKey(from), normalizeCell(String(to))]),
  );
  return (spelling) => (targets.size > 0 ? (targets.get(getLabelKey(spelling)) ?? spelling) : spelling);
}

/** The classes of the entries of one-hot true labels. */
export function getOneHotClasses({ widths }: LabelData, { scoreLabels, labels }: ReadOptions): string[] | undefined {
  const [width] = widths;
  if (width === undefined) return undefined;
  return toSpellings(
    scoreLabels?.length === width ? scoreLabels : getColumnClasses(width, labels && parseLabels(toSpellings(labels))),
  );
}

/** What each code of the true column stands for, after `ignore` and `labelMap`. */
export function resolveTrueSpellings(truth: LabelData, options: ReadOptions): TrueSpelling[] {
  checkListCells(truth, 'true', false);
  const oneHotClasses = getOneHotClasses(truth, options) ?? [];
  const ignoredKeys = new Set(toList(options.ignore).map(toLabelKey));
  const mapLabel = createLabelMapper(options);
  const resolved = truth.values.map((value, code): TrueSpelling => {
    if (value === null || value === false) {
      if (options.dropMissing) return MISSING;
      throw createInputError(
        msg`${truth.title} is empty; fill it in, or skip such rows with {dropMissing}`,
        truth.locations[code],
      );
    }
    const spelling = typeof value === 'number' ? oneHotClasses[value] : value;
    return [spelling, mapLabel(spelling)].some((text) => ignoredKeys.has(getLabelKey(text)))
      ? IGNORED
      : mapLabel(spelling);
  });
  const spellings = resolved.filter(isSpelling);
  if (spellings.length > MAX_CLASSES)
    throw addErrorLocation(createClassLimitError(truth.title), truth.locations[MAX_CLASSES]);
  checkPadding(parseLabels(spellings), options.labels, truth.locations[resolved.indexOf('-100')]);
  return resolved;
}

/** The pairs of spellings whose labels occur in no other cell. */
function findIsolatedPairs(
  counts: PairCounts,
  trueSpellings: readonly TrueSpelling[],
  predicted: readonly PredictedSpelling[],
): [string, string][] {
  const cellCounts = new Map<unknown, number>();
  const firstPairs = new Map<unknown, [unknown, unknown]>();
  counts.forEach((row, column) => {
    const actual = trueSpellings[row];
    if (!firstPairs.has(actual)) firstPairs.set(actual, [actual, predicted[column]]);
    cellCounts.set(actual, (cellCounts.get(actual) ?? 0) + 1);
    if (predicted[column] !== actual) cellCounts.set(predicted[column], (cellCounts.get(predicted[column]) ?? 0) + 1);
  });
  return [...firstPairs.values()].filter((pair): pair is [string, string] =>
    pair.every((spelling) => isSpelling(spelling) && cellCounts.get(spelling) === 1),
  );
}

/** In a table of counts, a class named "Total" whose count is the sum of the others is no class. */
function checkTotalRows(truth: LabelData, counts: PairCounts, trueSpellings: readonly TrueSpelling[]): void {
  const code = trueSpellings.findIndex((spelling) => isSpelling(spelling) && TOTAL_NAME.test(spelling));
  if (code < 0 || trueSpellings.length < 3) return;
  let balance = 0;
  counts.forEach((row, _, count) => {
    balance += row === code ? count : -count;
  });
  if (balance !== 0) return;
  throw createInputError(
    msg`the count of ${quoteValue(trueSpellings[code])} is the sum of the others; delete the rows of totals, or if it is a class list all classes in {labels}`,
    truth.locations[code],
  );
}

export interface PredictionContext {
  truth: LabelData;
  trueSpellings: readonly TrueSpelling[];
  predictions: LabelData;
  counts: PairCounts;
  /** The class of each index, where predictions are the top entries of lists. */
  indexClasses?: readonly string[];
  isWeighted: boolean;
}

/** What each code of the predictions stands for, after `labelMap`, `countInvalid` and `dropMissing`. */
export function resolvePredictedSpellings(context: PredictionContext, options: ReadOptions): PredictedSpelling[] {
  const { truth, trueSpellings, predictions, counts, indexClasses } = context;
  const { values, title } = predictions;
  // Predictions in dropped rows may be anything.
  const isKept = new Uint8Array(values.length);
  const isDropped = new Uint8Array(values.length);
  counts.forEach((row, column) => {
    (isSpelling(trueSpellings[row]) ? isKept : isDropped)[column] = 1;
  });
  if (values.every((value) => value === null)) {
    throw createInputError(`${title} is empty in every row; check its name or path`, {
      file: predictions.locations[0].file,
    });
  }
  const mapLabel = createLabelMapper(options);
  const resolved = values.map((value, code): PredictedSpelling => {
    if (isDropped[code] && !isKept[code]) return MISSING;
    if (typeof value === 'number') return indexClasses?.[value] ?? null;
    if (typeof value === 'string') return mapLabel(value);
    if (options.countInvalid) return null;
    if (options.dropMissing) return MISSING;
    throw createInputError(
      msg`${title} is empty; count such rows as wrong with {countInvalid}, or skip them with {dropMissing}`,
      predictions.locations[code],
    );
  });

  const trueLabels = { data: truth, spellings: trueSpellings.filter(isSpelling) };
  const predictedLabels = { data: predictions, spellings: resolved.filter(isSpelling) };
  const listedKeys = new Set(Array.from(options.labels ?? [], toLabelKey));
  const omitListed = (spellings: readonly string[]): string[] =>
    spellings.filter((text) => !listedKeys.has(getLabelKey(text)));
  if (!indexClasses) {
    const isolatedPairs = findIsolatedPairs(counts, trueSpellings, resolved).filter(
      (pair) => omitListed(pair).length === 2,
    );
    checkHeaderRows(trueLabels, predictedLabels, isolatedPairs);
  }
  if (options.multilabel === undefined && !options.labels)
    checkCompoundLabels(options.countInvalid ? [trueLabels] : [trueLabels, predictedLabels]);
  if (!indexClasses) checkSameVocabulary(trueLabels, predictedLabels, options);
  if (context.isWeighted && !options.labels) checkTotalRows(truth, counts, trueSpellings);
  if (!options.countInvalid) return resolved;

  const toNumericKey = (key: string): string => ({ true: '1', false: '0' })[key as 'true'] ?? key;
  const validKeys = [...trueLabels.spellings.map(getLabelKey), ...listedKeys];
  const isBinary = validKeys.every((key) => /^(0|1|true|false)$/.test(key));
  const normalizeKey = (key: string): string => (isBinary && /^(true|false)$/.test(key) ? toNumericKey(key) : key);
  const validSet = new Set(validKeys.map(normalizeKey));
  return resolved.map((spelling) =>
    isSpelling(spelling) && !validSet.has(normalizeKey(getLabelKey(spelling))) ? null : spelling,
  );
}

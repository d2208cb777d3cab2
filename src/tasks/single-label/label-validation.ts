import { parseNumberCell } from '../../core/cell.js';
import { createInputError, emitWarning, type WarningOptions } from '../../core/diagnostics.js';
import { formatList, quoteValue } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import { compareLabels, type Label } from '../../labels/label.js';
import { getLabelKey, isBooleanKey, isIntegerKey } from '../../labels/raw-label.js';
import { createMultilabelError, createScoresAsLabelsError, type LabelData, looksLikeScore } from '../label-column.js';
import { isConventionalName } from '../role-names.js';

/** A label column with the raw labels that make classes. */
export interface ColumnLabels {
  data: LabelData;
  rawLabels: readonly string[];
}

const MAX_LOOKALIKE_WARNINGS = 3;
/** What stands under a heading for its unit or its type. */
const ANNOTATION =
  /^([-–—+:=/]+|\[.*\]|\(.*\)|<.*>|(u?int|float)\d*|integer|numeric|str|string|object|bool|boolean|category|categorical|nominal|discrete)$/i;
const TYPE_NAME = /^(<(chr|fct|dbl|int|lgl)>|(u?int|float)\d+|varchar)$/i;

function getLocation({ values, locations }: LabelData, rawLabel: string): LabelData['locations'][number] {
  return locations[values.indexOf(rawLabel)] ?? { file: locations[0].file };
}

/** Lists must all be rows of one width, and must be scores and not lists of classes. */
export function checkListCells(data: LabelData, role: 'true' | 'pred', hasStatedOrder: boolean): void {
  const { title, values, locations, widths, listTraits, exampleList } = data;
  if (widths.size === 0) return;
  const location = locations[values.findIndex((value) => typeof value === 'number')] ?? locations[0];
  const isUniform = widths.size === 1 && !values.some((value) => typeof value === 'string');
  const isMultiHot = listTraits.has('binary') && !listTraits.has('one-hot');
  if (!isUniform && listTraits.size === 0) {
    throw createInputError(
      `${title} holds rows of ${formatList([...widths].sort())} scores${widths.size === 1 ? ' and labels' : ''}; give every row one form`,
      location,
    );
  }
  if (!isUniform || (isMultiHot && !hasStatedOrder)) throw createMultilabelError(title, exampleList, location);
  if (role === 'true' || hasStatedOrder || listTraits.has('one-hot') || !listTraits.has('distinct-indices')) return;
  throw createInputError(
    msg`${title} holds rows such as ${quoteValue(exampleList)}, which look like lists of classes; name the column in {score} if they are scores, give the first entry of each if they are ranked, or set {multilabel}`,
    location,
  );
}

/** Refuses labels such as `a|b` whose parts are labels too. */
export function checkCompoundLabels(columns: readonly ColumnLabels[]): void {
  const labels = new Set(columns.flatMap(({ rawLabels }) => rawLabels));
  const splitAtBars = (rawLabel: string): string[] => rawLabel.split('|').map((part) => part.trim());
  const partCounts = Map.groupBy([...labels].flatMap(splitAtBars), (part) => part);
  const isCompound = (rawLabel: string): boolean => {
    const barParts = splitAtBars(rawLabel);
    const isRepeated = (part: string): boolean => (partCounts.get(part)?.length ?? 0) > 1;
    if (barParts.length > 1) return barParts.some((part) => labels.has(part)) || barParts.every(isRepeated);
    const parts = rawLabel.split(/^[\d ]+$/.test(rawLabel) ? ' ' : /\s*[;,]\s*/);
    return parts.length > 1 && !looksLikeScore(rawLabel) && parts.every((part) => labels.has(part));
  };
  for (const { data, rawLabels } of columns) {
    const example = rawLabels.find(isCompound);
    if (example !== undefined) throw createMultilabelError(data.title, example, getLocation(data, example));
  }
}

/**
 * Refuses a row of headings, units or types among the samples.
 * @param isolatedPairs The pairs of labels that occur in no other pair.
 */
export function checkHeaderRows(
  truth: ColumnLabels,
  predictions: ColumnLabels,
  isolatedPairs: readonly [string, string][],
): void {
  const isInteger = (rawLabel: string): boolean => isIntegerKey(getLabelKey(rawLabel));
  const rawLabels = [...truth.rawLabels, ...predictions.rawLabels];
  const isHeaderRow = (pair: [string, string]): boolean => {
    const others = rawLabels.filter((rawLabel) => !pair.includes(rawLabel));
    const hasRoles = ([first, second]: readonly string[]): boolean =>
      isConventionalName(first, 'true') && isConventionalName(second, 'pred');
    const titles = [truth, predictions].map(({ data }) => data.title);
    const isHeadings =
      hasRoles(pair) ||
      hasRoles(pair.toReversed()) ||
      pair.every((text) => titles.some((title) => title.endsWith(quoteValue(text))));
    if (others.length === 0 || pair.some(isInteger)) return false;
    if (isHeadings && pair[0] !== pair[1]) return true;
    if (others.every(isInteger)) return pair[0] !== pair[1] || ANNOTATION.test(pair[0]);
    return pair.every((text) => TYPE_NAME.test(text)) && !others.some((text) => ANNOTATION.test(text));
  };
  const pair = isolatedPairs.slice(0, 100).find(isHeaderRow);
  if (!pair) return;
  throw createInputError(
    msg`the row with ${formatList(pair)} looks like part of the header, since no other row has these labels; delete it, or if it is a sample list all classes in {labels}`,
    getLocation(truth.data, pair[0]),
  );
}

/** As 1 to 3 beside 0 to 2, or -1 and 1 beside 0 and 1. */
function areNumberedDifferently(...sides: (readonly string[])[]): boolean {
  const [low, high] = sides.map((keys) => keys.map(Number).sort((a, b) => a - b)).sort((a, b) => a[0] - b[0]);
  const isShifted = low[0] === 0 && low.length === high.length && low.every((value, i) => high[i] === value + 1);
  return (low.length > 1 && isShifted) || `${low} ${high}` === '-1,1 0,1';
}

/** Refuses predictions that are not in the vocabulary of the true labels, which would all count as wrong. */
export function checkSameVocabulary(
  truth: ColumnLabels,
  predictions: ColumnLabels,
  options: WarningOptions & { labels?: unknown; countInvalid?: boolean },
): void {
  const location = { file: truth.data.locations[0].file };
  const [trueKeys, predictedKeys] = [truth, predictions].map(({ rawLabels }) => [
    ...new Set(rawLabels.map(getLabelKey)),
  ]);
  const isDisjoint = new Set(trueKeys).isDisjointFrom(new Set(predictedKeys));
  const scoreExamples = truth.rawLabels.some(looksLikeScore) ? [] : predictions.rawLabels.filter(looksLikeScore);
  const toleratesFractions = options.countInvalid && 2 * scoreExamples.length <= predictedKeys.length + trueKeys.length;
  if (scoreExamples.length > 0 && (!toleratesFractions || isDisjoint)) {
    throw createScoresAsLabelsError(
      predictions.data.title,
      scoreExamples[0],
      getLocation(predictions.data, scoreExamples[0]),
    );
  }
  if (predictedKeys.length === 0) return;
  const isCode = (key: string): boolean => isIntegerKey(key) || isBooleanKey(key);
  const describe = ({ data, rawLabels }: ColumnLabels): string =>
    `${data.title} holds ${formatList(rawLabels.toSorted(compareLabels), 3)}`;
  const contrast = `${describe(truth)} but ${describe(predictions)}`;
  const areCodes = [trueKeys, predictedKeys].map((keys) => keys.every(isCode));
  const hasCodes = [trueKeys, predictedKeys].map((keys) => keys.some(isCode));
  const differInType = (areCodes[0] && !hasCodes[1]) || (areCodes[1] && !hasCodes[0]);
  const areModelIds = isDisjoint && predictedKeys.every((key) => /^label_?\d+$/i.test(key));
  const differInNames = isDisjoint && !areCodes[0] && Math.min(trueKeys.length, predictedKeys.length) > 1;
  const isStated = options.countInvalid || options.labels !== undefined;
  if (areModelIds || (differInType && !options.countInvalid) || (differInNames && !isStated)) {
    throw createInputError(msg`${contrast}; use identical labels in both, or set {labelMap}`, location);
  }
  if (areNumberedDifferently(trueKeys, predictedKeys)) {
    emitWarning(options, `${contrast}; check that both use the same class numbers`, location);
  } else if (
    isDisjoint &&
    (predictedKeys.length > 1 || options.countInvalid) &&
    !trueKeys.concat(predictedKeys).some(isBooleanKey)
  ) {
    emitWarning(
      options,
      msg`no prediction is a true class: ${contrast}; if they mean the same, set {labelMap}`,
      location,
    );
  }
}

/** Warns of classes that are probably one, or probably none. They are still counted as they are written. */
export function warnOfLookalikes(file: string, classes: readonly Label[], options: WarningOptions): void {
  const texts = [...new Set(classes)].filter((label) => typeof label === 'string').sort(compareLabels);
  const groups = Map.groupBy(texts, (text) => {
    const number = parseNumberCell(text);
    if (!Number.isNaN(number)) return number;
    return text
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[\s\p{Cf}]|(?<=.)[.。]$/gu, '');
  });
  for (const group of [...groups.values()].filter(({ length }) => length > 1).slice(0, MAX_LOOKALIKE_WARNINGS)) {
    emitWarning(options, msg`${formatList(group)} are counted as different classes; if they are one, set {labelMap}`, {
      file,
    });
  }
  const words = texts.filter((text) => !isIntegerKey(getLabelKey(text)));
  if (words.length === 1 && texts.length > 1 && /^(n\/?a|nan|-?inf|null|none|total|#.+)$/i.test(words[0])) {
    const remedy = msg`if it means no label, set {ignore} for true labels or {countInvalid} for predictions`;
    emitWarning(options, msg`${quoteValue(words[0])} is counted as a class; ${remedy}`, { file });
  }
}

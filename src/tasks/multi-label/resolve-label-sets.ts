import { createInputError, emitWarning } from '../../core/diagnostics.js';
import { formatList, quoteValue } from '../../core/format-value.js';
import { MAX_CLASSES } from '../../core/limits.js';
import { msg } from '../../core/message.js';
import { createRawLabelMapper, createValidityTest, IGNORED } from '../../labels/class-rules.js';
import { compareLabels, createClassLimitError, type Label } from '../../labels/label.js';
import { areIndicatorRows } from '../../labels/label-sets.js';
import { createLabelParser, getLabelKey, toRawLabel } from '../../labels/raw-label.js';
import { normalizeClassName } from '../role-names.js';
import type { ScoreArray, ScoreData } from '../score-reader.js';
import { warnOfLookalikes } from '../single-label/label-validation.js';
import type { RunContext } from '../task.js';
import { applyDelimiter, type LabelSetColumn, parseIndicator } from './label-set-column.js';

/** The labels of each code of a column, after `ignore` and `labelMap`. */
interface RawSets {
  sets: string[][];
  /** With those of indicators that are never set. */
  labels: string[];
  areIndicators: boolean;
}

export interface ResolvedSets {
  labels: Label[];
  trueSets: Label[][];
  predictedSets: Label[][] | undefined;
  /** With `countInvalid`: for each predicted set, the number of its labels that are no class. */
  invalidCounts: number[] | undefined;
  scores: Map<Label, ScoreArray> | undefined;
}

/** Names the entries of rows that have one entry for each label. */
function nameEntries(names: readonly string[] | undefined, width: number, file: string): readonly string[] {
  if (!names || names.length === width) return names ?? Array.from({ length: width }, (_, k) => String(k));
  throw createInputError(
    msg`a row has ${width} values, for ${names.length} labels; name one label for each in {scoreLabels}`,
    { file },
  );
}

function decodeSets(
  { ref, cells }: LabelSetColumn,
  entryNames: readonly string[] | undefined,
  context: RunContext,
  allowsRepeats = false,
): RawSets {
  const { file, options } = context;
  const mapLabel = createRawLabelMapper(options);
  const mappedLabels = new Map<string, ReturnType<typeof mapLabel>>();
  const mapLabels = (list: readonly string[]): string[] =>
    list.map((label) => mappedLabels.getOrInsertComputed(label, mapLabel)).filter((label) => label !== IGNORED);
  const present = cells.filter(({ isMissing }) => !(isMissing && options.dropMissing));
  if (
    ref.partLabels ||
    (present.every(({ entries }) => entries.length === present[0].entries.length) &&
      areIndicatorRows(present.map(({ entries }) => entries.map(parseIndicator))))
  ) {
    const names = ref.partLabels ?? nameEntries(entryNames, present[0].entries.length, file);
    const sets = cells.map(({ entries }) => mapLabels(names.filter((_, k) => parseIndicator(entries[k] ?? '') === 1)));
    return { sets, labels: mapLabels(names), areIndicators: true };
  }
  const repeating = cells.find(({ entries }) => new Set(entries).size < entries.length);
  if (repeating && !allowsRepeats) {
    throw createInputError(
      msg`the set ${quoteValue(repeating.entries)} repeats a label; list each label once, or for a sequence of tags set {task} to spans`,
      repeating.location,
    );
  }
  const sets = cells.map(({ entries }) => mapLabels(entries));
  return { sets, labels: [...new Set(sets.flat())], areIndicators: false };
}

/** Indicators must be of the same labels on both sides, and lists must share a label. */
function checkSameVocabulary(truth: RawSets, predictions: RawSets, file: string): void {
  const [actual, predicted] = [truth, predictions].map(({ labels }) => new Set(labels.map(getLabelKey)));
  const areAlike =
    truth.areIndicators && predictions.areIndicators
      ? actual.symmetricDifference(predicted).size === 0
      : !actual.isDisjointFrom(predicted) || actual.size * predicted.size === 0;
  if (areAlike) return;
  const listExamples = (labels: Set<string>): string => formatList([...labels], 3) || 'none';
  throw createInputError(
    msg`the true and predicted labels differ (${listExamples(actual.difference(predicted))} only true, ${listExamples(predicted.difference(actual))} only predicted); set {labelMap}, or name the entries of indicator rows in {labels}`,
    { file },
  );
}

/** The label of each column of scores, before `labelMap`. Undefined if optional scores have no known order. */
function nameScores(
  scores: ScoreData,
  rawLabels: readonly string[],
  entryNames: readonly string[] | undefined,
  context: RunContext,
): string[] | undefined {
  const { file, columns, options } = context;
  const names = scores.keys ?? (options.scoreLabels ? entryNames : (columns.scores?.classes ?? entryNames));
  if (!names && rawLabels.some((label) => !/^\d+$/.test(label))) {
    const problem = msg`the order of the scores is unknown; name their labels in {scoreLabels}`;
    if (!columns.pred || columns.scores?.origin === 'stated') throw createInputError(problem, { file });
    emitWarning(options, msg`the scores are not used: ${problem}`, { file });
    return undefined;
  }
  if (!names) context.addAssumption('score k of a row is that of label k');
  const labelsByName = new Map(rawLabels.map((label) => [normalizeClassName(label), label]));
  const knownLabels = new Set(rawLabels);
  return nameEntries(names, scores.columns.length, file).map((name) =>
    knownLabels.has(name) ? name : (labelsByName.get(normalizeClassName(name)) ?? name),
  );
}

/** Applies the class rules to the distinct cells of a model's columns. */
export function resolveLabelSets(
  state: { truth: LabelSetColumn; predictions: LabelSetColumn | undefined; scores: ScoreData | undefined },
  context: RunContext,
): ResolvedSets {
  const { file, options } = context;
  applyDelimiter([...state.truth.cells, ...(state.predictions?.cells ?? [])]);
  const [scoreLabels, statedLabels] = [options.scoreLabels, options.labels].map(
    (list) => list && Array.from(list, toRawLabel),
  );
  const entryNames = scoreLabels ?? state.truth.ref.partLabels ?? statedLabels;
  const truth = decodeSets(state.truth, entryNames, context);
  const predictions = state.predictions && decodeSets(state.predictions, entryNames, context, options.countInvalid);
  if (predictions) checkSameVocabulary(truth, predictions, file);

  const setLabels = [...truth.labels, ...(predictions?.labels ?? [])];
  const scoreNames =
    state.scores && nameScores(state.scores, setLabels, entryNames, context)?.map(createRawLabelMapper(options));
  const isValid = createValidityTest(truth.labels, options);
  const distinctLabels = new Set([...setLabels, ...(scoreNames ?? []).filter((name) => name !== IGNORED)]);
  const rawLabels = [...distinctLabels].filter(isValid);
  if (rawLabels.length > MAX_CLASSES) throw createClassLimitError(file);
  const parseLabel = createLabelParser(rawLabels);
  const labelsByRaw = new Map(rawLabels.map((rawLabel) => [rawLabel, parseLabel(rawLabel)]));
  const allLabels = [...new Set(labelsByRaw.values())].sort(compareLabels);
  if (allLabels.length === 0 && !statedLabels)
    throw createInputError(msg`no sample has a label; list the labels in {labels}`, { file });
  warnOfLookalikes(file, allLabels, options);
  let labels = allLabels;
  if (statedLabels) labels = allLabels.length > 0 ? context.matchLabels(statedLabels, allLabels) : statedLabels;
  if (allLabels.length > 0 && new Set(labels).isDisjointFrom(new Set(allLabels))) {
    throw createInputError(msg`{labels} has none of the labels in the data; choose from ${formatList(allLabels)}`, {
      file,
    });
  }

  const scores = new Map<Label | undefined, ScoreArray>();
  for (const [k, name] of scoreNames?.entries() ?? []) {
    if (name === IGNORED) continue;
    const column = (state.scores as ScoreData).columns[k];
    // A merged label is predicted if any of its parts is.
    const merged = scores.get(labelsByRaw.get(name))?.map((score, row) => Math.max(score, column[row]));
    scores.set(labelsByRaw.get(name), merged ?? column);
  }
  const unscored = scoreNames && labels.find((label) => !scores.has(label));
  if (unscored !== undefined) {
    throw createInputError(
      msg`the label ${quoteValue(unscored)} has no scores; name a column for each label in {score}`,
      { file },
    );
  }
  const keptLabels = new Set(labels);
  const parseSet = (set: readonly string[]): Label[] =>
    [...new Set(set.map((rawLabel) => labelsByRaw.get(rawLabel) as Label))].filter((label) => keptLabels.has(label));
  const countInvalid = (set: readonly string[]): number => new Set(set.filter((label) => !labelsByRaw.has(label))).size;
  return {
    labels,
    trueSets: truth.sets.map(parseSet),
    predictedSets: predictions?.sets.map(parseSet),
    invalidCounts: options.countInvalid ? predictions?.sets.map(countInvalid) : undefined,
    scores: scoreNames && new Map(labels.map((label) => [label, scores.get(label) as ScoreArray])),
  };
}

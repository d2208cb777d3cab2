import { createInputError, createOptionError, emitWarning } from '../core/diagnostics.js';
import { formatList, quoteValue } from '../core/format-value.js';
import { MAX_CLASSES, MAX_GROUPS } from '../core/limits.js';
import { msg, referToOption } from '../core/message.js';
import { normalizeCell, parseNumberCell } from '../io/cell.js';
import type { Table } from '../io/table.js';
import { compareLabels, createClassLimitError, type Label, toLabels } from '../labels/label.js';
import { areIndicatorRows } from '../labels/label-sets.js';
import { createLabelParser, getLabelKey } from '../labels/raw-label.js';
import type { MultilabelRun, RunGroups } from '../metrics/run.js';
import type { Opened } from './open/open-input.js';
import type { ReadOptions } from './read-options.js';
import { roundThreshold } from './scan/score-reader.js';
import { createMissingColumnError } from './schema/column-names.js';
import { findColumn, getCells, resolveColumn } from './schema/column-ref.js';
import {
  applyDelimiter,
  findColumnSet,
  LabelScoreReader,
  LabelSetReader,
  parseIndicator,
} from './schema/multilabel-columns.js';
import { normalizeClassName } from './schema/score-columns.js';
import { findRepeatedId, throwRepeatedId } from './select-rows.js';

const UNSUPPORTED_OPTIONS = [
  'ignore',
  'countInvalid',
  'labelMap',
  'dropMissing',
  'positive',
  'predScore',
  'rowAxis',
] as const;

/** The columns of a table as they were read. */
interface MultilabelScan {
  truth: LabelSetReader;
  predictions?: LabelSetReader;
  scores?: LabelScoreReader;
  weights?: string[];
  groupNames?: string[];
  ids?: string[];
}

async function scanMultilabelTable(table: Table, options: ReadOptions): Promise<MultilabelScan> {
  const usesThreshold = options.threshold !== undefined;
  const trueSet = findColumnSet(table, 'true', options);
  const predictedSet = usesThreshold ? undefined : findColumnSet(table, 'pred', options);
  const scoreSet = findColumnSet(table, 'score', options);
  if (!trueSet) throw createMissingColumnError(table, 'true');
  if (!predictedSet && !scoreSet) throw createMissingColumnError(table, usesThreshold ? 'score' : 'pred');
  const truth = new LabelSetReader(trueSet);
  const predictions = predictedSet && new LabelSetReader(predictedSet);
  const scores = scoreSet && new LabelScoreReader(scoreSet);
  const readers = [truth, predictions, scores].filter((reader) => reader !== undefined);
  const keyColumns = [
    options.weight === false ? undefined : findColumn(table, 'weight', options.weight),
    ...(['by', 'id'] as const).map((role) =>
      options[role] === undefined ? undefined : resolveColumn(table, role, options[role]),
    ),
  ];
  const keys = keyColumns.map((ref): string[] | undefined => ref && []);
  const columnNames = [...readers.flatMap(({ set }) => set.columns), ...keyColumns].flatMap((ref) => ref?.column ?? []);
  for await (const batch of table.readBatches(new Set(columnNames))) {
    for (const reader of readers) reader.read(batch);
    for (const [i, ref] of keyColumns.entries()) {
      for (const cell of ref ? Array.from(getCells(batch, ref)) : []) keys[i]?.push(normalizeCell(String(cell ?? '')));
    }
  }
  if (truth.codes.length === 0)
    throw createInputError('it has no rows; give at least one sample', { file: table.name });
  applyDelimiter(predictions ? [truth, predictions] : [truth]);
  const [weights, groupNames, ids] = keys;
  return { truth, predictions, scores, weights, groupNames, ids };
}

/** Names the entries of rows that have one entry for each label. */
function nameEntries(names: readonly string[] | undefined, width: number, file: string): readonly string[] {
  if (!names || names.length === width) return names ?? Array.from({ length: width }, (_, k) => String(k));
  throw createInputError(
    msg`a row has ${width} values, for ${names.length} labels; name one label for each in {scoreLabels}`,
    { file },
  );
}

/** The labels that indicators name, and the labels of each distinct row. */
function decodeRows(
  { set, distinctRows }: LabelSetReader,
  entryNames: readonly string[] | undefined,
  file: string,
): { names: readonly string[]; lists: string[][] } {
  const indicators = distinctRows.map((row) => row.map(parseIndicator));
  if (!set.names && !areIndicatorRows(indicators)) return { names: [], lists: distinctRows };
  const names = nameEntries(set.names ?? entryNames, indicators[0].length, file);
  return { names, lists: indicators.map((row) => names.filter((_, k) => row[k] === 1)) };
}

/** Indicators must be of the same labels on both sides, and lists must share a label. */
function checkSameVocabulary(truth: ReturnType<typeof decodeRows>, predictions: typeof truth, file: string): void {
  const [actual, predicted] = [truth, predictions].map(
    ({ names, lists }) => new Set([...names, ...lists.flat()].map(getLabelKey)),
  );
  const areIndicators = truth.names.length > 0 && predictions.names.length > 0;
  if (
    areIndicators
      ? actual.symmetricDifference(predicted).size === 0
      : !actual.isDisjointFrom(predicted) || actual.size * predicted.size === 0
  )
    return;
  const examples = `${formatList([...actual.difference(predicted)], 3) || 'none'} only true, ${formatList([...predicted.difference(actual)], 3) || 'none'} only predicted`;
  throw createInputError(
    msg`the true and predicted labels differ (${examples}); spell them alike, or name the entries of indicator rows in {labels}`,
    { file },
  );
}

function buildRun(
  { truth, predictions, scores, weights, ids }: MultilabelScan,
  options: ReadOptions & { threshold?: number },
  file: string,
): MultilabelRun {
  const { threshold } = options;
  const repeatedId = ids && findRepeatedId(ids);
  if (repeatedId !== undefined) throwRepeatedId(repeatedId, { file });
  const statedNames = options.labels && toLabels(options.labels).map(String);
  const entryNames =
    (options.scoreLabels && toLabels(options.scoreLabels).map(String)) ?? truth.set.names ?? statedNames;
  const trueRows = decodeRows(truth, entryNames, file);
  const predictedRows = predictions && decodeRows(predictions, entryNames, file);
  if (predictedRows) checkSameVocabulary(trueRows, predictedRows, file);
  const spellings = new Set(
    [trueRows, predictedRows].flatMap((rows) => (rows ? [...rows.names, ...rows.lists.flat()] : [])),
  );
  if (spellings.size > MAX_CLASSES) throw createClassLimitError(file);

  const isOrderUnknown =
    scores && !scores.set.names && !entryNames && spellings.values().some((name) => !/^\d+$/.test(name));
  const orderProblem = msg`the order of the scores is unknown; name their labels in {scoreLabels}`;
  if (isOrderUnknown && (!predictions || options.score)) throw createInputError(orderProblem, { file });
  if (isOrderUnknown) emitWarning(options, msg`the scores are not used: ${orderProblem}`, { file });
  const spellingByKey = new Map(spellings.values().map((name) => [normalizeClassName(name), name]));
  const matchSpelling = (name: string): string =>
    spellings.has(name) ? name : (spellingByKey.get(normalizeClassName(name)) ?? name);
  const scoreNames =
    scores && !isOrderUnknown
      ? nameEntries(scores.set.names ?? entryNames, scores.columns.length, file).map(matchSpelling)
      : undefined;
  const allNames = [...spellings, ...(scoreNames ?? []), ...(statedNames ?? [])];
  const parseLabel = createLabelParser(allNames);
  const labels = statedNames?.map(parseLabel) ?? [...new Set(allNames.map(parseLabel))].sort(compareLabels);
  const seenLabels = new Set([...spellings, ...(scoreNames ?? [])].map(parseLabel));
  if (!labels.some((label) => seenLabels.has(label)))
    throw createInputError(
      msg`{labels} has none of the labels in the data; choose from ${formatList([...seenLabels])}`,
      { file },
    );
  const scoresByLabel = new Map(scoreNames?.map((name, k) => [parseLabel(name), scores?.columns[k].finish()]));
  const unscored = scoreNames && labels.find((label) => !scoresByLabel.has(label));
  if (unscored !== undefined)
    throw createInputError(
      msg`there are no scores for ${quoteValue(unscored)}; name a column for each label in {score}`,
      { file },
    );
  const scoreColumns = labels.map((label) => scoresByLabel.get(label) as Float64Array);

  const expandRows = ({ codes }: LabelSetReader, lists: readonly string[][]): Label[][] => {
    const labelLists = lists.map((list) => list.map(parseLabel));
    return Array.from(codes.finish(), (code) => labelLists[code]);
  };
  const yTrue = expandRows(truth, trueRows.lists);
  const cutoff = threshold === undefined ? undefined : roundThreshold(threshold, scores?.set.columns[0].floatBits);
  // `filter` over-allocates, and `slice` trims.
  const thresholded =
    cutoff === undefined
      ? undefined
      : yTrue.map((_, row) => labels.filter((_, k) => scoreColumns[k][row] >= cutoff).slice());
  const yPred = predictions && predictedRows ? expandRows(predictions, predictedRows.lists) : thresholded;
  const yScore = scoreNames && new Map(labels.map((label, k) => [label, scoreColumns[k]]));
  return { labels, yTrue, yPred, yScore, threshold, ids, sampleWeight: weights?.map(parseNumberCell) };
}

function selectRun({ labels, threshold, ...columns }: MultilabelRun, rows: readonly number[]): MultilabelRun {
  const select = <Value>(values: ArrayLike<Value> | undefined): Value[] | undefined =>
    values && rows.map((row) => values[row]);
  const yScore =
    columns.yScore && new Map(columns.yScore.entries().map(([label, scores]) => [label, select(scores) as number[]]));
  return {
    labels,
    threshold,
    yScore,
    yTrue: select(columns.yTrue) as Label[][],
    yPred: select(columns.yPred),
    ids: select(columns.ids),
    sampleWeight: select(columns.sampleWeight),
  };
}

/** Reads label lists, delimited cells or indicator columns into memory. */
export async function readMultilabelTable(opened: Opened, options: ReadOptions): Promise<RunGroups<MultilabelRun>> {
  if (opened.kind !== 'table')
    throw createInputError(
      msg`it is a counted matrix, and {multilabel} needs a row for each sample; give such a file`,
      { file: opened.name },
    );
  const { threshold } = options;
  const file = opened.table.name;
  const unsupported = UNSUPPORTED_OPTIONS.find((name) => options[name] !== undefined && options[name] !== false);
  if (unsupported)
    throw createOptionError(msg`${referToOption(unsupported)} does not apply to {multilabel} data; leave it out`);
  if (typeof threshold === 'string')
    throw createOptionError(msg`{threshold} must be a number for {multilabel} data, such as 0.5`);
  const scan = await scanMultilabelTable(opened.table, { ...options, ...opened.roles });
  const run = buildRun(scan, { ...options, threshold }, file);
  const { groupNames } = scan;
  if (!groupNames) return { groups: new Map([[file, run]]), isGrouped: false };
  const rowsByGroup = Map.groupBy(groupNames.keys(), (row) => groupNames[row]);
  if (rowsByGroup.size > MAX_GROUPS)
    throw createInputError(msg`{by} gives over ${MAX_GROUPS} groups; name a column of categories`, { file });
  const groups = [...rowsByGroup]
    .sort(([a], [b]) => compareLabels(a, b))
    .map(([name, rows]) => [name, selectRun(run, rows)] as const);
  return { groups: new Map(groups), isGrouped: true, overall: run };
}

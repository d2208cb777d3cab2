import { createInputError } from '../../core/diagnostics.js';
import { formatList } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import { getColumnClasses } from '../../labels/argmax.js';
import { compareLabels } from '../../labels/label.js';
import { getLabelKey, parseLabels } from '../../labels/raw-label.js';
import { type ArgmaxCount, checkAssumedOrder } from '../../labels/score-order.js';
import type { CellVisitor } from '../../labels/tally.js';
import type { LabelData } from '../label-column.js';
import { normalizeClassName } from '../role-names.js';
import type { TaskOptions } from '../task.js';
import { createLabelMapper, getOneHotClasses, isRawLabel, type RawTrueLabel, toRawLabels } from './resolve-classes.js';

export interface ScoreOrderContext {
  file: string;
  width: number;
  truth: LabelData;
  rawTrueLabels: readonly RawTrueLabel[];
  /** The classes that headings or keys name. */
  names?: readonly string[];
  /** Visits counts by true code and index of the top score. */
  forEachTrueCount(visit: CellVisitor): void;
  /** The predicted labels of the rows whose top score is at each index, if there is a predicted column. */
  listPredictions?(): Set<string>[];
  addAssumption(text: string): void;
}

/** The order that a predicted column implies: each index that ever wins must predict one class of its own. */
function deriveOrder(
  predictions: readonly Set<string>[],
  trueClasses: readonly string[],
  assumed: readonly string[] | undefined,
): (string | undefined)[] | undefined {
  const known = predictions.map((labels) => [...labels][0]);
  const knownKeys = new Set(known.filter(isRawLabel).map(getLabelKey));
  const isOneToOne = predictions.every(({ size }) => size <= 1) && knownKeys.size === known.filter(isRawLabel).length;
  if (!isOneToOne || knownKeys.size < 2) return undefined;
  if (assumed && known.every((label, i) => label === undefined || getLabelKey(label) === getLabelKey(assumed[i])))
    return [...assumed];
  const remaining = trueClasses.filter((label) => !knownKeys.has(getLabelKey(label)));
  const isDetermined = remaining.length === 1 && known.length - knownKeys.size === 1;
  return known.map((label) => label ?? (isDetermined ? remaining[0] : undefined));
}

/** The class of each entry of a row of scores, after `labelMap`. */
export function resolveScoreOrder(context: ScoreOrderContext, options: TaskOptions): string[] {
  const { file, width, truth, rawTrueLabels, names } = context;
  const mapLabel = createLabelMapper(options);
  if (options.scoreLabels) {
    if (options.scoreLabels.length === width) return toRawLabels(options.scoreLabels).map(mapLabel);
    throw createInputError(
      msg`{scoreLabels} has ${options.scoreLabels.length} classes, but a row has ${width} scores; give one class per score`,
      { file },
    );
  }
  const trueClasses = [...new Set(rawTrueLabels.filter(isRawLabel))];
  const trueKeys = new Set(trueClasses.map(getLabelKey));
  const covers = (order: readonly string[] | undefined): boolean =>
    order?.length === width && new Set(order.map(getLabelKey)).isSupersetOf(trueKeys);
  const classesByName = new Map(trueClasses.map((label) => [normalizeClassName(label), label]));
  const byName = names
    ?.map(mapLabel)
    .map((name) => (trueKeys.has(getLabelKey(name)) ? name : (classesByName.get(normalizeClassName(name)) ?? name)));
  const oneHotOrder = getOneHotClasses(truth, options)?.map(mapLabel);
  const stated = [byName, oneHotOrder].find(covers);
  if (stated) return stated;

  // Headings such as p_0 and p_1 beside text labels say no more than a list does.
  const isPositional = !names || names.every((name, i) => name === String(i));
  const labels = options.labels && parseLabels(toRawLabels(options.labels));
  const unmapped = truth.values.filter(
    (value, code): value is string => isRawLabel(value) && isRawLabel(rawTrueLabels[code]),
  );
  const sorted = [...new Set(parseLabels(unmapped))].sort(compareLabels);
  const candidates = isPositional ? [getColumnClasses(width, labels), sorted] : [labels ?? []];
  const assumed = candidates.map((order) => toRawLabels(order).map(mapLabel)).find(covers);
  const derived = context.listPredictions && deriveOrder(context.listPredictions(), trueClasses, assumed);
  const order = derived ?? assumed;
  if (!order?.every(isRawLabel) || !covers(order as string[])) {
    throw createInputError(
      msg`the ${width} scores of a row${names ? ` (${formatList(names)})` : ''} do not match the classes ${formatList(trueClasses.toSorted(compareLabels))}; give the class of each score in {scoreLabels}`,
      { file },
    );
  }
  if (derived) return order as string[];
  const cells = new Map<string, ArgmaxCount>();
  const [trueLabels, orderKeys] = [rawTrueLabels, order].map((list) =>
    list.map((text) => isRawLabel(text) && getLabelKey(text)),
  );
  context.forEachTrueCount((row, index, count) => {
    const [actual, predicted] = [trueLabels[row], orderKeys[index]];
    if (actual === false || predicted === false) return;
    const key = `${actual}\n${predicted}`;
    cells.set(key, { actual, predicted, count: count + (cells.get(key)?.count ?? 0) });
  });
  context.addAssumption(`the scores of a row are those of ${formatList(order)}`);
  checkAssumedOrder([...cells.values()], orderKeys as string[], { file });
  return order as string[];
}

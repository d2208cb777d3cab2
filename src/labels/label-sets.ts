import { createInputError } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';
import { MAX_CLASSES } from '../core/limits.js';
import { msg } from '../core/message.js';
import { isList } from '../core/tensor.js';
import { checkSameType, compareLabels, createClassLimitError, type Label, toLabel, toLabels } from './label.js';

/** For each sample: its labels, or a row with a 0 or 1 for each label. */
export type LabelSets<L extends Label = Label> =
  ArrayLike<ArrayLike<L> | ReadonlySet<L>> | ArrayLike<ArrayLike<number | boolean>>;

/** Whether all rows have one length and only 0 and 1. Lists of the labels 0 and 1 differ in length. */
export function areIndicatorRows(rows: readonly ArrayLike<unknown>[]): boolean {
  const isFlag = (value: unknown): boolean => typeof value !== 'string' && (Number(value) === 0 || Number(value) === 1);
  const width = rows[0]?.length ?? 0;
  return width > 1 && rows.every((row) => row.length === width && Array.prototype.every.call(row, isFlag));
}

function toRows(name: string, sets: LabelSets): ArrayLike<unknown>[] {
  return Array.from(sets as ArrayLike<unknown>, (set, i) => {
    if (Array.isArray(set) || isList(set)) return set;
    if (set instanceof Set) return [...set];
    throw createInputError(
      `${name}[${i}] is ${quoteValue(set)}; give each sample a list of labels, or a row of 0 and 1`,
    );
  });
}

/**
 * The labels of some named columns of label sets, and for each column the rows that have each label.
 * @param statedLabels Selects and orders the labels, and names the entries of indicator rows.
 */
export function encodeLabelSets(
  columns: Record<string, LabelSets>,
  statedLabels: ArrayLike<Label> | undefined,
): { labels: readonly Label[]; rows: Uint32Array[][] } {
  const stated = statedLabels && toLabels(statedLabels);
  const entries = Object.entries(columns).map(([name, sets]) => [name, toRows(name, sets)] as const);
  const areIndicators = entries.every(
    ([, rows]) => rows[0]?.length === entries[0][1][0]?.length && areIndicatorRows(rows),
  );
  const width = entries[0][1][0]?.length;
  if (areIndicators && stated && stated.length !== width) {
    throw createInputError(
      msg`{labels} has ${stated.length} labels, but a row has ${width} indicators; give one label an indicator`,
    );
  }
  const seen = new Set<Label>(areIndicators ? (stated ?? Array.from({ length: width }, (_, k) => k)) : []);
  const indicatorLabels = [...seen];
  const rowsByLabel = entries.map(([name, rows]) => {
    const rowLists = new Map<Label, number[]>();
    for (let row = 0; row < rows.length; row++) {
      const values = rows[row];
      for (let k = 0; k < values.length; k++) {
        if (areIndicators && !Number(values[k])) continue;
        const label = areIndicators ? indicatorLabels[k] : (values[k] as Label);
        if (!seen.has(label)) {
          checkSameType(
            toLabel(label, `${name}[${row}]`),
            stated?.[0] ?? seen.values().next().value,
            `a label of ${name}[${row}]`,
          );
          if (seen.add(label).size > MAX_CLASSES) throw createClassLimitError(name);
        }
        const list = rowLists.getOrInsertComputed(label, () => []);
        if (list.at(-1) !== row) list.push(row);
      }
    }
    return rowLists;
  });
  const labels = stated ?? [...seen].sort(compareLabels);
  if (labels.length === 0) throw createInputError(msg`no sample has a label; list the labels in {labels}`);
  return {
    labels,
    rows: rowsByLabel.map((rowLists) => labels.map((label) => Uint32Array.from(rowLists.get(label) ?? []))),
  };
}

import { createInputError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { checkKeys } from '../../core/options.js';
import type { Label } from '../../labels/label.js';
import { getCommonLength } from '../../labels/label-encoder.js';
import { encodeLabelSets, type LabelSets } from '../../labels/label-sets.js';
import { toWeights } from '../../labels/weights.js';
import { groupByKey } from '../../stats/group-keys.js';
import type { CellTable } from '../estimators/cell-table.js';
import type { MultilabelRun } from '../run.js';

/** Label lists or indicator rows; or what `readMultilabel` gives. */
export interface MultilabelSamples<L extends Label = Label>
  extends Omit<MultilabelRun<L>, 'labels' | 'yTrue' | 'yPred'> {
  yTrue: LabelSets<L>;
  yPred?: LabelSets<L> | undefined;
  /** Selects and orders the labels, and names the entries of indicator rows. */
  labels?: readonly L[] | undefined;
}

const SAMPLE_KEYS = [
  'yTrue',
  'yPred',
  'invalidCounts',
  'yScore',
  'labels',
  'sampleWeight',
  'ids',
  'rowIndices',
  'subjects',
];
const RUN_KEYS = ['threshold', 'thresholdSelection', 'omitted', 'readRows'];

/**
 * Numbers the label sets of several columns, independently of the order of the rows.
 * @param rowsByColumn For each column and label, the rows that have the label.
 */
function internSets(
  rowsByColumn: readonly Uint32Array[][],
  rowCount: number,
): { sets: number[][]; setIndices: Uint32Array[] } {
  const sets: number[][] = [[]];
  const setIndices = rowsByColumn.map(() => new Uint32Array(rowCount));
  // Each label splits the sets of the earlier labels into those with it and those without.
  for (const label of rowsByColumn[0].keys()) {
    const children = new Map<number, number>();
    for (const [column, indices] of setIndices.entries())
      for (const row of rowsByColumn[column][label]) children.set(indices[row], 0);
    for (const parent of Uint32Array.from(children.keys()).sort())
      children.set(parent, sets.push([...sets[parent], label]) - 1);
    for (const [column, indices] of setIndices.entries())
      for (const row of rowsByColumn[column][label]) indices[row] = children.get(indices[row]) as number;
  }
  return { sets, setIndices };
}

/** Entry k has the rows with more than k invalid labels, so that each entry can be interned as one further label. */
function listInvalidRows(invalidCounts: ArrayLike<number>): Uint32Array[] {
  const rowLists: number[][] = [];
  for (let row = 0; row < invalidCounts.length; row++) {
    for (let k = 0; k < invalidCounts[row]; k++) {
      rowLists[k] ??= [];
      rowLists[k].push(row);
    }
  }
  return rowLists.map((list) => Uint32Array.from(list));
}

/** The distinct pairs of a true and a predicted set, and the pair of each sample. */
export function createLabelSetTable(run: MultilabelSamples): { table: CellTable; sampleCells: Uint32Array } {
  checkKeys(run, [...SAMPLE_KEYS, ...RUN_KEYS]);
  const { yTrue, yPred, invalidCounts, sampleWeight } = run;
  if (!yPred) throw createInputError(msg`the run has no predicted labels; give them, or scores with {threshold}`);
  const length = getCommonLength({ yTrue, yPred, ...(invalidCounts && { invalidCounts }), sampleWeight });
  if (length === 0) throw createInputError('yTrue has 0 samples; give at least 1');
  const { labels, rows } = encodeLabelSets({ yTrue, yPred }, run.labels);
  for (const invalidRows of listInvalidRows(invalidCounts ?? [])) {
    rows[0].push(new Uint32Array());
    rows[1].push(invalidRows);
  }
  const { sets, setIndices } = internSets(rows, length);
  const [trueSets, predictedSets] = setIndices;
  const weights = sampleWeight && toWeights(sampleWeight, 0, length);
  const sampleKeys = new Float64Array(length).map((_, row) => trueSets[row] * sets.length + predictedSets[row]);
  const { keys, counts, groupIndices } = groupByKey(sampleKeys, weights);
  const table = {
    classes: labels,
    size: labels.length,
    rows: Array.from(keys, (key) => Math.floor(key / sets.length)),
    columns: Array.from(keys, (key) => key % sets.length),
    counts,
    sets: invalidCounts ? sets.map((set) => set.map((code) => Math.min(code, labels.length))) : sets,
    isFractional: weights?.every(Number.isInteger) === false,
  };
  return { table, sampleCells: groupIndices };
}

import type * as Hclust from 'ml-hclust';
import { createLimitError, createOptionError } from '../../core/diagnostics.js';
import { formatInteger, formatList } from '../../core/format-value.js';
import { checkTextLength } from '../../core/limits.js';
import { msg } from '../../core/message.js';
import type { Label } from '../../labels/label.js';
import type { Names } from '../../labels/names.js';
import type { CellVisitor } from '../../labels/tally.js';
import type { Block } from '../heatmap/heatmap.js';

/** Agglomerative clustering takes cubic time. */
const MAX_CLUSTERED_CLASSES = 1_000;

/** Counts by class index, summed over all runs. */
export type CountSource = (visit: CellVisitor) => void;

function sumRows(classCount: number, forEachCount: CountSource): Float64Array {
  const supports = new Float64Array(classCount);
  forEachCount((row, _, count) => {
    supports[row] += count;
  });
  return supports;
}

/** The leaves of an average-linkage tree, where two classes are closer the more often each is taken for the other. */
function clusterClasses(classCount: number, forEachCount: CountSource): number[] {
  if (classCount > MAX_CLUSTERED_CLASSES) {
    throw createLimitError(
      msg`{order} clusters at most ${formatInteger(MAX_CLUSTERED_CLASSES)} classes; select fewer with {labels}`,
    );
  }
  const supports = sumRows(classCount, forEachCount);
  const rates = Array.from(supports, () => new Array<number>(classCount).fill(0));
  forEachCount((row, column, count) => {
    rates[row][column] += count / supports[row] / 2;
    rates[column][row] += count / supports[row] / 2;
  });
  const distances = rates.map((row, i) => row.map((rate, j) => (i === j ? 0 : 1 - Math.sqrt(rate))));
  const { agnes } = require('ml-hclust') as typeof Hclust;
  return classCount > 2
    ? agnes(distances, { method: 'average', isDistanceMatrix: true }).indices()
    : [...supports.keys()];
}

/** The class indices in display order. */
export function orderClasses(
  classCount: number,
  forEachCount: CountSource,
  order: 'cluster' | 'support' | undefined,
): number[] {
  if (order === 'cluster') return clusterClasses(classCount, forEachCount);
  const indices = Array.from({ length: classCount }, (_, i) => i);
  if (!order) return indices;
  const supports = sumRows(classCount, forEachCount);
  return indices.sort((a, b) => supports[b] - supports[a]);
}

/** Gathers ordered classes by superclass. Superclasses keep the order of their first classes. */
export function gatherBlocks(
  indices: readonly number[],
  labels: readonly Label[],
  names: readonly string[],
  superclasses: Names,
): { indices: number[]; blocks: Block[] } {
  const entries: [unknown, unknown][] = superclasses instanceof Map ? [...superclasses] : Object.entries(superclasses);
  const superclassByKey = new Map(entries.map(([key, name]) => [String(key), String(name)]));
  const getSuperclass = (index: number): string | undefined =>
    superclassByKey.get(String(labels[index])) ?? superclassByKey.get(names[index]);
  const members = Map.groupBy(indices, getSuperclass);
  const unassigned = members.get(undefined)?.map((index) => labels[index]);
  if (unassigned)
    throw createOptionError(msg`{blocks} has no superclass for ${formatList(unassigned)}; give one for every class`);
  const blocks: Block[] = [];
  for (const [name = '', { length }] of members) {
    checkTextLength(name, msg`{blocks}`);
    const start = blocks.at(-1)?.end ?? 0;
    blocks.push({ name, start, end: start + length });
  }
  return { indices: [...members.values()].flat(), blocks };
}

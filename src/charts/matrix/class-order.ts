import { createOptionError } from '../../core/diagnostics.js';
import { formatList } from '../../core/format-value.js';
import { checkTextLength } from '../../core/limits.js';
import { msg } from '../../core/message.js';
import type { Steps } from '../../core/steps.js';
import type { Label } from '../../labels/label.js';
import type { Names } from '../../labels/names.js';
import type { CellVisitor } from '../../labels/tally.js';
import type { Block } from '../heatmap/heatmap.js';
import { checkClusteredCount, clusterClasses } from './cluster-classes.js';

/** Counts by class index, summed over all runs. */
export type CountSource = (visit: CellVisitor) => void;

function sumRows(classCount: number, forEachCount: CountSource): Float64Array {
  const supports = new Float64Array(classCount);
  forEachCount((row, _, count) => {
    supports[row] += count;
  });
  return supports;
}

/** Two classes are the more similar, the more often each is predicted for the other. */
function computeSimilarities(classCount: number, forEachCount: CountSource): Float32Array {
  checkClusteredCount(classCount);
  const supports = sumRows(classCount, forEachCount);
  const similarities = new Float32Array(classCount ** 2);
  forEachCount((row, column, count) => {
    similarities[row * classCount + column] += count / supports[row] / 2;
    similarities[column * classCount + row] += count / supports[row] / 2;
  });
  for (let cell = 0, { length } = similarities; cell < length; cell++)
    if (similarities[cell] > 0) similarities[cell] = Math.sqrt(similarities[cell]);
  return similarities;
}

/** The class indices in display order. */
export function* orderClasses(
  classCount: number,
  forEachCount: CountSource,
  order: 'cluster' | 'support' | undefined,
): Steps<number[]> {
  if (order === 'cluster') return yield* clusterClasses(computeSimilarities(classCount, forEachCount), classCount);
  const indices = Array.from({ length: classCount }, (_, i) => i);
  if (!order) return indices;
  const supports = sumRows(classCount, forEachCount);
  return indices.sort((a, b) => supports[b] - supports[a]);
}

/** Groups ordered classes by superclass. Superclasses keep the order of their first classes. */
export function groupBlocks(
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

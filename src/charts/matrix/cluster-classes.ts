import { createLimitError } from '../../core/diagnostics.js';
import { formatInteger } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import type { Steps } from '../../core/steps.js';

// The nearest-neighbour chain takes quadratic time. ml-hclust takes cubic time, and cannot be interrupted.

/** The similarities of this many classes take 100 MB. */
const MAX_CLUSTERED_CLASSES = 5_000;
const MERGES_PER_STEP = 16;

export function checkClusteredCount(classCount: number): void {
  if (classCount <= MAX_CLUSTERED_CLASSES) return;
  throw createLimitError(
    msg`{order} clusters at most ${formatInteger(MAX_CLUSTERED_CLASSES)} classes, not ${formatInteger(classCount)}; select fewer with {labels}`,
  );
}

/** The most similar other cluster. A tie goes to `preferred`, which ends the chain, and then to the lowest index. */
function findNearest(
  row: Float32Array,
  active: readonly number[],
  cluster: number,
  preferred: number | undefined,
): number {
  let nearest = preferred ?? -1;
  let maximum = preferred === undefined ? -1 : row[preferred];
  for (let i = 0; i < active.length; i++) {
    const other = active[i];
    if (row[other] <= maximum || other === cluster) continue;
    nearest = other;
    maximum = row[other];
  }
  return nearest;
}

/**
 * The leaves of an average-linkage tree, in order.
 * @param similarities A symmetric matrix of values from 0 on, row by row. It is overwritten.
 */
export function* clusterClasses(similarities: Float32Array, classCount: number): Steps<number[]> {
  const leaves = Array.from({ length: classCount }, (_, index) => [index]);
  const active = [...leaves.keys()];
  const getRow = (cluster: number): Float32Array =>
    similarities.subarray(cluster * classCount, (cluster + 1) * classCount);
  const merge = (kept: number, removed: number): void => {
    const keptShare = leaves[kept].length / (leaves[kept].length + leaves[removed].length);
    const keptRow = getRow(kept);
    const removedRow = getRow(removed);
    active.splice(active.indexOf(removed), 1);
    for (let i = 0; i < active.length; i++) {
      const other = active[i];
      if (keptRow[other] === removedRow[other]) continue;
      keptRow[other] = keptShare * keptRow[other] + (1 - keptShare) * removedRow[other];
      similarities[other * classCount + kept] = keptRow[other];
    }
    leaves[kept].push(...leaves[removed]);
    leaves[removed] = [];
  };

  const chain: number[] = [];
  while (active.length > 1) {
    if (chain.length === 0) chain.push(active[0]);
    const cluster = chain[chain.length - 1];
    const previous = chain.at(-2);
    const nearest = findNearest(getRow(cluster), active, cluster, previous);
    if (nearest !== previous) {
      chain.push(nearest);
      continue;
    }
    chain.length -= 2;
    merge(Math.min(cluster, nearest), Math.max(cluster, nearest));
    if (active.length % MERGES_PER_STEP === 0)
      yield { completed: classCount - active.length, total: classCount, name: 'clustering' };
  }
  return leaves[0];
}

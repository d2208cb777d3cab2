import type { Label } from '../../labels/label.js';
import { forEachCount } from '../../labels/tally.js';
import type { ConfusionMatrix } from './matrix.js';
import type { Outcomes } from './outcomes.js';

export interface ConfusedPair<L extends Label = Label> {
  true: L;
  predicted: L;
  count: number;
  /** The share of the true class's samples. */
  rate: number;
}

const MAX_PAIRS = 10;

/** The largest cells off the diagonal, including those of `background`, largest first; equal ones in the matrix's order. */
export function findMostConfused(matrix: ConfusionMatrix, outcomes: readonly Outcomes[]): ConfusedPair[] {
  const { labels, counts } = matrix;
  const pairs: ConfusedPair[] = [];
  forEachCount(counts, labels.length, (row, column, count) => {
    if (row === column || (pairs.length === MAX_PAIRS && count <= pairs[MAX_PAIRS - 1].count)) return;
    const { tp, fn } = outcomes[row];
    pairs.push({ true: labels[row], predicted: labels[column], count, rate: count / (tp + fn) });
    pairs.sort((a, b) => b.count - a.count).splice(MAX_PAIRS);
  });
  return pairs;
}

import { createInputError } from '../../core/diagnostics.js';
import { formatList } from '../../core/format-value.js';
import { createIndexMap, type Label } from '../../labels/label.js';
import type { ConfusionMatrix } from './matrix.js';
import { unionLabels } from './merge.js';

/** The classes of several runs, and the index among them of each run's labels. With mixed types, 1 matches "1". */
export function matchClasses(runs: readonly { labels: readonly Label[]; background?: Label | undefined }[]): {
  labels: readonly Label[];
  indices: number[][];
} {
  const runsWithClasses = runs.filter(({ labels, background }) => labels[0] !== background);
  const hasMixedTypes = new Set(runsWithClasses.map(({ labels }) => typeof labels[0])).size > 1;
  const lists = runs.map(({ labels }) => (hasMixedTypes ? labels.map(String) : labels));
  const labels = lists.length === 1 ? lists[0] : unionLabels(lists, runs[0]?.background);
  const indexByLabel = createIndexMap(labels);
  return { labels, indices: lists.map((list) => list.map((label) => indexByLabel.get(label) as number)) };
}

export function checkCommonClass(base: Pick<ConfusionMatrix, 'labels'>, next: Pick<ConfusionMatrix, 'labels'>): void {
  if (matchClasses([base, next]).labels.length < base.labels.length + next.labels.length) return;
  const examples = `${formatList(base.labels, 3)} against ${formatList(next.labels, 3)}`;
  throw createInputError(`the runs have no class in common (${examples}); use identical labels in both`);
}

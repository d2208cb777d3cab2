import type { Steps } from '../../core/steps.js';
import type { Run } from '../run.js';
import { listModelEntries, listSliceEntries, type RunSet } from '../run-set.js';
import { type CompareOptions, type Comparison, compareMatrices, type GroupedComparison } from './compare.js';

/** Compares the second of two models with the first, overall and with `by` in each slice. */
export function* compareRunSet(runs: RunSet, options: CompareOptions): Steps<Comparison | GroupedComparison> {
  const [base, next] = listModelEntries(runs);
  yield { completed: 0, total: 1, name: next.model };
  const overall = compareMatrices(base.run as Run, next.run as Run, options);
  const [baseSlices, nextSlices] = [base, next].map(
    ({ model }) => new Map(listSliceEntries(runs, model).map(({ slice, run }) => [slice as string, run as Run])),
  );
  return baseSlices.size === 0 ? overall : { ...compareMatrices(baseSlices, nextSlices, options), overall };
}

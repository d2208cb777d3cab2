import { type Groups, listGroups } from '../../core/groups.js';
import { validateOptions } from '../../core/options.js';
import { runSteps } from '../../core/steps.js';
import type { Label } from '../../labels/label.js';
import { convertToRun, type Evaluable, isEvaluable } from '../report/evaluable.js';
import { compareGroups, compareOverall } from './compare-run-set.js';
import { COMPARE_OPTIONS, type CompareOptions, type Comparison, type GroupedComparison } from './comparison-types.js';

export type { Comparison, GroupedComparison };

/**
 * Computes what changed from one run to the next. A metric with a zero denominator counts as 0.
 * @param base `{ yTrue, yPred }`, a matrix, a run, or groups of these. Only runs with rows can be paired.
 * @param next The new run, or groups with the same names.
 * @param options With `confidence`, each change has an interval and a p-value, and `tests` has McNemar's and DeLong's.
 * @returns The comparison, or one for each group.
 * @throws ConfmatError if the runs have no class, or the groups no name, in common.
 * @example
 * compareMatrices(await readPredictions('base.csv'), await readPredictions('new.csv'), { confidence: 0.95 }).tests;
 */
export function compareMatrices<L extends Label>(
  base: Evaluable<L>,
  next: Evaluable<L>,
  options?: CompareOptions,
): Comparison<L>;
export function compareMatrices<L extends Label>(
  base: Groups<Evaluable<L>>,
  next: Groups<Evaluable<L>>,
  options?: CompareOptions,
): GroupedComparison<L>;
export function compareMatrices(
  base: Evaluable | Groups<Evaluable>,
  next: Evaluable | Groups<Evaluable>,
  options: CompareOptions = {},
): Comparison | GroupedComparison {
  validateOptions(options, COMPARE_OPTIONS);
  const [baseGroups, nextGroups] = [base, next].map((input) => {
    const groups = isEvaluable(input) ? undefined : listGroups(input, isEvaluable);
    return groups && new Map(groups.map(([name, run]) => [name, convertToRun(run, options.positive)]));
  });
  if (baseGroups && nextGroups) return runSteps(compareGroups(baseGroups, nextGroups, options));
  const [baseRun, nextRun] = [base, next].map((input) => convertToRun(input as Evaluable, options.positive));
  return runSteps(compareOverall(baseRun, nextRun, options));
}

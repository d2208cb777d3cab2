import { createInputError, emitWarning, type WarningOptions } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { type Groups, listGroups } from '../../core/groups.js';
import { validateOptions } from '../../core/options.js';
import { createIndexMap, type Label } from '../../labels/label.js';
import { nullifyInterval } from '../../stats/intervals.js';
import { checkCommonClass, matchClasses } from '../matrix/match-classes.js';
import { AVERAGES, METRIC_NAMES, parseTopK } from '../registry.js';
import { createEvaluation, type Evaluable, isEvaluable } from '../report/evaluation.js';
import { createReport, getScopeValues, nameWarnings } from '../report/report.js';
import { estimateChanges } from './compare-uncertainty.js';
import {
  type ClassChange,
  COMPARE_OPTIONS,
  type CompareOptions,
  type Comparison,
  type GroupedComparison,
} from './comparison-types.js';
import { pairRuns } from './pair-runs.js';

export * from './comparison-types.js';

function getSeverity({ base, change }: ClassChange): number {
  if (change) return change.f1;
  return base && base.support > 0 ? -2 : 2;
}

function subtractMetrics(base: object, next: object): Record<string, number | null> {
  const [before, after] = [base, next] as Record<string, number | null>[];
  const names = Object.keys(before).filter(
    (key) => key in after && (METRIC_NAMES.includes(key as 'f1') || parseTopK(key)),
  );
  return Object.fromEntries(
    names.map((name) => [name, after[name] === null || before[name] === null ? null : after[name] - before[name]]),
  );
}

/** An evaluation that stopped early may look better. */
function warnOfOtherSamples(classes: readonly ClassChange[], options: WarningOptions): void {
  for (const { label, base, next } of classes) {
    const [before, after] = [base?.support ?? 0, next?.support ?? 0];
    if (Math.abs(before - after) <= 1e-9 * before) continue;
    const sizes = `${quoteValue(label)} has a support of ${before} in the base and ${after} in the new one`;
    emitWarning(options, `the runs are not of the same samples: ${sizes}; check that both are whole`);
    return;
  }
}

function compareRuns(baseRun: Evaluable, nextRun: Evaluable, options: CompareOptions): Comparison {
  const reportOptions = { ...options, zeroDivision: 0 };
  const runs = [createEvaluation(baseRun, reportOptions), createEvaluation(nextRun, reportOptions)] as const;
  checkCommonClass(...runs);
  const [base, next] = runs.map((run) => createReport(run, { ...reportOptions, confidence: undefined }));
  const { labels, indices } = matchClasses(runs);
  const [baseIndices, nextIndices] = indices.map((list) => createIndexMap(list));
  const classes = labels.map((label, i): ClassChange => {
    const before = base.classes[baseIndices.get(i) ?? -1] ?? null;
    const after = next.classes[nextIndices.get(i) ?? -1] ?? null;
    return {
      label,
      base: before,
      next: after,
      change: before && after && (subtractMetrics(before, after) as unknown as ClassChange['change']),
    };
  });
  const averages = AVERAGES.flatMap((name) =>
    base[name] && next[name] ? [[name, subtractMetrics(base[name], next[name])]] : [],
  );
  const pairing = options.unpaired ? { lostCount: 0 } : pairRuns(...runs);
  const comparison: Comparison = {
    classes,
    base,
    next,
    change: { ...subtractMetrics(base, next), ...Object.fromEntries(averages) },
    lostSamples: pairing.lostCount,
  };
  if (!options.unpaired) warnOfOtherSamples(classes, options);
  const { confidence } = options;
  if (confidence !== undefined) {
    const { tests, estimates } = estimateChanges(runs, pairing, comparison.change.auc as number, {
      ...options,
      confidence,
    });
    Object.assign(comparison, { confidence, tests });
    const changes = { ...comparison.change, classes: indices[0].map((i) => classes[i].change) };
    for (const { scope, metric, interval, standardError } of estimates) {
      const values = scope === 'overall' ? getScopeValues(comparison.change, scope) : getScopeValues(changes, scope);
      const definedInterval = Number.isFinite(values?.[metric]) ? nullifyInterval(interval) : null;
      Object.assign(values as object, {
        [`${metric}Interval`]: definedInterval,
        [`${metric}StandardError`]: definedInterval && standardError,
      });
    }
  }
  classes.sort((a, b) => getSeverity(a) - getSeverity(b));
  return comparison;
}

/**
 * Computes what changed from one run to the next. A metric with a zero denominator counts as 0.
 * @param base A matrix, what `readPredictions` or `readMultilabel` gives, or groups of these. Only runs with rows can be paired.
 * @param next The new run, or groups with the same names.
 * @param options With `confidence`, each change has an interval, and `tests` has McNemar's and DeLong's.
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
  const [baseGroups, nextGroups] = [base, next].map((input) =>
    isEvaluable(input) ? undefined : listGroups(input, isEvaluable),
  );
  if (!baseGroups || !nextGroups) return compareRuns(base as Evaluable, next as Evaluable, options);
  const nextByName = new Map(nextGroups);
  const groups = baseGroups
    .filter(([name]) => nextByName.has(name))
    .map(([name, run]) => ({
      name,
      comparison: compareRuns(run, nextByName.get(name) as Evaluable, nameWarnings(options, name)),
    }));
  if (groups.length === 0) throw createInputError('the runs have no group in common; name their groups alike');
  return {
    groups,
    lostGroups: options.unpaired ? [] : baseGroups.map(([name]) => name).filter((name) => !nextByName.has(name)),
  };
}

export function checkComparison(comparison: Comparison | GroupedComparison): void {
  if ((comparison as Comparison)?.classes && (comparison as Comparison).next) return;
  if ((comparison as GroupedComparison)?.groups?.[0]?.comparison) return;
  throw createInputError(`${quoteValue(comparison)} is not a comparison; pass what compareMatrices gives`);
}

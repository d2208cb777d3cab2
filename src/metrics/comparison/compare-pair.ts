import { createInputError, createOptionError, emitWarning, type WarningOptions } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import type { Steps } from '../../core/steps.js';
import { createIndexMap } from '../../labels/label.js';
import { nullifyInterval } from '../../stats/intervals.js';
import { getStatisticKey, type Statistic } from '../estimators/estimator.js';
import { matchClasses } from '../matrix/match-classes.js';
import { sumBy } from '../matrix/outcomes.js';
import { AVERAGES, METRIC_NAMES, type MetricName, parseTopK } from '../registry.js';
import { createReport } from '../report/create-report.js';
import { createEvaluation, type Evaluation, getRunSamples } from '../report/evaluation.js';
import type { ReportOptions } from '../report/report-types.js';
import type { AnyRun, Run } from '../run.js';
import { isMultilabelRun } from '../run-access.js';
import type { ClassChange, CompareOptions, Comparison, ComparisonTests } from './comparison-types.js';
import type { Pairing } from './pair-runs.js';
import { type ComparisonDesign, estimateLabelChanges, estimateTaskChanges } from './resampled-changes.js';
import { restrictRun } from './restrict-run.js';
import { estimateScoreChanges } from './score-changes.js';

function getSeverity({ base, change }: ClassChange): number {
  if (change) return (change.f1 ?? change.auc) || 0;
  return base && base.support > 0 ? -2 : 2;
}

function listMetricNames(values: object): MetricName[] {
  return Object.keys(values).filter((key) => METRIC_NAMES.includes(key as 'f1') || parseTopK(key)) as MetricName[];
}

function subtractMetrics(base: object, next: object): Record<string, number | null> {
  const [before, after] = [base, next] as Record<string, number | null>[];
  const names = listMetricNames(before).filter((name) => name in after);
  return Object.fromEntries(
    names.map((name) => [name, after[name] === null || before[name] === null ? null : after[name] - before[name]]),
  );
}

function getSupportLoss({ base, next }: ClassChange): number {
  const loss = (base?.support ?? 0) - (next?.support ?? 0);
  return Math.abs(loss) > 1e-9 * (base?.support ?? 0) ? loss : 0;
}

/** An evaluation that stopped early may look better. */
function warnOfOtherSamples(classes: readonly ClassChange[], options: WarningOptions): void {
  const changed = classes.find((entry) => getSupportLoss(entry) !== 0);
  // Runs with no class in common get an error from the caller.
  if (!changed || !classes.some(({ base, next }) => base && next)) return;
  const { label, base, next } = changed;
  const sizes = `${quoteValue(label)} has a support of ${base?.support ?? 0} in the base and ${next?.support ?? 0} in the new one`;
  emitWarning(options, `the runs are not of the same samples: ${sizes}; check for truncated input`);
}

function countLostSamples({ classes, base, next }: Comparison, { lostCount = 0 }: Pairing): number {
  const shortfall = base.total - next.total;
  const classLoss = sumBy(classes, (entry) => Math.max(0, getSupportLoss(entry)));
  return lostCount || (shortfall > 1e-9 * base.total ? Math.max(shortfall, classLoss) : classLoss);
}

/** The evaluation of the new run's samples that the base run has too. */
function* evaluateNextRun(run: AnyRun, base: Evaluation, pairing: Pairing, options: ReportOptions): Steps<Evaluation> {
  const { nextIndices, addedCount } = pairing;
  if (!nextIndices || !addedCount) return yield* createEvaluation(run, options);
  const keptFlags = new Float64Array(nextIndices.length + addedCount);
  for (const index of nextIndices) keptFlags[index] = 1;
  const evaluation = yield* createEvaluation(restrictRun(run, keptFlags, base.labels), options);
  const { taskEstimator } = evaluation;
  if (!taskEstimator) return evaluation;
  taskEstimator.setWeights(keptFlags);
  const setWeights = (weights: Float64Array): void => taskEstimator.setWeights(weights);
  const { classes, statistics, cost } = taskEstimator;
  return { ...evaluation, taskEstimator: { classes, statistics, cost, counts: keptFlags, setWeights } };
}

function* addUncertainty(comparison: Comparison, design: ComparisonDesign, { by, reason }: Pairing): Steps<void> {
  const tests: ComparisonTests = by
    ? { paired: true, pairedBy: by }
    : { paired: false, ...(reason && { unpairedReason: reason }) };
  const estimates = new Map([
    ...(yield* estimateLabelChanges(design, tests)),
    ...(yield* estimateScoreChanges(design, tests)),
    ...(yield* estimateTaskChanges(design)),
  ]);
  Object.assign(comparison, { confidence: design.confidence, tests });
  const { change, classes } = comparison;
  const scopes: [Statistic['scope'], object | null | undefined][] = [
    ['overall', change],
    ...AVERAGES.map((average): [Statistic['scope'], object | undefined] => [average, change[average]]),
    ...classes.map((entry, i): [number, object | null] => [i, entry.change]),
  ];
  for (const [scope, scopeValues] of scopes) {
    const values = (scopeValues ?? {}) as Record<string, unknown>;
    for (const metric of listMetricNames(values)) {
      const estimate = estimates.get(getStatisticKey({ scope, metric }, design.labels));
      if (!estimate) continue;
      const isDefined = Number.isFinite(values[metric]);
      const keepDefined = (value: number): number | null => (isDefined && Number.isFinite(value) ? value : null);
      values[`${metric}Interval`] = isDefined ? nullifyInterval(estimate.interval) : null;
      values[`${metric}StandardError`] = keepDefined(estimate.standardError);
      values[`${metric}PValue`] = keepDefined(estimate.pValue);
      if (estimate.adjustedPValue !== undefined)
        values[`${metric}AdjustedPValue`] = keepDefined(estimate.adjustedPValue);
    }
  }
}

function checkComparable(base: AnyRun, next: AnyRun, { paired, unpaired }: CompareOptions): void {
  if (paired && unpaired) throw createOptionError(msg`{paired} and {unpaired} contradict each other; set one`);
  if (isMultilabelRun(base) !== isMultilabelRun(next))
    throw createInputError(msg`only one run has sets of labels; read both with {multilabel}, or neither`);
  const [baseSamples, nextSamples] = [base, next].map(getRunSamples);
  if (baseSamples && nextSamples && !(base as Run).unit && !baseSamples.subjects !== !nextSamples.subjects)
    throw createInputError(msg`only one run has subjects; read both with {subject}, or neither`);
}

/** The changes from one run to the next. A metric with a zero denominator counts as 0. */
export function* compareRunPair(
  baseRun: AnyRun,
  nextRun: AnyRun,
  pairing: Pairing,
  options: CompareOptions,
): Steps<Comparison> {
  checkComparable(baseRun, nextRun, options);
  const reportOptions = { ...options, zeroDivision: 0 };
  const baseEvaluation = yield* createEvaluation(baseRun, reportOptions);
  const nextEvaluation = yield* evaluateNextRun(nextRun, baseEvaluation, pairing, reportOptions);
  const base = yield* createReport(baseEvaluation, { ...reportOptions, confidence: undefined });
  const next = yield* createReport(nextEvaluation, { ...reportOptions, confidence: undefined });
  const { labels, indices } = matchClasses([baseEvaluation, nextEvaluation]);
  const [baseIndices, nextIndices] = indices.map((list) => createIndexMap(list));
  const classes = labels.map((label, i): ClassChange => {
    const before = base.classes[baseIndices.get(i) ?? -1] ?? null;
    const after = next.classes[nextIndices.get(i) ?? -1] ?? null;
    const change = before && after && (subtractMetrics(before, after) as unknown as ClassChange['change']);
    return { label, base: before, next: after, change };
  });
  const averages = AVERAGES.flatMap((name) =>
    base[name] && next[name] ? [[name, subtractMetrics(base[name], next[name])]] : [],
  );
  const change = { ...subtractMetrics(base, next), ...Object.fromEntries(averages) };
  const comparison: Comparison = { classes, base, next, change, lostSamples: 0 };
  if (pairing.addedCount) comparison.addedSamples = pairing.addedCount;
  if (!options.unpaired) {
    comparison.lostSamples = countLostSamples(comparison, pairing);
    warnOfOtherSamples(classes, options);
  }
  const { confidence, seed = 0 } = options;
  if (confidence !== undefined) {
    const runs = { base: baseEvaluation, next: nextEvaluation };
    yield* addUncertainty(comparison, { ...runs, labels, nextIndices: pairing.nextIndices, confidence, seed }, pairing);
  }
  classes.sort((a, b) => getSeverity(a) - getSeverity(b));
  return comparison;
}

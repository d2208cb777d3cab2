import { createOptionError } from '../../core/diagnostics.js';
import { formatList, quoteValue } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import { getNormalQuantile } from '../../core/normal.js';
import { formatFixed } from '../../core/number-format.js';
import { checkKeys } from '../../core/options.js';
import { getCriticalValue } from '../../stats/intervals.js';
import { type Comparison, checkComparison, type GroupedComparison } from '../comparison/compare.js';
import { MIN_SAMPLES } from '../estimators/bootstrap.js';
import { throwMissingMetric } from '../metric-spec.js';
import { getMetric } from '../registry.js';
import { checkReport, getScopeValues } from '../report/report.js';
import type { GroupedReport, MultilabelReport } from '../report/report-types.js';
import { type GatedGroup, type Gates, type GateTarget, listGateTargets } from './gate-targets.js';

import type { GateFailure, GateOptions, GateResult } from './gate-types.js';

export type { GateFailure, GateOptions, GateResult };

/** 0.9 - 0.88 exceeds 0.02 in binary; a metric that meets its limit in decimal passes. */
const ROUNDING = 1e-12;
const POWER = 0.8;

/** With enough decimals to tell the value from its limit. */
function formatNearLimit(value: number, limit: number): string {
  let decimals = 4;
  while (
    decimals < 12 &&
    Math.abs(value - limit) > ROUNDING &&
    formatFixed(value, decimals) === formatFixed(limit, decimals)
  )
    decimals++;
  return formatFixed(value, decimals);
}

/** A report that went through JSON has null for NaN. */
function readMetric(values: object | undefined, { metric, subject }: GateTarget<unknown>): number {
  const value = (values as Record<string, number | null> | undefined)?.[metric];
  return value === undefined ? throwMissingMetric(subject, metric) : (value ?? Number.NaN);
}

function evaluateLimits(
  input: MultilabelReport | GroupedReport<MultilabelReport>,
  gates: Gates,
  options: GateOptions,
  sign: 1 | -1,
): GateResult[] {
  checkReport(input);
  checkKeys(options, ['names']);
  const reports: { name?: string; report: MultilabelReport }[] =
    'groups' in input ? [...(input.overall ? [{ report: input.overall }] : []), ...input.groups] : [{ report: input }];
  const groups = reports.map(({ name, report }) => ({
    name,
    result: report,
    labels: report.classes.map(({ label }) => label),
    beta: report.beta,
  }));
  return listGateTargets(gates, groups, options.names).map((target) => {
    const { identity, subject } = target;
    if (sign > 0 && getMetric(target.metric).lowerIsBetter)
      throw createOptionError(
        msg`${identity.score} is better when lower, so a minimum would pass a bad model; set {max}`,
      );
    const value = readMetric(getScopeValues(target.result, target.scope), target);
    const passed = sign * (value - identity.limit) >= -ROUNDING;
    const [bound, violation] = sign > 0 ? ['minimum', 'below'] : ['maximum', 'above'];
    const relation = passed ? 'which meets' : violation;
    const state = Number.isNaN(value)
      ? 'undefined, and so not at'
      : `${formatNearLimit(value, identity.limit)}, ${relation}`;
    return {
      ...identity,
      kind: sign > 0 ? 'min' : 'max',
      passed,
      status: passed ? 'passed' : 'failed',
      value,
      message: `${subject} is ${state} the ${bound} of ${identity.limit}`,
    };
  });
}

/**
 * Evaluates minimums and maximums, for the verdict that `formatReport` prints. With groups, a gate applies to each.
 * @param report What `classificationReport` gave.
 * @param options `min`, `max`, and the display `names` that gates may use.
 * @returns The result of every gate, passed or not.
 * @throws ConfmatError for an unknown metric, class or group.
 * @example
 * formatReport(report, { format: 'junit', gates: evaluateReportGates(report, { min: { accuracy: 0.9 } }) });
 */
export function evaluateReportGates(
  report: MultilabelReport | GroupedReport<MultilabelReport>,
  { min = {}, max = {}, ...options }: { min?: Gates; max?: Gates } & GateOptions,
): GateResult[] {
  return [...evaluateLimits(report, min, options, 1), ...evaluateLimits(report, max, options, -1)];
}

/**
 * Finds the metrics that fall short of their minimums. An undefined metric falls short.
 * @param report What `classificationReport` gave.
 * @param minimums Limits by gate name.
 * @param options The display `names` that gates may use.
 * @returns The failures, each with a `message`.
 * @throws ConfmatError for an unknown metric, class or group.
 * @example
 * checkMinimums(report, { accuracy: 0.9, 'recall:cat': 0.8 });
 */
export function checkMinimums(
  report: MultilabelReport | GroupedReport<MultilabelReport>,
  minimums: Gates,
  options: GateOptions = {},
): GateFailure[] {
  return evaluateLimits(report, minimums, options, 1).filter(({ passed }) => !passed);
}

function evaluateDrop(target: GateTarget<Comparison>, testCount: number): GateResult {
  const { result: comparison, scope, metric, identity, subject } = target;
  const { limit } = identity;
  const [base, next, change] = (['base', 'next', 'change'] as const).map((side) =>
    typeof scope === 'number'
      ? comparison.classes[scope][side]
      : comparison[side] && getScopeValues(comparison[side], scope),
  ) as (Record<string, number> | null)[];
  if (base === null)
    return {
      ...identity,
      kind: 'maxDrop',
      passed: true,
      status: 'passed',
      base: null,
      value: 0,
      message: `${subject} is new`,
    };
  const before = readMetric(base, target);
  const after = next && readMetric(next, target);
  const isLoss = getMetric(metric).lowerIsBetter;
  const value = isLoss ? (after ?? Number.NaN) - before : before - (after ?? 0);
  const ending = after === null ? 'nothing (the class is missing)' : formatFixed(after, 4);
  const course = `${subject} went from ${formatFixed(before, 4)} to ${ending}`;
  const exceedsLimit = !(value <= limit + ROUNDING);
  const summary = exceedsLimit
    ? `${course}: a ${isLoss ? 'rise' : 'drop'} of ${formatNearLimit(value, limit)}, more than the ${limit} allowed`
    : `${course}, within the ${limit} allowed`;
  const sampleCount = typeof scope === 'number' ? Math.max(base.support, base.tp + base.fp) : comparison.base.total;
  // Too few samples to resample leave the floor below. Otherwise, with no standard error, the limit alone decides.
  const standardError = change?.[`${metric}StandardError`] ?? (sampleCount < MIN_SAMPLES ? 0 : Number.NaN);
  if (comparison.confidence === undefined || Number.isNaN(standardError + value))
    return {
      ...identity,
      kind: 'maxDrop',
      base: before,
      next: after,
      passed: !exceedsLimit,
      status: exceedsLimit ? 'failed' : 'passed',
      value,
      message: summary,
    };

  // The bootstrap sees no variance in a few samples that all agree, so two samples' worth is the floor.
  const flooredError = Math.max(standardError, 2 / sampleCount);
  const z = getCriticalValue(1 - (1 - comparison.confidence) / testCount);
  const isSignificant = value > z * flooredError;
  const detectableDrop = (z + getNormalQuantile(POWER)) * flooredError;
  const passed = !(exceedsLimit && isSignificant);
  const significance = isSignificant ? ', and significant' : ', but not significant';
  const power =
    passed && detectableDrop > limit
      ? `; too few samples to detect a drop under ${formatFixed(detectableDrop, 3)}`
      : '';
  const pastLimitStatus = isSignificant ? 'failed' : 'inconclusive';
  return {
    ...identity,
    kind: 'maxDrop',
    base: before,
    next: after,
    passed,
    status: exceedsLimit ? pastLimitStatus : 'passed',
    value,
    message: summary + (exceedsLimit ? significance : '') + power,
  };
}

function listComparisons(input: Comparison | GroupedComparison): GatedGroup<Comparison>[] {
  checkComparison(input);
  const comparisons: { name?: string; comparison: Comparison }[] =
    'groups' in input
      ? [...(input.overall ? [{ comparison: input.overall }] : []), ...input.groups]
      : [{ comparison: input }];
  return comparisons.map(({ name, comparison }) => ({
    name,
    result: comparison,
    labels: comparison.classes.map(({ label }) => label),
    beta: comparison.base.beta,
  }));
}

function evaluateDrops(
  comparison: Comparison | GroupedComparison,
  maxDrops: Gates,
  options: GateOptions,
): GateResult[] {
  checkKeys(options, ['names']);
  const targets = listGateTargets(maxDrops, listComparisons(comparison), options.names);
  return targets.map((target) => evaluateDrop(target, targets.length));
}

/**
 * Finds the metrics that dropped by more than they may, or for a loss rose. A class that the new run lacks scores 0 there.
 * If the comparison has a `confidence`, a drop must also be significant, with Bonferroni's correction over all gates.
 * @param comparison What `compareMatrices` gave.
 * @param maxDrops Limits by gate name.
 * @param options The display `names` that gates may use.
 * @returns The failures, each with a `message`.
 * @throws ConfmatError for an unknown metric, class or group.
 * @example
 * checkDrops(compareMatrices(base, next, { confidence: 0.95 }), { recall: 0.02 });
 */
export function checkDrops(
  comparison: Comparison | GroupedComparison,
  maxDrops: Gates,
  options: GateOptions = {},
): GateFailure[] {
  return evaluateDrops(comparison, maxDrops, options).filter(({ passed }) => !passed);
}

/**
 * Evaluates drops as `checkDrops` does, for the verdict that `formatComparison` prints.
 * @param comparison What `compareMatrices` gave.
 * @param options `maxDrop`, and the display `names` that gates may use.
 * @returns The result of every gate, and a failure if the new run has lost samples or groups.
 * @throws ConfmatError for an unknown metric, class or group.
 * @example
 * formatComparison(comparison, { gates: evaluateComparisonGates(comparison, { maxDrop: { recall: 0.02 } }) });
 */
export function evaluateComparisonGates(
  comparison: Comparison | GroupedComparison,
  { maxDrop = {}, ...options }: { maxDrop?: Gates } & GateOptions,
): GateResult[] {
  const results = evaluateDrops(comparison, maxDrop, options);
  if (results.length === 0) return results;
  const createLoss = (value: number, loss: string, group?: string): GateResult => {
    const message = `the new run lacks ${loss}; evaluate it in full, or state that the test sets differ with --unpaired`;
    return {
      gate: 'lostSamples',
      score: 'lostSamples',
      group,
      kind: 'lostSamples',
      passed: false,
      status: 'failed',
      value,
      limit: 0,
      message,
    };
  };
  const lostGroups = 'groups' in comparison ? comparison.lostGroups : [];
  const losses = listComparisons(comparison)
    .filter(({ result }) => result.lostSamples > 0)
    .map(({ name, result }) =>
      createLoss(
        result.lostSamples,
        `${result.lostSamples} of the base run's samples${name === undefined ? '' : ` in ${quoteValue(name)}`}`,
        name,
      ),
    );
  return [
    ...(lostGroups.length > 0 ? [createLoss(lostGroups.length, `the groups ${formatList(lostGroups)}`)] : []),
    ...losses,
    ...results,
  ];
}

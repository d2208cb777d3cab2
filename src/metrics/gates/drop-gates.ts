import { createOptionError } from '../../core/diagnostics.js';
import { formatList, quoteValue } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import { formatFixed } from '../../core/number-format.js';
import { checkKeys } from '../../core/options.js';
import type { Interval } from '../../stats/intervals.js';
import { type Comparison, checkComparison, type GroupedComparison } from '../comparison/comparison-types.js';
import { getMetric } from '../registry.js';
import { formatPValue } from '../report/method-notes.js';
import { getScopeValues } from '../report/report-values.js';
import { type GatedGroup, type Gates, type GateTarget, listGateTargets } from './gate-targets.js';
import type { Correction, GateFailure, GateOptions, GateResult, GateStatus } from './gate-types.js';
import { formatNearLimit, ROUNDING, readMetric } from './gate-values.js';

type Target = GateTarget<Comparison>;
type DropTest = Required<Pick<GateResult, 'pValue' | 'correction' | 'testCount'>>;

/** The targets of one gate whose tests are corrected together. */
interface Family {
  testCount: number;
  /** The number of targets in each group. */
  classCounts: Map<Comparison, number>;
}

/** Null where the run lacks the class. */
function getSideValues({ result, scope }: Target, side: 'base' | 'next' | 'change'): Record<string, unknown> | null {
  const values = typeof scope === 'number' ? result.classes[scope][side] : (getScopeValues(result[side], scope) ?? {});
  return values as Record<string, unknown> | null;
}

function testDrop(target: Target, { testCount, classCounts }: Family): DropTest | undefined {
  const change = getSideValues(target, 'change');
  const pValue = change?.[`${target.metric}PValue`];
  if (typeof pValue !== 'number') return undefined;
  const classCount = classCounts.get(target.result) as number;
  const adjustedPValue = change?.[`${target.metric}AdjustedPValue`];
  const groupCount = classCounts.size;
  if (classCount > 1 && typeof adjustedPValue === 'number') {
    const correction: Correction = groupCount > 1 ? 'max-t+bonferroni' : 'max-t';
    return { pValue: Math.min(1, adjustedPValue * groupCount), correction, testCount };
  }
  const correction = testCount > 1 ? 'bonferroni' : 'none';
  return { pValue: Math.min(1, pValue * classCount * groupCount), correction, testCount };
}

function evaluateDrop(target: Target, family: Family): GateResult {
  const { result: comparison, metric, identity, subject } = target;
  const { limit } = identity;
  const { lowerIsBetter, hasTargetValue } = getMetric(metric);
  if (hasTargetValue)
    throw createOptionError(msg`${metric} is best at one value, so {maxDrop} does not apply; set {min} and {max}`);
  const createResult = (status: GateStatus, value: number, message: string): GateResult => ({
    ...identity,
    kind: 'maxDrop',
    passed: status !== 'failed',
    status,
    value,
    message,
  });
  const baseValues = getSideValues(target, 'base');
  const nextValues = getSideValues(target, 'next');
  const next = nextValues && readMetric(nextValues, target, comparison.next);
  if (!baseValues) return { ...createResult('passed', 0, `${subject} is new`), base: null, next };
  const base = readMetric(baseValues, target, comparison.base);
  if (!nextValues && baseValues.support === 0)
    return { ...createResult('passed', 0, `${subject} has no true sample in either run`), base, next };

  const value = lowerIsBetter ? (next ?? Number.NaN) - base : base - (next ?? 0);
  const formatMetric = (number: number): string => (Number.isNaN(number) ? 'undefined' : formatFixed(number, 4));
  const nextText = next === null ? 'nothing (the class is missing)' : formatMetric(next);
  const changeText = `${subject} went from ${formatMetric(base)} to ${nextText}`;
  const test = testDrop(target, family);
  const changeInterval = getSideValues(target, 'change')?.[`${metric}Interval`] as Interval | null | undefined;
  const interval = changeInterval && (lowerIsBetter ? changeInterval : [0 - changeInterval[1], 0 - changeInterval[0]]);
  const details = { base, next, ...(interval && { interval: interval as Interval }), ...test };
  if (value <= limit + ROUNDING)
    return { ...createResult('passed', value, `${changeText}, within the ${limit} allowed`), ...details };
  const summary = Number.isNaN(value)
    ? `${changeText}: the change is undefined`
    : `${changeText}: a ${lowerIsBetter ? 'rise' : 'drop'} of ${formatNearLimit(value, limit)}, more than the ${limit} allowed`;
  // Without a test, the limit alone decides.
  if (!test) return { ...createResult('failed', value, summary), ...details };
  const isSignificant = test.pValue <= 1 - (comparison.confidence as number) + ROUNDING;
  // Smaller p-values are extrapolated beyond the permutations, and so are not precise.
  const pText = isSignificant && test.pValue < 0.001 ? 'p < 0.001' : formatPValue(test.pValue);
  const message = `${summary}, ${isSignificant ? 'and' : 'but not'} significant (${pText})`;
  return { ...createResult(isSignificant ? 'failed' : 'inconclusive', value, message), ...details };
}

/** The overall result is a family apart from the groups, so that `by` does not weaken it. */
function evaluateDrops(targets: readonly Target[]): GateResult[] {
  const families = Map.groupBy(targets, ({ identity }) => `${identity.group === undefined} ${identity.gate}`);
  return [...families.values()].flatMap((members) => {
    const byGroup = [...Map.groupBy(members, ({ result }) => result)];
    const classCounts = new Map(byGroup.map(([comparison, { length }]) => [comparison, length]));
    return members.map((target) => evaluateDrop(target, { testCount: members.length, classCounts }));
  });
}

function listComparisons(input: Comparison | GroupedComparison): GatedGroup<Comparison>[] {
  checkComparison(input);
  const createGroup = (result: Comparison, name?: string): GatedGroup<Comparison> => ({
    name,
    result,
    labels: result.classes.map(({ label }) => label),
    beta: result.base.beta,
  });
  if (!('groups' in input)) return [createGroup(input)];
  const groups = input.groups.map(({ name, comparison }) => createGroup(comparison, name));
  return input.overall ? [createGroup(input.overall), ...groups] : groups;
}

function createLossResult(value: number, loss: string, group?: string): GateResult {
  return {
    gate: 'lostSamples',
    kind: 'lostSamples',
    score: 'lostSamples',
    ...(group !== undefined && { group }),
    passed: false,
    status: 'failed',
    value,
    limit: 0,
    message: `the new run lacks ${loss}; evaluate it in full, or state that the test sets differ with --unpaired`,
  };
}

/**
 * Evaluates how far metrics dropped, or for a loss rose. A class that the new run lacks has a metric of 0 there.
 * If the comparison has a `confidence`, a drop past its limit fails only if it is significant, and is otherwise
 * inconclusive. Significance is corrected over the classes and groups of each gate separately.
 * @param comparison The result of `compareMatrices`.
 * @param options `maxDrop`, and the display `names` that gates may use.
 * @returns The result of every gate, and a failure if the new run has lost samples or groups.
 * @throws ConfmatError for an unknown metric, class or group.
 * @example
 * formatComparison(comparison, { gates: evaluateComparisonGates(comparison, { maxDrop: { recall: 0.02 } }) });
 */
export function evaluateComparisonGates(
  comparison: Comparison | GroupedComparison,
  { maxDrop = {}, ...options }: { maxDrop?: Gates | undefined } & GateOptions,
): GateResult[] {
  checkKeys(options, ['names']);
  const groups = listComparisons(comparison);
  const results = evaluateDrops(listGateTargets(maxDrop, groups, options.names));
  return results.length === 0 ? results : [...evaluateLostSamples(comparison), ...results];
}

/** A failure for the groups, and for each group's samples, that the new run lacks. */
export function evaluateLostSamples(comparison: Comparison | GroupedComparison): GateResult[] {
  const lostGroups = 'groups' in comparison ? comparison.lostGroups : [];
  const losses = listComparisons(comparison).flatMap(({ name, result: { lostSamples } }) => {
    const suffix = name === undefined ? '' : ` in ${quoteValue(name)}`;
    return lostSamples > 0
      ? createLossResult(lostSamples, `${lostSamples} of the base run's samples${suffix}`, name)
      : [];
  });
  if (lostGroups.length === 0) return losses;
  return [createLossResult(lostGroups.length, `the groups ${formatList(lostGroups)}`), ...losses];
}

/**
 * The failures among the results of `evaluateComparisonGates`, including lost samples.
 * @param comparison The result of `compareMatrices`.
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
  checkKeys(options, ['names']);
  return evaluateComparisonGates(comparison, { ...options, maxDrop: maxDrops ?? null }).filter(({ passed }) => !passed);
}

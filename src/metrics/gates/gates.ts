import { createOptionError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { checkKeys } from '../../core/options.js';
import { getMetric } from '../registry.js';
import type { GroupedReport, MultilabelReport, ScoreReport } from '../report/report-types.js';
import { checkReport, getScopeValues } from '../report/report-values.js';
import { type GatedGroup, type Gates, listGateTargets } from './gate-targets.js';
import type { GateFailure, GateOptions, GateResult } from './gate-types.js';
import { formatNearLimit, ROUNDING, readMetric } from './gate-values.js';

export type { GateResult };

type GatedReport = MultilabelReport | ScoreReport | GroupedReport<MultilabelReport>;

function listReports(input: GatedReport): GatedGroup<MultilabelReport>[] {
  checkReport(input as MultilabelReport);
  const createGroup = (result: MultilabelReport, name?: string): GatedGroup<MultilabelReport> => ({
    name,
    result,
    labels: result.classes.map(({ label }) => label),
    beta: result.beta,
  });
  if (!('groups' in input)) return [createGroup(input as MultilabelReport)];
  return [
    ...(input.overall ? [createGroup(input.overall)] : []),
    ...(input.models ?? []).flatMap(({ name, overall }) => (overall ? createGroup(overall, name) : [])),
    ...input.groups.map(({ name, report }) => createGroup(report, name)),
  ];
}

function evaluateLimits(input: GatedReport, gates: Gates, options: GateOptions, kind: 'min' | 'max'): GateResult[] {
  const isMinimum = kind === 'min';
  return listGateTargets(gates, listReports(input), options.names).map((target) => {
    const { identity, subject, result } = target;
    const { limit } = identity;
    if (isMinimum && getMetric(target.metric).lowerIsBetter)
      throw createOptionError(
        msg`${identity.score} is better when lower, so a minimum would pass a bad model; set {max}`,
      );
    const value = readMetric(getScopeValues(result, target.scope), target, result);
    const passed = (isMinimum ? value - limit : limit - value) >= -ROUNDING;
    const [bound, violation] = isMinimum ? ['minimum', 'below'] : ['maximum', 'above'];
    const relation = passed ? 'which meets' : violation;
    const state = Number.isNaN(value) ? 'undefined, and so not at' : `${formatNearLimit(value, limit)}, ${relation}`;
    const message = `${subject} is ${state} the ${bound} of ${limit}`;
    return { ...identity, kind, passed, status: passed ? 'passed' : 'failed', value, message };
  });
}

/**
 * Evaluates minimums and maximums. With groups, a gate applies to each group and to each model overall.
 * @param report The result of `classificationReport`.
 * @param options `min`, `max`, and the display `names` that gates may use.
 * @returns The result of every gate, passed or not.
 * @throws ConfmatError for an unknown metric, class or group.
 * @example
 * formatReport(report, { format: 'junit', gates: evaluateReportGates(report, { min: { accuracy: 0.9 } }) });
 */
export function evaluateReportGates(
  report: GatedReport,
  { min = {}, max = {}, ...options }: { min?: Gates | undefined; max?: Gates | undefined } & GateOptions,
): GateResult[] {
  checkKeys(options, ['names']);
  return [...evaluateLimits(report, min, options, 'min'), ...evaluateLimits(report, max, options, 'max')];
}

/**
 * The failures among the results of `evaluateReportGates` for `min`. An undefined metric fails.
 * @param report The result of `classificationReport`.
 * @param minimums Limits by gate name.
 * @param options The display `names` that gates may use.
 * @returns The failures, each with a `message`.
 * @throws ConfmatError for an unknown metric, class or group.
 * @example
 * checkMinimums(report, { accuracy: 0.9, 'recall:cat': 0.8 });
 */
export function checkMinimums(report: GatedReport, minimums: Gates, options: GateOptions = {}): GateFailure[] {
  checkKeys(options, ['names']);
  return evaluateReportGates(report, { ...options, min: minimums ?? null }).filter(({ passed }) => !passed);
}

import { createInputError } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { createIndexMap, type Label } from '../../labels/label.js';
import type { Estimator, Statistic } from '../estimators/estimator.js';
import type { GroupedReport, MultilabelReport } from './report-types.js';

export type StatisticName = Pick<Statistic, 'scope' | 'metric'>;

/** The part of a report that holds the metrics of one scope. */
export function getScopeValues(report: object, scope: Statistic['scope']): Record<string, unknown> | undefined {
  const parts = report as Record<string, Record<string, unknown>>;
  if (scope === 'overall') return parts;
  return typeof scope === 'number' ? (parts.classes[scope] as Record<string, unknown>) : parts[scope];
}

export function setValue(
  report: MultilabelReport,
  { scope, metric }: StatisticName,
  suffix: string,
  value: unknown,
): void {
  if (scope === 'samples') report.samples ??= {};
  (getScopeValues(report, scope) as Record<string, unknown>)[metric + suffix] = value;
}

export function addUndefinedReason(
  report: MultilabelReport,
  { scope, metric }: StatisticName,
  suffix: string,
  reason: string,
): void {
  const name = metric + suffix;
  report.undefinedReasons ??= {};
  if (scope === 'overall') report.undefinedReasons[name] = reason;
  else if (typeof scope === 'number') report.undefinedReasons[`${name}:${report.classes[scope].label}`] = reason;
  else report.undefinedReasons[`${scope}.${name}`] = reason;
}

/** An estimator's statistics, with numeric scopes that index `labels`. Those of other classes are left out. */
export function alignStatistics({ classes, statistics }: Estimator, labels: readonly Label[]): Statistic[] {
  const indexByLabel = createIndexMap(labels.map(String));
  const scopes = classes.map((label) => indexByLabel.get(String(label)));
  return statistics.flatMap((statistic) => {
    const scope = typeof statistic.scope === 'number' ? scopes[statistic.scope] : statistic.scope;
    if (scope === undefined) return [];
    return scope === statistic.scope ? statistic : { ...statistic, scope };
  });
}

export function checkReport(report: MultilabelReport | GroupedReport<MultilabelReport>): void {
  if ((report as MultilabelReport)?.mostConfused || (report as GroupedReport)?.groups?.[0]?.report) return;
  throw createInputError(`${quoteValue(report)} is not a report; pass the result of classificationReport`);
}

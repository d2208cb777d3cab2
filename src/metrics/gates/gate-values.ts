import { formatFixed } from '../../core/number-format.js';
import { throwMissingMetric } from '../metric-spec.js';
import type { MultilabelReport } from '../report/report-types.js';
import type { GateTarget } from './gate-targets.js';

/** 0.9 - 0.88 exceeds 0.02 in binary; a metric that meets its limit in decimal passes. */
export const ROUNDING = 1e-12;

/** With enough decimals to distinguish the value from its limit. */
export function formatNearLimit(value: number, limit: number): string {
  let decimals = 4;
  while (
    decimals < 12 &&
    Math.abs(value - limit) > ROUNDING &&
    formatFixed(value, decimals) === formatFixed(limit, decimals)
  )
    decimals++;
  return formatFixed(value, decimals);
}

/** A report that was parsed from JSON has null for NaN. */
export function readMetric(
  values: object | undefined,
  { metric, subject }: GateTarget<unknown>,
  report: MultilabelReport,
): number {
  const value = (values as Record<string, number | null> | undefined)?.[metric];
  return value === undefined ? throwMissingMetric(subject, metric, report) : (value ?? Number.NaN);
}

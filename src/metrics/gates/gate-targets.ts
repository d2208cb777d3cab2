import { quoteValue } from '../../core/format-value.js';
import { throwInvalidOption, throwUnknownValue } from '../../core/options.js';
import type { Label } from '../../labels/label.js';
import { getDisplayNames, type Names } from '../../labels/names.js';
import type { Statistic } from '../estimators/estimator.js';
import { findClassIndices, type MetricSpec, parseMetricSpec } from '../metric-spec.js';
import { getMetric, type MetricName } from '../registry.js';

/** Limits by metric: `accuracy`, `macro.f1`, `recall:cat`, or `recall` for every class. `@name` restricts one to a group. */
export type Gates = Readonly<Partial<Record<MetricSpec | `${MetricSpec}@${string}`, number>>>;

export interface GatedGroup<Result> {
  /** Absent for the overall run. */
  name?: string | undefined;
  result: Result;
  labels: readonly Label[];
  beta: number;
}

/** One number that a gate applies to. */
export interface GateTarget<Result> {
  result: Result;
  scope: Statistic['scope'];
  metric: MetricName;
  /** For messages. */
  subject: string;
  identity: { gate: string; score: string; label?: Label; group?: string; limit: number };
}

/** A gate's metric and the group that it names. A class name may contain `@` too. */
function splitGate(gate: string, groupNames: readonly string[]): [spec: string, groupName?: string] {
  const groupName = groupNames.find((name) => gate.endsWith(`@${name}`));
  if (groupName !== undefined) return [gate.slice(0, -groupName.length - 1), groupName];
  if (/^[^:]*@/.test(gate)) throwUnknownValue('group', gate.slice(gate.indexOf('@') + 1), groupNames);
  return [gate];
}

export function listGateTargets<Result>(
  gates: Gates,
  groups: readonly GatedGroup<Result>[],
  names: Names | undefined,
): GateTarget<Result>[] {
  if (typeof gates !== 'object' || gates === null || Symbol.iterator in gates)
    throwInvalidOption('the gates', gates, 'an object such as { accuracy: 0.9 }');
  const allLabels = [...new Set(groups.flatMap(({ labels }) => labels))];
  const allNames = getDisplayNames(allLabels, names);
  const nameByLabel = new Map(allLabels.map((label, i) => [label, allNames[i]]));
  return Object.entries(gates).flatMap(([gate, limit]) => {
    const [spec, groupName] = splitGate(
      gate,
      groups.flatMap(({ name }) => name ?? []),
    );
    const { name: metric, average, className } = parseMetricSpec(spec, groups[0].beta);
    const { scope, isUnbounded } = getMetric(metric);
    if (typeof limit !== 'number' || !(Math.abs(limit) <= (isUnbounded ? Number.MAX_VALUE : 1)))
      throwInvalidOption(
        `the limit for ${quoteValue(gate)}`,
        limit,
        isUnbounded ? 'a finite number' : 'a fraction such as 0.9',
      );
    const selected = new Set(
      className === undefined ? allLabels : findClassIndices(className, allLabels, allNames).map((i) => allLabels[i]),
    );
    const score = average ? `${average}.${metric}` : metric;
    const targets = groups
      .filter(({ name }) => groupName === undefined || name === groupName)
      .flatMap(({ name: group, result, labels }): GateTarget<Result>[] => {
        const suffix = group === undefined ? '' : ` in ${quoteValue(group)}`;
        const identity = { gate, score, ...(group === undefined ? {} : { group }), limit };
        if (average || (scope !== 'class' && className === undefined))
          return [{ result, metric, scope: average ?? 'overall', subject: score + suffix, identity }];
        return labels.flatMap((label, i) =>
          selected.has(label)
            ? {
                result,
                metric,
                scope: i,
                subject: `${score} of ${quoteValue(nameByLabel.get(label))}${suffix}`,
                identity: { ...identity, label },
              }
            : [],
        );
      });
    return targets.length > 0
      ? targets
      : throwUnknownValue(
          `in ${quoteValue(groupName)}, the class`,
          className,
          groups.find(({ name }) => name === groupName)?.labels ?? [],
        );
  });
}

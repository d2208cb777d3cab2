import type { Steps } from '../../core/steps.js';
import { adjustByHolm } from '../../stats/p-values.js';
import { parseMetricSpec } from '../metric-spec.js';
import { getMetric } from '../registry.js';
import type { MultilabelReport, ReportOptions } from '../report/report-types.js';
import { listModelEntries, type RunSet } from '../run-set.js';
import { compareRunPair } from './compare-pair.js';
import type { Comparison, ModelTest, ModelTests } from './comparison-types.js';
import { pairRuns } from './pair-runs.js';

function listDefaultMetrics(reports: readonly MultilabelReport[]): string[] {
  return ['accuracy', 'macro.f1', 'auc', 'map'].filter((spec) =>
    reports.every((report) => (spec === 'macro.f1' ? 'f1' in report.macro : spec in report)),
  );
}

type MetricTest = Pick<ModelTest, 'metric' | 'change' | 'interval' | 'pValue'>;

/** As in a table of groups, a class's metric without a class is the positive class's, or else the macro average. */
function findMetricTest({ base, change, classes }: Comparison, spec: string): MetricTest[] {
  const { name, average, className } = parseMetricSpec(spec, base.beta);
  const readTest = (metric: string, changes: object | null | undefined): MetricTest[] => {
    const values = changes as Record<string, never> | null | undefined;
    if (values?.[`${name}PValue`] === undefined) return [];
    return [{ metric, change: values[name], interval: values[`${name}Interval`], pValue: values[`${name}PValue`] }];
  };
  if (average) return readTest(`${average}.${name}`, change[average]);
  if (className === undefined && getMetric(name).scope !== 'class') return readTest(name, change);
  const label = className ?? base.positive;
  if (label === undefined) return readTest(`macro.${name}`, change.macro);
  return readTest(`${name}:${label}`, classes.find((entry) => String(entry.label) === String(label))?.change);
}

/**
 * Tests each model against the first on each metric, and corrects each metric's p-values by Holm's method.
 * @param reports The overall report of each model.
 */
export function* testModels(
  runs: RunSet,
  reports: readonly MultilabelReport[],
  options: ReportOptions,
): Steps<ModelTests> {
  const [reference, ...others] = listModelEntries(runs);
  const tests: ModelTest[] = [];
  for (const [i, { model, run }] of others.entries()) {
    const specs = options.metrics ?? listDefaultMetrics([reports[0], reports[i + 1]]);
    const pairing = yield* pairRuns(reference.run, run, { isRowOrderShared: runs.sources.length === 1 });
    const comparison = yield* compareRunPair(reference.run, run, pairing, {
      ...options,
      metrics: specs,
      onWarning() {},
    });
    const { mcnemar: _, delong: __, ...summary } = comparison.tests ?? { paired: false };
    const testByMetric = new Map(
      specs.flatMap((spec) => findMetricTest(comparison, spec)).map((test) => [test.metric, test]),
    );
    for (const test of testByMetric.values()) tests.push({ model, ...test, adjustedPValue: null, ...summary });
  }
  const families = [...Map.groupBy(tests, ({ metric }) => metric).values()];
  for (const family of families) {
    const adjusted = adjustByHolm(family.map(({ pValue }) => pValue));
    for (const [i, test] of family.entries()) test.adjustedPValue = adjusted[i];
  }
  return { reference: reference.model, correction: 'holm', tests: families.flat() };
}

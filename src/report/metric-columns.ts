import { getDisplayNames, type Names } from '../labels/names.js';
import type { Statistic } from '../metrics/estimators/estimator.js';
import { findClassIndices, parseMetricSpec, throwMissingMetric } from '../metrics/metric-spec.js';
import { getMetric, METRIC_NAMES, type MetricName, parseTopK } from '../metrics/registry.js';
import { getScopeValues } from '../metrics/report/report.js';
import type { MultilabelReport } from '../metrics/report/report-types.js';
import type { Interval } from '../stats/intervals.js';
import type { Notation } from './notation.js';

export interface MetricColumn {
  name: MetricName;
  heading: string;
}

/** One number for a whole run. */
export interface SummaryColumn extends MetricColumn {
  getScope(report: Pick<MultilabelReport, 'classes'>): Statistic['scope'];
}

export function readValue(
  values: object | null | undefined,
  name: MetricName,
): [value: number | undefined, interval: Interval | undefined] {
  const record = (values ?? {}) as Record<string, never>;
  return [record[name], record[`${name}Interval`]];
}

export function readSummary(report: MultilabelReport, { name, getScope }: SummaryColumn): ReturnType<typeof readValue> {
  return readValue(getScopeValues(report, getScope(report)), name);
}

/** The metrics among `specs` that each class has. */
export function listClassColumns(
  report: MultilabelReport,
  specs: readonly string[],
  notation: Notation,
): MetricColumn[] {
  const columns = specs
    .map((spec) => parseMetricSpec(spec, report.beta))
    .filter(({ name }) => name in report.classes[0]);
  return [
    ...new Map(
      columns.map(({ name, heading }) => [heading[0], { name, heading: notation.translate(heading) }]),
    ).values(),
  ];
}

/** The overall metrics that a report holds, without the weighted kappas, which presume ordered classes. */
export function listOverallNames(report: MultilabelReport): string[] {
  const isShown = (name: string): boolean =>
    name in report && !/Kappa/.test(name) && !(name === 'accuracy' && 'subsetAccuracy' in report);
  return [...METRIC_NAMES.filter(isShown), ...Object.keys(report).filter(parseTopK)];
}

/** A metric of classes with no qualifier is that of the positive class, or else the macro average. */
export function createSummaryColumn(
  spec: string,
  reports: readonly MultilabelReport[],
  names: Names | undefined,
  notation: Notation,
): SummaryColumn {
  const { name, heading, className, ...parsed } = parseMetricSpec(spec, reports[0].beta);
  const text = notation.translate(heading);
  const isBare = getMetric(name).scope === 'class' && !parsed.average;
  const labels = [...new Set(reports.flatMap(({ classes }) => classes.map(({ label }) => label)))];
  const displayNames = getDisplayNames(labels, names);
  const positive = reports.every((report) => report.positive === reports[0].positive) ? reports[0].positive : undefined;
  const label =
    className === undefined
      ? isBare
        ? positive
        : undefined
      : labels[findClassIndices(className, labels, displayNames)[0]];
  const average = parsed.average ?? (isBare ? 'macro' : undefined);
  const column: SummaryColumn =
    label === undefined
      ? { name, heading: average ? `${notation.strings[average]} ${text}` : text, getScope: () => average ?? 'overall' }
      : {
          name,
          heading: className === undefined ? text : `${text}:${displayNames[labels.indexOf(label)]}`,
          getScope: ({ classes }) => classes.findIndex((values) => values.label === label),
        };
  if (reports.every((report) => readSummary(report, column)[0] === undefined)) throwMissingMetric(column.heading, name);
  return column;
}

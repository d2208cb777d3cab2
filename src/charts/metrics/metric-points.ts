import { createOptionError } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { computeMeanAndDeviation } from '../../core/groups.js';
import { translate } from '../../core/locale.js';
import { msg } from '../../core/message.js';
import { throwUnknownValue } from '../../core/options.js';
import { getDisplayNames } from '../../labels/names.js';
import { findClassIndices, type ParsedMetric, parseMetricSpec, throwMissingMetric } from '../../metrics/metric-spec.js';
import { getMetric, type MetricName } from '../../metrics/registry.js';
import type { Interval } from '../../stats/intervals.js';
import { type GroupKey, groupForMean, orderGroups } from '../chart-input.js';
import type { Figure } from '../figure.js';
import type { MetricChartOptions } from './metric-options.js';
import type { Report, ReportGroups } from './report-groups.js';

/** One number, and where the chart shows it. */
export interface MetricPoint {
  /** Panels of one section have the same categories. */
  section: 'classes' | 'metrics' | 'groups';
  panel: string;
  series: string;
  category: string;
  /** Tells apart categories of one name. */
  categoryKey: string;
  metric: MetricName;
  heading: string;
  /** NaN where the metric is undefined. */
  value: number;
  interval: Interval | undefined;
  sampleCount: number;
  isOverall: boolean;
}

/** The reports behind one point: one, or with `mean` several. */
interface Sample extends GroupKey {
  reports: Report[];
  isOverall: boolean;
}

interface NamedClass {
  /** Its label as text. */
  key: string;
  name: string;
}

type Values = Record<string, unknown>;
type MetricFigure = Figure<MetricChartOptions>;

/** The first list whose metrics a report has is drawn. */
const DEFAULT_METRICS = {
  single: [
    ['precision', 'recall', 'f1'],
    ['auc', 'averagePrecision'],
  ],
  grouped: [['accuracy', 'macro.f1'], ['macro.f1'], ['auc']],
};

const classRows = new WeakMap<Report, Map<string, Values>>();

function getValues(report: Report, { average }: ParsedMetric, classKey: string | undefined): Values | undefined {
  if (classKey === undefined) return (average ? (report as unknown as Values)[average] : report) as Values | undefined;
  return classRows
    .getOrInsertComputed(report, ({ classes }) => new Map(classes.map((row) => [String(row.label), row])))
    .get(classKey);
}

function hasMetric(report: Report, metric: ParsedMetric): boolean {
  return [getValues(report, metric, undefined), metric.average ? undefined : report.classes[0]].some(
    (values) => values && metric.name in values,
  );
}

function listSamples({ options, strings }: MetricFigure, { groups, overall }: ReportGroups): Sample[] {
  const ordered = orderGroups(groups, options.groupOrder);
  if (options.mean) {
    return groupForMean(ordered).map(({ name, value }) => ({
      name,
      model: name,
      reports: value.map((group) => group.value),
      isOverall: false,
    }));
  }
  const totals = options.kind === 'forest' ? overall.map((group) => ({ ...group, slice: strings.overall })) : [];
  return [...ordered, ...totals].map(({ value, ...key }, i) => ({
    ...key,
    reports: [value],
    isOverall: i >= ordered.length,
  }));
}

function listClasses({ options }: MetricFigure, reports: readonly Report[]): NamedClass[] {
  const keys = [...new Set(reports.flatMap(({ classes }) => classes.map(({ label }) => String(label))))];
  const selected =
    options.labels?.map((label) =>
      keys.includes(String(label)) ? String(label) : throwUnknownValue('class', label, keys),
    ) ?? keys;
  return getDisplayNames(selected, options.names).map((name, i) => ({ key: selected[i], name }));
}

function formatHeading(
  { options }: MetricFigure,
  { heading, average }: ParsedMetric,
  className: string | undefined,
): string {
  const text = [average, translate(heading, options.locale)].filter(Boolean).join(' ');
  const capitalized = text.replace(/^[a-z](?![A-Z])/, (letter) => letter.toUpperCase());
  return className === undefined ? capitalized : `${capitalized} (${className})`;
}

/** The one class that a metric is of; each class, as a list; or undefined for a metric of the whole run. */
function resolveClasses(
  metric: ParsedMetric,
  classes: readonly NamedClass[],
  reports: readonly Report[],
  isByClass: boolean,
): NamedClass | readonly NamedClass[] | undefined {
  if (metric.className !== undefined) {
    const [index] = findClassIndices(
      metric.className,
      classes.map(({ key }) => key),
      classes.map(({ name }) => name),
    );
    return classes[index];
  }
  const { scope } = getMetric(metric.name);
  const [first] = reports;
  if (metric.average || scope === 'overall') return undefined;
  if (scope === 'both')
    return isByClass && reports.length === 1 && first.classes.length > 2 && metric.name in first.classes[0]
      ? classes
      : undefined;
  const positive =
    isByClass || first.positive === undefined ? undefined : classes.find(({ key }) => key === String(first.positive));
  return positive ?? classes;
}

function readEstimate(
  { reports }: Sample,
  metric: ParsedMetric,
  classKey: string | undefined,
): Pick<MetricPoint, 'value' | 'interval' | 'sampleCount'> {
  const rows = reports.map((report) => getValues(report, metric, classKey));
  const values = rows.map((row) => row?.[metric.name]).filter((value): value is number => Number.isFinite(value));
  const sampleCount = rows.reduce(
    (sum, row, i) => sum + Number(classKey === undefined ? reports[i].total : (row?.support ?? 0)),
    0,
  );
  const { mean, std } = computeMeanAndDeviation(values);
  const interval = reports.length > 1 ? [mean - std, mean + std] : rows[0]?.[`${metric.name}Interval`];
  const isInterval = Array.isArray(interval) && interval.length === 2 && interval.every(Number.isFinite);
  return { value: mean, interval: isInterval ? (interval as Interval) : undefined, sampleCount };
}

function parseMetrics({ options }: MetricFigure, reports: readonly Report[], isGrouped: boolean): ParsedMetric[] {
  const parse = (spec: string): ParsedMetric => parseMetricSpec(spec, reports[0].beta ?? 1);
  const candidates = DEFAULT_METRICS[isGrouped ? 'grouped' : 'single'];
  const specs =
    options.metrics ??
    candidates.find((list) => list.every((spec) => hasMetric(reports[0], parse(spec)))) ??
    candidates[0];
  if (specs.length === 0) throw createOptionError(msg`{metrics} is empty; name at least one metric`);
  return [...new Set(specs)].map((spec) => {
    const metric = parse(spec);
    if (!reports.some((report) => hasMetric(report, metric)))
      throwMissingMetric(`the metric ${quoteValue(spec)}`, metric.name);
    return metric;
  });
}

/**
 * One run has its classes, or else its metrics, as categories. Several have their slices, or else their models; bars
 * of a class metric keep the classes. Whatever else varies makes the series, and then the panels.
 */
export function listMetricPoints(figure: MetricFigure, reportGroups: ReportGroups): MetricPoint[] {
  const { kind = 'bar' } = figure.options;
  const samples = listSamples(figure, reportGroups);
  const reports = samples.flatMap((sample) => sample.reports);
  const isGrouped = samples.length > 1;
  const classes = listClasses(figure, reports);
  const hasModelSeries = new Set(samples.flatMap(({ model, slice }) => (slice === undefined ? [] : model))).size > 1;
  const isByClass = !isGrouped || kind === 'bar';
  return parseMetrics(figure, reports, isGrouped).flatMap((metric) => {
    const resolved = resolveClasses(metric, classes, reports, isByClass);
    const isPerClass = Array.isArray(resolved);
    const heading = formatHeading(figure, metric, isPerClass ? undefined : (resolved as NamedClass | undefined)?.name);
    const locate = (
      sample: Sample,
      namedClass: NamedClass | undefined,
    ): Pick<MetricPoint, 'section' | 'panel' | 'series' | 'category' | 'categoryKey'> => {
      const separate = (series: string): { panel: string; series: string } =>
        series || kind === 'forest' ? { panel: heading, series } : { panel: '', series: heading };
      if (isPerClass && isByClass && namedClass)
        return {
          section: 'classes',
          ...separate(isGrouped ? sample.name : ''),
          category: namedClass.name,
          categoryKey: namedClass.key,
        };
      if (!isGrouped) return { section: 'metrics', panel: '', series: '', category: heading, categoryKey: heading };
      const series = [hasModelSeries && sample.model, isPerClass && namedClass?.name].filter(Boolean).join(': ');
      const category = sample.slice ?? sample.model;
      return { section: 'groups', ...separate(series), category, categoryKey: `${sample.isOverall} ${category}` };
    };
    return samples.flatMap((sample) =>
      [resolved].flat().map((namedClass) => ({
        ...locate(sample, namedClass),
        ...readEstimate(sample, metric, namedClass?.key),
        metric: metric.name,
        heading,
        isOverall: sample.isOverall,
      })),
    );
  });
}

import type { Label } from '../../labels/label.js';
import { getDisplayNames } from '../../labels/names.js';
import type { Statistic } from '../../metrics/estimators/estimator.js';
import { findClassIndices, type ParsedMetric, parseMetricSpec, throwMissingMetric } from '../../metrics/metric-spec.js';
import { getMetric, METRIC_NAMES, type MetricName, parseTopK } from '../../metrics/registry.js';
import type { MultilabelReport } from '../../metrics/report/report-types.js';
import { getScopeValues } from '../../metrics/report/report-values.js';
import type { Estimate, Notation } from '../notation.js';

export interface MetricColumn {
  name: MetricName;
  heading: string;
}

/** One number for a whole run. */
export interface SummaryColumn extends MetricColumn {
  getScope(report: Pick<MultilabelReport, 'classes'>): Statistic['scope'];
}

export function readEstimate(values: object | null | undefined, name: MetricName): Estimate {
  const record = (values ?? {}) as Record<string, never>;
  return { value: record[name], interval: record[`${name}Interval`], pValue: record[`${name}PValue`] };
}

export function readSummary(report: MultilabelReport, { name, getScope }: SummaryColumn): Estimate {
  return readEstimate(getScopeValues(report, getScope(report)), name);
}

/** Without a qualifier or a unit. */
export function getMetricText({ name, heading }: ParsedMetric, { headings, options, translate }: Notation): string {
  const isLowerCase = options.format === 'csv' && options.locale !== 'zh';
  return headings.find({ name }) ?? (isLowerCase ? translate(heading).toLowerCase() : translate(heading));
}

/** The metrics among `specs` that the classes have. */
export function listClassColumns(
  report: MultilabelReport,
  specs: readonly string[],
  notation: Notation,
): MetricColumn[] {
  const columns = specs
    .map((spec) => parseMetricSpec(spec, report.beta))
    .filter(({ name }) => report.classes.some((values) => name in values))
    .map((metric) => ({
      name: metric.name,
      heading:
        notation.headings.find({ name: metric.name }) ??
        notation.appendUnit(getMetricText(metric, notation), metric.name),
    }));
  return [...new Map(columns.map((column) => [`${column.name} ${column.heading}`, column])).values()];
}

/** Whether the stated positive class of two stands for the run. CSV keeps the averages, since programs read it. */
function isAboutPositive({ isPositiveStated, classes }: MultilabelReport, { options }: Notation): boolean {
  return isPositiveStated === true && classes.length === 2 && options.format !== 'csv';
}

/** Whether tables omit the negative class. HTML keeps it, to look it up. */
export function showsPositiveOnly(report: MultilabelReport, notation: Notation): boolean {
  return isAboutPositive(report, notation) && notation.options.format !== 'html';
}

/** Whether the samples are pixels: images that have no unmatched objects. */
export function hasPixelSamples({ options }: Notation): boolean {
  const run = options.runs?.entries[0].run;
  return run !== undefined && 'unit' in run && run.unit === 'image' && run.matrix.background === undefined;
}

/**
 * The macro averages among `names` that a report holds, or those metrics of the positive class.
 * F-beta is F1 unless `beta` is set. For pixels, F1 is called Dice and follows IoU.
 */
export function listAverageSpecs(report: MultilabelReport, names: readonly MetricName[], notation: Notation): string[] {
  const prefix = isAboutPositive(report, notation) ? '' : 'macro.';
  return names
    .filter((name) => name in (report.macro ?? {}) && (name !== 'fBeta' || report.beta !== 1))
    .flatMap((name) => (name === 'f1' && hasPixelSamples(notation) ? ['iou', 'dice'] : name))
    .map((name) => prefix + name);
}

/** The overall metrics that a report holds, without an invalid rate of 0 or the weighted kappas, which presume an order. */
export function listOverallNames(report: MultilabelReport): string[] {
  const isShown = (name: string): boolean =>
    name in report &&
    !/Kappa/.test(name) &&
    !(name === 'accuracy' && 'subsetAccuracy' in report) &&
    !(name === 'invalidRate' && report.invalidRate === 0);
  return [...METRIC_NAMES.filter(isShown), ...Object.keys(report).filter(parseTopK)];
}

/** What the overall table shows by default: macro F1 follows the accuracy, or else comes last. */
export function listOverallSpecs(report: MultilabelReport, notation: Notation): string[] {
  const names = listOverallNames(report);
  if (showsPositiveOnly(report, notation)) return names;
  // Spans have no overall metric of their own, and are customarily judged by micro averages.
  if (names.length === 0 && 'f1' in report.micro) return ['micro.precision', 'micro.recall', 'micro.f1', 'macro.f1'];
  return names.toSpliced('accuracy' in report ? 1 : names.length, 0, ...listAverageSpecs(report, ['f1'], notation));
}

function findColumnLabel(
  { name, average, className }: ParsedMetric,
  reports: readonly MultilabelReport[],
  notation: Notation,
): { label: Label | undefined; displayName?: string } {
  if (className === undefined) {
    const { positive } = reports[0];
    const isOfPositive =
      getMetric(name).scope === 'class' && !average && reports.every((report) => report.positive === positive);
    return { label: isOfPositive ? positive : undefined };
  }
  const labels = [...new Set(reports.flatMap(({ classes }) => classes.map(({ label }) => label)))];
  const displayNames = getDisplayNames(labels, notation.options.names);
  const [index] = findClassIndices(className, labels, displayNames);
  return { label: labels[index], displayName: displayNames[index] };
}

/** A per-class metric with no qualifier is that of the positive class, or else the macro average. */
export function createSummaryColumn(
  spec: string,
  reports: readonly MultilabelReport[],
  notation: Notation,
): SummaryColumn {
  const metric = parseMetricSpec(spec, reports[0].beta);
  const { name } = metric;
  const { label, displayName } = findColumnLabel(metric, reports, notation);
  const needsAverage = label === undefined && getMetric(name).scope === 'class';
  const average = metric.average ?? (needsAverage ? 'macro' : undefined);
  if (average) notation.shownAverages.add(average);
  const prefix = average ? `${notation.strings[average]} ` : '';
  const suffix = displayName === undefined ? '' : `:${displayName}`;
  const column: SummaryColumn = {
    name,
    heading:
      notation.headings.find(metric) ?? notation.appendUnit(prefix + getMetricText(metric, notation) + suffix, name),
    getScope: ({ classes }) =>
      label === undefined ? (average ?? 'overall') : classes.findIndex((values) => values.label === label),
  };
  if (reports.every((report) => readSummary(report, column).value === undefined))
    throwMissingMetric(spec, name, reports[0]);
  return column;
}

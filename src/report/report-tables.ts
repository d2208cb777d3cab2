import { createIndexMap } from '../labels/label.js';
import { getDisplayNames } from '../labels/names.js';
import { parseMetricSpec } from '../metrics/metric-spec.js';
import { AVERAGES, getMetric } from '../metrics/registry.js';
import type { ClassScores, GroupedReport, MultilabelReport } from '../metrics/report/report-types.js';
import type { TableSection, TextTable } from './document.js';
import { createSummaryColumn, listClassColumns, listOverallNames, readSummary, readValue } from './metric-columns.js';
import type { Notation } from './notation.js';
import { formatLevel } from './notes.js';
import type { TextOptions } from './text-options.js';

const CLASS_METRICS = ['precision', 'recall', 'f1', 'fBeta', 'specificity', 'jaccard', 'auc', 'averagePrecision'];

/** The metrics of each class, the overall ones and, where a format holds several tables, the most confused pairs. */
export function listReportTables(
  report: MultilabelReport,
  { metrics, names, format }: TextOptions,
  notation: Notation,
): TextTable[] {
  const { strings, listHeadings, listCells, formatMetric, formatCount } = notation;
  const labels = report.classes.map(({ label }) => label);
  const displayNames = getDisplayNames(labels, names);
  const columns = listClassColumns(
    report,
    metrics ?? CLASS_METRICS.filter((name) => name !== 'fBeta' || report.beta !== 1),
    notation,
  );
  const countNames = metrics ? (['support'] as const) : (['support', 'tp', 'fp', 'fn', 'tn'] as const);
  const formatValue = ([value, interval]: ReturnType<typeof readValue>): string[] =>
    listCells(formatMetric(value), interval);
  const createRow = (name: string, values: Partial<ClassScores>): string[] => [
    name,
    ...columns.flatMap((column) => formatValue(readValue(values, column.name))),
    ...countNames.map((count) => formatCount(values[count])),
  ];
  const classTable: TextTable = {
    header: [
      strings.class,
      ...columns.flatMap(({ heading }) => listHeadings(heading)),
      strings.support,
      ...countNames.slice(1),
    ],
    textColumns: 1,
    sections: [
      { kind: 'class', rows: report.classes.map((values, i) => createRow(displayNames[i], values)) },
      {
        kind: 'average',
        rows: AVERAGES.flatMap((name) =>
          report[name] ? [createRow(strings[name] + strings.averageSuffix, report[name])] : [],
        ),
      },
    ],
  };
  const isOverall = (spec: string): boolean => {
    const { name, average, className } = parseMetricSpec(spec, report.beta);
    return getMetric(name).scope !== 'class' && !average && className === undefined;
  };
  const overallRows = (metrics?.filter(isOverall) ?? listOverallNames(report))
    .map((spec) => createSummaryColumn(spec, [report], names, notation))
    .map((column) => [column.heading, ...formatValue(readSummary(report, column))]);
  const valueHeadings = listHeadings(formatLevel(report.confidence ?? 0)).with(0, strings.value);
  const indexByLabel = createIndexMap(labels);
  const confusedRows = (format === 'csv' || metrics ? [] : report.mostConfused).map((pair) => [
    ...[pair.true, pair.predicted].map((label) => displayNames[indexByLabel.get(label) as number]),
    formatCount(pair.count),
    formatMetric(pair.rate),
  ]);
  return [
    ...(columns.length > 0 ? [classTable] : []),
    { header: [strings.metric, ...valueHeadings], textColumns: 1, sections: [{ kind: 'overall', rows: overallRows }] },
    {
      header: [strings.true, strings.mistakenFor, strings.count, strings.rate],
      textColumns: 2,
      sections: [{ rows: confusedRows }],
    },
  ].filter(({ sections }) => sections[0].rows.length > 0);
}

/** A row for each group, with the best value of each column marked. */
export function createGroupTable(
  { groups, overall, mean, std, models }: GroupedReport<MultilabelReport>,
  { metrics, names, format }: TextOptions,
  notation: Notation,
): TextTable {
  const { strings, listHeadings, listCells, formatMetric, formatCount } = notation;
  const reports = groups.map(({ report }) => report);
  const sharedNames = ['mcc', 'hammingLoss', 'auc', 'averagePrecision'].filter((name) =>
    reports.some((report) => name in report),
  );
  const specs = metrics ?? [
    'accuracy',
    'macro.precision',
    'macro.recall',
    'macro.f1',
    ...(reports[0].beta === 1 ? [] : ['macro.fBeta']),
    ...sharedNames,
  ];
  const columns = specs.map((spec) => createSummaryColumn(spec, reports, names, notation));
  const createRow = (name: string, report: MultilabelReport): string[] => [
    name,
    ...columns
      .map((column) => readSummary(report, column))
      .flatMap(([value, interval]) => listCells(formatMetric(value), interval)),
    formatCount(report.total),
  ];
  // Values that print alike are marked alike.
  const bestTexts = columns.map((column) => {
    const values = reports.map((report) => readSummary(report, column)[0] as number).filter(Number.isFinite);
    return values.length > 1
      ? formatMetric(getMetric(column.name).lowerIsBetter ? Math.min(...values) : Math.max(...values))
      : undefined;
  });
  const bold = reports.map((report) => [
    false,
    ...columns.map((column, k) => formatMetric(readSummary(report, column)[0]) === bestTexts[k]),
  ]);
  const sections: TableSection[] = [
    { kind: 'group', rows: groups.map(({ name, report }) => createRow(name, report)), bold },
  ];
  if (overall) sections.push({ kind: 'overall', rows: [createRow(strings.overall, overall)] });
  const summaryRows = (models ?? (mean && std ? [{ name: '', mean, std }] : [])).flatMap((summary) => {
    if (!summary.mean || !summary.std) return [];
    const prefix = summary.name && `${summary.name}, `;
    const [means, deviations] = [createRow(`${prefix}mean`, summary.mean), createRow(`${prefix}std`, summary.std)];
    return format === 'csv'
      ? [means, deviations]
      : [means.map((text, k) => (k === 0 ? prefix + strings.mean : `${text} ± ${deviations[k]}`))];
  });
  if (summaryRows.length > 0) sections.push({ kind: 'summary', rows: summaryRows });
  return {
    header: [strings.group, ...columns.flatMap(({ heading }) => listHeadings(heading)), strings.support],
    textColumns: 1,
    sections,
  };
}

import { getDisplayNames } from '../../labels/names.js';
import type { ModelTests } from '../../metrics/comparison/comparison-types.js';
import { getMetric, type MetricName } from '../../metrics/registry.js';
import type { GroupedReport, MultilabelReport } from '../../metrics/report/report-types.js';
import { mergeLabels } from '../cell-counts.js';
import type { Cell, Row, TableBlock } from '../document.js';
import { isDefined, type MaybeNumber, type Notation } from '../notation.js';
import {
  createSummaryColumn,
  listAverageSpecs,
  listOverallNames,
  readEstimate,
  readSummary,
  type SummaryColumn,
} from './metric-columns.js';
import { selectClassColumns } from './report-tables.js';
import { listFailedGroups, listFailedLabels } from './verdict.js';

export interface NamedReport {
  name: string;
  report: MultilabelReport;
}

/** The parts of a grouped report. One model with slices has `overall` in place of `models`. */
export interface ReportGroups {
  overall: MultilabelReport | undefined;
  models: NamedReport[];
  slices: NamedReport[];
  means: { name: string | undefined; mean: MultilabelReport; std: MultilabelReport }[];
}

/** Overall metrics that a table of groups shows only if `metrics` names them. */
const SECONDARY_METRIC = /^(accuracy|balancedAccuracy|subsetAccuracy|kappa|logLoss|brier|ece|calibration|top\d)/;

export function splitGroups({ groups, overall, mean, std, models }: GroupedReport<MultilabelReport>): ReportGroups {
  const areSlices = overall !== undefined || groups.some(({ slice }) => slice !== undefined);
  const summaries = models ?? [{ name: areSlices ? groups[0].model : undefined, mean, std }];
  return {
    overall,
    models: areSlices
      ? (models ?? []).flatMap(({ name, overall: report }) => (report ? { name, report } : []))
      : groups,
    slices: areSlices ? groups : [],
    means: summaries.flatMap((summary) =>
      summary.mean && summary.std ? { name: summary.name, mean: summary.mean, std: summary.std } : [],
    ),
  };
}

function listDefaultSpecs(reports: readonly MultilabelReport[], notation: Notation): string[] {
  const [first] = reports;
  const averages = listAverageSpecs(first, ['precision', 'recall', 'f1', 'fBeta'], notation);
  const overallNames = new Set(reports.flatMap(listOverallNames));
  return [
    ...(reports.some((report) => 'accuracy' in report) ? ['accuracy'] : []),
    ...averages,
    ...overallNames.values().filter((name) => !SECONDARY_METRIC.test(name)),
  ];
}

/** Whether each value is the best. Values with equal text get the same mark. */
function findBestValues(values: readonly MaybeNumber[], name: MetricName, notation: Notation): boolean[] {
  const defined = values.filter(isDefined);
  // These are best at 1 and at 0, and not at an extreme.
  if (defined.length < 2 || name.startsWith('calibration')) return values.map(() => false);
  const best = getMetric(name).lowerIsBetter ? Math.min(...defined) : Math.max(...defined);
  return values.map((value) => notation.formatMetric(value, name) === notation.formatMetric(best, name));
}

function createRows(
  kind: string,
  entries: readonly (NamedReport & { std?: MultilabelReport })[],
  columns: readonly SummaryColumn[],
  notation: Notation,
  marksBest: boolean,
): Row[] {
  const failedGroups = listFailedGroups(notation.options.gates);
  const columnCells = columns.map((column) => {
    const estimates = entries.map(({ report }) => readSummary(report, column));
    const values = estimates.map(({ value }) => value);
    const isBest = marksBest ? findBestValues(values, column.name, notation) : [];
    return entries.map(
      ({ std }, i): Cell => ({
        ...notation.createMetricCell(estimates[i], column.name),
        deviation: std && notation.formatMetric(readSummary(std, column).value, column.name),
        isBest: isBest[i],
      }),
    );
  });
  return entries.map(({ name, report }, i) => ({
    kind,
    cells: [{ text: name }, ...columnCells.map((cells) => cells[i]), { text: notation.formatCount(report.total) }],
    group: kind === 'summary' ? undefined : name,
    hasFailedGate: failedGroups.has(name),
  }));
}

/** Only models compete, so only a model's value, or with `mean` its mean, is marked as the best. */
export function listGroupTables({ overall, models, slices, means }: ReportGroups, notation: Notation): TableBlock[] {
  const { strings, options } = notation;
  const reports = [...models, ...slices].map(({ report }) => report);
  const specs = options.metrics ?? listDefaultSpecs(reports, notation);
  const columns = specs.map((spec) => createSummaryColumn(spec, reports, notation));
  const createTable = (heading: string, title: string, rows: Row[]): TableBlock => ({
    kind: 'table',
    section: 'summary',
    title,
    columns: [{ heading, isText: true }, ...columns.map(({ heading }) => ({ heading })), { heading: strings.support }],
    rows,
  });
  const hasMeans = means.length > 0;
  const meanEntries = means.map(({ name, mean, std }) => ({ name: name ?? strings.mean, report: mean, std }));
  const meanRows = createRows('summary', meanEntries, columns, notation, true);
  if (slices.length === 0) {
    const rows = createRows('group', models, columns, notation, !hasMeans);
    return [createTable(strings.model, strings.modelsTitle, [...rows, ...meanRows])];
  }
  const meanTable = createTable(strings.model, strings.meansTitle, meanRows);
  if (hasMeans && options.format === 'latex') return [meanTable];
  const overallEntries = overall ? [{ name: strings.overall, report: overall }] : [];
  const sliceRows = [
    ...createRows('group', slices, columns, notation, false),
    ...createRows('overall', overallEntries, columns, notation, false),
  ];
  const modelRows = createRows('overall', hasMeans ? [] : models, columns, notation, true);
  return [
    meanTable,
    createTable(strings.model, strings.modelsTitle, modelRows),
    { ...createTable(strings.group, strings.groupsSection, sliceRows), section: 'groups', isFolded: hasMeans },
  ];
}

/** For each per-class metric, a table with a row for each class and a column for each entry. */
export function listSideBySideTables(
  entries: readonly NamedReport[],
  marksBest: boolean,
  notation: Notation,
): TableBlock[] {
  const { strings, options } = notation;
  const [{ report: first }] = entries;
  const labels = mergeLabels(entries.map(({ report }) => ({ labels: report.classes.map(({ label }) => label) })));
  const displayNames = getDisplayNames(labels, options.names);
  const lookups = entries.map(({ report }) => new Map(report.classes.map((values) => [String(values.label), values])));
  const failedLabels = listFailedLabels(options.gates);
  const defaultSpec = first.classes.some((values) => 'f1' in values) ? 'f1' : 'auc';
  return selectClassColumns(first, [defaultSpec], notation).map(({ name, heading }) => ({
    kind: 'table',
    section: 'classes',
    title: notation.translate([`${heading} by class`, `各类别的${heading}`]),
    needsTitle: true,
    columns: [{ heading: strings.class, isText: true }, ...entries.map((entry) => ({ heading: entry.name }))],
    rows: labels.map((label, i) => {
      const estimates = lookups.map((lookup) => readEstimate(lookup.get(String(label)), name));
      const values = estimates.map(({ value }) => value);
      const isBest = marksBest ? findBestValues(values, name, notation) : [];
      const cells = estimates.map((estimate, k) => ({
        ...notation.createMetricCell(estimate, name),
        isBest: isBest[k],
      }));
      return {
        kind: 'class',
        cells: [{ text: displayNames[i] }, ...cells],
        label,
        hasFailedGate: failedLabels.has(label),
      };
    }),
  }));
}

/** Each model's change from the first, with its p-value before and after Holm's correction. */
export function createModelTestTable(
  { reference, tests }: ModelTests,
  reports: readonly MultilabelReport[],
  notation: Notation,
): TableBlock {
  const { strings, formatPValue } = notation;
  return {
    kind: 'table',
    section: 'summary',
    title: notation.translate([`Change from ${reference}`, `相对于 ${reference} 的变化`]),
    needsTitle: true,
    columns: [
      { heading: strings.model, isText: true },
      { heading: strings.metric, isText: true },
      ...[strings.change, strings.pValue, strings.holmPValue].map((heading) => ({ heading })),
    ],
    rows: tests.map(({ model, metric, change, interval, pValue, adjustedPValue }) => {
      const { name, heading } = createSummaryColumn(metric, reports, notation);
      return {
        kind: 'test',
        cells: [
          { text: model },
          { text: heading },
          notation.createChangeCell({ value: change, interval }, name),
          { text: formatPValue(pValue) },
          { text: formatPValue(adjustedPValue) },
        ],
      };
    }),
  };
}

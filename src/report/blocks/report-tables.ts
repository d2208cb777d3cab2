import { createIndexMap } from '../../labels/label.js';
import { getDisplayNames } from '../../labels/names.js';
import { parseMetricSpec } from '../../metrics/metric-spec.js';
import { AVERAGES, getMetric } from '../../metrics/registry.js';
import type { ClassScores, MultilabelReport } from '../../metrics/report/report-types.js';
import type { Cell, Row, TableBlock } from '../document.js';
import type { Notation } from '../notation.js';
import {
  createSummaryColumn,
  hasPixelSamples,
  listClassColumns,
  listOverallSpecs,
  type MetricColumn,
  readEstimate,
  readSummary,
  showsPositiveOnly,
} from './metric-columns.js';
import { listFailedLabels } from './verdict.js';

const CLASS_METRICS = ['precision', 'recall', 'f1', 'fBeta', 'specificity', 'jaccard', 'auc', 'averagePrecision'];
const PIXEL_ALIASES: Record<string, string> = { f1: 'dice', jaccard: 'iou' };
const COUNT_NAMES = ['support', 'tp', 'fp', 'fn', 'tn'] as const;

/** Those of `metrics`, or else of `defaultSpecs`. HTML always has a table of classes, to look them up in. */
export function selectClassColumns(
  report: MultilabelReport,
  defaultSpecs: readonly string[],
  notation: Notation,
): MetricColumn[] {
  const { metrics, format } = notation.options;
  const columns = listClassColumns(report, metrics ?? [], notation);
  if (columns.length > 0 || (metrics && format !== 'html')) return columns;
  const specs = defaultSpecs.filter((name) => name !== 'fBeta' || report.beta !== 1);
  const pixelSpecs = specs.map((name) => PIXEL_ALIASES[name] ?? name);
  return listClassColumns(report, hasPixelSamples(notation) ? pixelSpecs : specs, notation);
}

function createOverallTable(report: MultilabelReport, notation: Notation): TableBlock {
  const { strings, options } = notation;
  const isOneNumber = (spec: string): boolean => {
    const { name, average, className } = parseMetricSpec(spec, report.beta);
    return getMetric(name).scope !== 'class' || average !== undefined || className !== undefined;
  };
  const rows = (options.metrics?.filter(isOneNumber) ?? listOverallSpecs(report, notation))
    .map((spec) => createSummaryColumn(spec, [report], notation))
    .map((column) => ({
      kind: 'overall',
      cells: [{ text: column.heading }, notation.createMetricCell(readSummary(report, column), column.name)],
    }));
  const columns = [{ heading: strings.metric, isText: true }, { heading: strings.value }];
  return { kind: 'table', section: 'summary', title: strings.overallTitle, columns, rows, valueColumn: 1 };
}

function createClassTable(report: MultilabelReport, notation: Notation): TableBlock {
  const { strings, options } = notation;
  const displayNames = getDisplayNames(
    report.classes.map(({ label }) => label),
    options.names,
  );
  const columns = selectClassColumns(report, CLASS_METRICS, notation);
  const countNames = COUNT_NAMES.filter(
    (name) => (name === 'support' || !options.metrics) && report.classes.some((values) => name in values),
  );
  const createCells = (text: string, values: Partial<ClassScores>): Cell[] => [
    { text },
    ...columns.map(({ name }) => notation.createMetricCell(readEstimate(values, name), name)),
    ...countNames.map((name) => ({ text: name in values ? notation.formatCount(values[name]) : '' })),
  ];
  const failedLabels = listFailedLabels(options.gates);
  const classRows = report.classes.map(
    (values, i): Row => ({
      kind: 'class',
      cells: createCells(displayNames[i], values),
      label: values.label,
      hasFailedGate: failedLabels.has(values.label),
      rank: values.f1 ?? i,
    }),
  );
  const averageRows = AVERAGES.filter((average) => columns.some(({ name }) => name in (report[average] ?? {}))).map(
    (name): Row => ({
      kind: 'average',
      cells: createCells(strings[name] + strings.averageSuffix, report[name] ?? {}),
      rank: -Number.MAX_VALUE,
    }),
  );
  const rows = showsPositiveOnly(report, notation)
    ? classRows.filter(({ label }) => label === report.positive)
    : [...classRows, ...averageRows];
  if (columns.length > 0 && rows.length > 1) for (const average of AVERAGES) notation.shownAverages.add(average);
  return {
    kind: 'table',
    section: 'classes',
    title: strings.classesSection,
    columns: [
      { heading: strings.class, isText: true },
      ...columns.map(({ heading }) => ({ heading })),
      ...countNames.map((name) => ({ heading: strings[name] })),
    ],
    rows: columns.length > 0 ? rows : [],
  };
}

/** One row, of the positive class, with a column for each of `specs`. */
function createPositiveTable(report: MultilabelReport, specs: readonly string[], notation: Notation): TableBlock {
  const { strings, options } = notation;
  const columns = specs.map((spec) => createSummaryColumn(spec, [report], notation));
  const [name] = getDisplayNames([report.positive ?? ''], options.names);
  const cells = columns.map((column) => notation.createMetricCell(readSummary(report, column), column.name));
  return {
    kind: 'table',
    section: 'classes',
    title: strings.classesSection,
    columns: [{ heading: strings.class, isText: true }, ...columns.map(({ heading }) => ({ heading }))],
    rows: [{ kind: 'class', cells: [{ text: name }, ...cells] }],
  };
}

/** The overall metrics and those of each class. A table may have no rows. */
export function listMetricTables(report: MultilabelReport, notation: Notation): TableBlock[] {
  const { metrics, format } = notation.options;
  if (metrics && showsPositiveOnly(report, notation)) return [createPositiveTable(report, metrics, notation)];
  const tables = [createOverallTable(report, notation), createClassTable(report, notation)];
  return format === 'csv' || format === 'latex' ? tables.toReversed() : tables;
}

export function createMostConfusedTable(report: MultilabelReport, notation: Notation): TableBlock {
  const { strings, options } = notation;
  const labels = [...new Set((report.mostConfused ?? []).flatMap((pair) => [pair.true, pair.predicted]))];
  const displayNames = getDisplayNames(labels, options.names);
  const indexByLabel = createIndexMap(labels);
  return {
    kind: 'table',
    section: 'confusions',
    title: strings.mostConfusedTitle,
    columns: [
      { heading: strings.true, isText: true },
      { heading: strings.mistakenFor, isText: true },
      { heading: strings.count },
      { heading: notation.appendUnit(strings.rate) },
    ],
    rows: (report.mostConfused ?? []).map((pair) => ({
      kind: 'confusion',
      cells: [
        ...[pair.true, pair.predicted].map((label) => ({ text: displayNames[indexByLabel.get(label) as number] })),
        { text: notation.formatCount(pair.count) },
        { text: notation.formatMetric(pair.rate) },
      ],
    })),
  };
}

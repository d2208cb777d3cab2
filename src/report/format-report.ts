import type { Phrase } from '../core/locale.js';
import { validateOptions } from '../core/options.js';
import { describeIntervals, describeModelTests } from '../metrics/report/method-notes.js';
import type { GroupedReport, MultilabelReport, ScoreReport } from '../metrics/report/report-types.js';
import { checkReport } from '../metrics/report/report-values.js';
import type { Run } from '../metrics/run.js';
import { listModelEntries } from '../metrics/run-set.js';
import {
  applyTranspose,
  assembleDocument,
  listRunNames,
  MAX_MARKDOWN_CLASSES,
  withResultDefaults,
} from './assemble-document.js';
import {
  createModelTestTable,
  listGroupTables,
  listSideBySideTables,
  type NamedReport,
  splitGroups,
} from './blocks/group-tables.js';
import { listMatrixTables } from './blocks/matrix-table.js';
import { showsPositiveOnly } from './blocks/metric-columns.js';
import { joinItems, listRunNotes } from './blocks/notes.js';
import { createMostConfusedTable, listMetricTables } from './blocks/report-tables.js';
import { type Block, createNote, type ReportDocument, type TableBlock } from './document.js';
import { createNotation, type Notation } from './notation.js';
import { type DocumentOptions, TEXT_OPTIONS, type TextOptions } from './text-options.js';
import { writeDocument, writeJson } from './write-document.js';

export type AnyReport = MultilabelReport | GroupedReport<MultilabelReport>;

/** Of the table that has each class's metric in each group. */
const MAX_SIDE_BY_SIDE_CELLS = 30_000;

/** CSV and LaTeX hold the tables that were asked for. The other formats add what helps to find a cause. */
function isForReading({ format }: TextOptions): boolean {
  return format !== 'csv' && format !== 'latex';
}

function listRunTables(report: MultilabelReport, notation: Notation): TableBlock[] {
  const { format, metrics } = notation.options;
  const tables = applyTranspose(listMetricTables(report, notation), notation);
  return format === 'csv' || metrics || showsPositiveOnly(report, notation)
    ? tables
    : [...tables, createMostConfusedTable(report, notation)];
}

function listClassComparison(entries: readonly NamedReport[], marksBest: boolean, notation: Notation): Block[] {
  const classCount = Math.max(...entries.map(({ report }) => report.classes.length));
  const shownCount = Math.floor(MAX_SIDE_BY_SIDE_CELLS / classCount);
  const tables = listSideBySideTables(entries.slice(0, shownCount), marksBest, notation);
  if (shownCount >= entries.length || tables.length === 0) return tables;
  const omission = notation.translate([
    `the per-class table has the first ${shownCount} of ${entries.length} groups; JSON has all`,
    `各类别表只含 ${entries.length} 个分组中的前 ${shownCount} 个；完整内容见 JSON`,
  ]);
  return [...tables, createNote(omission, 'classes')];
}

function listGroupedBlocks(report: GroupedReport<MultilabelReport>, notation: Notation): Block[] {
  const { options } = notation;
  const groups = splitGroups(report);
  const { overall, models, slices, means } = groups;
  const blocks: Block[] = applyTranspose(listGroupTables(groups, notation), notation);
  if (report.modelTests) {
    const reports = models.map((model) => model.report);
    blocks.push(createModelTestTable(report.modelTests, reports, notation));
  }
  if (!isForReading(options)) return blocks;
  const isHtml = options.format === 'html';
  if (overall && (isHtml || (!options.metrics && means.length === 0))) {
    const [first, ...rest] = listRunTables(overall, notation);
    blocks.unshift(first);
    blocks.push(...rest);
  }
  if (models.length > 1 && (isHtml || (!options.metrics && means.length === 0)))
    blocks.push(...listClassComparison(models, means.length === 0, notation));
  if (isHtml && slices.length > 0 && models.length === 0) blocks.push(...listClassComparison(slices, false, notation));
  return blocks;
}

/** The runs that notes describe: each model as a whole, where the report has that, and each group. */
function listNamedReports(report: AnyReport, { strings }: Notation): NamedReport[] {
  if (!('groups' in report)) return [{ name: '', report }];
  const { overall, models, slices } = splitGroups(report);
  return [...(overall ? [{ name: strings.overall, report: overall }] : []), ...models, ...slices];
}

function listMarkdownMatrix({ format, runs, normalize }: DocumentOptions, notation: Notation): TableBlock[] {
  const models = format === 'markdown' && runs ? listModelEntries(runs) : [];
  const matrix = models.length === 1 ? (models[0].run as Partial<Run>).matrix : undefined;
  if (!matrix || matrix.labels.length > MAX_MARKDOWN_CLASSES) return [];
  return listMatrixTables([matrix], { normalize }, notation).map((table) => ({ ...table, needsTitle: true }));
}

/** Of the metrics and averages that the tables show. */
function listMethodPhrases(report: AnyReport, entries: readonly NamedReport[], notation: Notation): Phrase[] {
  const isShown = ([key]: [string, unknown]): boolean =>
    !key.includes('.') || notation.shownAverages.has(key.split('.')[0]);
  const reports = entries.map((entry) => ({
    ...entry.report,
    intervalMethods: Object.fromEntries(Object.entries(entry.report.intervalMethods ?? {}).filter(isShown)),
  }));
  const phrases = describeIntervals(reports, [...notation.headings.shownNames]);
  if (!('groups' in report)) return phrases;
  if (report.modelTests) phrases.push(...describeModelTests(report.modelTests));
  if (splitGroups(report).means.length > 0)
    phrases.push(['± is the sample standard deviation over the groups', '± 后为各分组间的样本标准差']);
  return phrases;
}

export function createReportDocument(report: AnyReport, options: DocumentOptions): ReportDocument {
  const { beta } = 'groups' in report ? report.groups[0].report : report;
  const notation = createNotation(options, beta);
  const tables = 'groups' in report ? listGroupedBlocks(report, notation) : listRunTables(report, notation);
  const entries = listNamedReports(report, notation);
  const blocks = [
    ...tables,
    ...listMarkdownMatrix(options, notation),
    ...listRunNotes(entries, notation),
    ...listMethodPhrases(report, entries, notation).map((phrase) => createNote(notation.translate(phrase))),
  ];
  const subject = joinItems(listRunNames(options), notation);
  return assembleDocument({ heading: notation.strings.report, subject, blocks }, options, notation);
}

/**
 * Writes a report as text. `renderReport` adds the matrix, figures and example rows.
 * @param report What `classificationReport` gave. Groups get a row each.
 * @param options The format, and what to show.
 * @returns The text, which ends in a line break.
 * @throws ConfmatError if `metrics` or `headings` names a metric that the report lacks.
 * @example
 * formatReport(classificationReport(matrix), { format: 'latex', metrics: ['precision', 'recall'], percent: true });
 */
export function formatReport(
  report: MultilabelReport | ScoreReport | GroupedReport<MultilabelReport | ScoreReport>,
  options: TextOptions = {},
): string {
  validateOptions(options, TEXT_OPTIONS);
  checkReport(report as AnyReport);
  const settings = withResultDefaults(report, options);
  if (options.format === 'json') return writeJson(report, settings);
  return writeDocument(createReportDocument(report as AnyReport, settings), settings);
}

import { validateOptions } from '../core/options.js';
import { checkReport } from '../metrics/report/report.js';
import type { GroupedReport, MultilabelReport } from '../metrics/report/report-types.js';
import type { ReportDocument } from './document.js';
import { createNotation } from './notation.js';
import { createDocument, listIntervalNotes, listRunNotes } from './notes.js';
import { createGroupTable, listReportTables } from './report-tables.js';
import { TEXT_OPTIONS, type TextOptions } from './text-options.js';
import { writeDocument, writeJson } from './write-document.js';

export function createReportDocument(
  report: MultilabelReport | GroupedReport<MultilabelReport>,
  options: TextOptions,
): ReportDocument {
  const first = 'groups' in report ? report.groups[0].report : report;
  const notation = createNotation(options, first.confidence !== undefined);
  const { overall } = notation.strings;
  const [tables, notes] =
    'groups' in report
      ? [
          [createGroupTable(report, options, notation)],
          [
            ...(report.overall ? listRunNotes(report.overall, overall) : []),
            ...report.groups.flatMap((group) => listRunNotes(group.report, group.name)),
          ],
        ]
      : [listReportTables(report, options, notation), listRunNotes(report)];
  return createDocument(
    { title: notation.strings.report, tables, notes: [...notes, ...listIntervalNotes(first)] },
    options,
    notation,
  );
}

/**
 * Writes a report as text.
 * @param report What `classificationReport` gave. Groups get a row each.
 * @param options The format, and what to show.
 * @returns The text, which ends in a line break.
 * @throws ConfmatError if `metrics` names one that the report lacks.
 * @example
 * formatReport(classificationReport(matrix), { format: 'latex', metrics: ['precision', 'recall'], digits: 3 });
 */
export function formatReport(
  report: MultilabelReport | GroupedReport<MultilabelReport>,
  options: TextOptions = {},
): string {
  validateOptions(options, TEXT_OPTIONS);
  checkReport(report);
  const { format = 'table' } = options;
  return format === 'json' ? writeJson(report, options) : writeDocument(createReportDocument(report, options), format);
}

import type { Phrase } from '../core/locale.js';
import { validateOptions } from '../core/options.js';
import { type Comparison, checkComparison, type GroupedComparison } from '../metrics/comparison/comparison-types.js';
import { describeTests } from '../metrics/report/method-notes.js';
import { listModelEntries } from '../metrics/run-set.js';
import {
  applyTranspose,
  assembleDocument,
  listRunNames,
  MAX_MARKDOWN_CLASSES,
  withResultDefaults,
} from './assemble-document.js';
import { createGroupChangeTable, listChangeTables } from './blocks/comparison-tables.js';
import { createConfusionTable, listConfusions } from './blocks/confusion-tables.js';
import { createChangeMatrixTable } from './blocks/matrix-table.js';
import { joinItems, listRunNotes, mergePhrases } from './blocks/notes.js';
import { compareCounts } from './cell-counts.js';
import { createNote, type ReportDocument, type TableBlock } from './document.js';
import { createNotation, type Notation } from './notation.js';
import { type DocumentOptions, TEXT_OPTIONS, type TextOptions } from './text-options.js';
import { writeDocument, writeJson } from './write-document.js';

const MAX_GROWN_CONFUSIONS = 10;

/** The confusions that grew most, and in Markdown a small matrix. HTML has interactive forms of both. */
function listCountTables(comparison: Comparison, options: DocumentOptions, notation: Notation): TableBlock[] {
  const { runs, format = 'table' } = options;
  if (!runs || !['table', 'markdown', 'junit'].includes(format)) return [];
  const [base, next] = listModelEntries(runs);
  const omitsAddedIds = Boolean(comparison.addedSamples);
  const compared = compareCounts({ run: next.run, baseRun: base.run, omitsAddedIds }, notation);
  if (!compared?.baseCounts) return [];
  const grown = listConfusions(compared).filter(({ change }, i) => change > 0 && i < MAX_GROWN_CONFUSIONS);
  const tables = [createConfusionTable(grown, compared, notation)];
  if (format === 'markdown' && !compared.isMultilabel && comparison.classes.length <= MAX_MARKDOWN_CLASSES) {
    const title = notation.translate(['Confusion matrix of the new run (change)', '新运行的混淆矩阵（变化）']);
    tables.push({
      ...createChangeMatrixTable(compared.baseCounts, compared.counts, notation),
      title,
      needsTitle: true,
    });
  }
  return tables;
}

export function createComparisonDocument(
  comparison: Comparison | GroupedComparison,
  options: DocumentOptions,
): ReportDocument {
  const grouped = 'groups' in comparison ? comparison : undefined;
  const overall = 'groups' in comparison ? comparison.overall : comparison;
  const entries = overall ? [{ name: '', comparison: overall }] : (grouped?.groups ?? []);
  const { beta } = entries[0].comparison.base;
  const notation = createNotation(options, beta);
  const { strings } = notation;
  const metricTables = overall ? listChangeTables(overall, notation) : [];
  if (grouped) metricTables.splice(options.format === 'csv' ? 2 : 1, 0, createGroupChangeTable(grouped, notation));
  const tables = applyTranspose(metricTables, notation);
  const reports = entries.flatMap(({ name, comparison: { base, next } }) => [
    { name: `${name} ${strings.base}`.trim(), report: base },
    { name: `${name} ${strings.next}`.trim(), report: next },
  ]);
  const lostGroups = joinItems(grouped?.lostGroups ?? [], notation);
  const losses: Phrase[] = lostGroups
    ? [[`groups that the new run lacks: ${lostGroups}`, `新运行缺少的分组：${lostGroups}`]]
    : [];
  const blocks = [
    ...tables,
    ...(overall ? listCountTables(overall, options, notation) : []),
    ...listRunNotes(reports, notation),
    ...losses.map((phrase) => createNote(notation.translate(phrase), 'groups')),
    ...mergePhrases(entries, (entry) => describeTests(entry.comparison), notation).map((text) => createNote(text)),
  ];
  const subject = listRunNames(options).join(' → ');
  return assembleDocument({ heading: strings.comparison, subject, blocks }, options, notation);
}

/**
 * Writes how the overall metrics changed, and then those of each class, worst first.
 * @param comparison What `compareMatrices` gave.
 * @param options The format, and what to show.
 * @returns The text, which ends in a line break.
 * @throws ConfmatError if `metrics` or `headings` names a metric that the comparison lacks.
 * @example
 * formatComparison(compareMatrices(base, next), { format: 'markdown' });
 */
export function formatComparison(comparison: Comparison | GroupedComparison, options: TextOptions = {}): string {
  validateOptions(options, TEXT_OPTIONS);
  checkComparison(comparison);
  const settings = withResultDefaults(comparison, options);
  if (options.format === 'json') return writeJson(comparison, settings);
  return writeDocument(createComparisonDocument(comparison, settings), settings);
}

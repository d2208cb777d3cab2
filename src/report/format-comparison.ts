import { validateOptions } from '../core/options.js';
import { getDisplayNames } from '../labels/names.js';
import { type Comparison, checkComparison, type GroupedComparison } from '../metrics/comparison/compare.js';
import { getScopeValues } from '../metrics/report/report.js';
import type { ReportDocument, TextTable } from './document.js';
import {
  createSummaryColumn,
  listClassColumns,
  listOverallNames,
  readSummary,
  readValue,
  type SummaryColumn,
} from './metric-columns.js';
import { createNotation, type Notation } from './notation.js';
import { createDocument, listRunNotes, listTestNotes } from './notes.js';
import { TEXT_OPTIONS, type TextOptions } from './text-options.js';
import { writeDocument, writeJson } from './write-document.js';

type Reading = ReturnType<typeof readValue>;

function listSideHeadings(prefix: string, { strings, listHeadings }: Notation): string[] {
  return [prefix + strings.base, prefix + strings.next, ...listHeadings(prefix + strings.change)];
}

function listSideCells(
  [base]: Reading,
  [next]: Reading,
  [, interval]: Reading,
  { strings, formatMetric, formatChange, listCells }: Notation,
): string[] {
  const values = [base, next].map((value) => (value === undefined ? strings.missing : formatMetric(value)));
  return [...values, ...listCells(formatChange((next ?? Number.NaN) - (base ?? Number.NaN)), interval, formatChange)];
}

function listSummaryCells(
  { base, next, change, classes }: Comparison,
  column: SummaryColumn,
  notation: Notation,
): string[] {
  const scope = column.getScope(base);
  const changes =
    typeof scope === 'number'
      ? classes.find(({ label }) => String(label) === String(base.classes[scope]?.label))?.change
      : getScopeValues(change, scope);
  return listSideCells(readSummary(base, column), readSummary(next, column), readValue(changes, column.name), notation);
}

function listComparisonTables(
  comparison: Comparison,
  { metrics, names }: TextOptions,
  notation: Notation,
): TextTable[] {
  const { classes, base, next } = comparison;
  const displayNames = getDisplayNames(
    classes.map(({ label }) => label),
    names,
  );
  const columns = listClassColumns(
    base,
    metrics ?? ['f1', ...(base.beta === 1 ? [] : ['fBeta']), 'recall', 'precision'],
    notation,
  );
  const classRows = classes.map((sides, i) => [
    displayNames[i],
    ...columns.flatMap(({ name }) =>
      listSideCells(readValue(sides.base, name), readValue(sides.next, name), readValue(sides.change, name), notation),
    ),
  ]);
  const overallRows = (metrics ?? [...listOverallNames(base), 'macro.f1'])
    .map((spec) => createSummaryColumn(spec, [base, next], names, notation))
    .map((column) => [column.heading, ...listSummaryCells(comparison, column, notation)]);
  return [
    {
      header: [notation.strings.class, ...columns.flatMap(({ heading }) => listSideHeadings(`${heading} `, notation))],
      textColumns: 1,
      sections: [{ kind: 'class', rows: classRows }],
    },
    {
      header: [notation.strings.metric, ...listSideHeadings('', notation)],
      textColumns: 1,
      sections: [{ kind: 'overall', rows: overallRows }],
    },
  ].filter(({ header }) => header.length > 1);
}

function createGroupTable(
  { groups }: GroupedComparison,
  { metrics = ['accuracy', 'macro.f1'], names }: TextOptions,
  notation: Notation,
): TextTable {
  const columns = metrics.map((spec) =>
    createSummaryColumn(
      spec,
      groups.map(({ comparison }) => comparison.base),
      names,
      notation,
    ),
  );
  const rows = groups.map(({ name, comparison }) => [
    name,
    ...columns.flatMap((column) => listSummaryCells(comparison, column, notation)),
  ]);
  return {
    header: [notation.strings.group, ...columns.flatMap(({ heading }) => listSideHeadings(`${heading} `, notation))],
    textColumns: 1,
    sections: [{ kind: 'group', rows }],
  };
}

export function createComparisonDocument(
  comparison: Comparison | GroupedComparison,
  options: TextOptions,
): ReportDocument {
  const whole = 'groups' in comparison ? comparison.overall : comparison;
  const groups = 'groups' in comparison ? comparison.groups : [];
  const notation = createNotation(options, (whole ?? groups[0].comparison).confidence !== undefined);
  const { strings } = notation;
  const tables = [
    ...(whole ? listComparisonTables(whole, options, notation) : []),
    ...('groups' in comparison ? [createGroupTable(comparison, options, notation)] : []),
  ];
  const notes = whole
    ? [...listRunNotes(whole.base, strings.base), ...listRunNotes(whole.next, strings.next), ...listTestNotes(whole)]
    : groups.flatMap((group) => listTestNotes(group.comparison).map((note) => `${group.name}, ${note}`));
  return createDocument({ title: strings.comparison, tables, notes }, options, notation);
}

/**
 * Writes how each class's metrics changed, worst first, and then the overall ones.
 * @param comparison What `compareMatrices` gave.
 * @param options The format, and what to show.
 * @returns The text, which ends in a line break.
 * @throws ConfmatError if `metrics` names one that the comparison lacks.
 * @example
 * formatComparison(compareMatrices(base, next), { format: 'markdown' });
 */
export function formatComparison(comparison: Comparison | GroupedComparison, options: TextOptions = {}): string {
  validateOptions(options, TEXT_OPTIONS);
  checkComparison(comparison);
  const { format = 'table' } = options;
  return format === 'json'
    ? writeJson(comparison, options)
    : writeDocument(createComparisonDocument(comparison, options), format);
}

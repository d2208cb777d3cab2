import type * as Papa from 'papaparse';
import { escapeControlCharacters } from '../../core/format-value.js';
import { type Cell, getFullHeading, listBlocks, type ReportDocument, type TableBlock } from '../document.js';
import { getStrings, type Strings } from '../phrases.js';

/** What a spreadsheet would evaluate gets a leading apostrophe. A negative number does not. */
const FORMULA = /^(?!-[\d.]+(e[+-]\d+)?$)(\s*[=+\-@]|[\t\r])/;

/** A table as fields, with the kind of each row. */
interface Records {
  header: string[];
  rows: { kind: string; fields: string[] }[];
}

export function writeCsvRows(rows: readonly (readonly unknown[])[]): string {
  const text = (require('papaparse') as typeof Papa).unparse(rows as unknown[][], {
    newline: '\n',
    escapeFormulae: FORMULA,
  });
  return `${text.replace(/[^\n\t]+/g, escapeControlCharacters)}\n`;
}

/** An interval takes two more columns, and a standard deviation one more row. */
function toRecords({ columns, rows }: TableBlock, strings: Strings): Records {
  const hasInterval = columns.map((_, k) => rows.some(({ cells }) => cells[k].interval));
  const listFields = (cells: readonly Cell[]): string[] =>
    cells.flatMap(({ text, interval = ['', ''] }, k) => (hasInterval[k] ? [text, ...interval] : text));
  return {
    header: columns
      .map(getFullHeading)
      .flatMap((heading, k) => (hasInterval[k] ? [heading, `${heading} low`, `${heading} high`] : heading)),
    rows: rows.flatMap(({ kind, cells }) => {
      if (!cells.some(({ deviation }) => deviation !== undefined)) return { kind, fields: listFields(cells) };
      const [{ text: name }, ...values] = cells;
      const prefix = name === strings.mean ? '' : `${name}, `;
      const deviations = values.map(({ deviation = '' }) => ({ text: deviation }));
      return [
        { kind, fields: listFields([{ text: `${prefix}mean` }, ...values]) },
        { kind, fields: listFields([{ text: `${prefix}std` }, ...deviations]) },
      ];
    }),
  };
}

function listRemarkRecords({ title, subject, blocks, locale }: ReportDocument): Records[] {
  const strings = getStrings(locale);
  const [verdict] = listBlocks(blocks, 'verdict');
  const gates = (verdict?.gates ?? []).map(({ gate, status, message, value, limit }) => ({
    kind: 'gate',
    fields: [gate, strings[status], message, value, limit],
  }));
  const remarks = [
    { kind: 'verdict', fields: [verdict?.headline ?? ''] },
    { kind: 'title', fields: [title ?? ''] },
    { kind: 'runs', fields: [subject] },
    ...listBlocks(blocks, 'note').map(({ level, text }) => ({ kind: level, fields: [text] })),
  ];
  return [
    { header: [strings.gate, strings.result, strings.detail, strings.value, strings.limit], rows: gates },
    { header: [''], rows: remarks.filter(({ fields }) => fields[0]) },
  ].filter(({ rows }) => rows.length > 0);
}

/** Duplicate headings of one table stay separate columns. */
function listColumnKeys(header: readonly string[]): string[] {
  const counts = new Map<string, number>();
  return header.slice(1).map((heading) => {
    counts.set(heading, (counts.get(heading) ?? 0) + 1);
    return `${counts.get(heading)} ${heading}`;
  });
}

/** One matrix is bare, so that it reads back. Several have a column for their group. */
function writeMatrices(tables: readonly TableBlock[], records: readonly Records[]): string {
  const addGroup = (fields: string[], group: string): string[] =>
    tables.length > 1 ? fields.toSpliced(1, 0, group) : fields;
  return writeCsvRows([
    addGroup(records[0].header, 'group'),
    ...records.flatMap(({ rows }, i) => rows.map(({ fields }) => addGroup(fields, tables[i].title))),
  ]);
}

/** One rectangle: several tables share their first column, and get one for the kind of each row. */
export function writeCsv(document: ReportDocument): string {
  const tables = listBlocks(document.blocks, 'table');
  const tableRecords = tables.map((table) => toRecords(table, getStrings(document.locale)));
  if (tables[0]?.section === 'matrix') return writeMatrices(tables, tableRecords);
  const records = [...tableRecords, ...listRemarkRecords(document)];
  if (records.length === 1) return writeCsvRows([records[0].header, ...records[0].rows.map(({ fields }) => fields)]);
  const keys = [...new Set(records.flatMap(({ header }) => listColumnKeys(header)))];
  const merged = records.flatMap(({ header, rows }) => {
    const indexByKey = new Map(listColumnKeys(header).map((key, k) => [key, k + 1]));
    const indices = keys.map((key) => indexByKey.get(key) ?? -1);
    return rows.map(({ kind, fields }) => [fields[0], kind, ...indices.map((k) => fields[k] ?? '')]);
  });
  return writeCsvRows([['name', 'kind', ...keys.map((key) => key.replace(/^\d+ /, ''))], ...merged]);
}

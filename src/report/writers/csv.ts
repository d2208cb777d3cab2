import type * as Papa from 'papaparse';
import { escapeControlCharacters } from '../../core/format-value.js';
import type { ReportDocument, TextTable } from '../document.js';

/** What a spreadsheet would evaluate gets a leading apostrophe. A negative number does not. */
const FORMULA = /^(?!-[\d.]+(e[+-]\d+)?$)(\s*[=+\-@]|[\t\r])/;

export function writeCsvRows(rows: readonly (readonly unknown[])[]): string {
  const text = (require('papaparse') as typeof Papa).unparse(rows as unknown[][], {
    newline: '\n',
    escapeFormulae: FORMULA,
  });
  return `${text.replace(/[^\n\t]+/g, escapeControlCharacters)}\n`;
}

/** One rectangle: several tables share their first column, and get one for the kind of each row. */
export function writeCsv({ tables: metricTables, verdict, notes, warnings }: ReportDocument): string {
  const remarks = Object.entries({ verdict: verdict ? [verdict.headline] : [], note: notes, warning: warnings }).map(
    ([kind, texts]) => ({ kind, rows: texts.map((text) => [text]) }),
  );
  const tables: TextTable[] = [...metricTables, ...(verdict ? [verdict.table] : [])];
  if (remarks.some(({ rows }) => rows.length > 0)) tables.push({ header: [''], textColumns: 1, sections: remarks });
  if (tables.length === 1) return writeCsvRows([tables[0].header, ...tables[0].sections.flatMap(({ rows }) => rows)]);
  const headings = [...new Set(tables.flatMap(({ header }) => header.slice(1)))];
  const merged = tables.flatMap(({ header, sections }) =>
    sections.flatMap(({ kind = '', rows }) =>
      rows.map((row) => [row[0], kind, ...headings.map((heading) => row[header.indexOf(heading)] ?? '')]),
    ),
  );
  return writeCsvRows([['name', 'kind', ...headings], ...merged]);
}

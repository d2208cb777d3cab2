import type { ReportDocument, TextTable } from '../document.js';
import { alignTable, listRemarks, toSingleLine } from './align.js';

function joinLines(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}

function writeTable(table: TextTable): string {
  const { header, sections } = alignTable(table, toSingleLine);
  const writeRows = (rows: string[][]): string => joinLines(rows.map((row) => row.join('  ').trimEnd()));
  return writeRows([header]) + sections.map(writeRows).join('\n');
}

export function writeTerminal(document: ReportDocument): string {
  const { tables, verdict } = document;
  const blocks = [
    ...tables.map(writeTable),
    joinLines(listRemarks(document).map(toSingleLine)),
    verdict && `${writeTable(verdict.table)}\n${verdict.headline}\n`,
  ];
  return blocks.filter(Boolean).join('\n');
}

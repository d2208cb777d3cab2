import type { ReportDocument, TextTable } from '../document.js';
import { alignTable, listRemarks, toSingleLine } from './align.js';

/** GitHub discards a step summary over 1 MiB. This leaves room for a second document in the same step. */
const MAX_BYTES = 500_000;

function escapeMarkdown(text: string): string {
  return toSingleLine(text).replace(/[\\`*_[\]<>|&~$:@#]|(?<=www)\./gi, '\\$&');
}

function listTableLines(table: TextTable): string[] {
  const { header, sections, widths } = alignTable(table, escapeMarkdown, (text, isBold) =>
    isBold ? `**${text}**` : text,
  );
  const rule = widths.map((width, k) =>
    k < table.textColumns ? '-'.repeat(width || 1) : `${'-'.repeat(Math.max(1, width - 1))}:`,
  );
  return [header, rule, ...sections.flat()].map((row) => `| ${row.join(' | ')} |\n`);
}

/** As many lines as fit in `maxBytes`, and a note of the rest. */
function truncateLines(lines: readonly string[], maxBytes: number): string {
  let byteCount = 0;
  const kept = lines.filter((line) => {
    byteCount += Buffer.byteLength(line);
    return byteCount <= maxBytes;
  });
  return (
    kept.join('') +
    (kept.length < lines.length
      ? `\n${lines.length - kept.length} more lines are left out; write JSON or CSV for all.\n`
      : '')
  );
}

/** The verdict comes first. Each block ends in a blank line, so that appended text does not join the last table. */
export function writeMarkdown(document: ReportDocument): string {
  const { tables, verdict } = document;
  const blocks = [
    ...(verdict ? [[`## ${verdict.passed ? '✅' : '❌'} ${verdict.headline}\n`], listTableLines(verdict.table)] : []),
    ...tables.map(listTableLines),
    listRemarks(document).map((remark) => `- ${escapeMarkdown(remark)}\n`),
  ].filter(({ length }) => length > 0);
  const sizes = blocks.map((lines) => lines.reduce((total, line) => total + Buffer.byteLength(line), 0));
  const fits = sizes.reduce((total, size) => total + size, 0) <= MAX_BYTES;
  const smallSizes = sizes.filter((size) => size <= MAX_BYTES / blocks.length);
  const share = fits
    ? MAX_BYTES
    : (MAX_BYTES - smallSizes.reduce((total, size) => total + size, 0)) / (blocks.length - smallSizes.length);
  return blocks.map((lines) => `${truncateLines(lines, share)}\n`).join('');
}

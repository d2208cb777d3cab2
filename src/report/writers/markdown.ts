import { formatInteger } from '../../core/format-value.js';
import { translate } from '../../core/locale.js';
import {
  type Block,
  type GateLine,
  getFullHeading,
  listBlocks,
  type ReportDocument,
  type TableBlock,
} from '../document.js';
import { getStrings, type Strings } from '../phrases.js';
import { formatNote, formatSuffix, measureColumns, padText, toSingleLine } from './align.js';

/** A pull-request comment holds 65,536 characters. The rest is for the caller's own text, such as a marker. */
const MAX_LENGTH = 64_000;
/** For the line that counts the omitted rows. */
const OMISSION_LENGTH = 100;
/** A table with more rows is collapsed. */
const MAX_OPEN_ROWS = 30;
const ICONS = { failed: '❌', inconclusive: '⚠️', passed: '✅' };

/** Lines that can be omitted, between text that cannot. */
interface Part {
  opening: string;
  lines: { text: string; rank: number }[];
  closing: string;
}

function escapeMarkdown(text: string): string {
  return toSingleLine(text).replace(/[\\`*_[\]<>|&~$@#]|:(?! )|(?<=www)\./gi, '\\$&');
}

/** Markdown is not parsed inside `<summary>`. */
function escapeSummary(text: string): string {
  return toSingleLine(text).replace(/[&<>@#:]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function createTextPart(text: string): Part {
  return { opening: `${text}\n`, lines: [], closing: '' };
}

function createTablePart(table: TableBlock, isPadded: boolean): Part {
  const { columns, rows } = table;
  const grid = [
    columns.map((column) => escapeMarkdown(getFullHeading(column))),
    ...rows.map(({ cells }) =>
      cells.map((cell, k) => {
        if (columns[k].isText) return escapeMarkdown(cell.text);
        return (cell.isBest ? `**${cell.text}**` : cell.text) + formatSuffix(cell);
      }),
    ),
  ];
  const widths = isPadded ? measureColumns(grid) : columns.map(() => 0);
  const rule = widths.map((width, k) =>
    columns[k].isText ? '-'.repeat(width || 1) : `${'-'.repeat(Math.max(1, width - 1))}:`,
  );
  const [header, ruleLine, ...body] = grid
    .toSpliced(1, 0, rule)
    .map(
      (row) => `| ${row.map((text, k) => (isPadded ? padText(text, widths[k], columns[k]) : text)).join(' | ')} |\n`,
    );
  const lines = body.map((text, i) => ({
    text,
    rank: (rows[i].rank ?? i) - (rows[i].hasFailedGate ? rows.length : 0),
  }));
  const title = table.needsTitle ? `**${escapeMarkdown(table.title)}**\n\n` : '';
  if (!table.isFolded) return { opening: title + header + ruleLine, lines, closing: '' };
  const summary = `<details><summary>${escapeSummary(table.title)}</summary>\n\n`;
  return { opening: summary + header + ruleLine, lines, closing: '\n</details>\n' };
}

function createGateTable(gates: readonly GateLine[], title: string, isFolded: boolean, strings: Strings): TableBlock {
  const hasShortfall = gates.some(({ shortfall }) => shortfall);
  return {
    kind: 'table',
    section: 'summary',
    title: `${title} (${formatInteger(gates.length)})`,
    isFolded,
    columns: [
      { heading: strings.gate, isText: true },
      ...[strings.value, strings.limit, ...(hasShortfall ? [strings.shortfall] : [])].map((heading) => ({ heading })),
      { heading: strings.detail, isText: true },
    ],
    rows: gates.map(({ status, subject, value, relation, limit, shortfall, message }) => ({
      kind: 'gate',
      cells: [
        { text: `${ICONS[status]} ${subject}` },
        { text: value },
        { text: `${relation} ${limit}` },
        ...(hasShortfall ? [{ text: shortfall, isBest: status === 'failed' && shortfall !== '' }] : []),
        { text: message },
      ],
    })),
  };
}

function listGateTables(gates: readonly GateLine[], strings: Strings): TableBlock[] {
  const unmet = gates.filter(({ status }) => status !== 'passed');
  return [
    createGateTable(unmet.slice(0, MAX_OPEN_ROWS), '', false, strings),
    createGateTable(unmet.slice(MAX_OPEN_ROWS), strings.moreGates, true, strings),
    createGateTable(gates.slice(unmet.length), strings.passedGates, true, strings),
  ].filter(({ rows }) => rows.length > 0);
}

function listParts({ title, heading, subject, blocks, locale }: ReportDocument, isPadded: boolean): Part[] {
  const strings = getStrings(locale);
  const [verdict] = listBlocks(blocks, 'verdict');
  const headings = [
    verdict && `${ICONS[verdict.status]} ${verdict.headline}`,
    title && escapeMarkdown(title),
    subject && heading + strings.colon + escapeMarkdown(subject),
  ].filter(Boolean);
  const hasSeveralTables = listBlocks(blocks, 'table').length > 1;
  const listBlockParts = (block: Block): Part[] => {
    if (block.kind === 'verdict')
      return listGateTables(block.gates, strings).map((table) => createTablePart(table, false));
    if (block.kind === 'figure')
      return [createTextPart(`${block.isDownload ? '' : '!'}[${escapeMarkdown(block.description)}](${block.url})`)];
    if (block.kind !== 'table') return [];
    const isFolded = block.isFolded || (hasSeveralTables && block.rows.length > MAX_OPEN_ROWS);
    return [createTablePart({ ...block, isFolded }, isPadded)];
  };
  const notes = listBlocks(blocks, 'note').map((note, rank) => ({
    text: `- ${escapeMarkdown(formatNote(note, strings))}\n`,
    rank,
  }));
  return [
    ...headings.map((text, i) => createTextPart(i === 0 ? `## ${text}` : `**${text}**`)),
    ...blocks.flatMap(listBlockParts),
    ...(notes.length > 0 ? [{ opening: '', lines: notes, closing: '' }] : []),
  ];
}

function measurePart({ opening, lines, closing }: Part): number {
  return lines.reduce((total, { text }) => total + text.length, opening.length + closing.length + 1);
}

/** The largest length of a part at which all parts together fit. Shorter parts leave their share to the others. */
function computePartLimit(parts: readonly Part[]): number {
  let remaining = MAX_LENGTH;
  for (const [i, length] of parts
    .map(measurePart)
    .sort((a, b) => a - b)
    .entries()) {
    const share = remaining / (parts.length - i);
    if (length > share) return share;
    remaining -= length;
  }
  return Infinity;
}

function writePart(part: Part, maxLength: number, { locale }: ReportDocument): string {
  const { opening, lines, closing } = part;
  const joinLines = (kept: Part['lines']): string => kept.map(({ text }) => text).join('');
  if (measurePart(part) <= maxLength) return `${opening}${joinLines(lines)}${closing}\n`;
  let length = opening.length + closing.length + OMISSION_LENGTH;
  const kept = new Set(
    lines
      .toSorted((a, b) => a.rank - b.rank)
      .filter(({ text }) => {
        length += text.length;
        return length <= maxLength;
      }),
  );
  const count = formatInteger(lines.length - kept.size);
  const omission = translate(
    [
      `${count} more lines are left out; write JSON or CSV for all.`,
      `另有 ${count} 行未列出；完整内容见 JSON 或 CSV。`,
    ],
    locale,
  );
  if (kept.size === 0) return `${omission}\n\n`;
  return `${opening}${joinLines(lines.filter((line) => kept.has(line)))}\n${omission}\n${closing}\n`;
}

/** The verdict comes first. Each part ends in a blank line, so that appended text does not join the last table. */
export function writeMarkdown(document: ReportDocument): string {
  const padded = listParts(document, true);
  const parts = computePartLimit(padded) === Infinity ? padded : listParts(document, false);
  const maxLength = computePartLimit(parts);
  const text = parts.map((part) => writePart(part, maxLength, document)).join('');
  // With very many tables, even the lines that count the omitted rows do not fit.
  return text.length <= MAX_LENGTH ? text : `${text.slice(0, text.lastIndexOf('\n\n', MAX_LENGTH - 5))}\n\n…\n\n`;
}

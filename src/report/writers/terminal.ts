import { styleText } from 'node:util';
import { listColumnGroups, splitTable } from '../blocks/reshape-table.js';
import { type Cell, listBlocks, type ReportDocument, type TableBlock, type VerdictBlock } from '../document.js';
import { getStrings, type Strings } from '../phrases.js';
import type { OutputOptions } from '../text-options.js';
import {
  formatNote,
  formatSuffix,
  measureColumns,
  measureWidth,
  padText,
  startsRowKind,
  toSingleLine,
} from './align.js';
import { truncateText, wrapText } from './wrap-text.js';

type Style = Parameters<typeof styleText>[0];

interface Terminal {
  width: number;
  strings: Strings;
  paint(style: Style | undefined, text: string): string;
}

const DEFAULT_WIDTH = 100;
const MIN_WIDTH = 20;
const MIN_TEXT_WIDTH = 8;
const GAP = '  ';
/** More passed gates than this are counted, not listed. */
const MAX_PASSED_GATES = 10;
const COLORS = { failed: 'red', inconclusive: 'yellow', passed: 'green', worse: 'red', better: 'green' } as const;

/** A CI runner obeys a line that starts with `::`, or that has `##[`. A label must not become such a command. */
function escapeCommands(line: string): string {
  return line.replace(/^(\s*)::/, '$1: :').replaceAll('##[', '## [');
}

function toPlainText(text: string): string {
  return escapeCommands(toSingleLine(text));
}

/** Lines after the first are indented. */
function wrapItem(text: string, { width }: Terminal): string[] {
  return wrapText(toPlainText(text), width - GAP.length - 1).map((line, i) =>
    i > 0 ? GAP + escapeCommands(line) : line,
  );
}

/** Each cell as one text, with values aligned whether or not they have an interval. */
function flattenCells(table: TableBlock): TableBlock {
  const suffixWidths = table.columns.map((_, k) =>
    table.rows.reduce((max, { cells }) => Math.max(max, formatSuffix(cells[k]).length), 0),
  );
  const flatten = (cell: Cell, k: number): Cell => {
    if (table.columns[k].isText) return { ...cell, text: toPlainText(cell.text) };
    return suffixWidths[k] === 0 ? cell : { ...cell, text: cell.text + formatSuffix(cell).padEnd(suffixWidths[k]) };
  };
  return {
    ...table,
    columns: table.columns.map((column) => ({
      ...column,
      heading: toPlainText(column.heading),
      group: column.group && toPlainText(column.group),
    })),
    rows: table.rows.map((row) => ({ ...row, cells: row.cells.map(flatten) })),
  };
}

function measureTable({ columns, rows }: TableBlock): number[] {
  const widths = measureColumns([
    columns.map(({ heading }) => heading),
    ...rows.map(({ cells }) => cells.map(({ text }) => text)),
  ]);
  for (const group of listColumnGroups(columns)) {
    const span = group.reduce((total, k) => total + widths[k] + GAP.length, -GAP.length);
    widths[group[0]] += Math.max(0, measureWidth(columns[group[0]].group ?? '') - span);
  }
  return widths;
}

/** In a table that is too wide, no text takes more than a third of the width. */
function truncateCells(table: TableBlock, width: number): TableBlock {
  const maxWidth = Math.max(MIN_TEXT_WIDTH, Math.floor(width / 3));
  const truncate = (cell: Cell, k: number): Cell =>
    table.columns[k].isText ? { ...cell, text: truncateText(cell.text, maxWidth) } : cell;
  return {
    ...table,
    columns: table.columns.map((column, k) => ({
      ...column,
      heading: truncateText(column.heading, k === 0 ? maxWidth : width - maxWidth - GAP.length),
      group: column.group && truncateText(column.group, width - maxWidth - GAP.length),
    })),
    rows: table.rows.map((row) => ({ ...row, cells: row.cells.map(truncate) })),
  };
}

function listBandLines(table: TableBlock, widths: readonly number[], { paint }: Terminal): string[] {
  const { columns, rows } = table;
  const groupHeadings = listColumnGroups(columns).map((group) => {
    const span = group.reduce((total, k) => total + widths[k] + GAP.length, -GAP.length);
    const text = columns[group[0]].group;
    if (text === undefined) return ' '.repeat(span);
    return measureWidth(text) + 1 < span
      ? `${text} ${'-'.repeat(span - measureWidth(text) - 1)}`
      : padText(text, span, { isText: true });
  });
  const header = [
    [' '.repeat(widths[0]), ...groupHeadings],
    columns.map((column, k) => padText(column.heading, widths[k], column)),
  ].map((texts) => texts.join(GAP).trimEnd());
  const body = rows.flatMap(({ cells, hasFailedGate }, i) => {
    const texts = cells.map(({ text, tone, isBest }, k) => {
      const padded = padText(text, widths[k], columns[k]);
      if (k === 0) return paint(hasFailedGate ? 'red' : undefined, padded);
      return paint(isBest ? 'bold' : tone && COLORS[tone], k === cells.length - 1 ? padded.trimEnd() : padded);
    });
    return [...(startsRowKind(rows, i) ? [''] : []), texts.join(GAP).trimEnd()];
  });
  return [...header.filter(Boolean).map((line) => paint('bold', line)), ...body];
}

/** A table that is too wide is split into bands of columns. */
function listTableParagraphs(table: TableBlock, terminal: Terminal): string[][] {
  const flat = flattenCells(table);
  const naturalWidths = measureTable(flat);
  if (naturalWidths.reduce((total, width) => total + GAP.length + width) <= terminal.width)
    return [listBandLines(flat, naturalWidths, terminal)];
  const fitted = truncateCells(flat, terminal.width);
  const widths = measureTable(fitted).map((width) => width + GAP.length);
  return splitTable(fitted, widths, terminal.width + GAP.length).map((band) =>
    listBandLines(band, measureTable(band), terminal),
  );
}

function listVerdictLines({ status, headline, gates }: VerdictBlock, terminal: Terminal): string[] {
  const { strings, paint } = terminal;
  const listsPassed = gates.filter((gate) => gate.status === 'passed').length <= MAX_PASSED_GATES;
  const gateLines = gates
    .filter((gate) => listsPassed || gate.status !== 'passed')
    .flatMap((gate) => {
      const word = strings[gate.status];
      const [first, ...rest] = wrapItem(word + strings.colon + gate.message, terminal);
      return [paint(COLORS[gate.status], word) + first.slice(word.length), ...rest];
    });
  return [...wrapItem(headline, terminal).map((line) => paint(['bold', COLORS[status]], line)), ...gateLines];
}

/** The verdict, the names of the runs, the tables and the notes, within `terminalWidth`. */
export function writeTerminal(document: ReportDocument, { terminalWidth, color }: OutputOptions = {}): string {
  const { title, heading, subject, blocks } = document;
  const strings = getStrings(document.locale);
  const terminal: Terminal = {
    width: Math.max(MIN_WIDTH, terminalWidth ?? DEFAULT_WIDTH),
    strings,
    paint: (style, text) => (color && style ? styleText(style, text, { validateStream: false }) : text),
  };
  const tables = listBlocks(blocks, 'table');
  const tableParagraphs = tables.flatMap((table) => {
    const [first, ...rest] = listTableParagraphs(table, terminal);
    return [table.needsTitle ? [...wrapItem(table.title, terminal), ...first] : first, ...rest];
  });
  const headingLines = [
    ...(title ? [truncateText(toPlainText(title), terminal.width)] : []),
    ...(title || subject ? wrapItem(subject ? heading + strings.colon + subject : heading, terminal) : []),
  ];
  const paragraphs = [
    ...listBlocks(blocks, 'verdict').map((verdict) => listVerdictLines(verdict, terminal)),
    headingLines.map((line) => terminal.paint('bold', line)),
    ...tableParagraphs,
    listBlocks(blocks, 'note').flatMap((note) =>
      wrapItem(formatNote(note, strings), terminal).map((line) =>
        terminal.paint(note.level === 'warning' ? 'yellow' : 'dim', line),
      ),
    ),
  ];
  return paragraphs
    .filter(({ length }) => length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}

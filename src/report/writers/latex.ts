import { listColumnGroups, splitTable } from '../blocks/reshape-table.js';
import { type Cell, listBlocks, type ReportDocument, type TableBlock } from '../document.js';
import { getStrings } from '../phrases.js';
import {
  formatNote,
  formatSuffix,
  measureColumns,
  measureWidth,
  padText,
  startsRowKind,
  toSingleLine,
} from './align.js';
import { escapeLatex } from './escape-latex.js';

// In points, for the article class at 10 points, whose text is the narrowest of the common one-column layouts.
const TEXT_WIDTH = 345;
const COLUMN_GAP = 12;
/** `\scriptsize` glyphs are wider than their 7 points suggest. */
const SCRIPT_SCALE = 0.83;
const BOLD_SCALE = 1.15;

/** An upper estimate for Computer Modern, in points. */
function estimateWidth(text: string): number {
  const countMatches = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return (
    5 * measureWidth(text) -
    1.6 * countMatches(/[ .,:[\]il]/g) +
    3 * countMatches(/[A-Z%±<+mw-]/g) +
    0.6 * countMatches(/[bdhknpquvxy]/g)
  );
}

function estimateCellWidth(cell: Cell, isStacked: boolean): number {
  const value = estimateWidth(cell.text) * (cell.isBest ? BOLD_SCALE : 1);
  const suffix = estimateWidth(formatSuffix(cell));
  return isStacked && cell.interval ? Math.max(value, SCRIPT_SCALE * suffix) : value + suffix;
}

function estimateColumnWidths({ columns, rows }: TableBlock, isStacked: boolean): number[] {
  const widths = columns.map(
    ({ heading }, k) =>
      COLUMN_GAP +
      rows.reduce((max, { cells }) => Math.max(max, estimateCellWidth(cells[k], isStacked)), estimateWidth(heading)),
  );
  for (const group of listColumnGroups(columns)) {
    const span = group.reduce((total, k) => total + widths[k], -COLUMN_GAP);
    widths[group[0]] += Math.max(0, estimateWidth(columns[group[0]].group ?? '') - span);
  }
  return widths;
}

function formatNumbers(text: string): string {
  return text.replace(/-(?=\d)|</g, '$$$&$$').replace('±', () => '$\\pm$');
}

function writeCell(cell: Cell, isStacked: boolean): string {
  const value = formatNumbers(cell.text);
  const suffix = isStacked && cell.interval ? '' : formatNumbers(formatSuffix(cell));
  return (cell.isBest ? `\\textbf{${value}}` : value) + suffix;
}

function writeGroupHeadings({ columns }: TableBlock): string {
  const groups = listColumnGroups(columns);
  const named = groups.filter(([k]) => columns[k].group !== undefined);
  if (named.length === 0) return '';
  const headings = groups.map(
    ({ 0: k, length }) => `\\multicolumn{${length}}{c}{${escapeLatex(columns[k].group ?? '')}}`,
  );
  const rules = named.map(({ 0: k, length }) => `\\cmidrule(lr){${k + 1}-${k + length}}`);
  return ` & ${headings.join(' & ')} \\\\\n${rules.join(' ')}\n`;
}

/** The heading and rows of one band of columns. With `isStacked`, intervals have a row below their values. */
function writeBand(table: TableBlock, isStacked: boolean): string {
  const { columns, rows } = table;
  const header = columns.map(({ heading }) => escapeLatex(heading));
  const rowGrids = rows.map(({ cells }) => {
    const values = cells.map((cell, k) => (columns[k].isText ? escapeLatex(cell.text) : writeCell(cell, isStacked)));
    if (!isStacked || !cells.some(({ interval }) => interval)) return [values];
    return [values, cells.map((cell) => (cell.interval ? `{\\scriptsize${formatNumbers(formatSuffix(cell))}}` : ''))];
  });
  const widths = measureColumns([header, ...rowGrids.flat()]);
  const writeRow = (texts: string[]): string =>
    `${texts.map((text, k) => padText(text, widths[k], columns[k])).join(' & ')} \\\\\n`;
  const body = rowGrids.map((grid, i) => (startsRowKind(rows, i) ? '\\midrule\n' : '') + grid.map(writeRow).join(''));
  return `${writeGroupHeadings(table)}${writeRow(header)}\\midrule\n${body.join('')}`;
}

/** To fit the page, intervals move below their values, and then the columns are split into bands. A matrix stays whole. */
function writeTable(table: TableBlock, title: string | undefined): string {
  const isTooWide = estimateColumnWidths(table, false).reduce((total, width) => total + width) > TEXT_WIDTH;
  const isReshaped = isTooWide && table.section !== 'matrix';
  const bands = isReshaped ? splitTable(table, estimateColumnWidths(table, true), TEXT_WIDTH) : [table];
  const tabulars = bands.map((band, i) => {
    const alignment = band.columns.map(({ isText }) => (isText ? 'l' : 'r')).join('');
    const titleRow = title && i === 0 ? `\\multicolumn{${alignment.length}}{c}{${escapeLatex(title)}} \\\\\n` : '';
    return `\\begin{tabular}{${alignment}}\n${titleRow}\\toprule\n${writeBand(band, isReshaped)}\\bottomrule\n\\end{tabular}\n`;
  });
  return tabulars.join('\n\\medskip\n');
}

/** The verdict and the notes are comments, so that the file can be `\input` into a table environment. */
export function writeLatex({ title, heading, subject, blocks, locale }: ReportDocument): string {
  const strings = getStrings(locale);
  const comments = [
    ...listBlocks(blocks, 'verdict').flatMap(({ headline, gates }) => [
      headline,
      ...gates.map(({ message }) => message),
    ]),
    ...(subject ? [heading + strings.colon + subject] : []),
    ...listBlocks(blocks, 'note').map((note) => formatNote(note, strings)),
  ];
  const tables = listBlocks(blocks, 'table').map((table, i) => {
    const titles = [i === 0 && title, table.needsTitle && table.title].filter(Boolean);
    return writeTable(table, titles.join(strings.colon));
  });
  // TeX reads ^^M as a line end, even in a comment.
  const commentLines = comments.map((comment) => `% ${toSingleLine(comment).replace(/\^(?=\^)/g, '^ ')}\n`);
  return commentLines.join('') + tables.join('\n\\medskip\n');
}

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
/** Of `\scriptsize`, whose glyphs are wider than their 7 points suggest. */
const INTERVAL_SCALE = 0.8;
const BOLD_SCALE = 1.15;

interface Density {
  /** The font's widths relative to those at 10 points. */
  scale: number;
  columnGap: number;
  /** Whether intervals have a row below their values. */
  isStacked: boolean;
}

const NORMAL: Density = { scale: 1, columnGap: 12, isStacked: false };
const COMPACT: Density = { scale: 0.85, columnGap: 6, isStacked: false };
const STACKED: Density = { ...COMPACT, isStacked: true };
const COMPACT_COMMANDS = '\\footnotesize\\setlength{\\tabcolsep}{3pt}';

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

function estimateCellWidth(cell: Cell, { scale, isStacked }: Density): number {
  const value = scale * estimateWidth(cell.text) * (cell.isBest ? BOLD_SCALE : 1);
  const suffix = estimateWidth(formatSuffix(cell));
  return isStacked && cell.interval ? Math.max(value, INTERVAL_SCALE * suffix) : value + scale * suffix;
}

function estimateColumnWidths({ columns, rows }: TableBlock, density: Density): number[] {
  const { scale, columnGap } = density;
  const widths = columns.map(
    ({ heading }, k) =>
      columnGap +
      rows.reduce(
        (max, { cells }) => Math.max(max, estimateCellWidth(cells[k], density)),
        scale * estimateWidth(heading),
      ),
  );
  for (const group of listColumnGroups(columns)) {
    const span = group.reduce((total, k) => total + widths[k], -columnGap);
    widths[group[0]] += Math.max(0, scale * estimateWidth(columns[group[0]].group ?? '') - span);
  }
  return widths;
}

function formatNumbers(text: string): string {
  return text.replace(/-(?=\d)|</g, '$$$&$$').replace('±', () => '$\\pm$');
}

/** @param sibling A cell of the column that has an interval. A metric without one is aligned with its value. */
function writeCell(cell: Cell, sibling: Cell | undefined, isStacked: boolean): string {
  const value = formatNumbers(cell.text);
  let suffix = isStacked && cell.interval ? '' : formatNumbers(formatSuffix(cell));
  if (sibling && !cell.interval && !isStacked && cell.text.includes('.'))
    suffix = `\\hphantom{${formatNumbers(formatSuffix(sibling))}}`;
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
  const siblings = columns.map((_, k) => rows.find(({ cells }) => cells[k].interval)?.cells[k]);
  const rowGrids = rows.map(({ cells }) => {
    const values = cells.map((cell, k) =>
      columns[k].isText ? escapeLatex(cell.text) : writeCell(cell, siblings[k], isStacked),
    );
    if (!isStacked || !cells.some(({ interval }) => interval)) return [values];
    return [values, cells.map((cell) => (cell.interval ? `{\\scriptsize${formatNumbers(formatSuffix(cell))}}` : ''))];
  });
  const widths = measureColumns([header, ...rowGrids.flat()]);
  const writeRow = (texts: string[]): string =>
    `${texts.map((text, k) => padText(text, widths[k], columns[k])).join(' & ')} \\\\\n`;
  const body = rowGrids.map((grid, i) => (startsRowKind(rows, i) ? '\\midrule\n' : '') + grid.map(writeRow).join(''));
  return `${writeGroupHeadings(table)}${writeRow(header)}\\midrule\n${body.join('')}`;
}

/**
 * To fit the page, a table gets smaller type, then its intervals below their values, and last its columns in bands.
 * A matrix is left as it is.
 */
function writeTable(table: TableBlock, title: string | undefined): string {
  const fitsPage = (candidate: Density): boolean =>
    table.section === 'matrix' ||
    estimateColumnWidths(table, candidate).reduce((total, width) => total + width) <= TEXT_WIDTH;
  const density = [NORMAL, COMPACT].find(fitsPage) ?? STACKED;
  const bands = fitsPage(density) ? [table] : splitTable(table, estimateColumnWidths(table, density), TEXT_WIDTH);
  const tabulars = bands.map((band, i) => {
    const alignment = band.columns.map(({ isText }) => (isText ? 'l' : 'r')).join('');
    const titleRow = title && i === 0 ? `\\multicolumn{${alignment.length}}{c}{${escapeLatex(title)}} \\\\\n` : '';
    return `\\begin{tabular}{${alignment}}\n${titleRow}\\toprule\n${writeBand(band, density.isStacked)}\\bottomrule\n\\end{tabular}\n`;
  });
  const text = tabulars.join('\n\\medskip\n');
  return density === NORMAL ? text : `{${COMPACT_COMMANDS}%\n${text}}\n`;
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

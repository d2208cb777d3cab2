import { escapeXml } from '../../core/format-value.js';
import { listColumnGroups, splitTable } from '../blocks/reshape-table.js';
import type { Cell, Detail, Row, RowsBlock, TableBlock } from '../document.js';
import { measureWidth, startsRowKind, toSingleLine } from '../writers/align.js';

// Large reports have tens of thousands of cells, so the end tags that HTML makes optional are omitted.

/** Registers a panel, and returns its id. */
export type AddPanel = (detail: Detail) => string;

// In em, as upper estimates for common system fonts.
const CHARACTER_WIDTH = 0.66;
const SMALL_SCALE = 0.76;
const CELL_PADDING = 1.4;
/** Of the page on a desktop. */
const MAX_TABLE_WIDTH = 84;
/** Longer text wraps. */
const MAX_UNWRAPPED_LENGTH = 20;
/** A matrix whose headings have more characters in total has them vertical. */
const MAX_HORIZONTAL_LENGTH = 45;

export function escapeHtml(text: string): string {
  return escapeXml(toSingleLine(text));
}

/** What is set in small type below a value. */
export function getSecondLine({ interval, annotation }: Cell): string {
  return interval ? `[${interval.join(', ')}]` : (annotation ?? '');
}

function getFirstLine({ text, deviation }: Cell): string {
  return deviation ? `${text} ± ${deviation}` : text;
}

function writeClasses(...names: (string | false | undefined)[]): string {
  const text = names.filter(Boolean).join(' ');
  return text && ` class="${text}"`;
}

function hasVerticalHeadings({ section, columns }: TableBlock): boolean {
  const lengths = columns.slice(1).map(({ heading }) => measureWidth(heading));
  const total = lengths.reduce((sum, length) => sum + length, 0);
  return section === 'matrix' && total > MAX_HORIZONTAL_LENGTH && lengths.some((length) => length > 3);
}

function estimateColumnWidths(table: TableBlock): number[] {
  const isVertical = hasVerticalHeadings(table);
  return table.columns.map(({ heading, isText }, k) => {
    const wordLength = Math.max(...heading.split(' ').map(measureWidth));
    const headingLength =
      isVertical && k > 0 ? 2 * Math.ceil(measureWidth(heading) / MAX_UNWRAPPED_LENGTH) : wordLength;
    const length = table.rows.reduce(
      (max, { cells }) =>
        Math.max(max, measureWidth(getFirstLine(cells[k])), SMALL_SCALE * getSecondLine(cells[k]).length),
      Math.min(headingLength, MAX_UNWRAPPED_LENGTH),
    );
    const padding = table.section === 'matrix' && k > 0 ? CELL_PADDING / 2 : CELL_PADDING;
    return Math.max(2.2, padding + CHARACTER_WIDTH * (isText ? Math.min(length, MAX_UNWRAPPED_LENGTH) : length));
  });
}

function hasLongWord(text: string): boolean {
  return text.split(' ').some(({ length }) => length > MAX_UNWRAPPED_LENGTH);
}

function writeRow({ cells, label, foldId, hasFailedGate }: Row, { columns }: TableBlock, addPanel: AddPanel): string {
  const cellTags = cells.map((cell, k) => {
    const secondLine = getSecondLine(cell);
    let content = escapeHtml(getFirstLine(cell));
    if (cell.isBest) content = `<b>${content}</b>`;
    if (secondLine) content += `<small> ${secondLine}</small>`;
    if (cell.detail) content = `<button popovertarget="${addPanel(cell.detail)}">${content}</button>`;
    else if (k === 0 && foldId) content = `<a href="#${foldId}">${content}</a>`;
    const wrapping = columns[k].isText && hasLongWord(cell.text) && 'anywhere';
    if (k === 0) return `<th scope="row"${writeClasses(wrapping)}>${content}`;
    const style = cell.shade === undefined ? '' : ` style="--shade:${Math.round(8 + 50 * cell.shade)}"`;
    return `<td${writeClasses(columns[k].isText && 'text', cell.tone, wrapping)}${style}>${content}`;
  });
  // The filter also finds a class by its label, where that is not its name.
  const hasOtherLabel = label !== undefined && String(label) !== cells[0].text;
  const labelAttribute = hasOtherLabel ? ` data-label="${escapeHtml(String(label))}"` : '';
  return `<tr${writeClasses(hasFailedGate && 'failed')}${labelAttribute}>${cellTags.join('')}\n`;
}

function writeHead(table: TableBlock): string {
  const { columns } = table;
  const groupTags = listColumnGroups(columns).map(
    ({ 0: k, length }) => `<th colspan="${length}" scope="colgroup">${escapeHtml(columns[k].group ?? '')}`,
  );
  const groupRow = columns.some(({ group }) => group !== undefined) ? `<tr><td>${groupTags.join('')}` : '';
  const isVertical = hasVerticalHeadings(table);
  const tags = columns.map(({ heading, isText }) => {
    const content = isVertical ? `<span>${escapeHtml(heading)}</span>` : escapeHtml(heading);
    return `<th scope="col"${writeClasses(isText && 'text', hasLongWord(heading) && 'anywhere')}>${content}`;
  });
  return `<thead>${groupRow}<tr>${tags.join('')}`;
}

function writeBand(table: TableBlock, addPanel: AddPanel): string {
  const { rows, section } = table;
  const width = Math.ceil(estimateColumnWidths(table).reduce((total, columnWidth) => total + columnWidth));
  const classes = writeClasses(section === 'matrix' ? 'matrix' : 'sortable', hasVerticalHeadings(table) && 'vertical');
  const body = rows.map((row, i) => (startsRowKind(rows, i) ? '<tbody>' : '') + writeRow(row, table, addPanel));
  const attributes = `${classes} style="--width:${width}" aria-label="${escapeHtml(table.title)}"`;
  return `<div class="scroll"><table${attributes}>${writeHead(table)}<tbody>${body.join('')}</table></div>`;
}

/** A table that is wider than a desktop is split into bands of columns. A matrix stays whole. */
export function listTableBands(table: TableBlock, addPanel: AddPanel): string[] {
  const bands = table.section === 'matrix' ? [table] : splitTable(table, estimateColumnWidths(table), MAX_TABLE_WIDTH);
  return bands.map((band) => writeBand(band, addPanel));
}

/** Where space is narrow, each column of long text has a line of its own below the other cells. */
export function writeRowsTable({ headings, rows }: RowsBlock): string {
  const isLong = headings.map((_, k) => k > 0 && rows.some((row) => row[k].length > MAX_UNWRAPPED_LENGTH));
  const writeCells = (texts: readonly string[], tag: string): string =>
    texts.map((text, k) => `<${k === 0 ? 'th' : tag}${writeClasses(isLong[k] && 'long')}>${escapeHtml(text)}`).join('');
  const shortCount = isLong.filter((value) => !value).length;
  const attributes = shortCount < headings.length ? `"rows stacked" style="--columns:${shortCount}"` : '"rows"';
  const body = rows.map((row) => `<tr>${writeCells(row, 'td')}\n`).join('');
  return `<div class="scroll"><table class=${attributes}><thead><tr>${writeCells(headings, 'th')}<tbody>${body}</table></div>`;
}

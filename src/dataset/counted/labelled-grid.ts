import { isNumberCell } from '../../core/cell.js';
import { createInputError, type SourceLocation } from '../../core/diagnostics.js';
import type { Grid } from '../../io/table.js';
import { isConventionalName } from '../schema/column-names.js';

/** A block of numbers with the names around it. */
export interface LabelledGrid {
  name: string;
  /** Text, numbers or empty cells. */
  cells: readonly ArrayLike<unknown>[];
  rowLabels?: readonly string[];
  columnLabels?: readonly string[];
  /** The names of the axes, such as "Actual". */
  rowTitle?: string;
  columnTitle?: string;
  pointMayGroup?: boolean;
  /** Whether the format has no convention for what the rows are. */
  isAxisAmbiguous?: boolean;
  /** Rows of numbers outside the block. */
  otherRows?: SourceLocation[];
  locate(row: number): SourceLocation;
}

interface Line {
  cells: string[];
  /** In the grid. */
  index: number;
}

export const EMPTY_VALUE = /^(|nan|na|n\/a|null|none|-|–|—|\.)$/i;
/** R's placeholders for rows and columns without names. */
const R_INDEX = /^\[(,\d+|\d+,)\]$/;

function hasNumericTail(cells: readonly string[]): boolean {
  const tail = cells.slice(1);
  return (
    tail.some((cell) => isNumberCell(cell) || cell === 'nan') &&
    tail.every((cell) => isNumberCell(cell) || EMPTY_VALUE.test(cell))
  );
}

function isAxisName(cell: string): boolean {
  return isConventionalName(cell, 'true') || isConventionalName(cell, 'pred');
}

/** pandas repeats the name of the column axis above each column. */
function collapseAxisName(cells: string[]): string[] {
  const name = cells.at(-1) ?? '';
  return cells.every((cell) => cell === '' || cell === name) && isAxisName(name) ? [name] : cells;
}

function isSequence(cells: readonly string[]): boolean {
  return [0, 1].some((first) => cells.every((cell, i) => cell === String(first + i)));
}

/** The width of the first run of numeric rows that is tall enough for a matrix; else that of the longest. */
function findBlockWidth(lines: readonly Line[]): number | undefined {
  const runs: { width: number; height: number }[] = [];
  for (const [i, { cells }] of lines.entries()) {
    if (!hasNumericTail(cells)) continue;
    const last = runs.at(-1);
    if (last?.width === cells.length && hasNumericTail(lines[i - 1].cells)) last.height++;
    else runs.push({ width: cells.length, height: 1 });
  }
  const tall = runs.find(({ width, height }) => height >= Math.max(2, (width - 1) / 2));
  return (tall ?? runs.toSorted((a, b) => b.height * b.width - a.height * a.width)[0])?.width;
}

/** The rows of numbers. A short row inside them is an error, and text after them is a footer. */
function findBody(grid: Grid, lines: readonly Line[], width: number, allowsGaps: boolean): Line[] {
  const isFull = ({ cells }: Line): boolean => cells.length === width && hasNumericTail(cells);
  const start = lines.findIndex(isFull);
  const startsFooter = (line: Line, i: number): boolean =>
    i > start && line.index > lines[i - 1].index + 1 && !isFull(line) && !isFull(lines[i + 1] ?? line);
  const footerStart = lines.findIndex(startsFooter);
  const candidates = lines.slice(start, footerStart < 0 ? undefined : footerStart);
  const hasRowLabels = !isNumberCell(candidates[Math.min(1, candidates.length - 1)].cells[0]);
  const headings = new Set(lines.slice(0, start + 1).flatMap(({ cells }) => cells.filter(Boolean)));
  // A row with a missing or invalid cell is data too, and is refused later.
  const isData = ({ cells }: Line): boolean => {
    const numberCount = cells.slice(1).filter(isNumberCell).length;
    if (!hasRowLabels && isNumberCell(cells[0])) return true;
    if (hasNumericTail(cells) && (allowsGaps || cells.length === width)) return true;
    return headings.has(cells[0]) ? numberCount > 0 : cells.length === width && 2 * numberCount >= width;
  };
  return candidates.slice(0, Math.max(0, candidates.findLastIndex(isData)) + 1).map((line) => {
    if (line.cells.length <= width) return line;
    throw createInputError(`the row has ${line.cells.length} of ${width} cells; correct it`, grid.locate(line.index));
  });
}

/** Whether the first row of numbers holds the column labels. */
function isNumericHeader([first, ...rest]: readonly Line[], isSquare: boolean): boolean {
  if (rest.length === 0) return false;
  const [corner, ...labels] = first.cells;
  if (corner === '' || (rest[0].cells.length === 1 && rest.length > 1)) return true;
  if (isNumberCell(corner)) return isSquare && isSequence(first.cells) && rest.length === first.cells.length;
  // Headings such as layers or years: ascending integers above fractions, or three or more consecutive ones.
  const steps = labels.slice(1).map((label, i) => Number(label) - Number(labels[i]));
  const hasFractions = rest.some(({ cells }) => cells.slice(1).some((cell) => /[.,]/.test(cell)));
  const areOrdinals =
    labels.every((label) => /^\d+$/.test(label)) &&
    steps.length >= (hasFractions ? 1 : 2) &&
    steps.every((step) => (hasFractions ? step > 0 : step === 1));
  if (!isSquare && areOrdinals) return true;
  const hasLabel = ({ cells }: Line): boolean => labels.includes(cells[0].replace(/^\D+[ _:]/, ''));
  return rest.every(({ cells }) => isNumberCell(cells[0])) || rest.some(hasLabel);
}

/** Removes the name of the row axis, where it stands in a column of its own beside the row labels. */
function extractSideTitle(lines: readonly Line[]): { lines: readonly Line[]; sideTitle?: string } {
  const rows = lines.filter(
    ({ cells }) => cells.length > 2 && hasNumericTail(cells.slice(cells.findIndex(Boolean) + 1)),
  );
  const titleRow = rows.find(({ cells }) => isAxisName(cells.find(Boolean) as string));
  if (!titleRow) return { lines };
  const column = titleRow.cells.findIndex(Boolean);
  const sideTitle = titleRow.cells[column];
  const otherRows = lines.filter((line) => line !== titleRow && hasNumericTail(line.cells.slice(column + 1)));
  const hasOwnColumn = otherRows.every(({ cells }) => ['', sideTitle].includes(cells[column]));
  // Text that is aligned with spaces has no empty cells.
  const isInserted = otherRows.every(({ cells }) => cells.length === titleRow.cells.length - 1);
  if (otherRows.length === 0 || !(hasOwnColumn || isInserted)) return { lines };
  if (!hasOwnColumn && isNumberCell(titleRow.cells[column + 1])) return { lines };
  const removeTitle = ({ cells, index }: Line): Line => {
    if (cells[column] !== sideTitle) return { cells, index };
    return { cells: hasOwnColumn ? cells.with(column, '') : cells.slice(1), index };
  };
  return { lines: lines.map(removeTitle).filter(({ cells }) => cells.some(Boolean)), sideTitle };
}

/** Whether the first column is the index of a pivot table: distinct numbers of another kind than their heading or the values. */
function hasPivotIndex([corner, ...headings]: readonly string[], body: readonly Line[]): boolean {
  const index = body.map(({ cells }) => cells[0]);
  if (isNumberCell(corner) || new Set(index).size < index.length) return false;
  const isAscending = index.every((cell, i) => /^\d+$/.test(cell) && (i === 0 || Number(cell) > Number(index[i - 1])));
  const hasFractions = body.some(({ cells }) => cells.slice(1).some((cell) => /\d[.,]\d/.test(cell)));
  return headings.every(isNumberCell) || (isAscending && hasFractions && body.length > 1);
}

/** The rows of numbers outside `block`. A second block of counts as wide as the first is an error. */
function listOtherRows(grid: Grid, lines: readonly Line[], block: ReadonlySet<Line>, width: number): SourceLocation[] {
  const [first] = block;
  const labels = new Set([...block].map(({ cells }) => cells[0]));
  const otherLines = lines.filter((line) => !block.has(line) && line.cells.slice(1).some(isNumberCell));
  const isCountRow = ({ cells }: Line): boolean =>
    cells.length === width &&
    (labels.has(cells[0]) || isNumberCell(cells[0])) &&
    cells.slice(1).every((cell) => /^\d+$/.test(cell));
  const countRow = otherLines.find((line) => line.index > first.index && isCountRow(line));
  if (countRow) {
    throw createInputError(
      'a second block of counts starts here; keep one matrix in each file',
      grid.locate(countRow.index),
    );
  }
  return otherLines.map(({ index }) => grid.locate(index));
}

/**
 * Finds the block of numbers in a grid as NumPy, pandas, R and Markdown print it. Undefined if there is none.
 * @param isSquare Whether the block is a confusion matrix, so that shape tells labels from values.
 * @param indexColumn States whether the first column holds the row labels.
 */
export function parseLabelledGrid(grid: Grid, isSquare: boolean, indexColumn?: boolean): LabelledGrid | undefined {
  const nonEmpty = grid.rows
    .map((cells, index) => ({ cells: collapseAxisName(cells), index }))
    .filter(({ cells }) => cells.length > 0);
  const { lines: filled, sideTitle } = isSquare
    ? extractSideTitle(nonEmpty)
    : { lines: nonEmpty, sideTitle: undefined };
  // A Markdown row starts with its delimiter, and a worksheet may have a margin.
  const margin = Math.min(
    ...filled
      .filter(({ cells }) => hasNumericTail(cells))
      .slice(-100)
      .map(({ cells }) => cells.findIndex(Boolean)),
  );
  const lines = filled.map(({ cells, index }) => ({
    cells: cells.slice(Math.min(margin, cells.findIndex(Boolean))),
    index,
  }));
  const width = findBlockWidth(lines);
  if (width === undefined) return undefined;
  let body = findBody(grid, lines, width, !isSquare);
  const above = lines.slice(0, lines.indexOf(body[0]));
  const block = new Set(body);
  const hasTextHeader = above
    .slice(-2)
    .some(({ cells }) => cells.length >= Math.max(2, width - 1) && cells.length <= width);
  if (!hasTextHeader && isNumericHeader(body, isSquare)) {
    const headerLength = body[1].cells.length === 1 ? 2 : 1;
    above.push(...body.slice(0, headerLength));
    body = body.slice(headerLength);
  }
  const isHeader = ({ cells }: Line): boolean => cells.length === width || cells.length === width - 1;
  // pandas prints the name of the row axis on a line of its own.
  const hasAxisLine =
    above.length > 1 && above[above.length - 1].cells.length === 1 && isHeader(above[above.length - 2]);
  const rowAxisName = hasAxisLine ? above.pop()?.cells[0] : undefined;
  const header =
    above.length > 0 && isHeader(above[above.length - 1]) && above[above.length - 1].cells.length > 1
      ? above.pop()?.cells
      : undefined;
  const otherLines = lines.filter(({ cells }) => cells !== header);
  const hasTextLabels = body.some(({ cells }) => !isNumberCell(cells[0]) && cells[0] !== '');
  const hasCorner =
    header?.length === width &&
    (header[0] === '' ||
      hasAxisLine ||
      (!isSquare && hasPivotIndex(header, body)) ||
      (isSquare && body.length !== width) ||
      (isSquare && body.some(({ cells }) => header.includes(cells[0], 1)) && !isNumberCell(header[0])));
  const hasRowLabels = indexColumn ?? (hasTextLabels || hasCorner || header?.length === width - 1);
  const corner = hasRowLabels && header?.length === width ? header[0] : undefined;
  const [rowTitle, cornerColumnTitle] = corner?.split(/\s*[\\/]\s*/) ?? [];
  const columnCount = width - Number(hasRowLabels);
  const omitPlaceholders = (labels: string[] | undefined): string[] | undefined =>
    labels?.every((label) => R_INDEX.test(label)) ? undefined : labels;
  return {
    name: grid.name,
    cells: body.map(({ cells }) =>
      Array.from({ length: columnCount }, (_, k) => cells[k + Number(hasRowLabels)]).map((cell) =>
        cell === undefined || EMPTY_VALUE.test(cell) ? null : cell,
      ),
    ),
    rowLabels: omitPlaceholders(hasRowLabels ? body.map(({ cells }) => cells[0]) : undefined),
    columnLabels: omitPlaceholders(header?.slice(-columnCount)),
    rowTitle: sideTitle ?? rowAxisName ?? rowTitle,
    columnTitle: hasAxisLine ? corner : (cornerColumnTitle ?? above.at(-1)?.cells.filter(Boolean).join(' ')),
    otherRows: listOtherRows(grid, otherLines, block, width),
    pointMayGroup: grid.pointMayGroup,
    locate: (row) => grid.locate(body[row].index),
  };
}

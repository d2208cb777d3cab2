import { AMBIGUOUS_NUMBER, findDecimalMark, isNumberCell, parseNumberCell } from '../../core/cell.js';
import { createInputError, type SourceLocation } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { MAX_CLASSES, MAX_GRID_ROWS } from '../../core/limits.js';
import { defineBooleanOption } from '../../core/option-rules.js';
import { validateOptions } from '../../core/options.js';
import { sliceList } from '../../core/tensor.js';
import { type FileContent, openFile } from '../../io/open-file.js';
import { openSource, type Source } from '../../io/source.js';
import type { Grid } from '../../io/table.js';
import { parseJsonGrid } from '../open/json-document.js';
import { READ_OPTIONS, type ReadOptions } from '../read-options.js';
import { EMPTY_VALUE, type LabelledGrid, parseLabelledGrid } from './labelled-grid.js';

/** A table of numbers, as `renderHeatmap` takes it. An empty cell is NaN. */
export interface HeatmapTable {
  values: number[][];
  rowLabels?: readonly string[] | undefined;
  columnLabels?: readonly string[] | undefined;
}

export interface HeatmapReadOptions
  extends Pick<ReadOptions, 'encoding' | 'quotes' | 'sheet' | 'onProgress' | 'signal'> {
  /** Whether the first column of delimited text or a worksheet holds the row labels. Inferred by default. */
  indexColumn?: boolean | undefined;
}

const { encoding, quotes, sheet, onProgress, signal } = READ_OPTIONS;
export const HEATMAP_READ_OPTIONS = {
  indexColumn: defineBooleanOption('the first column holds the row labels', 'auto'),
  encoding,
  quotes,
  sheet,
  onProgress,
  signal,
};

/** Rows of the table get back the missing values at their ends, which a grid drops. Text among the numbers is an error. */
function completeRows({ rows, locate }: Grid): string[][] {
  const width = Math.max(...rows.map(({ length }) => length));
  const start = rows.findIndex((row) => row.length >= Math.max(2, width - 1) || isNumberCell(row[0] ?? ''));
  const end = rows.findLastIndex((row) => row.length === width || row.some(isNumberCell));
  const hasHeader = !rows[start]?.slice(1).every((cell) => isNumberCell(cell) || EMPTY_VALUE.test(cell));
  const isInside = (i: number): boolean =>
    i <= end || rows.slice(end, i + 1).every((row) => /[\p{L}\p{N}]/u.test(row.join('')));
  return rows.map((row, i) => {
    if (i < start + Number(hasHeader) || row.length === 0 || !isInside(i)) return row;
    const labelIndex = row.findIndex(Boolean);
    const cells = Array.from({ length: width }, (_, k) =>
      k > labelIndex && EMPTY_VALUE.test(row[k] ?? '') ? 'nan' : row[k],
    );
    const invalid = cells.find((cell, k) => k > labelIndex && cell !== 'nan' && !isNumberCell(cell));
    if (invalid !== undefined) throwNotANumber(invalid, locate(i));
    return cells;
  });
}

function throwNotANumber(cell: unknown, location: SourceLocation): never {
  throw createInputError(`${quoteValue(cell)} is not a number; correct it, or leave the cell empty`, location);
}

async function findGrid(name: string, content: FileContent, indexColumn?: boolean): Promise<LabelledGrid | undefined> {
  if (content.kind === 'document') return parseJsonGrid(name, content.value);
  if (content.kind === 'cells') {
    const grid = await content.readGrid(MAX_GRID_ROWS);
    return grid && parseLabelledGrid({ ...grid, rows: completeRows(grid) }, false, indexColumn);
  }
  const [array, ...others] = content.kind === 'arrays' ? content.arrays.values() : [];
  if (array?.dims.length !== 2 || others.length > 0 || Math.max(...array.dims) > MAX_CLASSES) return undefined;
  const [height, width] = array.dims;
  const values = array.readValues(0, height * width);
  const cells = Array.from({ length: height }, (_, row) =>
    Array.from(sliceList(values, row * width, (row + 1) * width), Number),
  );
  return { name, cells, locate: () => ({ file: name }) };
}

function parseValues({ cells, locate, pointMayGroup }: LabelledGrid): number[][] {
  const texts = cells.flatMap((row) => Array.from(row).filter((cell) => typeof cell === 'string'));
  const decimalMarks = new Set(texts.filter((text) => !AMBIGUOUS_NUMBER.test(text)).map(findDecimalMark));
  return cells.map((row, i) =>
    Array.from(row, (cell) => {
      if (typeof cell === 'number') return cell;
      if (cell === null || cell === undefined || EMPTY_VALUE.test(String(cell))) return Number.NaN;
      const mark = AMBIGUOUS_NUMBER.exec(String(cell))?.[1];
      if (mark && (mark === ',' || pointMayGroup) && !decimalMarks.has(mark as ',')) {
        throw createInputError(
          `${quoteValue(cell)} may have a decimal mark or a thousands separator; save the numbers with a point and no grouping`,
          locate(i),
        );
      }
      const value = parseNumberCell(cell);
      return Number.isNaN(value) ? throwNotANumber(cell, locate(i)) : value;
    }),
  );
}

/**
 * Reads a rectangular table of numbers with optional row and column labels.
 * @param source Delimited text, xlsx, JSON or `.npy`, as a path, bytes or a stream.
 * @param options How to decode the file.
 * @returns The values by row, with NaN for an empty cell, and the labels that the file has.
 * @throws ConfmatError if the file holds no such table, or a cell is not a number.
 * @example
 * const png = await renderHeatmap(await readHeatmap('grid.csv'));
 */
export async function readHeatmap(source: Source, options: HeatmapReadOptions = {}): Promise<HeatmapTable> {
  validateOptions(options, HEATMAP_READ_OPTIONS);
  using bytes = await openSource(source, options);
  const grid = await findGrid(
    bytes.name,
    await openFile(bytes, { ...options, matchHeader: () => 0 }),
    options.indexColumn,
  );
  if (!grid)
    throw createInputError(
      `found no table of numbers with up to ${MAX_CLASSES} rows; save one as CSV, Excel, JSON or .npy`,
      { file: bytes.name },
    );
  return { values: parseValues(grid), rowLabels: grid.rowLabels, columnLabels: grid.columnLabels };
}

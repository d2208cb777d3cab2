import { createOptionError } from '../../core/diagnostics.js';
import { computeMeanAndDeviation } from '../../core/groups.js';
import { msg } from '../../core/message.js';
import { normalizeCounts } from '../../metrics/matrix/matrix.js';
import { type CellFormats, createCellFormats, formatCell } from './cell-text.js';
import type { CountOptions } from './matrix-options.js';
import { isBackgroundCorner, type MatrixView, type ViewedMatrix } from './matrix-view.js';

/** What one panel shows. */
export interface CellTable {
  /** For the colours. NaN is not on the scale. */
  values: Float64Array;
  getText(cell: number): string;
}

export const MISSING_TEXT = '–';

function checkRates({ runs }: MatrixView, { normalize, cellText }: CountOptions): void {
  const rates = runs.map(({ matrix }) => matrix.rates).find((mode) => mode !== undefined && mode !== 'all');
  const shareMode = normalize ?? (cellText === 'percent' ? 'true' : rates);
  if (!rates || (shareMode === rates && cellText !== 'both' && cellText !== 'count')) return;
  throw createOptionError(
    msg`the matrix is already normalized by ${rates}, and has no counts; leave {normalize} and {cellText} out`,
  );
}

function isMissingCell(
  { xNames }: MatrixView,
  { missingRows }: ViewedMatrix,
  counts: Float64Array,
  cell: number,
): boolean {
  return (
    missingRows.has(Math.floor(cell / xNames.length)) || (missingRows.has(cell % xNames.length) && counts[cell] === 0)
  );
}

function getShares(
  { xNames }: MatrixView,
  counts: Float64Array,
  options: CountOptions,
  { content }: CellFormats,
): Float64Array {
  return normalizeCounts(counts, xNames.length, options.normalize ?? (content === 'count' ? undefined : 'true'));
}

export function createViewFormats(view: MatrixView, options: CountOptions, areMeans = false): CellFormats {
  checkRates(view, options);
  return createCellFormats(
    options,
    view.runs.map(({ counts }) => counts),
    view.runs.some(({ matrix }) => matrix.fractional),
    areMeans,
  );
}

export function createCellTable(
  view: MatrixView,
  run: ViewedMatrix,
  options: CountOptions,
  formats: CellFormats,
): CellTable {
  const { counts } = run;
  const shares = getShares(view, counts, options, formats);
  let values = options.normalize ? shares : counts;
  if (run.missingRows.size > 0)
    values = values.map((value, cell) => (isMissingCell(view, run, counts, cell) ? Number.NaN : value));
  // The aggregated classes would dwarf the rest, unless each row or column is scaled by itself.
  if (view.hasAggregateRow && (options.normalize ?? 'all') === 'all') {
    const width = view.xNames.length;
    const rowStart = view.labels.length * width;
    values = values
      .slice()
      .fill(Number.NaN, rowStart + view.labels.length, rowStart + width - Number(view.hasBackground));
  }
  const getText = (cell: number): string => {
    if (isBackgroundCorner(view, cell)) return '';
    const isMissing = run.missingRows.size > 0 && isMissingCell(view, run, counts, cell);
    return isMissing ? MISSING_TEXT : formatCell(formats, counts[cell], shares[cell]);
  };
  return { values, getText };
}

/** The mean and the deviation of each cell. A share of an empty row or column is undefined, and is left out. */
export function createMeanTable(
  view: MatrixView,
  runs: readonly ViewedMatrix[],
  options: CountOptions,
  formats: CellFormats,
): CellTable {
  if (formats.content === 'both')
    throw createOptionError(msg`{mean} shows one number per cell; set {cellText} to count or percent`);
  const width = view.xNames.length;
  const getDefinedShares = ({ counts }: ViewedMatrix): Float64Array => {
    const getLine = (cell: number): number => (options.normalize === 'pred' ? cell % width : Math.floor(cell / width));
    const filledLines = new Set<number>();
    for (const [cell, count] of counts.entries()) if (count > 0) filledLines.add(getLine(cell));
    const shares = normalizeCounts(counts, width, options.normalize ?? 'true');
    return options.normalize === 'all'
      ? shares
      : shares.map((share, cell) => (filledLines.has(getLine(cell)) ? share : Number.NaN));
  };
  const shares = options.normalize || formats.content !== 'count' ? runs.map(getDefinedShares) : [];
  const counts = runs.map((run) => run.counts);
  const summarize = (tables: readonly Float64Array[], cell: number): { mean: number; std: number } =>
    computeMeanAndDeviation(tables.map((table) => table[cell]).filter((value) => !Number.isNaN(value)));
  const format = formats.content === 'count' ? formats.formatCount : formats.formatShare;
  return {
    values: counts[0].map((_, cell) => summarize(options.normalize ? shares : counts, cell).mean),
    getText(cell) {
      const { mean, std } = summarize(formats.content === 'count' ? counts : shares, cell);
      if (isBackgroundCorner(view, cell)) return '';
      if (Number.isNaN(mean)) return MISSING_TEXT;
      if (mean === 0 && !formats.showsZeros) return '';
      return Number.isNaN(std) ? format(mean) : `${format(mean)}\n±${format(std).replace('<', ' <')}`;
    },
  };
}

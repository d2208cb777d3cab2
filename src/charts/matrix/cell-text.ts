import { createNumberFormat, type NumberFormat } from '../../core/number-format.js';
import { throwInvalidOption } from '../../core/options.js';
import type { CountOptions } from './matrix-options.js';

export type CellContent = 'count' | 'rate' | 'percent' | 'both';

/** How counts and their shares are written. */
export interface CellFormats {
  content: CellContent;
  showsZeros: boolean;
  formatCount: NumberFormat;
  /** Of a fraction, as a rate or a percentage. */
  formatShare: NumberFormat;
  formatPercent: NumberFormat;
}

/** In a figure that has to grow for this many cells, and is this empty, zeros hide the errors among them. */
const SPARSE = { minCells: 40 * 41, maxFilled: 0.25 };
const MAX_DECIMALS = 6;

/** Whether the options ask for text in the cells, or for none; undefined if they leave it open. */
export function getValuesRequest({ values, cellText, valueFontSize }: CountOptions): boolean | undefined {
  return values ?? (cellText !== undefined || valueFontSize !== undefined ? true : undefined);
}

function isSparse(counts: Float64Array): boolean {
  if (counts.length <= SPARSE.minCells) return false;
  let filledCount = 0;
  for (let cell = 0; cell < counts.length; cell++) if (counts[cell] !== 0) filledCount++;
  return filledCount <= SPARSE.maxFilled * counts.length;
}

/** Two decimals, or as many as give the largest sum of weights two digits. */
function getWeightSpec(tables: readonly Float64Array[]): string {
  const max = Math.max(...tables.map((counts) => counts.reduce((largest, count) => Math.max(largest, count), 0)));
  const decimals = Math.max(2, 1 - Math.floor(Math.log10(max)));
  return decimals > MAX_DECIMALS ? '.1e' : `.${decimals}f`;
}

/** With zeros left blank, a value that rounds to zero is written as less than the smallest that the format shows. */
function markUnderflow(format: NumberFormat): NumberFormat {
  const zero = format(0);
  return (value) => (value > 0 && format(value) === zero ? `<${zero.replace(/0(\D*)$/, '1$1')}` : format(value));
}

/** @param areMeans Whether the counts are averaged, and so have a decimal. */
export function createCellFormats(
  options: CountOptions,
  tables: readonly Float64Array[],
  fractional: boolean,
  areMeans = false,
): CellFormats {
  const { normalize, valueFormat } = options;
  const content = options.cellText ?? (normalize ? 'rate' : 'count');
  const showsZeros = options.zeros ?? (options.size !== undefined || !tables.every(isSparse));
  const areIntegers = !fractional || tables.every((counts) => counts.every(Number.isInteger));
  // Where a cell holds two numbers, a spec that ends in % is for the percentage and any other for the count.
  const bothTarget = valueFormat?.endsWith('%') ? 'percent' : 'count';
  const target = content === 'both' ? bothTarget : content;
  if (valueFormat?.endsWith('d') && !(target === 'count' && areIntegers && !areMeans)) {
    throwInvalidOption(
      'valueFormat',
      valueFormat,
      'one for fractions, such as ".2f" or ".0%", since these values are not integers',
    );
  }
  const createFormat = (kind: CellContent, defaultSpec: string): NumberFormat => {
    const spec = (kind === target && valueFormat) || defaultSpec;
    const format = createNumberFormat(spec);
    const scaled: NumberFormat = kind === 'percent' && !spec.endsWith('%') ? (value) => format(100 * value) : format;
    return showsZeros ? scaled : markUnderflow(scaled);
  };
  const integerSpec = areMeans ? '.1f' : 'd';
  const formatPercent = createFormat('percent', '.1%');
  return {
    content,
    showsZeros,
    formatCount: createFormat('count', areIntegers ? integerSpec : getWeightSpec(tables)),
    formatShare: content === 'rate' ? createFormat('rate', '.2f') : formatPercent,
    formatPercent,
  };
}

export function formatCell(
  { content, showsZeros, formatCount, formatShare }: CellFormats,
  count: number,
  share: number,
): string {
  if (!showsZeros && count === 0) return '';
  if (content === 'count') return formatCount(count);
  return content === 'both' ? `${formatCount(count)}\n${formatShare(share)}` : formatShare(share);
}

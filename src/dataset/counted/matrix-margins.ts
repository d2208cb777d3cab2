import { emitWarning, type WarningOptions } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import type { Normalization } from '../../metrics/matrix/matrix.js';
import { TOTAL_NAME } from '../../tasks/role-names.js';

/** Numbers with a label for each row and column. A missing value is NaN. */
export interface NumericGrid {
  values: Float64Array[];
  rowLabels: string[];
  columnLabels: string[];
}

const METRIC_NAME =
  /^(support|n|counts?|precision|recall|sensitivity|specificity|f1([ -]?score)?|accuracy|acc|(class[. _])?error([ _]rate)?|ppv|tpr|(row|col(umn)?)[ _]?(total|sum)s?|%|percent.*)$/i;

function sumValues(values: ArrayLike<number>): number {
  return Array.from(values).reduce((total, value) => total + value, 0);
}

/** The largest error that printing with the decimals of these values causes. Integers are exact. */
function getRoundingError(rows: readonly Float64Array[]): number {
  for (let decimals = 0; decimals < 9; decimals++) {
    const isPrintable = (value: number): boolean => !(Math.abs(value - Number(value.toFixed(decimals))) > 1e-12);
    if (rows.every((row) => row.every(decimals === 0 ? (value) => !(value % 1 > 0) : isPrintable)))
      return decimals === 0 ? 0 : 0.5 * 10 ** -Math.max(2, decimals);
  }
  return 1e-7;
}

export function transposeGrid({ values, rowLabels, columnLabels }: NumericGrid): NumericGrid {
  return {
    values: columnLabels.map((_, column) => Float64Array.from(values, (row) => row[column])),
    rowLabels: columnLabels,
    columnLabels: rowLabels,
  };
}

/** Whether the last column is the sum of the others. */
function endsInTotals(rows: readonly Float64Array[], roundingError: number): boolean {
  const isTotal = (row: Float64Array): boolean => {
    const total = row[row.length - 1];
    return !(Math.abs(sumValues(row.subarray(0, -1)) - total) > row.length * roundingError + 1e-9 * total);
  };
  return rows[0].length > 1 && rows.every(isTotal) && rows.some((row) => row[row.length - 1] > 0);
}

/** Whether both the last row and the last column are sums, around at least two classes. */
export function hasTotals(grid: NumericGrid): boolean {
  const roundingError = getRoundingError(grid.values);
  const hasRoom = Math.min(grid.rowLabels.length, grid.columnLabels.length) > 2;
  return hasRoom && endsInTotals(grid.values, roundingError) && endsInTotals(transposeGrid(grid).values, roundingError);
}

/** Drops trailing columns of totals or metrics. `isClass` tells a label that also names a row. */
function dropMarginColumns(grid: NumericGrid, isClass: (label: string) => boolean, roundingError: number): NumericGrid {
  const label = grid.columnLabels.at(-1) as string;
  const isTotalName = TOTAL_NAME.test(label);
  const isMetric = !isClass(label) && (isTotalName || METRIC_NAME.test(label));
  const mayBeTotal = isTotalName || (!isClass(label) && grid.columnLabels.length > 2 && Number.isNaN(Number(label)));
  const classRows = grid.values.filter((_, row) => !METRIC_NAME.test(grid.rowLabels[row]));
  const isMargin = isMetric || (mayBeTotal && classRows.length > 0 && endsInTotals(classRows, roundingError));
  if (!isMargin || grid.columnLabels.length === 1) return grid;
  const narrowed = {
    ...grid,
    values: grid.values.map((row) => row.subarray(0, -1)),
    columnLabels: grid.columnLabels.slice(0, -1),
  };
  return dropMarginColumns(narrowed, isClass, roundingError);
}

/** Removes the totals, supports and metrics along the right and bottom edges. */
export function dropMargins(grid: NumericGrid, file: string, options: WarningOptions): NumericGrid {
  const rowLabels = new Set(grid.rowLabels);
  const columnLabels = new Set(grid.columnLabels);
  const lastLabels = [grid.rowLabels.at(-1) as string, grid.columnLabels.at(-1) as string];
  const hasMarginName = lastLabels.some((label) => TOTAL_NAME.test(label) || METRIC_NAME.test(label));
  if (!hasMarginName && lastLabels[0] === lastLabels[1]) {
    if (!Number.isNaN(Number(lastLabels[0])) || !hasTotals(grid)) return grid;
    emitWarning(options, `${quoteValue(lastLabels[0])} is the sum of the other classes, and is taken for their total`, {
      file,
    });
    const values = grid.values.slice(0, -1).map((row) => row.subarray(0, -1));
    return { values, rowLabels: grid.rowLabels.slice(0, -1), columnLabels: grid.columnLabels.slice(0, -1) };
  }
  const roundingError = getRoundingError(grid.values);
  const narrowed = dropMarginColumns(grid, (label) => rowLabels.has(label), roundingError);
  return transposeGrid(dropMarginColumns(transposeGrid(narrowed), (label) => columnLabels.has(label), roundingError));
}

/** What sums to 1 or 100, if the values are fractions that are normalized. */
export function detectRates(grid: NumericGrid): Normalization | undefined {
  const roundingError = getRoundingError(grid.values);
  if (roundingError === 0) return undefined;
  const sumsTo = (rows: readonly ArrayLike<number>[]): boolean =>
    [1, 100].some((total) => {
      const sumsToTotal = (row: ArrayLike<number>): boolean => {
        const error = row.length * roundingError * (total === 100 ? 10 : 1) + 1e-9;
        const excess = sumValues(row) - total;
        // Truncation loses up to twice as much as rounding, and small rates print as 0.
        return excess <= Math.min(0.03 * total, error) && -excess <= Math.min(0.2 * total, 2 * error);
      };
      return rows.every((row) => sumValues(row) === 0 || sumsToTotal(row));
    });
  if (sumsTo(grid.values)) return 'true';
  if (sumsTo(transposeGrid(grid).values)) return 'pred';
  return sumsTo([grid.values.flatMap((row) => [...row])]) ? 'all' : undefined;
}

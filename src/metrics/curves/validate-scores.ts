import { createInputError, createLimitError } from '../../core/diagnostics.js';
import { formatInteger, quoteValue } from '../../core/format-value.js';
import { MAX_SCORES } from '../../core/limits.js';
import { isList } from '../../core/tensor.js';

/** Finite scores. float32 scores stay float32, which halves their memory. */
export type ScoreColumn = Float64Array | Float32Array;

export function checkScoreCount(count: number): void {
  if (count > MAX_SCORES)
    throw createLimitError(`the input has more than the limit of ${formatInteger(MAX_SCORES)} scores; use a sample`);
}

function copyScores(
  output: ScoreColumn,
  getScore: (i: number) => unknown,
  describe: (i: number) => string,
): ScoreColumn {
  for (let i = 0; i < output.length; i++) {
    const score = getScore(i);
    if (!Number.isFinite(score))
      throw createInputError(`${describe(i)} is ${quoteValue(score)}; scores must be finite numbers`);
    output[i] = score as number;
  }
  return output;
}

/** If so, all values are finite. */
export function hasFiniteSum(values: ScoreColumn): boolean {
  let sum = 0;
  for (let i = 0, { length } = values; i < length; i++) sum += values[i];
  return Number.isFinite(sum);
}

/** A valid typed array is not copied. */
export function validateColumn(column: ArrayLike<number>, describe: (i: number) => string): ScoreColumn {
  if ((column instanceof Float64Array || column instanceof Float32Array) && hasFiniteSum(column)) return column;
  return copyScores(new Float64Array(column.length), (i) => column[i], describe);
}

export function transposeRows(rows: ArrayLike<unknown>, width: number): ScoreColumn[] {
  checkScoreCount(width * rows.length);
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    if (!isList(row) || row.length !== width)
      throw createInputError(`yScore[${i}] is ${quoteValue(row)}; give one score for each of the ${width} classes`);
  }
  const ArrayType = Array.prototype.every.call(rows, (row) => row instanceof Float32Array)
    ? Float32Array
    : Float64Array;
  return Array.from({ length: width }, (_, k) =>
    copyScores(
      new ArrayType(rows.length),
      (i) => (rows[i] as ArrayLike<unknown>)[k],
      (i) => `yScore[${i}][${k}]`,
    ),
  );
}

/** The first score outside 0 to 1. */
export function findNonProbability(columns: readonly ArrayLike<number>[]): number | undefined {
  for (const column of columns) {
    for (let i = 0; i < column.length; i++) if (!(column[i] >= 0 && column[i] <= 1)) return column[i];
  }
  return undefined;
}

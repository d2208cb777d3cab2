import { createInputError } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';
import { msg } from '../core/message.js';
import { isList } from '../core/tensor.js';

/** The smallest entry, if a row is a permutation of consecutive integers. A row of two would also be one-hot. */
function getPermutationStart(row: unknown): number | undefined {
  if (!isList(row) || row.length < 3 || !Number.isInteger(Number(row[0])) || row[0] === row[1]) return undefined;
  const sorted = Float64Array.from(row, Number).sort();
  return sorted.every((value, i) => value === sorted[0] + i) ? sorted[0] : undefined;
}

/**
 * Detects rows that list the classes in descending order of score, as `topk` and `argsort` give them. Ranks look the
 * same and are scores, so the true labels decide, over all batches.
 */
export class RankedClassesCheck {
  private areAllPermutations = true;
  private example: unknown;
  private rowCount = 0;
  /** Rows that are correct only as class lists, less those that are correct only as scores. */
  private gain = 0;

  add(yTrue: ArrayLike<unknown>, yPred: ArrayLike<unknown>): void {
    for (let i = 0; i < yPred.length && this.areAllPermutations; i++) {
      const start = getPermutationStart(yPred[i]);
      this.areAllPermutations = start !== undefined;
      if (start === undefined) return;
      const row = Array.from(yPred[i] as ArrayLike<unknown>, Number);
      const actual = Number(yTrue[i]);
      this.gain += Number(row[0] === actual) - Number(row[actual - start] === start + row.length - 1);
      this.rowCount++;
      this.example ??= row;
    }
  }

  check(): void {
    if (!this.areAllPermutations || this.gain <= Math.sqrt(this.rowCount)) return;
    throw createInputError(
      msg`yPred holds rows such as ${quoteValue(this.example)}, which list classes in descending order of score; give the first entry of each, or set {scoreLabels} if they are scores`,
    );
  }
}

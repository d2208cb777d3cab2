import { createInputError, emitWarning } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import type { Batch } from '../../io/table.js';
import type { ReadOptions } from '../read-options.js';

const TOKEN_COLUMN = 'tokens';
/** Headings that may identify a sample, though they are not conventional names of an id. */
const KEY_HEADING = /(id|key|file|name|path|image|url)$/i;

/** Of the columns that both tables have, those that would show that the joined rows are different samples. */
export function listCheckedColumns(
  headings: readonly string[],
  isJoinedById: boolean,
  { task }: ReadOptions,
): string[] {
  return headings.filter((name) =>
    name === TOKEN_COLUMN ? task === 'spans' : !isJoinedById && KEY_HEADING.test(name),
  );
}

/** Compares the shared columns of joined rows, up to the first difference in each. */
export class JoinCheck {
  private readonly equalColumns: Set<string>;

  constructor(
    columnNames: readonly string[],
    private readonly trueFile: string,
    private readonly options: ReadOptions,
  ) {
    this.equalColumns = new Set(columnNames);
  }

  /** @param trueRows For each row of the batch, its index in `trueColumns`. */
  checkBatch(batch: Batch, trueColumns: ReadonlyMap<string, readonly unknown[]>, trueRows: Uint32Array): void {
    for (const name of this.equalColumns) {
      const cells = batch.getCells(name);
      const trueCells = trueColumns.get(name) as readonly unknown[];
      // Surplus rows have their own error.
      const row = trueRows.findIndex(
        (trueRow, i) => trueRow < trueCells.length && String(cells[i]) !== String(trueCells[trueRow]),
      );
      if (row < 0) continue;
      this.equalColumns.delete(name);
      const values = `${quoteValue(cells[row])}, and in ${this.trueFile} ${quoteValue(trueCells[trueRows[row]])}`;
      if (name === TOKEN_COLUMN) {
        const remedy = 'check that both files have the same sentences in the same order';
        emitWarning(this.options, `the tokens are ${values}; ${remedy}`, batch.locate(row));
      } else if (trueCells.some((cell) => String(cell) === String(cells[row]))) {
        throw createInputError(
          msg`the column ${quoteValue(name)} is ${values}, so the rows are in another order; name the column that joins them in {id}`,
          batch.locate(row),
        );
      }
    }
  }
}

import { formatInteger } from '../../core/format-value.js';
import type { ClassKey } from '../cell-counts.js';
import type { RowsBlock } from '../document.js';
import type { Notation } from '../notation.js';

export type CellKey = { actual: ClassKey; predicted: ClassKey };

/** In a paired comparison, rows are listed by how they changed. Any other row is `unchanged`. */
export const CHANGE_KINDS = ['broken', 'fixed', 'unchanged'] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

export const MAX_CELL_ROWS = 20;
export const MAX_RUN_ROWS = 50;

/** Selects the example rows of one run. */
export interface Examples {
  isPaired: boolean;
  /** The rows of these cells, at most `limit` of each. */
  listCellBlocks(cells: readonly CellKey[], limit: number): RowsBlock[];
  /** The misclassified rows; in a paired comparison, those that broke and those that were fixed. */
  listRunBlocks(limit: number): RowsBlock[];
}

/** One value for each cell that was visited. */
export class CellMap<Value> {
  private readonly rows = new Map<ClassKey, Map<ClassKey, Value>>();

  constructor(private readonly createValue: () => Value) {}

  getValue(actual: ClassKey, predicted: ClassKey): Value {
    return this.rows.getOrInsertComputed(actual, () => new Map()).getOrInsertComputed(predicted, this.createValue);
  }
}

/** As in `Broken: 20 of 312`, or `Broken: 20` if all are shown. */
export function appendAmount(title: string, count: number, total: number, { strings, translate }: Notation): string {
  const totalText = formatInteger(total);
  const amount = count < total ? translate([`${count} of ${totalText}`, `${totalText} 个中的 ${count} 个`]) : totalText;
  return title + strings.colon + amount;
}

/** No block if there are no rows. */
export function listRowsBlock(
  { title, total, headings, rows }: Pick<RowsBlock, 'title' | 'headings' | 'rows'> & { total: number },
  notation: Notation,
): RowsBlock[] {
  if (rows.length === 0) return [];
  return [{ kind: 'rows', section: 'rows', title: appendAmount(title, rows.length, total, notation), headings, rows }];
}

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

/** No block if there are no rows. The title says how many of `total` are shown. */
export function listRowsBlock(
  { title, total, headings, rows }: Pick<RowsBlock, 'title' | 'headings' | 'rows'> & { total: number },
  { strings, translate }: Notation,
): RowsBlock[] {
  if (rows.length === 0) return [];
  const totalText = formatInteger(total);
  const amount =
    rows.length < total
      ? translate([`${rows.length} of ${totalText}`, `${totalText} 个中的 ${rows.length} 个`])
      : totalText;
  return [{ kind: 'rows', section: 'rows', title: title + strings.colon + amount, headings, rows }];
}

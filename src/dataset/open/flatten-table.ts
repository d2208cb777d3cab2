import { withErrorContext } from '../../core/diagnostics.js';
import type { Table } from '../../io/table.js';
import { flattenSequences } from '../../metrics/matrix/align-arrays.js';
import type { ColumnRef } from '../../tasks/model-columns.js';
import { parseNestedCell } from '../../tasks/score-cell.js';

/** The table with a row for each element of its sequences of true labels, such as the tokens of a sentence. */
export function flattenTable(table: Table, truth: ColumnRef): Table {
  return {
    ...table,
    rowCount: undefined,
    split: undefined,
    async *readBatches(columnNames) {
      for await (const batch of table.readBatches(columnNames)) {
        const names = [...new Set([truth.column, ...columnNames])];
        const cells = names.map((name) => Array.from(batch.getCells(name), parseNestedCell));
        const describeRow = (row: number): string =>
          `the sequence at ${batch.locate(row).line ?? batch.locate(row).row}`;
        const { columns, rows } = withErrorContext({ file: table.name }, () => flattenSequences(cells, describeRow));
        yield {
          length: rows.length,
          getCells: (name) => columns[names.indexOf(name)],
          locate: (row) => batch.locate(rows[row]),
        };
      }
    },
  };
}

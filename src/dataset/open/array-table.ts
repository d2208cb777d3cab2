import type { NdArray } from '../../core/tensor.js';
import { BATCH_ROWS, type Column, createBatches, sliceCells, type Table } from '../../io/table.js';
import { alignArrays, type SampleColumn } from '../../metrics/matrix/align-arrays.js';
import type { ReadOptions } from '../read-options.js';

/** A batch of wide rows should fit the processor's cache. */
const VALUES_PER_BATCH = 1 << 17;
const MAX_BATCH_ROWS = 32 * BATCH_ROWS;

/** Named arrays as a table with a row for each element of the true labels. Arrays of other shapes are left out. */
export function createArrayTable(
  name: string,
  arrays: ReadonlyMap<string, NdArray>,
  trueName: string,
  requiredNames: readonly string[],
  options: ReadOptions,
): Table {
  const truth = arrays.get(trueName) as NdArray;
  const otherNames = requiredNames.filter((arrayName) => arrayName !== trueName);
  const aligned = alignArrays(
    truth,
    otherNames.map((arrayName) => arrays.get(arrayName) as NdArray),
    options,
  );
  const sampleColumns = new Map(
    [trueName, ...otherNames].map((arrayName, i): [string, SampleColumn] => [arrayName, aligned.columns[i]]),
  );
  const columns = [...sampleColumns].map(
    ([columnName, { width }]): Column => ({
      name: columnName,
      isNested: width !== undefined,
      floatBits: arrays.get(columnName)?.floatBits,
    }),
  );
  const maxWidth = Math.max(...aligned.columns.map(({ width }) => width ?? 1));
  const getCells = (columnName: string, start: number, end: number): ArrayLike<unknown> =>
    sliceCells((sampleColumns.get(columnName) as SampleColumn).readCells(start, end), 0, end - start);
  return {
    name,
    format: 'arrays',
    columns,
    rowCount: aligned.sampleCount,
    async *readBatches() {
      const batchRows = Math.min(MAX_BATCH_ROWS, Math.ceil(VALUES_PER_BATCH / maxWidth));
      for (const batch of createBatches(
        aligned.sampleCount,
        getCells,
        (row) => ({ file: name, row: row + 1 }),
        batchRows,
      )) {
        await new Promise(setImmediate);
        options.signal?.throwIfAborted();
        yield batch;
      }
    },
  };
}

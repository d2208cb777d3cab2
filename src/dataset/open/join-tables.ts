import { createInputError } from '../../core/diagnostics.js';
import { formatInteger, formatList, quoteValue } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import { type Batch, getColumnNames, readColumns, type Table } from '../../io/table.js';
import type { ReadOptions } from '../read-options.js';
import { normalizeId } from '../scan/scanner.js';
import { createMissingColumnError, hasRole, isConventionalName } from '../schema/column-names.js';
import { type ColumnRef, createColumnRef, findColumn, getCells } from '../schema/column-ref.js';
import { throwRepeatedId } from '../select-rows.js';
import type { OpenedTable } from './open-input.js';

/** The row of the true table for each id. */
async function indexIds(table: Table, ref: ColumnRef): Promise<Map<string, number>> {
  const rowsById = new Map<string, number>();
  for await (const batch of table.readBatches(new Set([ref.column]))) {
    for (const [row, id] of Array.from(getCells(batch, ref), normalizeId).entries()) {
      if (rowsById.has(id)) throwRepeatedId(id, batch.locate(row));
      rowsById.set(id, rowsById.size);
    }
  }
  return rowsById;
}

/** Matches the rows of the predictions to those of the true table, by id or else by position. */
class RowMatcher {
  private rowCount = 0;
  private readonly isMatched: Uint8Array;

  constructor(
    private readonly names: readonly [predictions: string, truth: string],
    trueRowCount: number,
    private readonly ids: { ref: ColumnRef; rowsById: Map<string, number> } | undefined,
  ) {
    this.isMatched = new Uint8Array(trueRowCount);
  }

  match(batch: Batch): number[] {
    const { ids, isMatched } = this;
    const start = this.rowCount;
    this.rowCount += batch.length;
    if (!ids) return Array.from({ length: batch.length }, (_, row) => start + row);
    return Array.from(getCells(batch, ids.ref), normalizeId).map((id, row) => {
      const trueRow = ids.rowsById.get(id);
      if (trueRow === undefined) {
        throw createInputError(
          `the id ${quoteValue(id)} is not in ${this.names[1]}; delete the row, or add its true label`,
          batch.locate(row),
        );
      }
      if (isMatched[trueRow]) throwRepeatedId(id, batch.locate(row));
      isMatched[trueRow] = 1;
      return trueRow;
    });
  }

  checkComplete(): void {
    const { ids, isMatched, rowCount } = this;
    const [file, trueFile] = this.names;
    if (rowCount === isMatched.length) return;
    if (!ids) {
      const counts = `it has ${formatInteger(rowCount)} rows and ${trueFile} has ${formatInteger(isMatched.length)}`;
      throw createInputError(msg`${counts}; give each one row per sample, or join them by {id}`, { file });
    }
    const missingIds = [...ids.rowsById].filter(([, row]) => !isMatched[row]).map(([id]) => id);
    throw createInputError(`there is no prediction for the id ${formatList(missingIds)} of ${trueFile}; add it`, {
      file,
    });
  }
}

/** The predictions with the columns of the true table beside them. */
export function joinTables(
  predictions: Table,
  truth: Table,
  options: ReadOptions,
): Pick<OpenedTable, 'table' | 'roles'> {
  const [idRef, trueIdRef] = [predictions, truth].map((table) => findColumn(table, 'id', options.id));
  const isJoinedById = idRef && trueIdRef;
  const listValueHeadings = (table: Table, id: ColumnRef | undefined): string[] =>
    getColumnNames(table).filter((name) => name !== id?.name && name !== '');
  const trueHeadings = listValueHeadings(truth, trueIdRef);
  const onlyColumn = trueHeadings.length === 1 ? createColumnRef(truth, trueHeadings[0]) : undefined;
  const trueRef = findColumn(truth, 'true', options.true, [trueIdRef?.name]) ?? onlyColumn;
  if (!trueRef) throw createMissingColumnError(truth, 'true');

  // A submission has the heading of the solution.
  const headings = listValueHeadings(predictions, idRef);
  const namesPredictions = options.pred !== undefined || options.score !== undefined || hasRole(headings, 'pred', {});
  const sameHeading = headings.find((name) => name === trueRef.column || isConventionalName(name, 'true'));
  const onlyHeading = headings.length === 1 && !hasRole(headings, 'score', {}) ? headings[0] : undefined;
  const pred = namesPredictions ? options.pred : (sameHeading ?? onlyHeading);
  const joinedTrueName = getColumnNames(predictions).includes(trueRef.column)
    ? `${trueRef.column} (true)`
    : trueRef.column;
  const addedColumns = truth.columns.filter(
    ({ name }) => name === trueRef.column || !getColumnNames(predictions).includes(name),
  );
  const sourceNames = new Map(addedColumns.map(({ name }) => [name === trueRef.column ? joinedTrueName : name, name]));
  const joinedNames = [...sourceNames.keys()];

  const table: Table = {
    name: predictions.name,
    format: `${predictions.format}, joined with ${truth.name} by ${isJoinedById ? quoteValue(idRef.name) : 'row'}`,
    columns: [...predictions.columns, ...addedColumns.map((column, i) => ({ ...column, name: joinedNames[i] }))],
    pointMayGroup: predictions.pointMayGroup || truth.pointMayGroup,
    async *readBatches(columnNames) {
      const trueNames = [...new Set([joinedTrueName, ...columnNames])].filter((name) => sourceNames.has(name));
      const trueColumns = await readColumns(
        truth,
        trueNames.map((name) => sourceNames.get(name) as string),
      );
      const ids = isJoinedById && { ref: idRef, rowsById: await indexIds(truth, trueIdRef) };
      const matcher = new RowMatcher([predictions.name, truth.name], trueColumns[0].length, ids);
      const ownNames = new Set([...columnNames, ...(ids ? [idRef.column] : [])]).difference(sourceNames);
      for await (const batch of predictions.readBatches(
        ownNames.size > 0 ? ownNames : new Set([predictions.columns[0].name]),
      )) {
        const trueRows = matcher.match(batch);
        const getJoinedCells: Batch['getCells'] = (name) =>
          sourceNames.has(name)
            ? trueRows.map((row) => trueColumns[trueNames.indexOf(name)][row])
            : batch.getCells(name);
        yield { ...batch, getCells: getJoinedCells };
      }
      matcher.checkComplete();
    },
  };
  return {
    table,
    roles: { true: [joinedTrueName, ...trueRef.path].join('.'), pred, id: isJoinedById ? idRef.name : undefined },
  };
}

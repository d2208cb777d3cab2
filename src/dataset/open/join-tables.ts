import { createInputError } from '../../core/diagnostics.js';
import { formatInteger, formatList, quoteValue } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import { type Batch, getColumnNames, type Table } from '../../io/table.js';
import { addDistinctIds, IdIndex } from '../../labels/id-index.js';
import type { ColumnRef } from '../../tasks/model-columns.js';
import { selectRows } from '../../tasks/row-selection.js';
import { type ReadOptions, toList } from '../read-options.js';
import { normalizeId, throwRepeatedId } from '../scan/normalize-id.js';
import {
  createMissingColumnError,
  findConventionalHeadings,
  hasRole,
  isConventionalName,
} from '../schema/column-names.js';
import { createColumnRef, findColumn, getCells } from '../schema/column-ref.js';
import { JoinCheck, listCheckedColumns } from './check-join.js';
import type { OpenedTable } from './open-input.js';

/** The cells of some columns of the true table, and the row of each id. */
interface TrueRows {
  rowCount: number;
  columns: Map<string, unknown[]>;
  ids: IdIndex;
}

/** Labels repeat, so equal cells share one string. Past this many, a column is not one of labels. */
const MAX_SHARED_CELLS = 50_000;
const MODEL_ROLES = ['pred', 'score', 'predScore'] as const;

async function readTrueRows(table: Table, names: readonly string[], idRef: ColumnRef | undefined): Promise<TrueRows> {
  const columns = new Map(names.map((name): [string, unknown[]] => [name, []]));
  const sharedCells = new Map<unknown, unknown>();
  const ids = new IdIndex(table.rowCount);
  let rowCount = 0;
  for await (const batch of table.readBatches(new Set([...names, ...(idRef ? [idRef.column] : [])]))) {
    for (const [name, column] of columns) {
      const cells = batch.getCells(name);
      for (let row = 0; row < cells.length; row++) {
        const cell = cells[row];
        const isShared = typeof cell === 'string' && sharedCells.size < MAX_SHARED_CELLS;
        column.push(isShared ? sharedCells.getOrInsert(cell, cell) : cell);
      }
    }
    const batchIds = idRef ? readIds(batch, idRef) : [];
    const repeatedRow = addDistinctIds(ids, batchIds);
    if (repeatedRow >= 0) throwRepeatedId(batchIds[repeatedRow], batch.locate(repeatedRow));
    rowCount += batch.length;
  }
  return { rowCount, columns, ids };
}

function readIds(batch: Batch, idRef: ColumnRef): string[] {
  const cells = getCells(batch, idRef);
  const ids = new Array<string>(batch.length);
  for (let row = 0; row < ids.length; row++) {
    ids[row] = normalizeId(cells[row]);
    if (ids[row] === '') throw createInputError('the id is empty; give each row an id', batch.locate(row));
  }
  return ids;
}

/** Matches the rows of the predictions to those of the true table, by id or else by position. */
class RowMatcher {
  private rowCount = 0;
  private readonly isMatched: Uint8Array;

  constructor(
    private readonly names: readonly [predictions: string, truth: string],
    private readonly truth: TrueRows,
    private readonly idRef: ColumnRef | undefined,
  ) {
    this.isMatched = new Uint8Array(truth.rowCount);
  }

  /** The true row of each row of the batch. */
  match(batch: Batch): Uint32Array {
    const { idRef, isMatched, rowCount: start } = this;
    const { ids } = this.truth;
    const trueRows = new Uint32Array(batch.length);
    this.rowCount += batch.length;
    if (!idRef) return trueRows.map((_, row) => start + row);
    const batchIds = readIds(batch, idRef);
    const indices = ids.findIndices(batchIds);
    for (let row = 0; row < trueRows.length; row++) {
      const id = batchIds[row];
      const trueRow = indices[row];
      if (trueRow < 0) {
        throw createInputError(
          `the id ${quoteValue(id)} is not in ${this.names[1]}; delete the row, or add its true label`,
          batch.locate(row),
        );
      }
      if (isMatched[trueRow]) throwRepeatedId(id, batch.locate(row));
      isMatched[trueRow] = 1;
      trueRows[row] = trueRow;
    }
    return trueRows;
  }

  checkComplete(): void {
    const { isMatched, rowCount } = this;
    const [file, trueFile] = this.names;
    if (rowCount === isMatched.length) return;
    if (!this.idRef) {
      const counts = `the predictions have ${formatInteger(rowCount)} rows and ${trueFile} has ${formatInteger(isMatched.length)}`;
      throw createInputError(msg`${counts}; give each one row per sample, or join them by {id}`, { file });
    }
    const missingIds = [...isMatched.keys().filter((row) => !isMatched[row])].map((row) => this.truth.ids.getId(row));
    throw createInputError(`the id ${formatList(missingIds)} of ${trueFile} has no prediction; add it`, { file });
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
  const hasIndicators =
    options.multilabel &&
    (/[*,]/.test(options.true ?? '') ||
      (options.true === undefined &&
        trueHeadings.length > 1 &&
        !trueHeadings.some((name) => isConventionalName(name, 'true'))));
  const trueRef = hasIndicators
    ? createColumnRef(truth, trueHeadings[0])
    : (findColumn(truth, 'true', options.true, [trueIdRef?.name], options) ?? onlyColumn);
  if (!trueRef) throw createMissingColumnError(truth, 'true', '', options);

  // A submission has the heading of the solution.
  const headings = listValueHeadings(predictions, idRef);
  const namesPredictions =
    options.pred !== undefined ||
    Boolean(options.score) ||
    hasIndicators ||
    findConventionalHeadings(headings, 'pred').length > 0;
  const sameHeading = headings.find((name) => name === trueRef.column || isConventionalName(name, 'true'));
  const onlyHeading = headings.length === 1 && !hasRole(headings, 'score', {}) ? headings[0] : undefined;
  const pred = namesPredictions ? options.pred : (sameHeading ?? onlyHeading);
  const joinedTrueName = getColumnNames(predictions).includes(trueRef.column)
    ? `${trueRef.column} (true)`
    : trueRef.column;
  // The true table may be another model's file, whose predictions and scores are not this one's.
  const statedNames = [options.pred, options.score, options.predScore].flatMap((names) => toList(names || undefined));
  const isModelOutput = (name: string): boolean =>
    !statedNames.includes(name) && MODEL_ROLES.some((role) => isConventionalName(name, role));
  const addedColumns = truth.columns.filter(
    ({ name }) => name === trueRef.column || !(getColumnNames(predictions).includes(name) || isModelOutput(name)),
  );
  const sourceNames = new Map(addedColumns.map(({ name }) => [name === trueRef.column ? joinedTrueName : name, name]));
  const joinedNames = [...sourceNames.keys()];
  const sharedHeadings = headings.filter(
    (name) => trueHeadings.includes(name) && ![trueRef.column, pred].includes(name),
  );
  const checkedNames = listCheckedColumns(sharedHeadings, Boolean(isJoinedById), options);
  const joinCheck = new JoinCheck(checkedNames, truth.name, options);

  const table: Table = {
    name: predictions.name,
    format: `${predictions.format}, joined with ${truth.name} by ${isJoinedById ? quoteValue(idRef.name) : 'row'}`,
    columns: [...predictions.columns, ...addedColumns.map((column, i) => ({ ...column, name: joinedNames[i] }))],
    pointMayGroup: predictions.pointMayGroup || truth.pointMayGroup,
    async *readBatches(columnNames) {
      const trueNames = [...new Set([joinedTrueName, ...columnNames])].filter((name) => sourceNames.has(name));
      const trueRows = await readTrueRows(
        truth,
        [...trueNames.map((name) => sourceNames.get(name) as string), ...checkedNames],
        isJoinedById && trueIdRef,
      );
      const matcher = new RowMatcher([predictions.name, truth.name], trueRows, isJoinedById && idRef);
      const ownNames = new Set([...columnNames, ...checkedNames, ...(isJoinedById ? [idRef.column] : [])]).difference(
        sourceNames,
      );
      for await (const batch of predictions.readBatches(
        ownNames.size > 0 ? ownNames : new Set([predictions.columns[0].name]),
      )) {
        const rows = matcher.match(batch);
        joinCheck.checkBatch(batch, trueRows.columns, rows);
        const joinCells =
          (getOwnCells: Batch['getCells']): Batch['getCells'] =>
          (name) => {
            const column = trueRows.columns.get(sourceNames.get(name) as string);
            return column ? selectRows(column, rows) : getOwnCells(name);
          };
        yield {
          ...batch,
          getCells: joinCells(batch.getCells),
          getDisplayCells: joinCells(batch.getDisplayCells ?? batch.getCells),
        };
      }
      matcher.checkComplete();
    },
  };
  return {
    table,
    roles: {
      true: hasIndicators ? options.true : [joinedTrueName, ...trueRef.path].join('.'),
      pred,
      trueFile: options.trueFile,
      id: isJoinedById ? idRef.name : undefined,
    },
  };
}

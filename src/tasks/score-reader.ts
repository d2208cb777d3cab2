import { isMissingCell, parseNumberCell } from '../core/cell.js';
import { addErrorLocation, createInputError, type SourceLocation } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';
import { GrowableArray } from '../core/growable-array.js';
import { MAX_CLASSES } from '../core/limits.js';
import { getFloatBits, isList, isRecord } from '../core/tensor.js';
import { createClassLimitError, createIndexMap } from '../labels/label.js';
import { checkScoreCount, hasFiniteSum } from '../metrics/curves/validate-scores.js';
import { describeColumn, type ScoreColumns } from './model-columns.js';
import { ROW_LABELS } from './role-names.js';
import { type CellEntries, decodeEntries, parseNestedCell, toKeys } from './score-cell.js';
import type { EncodedBatch } from './task.js';

export type ScoreArray = Float32Array | Float64Array;

type ScoreArrayType = Float32ArrayConstructor | Float64ArrayConstructor;

/** The scores of a batch, row by row. A missing score is NaN. `values` may be a view of the input. */
export interface ScoreBlock {
  width: number;
  values: ScoreArray;
}

/** What reading one model's scores leaves, as plain data. */
export interface ScoreData {
  /** Undefined until a row has scores. */
  width?: number;
  /** The class of each column, if the cells name them. */
  keys?: string[];
  floatBits?: 16 | 32;
  /** One for each entry of a row; empty unless the scores are kept. */
  columns: ScoreArray[];
  /** The first row that lacks a score. */
  missingLocation?: SourceLocation;
}

/** From this many scores on, a worker saves more than it costs to start, so they are kept in shared memory. */
const MIN_SHARED_SCORES = 8_000_000;
const MISSING_TEXT = /^\s*(nan|na|n\/a|null|none)?\s*$/i;

/** Rows that are consecutive views of one buffer, as those of an array file or a tensor are, as one view of it. */
function joinAdjacentRows(
  rows: readonly (CellEntries | undefined)[],
  ArrayType: ScoreArrayType,
): ScoreArray | undefined {
  const first = rows[0]?.values;
  if (!(first instanceof ArrayType)) return undefined;
  const isAdjacent = (entries: CellEntries | undefined, row: number): boolean =>
    entries?.values instanceof ArrayType &&
    !entries.keys &&
    entries.values.buffer === first.buffer &&
    entries.values.byteOffset === first.byteOffset + row * first.byteLength;
  if (!rows.every(isAdjacent)) return undefined;
  return new ArrayType(first.buffer as ArrayBuffer, first.byteOffset, rows.length * first.length);
}

/** Copies entry `k` of each row of a block to `target`, from `start` on. */
function copyColumn({ width, values }: ScoreBlock, k: number, target: ScoreArray, start: number): void {
  // Adding zero turns -0 into 0.
  for (let i = k, row = start, { length } = values; i < length; i += width) target[row++] = values[i] + 0;
}

/** Reads one model's scores in any of their forms, and keeps them if asked. */
export class ScoreReader {
  readonly data: ScoreData;
  private keyIndices = new Map<string, number>();
  private readonly keptColumns: GrowableArray<ScoreArray>[] = [];
  private rowCount = 0;

  /** @param expectedRows Lets kept scores be allocated once. */
  constructor(
    private readonly columns: ScoreColumns,
    private readonly keepsScores: boolean,
    private readonly expectedRows = 0,
  ) {
    const bits = new Set(columns.refs.map(({ floatBits }) => floatBits));
    this.data = { columns: [], floatBits: bits.size === 1 ? columns.refs[0].floatBits : undefined };
  }

  read(batch: EncodedBatch): ScoreBlock {
    const columns = this.columns.refs.map((ref) => batch.getCells(ref));
    if (this.rowCount === 0) this.data.floatBits ??= getFloatBits(columns[0]) ?? getFloatBits(columns[0][0]);
    const block = columns.length > 1 ? this.readNumbers(columns, batch) : this.readCells(columns[0], batch);
    const { width, values } = block;
    for (let i = hasFiniteSum(values) ? values.length : 0; i < values.length; i++) {
      if (Number.isFinite(values[i])) continue;
      const row = Math.floor(i / width);
      if (!Number.isNaN(values[i])) this.throwInvalidScore(batch, row, values[i], 'a finite score');
      this.data.missingLocation ??= batch.locate(row);
    }
    if (this.keepsScores) this.keep(block, batch.length);
    this.rowCount += batch.length;
    return block;
  }

  finish(): ScoreData {
    return { ...this.data, columns: this.keptColumns.map((column) => column.finish()) };
  }

  private getArrayType(): ScoreArrayType {
    return this.data.floatBits ? Float32Array : Float64Array;
  }

  private throwInvalidScore(batch: EncodedBatch, row: number, cell: unknown, expected: string, refIndex = 0): never {
    const title = describeColumn(this.columns.refs[refIndex]);
    throw createInputError(`${title} has ${quoteValue(cell)}; it must be ${expected}`, batch.locate(row));
  }

  private parseScore(cell: unknown, batch: EncodedBatch, row: number, refIndex = 0): number {
    const score = typeof cell === 'number' ? cell : parseNumberCell(cell);
    if (!Number.isNaN(score) || isMissingCell(cell) || (typeof cell === 'string' && MISSING_TEXT.test(cell)))
      return score;
    return this.throwInvalidScore(batch, row, cell, 'a finite score', refIndex);
  }

  private readNumbers(columns: readonly ArrayLike<unknown>[], batch: EncodedBatch): ScoreBlock {
    const width = columns.length;
    const values = new (this.getArrayType())(batch.length * width);
    for (const [k, cells] of columns.entries()) {
      for (let row = 0; row < cells.length; row++) values[row * width + k] = this.parseScore(cells[row], batch, row, k);
    }
    this.data.width = width;
    return { width, values };
  }

  private readCells(cells: ArrayLike<unknown>, batch: EncodedBatch): ScoreBlock {
    const { data } = this;
    const isNumber = (cell: unknown): boolean => !Number.isNaN(parseNumberCell(cell));
    if (!data.keys && (data.width ?? 1) === 1 && isNumber(cells[0])) return this.readNumbers([cells], batch);
    const { labelsRef } = this.columns;
    const labelCells = labelsRef && batch.getCells(labelsRef);
    const rows = Array.from(cells, (cell, row) => this.decodeRow(cell, labelCells?.[row], batch, row));
    const width = data.width ?? 1;
    if (width > MAX_CLASSES) throw addErrorLocation(createClassLimitError('a row of scores'), batch.locate(0));
    const view = joinAdjacentRows(rows, this.getArrayType());
    if (view) return { width, values: view };
    const values = new (this.getArrayType())(rows.length * width);
    for (const [row, entries] of rows.entries()) {
      const start = row * width;
      if (!entries || entries.keys) values.fill(Number.NaN, start, start + width);
      if (!entries) continue;
      if (!entries.keys && getFloatBits(entries.values)) values.set(entries.values as Float32Array, start);
      else {
        for (let i = 0; i < entries.values.length; i++) {
          const index = entries.keys ? (this.keyIndices.get(entries.keys[i]) as number) : i;
          values[start + index] = this.parseScore(entries.values[i], batch, row);
        }
      }
    }
    return { width, values };
  }

  /** Undefined for a row without scores. */
  private decodeRow(cell: unknown, labelCell: unknown, batch: EncodedBatch, row: number): CellEntries | undefined {
    if (isMissingCell(cell) || (typeof cell === 'string' && MISSING_TEXT.test(cell))) return undefined;
    const { data } = this;
    const entries: CellEntries = decodeEntries(parseNestedCell(cell)) ?? {
      values: [this.parseScore(cell, batch, row)],
    };
    if (entries.values.length === 0) return undefined;
    const container = parseNestedCell(labelCell);
    const labels = isRecord(container)
      ? Object.entries(container).find(([key]) => ROW_LABELS.test(key))?.[1]
      : (container ?? null);
    if (this.columns.labelsRef && !entries.keys && labels !== undefined) {
      if (!isList(labels) || labels.length !== entries.values.length) {
        this.throwInvalidScore(batch, row, cell, `as long as ${describeColumn(this.columns.labelsRef)}`);
      }
      entries.keys = toKeys(labels);
    }
    const isConsistent = entries.keys ? data.keys : !data.keys && data.width === entries.values.length;
    if (data.width !== undefined && !isConsistent) {
      this.throwInvalidScore(batch, row, cell, `of the same form and length (${data.width}) as in other rows`);
    }
    if (entries.keys?.some((key) => !this.keyIndices.has(key))) {
      // Earlier rows lack the new class.
      if (data.keys) data.missingLocation ??= batch.locate(row);
      data.keys = [...new Set([...(data.keys ?? []), ...entries.keys])];
      this.keyIndices = createIndexMap(data.keys);
    }
    data.width = data.keys?.length ?? entries.values.length;
    return entries;
  }

  private keep(block: ScoreBlock, length: number): void {
    const { width } = block;
    const capacity = Math.max(this.expectedRows, this.rowCount + length);
    checkScoreCount(capacity * width);
    for (let k = 0; k < width; k++) {
      if (k === this.keptColumns.length) {
        const added = new GrowableArray<ScoreArray>(
          this.getArrayType(),
          capacity,
          this.expectedRows * width >= MIN_SHARED_SCORES && width > 1,
        );
        added.extend(this.rowCount);
        added.values.fill(Number.NaN, 0, this.rowCount);
        this.keptColumns.push(added);
      }
      const start = this.keptColumns[k].extend(length);
      copyColumn(block, k, this.keptColumns[k].values, start);
    }
  }
}

/** A threshold in the precision of the scores, which is how NumPy compares them. */
export function roundThreshold(threshold: number, floatBits: ScoreData['floatBits']): number {
  if (floatBits === 32) return Math.fround(threshold);
  return floatBits === 16 ? Math.f16round(threshold) : threshold;
}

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

export type ScoreArray = Float32Array<ArrayBuffer> | Float64Array<ArrayBuffer>;

/** The scores of a batch, row by row. A missing score is NaN. */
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

const MISSING_TEXT = /^\s*(nan|na|n\/a|null|none)?\s*$/i;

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

  private createValues(length: number): ScoreArray {
    return this.data.floatBits ? new Float32Array(length) : new Float64Array(length);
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
    const values = this.createValues(batch.length * width);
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
    const values = this.createValues(rows.length * width);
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

  private keep({ width, values }: ScoreBlock, length: number): void {
    const capacity = Math.max(this.expectedRows, this.rowCount + length);
    checkScoreCount(capacity * width);
    for (let k = 0; k < width; k++) {
      if (k === this.keptColumns.length) {
        const added = new GrowableArray<ScoreArray>(
          values instanceof Float32Array ? Float32Array : Float64Array,
          capacity,
        );
        added.extend(this.rowCount);
        added.values.fill(Number.NaN, 0, this.rowCount);
        this.keptColumns.push(added);
      }
      const start = this.keptColumns[k].extend(length);
      const target = this.keptColumns[k].values;
      // Adding zero turns -0 into 0.
      for (let row = 0; row < length; row++) target[start + row] = values[row * width + k] + 0;
    }
  }
}

/** A threshold in the precision of the scores, which is how NumPy compares them. */
export function roundThreshold(threshold: number, floatBits: ScoreData['floatBits']): number {
  if (floatBits === 32) return Math.fround(threshold);
  return floatBits === 16 ? Math.f16round(threshold) : threshold;
}

import type { Codes } from './dictionary.js';

export type CellVisitor = (row: number, column: number, count: number) => void;

/** Past this many classes a dense table would be mostly zeros, and large before the class limit could refuse it. */
const MAX_DENSE_SIZE = 2048;

/** Sums of weights by pair of codes, in memory that does not grow with the number of samples. */
export class Tally {
  /** Whether any weight was not an integer. */
  fractional = false;
  private size = 0;
  private dense = new Float64Array();
  private readonly sparse: Map<number, number>[] = [];

  constructor(private readonly maxDenseSize = MAX_DENSE_SIZE) {}

  /** All codes are below `codeCount`. */
  add(codeCount: number, rows: Codes, columns: Codes, weights?: Float64Array): void {
    this.reserve(codeCount);
    const { dense, size } = this;
    if (!weights && codeCount <= size) {
      for (let i = 0; i < rows.length; i++) dense[rows[i] * size + columns[i]]++;
      return;
    }
    for (let i = 0; i < rows.length; i++) this.addCell(rows[i], columns[i], weights ? weights[i] : 1);
  }

  addCell(row: number, column: number, weight: number): void {
    if (weight !== Math.floor(weight)) this.fractional = true;
    if (row < this.size && column < this.size) this.dense[row * this.size + column] += weight;
    else if (Math.max(row, column) < this.maxDenseSize) {
      this.reserve(Math.max(row, column) + 1);
      this.addCell(row, column, weight);
    } else {
      this.sparse[row] ??= new Map();
      this.sparse[row].set(column, (this.sparse[row].get(column) ?? 0) + weight);
    }
  }

  /** Visits the cells that are not zero. */
  forEach(visit: CellVisitor): void {
    forEachCount(this.dense, this.size, visit);
    this.sparse.forEach((cells, row) => {
      for (const [column, count] of cells) if (count > 0) visit(row, column, count);
    });
  }

  private reserve(codeCount: number): void {
    if (codeCount <= this.size || this.size === this.maxDenseSize) return;
    const size = Math.min(this.maxDenseSize, Math.max(codeCount, Math.ceil(1.5 * this.size)));
    const dense = new Float64Array(size * size);
    for (let row = 0; row < this.size; row++) {
      dense.set(this.dense.subarray(row * this.size, (row + 1) * this.size), row * size);
    }
    this.size = size;
    this.dense = dense;
  }
}

/** Visits the cells of a square table that are not zero. */
export function forEachCount(counts: Float64Array, size: number, visit: CellVisitor): void {
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < size; column++) {
      const count = counts[row * size + column];
      if (count !== 0) visit(row, column, count);
    }
  }
}

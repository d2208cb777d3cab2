import { cacheTextCode, createTextCache, getCachedCode } from './text-cache.js';

export type Codes = Uint16Array | Uint32Array;

const CACHED_INTEGERS = 4096;

/** Dictionary encoding: numbers values in order of first occurrence, and caches the code of each raw cell. */
export class Dictionary<Value> {
  /** By code. */
  readonly values: Value[] = [];
  readonly textCache = createTextCache();
  private readonly codesByValue = new Map<Value, number>();
  private readonly codesByCell = new Map<unknown, number>();
  /** Each holds a code plus one, or zero. */
  private readonly integerCache = new Int32Array(CACHED_INTEGERS);

  constructor(values: Iterable<Value> = []) {
    for (const value of values) this.add(value);
  }

  get cachedCellCount(): number {
    return this.codesByCell.size;
  }

  has(value: Value): boolean {
    return this.codesByValue.has(value);
  }

  /** The code of a value, which is appended if it is new. */
  add(value: Value): number {
    return this.codesByValue.get(value) ?? this.append(value);
  }

  getCellCode(cell: unknown): number | undefined {
    return this.codesByCell.get(cell);
  }

  setCellCode(cell: unknown, code: number): void {
    this.codesByCell.set(cell, code);
    if (typeof cell === 'number') this.integerCache[cell] = code + 1;
    if (typeof cell === 'string') cacheTextCode(this.textCache, cell, code);
  }

  /** Fills `output` with the codes of the cells from `start` on. `resolveCell` gives the code of an uncached one. */
  encode(cells: ArrayLike<unknown>, start: number, output: Codes, resolveCell: (index: number) => number): void {
    const { integerCache } = this;
    const { texts, codes } = this.textCache;
    for (let i = 0; i < output.length; i++) {
      const cell = cells[start + i];
      let code = -1;
      if (typeof cell === 'string') code = getCachedCode(texts, codes, cell);
      else if (typeof cell === 'number' && (cell & (CACHED_INTEGERS - 1)) === cell) {
        code = integerCache[cell & (CACHED_INTEGERS - 1)] - 1;
      }
      output[i] = code >= 0 ? code : (this.codesByCell.get(cell) ?? resolveCell(start + i));
    }
  }

  private append(value: Value): number {
    this.codesByValue.set(value, this.values.length);
    return this.values.push(value) - 1;
  }
}

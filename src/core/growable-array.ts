type NumericArray = Float64Array | Float32Array | Uint32Array;

interface NumericArrayConstructor<Values> {
  new (buffer: ArrayBuffer): Values;
  BYTES_PER_ELEMENT: number;
}

/** A typed array that doubles its buffer as it grows. */
export class GrowableArray<Values extends NumericArray> {
  length = 0;
  values: Values;

  /** @param isShared Whether the initial buffer can be shared with a worker. */
  constructor(
    private readonly ArrayType: NumericArrayConstructor<Values>,
    capacity = 0,
    isShared = false,
  ) {
    const byteLength = capacity * ArrayType.BYTES_PER_ELEMENT;
    this.values = new ArrayType(
      (isShared ? new SharedArrayBuffer(byteLength) : new ArrayBuffer(byteLength)) as ArrayBuffer,
    );
  }

  /** Appends `count` zeros, and returns the index of the first. */
  extend(count: number): number {
    const start = this.length;
    this.length += count;
    if (this.length > this.values.length) this.resize(Math.max(this.length, 2 * this.values.length));
    return start;
  }

  append(values: ArrayLike<number>): void {
    const start = this.extend(values.length);
    this.values.set(values, start);
  }

  /** The values, in a buffer of exactly their size. */
  finish(): Values {
    if (this.values.length !== this.length) this.resize(this.length);
    return this.values;
  }

  /** By copying: once any buffer has been transferred, V8 checks every typed array access in the process for it. */
  private resize(capacity: number): void {
    const previous = this.values;
    this.values = new this.ArrayType(new ArrayBuffer(capacity * this.ArrayType.BYTES_PER_ELEMENT));
    this.values.set(previous.subarray(0, capacity));
  }
}

/** The codes of consecutive parts as one array, each part translated by its own entry of `codeMaps`. */
export function concatCodes(parts: readonly Uint32Array[], codeMaps: readonly ArrayLike<number>[]): Uint32Array {
  const result = new Uint32Array(parts.reduce((total, part) => total + part.length, 0));
  let offset = 0;
  for (const [i, codes] of parts.entries()) {
    const codeMap = codeMaps[i];
    for (let row = 0; row < codes.length; row++) result[offset + row] = codeMap[codes[row]];
    offset += codes.length;
  }
  return result;
}

export function concatArrays<Values extends Uint32Array | Float64Array | Float32Array>(
  parts: readonly Values[],
): Values {
  const length = parts.reduce((total, part) => total + part.length, 0);
  const result = new (parts[0].constructor as new (length: number) => Values)(length);
  let offset = 0;
  for (const part of parts) {
    result.set(part, offset);
    offset += part.length;
  }
  return result;
}

import { createInputError, createLimitError } from '../../core/diagnostics.js';
import { formatInteger, quoteValue } from '../../core/format-value.js';
import { countElements, isList, isTensor, type NdArray, wrapTensor } from '../../core/tensor.js';

/** Of one mask. Any number of masks may be read, one pair at a time. */
export const MAX_MASK_PIXELS = 100_000_000;

/** One value for each pixel, row by row. */
export interface Mask {
  width: number;
  height: number;
  values: Uint8Array | Int32Array;
  /** Whether the values are 24-bit colours. */
  isColor?: boolean | undefined;
  /** The 24-bit colour of each index. */
  palette?: readonly number[] | undefined;
}

/** A table cell that decodes its mask on demand, and is written as its name. */
export class LazyMask {
  constructor(
    readonly name: string,
    readonly decode: () => Mask,
  ) {}

  toJSON(): string {
    return this.name;
  }
}

export function checkMaskSize(width: number, height: number): void {
  if (width * height <= MAX_MASK_PIXELS) return;
  throw createLimitError(
    `the mask has ${width} × ${height} pixels, more than the limit of ${formatInteger(MAX_MASK_PIXELS)}; split it into tiles`,
  );
}

export function describePixel(index: number, width: number): string {
  return `the pixel at x = ${index % width}, y = ${Math.floor(index / width)}`;
}

function throwInvalidPixel(value: unknown, index: number, width: number): never {
  throw createInputError(
    `${describePixel(index, width)} is ${quoteValue(value)}, not a 32-bit integer; convert scores to class indices first`,
  );
}

function toIntegers(values: ArrayLike<unknown>, width: number): Uint8Array | Int32Array {
  if (values instanceof Uint8Array || values instanceof Int32Array) return values;
  const { length } = values;
  const integers = new Int32Array(length);
  if (values instanceof BigInt64Array) {
    // Reading the halves, little-endian, avoids a BigInt for each pixel.
    const halves = new Int32Array(values.buffer, values.byteOffset, 2 * length);
    for (let i = 0; i < length; i++) {
      integers[i] = halves[2 * i];
      if (halves[2 * i + 1] !== integers[i] >> 31) throwInvalidPixel(values[i], i, width);
    }
    return integers;
  }
  for (let i = 0; i < length; i++) {
    const value = values[i];
    const number = typeof value === 'boolean' || typeof value === 'bigint' ? Number(value) : value;
    if (typeof number !== 'number' || (number | 0) !== number) throwInvalidPixel(value, i, width);
    integers[i] = number;
  }
  return integers;
}

function packColors(bytes: Uint8Array | Int32Array, channels: number): Int32Array {
  const colors = new Int32Array(bytes.length / channels);
  for (let i = 0, { length } = colors; i < length; i++) {
    const offset = i * channels;
    if ((bytes[offset] | bytes[offset + 1] | bytes[offset + 2]) >> 8 !== 0) {
      throw createInputError('the mask has a colour channel outside 0 to 255; give class indices or 8-bit colours');
    }
    colors[i] = (bytes[offset] << 16) | (bytes[offset + 1] << 8) | bytes[offset + 2];
  }
  return colors;
}

/** Accepts height × width, with any further axes of size 1, and height × width × 3 or 4 for colours. */
export function convertArrayToMask({ dims, readValues }: NdArray): Mask {
  const shape = [...dims];
  while (shape.length > 2 && shape[0] === 1) shape.shift();
  const [height, width, channels = 1] = shape;
  if (shape.length < 2 || shape.length > 3 || ![1, 3, 4].includes(channels)) {
    throw createInputError(
      `the mask has the shape ${quoteValue(dims)}; give height × width class indices, such as the argmax of the scores`,
    );
  }
  checkMaskSize(width, height);
  const values = toIntegers(readValues(0, countElements(dims)), width * channels);
  return channels === 1
    ? { width, height, values }
    : { width, height, values: packColors(values, channels), isColor: true };
}

function convertRowsToMask(rows: readonly unknown[]): Mask {
  const width = (rows[0] as ArrayLike<unknown>).length;
  checkMaskSize(width, rows.length);
  const values = new Array<unknown>(width * rows.length);
  for (const [y, row] of rows.entries()) {
    if (!isList(row) || row.length !== width) {
      throw createInputError(`row ${y} of the mask is ${quoteValue(row)}; give each row ${width} values`);
    }
    for (let x = 0; x < width; x++) values[y * width + x] = row[x];
  }
  return { width, height: rows.length, values: toIntegers(values, width) };
}

/** A mask from a tensor, a list of rows, or a flat list of pixels. */
export function toMask(cell: unknown): Mask {
  if (cell instanceof LazyMask) return cell.decode();
  if (isTensor(cell)) return convertArrayToMask(wrapTensor('the mask', cell));
  if (Array.isArray(cell) && isList(cell[0])) return convertRowsToMask(cell);
  if (isList(cell)) return convertRowsToMask([cell]);
  throw createInputError(`${quoteValue(cell)} is not a mask; give a list of rows, or a tensor with data and dims`);
}

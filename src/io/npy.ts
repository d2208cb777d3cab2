import { type ConfmatError, createInputError } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';
import { countElements, type NdArray, transposeArray } from '../core/tensor.js';
import { type ByteSource, checkBinarySize, readAllBytes, readFileRange } from './source.js';

export const NPY_MAGIC = '\x93NUMPY';

const MAX_HEADER_BYTES = 1 << 16;
const TRUNCATED = 'the NumPy data is truncated or corrupt; copy or write the file again';
const TYPED_ARRAYS: Record<string, new (buffer: ArrayBuffer) => ArrayLike<number | bigint>> = {
  i1: Int8Array,
  i2: Int16Array,
  i4: Int32Array,
  i8: BigInt64Array,
  u1: Uint8Array,
  u2: Uint16Array,
  u4: Uint32Array,
  u8: BigUint64Array,
  f2: Float16Array,
  f4: Float32Array,
  f8: Float64Array,
};

/** Returns a new buffer that holds exactly the range. */
type RangeReader = (start: number, end: number) => Buffer<ArrayBuffer>;

interface DataType {
  itemBytes: number;
  decode(bytes: Buffer<ArrayBuffer>): ArrayLike<unknown>;
}

function swapBytes(bytes: Buffer, wordBytes: number): void {
  if (wordBytes === 2) bytes.swap16();
  if (wordBytes === 4) bytes.swap32();
  if (wordBytes === 8) bytes.swap64();
}

function decodeStrings(count: number, decodeItem: (index: number) => string): string[] {
  return Array.from({ length: count }, (_, index) => decodeItem(index).replace(/\0+$/, ''));
}

function parseDataType(descriptor: string): DataType | undefined {
  const [, byteOrder, kind, digits] = /^([<>|=])([biufUS])([1-9]\d{0,3})$/.exec(descriptor) ?? [];
  const size = Number(digits);
  const TypedArray = TYPED_ARRAYS[kind + digits];
  if (kind === 'b') return { itemBytes: 1, decode: (bytes) => Array.from(bytes, Boolean) };
  if (kind === 'S') {
    const decode = (bytes: Buffer): string[] =>
      decodeStrings(bytes.length / size, (i) => bytes.toString('utf8', i * size, (i + 1) * size));
    return { itemBytes: size, decode };
  }
  if (kind !== 'U' && !TypedArray) return undefined;
  return {
    itemBytes: kind === 'U' ? 4 * size : size,
    decode(bytes) {
      if (byteOrder === '>') swapBytes(bytes, kind === 'U' ? 4 : size);
      if (kind !== 'U') return new TypedArray(bytes.buffer);
      const codePoints = new Uint32Array(bytes.buffer).map((codePoint) => Math.min(codePoint, 0x10ffff));
      return decodeStrings(codePoints.length / size, (i) =>
        String.fromCodePoint(...codePoints.subarray(i * size, (i + 1) * size)),
      );
    },
  };
}

/** The format is a magic string, a version, a header in Python syntax, and the values. A pickle is never loaded. */
function parseArray(name: string, byteCount: number, readRange: RangeReader): NdArray {
  const createError = (text: string): ConfmatError => createInputError(text, { file: name });
  const head = readRange(0, Math.min(byteCount, MAX_HEADER_BYTES));
  if (head.length < 12 || head.toString('latin1', 0, 6) !== NPY_MAGIC) throw createError(TRUNCATED);
  const dataOffset = head[6] === 1 ? 10 + head.readUInt16LE(8) : 12 + head.readUInt32LE(8);
  const header = head.toString('latin1', 10, dataOffset);
  const descriptor = /'descr':\s*'([^']*)'/.exec(header)?.[1];
  const shape = /'shape':\s*\(([\d, L]*)\)/.exec(header)?.[1];
  if (shape === undefined || dataOffset > byteCount) throw createError(TRUNCATED);

  const dataType = parseDataType(descriptor ?? '');
  if (!dataType) {
    const typeName = descriptor === undefined ? 'records' : `values of type ${quoteValue(descriptor)}`;
    const content = descriptor === '|O' ? 'Python objects' : typeName;
    throw createError(`the array holds ${content}; save numbers, booleans or text, as with array.astype(str)`);
  }
  const { itemBytes, decode } = dataType;
  const dims = (shape.match(/\d+/g) ?? []).map(Number);
  const excessBytes = byteCount - dataOffset - countElements(dims) * itemBytes;
  if (excessBytes < 0) throw createError(TRUNCATED);
  if (excessBytes > 0)
    throw createError('the file holds more than one array; save each in its own file, or use numpy.savez');

  const array: NdArray = {
    name,
    dims,
    floatBits: ({ f2: 16, f4: 32 } as const)[descriptor?.slice(1) ?? ''],
    readValues(start, end) {
      checkBinarySize(name, (end - start) * itemBytes);
      return decode(readRange(dataOffset + start * itemBytes, dataOffset + end * itemBytes));
    },
  };
  if (!/'fortran_order':\s*True/.test(header)) return array;
  return transposeArray({ ...array, dims: dims.toReversed() }, [...dims.keys()].reverse());
}

export function parseNpy(name: string, bytes: Uint8Array): NdArray {
  return parseArray(name, bytes.length, (start, end) => Buffer.from(new Uint8Array(bytes.subarray(start, end)).buffer));
}

/** A regular file is read a range at a time. */
export async function openNpy(source: ByteSource): Promise<NdArray> {
  const { name, path, size = 0 } = source;
  if (path === undefined) return parseNpy(name, await readAllBytes(source));
  return parseArray(name, size, (start, end) => readFileRange(path, { start, end }));
}

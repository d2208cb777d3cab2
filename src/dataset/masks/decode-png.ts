import { constants, crc32, inflateSync } from 'node:zlib';
import { type ConfmatError, createInputError } from '../../core/diagnostics.js';
import { checkMaskSize, type Mask } from '../../tasks/segmentation/mask.js';
import { getScratchBytes, unfilterRows } from './unfilter-rows.js';

// The PNG libraries for Node expand palettes or inflate in JavaScript, which takes several times as long as counting.

export const PNG_MAGIC = '\x89PNG\r\n\x1a\n';

const PALETTE_COLOR_TYPE = 3;
const CHANNELS_BY_COLOR_TYPE = [1, 0, 3, 1, 2, 0, 4];
const CHUNK_OVERHEAD_BYTES = 12;
const HEADER_BYTES = 13;

/** The first column, first row, column step and row step of each pass. */
type Pass = readonly [x: number, y: number, stepX: number, stepY: number];
const SINGLE_PASS: Pass[] = [[0, 0, 1, 1]];
const ADAM7_PASSES: Pass[] = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

function createCorruptionError(): ConfmatError {
  return createInputError('the PNG data is truncated or corrupt; copy or write the file again');
}

/** The data of the critical chunks, by type. */
function readChunks(bytes: Buffer): Map<string, Buffer[]> {
  const chunks = new Map<string, Buffer[]>(['IHDR', 'PLTE', 'IDAT'].map((type) => [type, []]));
  for (let offset = PNG_MAGIC.length; offset + CHUNK_OVERHEAD_BYTES <= bytes.length;) {
    const type = bytes.toString('latin1', offset + 4, offset + 8);
    const end = offset + 8 + bytes.readUInt32BE(offset);
    if (type === 'IEND') return chunks;
    if (end + 4 > bytes.length) break;
    if (chunks.has(type) && crc32(bytes.subarray(offset + 4, end)) !== bytes.readUInt32BE(end)) break;
    chunks.get(type)?.push(bytes.subarray(offset + 8, end));
    offset = end + 4;
  }
  throw createCorruptionError();
}

/** The result starts at the start of its buffer, and has `spareBytes` after the data. */
function inflateExactly(parts: Buffer[], byteCount: number, spareBytes: number): Uint8Array {
  try {
    // With one chunk for all of the output, nothing is copied.
    const size = byteCount + spareBytes;
    const bytes = inflateSync(Buffer.concat(parts), {
      chunkSize: Math.max(size, constants.Z_MIN_CHUNK),
      maxOutputLength: byteCount,
    });
    const hasRoom = bytes.byteOffset === 0 && bytes.buffer.byteLength >= size;
    if (bytes.length === byteCount)
      return hasRoom ? new Uint8Array(bytes.buffer, 0, size) : new Uint8Array(Buffer.concat([bytes], size));
  } catch {
    // Invalid and excess data get the same error as missing data.
  }
  throw createCorruptionError();
}

/** Returns a function that reads the index, grey value or 24-bit colour of a pixel. Alpha is skipped. */
function createPixelReader(rows: Uint8Array, depth: number, channels: number): (start: number, x: number) => number {
  if (depth < 8)
    return (start, x) => (rows[start + ((x * depth) >> 3)] >> (8 - depth - ((x * depth) & 7))) & (2 ** depth - 1);
  if (depth === 16) return (start, x) => (rows[start + 2 * channels * x] << 8) | rows[start + 2 * channels * x + 1];
  if (channels < 3) return (start, x) => rows[start + channels * x];
  return (start, x) => {
    const offset = start + channels * x;
    return (rows[offset] << 16) | (rows[offset + 1] << 8) | rows[offset + 2];
  };
}

/** Decodes a PNG file to its stored values: palette indices, grey values or colours. */
export function decodePng(bytes: Buffer): Mask {
  const chunks = readChunks(bytes);
  const header = chunks.get('IHDR')?.[0];
  if (header?.length !== HEADER_BYTES) throw createCorruptionError();
  const width = header.readUInt32BE(0);
  const height = header.readUInt32BE(4);
  const [depth, colorType, , , interlace] = header.subarray(8);
  const channels = CHANNELS_BY_COLOR_TYPE[colorType];
  const isValidDepth = (channels === 1 ? [1, 2, 4, 8, 16] : [8, 16]).includes(depth);
  if (!channels || !isValidDepth || interlace > 1 || width * height === 0) throw createCorruptionError();
  checkMaskSize(width, height);
  const isColor = channels >= 3;
  if (isColor && depth === 16) throw createInputError('the mask has 16-bit colours; save it with 8 bits per channel');

  const passes = (interlace ? ADAM7_PASSES : SINGLE_PASS).map((pass) => {
    const columnCount = Math.ceil((width - pass[0]) / pass[2]);
    const rowCount = columnCount > 0 ? Math.ceil((height - pass[1]) / pass[3]) : 0;
    return { pass, columnCount, rowCount, rowBytes: Math.ceil((columnCount * channels * depth) / 8) };
  });
  const byteCount = passes.reduce((total, { rowCount, rowBytes }) => total + rowCount * (rowBytes + 1), 0);
  const filtered = inflateExactly(
    chunks.get('IDAT') ?? [],
    byteCount,
    getScratchBytes(Math.ceil((width * channels * depth) / 8)),
  );
  const paletteBytes = colorType === PALETTE_COLOR_TYPE ? chunks.get('PLTE')?.[0] : undefined;
  const palette =
    paletteBytes && Array.from({ length: paletteBytes.length / 3 }, (_, i) => paletteBytes.readUIntBE(3 * i, 3));

  const pixelBytes = Math.ceil((channels * depth) / 8);
  let values: Uint8Array | Int32Array | undefined;
  let offset = 0;
  for (const { pass, columnCount, rowCount, rowBytes } of passes) {
    const rows = unfilterRows(filtered, { offset, rowCount, rowBytes, pixelBytes });
    if (!rows) throw createCorruptionError();
    if (!interlace && channels === 1 && depth === 8) return { width, height, values: rows, palette };
    offset += rowCount * (rowBytes + 1);
    values ??= new (isColor || depth === 16 ? Int32Array : Uint8Array)(width * height);
    const readPixel = createPixelReader(rows, depth, channels);
    const [startX, startY, stepX, stepY] = pass;
    for (let y = 0; y < rowCount; y++) {
      const target = (startY + y * stepY) * width + startX;
      for (let x = 0; x < columnCount; x++) values[target + x * stepX] = readPixel(y * rowBytes, x);
    }
  }
  return { width, height, values: values as Uint8Array | Int32Array, palette, isColor };
}

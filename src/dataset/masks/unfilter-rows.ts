const FILTER = { none: 0, sub: 1, up: 2, average: 3, paeth: 4 } as const;
/** Residuals are tested for zero in blocks of four words. */
const BLOCK_BYTES = 16;

/** Rows of one filter type byte and `rowBytes` residuals, from `offset` on. */
export interface RowLayout {
  offset: number;
  rowCount: number;
  rowBytes: number;
  pixelBytes: number;
}

function predictPaeth(left: number, above: number, aboveLeft: number): number {
  const leftDistance = Math.abs(above - aboveLeft);
  const aboveDistance = Math.abs(left - aboveLeft);
  const cornerDistance = Math.abs(left + above - 2 * aboveLeft);
  if (leftDistance <= aboveDistance && leftDistance <= cornerDistance) return left;
  return aboveDistance <= cornerDistance ? above : aboveLeft;
}

function predictByte(filter: number, left: number, above: number, aboveLeft: number): number {
  if (filter === FILTER.up) return above;
  if (filter === FILTER.paeth) return predictPaeth(left, above, aboveLeft);
  return filter === FILTER.sub ? left : (left + above) >> 1;
}

/** The index of the first residual from `start` on that is not zero. One must follow the row. */
function skipZeros(residuals: Uint8Array, words: Int32Array, start: number): number {
  let x = start;
  for (; (x & 3) !== 0; x++) if (residuals[x] !== 0) return x;
  let word = x >> 2;
  while ((words[word] | words[word + 1] | words[word + 2] | words[word + 3]) === 0) word += 4;
  while (words[word] === 0) word++;
  for (x = word << 2; residuals[x] === 0;) x++;
  return x;
}

/** The bytes past the image data that `unfilterRows` needs for the residuals of one row. */
export function getScratchBytes(rowBytes: number): number {
  return rowBytes + 3 * BLOCK_BYTES;
}

/**
 * Adds the predictions to the residuals at `scratch`. The row at `target` holds a copy of the one above, which is correct
 * in the runs of zero residuals that make up most of a mask: Up predicts it, and so does Paeth once a pixel equals it.
 */
function unfilterRow(
  bytes: Uint8Array,
  words: Int32Array,
  { offset, rowBytes, pixelBytes }: RowLayout,
  filter: number,
  scratch: number,
  target: number,
): void {
  let equalByteCount = pixelBytes;
  for (let x = 0; x < rowBytes; x++) {
    if (filter === FILTER.up || (filter === FILTER.paeth && equalByteCount >= pixelBytes)) {
      x = skipZeros(bytes, words, scratch + x) - scratch;
    } else if (filter === FILTER.sub && pixelBytes === 1 && x > 0 && bytes[scratch + x] === 0) {
      const end = skipZeros(bytes, words, scratch + x) - scratch;
      bytes.fill(bytes[target + x - 1], target + x, target + end);
      x = end;
    }
    if (x >= rowBytes) return;
    const index = target + x;
    const above = bytes[index];
    const left = x >= pixelBytes ? bytes[index - pixelBytes] : 0;
    const aboveLeft = x >= pixelBytes && target > offset ? bytes[index - pixelBytes - rowBytes] : 0;
    const value = (bytes[scratch + x] + predictByte(filter, left, above, aboveLeft)) & 255;
    bytes[index] = value;
    equalByteCount = value === above ? equalByteCount + 1 : 0;
  }
}

/**
 * Reverses PNG's row filters in place.
 * @param bytes Starts at the start of its buffer, and ends with `getScratchBytes` spare bytes.
 * @returns The rows without padding, or undefined if a filter type is invalid.
 */
export function unfilterRows(bytes: Uint8Array, layout: RowLayout): Uint8Array | undefined {
  const { offset, rowCount, rowBytes } = layout;
  const words = new Int32Array(bytes.buffer, 0, bytes.length >> 2);
  const scratch = bytes.length - getScratchBytes(rowBytes);
  bytes[scratch + rowBytes] = 1;
  for (let y = 0; y < rowCount; y++) {
    const target = offset + y * rowBytes;
    const source = target + y + 1;
    const filter = bytes[source - 1];
    if (filter > FILTER.paeth) return undefined;
    bytes.copyWithin(filter === FILTER.none ? target : scratch, source, source + rowBytes);
    if (filter === FILTER.none) continue;
    if (y === 0) bytes.fill(0, target, target + rowBytes);
    else bytes.copyWithin(target, target - rowBytes, target);
    unfilterRow(bytes, words, layout, filter, scratch, target);
  }
  return bytes.subarray(offset, offset + rowCount * rowBytes);
}

const FILTER = { none: 0, sub: 1, up: 2, average: 3, paeth: 4 } as const;
/** Residuals are tested for zero in blocks of four words. */
const BLOCK_BYTES = 16;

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

/**
 * Adds the predictions to the residuals. `row` holds a copy of `above`, which is already correct in the runs of zero
 * residuals that make up most of a mask: Up predicts the row above, and so does Paeth once a whole pixel equals it.
 */
function unfilterRow(
  filter: number,
  residuals: Uint8Array,
  words: Int32Array,
  row: Uint8Array,
  above: Uint8Array,
  pixelBytes: number,
): void {
  const { length } = row;
  let equalByteCount = pixelBytes;
  for (let x = 0; x < length; x++) {
    if (filter === FILTER.up || (filter === FILTER.paeth && equalByteCount >= pixelBytes)) {
      x = skipZeros(residuals, words, x);
    } else if (filter === FILTER.sub && pixelBytes === 1 && x > 0 && residuals[x] === 0) {
      const end = skipZeros(residuals, words, x);
      row.fill(row[x - 1], x, end);
      x = end;
    }
    if (x >= length) return;
    const left = x >= pixelBytes ? row[x - pixelBytes] : 0;
    const aboveLeft = x >= pixelBytes ? above[x - pixelBytes] : 0;
    row[x] = residuals[x] + predictByte(filter, left, above[x], aboveLeft);
    equalByteCount = row[x] === above[x] ? equalByteCount + 1 : 0;
  }
}

/**
 * Reverses PNG's row filters in place.
 * @param bytes Rows of one filter type byte and `rowBytes` residuals.
 * @returns The rows without padding, or undefined if a filter type is invalid.
 */
export function unfilterRows(
  bytes: Uint8Array,
  rowCount: number,
  rowBytes: number,
  pixelBytes: number,
): Uint8Array | undefined {
  const words = new Int32Array(Math.ceil((rowBytes + 2 * BLOCK_BYTES) / 4));
  const residuals = new Uint8Array(words.buffer);
  residuals[rowBytes] = 1;
  let above: Uint8Array = new Uint8Array(rowBytes);
  for (let y = 0; y < rowCount; y++) {
    const source = y * (rowBytes + 1) + 1;
    const filter = bytes[source - 1];
    if (filter > FILTER.paeth) return undefined;
    const row = bytes.subarray(y * rowBytes, (y + 1) * rowBytes);
    if (filter === FILTER.none) bytes.copyWithin(y * rowBytes, source, source + rowBytes);
    else {
      residuals.set(bytes.subarray(source, source + rowBytes));
      row.set(above);
      unfilterRow(filter, residuals, words, row, above, pixelBytes);
    }
    above = row;
  }
  return bytes.subarray(0, rowCount * rowBytes);
}

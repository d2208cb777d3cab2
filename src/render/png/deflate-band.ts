import { promisify } from 'node:util';
import { constants, createDeflate, deflate, deflateSync, type ZlibOptions } from 'node:zlib';

/** Part of a zlib stream, which another may follow. */
export interface DeflatedBand {
  blocks: Buffer;
  /** The length and the Adler-32 checksum of what went in. */
  length: number;
  checksum: number;
}

/** Its runs are long and repeat exactly, so the quickest search finds nearly all. */
const LEVEL = 2;
const HEADER = Buffer.of(0x78, 0x5e);
const EMPTY_BLOCK_BYTES = 2;
const ADLER_BASE = 65_521;

function getZlibOptions(bytes: Buffer): ZlibOptions {
  return { level: LEVEL, chunkSize: Math.max(1024, bytes.length >> 3) };
}

function unwrapStream(stream: Buffer, length: number, trailingBytes: number): DeflatedBand {
  return {
    blocks: stream.subarray(HEADER.length, -4 - trailingBytes),
    length,
    checksum: stream.readUInt32BE(stream.length - 4),
  };
}

/** @param isSynchronous Avoids the round trip to the thread pool. The bytes are the same. */
export async function deflateLastBand(bytes: Buffer, isSynchronous: boolean): Promise<DeflatedBand> {
  const stream = await (isSynchronous ? deflateSync : promisify(deflate))(bytes, getZlibOptions(bytes));
  return unwrapStream(stream, bytes.length, 0);
}

/** Compresses on one of Node's threads. A flush ends the data on a whole byte, and the last block is cut off. */
export function deflateBand(bytes: Buffer): Promise<DeflatedBand> {
  return new Promise((resolve, reject) => {
    const stream = createDeflate({ ...getZlibOptions(bytes), flush: constants.Z_SYNC_FLUSH });
    const chunks: Buffer[] = [];
    stream.on('data', (chunk) => chunks.push(chunk)).on('error', reject);
    stream.on('end', () => resolve(unwrapStream(Buffer.concat(chunks), bytes.length, EMPTY_BLOCK_BYTES)));
    stream.write(bytes, () => stream.end());
  });
}

/** The pieces of one zlib stream that holds all the parts. */
export function concatDeflateBlocks(parts: readonly DeflatedBand[]): Buffer[] {
  // Adler-32 is one plus the sum of the bytes, and the sum of those running sums.
  let [sum, sumOfSums] = [1, 0];
  for (const { length, checksum } of parts) {
    sumOfSums = (sumOfSums + (checksum >>> 16) + length * (sum - 1 + ADLER_BASE)) % ADLER_BASE;
    sum = (sum + (checksum & 0xffff) - 1 + ADLER_BASE) % ADLER_BASE;
  }
  const trailer = Buffer.of(sumOfSums >> 8, sumOfSums, sum >> 8, sum);
  return [HEADER, ...parts.map(({ blocks }) => blocks), trailer];
}

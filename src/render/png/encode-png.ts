import { crc32 } from 'node:zlib';
import type { RasterImage } from '../raster/rasterize.js';
import { concatDeflateBlocks, type DeflatedBand, deflateBand, deflateLastBand } from './deflate-band.js';

// Skia's encoder is not used: it needs the whole image in memory, and works on one core.

const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const BAND_BYTES = 1 << 20;
/** As many as Node has threads. Further bands wait, so memory grows with neither an image nor the number of renders. */
const MAX_CONCURRENT_BANDS = 4;
const INCHES_PER_METRE = 1 / 0.0254;

/** Reused, since fresh memory costs more to touch than to paint. */
const freeBuffers: Buffer[] = [];
const waiters: ((buffer: Buffer) => void)[] = [];
let bufferCount = 0;

function acquireBuffer(): Buffer | Promise<Buffer> {
  if (freeBuffers.length > 0 || bufferCount === MAX_CONCURRENT_BANDS)
    return freeBuffers.pop() ?? new Promise((resolve) => waiters.push(resolve));
  bufferCount++;
  return Buffer.allocUnsafeSlow(BAND_BYTES);
}

function releaseBuffer(buffer: Buffer): void {
  const resolve = waiters.shift();
  if (resolve) resolve(buffer);
  else freeBuffers.push(buffer);
}

function encodeUint32(value: number): Buffer {
  return Buffer.of(value >>> 24, value >> 16, value >> 8, value);
}

function createChunk(type: string, ...data: Buffer[]): Buffer[] {
  const body = Buffer.concat([Buffer.from(type), ...data]);
  return [encodeUint32(body.length - type.length), body, encodeUint32(crc32(body))];
}

/** Each band is compressed while the next is painted. */
export async function encodePng(image: RasterImage, signal?: AbortSignal): Promise<Buffer> {
  const { width, height, channels } = image;
  const stride = width * channels + 1;
  const rows = Math.max(1, Math.min(Math.ceil(height / 2), Math.floor(BAND_BYTES / stride)));
  const paintAndDeflate = async (buffer: Buffer, firstRow: number): Promise<DeflatedBand> => {
    try {
      const endRow = Math.min(height, firstRow + rows);
      const bytes = stride > BAND_BYTES ? Buffer.alloc(stride) : buffer.subarray(0, (endRow - firstRow) * stride);
      signal?.throwIfAborted();
      image.paintBand(bytes, firstRow, endRow);
      if (endRow < height) return await deflateBand(bytes);
      // If only this image's first band is in progress, the thread would otherwise idle, for under a millisecond.
      return await deflateLastBand(bytes, firstRow <= rows && bufferCount - freeBuffers.length <= 2);
    } finally {
      releaseBuffer(buffer);
    }
  };
  const bands: Promise<DeflatedBand>[] = [];
  let failed = false;
  for (let firstRow = 0; firstRow < height && !failed; firstRow += rows) {
    const band = paintAndDeflate(await acquireBuffer(), firstRow);
    band.catch(() => {
      failed = true;
    });
    bands.push(band);
  }

  const perMetre = encodeUint32(Math.round(image.dpi * INCHES_PER_METRE));
  return Buffer.concat([
    SIGNATURE,
    ...createChunk('IHDR', encodeUint32(width), encodeUint32(height), Buffer.of(8, channels === 4 ? 6 : 2, 0, 0, 0)),
    ...createChunk('pHYs', perMetre, perMetre, Buffer.of(1)),
    ...createChunk('IDAT', ...concatDeflateBlocks(await Promise.all(bands))),
    ...createChunk('IEND'),
  ]);
}

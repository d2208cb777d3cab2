import { promisify } from 'node:util';
import { deflate } from 'node:zlib';
import { type RasterImage, readPixelBands } from './raster/rasterize.js';

const HEADER_BYTES = 8;
const ENTRY_BYTES = 12;
const [SHORT, LONG, RATIONAL] = [3, 4, 5];
const DEFLATE = 8;
const RGB = 2;
const INCH = 2;
const UNASSOCIATED_ALPHA = 2;

/** A tag, its type, and its values. A rational is two values. */
type Entry = [tag: number, type: number, values: readonly number[]];

/** The image file directory, with the values that do not fit in their entries after it. */
function encodeDirectory(entries: readonly Entry[], offset: number): Buffer[] {
  const directory = Buffer.alloc(2 + ENTRY_BYTES * entries.length + 4);
  const overflow: Buffer[] = [];
  let overflowOffset = offset + directory.length;
  directory.writeUInt16LE(entries.length);
  for (const [i, [tag, type, values]] of entries.entries()) {
    const entryOffset = 2 + ENTRY_BYTES * i;
    const data = Buffer.from((type === SHORT ? Uint16Array : Uint32Array).from(values).buffer);
    directory.writeUInt16LE(tag, entryOffset);
    directory.writeUInt16LE(type, entryOffset + 2);
    directory.writeUInt32LE(type === RATIONAL ? 1 : values.length, entryOffset + 4);
    if (data.length <= 4) data.copy(directory, entryOffset + 8);
    else {
      directory.writeUInt32LE(overflowOffset, entryOffset + 8);
      overflow.push(data);
      overflowOffset += data.length;
    }
  }
  return [directory, ...overflow];
}

/** A little-endian TIFF 6.0 file of Deflate-compressed strips, with its resolution. */
export async function encodeTiff(image: RasterImage, signal?: AbortSignal): Promise<Buffer> {
  const { width, height, channels, dpi } = image;
  const strips: Buffer[] = [];
  const stripOffsets: number[] = [];
  let offset = HEADER_BYTES;
  let stripRows = 0;
  for await (const band of readPixelBands(image, signal)) {
    stripRows ||= band.length / (width * channels);
    const strip = await promisify(deflate)(band, { level: 3 });
    strips.push(strip);
    stripOffsets.push(offset);
    offset += strip.length;
  }
  // The directory starts on a word boundary.
  const padding = Buffer.alloc(offset % 2);
  const resolution = [Math.round(dpi * 1000), 1000];
  const entries: Entry[] = [
    [256, LONG, [width]],
    [257, LONG, [height]],
    [258, SHORT, new Array(channels).fill(8)],
    [259, SHORT, [DEFLATE]],
    [262, SHORT, [RGB]],
    [273, LONG, stripOffsets],
    [277, SHORT, [channels]],
    [278, LONG, [stripRows]],
    [279, LONG, strips.map(({ length }) => length)],
    [282, RATIONAL, resolution],
    [283, RATIONAL, resolution],
    [296, SHORT, [INCH]],
  ];
  if (channels === 4) entries.push([338, SHORT, [UNASSOCIATED_ALPHA]]);
  const header = Buffer.from('II*\0\0\0\0\0', 'latin1');
  header.writeUInt32LE(offset + padding.length, 4);
  return Buffer.concat([header, ...strips, padding, ...encodeDirectory(entries, offset + padding.length)]);
}

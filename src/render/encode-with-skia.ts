import { createLimitError } from '../core/diagnostics.js';
import { formatInteger } from '../core/format-value.js';
import { msg } from '../core/message.js';
import { type RasterImage, readPixelBands } from './raster/rasterize.js';
import { loadSkia } from './raster/skia.js';

/** At 100, Skia writes WebP losslessly. */
const QUALITY = { jpeg: 95, webp: 100 };
const MAX_SIDE = { jpeg: 65_500, webp: 16_383 };

/** Writes the resolution into the JFIF header, which Skia leaves at an aspect ratio. */
function setJpegDensity(file: Buffer, dpi: number): void {
  if (file.toString('latin1', 6, 10) !== 'JFIF') return;
  file[13] = 1;
  for (const offset of [14, 16]) file.writeUInt16BE(Math.round(dpi), offset);
}

export async function encodeWithSkia(
  image: RasterImage,
  format: 'jpeg' | 'webp',
  signal?: AbortSignal,
): Promise<Buffer> {
  const { width, height, channels } = image;
  if (Math.max(width, height) > MAX_SIDE[format]) {
    throw createLimitError(
      msg`${format} holds at most ${formatInteger(MAX_SIDE[format])} pixels a side; lower {dpi}, or use png`,
    );
  }
  const skia = loadSkia();
  const canvas = skia.createCanvas(width, height);
  const context = canvas.getContext('2d');
  let firstRow = 0;
  for await (const band of readPixelBands(image, signal)) {
    const rgba = new Uint8ClampedArray((band.length / channels) * 4).fill(255);
    for (let source = 0, target = 0; source < band.length; target += 4 - channels) {
      for (let channel = 0; channel < channels; channel++) rgba[target++] = band[source++];
    }
    const rowCount = rgba.length / (4 * width);
    context.putImageData(new skia.ImageData(rgba, width, rowCount), 0, firstRow);
    firstRow += rowCount;
  }
  const file = await canvas.encode(format, QUALITY[format]);
  if (format === 'jpeg') setJpegDensity(file, image.dpi);
  return file;
}

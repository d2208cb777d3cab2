import type { Box, Color } from '../../scene/scene.js';

/**
 * A band of an image's rows, laid out as PNG stores them: a filter byte of zero, and then RGB or RGBA pixels that are
 * not premultiplied. Rows are counted from the top of the whole image.
 */
export interface Bitmap {
  bytes: Buffer;
  channels: 3 | 4;
  width: number;
  firstRow: number;
  /** The first row that is not in the band. */
  endRow: number;
}

/** A band, and where the whole image's top left corner lies in the scene. */
export interface Raster extends Bitmap {
  left: number;
  top: number;
}

/** As matplotlib, it drops a last fraction of a pixel. */
export function getPixelSize({ x0, y0, x1, y1 }: Box): { width: number; height: number } {
  return { width: Math.floor(x1 - x0 + 1e-8), height: Math.floor(y1 - y0 + 1e-8) };
}

export function getByteOffset({ channels, width, firstRow }: Bitmap, x: number, y: number): number {
  return (y - firstRow) * (width * channels + 1) + 1 + x * channels;
}

export function setPixel(bytes: Buffer, channels: number, byteOffset: number, color: Color): void {
  bytes[byteOffset] = color >> 16;
  bytes[byteOffset + 1] = color >> 8;
  bytes[byteOffset + 2] = color;
  if (channels === 4) bytes[byteOffset + 3] = 255;
}

/** Adds a coverage to a pixel's alpha, and returns the new colour's share of the result. */
function blendAlpha(bytes: Buffer, alphaOffset: number, coverage: number): number {
  if (bytes[alphaOffset] === 255) return coverage;
  bytes[alphaOffset] = coverage + Math.round((bytes[alphaOffset] * (255 - coverage)) / 255);
  return Math.round((coverage * 255) / bytes[alphaOffset]);
}

/** Lays a colour over a pixel, with a coverage from 1 to 255. */
export function blendPixel(bytes: Buffer, channels: number, byteOffset: number, color: Color, coverage: number): void {
  const share = channels === 4 ? blendAlpha(bytes, byteOffset + 3, coverage) : coverage;
  // Times 257 and over 65,536 is over 255.
  const over = share * 257;
  const under = 0xffff - over;
  bytes[byteOffset] = ((color >> 16) * over + bytes[byteOffset] * under + 0x8080) >> 16;
  bytes[byteOffset + 1] = (((color >> 8) & 255) * over + bytes[byteOffset + 1] * under + 0x8080) >> 16;
  bytes[byteOffset + 2] = ((color & 255) * over + bytes[byteOffset + 2] * under + 0x8080) >> 16;
}

/** Where matplotlib puts a stroke's middle: on a pixel's centre if its rounded width is odd, else between pixels. */
export function snapStroke(position: number, strokeWidth: number): number {
  return Math.floor(position + 0.5) + (Math.round(strokeWidth) % 2) / 2;
}

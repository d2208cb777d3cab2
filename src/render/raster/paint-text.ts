import type { Color, Text } from '../../scene/scene.js';
import type { GlyphMask } from '../../text/freetype.js';
import { type GlyphPose, getGlyphMasks } from '../../text/glyph-mask.js';
import { type Bitmap, blendPixel, getByteOffset, type Raster } from './bitmap.js';

/** Python's `round`. */
function roundToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

function paintMask(bitmap: Bitmap, mask: GlyphMask, left: number, top: number, color: Color): void {
  const { bytes, channels } = bitmap;
  const { coverage, offset, width } = mask;
  const from = Math.max(0, -left);
  const to = Math.min(width, bitmap.width - left);
  const start = getByteOffset(bitmap, left + from, top);
  const stride = bitmap.width * channels + 1;
  const endRow = Math.min(mask.height, bitmap.endRow - top);
  for (let row = Math.max(0, bitmap.firstRow - top); row < endRow; row++) {
    let byteOffset = start + row * stride;
    for (
      let source = offset + row * width + from, end = source + to - from;
      source < end;
      source++, byteOffset += channels
    ) {
      const alpha = coverage[source];
      if (alpha > 0) blendPixel(bytes, channels, byteOffset, color, alpha);
    }
  }
}

/** Finds the texts that may have ink in some rows. */
export function createRowFilter(texts: readonly Text[], top: number): (firstRow: number, endRow: number) => Text[] {
  const topRows = new Float32Array(texts.length);
  const bottomRows = new Float32Array(texts.length);
  texts.forEach(({ line, y, angle }, i) => {
    // A rotated glyph may reach sideways past its advance.
    const margin = angle === 0 ? 2 : 2 * line.em + Math.max(line.ascent, line.descent);
    const rise = line.width * Math.sin(angle * (Math.PI / 180));
    topRows[i] = top - y - Math.max(0, rise) - line.ascent - margin;
    bottomRows[i] = top - y - Math.min(0, rise) + line.descent + margin;
  });
  return (firstRow, endRow) => texts.filter((_, i) => bottomRows[i] >= firstRow && topRows[i] <= endRow);
}

export function paintTexts(bitmap: Raster, texts: readonly Text[]): void {
  const poses: (GlyphPose & { penX: number; penY: number; color: Color })[] = [];
  for (const { line, x, y: baseline, angle, color } of texts) {
    const cos = Math.cos(angle * (Math.PI / 180));
    const sin = Math.sin(angle * (Math.PI / 180));
    // matplotlib measures from the top and back again, which decides how a position on a tie is rounded.
    const y = bitmap.top - (bitmap.top - baseline);
    for (const { glyph, x: glyphX, y: glyphY } of line.glyphs) {
      const penX = roundToEven(64 * (x + glyphX * cos - glyphY * sin));
      const penY = roundToEven(64 * (y + glyphX * sin + glyphY * cos));
      poses.push({ glyph, angle, dx: penX & 63, dy: penY & 63, penX, penY, color });
    }
  }
  getGlyphMasks(poses).forEach((mask, i) => {
    const { penX, penY, color } = poses[i];
    paintMask(bitmap, mask, (penX >> 6) + mask.left - bitmap.left, bitmap.top - (penY >> 6) - mask.top, color);
  });
}

import type { Box, Color, Rule } from '../../scene/scene.js';
import { type Bitmap, blendPixel, getByteOffset, type Raster, snapStroke } from './bitmap.js';

// Boxes here are in the bitmap's own pixels, with y0 at the top.

function expandBox({ x0, y0, x1, y1 }: Box, dx: number, dy: number): Box {
  // Agg holds coordinates in 1/256 of a pixel.
  const quantize = (position: number): number => Math.round(position * 256) / 256;
  return { x0: quantize(x0 - dx), y0: quantize(y0 - dy), x1: quantize(x1 + dx), y1: quantize(y1 + dy) };
}

function getCoverage(from: number, to: number, pixel: number): number {
  return Math.max(0, Math.min(to, pixel + 1) - Math.max(from, pixel));
}

/** The share of a pixel that is lost when a box's corners are cut off, `leg` along each side. */
function getBevelArea(box: Box, leg: number, x: number, y: number): number {
  const u = Math.min(x - box.x0, box.x1 - x - 1);
  const v = Math.min(y - box.y0, box.y1 - y - 1);
  if (u >= leg || v >= leg) return 0;
  const getCornerArea = (du: number, dv: number): number =>
    Math.max(0, leg - Math.max(0, u + du) - Math.max(0, v + dv)) ** 2 / 2;
  return getCornerArea(0, 0) - getCornerArea(1, 0) - getCornerArea(0, 1) + getCornerArea(1, 1);
}

/** Pixels from `start` to before `end`, along one axis, and the shares of each that lie in a box and in its hole. */
interface Span {
  start: number;
  end: number;
  share: number;
  holeShare: number;
}

/** Shares change only at the box's and the hole's edges, and a bevel reaches no further in than the hole's. */
function listSpans(from: number, to: number, inset: number, minPixel: number, endPixel: number): Span[] {
  const [holeFrom, holeTo] = [from + inset, to - inset];
  const spans: Span[] = [];
  for (let start = Math.max(minPixel, Math.floor(from)); start < to && start < endPixel;) {
    const [share, holeShare] = [getCoverage(from, to, start), getCoverage(holeFrom, holeTo, start)];
    const uniformEnd = holeShare === 1 ? holeTo : share === 1 && inset === Infinity ? to : start + 1;
    const end = Math.min(endPixel, Math.floor(uniformEnd));
    spans.push({ start, end, share, holeShare });
    start = end;
  }
  return spans;
}

/** Paints each pixel by the share of it that lies in the box, and within `inset` of its edge. */
function fillBox(bitmap: Bitmap, color: Color, box: Box, inset = Infinity, bevel = 0): void {
  const { bytes, channels, width, firstRow, endRow } = bitmap;
  const columns = listSpans(box.x0, box.x1, inset, 0, width);
  for (const rows of listSpans(box.y0, box.y1, inset, firstRow, endRow)) {
    for (const { start, end, share, holeShare } of columns) {
      const bevelArea = bevel && getBevelArea(box, bevel, start, rows.start);
      const coverage = Math.min(255, Math.floor((rows.share * share - (rows.holeShare * holeShare + bevelArea)) * 256));
      if (coverage <= 0) continue;
      for (let y = rows.start; y < rows.end; y++) {
        const last = getByteOffset(bitmap, end, y);
        for (let byteOffset = getByteOffset(bitmap, start, y); byteOffset < last; byteOffset += channels)
          blendPixel(bytes, channels, byteOffset, color, coverage);
      }
    }
  }
}

export function paintRule(bitmap: Raster, rule: Rule): void {
  const { left, top } = bitmap;
  const halfWidth = rule.width / 2;
  const snap = (position: number): number => snapStroke(position, rule.width);
  if (rule.shape === 'tick') {
    // A tick is a marker: its anchor and its length are snapped each on their own.
    const [x, y] = [snap(rule.x - left), snap(top - rule.y)];
    const [endX, endY] = [x + Math.floor(rule.dx + 0.5), y + Math.floor(0.5 - rule.dy)];
    const line = { x0: Math.min(x, endX), y0: Math.min(y, endY), x1: Math.max(x, endX), y1: Math.max(y, endY) };
    fillBox(bitmap, rule.color, rule.dx === 0 ? expandBox(line, halfWidth, 0) : expandBox(line, 0, halfWidth));
    return;
  }
  const { x0, y0, x1, y1 } = rule.box;
  const line = { x0: snap(x0 - left), y0: snap(top - y1), x1: snap(x1 - left), y1: snap(top - y0) };
  const box = expandBox(line, halfWidth, halfWidth);
  if (rule.shape === 'spine') {
    fillBox(bitmap, rule.color, box);
    return;
  }
  // matplotlib takes a stroke's width as its miter limit too, so a thin outline has its corners cut off.
  fillBox(
    bitmap,
    rule.color,
    box,
    expandBox(line, -halfWidth, -halfWidth).x0 - box.x0,
    rule.width < Math.SQRT2 ? halfWidth : 0,
  );
}

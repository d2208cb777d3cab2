import type * as Skia from '@napi-rs/canvas';
import type { Box, Path, Point } from '../../scene/scene.js';
import { formatHexColor } from '../notation.js';
import { blendPixel, getByteOffset, type Raster, snapStroke } from './bitmap.js';
import { loadSkia } from './skia.js';

let canvas: Skia.Canvas | undefined;

function drawPath(context: Skia.SKRSContext2D, { left, top }: Raster, region: Box, path: Path): void {
  const { stroke, fill } = path;
  const { x: originX = left, y: originY = top } = path.snapOrigin ?? {};
  const snap = (position: number, origin: number): number =>
    path.snap ? Math.round(origin) + snapStroke(position - origin, stroke?.width ?? 0) : position;
  const toCanvas = ({ x, y }: Point): [number, number] => [
    snap(x - left, originX - left) - region.x0,
    snap(top - y, top - originY) - region.y0,
  ];
  context.beginPath();
  for (const point of path.points) {
    if (point.control) context.quadraticCurveTo(...toCanvas(point.control), ...toCanvas(point));
    else if (point.isStart) context.moveTo(...toCanvas(point));
    else context.lineTo(...toCanvas(point));
  }
  if (path.closed) context.closePath();
  if (fill) {
    context.fillStyle = formatHexColor(fill.color);
    context.globalAlpha = fill.opacity;
    context.fill();
    context.globalAlpha = 1;
  }
  if (!stroke) return;
  context.strokeStyle = formatHexColor(stroke.color);
  context.lineWidth = stroke.width;
  context.lineCap = stroke.cap;
  context.lineJoin = path.closed ? 'miter' : 'round';
  context.setLineDash([...stroke.dash]);
  context.stroke();
}

/** The pixels of the band that the paths may touch, with y0 at the top. */
function getPaintedRegion(
  { left, top, width, firstRow, endRow }: Raster,
  paths: readonly Path[],
  clip: Box | undefined,
): Box {
  const region = { x0: Infinity, y0: Infinity, x1: -Infinity, y1: -Infinity };
  for (const { points, stroke } of paths) {
    const margin = (stroke?.width ?? 0) + 2;
    for (const { x, y } of points) {
      region.x0 = Math.min(region.x0, Math.floor(x - left - margin));
      region.x1 = Math.max(region.x1, Math.ceil(x - left + margin));
      region.y0 = Math.min(region.y0, Math.floor(top - y - margin));
      region.y1 = Math.max(region.y1, Math.ceil(top - y + margin));
    }
  }
  return {
    x0: Math.max(region.x0, 0, clip ? Math.round(clip.x0 - left) : 0),
    x1: Math.min(region.x1, width, clip ? Math.round(clip.x1 - left) : width),
    y0: Math.max(region.y0, firstRow, clip ? Math.round(top - clip.y1) : 0),
    y1: Math.min(region.y1, endRow, clip ? Math.round(top - clip.y0) : endRow),
  };
}

/** @param data The RGBA pixels of `region`. */
function compositePixels(raster: Raster, region: Box, data: Uint8ClampedArray): void {
  const { bytes, channels } = raster;
  const width = region.x1 - region.x0;
  const pixelCount = width * (region.y1 - region.y0);
  const pixels = new Int32Array(data.buffer, data.byteOffset, pixelCount);
  const start = getByteOffset(raster, region.x0, region.y0);
  const rowGap = getByteOffset(raster, region.x0, region.y0 + 1) - start - width * channels;
  for (let pixel = 0; pixel < pixelCount; pixel++) {
    // Most of the canvas is transparent, and is skipped four pixels at a time.
    while (pixel + 4 < pixelCount && (pixels[pixel] | pixels[pixel + 1] | pixels[pixel + 2] | pixels[pixel + 3]) === 0)
      pixel += 4;
    const alpha = data[4 * pixel + 3];
    if (alpha === 0) continue;
    const row = Math.floor(pixel / width);
    const color = (data[4 * pixel] << 16) | (data[4 * pixel + 1] << 8) | data[4 * pixel + 2];
    blendPixel(bytes, channels, start + pixel * channels + row * rowGap, color, alpha);
  }
}

/** Skia draws the paths on a private transparent canvas, which is then composited over the band. */
export function paintPaths(raster: Raster, paths: readonly Path[], clip?: Box): void {
  const region = getPaintedRegion(raster, paths, clip);
  const width = region.x1 - region.x0;
  const height = region.y1 - region.y0;
  if (!(width > 0 && height > 0)) return;
  canvas ??= loadSkia().createCanvas(width, height);
  // Each assignment allocates and clears a surface, so all but the last are one row high.
  canvas.height = 1;
  Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d');
  for (const path of paths) drawPath(context, raster, region, path);
  compositePixels(raster, region, context.getImageData(0, 0, width, height).data);
}

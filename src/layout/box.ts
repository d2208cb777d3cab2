import type { Box, Point } from '../scene/scene.js';

export const getWidth = (box: Box): number => box.x1 - box.x0;
export const getHeight = (box: Box): number => box.y1 - box.y0;
export const getCenter = (box: Box): Point => ({ x: box.x0 + getWidth(box) / 2, y: box.y0 + getHeight(box) / 2 });

export function createBox(x: number, y: number, width: number, height: number): Box {
  return { x0: x, y0: y, x1: x + width, y1: y + height };
}

export function translateBox({ x0, y0, x1, y1 }: Box, dx: number, dy: number): Box {
  return { x0: x0 + dx, y0: y0 + dy, x1: x1 + dx, y1: y1 + dy };
}

export function padBox({ x0, y0, x1, y1 }: Box, pad: number): Box {
  return { x0: x0 - pad, y0: y0 - pad, x1: x1 + pad, y1: y1 + pad };
}

export function unionBoxes(boxes: readonly Box[]): Box {
  const all = { x0: Infinity, y0: Infinity, x1: -Infinity, y1: -Infinity };
  for (const { x0, y0, x1, y1 } of boxes) {
    all.x0 = Math.min(all.x0, x0);
    all.y0 = Math.min(all.y0, y0);
    all.x1 = Math.max(all.x1, x1);
    all.y1 = Math.max(all.y1, y1);
  }
  return all;
}

export function containsBox(outer: Box, inner: Box): boolean {
  return inner.x0 >= outer.x0 && inner.y0 >= outer.y0 && inner.x1 <= outer.x1 && inner.y1 <= outer.y1;
}

export function intersectsBox(a: Box, b: Box): boolean {
  return a.x0 < b.x1 && b.x0 < a.x1 && a.y0 < b.y1 && b.y0 < a.y1;
}

/** Rotated anticlockwise about the origin. */
export function rotatePoint(x: number, y: number, degrees: number): Point {
  if (degrees === 0) return { x, y };
  const cos = Math.cos(degrees * (Math.PI / 180));
  const sin = Math.sin(degrees * (Math.PI / 180));
  return { x: cos * x - sin * y, y: sin * x + cos * y };
}

/** The upright box around a box that is rotated about the origin. */
export function getRotatedBounds(box: Box, degrees: number): Box {
  if (degrees === 0) return box;
  const { x: cos, y: sin } = rotatePoint(1, 0, degrees);
  const { x0, y0, x1, y1 } = box;
  return {
    x0: Math.min(cos * x0, cos * x1) - Math.max(sin * y0, sin * y1),
    y0: Math.min(sin * x0, sin * x1) + Math.min(cos * y0, cos * y1),
    x1: Math.max(cos * x0, cos * x1) - Math.min(sin * y0, sin * y1),
    y1: Math.max(sin * x0, sin * x1) + Math.max(cos * y0, cos * y1),
  };
}

/** Whether the segment from `a` to `b` enters a box: their bounds meet, and the box has corners on both its sides. */
export function segmentIntersectsBox(a: Point, b: Point, box: Box): boolean {
  const bounds = { x0: Math.min(a.x, b.x), y0: Math.min(a.y, b.y), x1: Math.max(a.x, b.x), y1: Math.max(a.y, b.y) };
  if (!intersectsBox(bounds, box)) return false;
  const getSide = (x: number, y: number): number => Math.sign((b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x));
  return (
    Math.abs(getSide(box.x0, box.y0) + getSide(box.x0, box.y1) + getSide(box.x1, box.y0) + getSide(box.x1, box.y1)) < 4
  );
}

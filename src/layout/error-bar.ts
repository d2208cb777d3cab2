import type { Path, Point, Stroke } from '../scene/scene.js';

/** In line widths. */
const CAP_LENGTH = 5;

/** A horizontal or vertical segment with a cap at each end. */
export function createErrorBar(start: Point, end: Point, stroke: Stroke, maxCapLength = Infinity): Path[] {
  const reach = Math.min(CAP_LENGTH * stroke.width, maxCapLength) / 2;
  const [dx, dy] = start.x === end.x ? [reach, 0] : [0, reach];
  const caps = [start, end].map(({ x, y }) => [
    { x: x - dx, y: y - dy },
    { x: x + dx, y: y + dy },
  ]);
  return [[start, end], ...caps].map((points) => ({
    kind: 'path',
    points,
    stroke: { ...stroke, cap: 'butt' },
    snap: true,
  }));
}

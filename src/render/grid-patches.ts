import type { Color, Grid } from '../scene/scene.js';

/** A rectangle, in cells from the grid's top left corner. */
export interface Patch {
  column: number;
  row: number;
  width: number;
  height: number;
  color: Color;
}

/** Past this, rectangles make a larger and slower file than an image of one pixel a cell. */
const MAX_PATCHES = 15_000;
/** In pixels. */
const OVERLAP = 1.5;

/**
 * Rectangles that, painted in order, show the grid; undefined if it would take too many. Each reaches a little way
 * under those painted after it, so that a viewer's smoothing opens no seam. A long way would show along their edges.
 */
export function createGridPatches({ box, rows, columns, cells, palette }: Grid): Patch[] | undefined {
  const [xOverlap, yOverlap] = [(box.x1 - box.x0) / columns, (box.y1 - box.y0) / rows].map((cell) =>
    Math.min(1, Math.ceil((100 * OVERLAP) / cell) / 100),
  );
  const patches: Patch[] = [];
  for (let row = 0; row < rows; row++) {
    const height = row + 1 < rows ? 1 + yOverlap : 1;
    for (let column = 0, end = 1; column < columns; column = end++) {
      const color = palette[cells[row * columns + column]];
      while (end < columns && palette[cells[row * columns + end]] === color) end++;
      patches.push({ column, row, width: end - column + (end < columns ? xOverlap : 0), height, color });
    }
    if (patches.length > MAX_PATCHES) return undefined;
  }
  return patches;
}

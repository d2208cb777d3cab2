import { COLORMAP_SIZE } from '../../colormap/colormap.js';
import { getHeight, getWidth } from '../../layout/box.js';
import type { Grid } from '../../scene/scene.js';

/** A grid with at most one cell a pixel. Each takes the cell whose colour is farthest from that of zero. */
export function downsampleGrid(grid: Grid, zeroIndex: number): Grid {
  const rows = Math.max(1, Math.min(grid.rows, Math.floor(getHeight(grid.box) + 1e-6)));
  const columns = Math.max(1, Math.min(grid.columns, Math.floor(getWidth(grid.box) + 1e-6)));
  if (rows === grid.rows && columns === grid.columns) return grid;
  // Colours that are not on the scale come just before that of zero.
  const priorities = Int32Array.from(grid.palette, (_, index) =>
    index < COLORMAP_SIZE ? 2 * Math.abs(index - zeroIndex) : 1,
  );
  const cells = new Uint16Array(rows * columns).fill(zeroIndex);
  for (let row = 0; row < grid.rows; row++) {
    const start = Math.floor((row * rows) / grid.rows) * columns;
    mergeRow(
      grid.cells.subarray(row * grid.columns, (row + 1) * grid.columns),
      cells.subarray(start, start + columns),
      priorities,
      zeroIndex,
    );
  }
  return { ...grid, rows, columns, cells };
}

function mergeRow(source: Uint16Array, target: Uint16Array, priorities: Int32Array, zeroIndex: number): void {
  for (let column = 0, { length } = source; column < length; column++) {
    const index = source[column];
    if (index === zeroIndex) continue;
    const targetColumn = Math.floor((column * target.length) / length);
    if (priorities[index] > priorities[target[targetColumn]]) target[targetColumn] = index;
  }
}

import type { Grid } from '../../scene/scene.js';
import { getByteOffset, type Raster, setPixel } from './bitmap.js';

/** The first pixel of each of `count` cells between two edges, then the end of the last. A pixel's centre decides. */
function getCellStarts(from: number, to: number, count: number, minPixel: number, endPixel: number): number[] {
  const cell = (to - from) / count;
  const starts: number[] = [];
  for (let i = 0; i <= count; i++)
    starts.push(Math.max(minPixel, Math.min(endPixel, Math.floor(from + i * cell + 0.5 + 1e-9))));
  return starts;
}

export function paintGrid(raster: Raster, { box, rows, columns, cells, palette }: Grid): void {
  const { bytes, channels, width, firstRow, endRow, left, top } = raster;
  const xs = getCellStarts(box.x0 - left, box.x1 - left, columns, 0, width);
  const ys = getCellStarts(top - box.y1, top - box.y0, rows, firstRow, endRow);
  const rowBytes = (xs[columns] - xs[0]) * channels;
  // Most cells of a large matrix have the colour of its top right one, so each row starts as a copy of that.
  const baseIndex = cells[columns - 1];
  const baseRow = Buffer.allocUnsafe(rowBytes);
  if (rowBytes > 0) setPixel(baseRow, channels, 0, palette[baseIndex]);
  for (let filled = channels; filled < rowBytes; filled *= 2) baseRow.copyWithin(filled, 0, filled);
  for (let row = 0; row < rows; row++) {
    if (ys[row] === ys[row + 1]) continue;
    const start = getByteOffset(raster, xs[0], ys[row]);
    bytes.set(baseRow, start);
    for (let column = 0, cell = row * columns; column < columns; column++, cell++) {
      if (cells[cell] === baseIndex) continue;
      const color = palette[cells[cell]];
      const end = start + (xs[column + 1] - xs[0]) * channels;
      for (let offset = start + (xs[column] - xs[0]) * channels; offset < end; offset += channels)
        setPixel(bytes, channels, offset, color);
    }
    for (let y = ys[row] + 1; y < ys[row + 1]; y++)
      bytes.copyWithin(getByteOffset(raster, xs[0], y), start, start + rowBytes);
  }
}

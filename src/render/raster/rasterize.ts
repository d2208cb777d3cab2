import type { Color, Path, Scene } from '../../scene/scene.js';
import { groupTexts, toPath } from '../to-path.js';
import { getPixelSize, type Raster } from './bitmap.js';
import { paintGrid } from './paint-grid.js';
import { paintPaths } from './paint-paths.js';
import { paintRule } from './paint-rule.js';
import { createRowFilter, paintTexts } from './paint-text.js';

/** An image whose rows are painted on demand, so that an encoder need not hold them all. */
export interface RasterImage {
  width: number;
  height: number;
  channels: 3 | 4;
  dpi: number;
  /** Fills `bytes` with the rows from `firstRow` to before `endRow`, laid out as `Bitmap` describes. */
  paintBand(bytes: Buffer, firstRow: number, endRow: number): void;
}

type Painter = (raster: Raster) => void;

function createPainters({ marks }: Pick<Scene, 'marks'>, top: number): Painter[] {
  const painters: Painter[] = [];
  // Consecutive shapes share one canvas.
  let openPaths: Path[] | undefined;
  for (const layer of groupTexts(marks)) {
    const previousPaths = openPaths;
    openPaths = undefined;
    switch (layer.kind) {
      case 'grid':
        painters.push((raster) => paintGrid(raster, layer));
        break;
      case 'rule':
        painters.push((raster) => paintRule(raster, layer));
        break;
      case 'texts': {
        const filterTexts = createRowFilter(layer.texts, top);
        painters.push((raster) => paintTexts(raster, filterTexts(raster.firstRow, raster.endRow)));
        break;
      }
      case 'group':
        painters.push((raster) => paintPaths(raster, layer.marks.map(toPath), layer.clip));
        break;
      default: {
        const paths = previousPaths ?? [];
        if (!previousPaths) painters.push((raster) => paintPaths(raster, paths));
        paths.push(toPath(layer));
        openPaths = paths;
      }
    }
  }
  return painters;
}

function clearBand(bytes: Buffer, stride: number, background: Color | undefined): void {
  const isGrey = background === undefined || background === (background & 255) * 0x010101;
  if (isGrey) bytes.fill((background ?? 0) & 255);
  for (let rowOffset = 0; rowOffset < bytes.length; rowOffset += stride) {
    bytes[rowOffset] = 0;
    if (!isGrey)
      bytes.fill(Buffer.of(background >> 16, background >> 8, background), rowOffset + 1, rowOffset + stride);
  }
}

/** Cells, rules and glyphs are painted exactly as matplotlib's Agg paints them. Skia draws all other shapes. */
export function rasterizeScene(scene: Pick<Scene, 'marks' | 'view' | 'dpi' | 'background'>): RasterImage {
  const { view, dpi, background } = scene;
  const { width, height } = getPixelSize(view);
  const channels = background === undefined ? 4 : 3;
  const top = view.y0 + height;
  const painters = createPainters(scene, top);
  return {
    width,
    height,
    channels,
    dpi,
    paintBand(bytes, firstRow, endRow) {
      clearBand(bytes, width * channels + 1, background);
      const raster: Raster = { bytes, channels, width, firstRow, endRow, left: view.x0, top };
      for (const paint of painters) paint(raster);
    },
  };
}

const BAND_BYTES = 1 << 20;

/** The rows of an image in bands, as packed pixels. The event loop runs between bands. */
export async function* readPixelBands(image: RasterImage, signal?: AbortSignal): AsyncGenerator<Buffer> {
  const rowBytes = image.width * image.channels;
  const bandRows = Math.max(1, Math.floor(BAND_BYTES / rowBytes));
  for (let firstRow = 0; firstRow < image.height; firstRow += bandRows) {
    signal?.throwIfAborted();
    const rowCount = Math.min(bandRows, image.height - firstRow);
    const bytes = Buffer.allocUnsafeSlow(rowCount * (rowBytes + 1));
    image.paintBand(bytes, firstRow, firstRow + rowCount);
    for (let row = 0; row < rowCount; row++)
      bytes.copyWithin(row * rowBytes, row * (rowBytes + 1) + 1, (row + 1) * (rowBytes + 1));
    yield bytes.subarray(0, rowCount * rowBytes);
    await new Promise(setImmediate);
  }
}

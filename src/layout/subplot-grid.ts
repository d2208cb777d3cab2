import type { Box } from '../scene/scene.js';
import { getEmPixels } from '../text/line.js';
import { wrapText } from '../text/wrap.js';
import { layoutHeading } from './axis.js';
import { createBox, getCenter, getWidth, unionBoxes } from './box.js';
import { type Colorbar, layoutColorbarBeside } from './colorbar.js';
import { combineDrawings, type Drawing } from './drawing.js';
import { getTitleFont, type Style } from './style.js';
import { measureText } from './text-block.js';

/** Panels of one size in rows and columns. */
export interface SubplotGrid {
  panelCount: number;
  columnCount: number;
  /** Above all the panels. */
  title?: string;
  /** Beside all the panels. */
  colorbar?: Colorbar;
  layoutPanel(index: number, frame: Box): Drawing;
}

export interface PanelLayout {
  drawing: Drawing;
  /** One for each panel. */
  frames: Box[];
}

// In ems.
const PANEL_GAP = 1.2;
const TITLE_GAP = 0.6;

/** The start of each of `count` slots along one direction, so that neighbours' decorations clear each other. */
function getOffsets(
  count: number,
  length: number,
  gap: number,
  getOverhang: (slot: number, isAfter: boolean) => number,
): number[] {
  const offsets = [0];
  for (let slot = 1; slot < count; slot++) {
    offsets.push(Math.ceil(offsets[slot - 1] + length + getOverhang(slot - 1, true) + gap + getOverhang(slot, false)));
  }
  return offsets;
}

/** Each column and row is as far from the next as its widest decoration needs. Frames start on whole pixels. */
export function layoutSubplotGrid(
  style: Style,
  grid: SubplotGrid,
  frameWidth: number,
  frameHeight: number,
): PanelLayout {
  const { panelCount, columnCount } = grid;
  const em = getEmPixels(style.font);
  const origin = createBox(0, 0, frameWidth, frameHeight);
  const indices = Array.from({ length: panelCount }, (_, index) => index);
  const bounds = panelCount > 1 ? indices.map((index) => grid.layoutPanel(index, origin).bounds) : [];
  const xOffsets = getOffsets(Math.min(columnCount, panelCount), frameWidth, PANEL_GAP * em, (column, isAfter) => {
    const { x0, x1 } = unionBoxes(bounds.filter((_, index) => index % columnCount === column));
    return isAfter ? x1 - frameWidth : -x0;
  });
  const yOffsets = getOffsets(
    Math.ceil(panelCount / columnCount),
    frameHeight,
    (PANEL_GAP * em) / 2,
    (row, isAfter) => {
      const { y0, y1 } = unionBoxes(bounds.slice(row * columnCount, (row + 1) * columnCount));
      return isAfter ? -y0 : y1 - frameHeight;
    },
  );
  const frames = indices.map((index) =>
    createBox(xOffsets[index % columnCount], 0 - yOffsets[Math.floor(index / columnCount)], frameWidth, frameHeight),
  );
  const parts = frames.map((frame, index) => grid.layoutPanel(index, frame));
  const getBounds = (): Box => unionBoxes(parts.map((part) => part.bounds));
  if (grid.colorbar) parts.push(layoutColorbarBeside(style, unionBoxes(frames), getBounds().x1, grid.colorbar));
  if (grid.title) {
    const font = getTitleFont(style);
    const block = measureText(font, wrapText(font, grid.title, getWidth(getBounds())), {
      horizontal: 'center',
      vertical: 'bottom',
    });
    parts.push(layoutHeading({ block, x: getCenter(getBounds()).x, y: getBounds().y1 + TITLE_GAP * em }));
  }
  return { drawing: combineDrawings(parts), frames };
}

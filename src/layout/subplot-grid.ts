import type { Box } from '../scene/scene.js';
import { getEmPixels } from '../text/line.js';
import { wrapText } from '../text/wrap.js';
import { layoutHeading } from './axis.js';
import { createBox, getCenter, getWidth, unionBoxes } from './box.js';
import { type Colorbar, layoutColorbarBeside } from './colorbar.js';
import type { Drawing } from './drawing.js';
import { type LegendEntry, layoutLegend, measureWideLegend, placeLegendBelow } from './legend.js';
import { getTitleFont, type Style } from './style.js';
import { measureText } from './text-block.js';

export interface Size {
  width: number;
  height: number;
}

/** Panels in rows and columns. The frames of a row must have one height. */
export interface SubplotGrid {
  /** Of each frame, in reading order. */
  sizes: readonly Size[];
  columnCount: number;
  title?: string;
  colorbar?: Colorbar | undefined;
  legend?: readonly LegendEntry[];
  layoutPanel(index: number, frame: Box): Drawing;
}

export interface GridLayout {
  frames: Box[];
  panels: Drawing[];
  /** The title, colorbar and legend that the panels share. */
  shared: Drawing[];
  bounds: Box;
}

// In ems.
const PANEL_GAP = 1.2;
const TITLE_GAP = 0.6;

/** The start of each slot along one direction, so that the extents of neighbours, relative to their starts, stay apart. */
function getOffsets(extents: readonly [before: number, after: number][], gap: number): number[] {
  const offsets = [0];
  for (let slot = 1; slot < extents.length; slot++)
    offsets.push(Math.ceil(offsets[slot - 1] + extents[slot - 1][1] + gap + extents[slot][0]));
  return offsets;
}

/** Frames start on whole pixels. Those of a column share their left edge, and those of a row their top and bottom. */
function placeFrames(em: number, { sizes, columnCount, layoutPanel }: SubplotGrid): Box[] {
  const origins = sizes.map(({ width, height }) => createBox(0, 0, width, height));
  if (sizes.length === 1) return origins;
  const bounds = origins.map((origin, index) => layoutPanel(index, origin).bounds);
  const getColumn = (index: number): number => index % columnCount;
  const getRow = (index: number): number => Math.floor(index / columnCount);
  const mergeBounds = (getSlot: (index: number) => number): Box[] =>
    [...Map.groupBy(bounds, (_, index) => getSlot(index)).values()].map(unionBoxes);
  const xOffsets = getOffsets(
    mergeBounds(getColumn).map(({ x0, x1 }) => [-x0, x1]),
    PANEL_GAP * em,
  );
  const yOffsets = getOffsets(
    mergeBounds(getRow).map(({ y0, y1 }) => [y1, -y0]),
    (PANEL_GAP * em) / 2,
  );
  return sizes.map(({ width, height }, i) => createBox(xOffsets[getColumn(i)], 0 - yOffsets[getRow(i)], width, height));
}

export function layoutSubplotGrid(style: Style, grid: SubplotGrid): GridLayout {
  const em = getEmPixels(style.font);
  const frames = placeFrames(em, grid);
  const panels = frames.map((frame, index) => grid.layoutPanel(index, frame));
  const shared: Drawing[] = [];
  const getBounds = (): Box => unionBoxes([...panels, ...shared].map(({ bounds }) => bounds));
  if (grid.colorbar) shared.push(layoutColorbarBeside(style, unionBoxes(frames), getBounds().x1, grid.colorbar));
  if (grid.legend?.length) {
    const legend = measureWideLegend(style.font, grid.legend, getWidth(getBounds()));
    shared.push(layoutLegend(style, legend, placeLegendBelow(legend, unionBoxes(frames), getBounds().y0)));
  }
  if (grid.title) {
    const font = getTitleFont(style);
    const text = wrapText(font, grid.title, getWidth(getBounds()));
    const block = measureText(font, text, { horizontal: 'center', vertical: 'bottom' });
    shared.push(layoutHeading({ block, x: getCenter(getBounds()).x, y: getBounds().y1 + TITLE_GAP * em }));
  }
  return { frames, panels, shared, bounds: getBounds() };
}

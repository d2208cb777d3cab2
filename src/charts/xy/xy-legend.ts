import { containsBox, getWidth, intersectsBox } from '../../layout/box.js';
import type { Drawing } from '../../layout/drawing.js';
import {
  getMaxEntryWidth,
  type Legend,
  type LegendEntry,
  layoutLegend,
  MIN_ENTRY_WIDTH,
  measureLegend,
  measureWideLegend,
  placeLegendBelow,
  placeLegendBeside,
  placeLegendInside,
} from '../../layout/legend.js';
import type { PanelSlot } from '../../layout/panel.js';
import { toPixels } from '../../layout/style.js';
import type { Box, Path, Point } from '../../scene/scene.js';
import { type Figure, listFontSizes } from '../figure.js';
import { intersectsPath, type SeriesLayout } from './series-marks.js';
import { LEGEND_ANCHORS, normalizeLegend, type SeriesOptions } from './series-options.js';
import { hasEntry, type XyPlot } from './xy-plot.js';

/** A legend outside the frame. */
export interface OuterLegend {
  isBelow: boolean;
  points: number;
  /** Entries wrap at this many ems. */
  entryWidth: number;
}

/** In ems. */
export const ENTRY_WIDTH = 24;

/** The entries of a panel's own legend. Of an entry in the shared legend, only the detail remains. */
export function listOwnEntries(
  { options }: Figure<SeriesOptions>,
  { series }: XyPlot,
  { isShared }: PanelSlot,
): LegendEntry[] {
  if (normalizeLegend(options.legend) === 'none') return [];
  return series.map((entry) => (isShared(entry) ? { ...entry, text: '' } : entry)).filter(hasEntry);
}

/** A legend shrinks only in a stated width or size. */
export function listLegendSizes({ page, style }: Figure): number[] {
  return page.constraint === 'none' ? [style.font.points] : listFontSizes(style.font.points);
}

export function measureOuterLegend(
  { style }: Figure,
  entries: readonly LegendEntry[],
  { points, entryWidth }: OuterLegend,
): Legend {
  return measureLegend({ ...style.font, points }, entries, entryWidth * toPixels(style, points));
}

/** @param bounds Of the panel without the legend. */
export function layoutOuterLegend(
  figure: Figure,
  entries: readonly LegendEntry[],
  outer: OuterLegend,
  frame: Box,
  bounds: Box,
): Drawing {
  const { style } = figure;
  if (outer.isBelow) {
    const legend = measureWideLegend({ ...style.font, points: outer.points }, entries, frame.x1 - bounds.x0);
    return layoutLegend(style, legend, placeLegendBelow(legend, frame, bounds.y0));
  }
  const legend = measureOuterLegend(figure, entries, outer);
  const right = bounds.x1 > frame.x1 + figure.em ? bounds.x1 : frame.x1;
  return layoutLegend(style, legend, placeLegendBeside(legend, { ...frame, x1: right }));
}

/** The legend at each font size, and then in a stated width or size the same with entries wrapped to the frame. */
function* listInnerLegends(figure: Figure, entries: readonly LegendEntry[], frame: Box): Generator<Legend> {
  const { style, page } = figure;
  const fonts = listLegendSizes(figure).map((points) => ({ ...style.font, points }));
  for (const font of fonts) yield measureLegend(font, entries, ENTRY_WIDTH * toPixels(style, font.points));
  if (page.constraint === 'none') return;
  for (const font of fonts) {
    const wrapWidth = getMaxEntryWidth(font, getWidth(frame));
    if (wrapWidth >= MIN_ENTRY_WIDTH * toPixels(style, font.points)) yield measureLegend(font, entries, wrapWidth);
  }
}

/** The first font size and position at which the legend covers no series; else one where it covers only background. */
export function layoutInnerLegend(
  figure: Figure<SeriesOptions>,
  entries: readonly LegendEntry[],
  preferredAnchor: Point,
  frame: Box,
  { foregroundPaths, backgroundPaths, obstacles }: SeriesLayout,
): Drawing | undefined {
  const statedAnchor = LEGEND_ANCHORS[normalizeLegend(figure.options.legend) as 'center'];
  const anchors = statedAnchor ? [statedAnchor] : [preferredAnchor, ...Object.values(LEGEND_ANCHORS)];
  const isClear = (box: Box, paths: readonly Path[]): boolean => !paths.some((path) => intersectsPath(box, path));
  for (const legend of listInnerLegends(figure, entries, frame)) {
    const boxes = anchors
      .map((anchor) => placeLegendInside(legend, frame, anchor))
      .filter((box) => containsBox(frame, box));
    const free = boxes.filter(
      (box) => statedAnchor || (!obstacles.some((other) => intersectsBox(box, other)) && isClear(box, foregroundPaths)),
    );
    const clear = free.find((box) => isClear(box, [...backgroundPaths, ...(statedAnchor ? foregroundPaths : [])]));
    if (free.length > 0) return layoutLegend(figure.style, legend, clear ?? free[0], !clear);
  }
  return undefined;
}

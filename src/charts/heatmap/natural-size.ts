import { MAX_PIXELS } from '../../core/limits.js';
import { hasCollision } from '../../layout/collisions.js';
import type { FitProblem } from '../../layout/fit.js';
import { shapeLine } from '../../text/line.js';
import { LINE_BREAK } from '../../text/wrap.js';
import type { Figure } from '../figure.js';
import {
  type BandTicks,
  createBandTicks,
  LONG_LABEL_WIDTH,
  listFullTicks,
  listRotations,
  listThinnedTicks,
} from './band-ticks.js';
import type { CellValues } from './cell-values.js';
import type { Heatmap } from './heatmap.js';
import type { HeatmapOptions } from './heatmap-options.js';
import { layoutPanels } from './layout-panels.js';

// The longer side of one panel, in ems; at 10 points an inch is 7.2.
const MIN_SIDE = 24;
/** For a grid of many panels. */
const MIN_SMALL_MULTIPLE_SIDE = 10;
/** Up to this side, legible labels matter more than a smaller figure. */
const PREFERRED_SIDE = 45;
/** For a matrix with thinned ticks and no values, where growing adds nothing. */
const OVERVIEW_SIDE = 52;
/** Past this, ticks are thinned and values dropped. */
const MAX_SIDE = 170;
/** Up to this side in pixels, each cell has a pixel of its own. */
const MAX_UNSAMPLED_SIDE = 2500;
/** A wrapped heading stays about this many times as wide as it is high. */
const HEADING_ASPECT = 5;

function getMinSideForHeadings({ style, em }: Figure, { panels }: Heatmap): number {
  const headings = panels.flatMap(({ title, xLabel, yLabel, colorbar }) => [
    title,
    xLabel,
    yLabel,
    colorbar?.label ?? '',
  ]);
  const widths = headings.flatMap((text) => text.split(LINE_BREAK)).map((line) => shapeLine(style.font, line).width);
  return Math.sqrt(HEADING_ASPECT * Math.max(...widths) * 1.5 * em);
}

/** The heatmap at the size that its content needs, with cells of whole pixels. */
export function layoutNaturalHeatmap(
  figure: Figure<HeatmapOptions>,
  heatmap: Heatmap,
  values: CellValues,
): ReturnType<FitProblem['layoutNatural']> {
  const { em } = figure;
  const { xNames, yNames, panels } = heatmap;
  const count = Math.max(xNames.length, yNames.length);
  const maxCellSize = Math.min(MAX_SIDE * em, 0.75 * Math.sqrt(MAX_PIXELS / panels.length)) / count;
  const showsValues = heatmap.values ?? values.findFontSize(maxCellSize) !== undefined;
  const isSmallMultiple = panels.length > 3 && count <= 4;
  const minSide = Math.max(
    (isSmallMultiple ? MIN_SMALL_MULTIPLE_SIDE : MIN_SIDE) * em,
    getMinSideForHeadings(figure, heatmap),
  );
  const minCellSize = Math.max(minSide / count, showsValues ? values.getMinCellSize(values.minFontSize) : 0);
  // The matrix is never smaller than its labels are long.
  const getCellSize = (ticks: BandTicks, lowerBound: number): number =>
    Math.ceil(Math.max(lowerBound, ticks.minCellSize, ticks.maxLabelWidth / count));
  const preferredCellSize = ((panels.length > 3 ? MIN_SIDE : PREFERRED_SIDE) * em) / count;
  const getCost = (ticks: BandTicks): number => Math.max(getCellSize(ticks, minCellSize), preferredCellSize);

  let [ticks] = [...listFullTicks(figure, heatmap, Math.max(1, minCellSize, maxCellSize))].sort(
    (a, b) => getCost(a) - getCost(b),
  );
  let cellSize = minCellSize;
  const isSampled = !ticks && count * Math.sqrt(panels.length) > MAX_UNSAMPLED_SIDE;
  if (!ticks) {
    const overviewCellSize = (OVERVIEW_SIDE * em) / count;
    cellSize = isSampled ? 2 * overviewCellSize : Math.max(Math.ceil(minCellSize), Math.round(overviewCellSize));
    // Labels of very many lines fit no thinning, and so set the size after all.
    [ticks = createBandTicks(figure, heatmap, Math.ceil(count / 2), LONG_LABEL_WIDTH, listRotations(figure)[0])] =
      listThinnedTicks(figure, heatmap, cellSize);
  }

  // Spacing along each axis is provided for; labels of the two axes can still meet at the corner.
  for (
    cellSize = isSampled ? Math.max(cellSize, ticks.minCellSize) : getCellSize(ticks, cellSize);
    ;
    cellSize = Math.ceil(cellSize * 1.15)
  ) {
    const layout = layoutPanels(figure, heatmap, ticks, Math.ceil(cellSize * xNames.length));
    const isTooLarge = cellSize ** 2 * xNames.length * yNames.length > MAX_PIXELS;
    if (isTooLarge || !hasCollision(layout.drawing.texts, 0)) return { ...layout, isThinned: ticks.isThinned };
  }
}

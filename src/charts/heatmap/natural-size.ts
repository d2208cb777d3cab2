import { MAX_PIXELS } from '../../core/limits.js';
import { LONG_LABEL_WIDTH } from '../../layout/category-axis.js';
import type { PanelSlot } from '../../layout/panel.js';
import { shapeLine } from '../../text/line.js';
import { LINE_BREAK } from '../../text/wrap.js';
import type { Figure } from '../figure.js';
import { type BandTicks, createBandTicks, listFullTicks, listRotations, listThinnedTicks } from './band-ticks.js';
import type { CellValues } from './cell-values.js';
import type { Heatmap } from './heatmap.js';
import type { HeatmapOptions } from './heatmap-options.js';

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

function getMinSideForHeadings({ style, em }: Figure, { panels }: Heatmap, slots: readonly PanelSlot[]): number {
  const headings = panels.flatMap(({ xLabel, yLabel }, i) => [
    slots[i].title,
    xLabel,
    yLabel,
    slots[i].colorbar?.label ?? '',
  ]);
  const widths = headings.flatMap((text) => text.split(LINE_BREAK)).map((line) => shapeLine(style.font, line).width);
  return Math.sqrt(HEADING_ASPECT * Math.max(...widths) * 1.5 * em);
}

/** The labels and the cell size, in whole pixels, that the content needs. */
export function computeNaturalSize(
  figure: Figure<HeatmapOptions>,
  heatmap: Heatmap,
  slots: readonly PanelSlot[],
  values: CellValues,
): { ticks: BandTicks; cellSize: number } {
  const { em } = figure;
  const { xNames, yNames } = heatmap;
  const { panelCount } = slots[0];
  const count = Math.max(xNames.length, yNames.length);
  const maxCellSize = Math.min(MAX_SIDE * em, 0.75 * Math.sqrt(MAX_PIXELS / panelCount)) / count;
  const showsValues = heatmap.values ?? values.isLegible(maxCellSize);
  const isSmallMultiple = panelCount > 3 && count <= 4;
  const minSide = Math.max(
    (isSmallMultiple ? MIN_SMALL_MULTIPLE_SIDE : MIN_SIDE) * em,
    getMinSideForHeadings(figure, heatmap, slots),
  );
  const minCellSize = Math.max(minSide / count, showsValues ? values.getMinCellSize() : 0);
  // The matrix is never smaller than its labels are long.
  const getCellSize = (ticks: BandTicks, lowerBound: number): number =>
    Math.ceil(Math.max(lowerBound, ticks.minCellSize, ticks.maxLabelWidth / count));
  const preferredCellSize = ((panelCount > 3 ? MIN_SIDE : PREFERRED_SIDE) * em) / count;
  const getCost = (ticks: BandTicks): number => Math.max(getCellSize(ticks, minCellSize), preferredCellSize);

  let [ticks] = [
    ...listFullTicks(figure, heatmap, Math.max(1, minCellSize, maxCellSize), [figure.style.font.points]),
  ].sort((a, b) => getCost(a) - getCost(b));
  let cellSize = minCellSize;
  const isSampled = !ticks && count * Math.sqrt(panelCount) > MAX_UNSAMPLED_SIDE;
  if (!ticks) {
    const overviewCellSize = (OVERVIEW_SIDE * em) / count;
    cellSize = isSampled ? 2 * overviewCellSize : Math.max(Math.ceil(minCellSize), Math.round(overviewCellSize));
    // Labels of very many lines fit no thinning, and so set the size after all.
    const step = Math.ceil(count / 2);
    ticks =
      listThinnedTicks(figure, heatmap, cellSize).next().value ??
      createBandTicks(figure, heatmap, LONG_LABEL_WIDTH, listRotations(figure)[0], { xStep: step, yStep: step });
  }

  return { ticks, cellSize: isSampled ? Math.max(cellSize, ticks.minCellSize) : getCellSize(ticks, cellSize) };
}

import { containsBox, getHeight, getWidth } from '../../layout/box.js';
import { LONG_LABEL_WIDTH } from '../../layout/category-axis.js';
import { hasCollision } from '../../layout/collisions.js';
import { layoutColorbar } from '../../layout/colorbar.js';
import { combineDrawings, type Drawing } from '../../layout/drawing.js';
import type { PanelSlot } from '../../layout/panel.js';
import { type Frames, placeFrame, placeFrameAndBar } from '../../layout/subplot.js';
import { runTightLayout } from '../../layout/tight-layout.js';
import type { Box } from '../../scene/scene.js';
import type { Figure } from '../figure.js';
import { createBandTicks, getMaxNameEms, listRotations } from './band-ticks.js';
import type { Heatmap } from './heatmap.js';
import type { HeatmapOptions } from './heatmap-options.js';
import { layoutPanel } from './layout-panels.js';

interface TightCandidate {
  rotation: number;
  /** In ems. */
  labelWrapWidth: number;
  wrapsHeadings: boolean;
  /** Accepts whatever is not cut off and does not overlap, however small. */
  isLenient: boolean;
}

/** No two labels can be closer than this many ems. */
const MIN_PITCH = 0.25;
/** Texts closer than this many ems count as touching. */
const MIN_TEXT_GAP = 0.2;
/** The frame is at least this fraction of the largest that the page could hold. */
const MIN_FRAME_FRACTION = 0.5;
/** Wrapped headings take this fraction of the page's shorter side. */
const HEADING_FRACTION = 0.6;

/** From matplotlib's own figure to those that differ from it more and more. */
function* listTightCandidates(figure: Figure<HeatmapOptions>, heatmap: Heatmap): Generator<TightCandidate> {
  const { options, page, em } = figure;
  const [firstRotation, ...otherRotations] = listRotations(figure);
  const plain = { rotation: firstRotation, labelWrapWidth: Infinity, wrapsHeadings: false, isLenient: false };
  const maxNameWidth = getMaxNameEms(figure, heatmap) * em;
  const hasLongLabel = maxNameWidth > LONG_LABEL_WIDTH * em;
  // Wrapped or not, such a label leaves no space for the others.
  if (maxNameWidth > page.box.x1 && maxNameWidth / LONG_LABEL_WIDTH - em > (2 * page.box.y1) / heatmap.yNames.length)
    return;
  if (!options.size || options.rotation === undefined) yield plain;
  if (!hasLongLabel) for (const rotation of otherRotations) yield { ...plain, rotation };
  if (options.size) yield { ...plain, isLenient: true };
  for (const wrapsHeadings of hasLongLabel ? [false, true] : [true]) {
    for (const rotation of [firstRotation, ...otherRotations])
      yield { ...plain, rotation, labelWrapWidth: LONG_LABEL_WIDTH, wrapsHeadings };
  }
}

function layoutCandidate(
  figure: Figure<HeatmapOptions>,
  heatmap: Heatmap,
  { title, colorbar }: PanelSlot,
  candidate: TightCandidate,
  maxCellSize: number,
): { frame: Box; drawing: Drawing } | undefined {
  const { style, em } = figure;
  const page = figure.page.box;
  const headings = { ...heatmap.panels[0], title };
  const columnCount = heatmap.xNames.length;
  const aspect = heatmap.yNames.length / columnCount;
  const ticks = createBandTicks(figure, heatmap, candidate.labelWrapWidth, candidate.rotation);
  const gap = candidate.isLenient ? 0 : MIN_TEXT_GAP * em;
  // Labels that collide even in the largest cells need no layout to rule them out.
  if (
    hasCollision(
      ticks.xTicks.map(({ value, label }) => ({ block: label, x: value * maxCellSize, y: 0 })),
      gap,
    )
  )
    return undefined;

  const wrapLength = candidate.wrapsHeadings ? HEADING_FRACTION * Math.min(page.x1, page.y1) : Infinity;
  const layoutSlot = (slot: Box, trimsBar = false): Frames & { drawing: Drawing } => {
    const { frame, bar }: Frames = colorbar
      ? placeFrameAndBar(page, slot, aspect, trimsBar)
      : { frame: placeFrame(page, slot, aspect) };
    const axes = layoutPanel(figure, heatmap, headings, ticks, frame, [wrapLength, wrapLength]);
    const drawing = bar && colorbar ? combineDrawings([axes, layoutColorbar(style, bar, colorbar, wrapLength)]) : axes;
    return { frame, bar, drawing };
  };
  // A wrapped figure is not matplotlib's in any case, so it may as well keep off the edge.
  const tight = runTightLayout(style, page, layoutSlot, candidate.labelWrapWidth < Infinity ? em / 2 : 0);
  if (!tight) return undefined;
  const isBarTaller = tight.bar && getHeight(tight.bar) - getHeight(tight.frame) > 2e-6;
  const { frame, drawing } = isBarTaller ? layoutSlot(tight.slot, true) : tight;
  const minCellSize = Math.max(1, candidate.isLenient ? 0 : MIN_FRAME_FRACTION * maxCellSize);
  const isLegible =
    getWidth(frame) >= minCellSize * columnCount &&
    containsBox(page, drawing.bounds) &&
    !hasCollision(drawing.texts, gap);
  return isLegible ? { frame, drawing } : undefined;
}

/** A single panel as matplotlib's tight layout places it, if every row and column can keep its label that way. */
export function layoutTightHeatmap(
  figure: Figure<HeatmapOptions>,
  heatmap: Heatmap,
  slot: PanelSlot,
): { frame: Box; drawing: Drawing } | undefined {
  const { page, em } = figure;
  const maxCellSize = Math.min(page.box.x1 / heatmap.xNames.length, page.box.y1 / heatmap.yNames.length);
  if (heatmap.blocks || maxCellSize < MIN_PITCH * em) return undefined;
  for (const candidate of listTightCandidates(figure, heatmap)) {
    const layout = layoutCandidate(figure, heatmap, slot, candidate, maxCellSize);
    if (layout) return layout;
  }
  return undefined;
}

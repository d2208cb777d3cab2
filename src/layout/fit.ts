import type { Box } from '../scene/scene.js';
import { getEmPixels } from '../text/line.js';
import { getCenter, getHeight, getWidth, padBox, translateBox } from './box.js';
import { hasCollision } from './collisions.js';
import type { Style } from './style.js';
import type { PanelLayout } from './subplot-grid.js';

export interface FigureLayout extends PanelLayout {
  /** The part of the plane that is shown. */
  view: Box;
  /** Whether tick labels were left out. */
  isThinned?: boolean;
}

/** The size in pixels, and which of its dimensions the caller stated. */
export interface Page {
  box: Box;
  constraint: 'none' | 'width' | 'size';
}

/** One way to label a figure, at any frame width from `minFrameWidth` on. */
export interface LayoutCandidate {
  minFrameWidth: number;
  isThinned?: boolean;
  layout(frameWidth: number): PanelLayout;
  /** Adds what depends on the final frame, such as a legend. Undefined if that does not fit. */
  complete?(layout: FigureLayout): FigureLayout | undefined;
}

/** What a chart tells the fitter. */
export interface FitProblem {
  /** The rows and columns of panels. */
  shape: readonly [rows: number, columns: number];
  /** A frame's height over its width. */
  aspect: number;
  /** The chart as matplotlib's tight layout places it on the page, if that is legible. */
  layoutTight(): FigureLayout | undefined;
  /** Best first, for frames of up to this width. */
  listCandidates(maxFrameWidth: number): Iterable<LayoutCandidate>;
  /** At the size that the content needs. */
  layoutNatural(): PanelLayout & Pick<FigureLayout, 'isThinned'>;
  /** Whether all optional content, such as cell values, fits. */
  isComplete(layout: FigureLayout): boolean;
}

/** A frame smaller than this fraction of what the page could give it is not worth drawing. */
const MIN_FRAME_FRACTION = 0.3;
/** In pixels: what the margin may shrink to as a last resort. */
const MIN_MARGIN = 1;
const MAX_ITERATIONS = 8;
/** A colorbar makes a grid widen a little faster than its frames do. */
const WIDTH_GROWTH = 1.15;

export function roundOutward({ x0, y0, x1, y1 }: Box): Box {
  return { x0: Math.floor(x0), y0: Math.floor(y0), x1: Math.ceil(x1), y1: Math.ceil(y1) };
}

export function fitNatural(style: Style, problem: FitProblem): FigureLayout {
  const layout = problem.layoutNatural();
  return { ...layout, view: roundOutward(padBox(layout.drawing.bounds, style.margin * getEmPixels(style.font))) };
}

/** The largest frames that the page holds with a candidate's labels, centred on it. */
function maximizeFrames(
  style: Style,
  page: Page,
  problem: FitProblem,
  candidate: LayoutCandidate,
  maxFrameWidth: number,
): FigureLayout | undefined {
  const [rowCount, columnCount] = problem.shape;
  const { box } = page;
  const measure = (frameWidth: number, margin: number): { layout: FigureLayout; slack: number } => {
    const panels = candidate.layout(frameWidth);
    const { bounds } = panels.drawing;
    const { x, y } = getCenter(bounds);
    const xSlack = (box.x1 - 2 * margin - getWidth(bounds)) / (WIDTH_GROWTH * columnCount);
    const ySlack = (box.y1 - 2 * margin - getHeight(bounds)) / (rowCount * problem.aspect);
    const centered = translateBox(box, Math.round(x - box.x1 / 2), Math.round(y - box.y1 / 2));
    const { y0, y1 } = roundOutward(padBox(bounds, margin));
    const view = page.constraint === 'size' ? centered : { ...centered, y0, y1 };
    return {
      layout: { ...panels, view, isThinned: candidate.isThinned },
      slack: page.constraint === 'size' ? Math.min(xSlack, ySlack) : xSlack,
    };
  };

  const minFrameWidth = Math.max(candidate.minFrameWidth, MIN_FRAME_FRACTION * maxFrameWidth);
  const margin = Math.max(style.margin * getEmPixels(style.font), MIN_MARGIN);
  let best: FigureLayout | undefined;
  for (
    let iteration = 0, frameWidth = Math.floor(maxFrameWidth);
    iteration < MAX_ITERATIONS && frameWidth >= minFrameWidth;
    iteration++
  ) {
    const { layout, slack } = measure(frameWidth, margin);
    if (slack >= 0 && (!best || frameWidth > getWidth(best.frames[0]))) best = layout;
    if (slack >= 0 && slack < 1) break;
    frameWidth = Math.floor(frameWidth + slack);
  }
  if (best) return best;
  const { layout, slack } = measure(Math.ceil(minFrameWidth), MIN_MARGIN);
  return slack >= 0 ? layout : undefined;
}

/** Of the candidates with most labels, the first that is complete; or else the first that fits. */
function fitToPage(style: Style, page: Page, problem: FitProblem): FigureLayout | undefined {
  const [rowCount, columnCount] = problem.shape;
  const heightBound = page.constraint === 'size' ? page.box.y1 / (rowCount * problem.aspect) : Infinity;
  const maxFrameWidth = Math.min(page.box.x1 / columnCount, heightBound);
  let first: FigureLayout | undefined;
  for (const candidate of problem.listCandidates(maxFrameWidth)) {
    if (first && candidate.isThinned) break;
    const framed = maximizeFrames(style, page, problem, candidate, maxFrameWidth);
    const layout = framed && candidate.complete ? candidate.complete(framed) : framed;
    if (!layout || hasCollision(layout.drawing.texts, 0)) continue;
    if (problem.isComplete(layout)) return layout;
    first ??= layout;
  }
  return first;
}

/**
 * Chooses what the caller left open, giving up as little as it can: matplotlib's layout if that is legible; else a
 * larger figure; or within a stated width or size, the best candidate. Undefined if nothing fits.
 */
export function fitFigure(style: Style, page: Page, problem: FitProblem): FigureLayout | undefined {
  const tight = page.constraint === 'width' ? undefined : problem.layoutTight();
  if (tight && problem.isComplete(tight)) return tight;
  if (page.constraint === 'none') return fitNatural(style, problem);
  const fitted = fitToPage(style, page, problem);
  const isImprovement = fitted && !fitted.isThinned && problem.isComplete(fitted);
  return tight && !isImprovement ? tight : fitted;
}

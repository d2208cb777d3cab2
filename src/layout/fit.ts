import { MAX_PIXELS } from '../core/limits.js';
import type { Box } from '../scene/scene.js';
import { getEmPixels } from '../text/line.js';
import type { Arrangement } from './arrange-panels.js';
import { createBox, getCenter, getHeight, getWidth, padBox, translateBox } from './box.js';
import { combineDrawings, type Drawing } from './drawing.js';
import { GridSizer } from './grid-sizer.js';
import type { Labeling } from './panel.js';
import type { Style } from './style.js';
import type { GridLayout } from './subplot-grid.js';

export interface FigureLayout {
  drawing: Drawing;
  /** The part of the plane that is shown. */
  view: Box;
  /** For each group, its frames and whether tick labels were left out. */
  groups: { frames: Box[]; isThinned: boolean }[];
}

/** The size in pixels, and which of its dimensions the caller stated. */
export interface Page {
  box: Box;
  constraint: 'none' | 'width' | 'size';
}

/** A frame smaller than this fraction of what the page could give it is not worth drawing. */
const MIN_FRAME_FRACTION = 0.3;
/** In pixels: what the margin may shrink to as a last resort. */
const MIN_MARGIN = 1;
const MAX_ITERATIONS = 8;
/** A colorbar makes a grid widen a little faster than its frames do. */
const WIDTH_GROWTH = 1.15;
const NATURAL_GROWTH = 1.15;
/** Bounds the search through the labelings of several groups, which is otherwise exponential. */
const MAX_BACKTRACKS = 4;
/** A backtrack needs labels that take at most this fraction of their present width. */
const BACKTRACK_SHRINKAGE = 0.8;

export function roundOutward({ x0, y0, x1, y1 }: Box): Box {
  return { x0: Math.floor(x0), y0: Math.floor(y0), x1: Math.ceil(x1), y1: Math.ceil(y1) };
}

function splitFrames(
  { positions }: Arrangement,
  labelings: readonly Labeling[],
  frames: Box[],
): FigureLayout['groups'] {
  return labelings.map(({ isThinned = false }, group) => ({
    frames: frames.filter((_, i) => positions[i].group === group),
    isThinned,
  }));
}

/** At the size that the content needs. The frames grow if no labeling fits there. */
export function fitNatural(style: Style, arrangement: Arrangement): FigureLayout {
  const sizer = new GridSizer(style, arrangement);
  const sizes = arrangement.problems.map((problem) => problem.getNaturalSize());
  const indices = sizes.map(() => 0);
  let unit = Math.max(...sizes.map(({ frameWidth }, group) => frameWidth / sizer.scales[group].width));
  for (;;) {
    const labelings = sizes.map((size, group) => size.labelings[indices[group]]);
    unit = Math.ceil(Math.max(unit, ...sizer.getMinUnits(labelings)) - 1e-6);
    const grid = sizer.layout(labelings, unit);
    const isTooLarge = getWidth(grid.bounds) * getHeight(grid.bounds) > MAX_PIXELS;
    const result = isTooLarge ? combineDrawings(grid.panels) : sizer.complete(labelings, grid);
    if (typeof result !== 'number') {
      const view = roundOutward(padBox(result.bounds, style.margin * getEmPixels(style.font)));
      return { drawing: result, view, groups: splitFrames(arrangement, labelings, grid.frames) };
    }
    indices[result] = (indices[result] + 1) % sizes[result].labelings.length;
    if (indices[result] === 0) unit *= NATURAL_GROWTH;
  }
}

/** Searches the labelings of all groups for the best that a page of stated width or size holds. */
class PageFitter {
  private readonly sizer: GridSizer;
  private readonly maxUnit: number;
  private readonly fillsHeight: boolean;
  private readonly iterators: Iterator<Labeling>[];
  /** For each group, the labelings that its iterator has given. */
  private readonly labelings: Labeling[][];

  constructor(
    private readonly style: Style,
    private readonly page: Page,
    private readonly arrangement: Arrangement,
  ) {
    this.sizer = new GridSizer(style, arrangement);
    const { total, scales, isFlexible } = this.sizer;
    this.fillsHeight = page.constraint === 'size' && isFlexible;
    const heightBound = page.constraint === 'size' && !isFlexible ? page.box.y1 / total.height : Infinity;
    this.maxUnit = Math.min(page.box.x1 / total.width, heightBound);
    this.iterators = arrangement.problems.map((problem, group) =>
      problem.listLabelings(this.maxUnit * scales[group].width)[Symbol.iterator](),
    );
    this.labelings = arrangement.problems.map(() => []);
  }

  /** Of the labelings with most labels, the first that is complete; or else the first or largest that fits. */
  fit(): FigureLayout | undefined {
    const indices = this.labelings.map(() => 0);
    if (indices.some((_, group) => !this.getLabeling(group, 0))) return undefined;
    let best: FigureLayout | undefined;
    for (let backtrackCount = 0; backtrackCount < MAX_BACKTRACKS;) {
      const labelings = indices.map((index, group) => this.labelings[group][index]);
      const result = this.tryLabelings(labelings);
      const rejected = typeof result === 'number' ? result : this.findImprovableGroup(result);
      if (typeof result !== 'number') {
        if (rejected < 0) return result;
        const getFrameWidth = ({ groups }: FigureLayout): number => getWidth(groups[rejected].frames[0]);
        const { shrinksContent } = this.arrangement.problems[rejected];
        if (!best || (shrinksContent && getFrameWidth(result) > getFrameWidth(best))) best = result;
      }
      const next = this.getLabeling(rejected, ++indices[rejected]);
      if (best && (!next || next.isThinned)) break;
      if (next) continue;
      // The labels of another group may be what leaves too little space.
      if (!this.narrowOtherGroup(indices, labelings, rejected)) break;
      indices[rejected] = 0;
      backtrackCount++;
    }
    return best;
  }

  private getLabeling(group: number, index: number): Labeling | undefined {
    this.labelings[group][index] ??= this.iterators[group].next().value;
    return this.labelings[group][index];
  }

  /** A group whose optional content does not fit, but could in a larger frame; or -1. */
  private findImprovableGroup({ groups }: FigureLayout): number {
    return this.arrangement.problems.findIndex(
      ({ isComplete, shrinksContent }, group) =>
        isComplete &&
        !isComplete(getWidth(groups[group].frames[0])) &&
        (shrinksContent || isComplete(this.maxUnit * this.sizer.scales[group].width)),
    );
  }

  /** The width of a panel's labels, legend and colorbar. */
  private measureOverhang(labeling: Labeling): number {
    return getWidth(labeling.layoutPanel(0, createBox(0, 0, this.maxUnit, this.maxUnit)).bounds) - this.maxUnit;
  }

  /** The groups, from that with the widest labels. */
  private sortByOverhang(labelings: readonly Labeling[]): number[] {
    if (labelings.length === 1) return [0];
    const widths = labelings.map((labeling) => this.measureOverhang(labeling));
    return [...widths.keys()].sort((a, b) => widths[b] - widths[a]);
  }

  /** Moves the widest group that has one, other than `rejected`, to a clearly narrower labeling. False if none has. */
  private narrowOtherGroup(indices: number[], labelings: readonly Labeling[], rejected: number): boolean {
    for (const group of this.sortByOverhang(labelings).filter((candidate) => candidate !== rejected)) {
      const maxOverhang = BACKTRACK_SHRINKAGE * this.measureOverhang(labelings[group]);
      for (let index = indices[group] + 1; this.getLabeling(group, index); index++) {
        if (this.measureOverhang(this.labelings[group][index]) > maxOverhang) continue;
        indices[group] = index;
        return true;
      }
    }
    return false;
  }

  /** The layout, or else the group whose labeling has to change. */
  private tryLabelings(labelings: readonly Labeling[]): FigureLayout | number {
    const minUnits = this.sizer.getMinUnits(labelings);
    const minUnit = Math.max(...minUnits, MIN_FRAME_FRACTION * this.maxUnit);
    const fitted = minUnit <= this.maxUnit ? this.maximizeFrames(labelings, minUnit) : undefined;
    if (!fitted) return minUnits.includes(minUnit) ? minUnits.indexOf(minUnit) : this.sortByOverhang(labelings)[0];
    const drawing = this.sizer.complete(labelings, fitted.grid);
    if (typeof drawing === 'number') return drawing;
    return { drawing, view: fitted.view, groups: splitFrames(this.arrangement, labelings, fitted.grid.frames) };
  }

  /** The grid centred on the page, and by how much `unit` could grow. */
  private measureGrid(
    labelings: readonly Labeling[],
    unit: number,
    margin: number,
  ): { grid: GridLayout; view: Box; slack: number } {
    const { box, constraint } = this.page;
    const getSpareHeight = ({ bounds }: GridLayout): number => box.y1 - 2 * margin - getHeight(bounds);
    let grid = this.sizer.layout(labelings, unit, this.fillsHeight ? 0 : undefined);
    // The second pass corrects for labels that wrap differently at the new height.
    for (let pass = 0, extraHeight = 0; this.fillsHeight && pass < 2; pass++) {
      extraHeight = Math.max(0, extraHeight + Math.floor(getSpareHeight(grid) / this.arrangement.rowCount) - 1);
      grid = this.sizer.layout(labelings, unit, extraHeight);
    }
    const xSlack = (box.x1 - 2 * margin - getWidth(grid.bounds)) / (WIDTH_GROWTH * this.sizer.total.width);
    const ySlack = getSpareHeight(grid) / this.sizer.total.height;
    const isHeightBinding = constraint === 'size' && (!this.fillsHeight || ySlack < 0);
    const { x, y } = getCenter(grid.bounds);
    const centered = translateBox(box, Math.round(x - box.x1 / 2), Math.round(y - box.y1 / 2));
    const { y0, y1 } = roundOutward(padBox(grid.bounds, margin));
    return {
      grid,
      view: constraint === 'size' ? centered : { ...centered, y0, y1 },
      slack: isHeightBinding ? Math.min(xSlack, ySlack) : xSlack,
    };
  }

  /** The largest frames that the page holds with these labels. */
  private maximizeFrames(labelings: readonly Labeling[], minUnit: number): { grid: GridLayout; view: Box } | undefined {
    const margin = Math.max(this.style.margin * getEmPixels(this.style.font), MIN_MARGIN);
    let best: { grid: GridLayout; view: Box; unit: number } | undefined;
    let unit = Math.floor(this.maxUnit);
    for (let iteration = 0; iteration < MAX_ITERATIONS && unit >= minUnit; iteration++) {
      const { grid, view, slack } = this.measureGrid(labelings, unit, margin);
      if (slack >= 0 && unit > (best?.unit ?? 0)) best = { grid, view, unit };
      if (slack >= 0 && slack < 1) break;
      unit = Math.floor(unit + slack);
    }
    if (best) return best;
    const smallest = this.measureGrid(labelings, Math.ceil(minUnit), MIN_MARGIN);
    return smallest.slack >= 0 ? smallest : undefined;
  }
}

function fitTight(page: Page, { positions, problems, title }: Arrangement): FigureLayout | undefined {
  const tight = page.constraint !== 'width' && positions.length === 1 && !title && problems[0].layoutTight?.();
  if (!tight) return undefined;
  return { drawing: tight.drawing, view: page.box, groups: [{ frames: [tight.frame], isThinned: false }] };
}

/**
 * Chooses what the caller left open, giving up as little as it can: matplotlib's layout if that is legible; else a
 * larger figure; or within a stated width or size, the best labelings. Undefined if nothing fits.
 */
export function fitFigure(style: Style, page: Page, arrangement: Arrangement): FigureLayout | undefined {
  const isComplete = ({ groups }: FigureLayout): boolean =>
    groups.every(
      ({ frames, isThinned }, group) =>
        !isThinned && arrangement.problems[group].isComplete?.(getWidth(frames[0])) !== false,
    );
  const tight = fitTight(page, arrangement);
  if (tight && isComplete(tight)) return tight;
  if (page.constraint === 'none') return fitNatural(style, arrangement);
  const fitted = new PageFitter(style, page, arrangement).fit();
  return tight && !(fitted && isComplete(fitted)) ? tight : fitted;
}

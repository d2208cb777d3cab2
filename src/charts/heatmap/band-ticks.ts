import { TICK_ALIGNMENT, type Tick } from '../../layout/axis.js';
import { getHeight, getWidth, unionBoxes } from '../../layout/box.js';
import { type Alignment, measureText } from '../../layout/text-block.js';
import { type Font, getEmPixels, shapeLine } from '../../text/line.js';
import { LINE_BREAK, wrapText } from '../../text/wrap.js';
import { type Figure, listFontSizes } from '../figure.js';
import type { Block, Heatmap } from './heatmap.js';
import type { HeatmapOptions } from './heatmap-options.js';

/** One way to label the rows and columns. */
export interface BandTicks {
  xTicks: Tick[];
  yTicks: Tick[];
  /** The names of blocks, on the right. */
  blockTicks?: Tick[];
  isThinned: boolean;
  /** Cells of this many pixels leave space between all labels. */
  minCellSize: number;
  maxLabelWidth: number;
}

// Lengths in ems.
/** A wider label is wrapped, unless the figure fits as it is. */
export const LONG_LABEL_WIDTH = 14;
/** Tried in this order: more lines save width, and fewer save the height that many classes need. */
const WRAP_WIDTHS = [LONG_LABEL_WIDTH, 28, 56, 112, 8, 5];
const LABEL_GAP = { along: 0.6, across: 0.2 };
/** No two labels can be closer than this. */
export const MIN_PITCH = 0.25;
/** Nor, with a gap between them, than this. */
const MIN_SPACED_PITCH = 0.7;

const STEPS = [2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 5000];
/** Thinned labels stay upright if that leaves this many; numbers, which can be interpolated, need fewer. */
const MIN_UPRIGHT_TICKS = { names: 10, numbers: 4 };

export function listRotations({ options }: Figure<HeatmapOptions>): number[] {
  return options.rotation === undefined ? [0, 45, 90] : [options.rotation];
}

function listTickIndices(count: number, step: number, keepsLast: boolean | undefined): number[] {
  const indices = Array.from({ length: Math.floor((count - 1) / step) + 1 }, (_, i) => i * step);
  if (keepsLast) indices[indices.length - 1] = count - 1;
  return indices;
}

/** Long names overflow the cache of shaped lines, and would be shaped again for each candidate. */
const nameWidths = new WeakMap<readonly string[], number[]>();

export function getMaxNameWidth({ style }: Figure, heatmap: Heatmap, step: number): number {
  const getMaxWidth = (names: readonly string[]): number => {
    const widths = nameWidths.getOrInsert(names, []);
    return listTickIndices(names.length, step, heatmap.keepsLastTicks).reduce((max, i) => {
      widths[i] ??= Math.max(...names[i].split(LINE_BREAK).map((line) => shapeLine(style.font, line).width));
      return Math.max(max, widths[i]);
    }, 0);
  };
  return Math.max(getMaxWidth(heatmap.xNames), getMaxWidth(heatmap.yNames));
}

/** A slanted label ends at its tick, or on the top axis starts there. */
function getXAlignment({ options }: Figure<HeatmapOptions>, rotation: number): Alignment {
  const isTop = options.xAxis === 'top';
  const angle = (rotation + 360) % 360;
  const vertical = isTop ? 'bottom' : 'top';
  if (rotation > 0 && rotation < 90) return { horizontal: isTop ? 'left' : 'right', vertical, angle, pivot: true };
  return { horizontal: 'center', vertical, angle };
}

/** The distance between neighbouring ticks that their labels need. */
function getPitch(ticks: readonly Tick[], isHorizontal: boolean, em: number): number {
  const ink = unionBoxes(ticks.map(({ label }) => label.ink));
  const height = getHeight(ink) + LABEL_GAP.across * em;
  if (!isHorizontal) return height;
  const radians = (ticks[0].label.angle * Math.PI) / 180;
  return Math.min(
    (getWidth(ink) + LABEL_GAP.along * em) / Math.abs(Math.cos(radians)),
    height / Math.abs(Math.sin(radians)),
  );
}

function getMaxLabelWidth(ticks: readonly Tick[]): number {
  return getWidth(unionBoxes(ticks.map(({ label }) => label.ink)));
}

function createBlockTicks(font: Font, blocks: readonly Block[], alignment: Alignment): Tick[] {
  return blocks.map(({ name, start, end }) => ({
    value: (start + end - 1) / 2,
    label: measureText(font, name, alignment),
  }));
}

function getMinBlockDistance(blocks: readonly Block[]): number {
  return Math.min(...blocks.slice(1).map(({ end }, i) => (end - blocks[i].start) / 2));
}

/** @param wrapWidth In ems. */
export function createBandTicks(
  figure: Figure<HeatmapOptions>,
  heatmap: Heatmap,
  step: number,
  wrapWidth: number,
  rotation: number,
): BandTicks {
  const { style, em } = figure;
  const { xNames, yNames, blocks, keepsLastTicks } = heatmap;
  const createAxis = (names: readonly string[], isHorizontal: boolean): { ticks: Tick[]; minCellSize: number } => {
    const alignment = isHorizontal ? getXAlignment(figure, rotation) : TICK_ALIGNMENT.left;
    const ticks = listTickIndices(names.length, step, keepsLastTicks).map((i) => ({
      value: i,
      label: measureText(style.font, wrapText(style.font, names[i], wrapWidth * em), alignment),
    }));
    return { ticks, minCellSize: getPitch(ticks, isHorizontal, em) / step };
  };
  const x = createAxis(xNames, true);
  const y = createAxis(yNames, false);
  const blockTicks = blocks && createBlockTicks(style.font, blocks, TICK_ALIGNMENT.right);
  const blockCellSize = blocks && blockTicks ? getPitch(blockTicks, false, em) / getMinBlockDistance(blocks) : 0;
  return {
    xTicks: x.ticks,
    yTicks: y.ticks,
    blockTicks,
    isThinned: step > 1,
    minCellSize: Math.max(x.minCellSize, y.minCellSize, blockCellSize),
    maxLabelWidth: getMaxLabelWidth(y.ticks),
  };
}

function* listTicksAtStep(
  figure: Figure<HeatmapOptions>,
  heatmap: Heatmap,
  step: number,
  rotations: number[],
  cellSize: number,
): Generator<BandTicks> {
  if (step * cellSize < MIN_SPACED_PITCH * figure.em) return;
  const maxWidth = getMaxNameWidth(figure, heatmap, step) / figure.em;
  // Of the widths that wrap nothing, one is enough.
  const unwrappedWidth = WRAP_WIDTHS.find((width) => width >= maxWidth);
  for (const wrapWidth of WRAP_WIDTHS.filter((width) => width < maxWidth || width === unwrappedWidth)) {
    // Too many lines for the row height are ruled out before any is wrapped.
    if ((maxWidth / wrapWidth - 1) * figure.em > step * cellSize) continue;
    for (const rotation of rotations) {
      const ticks = createBandTicks(figure, heatmap, step, wrapWidth, rotation);
      if (ticks.minCellSize <= cellSize) yield ticks;
    }
  }
}

/** The ways to label every row and column in cells of up to this many pixels, best first. */
export function listFullTicks(
  figure: Figure<HeatmapOptions>,
  heatmap: Heatmap,
  cellSize: number,
): Generator<BandTicks> {
  return listTicksAtStep(figure, heatmap, 1, listRotations(figure), cellSize);
}

/** Blocks in place of classes on both axes, and then on the y axis alone. */
function* listBlockOnlyTicks(
  figure: Figure<HeatmapOptions>,
  blocks: readonly Block[],
  cellSize: number,
): Generator<BandTicks> {
  for (const rotation of [...listRotations(figure), undefined]) {
    for (const points of listFontSizes(figure.style.font.points)) {
      const font = { ...figure.style.font, points };
      const xTicks = rotation === undefined ? [] : createBlockTicks(font, blocks, getXAlignment(figure, rotation));
      const yTicks = createBlockTicks(font, blocks, TICK_ALIGNMENT.left);
      const pitch = Math.max(
        xTicks.length > 0 ? getPitch(xTicks, true, getEmPixels(font)) : 0,
        getPitch(yTicks, false, 0),
      );
      const minCellSize = pitch / getMinBlockDistance(blocks);
      if (minCellSize <= cellSize)
        yield { xTicks, yTicks, isThinned: true, minCellSize, maxLabelWidth: getMaxLabelWidth(yTicks) };
    }
  }
}

/** The ways to label only some rows and columns, best first. */
export function* listThinnedTicks(
  figure: Figure<HeatmapOptions>,
  heatmap: Heatmap,
  cellSize: number,
): Generator<BandTicks> {
  if (heatmap.blocks) yield* listBlockOnlyTicks(figure, heatmap.blocks, cellSize);
  const unblocked = heatmap.blocks ? { ...heatmap, blocks: undefined } : heatmap;
  const count = Math.max(heatmap.xNames.length, heatmap.yNames.length);
  const rotations = listRotations(figure);
  const minUpright =
    MIN_UPRIGHT_TICKS[heatmap.xNames.slice(0, 20).every((name) => /^\d+$/.test(name)) ? 'numbers' : 'names'];
  for (const step of STEPS) {
    if (count / step >= minUpright) yield* listTicksAtStep(figure, unblocked, step, rotations.slice(0, 1), cellSize);
  }
  for (const step of STEPS) if (step < count) yield* listTicksAtStep(figure, unblocked, step, rotations, cellSize);
}

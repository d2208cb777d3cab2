import { TICK_ALIGNMENT, type Tick } from '../../layout/axis.js';
import {
  createCategoryTicks,
  getCategoryAlignment,
  getMaxLabelWidth,
  getMaxNameWidth,
  getTickPitch,
  LONG_LABEL_WIDTH,
  MIN_SPACED_PITCH,
  THINNING_STEPS,
} from '../../layout/category-axis.js';
import { toPixels } from '../../layout/style.js';
import { type Alignment, measureText } from '../../layout/text-block.js';
import { type Font, getEmPixels } from '../../text/line.js';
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

/** The font size of the tick labels, and which of them each axis shows. */
interface TickDensity {
  points: number;
  xStep: number;
  yStep: number;
  /** Whether the y axis has `flatYNames`. */
  isFlat?: boolean;
}

/** In ems, tried in this order: more lines save width, and fewer save the height that many classes need. */
const WRAP_WIDTHS = [LONG_LABEL_WIDTH, 28, 56, 112, 8, 5];
/** Thinned labels stay upright if that leaves this many; numbers, which can be interpolated, need fewer. */
const MIN_UPRIGHT_TICKS = { names: 10, numbers: 4 };
/** How many of the thinning steps are tried on one axis alone. */
const MAX_ONE_SIDED_STEPS = 3;

export function listRotations({ options }: Figure<HeatmapOptions>): number[] {
  return options.rotation === undefined ? [0, 45, 90] : [options.rotation];
}

/** The widest name on either axis, in ems. */
export function getMaxNameEms(
  { style, em }: Figure,
  { xNames, yNames, hasMargins }: Heatmap,
  xStep = 1,
  yStep = 1,
): number {
  return (
    Math.max(
      getMaxNameWidth(style.font, xNames, xStep, hasMargins),
      getMaxNameWidth(style.font, yNames, yStep, hasMargins),
    ) / em
  );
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
  { style, options }: Figure<HeatmapOptions>,
  heatmap: Heatmap,
  wrapWidth: number,
  rotation: number,
  { points = style.font.points, xStep = 1, yStep = 1, isFlat }: Partial<TickDensity> = {},
): BandTicks {
  const { blocks, hasMargins: keepsLast } = heatmap;
  const font = { ...style.font, points };
  const xNames = (rotation !== 0 && heatmap.rotatedXNames) || heatmap.xNames;
  const x = createCategoryTicks(xNames, {
    font,
    side: options.xAxis ?? 'bottom',
    rotation,
    step: xStep,
    wrapWidth,
    keepsLast,
  });
  const y = createCategoryTicks((isFlat && heatmap.flatYNames) || heatmap.yNames, {
    font,
    side: 'left',
    rotation: 0,
    step: yStep,
    wrapWidth,
    keepsLast,
  });
  const blockTicks = blocks && createBlockTicks(font, blocks, TICK_ALIGNMENT.right);
  const blockCellSize =
    blocks && blockTicks ? getTickPitch(blockTicks, false, getEmPixels(font)) / getMinBlockDistance(blocks) : 0;
  return {
    xTicks: x.ticks,
    yTicks: y.ticks,
    blockTicks,
    isThinned: xStep > 1 || yStep > 1,
    minCellSize: Math.max(x.minBandSize, y.minBandSize, blockCellSize),
    maxLabelWidth: getMaxLabelWidth(y.ticks),
  };
}

function* listTicksAtSteps(
  figure: Figure<HeatmapOptions>,
  heatmap: Heatmap,
  density: TickDensity,
  rotations: number[],
  cellSize: number,
): Generator<BandTicks> {
  const { points, xStep, yStep } = density;
  const em = toPixels(figure.style, points);
  if (Math.min(xStep, yStep) * cellSize < MIN_SPACED_PITCH * em) return;
  const maxWidth = getMaxNameEms(figure, heatmap, xStep, yStep);
  // Of the widths that wrap nothing, one is enough.
  const unwrappedWidth = WRAP_WIDTHS.find((width) => width >= maxWidth);
  for (const wrapWidth of WRAP_WIDTHS.filter((width) => width < maxWidth || width === unwrappedWidth)) {
    // Too many lines for the row height are ruled out before any is wrapped.
    if ((maxWidth / wrapWidth - 1) * em > Math.max(xStep, yStep) * cellSize) continue;
    for (const isFlat of heatmap.flatYNames ? [false, true] : [false]) {
      for (const rotation of rotations) {
        const ticks = createBandTicks(figure, heatmap, wrapWidth, rotation, { ...density, isFlat });
        if (ticks.minCellSize <= cellSize) yield ticks;
      }
    }
  }
}

/** The ways to label every row and column in cells of up to this many pixels, best first. */
export function* listFullTicks(
  figure: Figure<HeatmapOptions>,
  heatmap: Heatmap,
  cellSize: number,
  fontSizes: readonly number[],
): Generator<BandTicks> {
  for (const points of fontSizes)
    yield* listTicksAtSteps(figure, heatmap, { points, xStep: 1, yStep: 1 }, listRotations(figure), cellSize);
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
      const xTicks =
        rotation === undefined
          ? []
          : createBlockTicks(font, blocks, getCategoryAlignment(figure.options.xAxis ?? 'bottom', rotation));
      const yTicks = createBlockTicks(font, blocks, TICK_ALIGNMENT.left);
      const pitch = Math.max(
        xTicks.length > 0 ? getTickPitch(xTicks, true, getEmPixels(font)) : 0,
        getTickPitch(yTicks, false, 0),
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
  const { xNames, yNames } = heatmap;
  const rotations = listRotations(figure);
  const listTicks = (points: number, xStep: number, yStep: number, angles = rotations): Generator<BandTicks> =>
    listTicksAtSteps(figure, unblocked, { points, xStep, yStep }, angles, cellSize);
  // One axis keeps every name if it can, however the other is thinned.
  const fontSizes = listFontSizes(figure.style.font.points);
  for (const step of THINNING_STEPS.slice(0, MAX_ONE_SIDED_STEPS)) {
    for (const points of fontSizes) if (step < xNames.length) yield* listTicks(points, step, 1);
  }
  for (const step of THINNING_STEPS.slice(0, MAX_ONE_SIDED_STEPS)) {
    for (const points of fontSizes) if (step < yNames.length) yield* listTicks(points, 1, step);
  }
  const count = Math.max(xNames.length, yNames.length);
  const minUpright = MIN_UPRIGHT_TICKS[xNames.slice(0, 20).every((name) => /^\d+$/.test(name)) ? 'numbers' : 'names'];
  for (const step of THINNING_STEPS) {
    if (count / step >= minUpright) yield* listTicks(fontSizes[0], step, step, rotations.slice(0, 1));
  }
  for (const step of THINNING_STEPS) if (step < count) yield* listTicks(fontSizes[0], step, step);
}

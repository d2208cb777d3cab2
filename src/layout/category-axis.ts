import { type Font, getEmPixels, shapeLine } from '../text/line.js';
import { LINE_BREAK, wrapText } from '../text/wrap.js';
import { type Side, TICK_ALIGNMENT, type Tick } from './axis.js';
import { getWidth, unionBoxes } from './box.js';
import { type Alignment, createTextMeasurer, measureText } from './text-block.js';

/** How the names along an axis are written. */
export interface CategoryStyle {
  font: Font;
  side: Side;
  /** In degrees, on a horizontal axis. */
  rotation: number;
  /** Every `step`th category is labelled. */
  step: number;
  /** In ems of `font`. */
  wrapWidth: number;
  /** Whether the last category keeps its label when others are thinned. */
  keepsLast?: boolean | undefined;
}

export interface CategoryTicks {
  ticks: Tick[];
  /** Bands of this many pixels leave space between all labels. */
  minBandSize: number;
}

// In ems.
/** A wider label is wrapped, unless the figure fits as it is. */
export const LONG_LABEL_WIDTH = 14;
/** No two labels with a gap between them can be closer than this. */
export const MIN_SPACED_PITCH = 0.7;
const LABEL_GAP = { along: 0.6, across: 0.2 };

export const THINNING_STEPS = [2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 5000];

function listTickIndices(count: number, step: number, keepsLast: boolean | undefined): number[] {
  const indices = Array.from({ length: Math.floor((count - 1) / step) + 1 }, (_, i) => i * step);
  if (keepsLast) indices[indices.length - 1] = count - 1;
  return indices;
}

/** Long names overflow the cache of shaped lines, and would be shaped again for each labeling. */
const nameWidths = new WeakMap<readonly string[], number[]>();

/** In pixels. One array of names must always be measured in one font. */
export function getMaxNameWidth(font: Font, names: readonly string[], step: number, keepsLast?: boolean): number {
  const widths = nameWidths.getOrInsert(names, []);
  return listTickIndices(names.length, step, keepsLast).reduce((max, i) => {
    widths[i] ??= Math.max(...names[i].split(LINE_BREAK).map((line) => shapeLine(font, line).width));
    return Math.max(max, widths[i]);
  }, 0);
}

/** A slanted label ends at its tick, or on the top axis starts there. */
export function getCategoryAlignment(side: Side, rotation: number): Alignment {
  if (side === 'left' || side === 'right') return TICK_ALIGNMENT[side];
  const angle = (rotation + 360) % 360;
  const { vertical } = TICK_ALIGNMENT[side];
  if (rotation > 0 && rotation < 90)
    return { horizontal: side === 'top' ? 'left' : 'right', vertical, angle, pivot: true };
  return { horizontal: 'center', vertical, angle };
}

/** The distance between neighbouring ticks that their labels need. A vertical axis runs downward. */
export function getTickPitch(ticks: readonly Tick[], isHorizontal: boolean, em: number): number {
  const radians = isHorizontal ? (ticks[0].label.angle * Math.PI) / 180 : Math.PI / 2;
  const cos = Math.cos(radians);
  const sin = Math.sin(radians);
  let pitch = 0;
  for (const [i, { label }] of ticks.entries()) {
    const previous = ticks[Math.max(0, i - 1)].label.ink;
    const along = cos > 0 ? previous.x1 - label.ink.x0 : label.ink.x1 - previous.x0;
    const across = sin > 0 ? label.ink.y1 - previous.y0 : previous.y1 - label.ink.y0;
    const pairPitch = Math.min(
      (along + LABEL_GAP.along * em) / Math.abs(cos),
      (across + LABEL_GAP.across * em) / Math.abs(sin),
    );
    if (pairPitch > pitch) pitch = pairPitch;
  }
  return pitch;
}

export function getMaxLabelWidth(ticks: readonly Tick[]): number {
  return getWidth(unionBoxes(ticks.map(({ label }) => label.ink)));
}

export function createCategoryTicks(names: readonly string[], style: CategoryStyle): CategoryTicks {
  const { font, side, step } = style;
  const em = getEmPixels(font);
  const measure = createTextMeasurer(font, getCategoryAlignment(side, style.rotation));
  const ticks = listTickIndices(names.length, step, style.keepsLast).map((i) => ({
    value: i,
    label: measure(wrapText(font, names[i], style.wrapWidth * em)),
  }));
  return { ticks, minBandSize: getTickPitch(ticks, side === 'top' || side === 'bottom', em) / step };
}

/** The same ticks without labels, for a panel whose neighbour has them. */
export function hideTickLabels(font: Font, ticks: readonly Tick[]): Tick[] {
  const label = measureText(font, '', TICK_ALIGNMENT.left);
  return ticks.map(({ value }) => ({ value, label }));
}

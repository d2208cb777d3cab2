import type { ColorScale } from '../colormap/color-scale.js';
import type { Box, Color } from '../scene/scene.js';
import { getEmPixels } from '../text/line.js';
import { wrapText } from '../text/wrap.js';
import { layoutAxis } from './axis.js';
import { createBox, getCenter, getHeight, unionBoxes } from './box.js';
import { combineDrawings, createDrawing, type Drawing } from './drawing.js';
import { createNumberAxis } from './number-axis.js';
import { createScale } from './scale.js';
import { getLength, type Style } from './style.js';
import { getTextBounds, measureText } from './text-block.js';

export interface Colorbar {
  scale: ColorScale;
  colors: readonly Color[];
  label: string;
  /** `'percent'` shows fractions as percentages, and `'unsigned'` shows magnitudes. */
  tickFormat?: 'percent' | 'unsigned' | undefined;
}

/** Height over width. */
export const COLORBAR_ASPECT = 20;

// In ems. Beside a large matrix the colorbar stops growing wider, and stays close.
const MAX_BAR_WIDTH = 2.5;
const MAX_BAR_GAP = 2;
const MIN_BAR_HEIGHT = 6;
const MIN_LABEL_LENGTH = 8;

const TICK_FORMATS = {
  percent: (label: string) => `${label}%`,
  unsigned: (label: string) => label.replace(/^-/, ''),
};

export function layoutColorbar(
  style: Style,
  box: Box,
  { scale, colors, label, tickFormat }: Colorbar,
  wrapLength: number,
): Drawing {
  const factor = tickFormat === 'percent' ? 100 : 1;
  const axisScale = createScale(scale.kind, factor * scale.min, factor * scale.max);
  const { offset, ...axis } = createNumberAxis(
    style,
    axisScale,
    'right',
    getHeight(box),
    tickFormat && TICK_FORMATS[tickFormat],
  );
  const cells = new Uint16Array(colors.length);
  for (let row = 0; row < colors.length; row++) cells[row] = colors.length - 1 - row;
  const block = measureText(style.font, offset, { horizontal: 'right', vertical: 'baseline' });
  const texts = offset ? [{ block, x: box.x1, y: box.y1 + getLength(style, 'offsetPad') }] : [];
  const marks: Drawing['marks'] = [{ kind: 'grid', box, rows: colors.length, columns: 1, cells, palette: colors }];
  if (style.spines)
    marks.push({ kind: 'rule', shape: 'outline', box, width: getLength(style, 'ruleWidth'), color: style.foreground });
  const ticks = layoutAxis(style, box, 'right', axis, wrapText(style.font, label, wrapLength));
  return combineDrawings([createDrawing(unionBoxes([box, ...texts.map(getTextBounds)]), { marks, texts }), ...ticks]);
}

/** A colorbar as tall as `frames`, to the right of `right`. */
export function layoutColorbarBeside(style: Style, frames: Box, right: number, colorbar: Colorbar): Drawing {
  const em = getEmPixels(style.font);
  const height = Math.max(getHeight(frames), MIN_BAR_HEIGHT * em);
  const gap = Math.min(height / 16, MAX_BAR_GAP * em);
  const box = createBox(
    right + gap,
    getCenter(frames).y - height / 2,
    Math.min(height / COLORBAR_ASPECT, MAX_BAR_WIDTH * em),
    height,
  );
  return layoutColorbar(style, box, colorbar, Math.max(height, MIN_LABEL_LENGTH * em));
}

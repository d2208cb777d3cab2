import { mixColors } from '../colormap/contrast.js';
import { createLimitError, createOptionError } from '../core/diagnostics.js';
import { MAX_PIXELS } from '../core/limits.js';
import { type MessageText, msg } from '../core/message.js';
import { createBox } from '../layout/box.js';
import type { Page } from '../layout/fit.js';
import type { Style } from '../layout/style.js';
import type { Color } from '../scene/scene.js';
import type { FontStack } from '../text/font-stack.js';
import { getEmPixels } from '../text/line.js';
import type { FigureOptions } from './figure-options.js';
import { parseLength } from './length.js';
import { LOCALE_STRINGS, type LocaleStrings } from './locale-strings.js';
import { THEMES } from './themes.js';

/** What every chart starts from. `options` include the theme's defaults. */
export interface Figure<Options extends FigureOptions = FigureOptions> {
  options: Options;
  style: Style;
  strings: LocaleStrings;
  page: Page;
  /** In pixels. */
  em: number;
}

const DEFAULT_SIZE = [6.4, 4.8];
/** Automatic choices never shrink text below this many points. */
const MIN_FONT_SIZE = 6;
export const MAX_PANELS = 200;

export function checkPanelCount(count: number): void {
  if (count > MAX_PANELS)
    throw createLimitError(`${count} panels are over the limit of ${MAX_PANELS}; draw fewer groups, or their mean`);
}

export function checkPixelCount(width: number, height: number, remedy: MessageText): void {
  if (width * height <= MAX_PIXELS) return;
  const size = `${Math.round(width)} × ${Math.round(height)} pixels`;
  throw createLimitError(msg`the figure would be ${size}, over the limit of ${MAX_PIXELS / 1e6} megapixels; ${remedy}`);
}

export function applyTheme<Options extends FigureOptions>(options: Options): Options {
  const stated = Object.entries(options).filter(([, value]) => value !== undefined);
  return { ...THEMES[options.theme ?? 'default'].options, ...(Object.fromEntries(stated) as Options) };
}

function createPage({ size, width }: FigureOptions, dpi: number): Page {
  if (size && width !== undefined)
    throw createOptionError(msg`{size} and {width} both set the width; omit one of them`);
  const lengths = width === undefined ? (size ?? DEFAULT_SIZE) : [width, width];
  const box = createBox(0, 0, parseLength(lengths[0], dpi), parseLength(lengths[1], dpi));
  checkPixelCount(box.x1, box.y1, msg`lower {dpi}, or the size, which is in inches unless a unit such as px is given`);
  if (width !== undefined) return { box, constraint: 'width' };
  return { box, constraint: size ? 'size' : 'none' };
}

/** @param options With the theme applied. */
export function createFigure<Options extends FigureOptions>(options: Options, stack: FontStack): Figure<Options> {
  const { options: _defaults, ...themeStyle } = THEMES[options.theme ?? 'default'];
  const font = { stack, points: options.fontSize as number, dpi: options.dpi as number };
  return {
    options,
    style: { ...themeStyle, font, unicodeMinus: options.unicodeMinus ?? true, spines: options.spines ?? true },
    strings: LOCALE_STRINGS[options.locale ?? 'en'],
    page: createPage(options, font.dpi),
    em: getEmPixels(font),
  };
}

/** A grey between the background, at 0, and the foreground. */
export function getTint({ style }: Figure, fraction: number): Color {
  return mixColors(style.background, style.foreground, fraction);
}

export interface AxisLabels {
  xLabel: string;
  yLabel: string;
}

export function resolveAxisLabels({ options }: Figure, defaults: AxisLabels): AxisLabels {
  const { xLabel = defaults.xLabel, yLabel = defaults.yLabel } = options;
  return { xLabel, yLabel };
}

/** A font size, and then smaller ones by half points, down to the smallest legible one. */
export function listFontSizes(points: number): number[] {
  const sizes = [points];
  for (let size = Math.ceil(2 * points - 1) / 2; size >= MIN_FONT_SIZE; size -= 0.5) sizes.push(size);
  return sizes;
}

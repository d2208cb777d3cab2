import { mixColors } from '../colormap/contrast.js';
import { ConfmatError, createLimitError, createOptionError } from '../core/diagnostics.js';
import { MAX_PIXELS } from '../core/limits.js';
import { type MessageText, msg } from '../core/message.js';
import type { Headings } from '../layout/axes.js';
import { createBox, getHeight, getWidth, padBox, unionBoxes } from '../layout/box.js';
import { getInkBounds } from '../layout/collisions.js';
import type { Drawing } from '../layout/drawing.js';
import { type FigureLayout, type FitProblem, fitFigure, fitNatural, type Page, roundOutward } from '../layout/fit.js';
import { type Style, toPixels } from '../layout/style.js';
import { addText } from '../layout/text-block.js';
import type { Box, Color, Mark, Scene } from '../scene/scene.js';
import type { FontStack } from '../text/font-stack.js';
import { getEmPixels } from '../text/line.js';
import type { FigureOptions } from './figure-options.js';
import { toInches } from './length.js';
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
/** Around a cropped figure, in points, for the parts of letters that reach past their advance. */
const CROP_PADDING = 2;

function checkPixelCount(width: number, height: number, remedy: MessageText): void {
  if (width * height <= MAX_PIXELS) return;
  const size = `${Math.round(width)} × ${Math.round(height)} pixels`;
  throw createLimitError(msg`the figure would be ${size}, over the limit of ${MAX_PIXELS / 1e6} megapixels; ${remedy}`);
}

export function applyTheme<Options extends FigureOptions>(options: Options): Options {
  const stated = Object.entries(options).filter(([, value]) => value !== undefined);
  return { ...THEMES[options.theme ?? 'default'].options, ...(Object.fromEntries(stated) as Options) };
}

function createPage({ size, width }: FigureOptions, dpi: number): Page {
  if (size && width !== undefined) throw createOptionError(msg`{size} and {width} both set the width; give one`);
  const inches = width === undefined ? (size?.map(toInches) ?? DEFAULT_SIZE) : [toInches(width), toInches(width)];
  const box = createBox(0, 0, inches[0] * dpi, inches[1] * dpi);
  checkPixelCount(box.x1, box.y1, msg`lower {dpi}, or the size, which is in inches`);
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

export function resolveHeadings({ options }: Figure, defaults: Headings): Headings {
  const { title = defaults.title, xLabel = defaults.xLabel, yLabel = defaults.yLabel } = options;
  return { title, xLabel, yLabel };
}

/** A font size, and then smaller ones by half points, down to the smallest legible one. */
export function listFontSizes(points: number): number[] {
  const sizes = [points];
  for (let size = Math.ceil(2 * points - 1) / 2; size >= MIN_FONT_SIZE; size -= 0.5) sizes.push(size);
  return sizes;
}

/** The stated `size` or `width`, with a value that is sure to hold a view. */
export function suggestSize({ style, page, em }: Figure, view: Box): MessageText {
  const [width, height] = [getWidth(view), getHeight(view)].map(
    (pixels) => Math.ceil(((pixels + 4 + em) / style.font.dpi) * 10) / 10,
  );
  return page.constraint === 'width' ? msg`{width} ${width}` : msg`{size} ${width}x${height}`;
}

/** Fits a chart, or throws with a size that works. */
export function fitChart(figure: Figure, problem: FitProblem, content: string, pixelRemedy: MessageText): FigureLayout {
  const { style, page, options } = figure;
  const layout = fitFigure(style, page, problem);
  if (layout) {
    checkPixelCount(getWidth(layout.view), getHeight(layout.view), pixelRemedy);
    return layout;
  }
  const stated = options.size ? msg`{size} ${options.size.join('x')}` : msg`{width} ${options.width}`;
  const suggestion = suggestSize(figure, fitNatural(style, problem).view);
  throw new ConfmatError(
    'DOES_NOT_FIT',
    msg`${stated} cannot hold ${content}; ${suggestion} would, or leave it out, or lower {fontSize}`,
  );
}

function getMarkBounds(mark: Drawing['marks'][number]): Box {
  if ('box' in mark) return mark.box;
  if (mark.kind === 'group') return mark.clip;
  if (mark.kind === 'path') return unionBoxes(mark.points.map(({ x, y }) => createBox(x, y, 0, 0)));
  return mark.kind === 'rule'
    ? createBox(mark.x + mark.dx, mark.y + mark.dy, 0, 0)
    : padBox(createBox(mark.x, mark.y, 0, 0), mark.size / 2);
}

function cropView({ style, page }: Figure, { view, drawing }: FigureLayout): Box {
  const ink = unionBoxes([...drawing.marks.map(getMarkBounds), ...drawing.texts.map(getInkBounds)]);
  const cropped = roundOutward(padBox(ink, toPixels(style, CROP_PADDING)));
  return page.constraint === 'width' ? { ...cropped, x0: view.x0, x1: view.x1 } : cropped;
}

/** @param overlay Marks that take no part in the layout, painted last. */
export function createScene(
  figure: Figure,
  layout: FigureLayout,
  metadata: Pick<Scene, 'title' | 'description'>,
  overlay: readonly Mark[] = [],
): Scene {
  const { options, style } = figure;
  const marks: Mark[] = [...layout.drawing.marks];
  for (const text of layout.drawing.texts) addText(marks, text, text.color ?? style.foreground);
  return {
    marks: marks.concat(overlay),
    view: options.crop ? cropView(figure, layout) : layout.view,
    dpi: style.font.dpi,
    background: options.transparent ? undefined : style.background,
    ...metadata,
  };
}

import type { WarningOptions } from '../core/diagnostics.js';
import { FORMATS, type Format } from '../core/image-formats.js';
import { LOCALES, type Locale } from '../core/locale.js';
import {
  defineBooleanOption,
  defineCallbackOption,
  defineChoiceOption,
  defineListOption,
  defineNumberOption,
  defineOption,
  defineTextOption,
  SIGNAL_OPTION,
  WARNING_OPTION,
} from '../core/option-rules.js';
import type { OptionSchema } from '../core/options.js';
import type { ProgressOptions } from '../core/steps.js';
import { NAMES_OPTION } from '../labels/label-options.js';
import type { Names } from '../labels/names.js';
import { FAMILY_FILES, type FontFamily } from '../text/font-families.js';
import { type Length, parseLength, parseSizeFlag } from './length.js';
import { THEMES } from './themes.js';

export type ThemeName = 'default' | 'paper' | 'dark';

/** The options of every figure. Stated options are obeyed; only the others are chosen automatically. */
export interface FigureOptions extends WarningOptions, ProgressOptions {
  /** Default `'png'`. */
  format?: Format | undefined;
  /** Supplies defaults for other options. Default `'default'`, which is matplotlib's. */
  theme?: ThemeName | undefined;
  /** Literal text: `\n` breaks a line, and `''` leaves it out. */
  title?: string | undefined;
  xLabel?: string | undefined;
  yLabel?: string | undefined;
  /** Display names by label. */
  names?: Names | undefined;
  /** Width and height. Default `[6.4, 4.8]` inches if that fits, else what the content needs. */
  size?: readonly [Length, Length] | undefined;
  /** The exact width; the height is fitted. */
  width?: Length | undefined;
  /** Default 100. */
  dpi?: number | undefined;
  /** In points. Default 10. */
  fontSize?: number | undefined;
  /** `'serif'` and `'sans'` have the metrics of Times and Arial. Default `'dejavu'`. */
  fontFamily?: FontFamily | undefined;
  /** Paths of font files, tried before the bundled ones. */
  fonts?: readonly string[] | undefined;
  /** The language of the built-in words. Default `'en'`. */
  locale?: Locale | undefined;
  /** Write negative numbers with − rather than a hyphen. Default true. */
  unicodeMinus?: boolean | undefined;
  /** Draw the frame. Default true. */
  spines?: boolean | undefined;
  /** Cut the margins off. Default false. */
  crop?: boolean | undefined;
  /** No background. Default false. */
  transparent?: boolean | undefined;
  /** Text between `$` signs is TeX; `\$` is a dollar sign. Needs the package `mathjax`. Default false. */
  math?: boolean | undefined;
  /** Panels in a row. For curves, it also gives each group a panel of its own. */
  columns?: number | undefined;
  /** Models or slices by name, in display order. Groups that it omits follow. */
  groupOrder?: readonly string[] | undefined;
}

const LENGTH_SCHEMA = { type: ['number', 'string'] };
const isLength = (value: unknown): boolean => !Number.isNaN(parseLength(value, 1));

export const FIGURE_OPTIONS: OptionSchema<FigureOptions> = {
  format: defineChoiceOption("image format (default: the output's extension, else png)", FORMATS),
  theme: defineChoiceOption('defaults for a screen, a paper or dark slides (default: default)', Object.keys(THEMES)),
  title: defineTextOption('title; \\n breaks a line, and "" leaves it out'),
  xLabel: defineTextOption('label of the x axis'),
  yLabel: defineTextOption('label of the y axis'),
  names: NAMES_OPTION,
  size: defineOption({
    help: 'in inches, or with a unit as in 89x60mm or 800x600px (default: 6.4x4.8 if that fits)',
    expected: 'a width and a height, in inches or with a unit (in, cm, mm, pt, px)',
    isValid: (value) => Array.isArray(value) && value.length === 2 && value.every(isLength),
    jsonSchema: { type: 'array', items: LENGTH_SCHEMA, minItems: 2, maxItems: 2 },
    flag: { placeholder: 'WxH', parse: parseSizeFlag },
  }),
  width: defineOption({
    help: 'the exact width, in inches or as in 89mm or 800px; the height is fitted',
    expected: 'a length in inches, or with a unit (in, cm, mm, pt, px)',
    isValid: isLength,
    jsonSchema: LENGTH_SCHEMA,
    flag: { placeholder: 'length', parse: (text) => text },
  }),
  dpi: defineNumberOption('pixels per inch (default: 100)', { min: 10, max: 2400 }),
  fontSize: defineNumberOption('font size in points (default: 10)', { min: 1, max: 100 }),
  fontFamily: defineChoiceOption(
    'serif and sans have the metrics of Times and Arial (default: dejavu)',
    Object.keys(FAMILY_FILES),
  ),
  fonts: defineListOption('font files to try before the bundled ones'),
  locale: defineChoiceOption('language of the built-in words (default: en)', LOCALES),
  unicodeMinus: defineBooleanOption('write negative numbers with a hyphen', true),
  spines: defineBooleanOption('hide the frame', true),
  crop: defineBooleanOption('crop the margins'),
  transparent: defineBooleanOption('use a transparent background'),
  math: defineBooleanOption('typeset text between $ signs as TeX (needs the package mathjax)'),
  columns: defineNumberOption('panels in a row; for curves, also draws a panel for each group', {
    min: 1,
    max: 100,
    integer: true,
  }),
  groupOrder: defineListOption('models or slices by name, in display order (default: input order)'),
  onProgress: defineCallbackOption('receives the progress of long computations'),
  onWarning: WARNING_OPTION,
  signal: SIGNAL_OPTION,
};

/** The options that all panels of a figure share. */
export const PAGE_OPTION_NAMES = [
  'format',
  'theme',
  'size',
  'width',
  'dpi',
  'fontSize',
  'fontFamily',
  'fonts',
  'locale',
  'unicodeMinus',
  'spines',
  'crop',
  'transparent',
  'math',
  'onWarning',
  'onProgress',
  'signal',
] as const satisfies readonly (keyof FigureOptions)[];

export type PageOptionName = (typeof PAGE_OPTION_NAMES)[number];

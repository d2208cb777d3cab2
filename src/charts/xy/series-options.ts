import {
  defineChoiceOption,
  defineListOption,
  defineNumberOption,
  defineOption,
  parseListFlag,
} from '../../core/option-rules.js';
import { checkChoice, type OptionRule, type OptionSchema } from '../../core/options.js';
import { FIGURE_OPTIONS, type FigureOptions } from '../figure-options.js';

/** matplotlib's dash patterns, in line widths. */
export const DASH_PATTERNS = {
  solid: [],
  dashed: [3.7, 1.6],
  dashdot: [6.4, 1.6, 1, 1.6],
  dotted: [1, 1.65],
} satisfies Record<string, number[]>;
const DASH_ALIASES = { '-': 'solid', '--': 'dashed', '-.': 'dashdot', ':': 'dotted' } as const;
export type LineStyle = keyof typeof DASH_PATTERNS | keyof typeof DASH_ALIASES;

export function getDashPattern(style: LineStyle): number[] {
  return DASH_PATTERNS[DASH_ALIASES[style as '-'] ?? style];
}

/** matplotlib's legend locations, in its order, as fractions of the frame's width and height. */
export const LEGEND_ANCHORS = {
  'upper-right': { x: 1, y: 1 },
  'upper-left': { x: 0, y: 1 },
  'lower-left': { x: 0, y: 0 },
  'lower-right': { x: 1, y: 0 },
  'center-right': { x: 1, y: 0.5 },
  'center-left': { x: 0, y: 0.5 },
  'lower-center': { x: 0.5, y: 0 },
  'upper-center': { x: 0.5, y: 1 },
  center: { x: 0.5, y: 0.5 },
};
const LEGEND_CHOICES = ['auto', 'none', 'outside', 'below', ...Object.keys(LEGEND_ANCHORS)];
export type LegendPosition = 'auto' | 'none' | 'outside' | 'below' | keyof typeof LEGEND_ANCHORS;

/** The options of every figure of lines, bars or points. */
export interface SeriesOptions extends FigureOptions {
  /** Hex colours, used in turn. */
  colors?: readonly string[] | undefined;
  /** Used in turn. Default: solid until the colours repeat. */
  lineStyles?: readonly LineStyle[] | undefined;
  /** In points. Default 1.5. */
  lineWidth?: number | undefined;
  /** `false` is `'none'`. Default `'auto'`: the first position where it covers no curve. */
  legend?: LegendPosition | boolean | undefined;
  /** The ends of the axes. */
  xLim?: readonly [number, number] | undefined;
  yLim?: readonly [number, number] | undefined;
}

export function normalizeLegend(value: unknown): LegendPosition {
  if (typeof value === 'boolean' || value === undefined) return value === false ? 'none' : 'auto';
  return checkChoice(
    'legend',
    typeof value === 'string' ? value.replace(' ', '-') : value,
    LEGEND_CHOICES,
  ) as LegendPosition;
}

function defineLimitsOption(axis: string): OptionRule {
  return defineOption({
    help: `the ends of the ${axis} axis`,
    expected: 'two increasing numbers',
    isValid: (value) =>
      Array.isArray(value) && value.length === 2 && value.every(Number.isFinite) && value[1] - value[0] > 1e-9,
    jsonSchema: { type: 'array', items: { type: 'number' }, minItems: 2, maxItems: 2 },
    flag: { placeholder: 'min,max', parse: (text) => parseListFlag(text).map(Number) },
  });
}

const LINE_STYLES = [...Object.keys(DASH_PATTERNS), ...Object.keys(DASH_ALIASES)];
const LEGEND_OPTION = defineChoiceOption(
  `auto, none, outside, below, or a position such as lower-right`,
  LEGEND_CHOICES,
);

export const SERIES_OPTIONS: OptionSchema<SeriesOptions> = {
  colors: defineListOption("hex colours of the series (default: the theme's)"),
  lineStyles: defineOption({
    ...defineListOption(`dash patterns of the lines: ${Object.keys(DASH_PATTERNS).join(', ')}`),
    expected: `an array of ${LINE_STYLES.join(' ')}`,
    isValid: (value) => Array.isArray(value) && value.length > 0 && value.every((style) => LINE_STYLES.includes(style)),
  }),
  lineWidth: defineNumberOption('line width in points (default: 1.5)', { min: 0.05, max: 20 }),
  legend: {
    ...LEGEND_OPTION,
    validate: normalizeLegend,
    jsonSchema: { enum: [...LEGEND_CHOICES, true, false] },
    flag: { placeholder: 'position', negatedHelp: 'leave the legend out', parse: (text) => text },
  },
  xLim: defineLimitsOption('x'),
  yLim: defineLimitsOption('y'),
  ...FIGURE_OPTIONS,
};

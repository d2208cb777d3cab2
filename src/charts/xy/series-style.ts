import { parseColor } from '../../colormap/colormap.js';
import { createLimitError, createOptionError } from '../../core/diagnostics.js';
import { msg, referToOption } from '../../core/message.js';
import { formatFixed } from '../../core/number-format.js';
import { throwInvalidOption } from '../../core/options.js';
import type { LegendEntry } from '../../layout/legend.js';
import { createScale, type Scale } from '../../layout/scale.js';
import { toPixels } from '../../layout/style.js';
import type { Color, Stroke } from '../../scene/scene.js';
import type { Interval } from '../../stats/intervals.js';
import type { Figure } from '../figure.js';
import { DASH_PATTERNS, getDashPattern, type SeriesOptions } from './series-options.js';

/** Of a legend entry that stands for the marks of every series. */
export const KEY_COLOR = 0x808080;
const MARKER_SHAPES = ['square', 'circle', 'triangle', 'diamond'] as const;
/** In line widths. */
const MARKER_SIZES = { square: 3.5, circle: 4, triangle: 5, diamond: 5 };
const DASH_CYCLE = Object.values(DASH_PATTERNS);
const MAX_SERIES = 40;

export function createStroke(
  { style, options }: Figure<SeriesOptions>,
  color: Color,
  pattern: readonly number[],
  widthFactor = 1,
): Stroke {
  const width = toPixels(style, (options.lineWidth as number) * widthFactor);
  return { color, width, cap: pattern.length === 0 ? 'square' : 'butt', dash: pattern.map((length) => length * width) };
}

export function getSeriesColor({ options }: Figure<SeriesOptions>, index: number): Color {
  const { colors = [] } = options;
  if (colors.length === 0) throwInvalidOption('colors', colors, 'at least one colour');
  return parseColor(colors[index % colors.length], 'colors');
}

/** @param variesDashes Whether series differ in their dash pattern by default, and not only once the colours repeat. */
export function getSeriesStroke(figure: Figure<SeriesOptions>, index: number, variesDashes = false): Stroke {
  const { lineStyles, colors = [] } = figure.options;
  const color = getSeriesColor(figure, index);
  const cycleIndex = variesDashes ? index : Math.floor(index / colors.length);
  const pattern = lineStyles
    ? getDashPattern(lineStyles[index % lineStyles.length])
    : DASH_CYCLE[cycleIndex % DASH_CYCLE.length];
  return createStroke(figure, color, pattern);
}

export function createMarker({ color, width }: Stroke, index: number): NonNullable<LegendEntry['marker']> {
  const shape = MARKER_SHAPES[index % MARKER_SHAPES.length];
  return { shape, size: MARKER_SIZES[shape] * width, fill: { color, opacity: 1 } };
}

/** Where the series have dash patterns of their own, the reference line is thin and grey, so that it differs. */
export function getReferenceStroke(figure: Figure<SeriesOptions>, index: number): Stroke {
  const pattern = index === 0 ? DASH_PATTERNS.dashed : DASH_PATTERNS.dotted;
  if (figure.options.lineStyles) return createStroke(figure, 0x999999, index === 0 ? pattern : [], 0.5);
  return createStroke(figure, figure.style.foreground, pattern);
}

export function checkSeriesCount(count: number): void {
  if (count > MAX_SERIES)
    throw createLimitError(
      `${count} series in one panel are over the limit of ${MAX_SERIES}; draw fewer groups, or their mean`,
    );
}

export function applyLimits(scale: Scale, limits: readonly [number, number] | undefined, optionName: string): Scale {
  if (!limits) return scale;
  if (limits.every((limit) => Number.isFinite(scale.transform(limit)))) return createScale(scale.kind, ...limits);
  throw createOptionError(msg`${referToOption(optionName)} must lie strictly between 0 and 1 on a probit axis`);
}

/** `0.912`, or `0.912 [0.880, 0.935]`. A result that went through JSON has null for NaN. */
export function formatEstimate(value: number | null, interval?: Interval | null): string {
  if (!Number.isFinite(value)) return '–';
  const text = formatFixed(value as number, 3);
  return interval ? `${text} [${interval.map((bound) => formatEstimate(bound)).join(', ')}]` : text;
}

export function formatConfidence({ strings }: Figure, confidence: number): string {
  return `${Number((100 * confidence).toPrecision(6))}% ${strings.interval}`;
}

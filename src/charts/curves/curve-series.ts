import { emitWarning } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { throwUnknownValue } from '../../core/options.js';
import { getDisplayNames } from '../../labels/names.js';
import type { Stroke } from '../../scene/scene.js';
import { getTint } from '../figure.js';
import { DASH_PATTERNS } from '../xy/series-options.js';
import {
  createMarker,
  createStroke,
  formatConfidence,
  formatEstimate,
  getSeriesStroke,
  KEY_COLOR,
} from '../xy/series-style.js';
import type { Annotation, Series } from '../xy/xy-plot.js';
import type { AnyCurve, CurveFigure, CurveKind, PerClassResult } from './curve-kind.js';

const MAX_NAMED_CLASSES = 10;
const BAND_OPACITY = 0.2;

function listAnnotations<Curve>(
  { options }: CurveFigure,
  { locate }: CurveKind<Curve>,
  { best, operatingPoint }: AnyCurve,
): Annotation[] {
  const annotations: Annotation[] = [];
  const isBestMarked = (options.markBest ?? options.best !== undefined) && best && Number.isFinite(best.value);
  if (locate && isBestMarked) annotations.push({ ...locate(best), text: String(best.shortThreshold), shape: 'circle' });
  if (locate && operatingPoint)
    annotations.push({ ...locate(operatingPoint), text: String(operatingPoint.shortThreshold), shape: 'diamond' });
  return annotations;
}

/**
 * The lines of one curve, after their bands. A curve of several lines has a colour for each if it is alone, and else a
 * dash pattern for each.
 * @param count The number of curves in the panel, of which this has `index`.
 */
export function createCurveSeries<Curve extends AnyCurve>(
  figure: CurveFigure,
  kind: CurveKind<Curve>,
  curve: Curve,
  name: string,
  index: number,
  count: number,
  stroke = getSeriesStroke(figure, index, kind.hasMarkers),
): Series[] {
  const lines = kind.getLines(curve, figure.strings);
  return lines.flatMap(({ summary, intervals, name: lineName, ...points }, i): Series[] => {
    const patterned = createStroke(figure, stroke.color, Object.values(DASH_PATTERNS)[lines.length - 1 - i]);
    const multilineStroke = count === 1 ? getSeriesStroke(figure, i) : patterned;
    const lineStroke = lines.length === 1 ? stroke : multilineStroke;
    const line = {
      ...points,
      text: [name || kind.getDefaultName?.(figure.strings), lineName].filter(Boolean).join(': '),
      detail: summary ? `${summary.name} = ${formatEstimate(summary.value, summary.interval)}` : '',
      stroke: lineStroke,
      marker: kind.hasMarkers ? createMarker(lineStroke, index) : undefined,
      errorBars: intervals && { intervals, stroke: createStroke(figure, lineStroke.color, [], 2 / 3) },
      annotations: i === lines.length - 1 ? listAnnotations(figure, kind, curve) : [],
    };
    const band = curve.bands?.[i];
    if (!band) return [line];
    const fill = { color: lineStroke.color, opacity: BAND_OPACITY };
    return [{ xs: band.xs, ys: band.upper, lowerYs: band.lower, fill, text: '', isBackground: true }, line];
  });
}

export function selectClasses<Curve>(
  { options }: CurveFigure,
  { classes }: PerClassResult<Curve>,
): { curve: Curve; name: string }[] {
  const labels = classes.map(({ label }) => label);
  const selected =
    options.labels?.map((label) => classes[labels.indexOf(label)] ?? throwUnknownValue('class', label, labels)) ??
    classes;
  const names = getDisplayNames(
    selected.map(({ label }) => label),
    options.names,
  );
  return selected.map((curve, i) => ({ curve, name: names[i] }));
}

/** The last line of each class and average. Many classes are drawn in grey. */
export function createPerClassSeries<Curve extends AnyCurve>(
  figure: CurveFigure,
  kind: CurveKind<Curve>,
  result: PerClassResult<Curve>,
): Series[] {
  const { options, strings } = figure;
  const classes = selectClasses(figure, result);
  const isCrowded = classes.length > MAX_NAMED_CLASSES;
  if (isCrowded)
    emitWarning(
      options,
      msg`the ${classes.length} classes are drawn in grey; select up to ${MAX_NAMED_CLASSES} with {labels} to name them`,
    );
  const grey = createStroke(figure, getTint(figure, 0.31), [], 1 / 3);
  const classSeries = classes.flatMap(({ curve, name }, i): Series[] => {
    const series = createCurveSeries(figure, kind, curve, name, i, classes.length + 1).slice(curve.bands ? -2 : -1);
    if (!isCrowded) return series;
    const text = i > 0 ? '' : strings.eachClass;
    return [{ ...series[series.length - 1], stroke: grey, text, detail: '', annotations: [], isBackground: true }];
  });
  const createAverage = (
    curve: Curve | undefined,
    name: string,
    index: number,
    color: number,
    pattern: number[],
  ): Series[] => {
    const stroke: Stroke = isCrowded
      ? getSeriesStroke(figure, index)
      : createStroke(figure, color, pattern, options.lineStyles ? 1.7 : 1);
    const series = curve ? createCurveSeries(figure, kind, curve, name, 0, 2, stroke) : [];
    return series.slice(-1).map((line) => ({ ...line, stroke }));
  };
  return [
    ...classSeries,
    ...createAverage(
      result.macro,
      strings.macro,
      0,
      options.theme === 'dark' ? 0xffffff : 0x000080,
      DASH_PATTERNS.dashdot,
    ),
    ...createAverage(result.micro, strings.micro, 1, 0xff1493, DASH_PATTERNS.dotted),
  ];
}

/** Legend entries that say what the marks, bands and error bars of `series` mean. */
export function createKeySeries(
  figure: CurveFigure,
  series: readonly Series[],
  { best, confidence }: AnyCurve,
): Series[] {
  const { strings } = figure;
  const key = { xs: [], ys: [], isAuxiliary: true };
  const keys: Series[] = [];
  const shapes = new Set(series.flatMap(({ annotations = [] }) => annotations.map(({ shape }) => shape)));
  const marker = createMarker(createStroke(figure, KEY_COLOR, [], 1.4), 0);
  if (best && shapes.has('circle')) {
    const criterion = best.by === 'youden' ? strings.youden : best.by.replace(/^f(?=\d)/, 'F').replace('=', ' ≥ ');
    keys.push({ ...key, text: `${strings.bestThreshold} (${criterion})`, marker: { ...marker, shape: 'circle' } });
  }
  if (shapes.has('diamond'))
    keys.push({ ...key, text: strings.statedThreshold, marker: { ...marker, shape: 'diamond' } });
  if (confidence === undefined) return keys;
  const hasBands = series.some(({ lowerYs }) => lowerYs);
  const paint = hasBands
    ? { fill: { color: KEY_COLOR, opacity: 1.5 * BAND_OPACITY } }
    : { errorBarStroke: createStroke(figure, KEY_COLOR, [], 2 / 3) };
  return [...keys, { ...key, ...paint, text: formatConfidence(figure, confidence) }];
}

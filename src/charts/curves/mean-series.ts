import { computeMeanAndDeviation } from '../../core/groups.js';
import type { Scale } from '../../layout/scale.js';
import { createEndDenseGrid, sampleCurve } from '../../metrics/curves/mean-curve.js';
import { DASH_PATTERNS } from '../xy/series-options.js';
import { createStroke, formatEstimate, getSeriesStroke, KEY_COLOR } from '../xy/series-style.js';
import type { Annotation, Series } from '../xy/xy-plot.js';
import { type AnyCurve, type CurveFigure, type CurveKind, type CurveLine, UNIT_SCALE } from './curve-kind.js';

const POINT_COUNT = 201;
const BAND_OPACITY = 0.25;

function averageLines(
  lines: readonly CurveLine[],
  grid: readonly number[],
): { x: number; mean: number; std: number }[] {
  const samples = lines.map((line) => sampleCurve(line, grid));
  const points = grid
    .map((x, k) => ({ x, ...computeMeanAndDeviation(samples.map((ys) => ys[k])) }))
    .filter(({ mean }) => !Number.isNaN(mean));
  // Sampling takes the top of a vertical segment, so a ROC curve would not start at the origin.
  const startsAtOrigin = lines.every(({ xs, ys }) => xs[0] === 0 && ys[0] === 0);
  return startsAtOrigin ? [{ x: 0, mean: 0, std: 0 }, ...points] : points;
}

/** The mean of the curves' points at `threshold`. A criterion may select a different threshold on each. */
function averageOperatingPoints<Curve extends AnyCurve>(
  { locate }: CurveKind<Curve>,
  curves: readonly Curve[],
): Annotation[] {
  const points = curves.flatMap(({ operatingPoint }) => operatingPoint ?? []);
  if (!locate || points.length === 0) return [];
  const [x, y] = (['x', 'y'] as const).map(
    (axis) => computeMeanAndDeviation(points.map((point) => locate(point)[axis])).mean,
  );
  const isShared = points.every(({ threshold }) => threshold === points[0].threshold);
  return [{ x, y, text: isShared ? String(points[0].shortThreshold) : '', shape: 'diamond' }];
}

/**
 * For each line of a curve: its mean over `curves`, and a band of one standard deviation.
 * @param count The number of means in the panel, of which this has `index`.
 */
export function createMeanSeries<Curve extends AnyCurve>(
  figure: CurveFigure,
  kind: CurveKind<Curve>,
  curves: readonly Curve[],
  xScale: Scale,
  name: string,
  index: number,
  count: number,
): Series[] {
  const { strings } = figure;
  const linesByCurve = curves.map((curve) => kind.getLines(curve, strings));
  const lineCount = linesByCurve[0].length;
  const [start, end] = xScale.kind === 'probit' || xScale === UNIT_SCALE ? [0, 1] : xScale.domain;
  const grid = createEndDenseGrid(POINT_COUNT).map((fraction) => start + (end - start) * fraction);
  return linesByCurve[0].flatMap(({ name: lineName, summary }, i): Series[] => {
    const lines = linesByCurve
      .map((curveLines) => curveLines[i])
      .filter((line) => Number.isFinite(line.summary?.value ?? 0));
    const points = averageLines(lines, grid);
    const xs = points.map(({ x }) => x);
    // Rates lie from 0 to 1, and net benefit below 1.
    const floor = points.some(({ mean }) => mean < 0) ? -Infinity : 0;
    const getEdge = (sign: number): number[] =>
      points.map(({ mean, std }) => Math.max(floor, Math.min(1, mean + sign * std)));
    const { mean, std } = computeMeanAndDeviation(lines.map((line) => line.summary?.value ?? Number.NaN));
    const ownStroke = getSeriesStroke(figure, count === 1 ? i : index, kind.hasMarkers);
    const stroke =
      count > 1 && lineCount > 1
        ? createStroke(figure, ownStroke.color, Object.values(DASH_PATTERNS)[lineCount - 1 - i])
        : ownStroke;
    const keyColor = count * lineCount > 1 ? KEY_COLOR : stroke.color;
    const isLast = index === count - 1 && i === lineCount - 1;
    return [
      {
        xs,
        ys: points.map((point) => point.mean),
        stroke,
        annotations: i === lineCount - 1 ? averageOperatingPoints(kind, curves) : [],
        text: [name, lineName].filter(Boolean).join(': ') || strings.mean,
        detail: summary ? `${summary.name} = ${formatEstimate(mean)} ± ${formatEstimate(std)}` : '',
      },
      {
        xs,
        ys: getEdge(1),
        lowerYs: getEdge(-1),
        fill: { color: stroke.color, opacity: BAND_OPACITY },
        text: '',
        isBackground: true,
      },
      ...(isLast
        ? [
            {
              xs: [],
              ys: [],
              fill: { color: keyColor, opacity: BAND_OPACITY },
              text: strings.deviation,
              isAuxiliary: true,
            },
          ]
        : []),
    ];
  });
}

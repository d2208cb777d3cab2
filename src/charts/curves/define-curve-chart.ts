import { createInputError, createOptionError, emitWarning } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { computeMeanAndDeviation, listGroups } from '../../core/groups.js';
import { msg, referToOption } from '../../core/message.js';
import { throwUnknownValue } from '../../core/options.js';
import { isList } from '../../core/tensor.js';
import { getDisplayNames } from '../../labels/names.js';
import type { Headings } from '../../layout/axes.js';
import { createScale, type Scale } from '../../layout/scale.js';
import type { BestThreshold } from '../../metrics/curves/best-threshold.js';
import { isScoreSource, type ScoreSource } from '../../metrics/curves/curve-input.js';
import { type CurvePoints, sampleCurve } from '../../metrics/curves/mean-curve.js';
import type { Point, Stroke } from '../../scene/scene.js';
import type { ChartDefinition } from '../chart.js';
import { listInputGroups } from '../chart-input.js';
import { type Figure, getTint, resolveHeadings } from '../figure.js';
import type { LocaleStrings } from '../locale-strings.js';
import {
  CURVE_OPTIONS,
  type CurveFigureOptions,
  type CurveInput,
  DASH_PATTERNS,
  type PerClassResult,
} from './curve-options.js';
import { createCurveScene } from './curve-scene.js';
import {
  checkSeriesCount,
  createStroke,
  formatEntry,
  formatSummary,
  getReferenceStroke,
  getSeriesStroke,
  type Series,
} from './series.js';

type CurveFigure = Figure<CurveFigureOptions>;

/** One line of a curve. */
export interface CurveLine extends CurvePoints {
  /** Set if a curve has several lines. */
  name?: string;
  /** The number that the legend gives for it. */
  summary?: { name: string; value: number };
  bestPoint?: Point;
}

/** What tells one chart of curves from another. */
export interface CurveKind<Curve> {
  /** The call that computes such a curve. */
  computedBy: string;
  compute(source: ScoreSource, options: CurveFigureOptions): Curve | PerClassResult<Curve>;
  /** A field that every such curve has as an array. */
  arrayField: keyof Curve & string;
  legendAnchor: Point;
  hasMarkers?: boolean;
  getHeadings(strings: LocaleStrings, curves: readonly Curve[]): Headings;
  getLines(curve: Curve, strings: LocaleStrings): CurveLine[];
  /** Default: linear from 0 to 1. */
  getScales?(curves: readonly Curve[]): [x: Scale, y: Scale];
  /** The line of chance, if these curves share one. */
  getReference?(curves: readonly Curve[], strings: LocaleStrings): Pick<Series, 'xs' | 'ys' | 'text'> | undefined;
  getBackground?(figure: CurveFigure, curves: readonly Curve[]): Series[];
}

/** As in scikit-learn's displays: a curve along an edge stays clear of the spine. */
export const UNIT_SCALE = createScale('linear', -0.01, 1.01);
const MAX_NAMED_CLASSES = 10;
const BAND_POINTS = 201;
const MARKER_SIZE = 3.5;

function applyLimits(scale: Scale, limits: readonly [number, number] | undefined, optionName: string): Scale {
  if (!limits) return scale;
  if (limits.every((limit) => Number.isFinite(scale.transform(limit)))) return createScale(scale.kind, ...limits);
  throw createOptionError(msg`${referToOption(optionName)} must lie strictly between 0 and 1 on a probit axis`);
}

/** Builds the series of one figure. */
class SeriesBuilder<Curve> {
  constructor(
    private readonly figure: CurveFigure,
    private readonly kind: CurveKind<Curve>,
  ) {}

  /** A curve of several lines has a colour for each if it is alone, and else a dash pattern for each. */
  createCurveSeries(
    curve: Curve,
    name: string,
    index: number,
    count: number,
    stroke = getSeriesStroke(this.figure, index),
  ): Series[] {
    const { figure, kind } = this;
    const lines = kind.getLines(curve, figure.strings);
    const best = figure.options.markBest ? (curve as { best?: BestThreshold }).best : undefined;
    return lines.map(({ bestPoint, summary, ...line }, i) => {
      const patterned = createStroke(figure, stroke.color, Object.values(DASH_PATTERNS)[lines.length - 1 - i]);
      const multilineStroke = count === 1 ? getSeriesStroke(figure, i) : patterned;
      const lineStroke = lines.length === 1 ? stroke : multilineStroke;
      const fact = summary ? `${summary.name} = ${formatSummary(summary.value)}` : '';
      return {
        ...line,
        text: formatEntry([name, line.name].filter(Boolean).join(': '), fact),
        stroke: lineStroke,
        marker: kind.hasMarkers ? this.createMarker(lineStroke) : undefined,
        annotation:
          best && bestPoint && Number.isFinite(best.value)
            ? { ...bestPoint, text: String(best.shortThreshold) }
            : undefined,
      };
    });
  }

  createPerClassSeries({ classes: allClasses, macro, micro }: PerClassResult<Curve>): Series[] {
    const { figure } = this;
    const { options, strings } = figure;
    const allLabels = allClasses.map(({ label }) => label);
    const classes =
      options.labels?.map(
        (label) => allClasses[allLabels.indexOf(label)] ?? throwUnknownValue('class', label, allLabels),
      ) ?? allClasses;
    const names = getDisplayNames(
      classes.map(({ label }) => label),
      options.names,
    );
    const isCrowded = classes.length > MAX_NAMED_CLASSES;
    if (isCrowded)
      emitWarning(
        options,
        msg`the ${classes.length} classes are drawn in grey; select up to ${MAX_NAMED_CLASSES} with {labels} to name them`,
      );
    const grey = createStroke(figure, getTint(figure, 0.31), [], 1 / 3);
    const classSeries = classes.flatMap((curve, i): Series[] => {
      const series = this.createCurveSeries(curve, names[i], i, classes.length + 1).slice(-1);
      return isCrowded
        ? [
            {
              ...series[0],
              stroke: grey,
              text: i > 0 ? '' : strings.eachClass,
              annotation: undefined,
              isBackground: true,
            },
          ]
        : series;
    });
    const isDark = options.theme === 'dark';
    const macroStroke = isCrowded
      ? getSeriesStroke(figure, 0)
      : createStroke(figure, isDark ? 0xffffff : 0x000080, DASH_PATTERNS.dashdot, options.lineStyles ? 1.7 : 1);
    const microStroke = isCrowded
      ? getSeriesStroke(figure, 1)
      : createStroke(figure, 0xff1493, DASH_PATTERNS.dotted, options.lineStyles ? 1.7 : 1);
    const createAverage = (curve: Curve | undefined, name: string, stroke: Stroke): Series[] =>
      curve
        ? this.createCurveSeries(curve, name, 0, 2, stroke)
            .slice(-1)
            .map((series) => ({ ...series, stroke }))
        : [];
    return [
      ...classSeries,
      ...createAverage(macro, strings.macro, macroStroke),
      ...createAverage(micro, strings.micro, microStroke),
    ];
  }

  /** For each line: its mean over the groups at even steps, and a band of one standard deviation. */
  createMeanSeries(curves: readonly Curve[], xScale: Scale): Series[] {
    const { figure, kind } = this;
    if (curves.length < 2) throw createOptionError(msg`{mean} needs at least two groups; give several runs`);
    const linesByCurve = curves.map((curve) => kind.getLines(curve, figure.strings));
    const [start, end] =
      xScale.kind === 'probit'
        ? [0, 1]
        : xScale.domain.map((limit) => (xScale === UNIT_SCALE ? Math.round(limit) : limit));
    const getStep = (i: number): number => i / (BAND_POINTS - 1);
    // Steps are finer toward the ends, where ROC and DET curves bend.
    const grid = Array.from(
      { length: BAND_POINTS },
      (_, i) => start + ((end - start) * (1 - Math.cos(Math.PI * getStep(i)))) / 2,
    );
    return linesByCurve[0].flatMap(({ name, summary }, i): Series[] => {
      const lines = linesByCurve
        .map((curveLines) => curveLines[i])
        .filter((line) => Number.isFinite(line.summary?.value ?? 0));
      const samples = lines.map((line) => sampleCurve(line, grid));
      const points = grid
        .map((x, k) => ({ x, ...computeMeanAndDeviation(samples.map((ys) => ys[k])) }))
        .filter(({ mean }) => !Number.isNaN(mean));
      const xs = points.map(({ x }) => x);
      const getEdge = (sign: number): number[] =>
        points.map(({ mean, std }) => Math.max(0, Math.min(1, mean + sign * std)));
      const { mean, std } = computeMeanAndDeviation(lines.map((line) => line.summary?.value ?? Number.NaN));
      const fact = summary ? `${summary.name} = ${formatSummary(mean)} ± ${formatSummary(std)}` : '';
      const stroke = getSeriesStroke(figure, i);
      const bandText = i === linesByCurve[0].length - 1 ? figure.strings.deviation : '';
      return [
        { xs, ys: points.map((point) => point.mean), stroke, text: formatEntry(name ?? figure.strings.mean, fact) },
        {
          xs,
          ys: getEdge(1),
          lowerYs: getEdge(-1),
          fill: { color: stroke.color, opacity: 0.25 },
          text: bandText,
          isBackground: true,
        },
      ];
    });
  }

  private createMarker({ color, width }: Stroke): Series['marker'] {
    return { shape: 'square', size: MARKER_SIZE * width, fill: { color, opacity: 1 } };
  }
}

export function defineCurveChart<Curve extends object>(
  kind: CurveKind<Curve>,
): ChartDefinition<CurveInput<Curve>, CurveFigureOptions> {
  const isCurve = (value: unknown): value is Curve => isList((value as Curve | undefined)?.[kind.arrayField]);
  const isPerClass = (value: unknown): value is PerClassResult<Curve> =>
    isCurve((value as PerClassResult<Curve> | undefined)?.micro) &&
    Array.isArray((value as PerClassResult<Curve>).classes);
  const isResult = (value: unknown): value is Curve | PerClassResult<Curve> => isCurve(value) || isPerClass(value);

  return {
    options: CURVE_OPTIONS,
    createScene(figure, data) {
      const { options, strings } = figure;
      const computed = listInputGroups(data, isScoreSource)?.map(
        ({ name, value }) => [name, kind.compute(value, options)] as const,
      );
      const input = computed?.[0][0] === '' ? computed[0][1] : computed ? new Map(computed) : data;
      const groups: [string, Curve | PerClassResult<Curve>][] | undefined = isResult(input)
        ? [['', input]]
        : listGroups(input, isResult);
      if (!groups)
        throw createInputError(
          `${quoteValue(input)} is not a curve; pass what ${kind.computedBy} gives, or several such results by name`,
        );
      const pooledCurves = groups.map(([, result]) => (isPerClass(result) ? result.micro : result));
      const summaryCurves = groups.map(([, result]) => (isPerClass(result) ? (result.macro ?? result.micro) : result));
      const [defaultX, defaultY] = kind.getScales?.(pooledCurves) ?? [UNIT_SCALE, UNIT_SCALE];
      const builder = new SeriesBuilder(figure, kind);
      let series: Series[];
      if (options.mean) series = builder.createMeanSeries(summaryCurves, defaultX);
      else if (isPerClass(input)) series = builder.createPerClassSeries(input);
      else {
        checkSeriesCount(groups.length);
        series = groups.flatMap(([name, result], i) => {
          const average = isPerClass(result) ? `, ${(result.macro ? strings.macro : strings.micro).toLowerCase()}` : '';
          return builder.createCurveSeries(summaryCurves[i], name + average, i, groups.length);
        });
      }
      const reference = options.chance === false ? undefined : kind.getReference?.(pooledCurves, strings);
      if (reference) series.push({ ...reference, stroke: getReferenceStroke(figure), isBackground: true });
      series.push(...(kind.getBackground?.(figure, pooledCurves) ?? []));
      const defaults = kind.getHeadings(strings, pooledCurves);
      const scales = {
        xScale: applyLimits(defaultX, options.xLim, 'xLim'),
        yScale: applyLimits(defaultY, options.yLim, 'yLim'),
      };
      return createCurveScene(
        figure,
        { headings: resolveHeadings(figure, defaults), ...scales, series, legendAnchor: kind.legendAnchor },
        defaults,
      );
    },
  };
}

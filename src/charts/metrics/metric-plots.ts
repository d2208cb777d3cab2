import { createOptionError } from '../../core/diagnostics.js';
import { formatInteger } from '../../core/format-value.js';
import { msg, referToOption } from '../../core/message.js';
import { createBandScale, createScale, type Scale } from '../../layout/scale.js';
import { getMetric } from '../../metrics/registry.js';
import { type Figure, getTint, resolveAxisLabels } from '../figure.js';
import { DASH_PATTERNS } from '../xy/series-options.js';
import {
  applyLimits,
  checkSeriesCount,
  createMarker,
  createStroke,
  formatEstimate,
  getSeriesColor,
  getSeriesStroke,
} from '../xy/series-style.js';
import type { Series, XyChart, XyPlot } from '../xy/xy-plot.js';
import type { MetricChartOptions } from './metric-options.js';
import type { MetricPoint } from './metric-points.js';

type MetricFigure = Figure<MetricChartOptions>;

/** One series in a panel: for each category, its point if it has one. */
interface SeriesPoints {
  name: string;
  /** Among the series of all panels, which decides its style. */
  index: number;
  points: (MetricPoint | undefined)[];
}

/** The fraction of a band that its bars fill. */
const BAR_FILL = 0.8;
/** The opacity of the first and the last series of bars, so that they differ in greyscale. */
const BAR_OPACITY = { first: 0.7, last: 0.15 };
/** Beyond the data, as a fraction of its range. */
const AXIS_PADDING = 0.06;
/** In ems. */
const MIN_BAR_WIDTH = 0.4;
const FOREST_ROW_HEIGHT = 1.5;
/** Past this many categories, a line has no markers, and a chart is flatter. */
const MAX_SPARSE_CATEGORIES = 30;
const ASPECTS = { forest: 0.3, sparse: 0.62, dense: 0.3 };

function createValueScale(points: readonly MetricPoint[], isBar: boolean): Scale {
  const values = points.flatMap(({ value, interval = [] }) => [value, ...interval]).filter(Number.isFinite);
  const isBounded = points.every(({ metric }) => !getMetric(metric).isUnbounded);
  const min = values.reduce((low, value) => Math.min(low, value), isBar || values.length === 0 ? 0 : Infinity);
  const max = values.reduce((high, value) => Math.max(high, value), isBar ? Number(isBounded) : min);
  const padding = AXIS_PADDING * (max - min || Math.abs(max) || 1);
  // A bar's length is its value, so its axis starts at zero.
  return isBar
    ? createScale('linear', min && min - padding, max + padding / 3)
    : createScale('linear', min - padding, max + padding);
}

/** The offset of a series from the middle of its band. */
function getDodge(position: number, count: number): number {
  return (position - (count - 1) / 2) * (BAR_FILL / count);
}

function createSeries(
  figure: MetricFigure,
  { name, index, points }: SeriesPoints,
  position: number,
  count: number,
): Series {
  const { kind = 'bar' } = figure.options;
  const values = points.map((point) => point?.value ?? Number.NaN);
  const positions = points.map((_, category) => category + (kind === 'line' ? 0 : getDodge(position, count)));
  const color = getSeriesColor(figure, index);
  const intervals = points.map((point) => point?.interval);
  const text = count > 1 ? name : '';
  if (kind === 'bar') {
    const opacity =
      BAR_OPACITY.first + (BAR_OPACITY.last - BAR_OPACITY.first) * (count > 1 ? position / (count - 1) : 0.2);
    const errorBars = { intervals, stroke: createStroke(figure, figure.style.foreground, [], 2 / 3) };
    return {
      text,
      xs: positions,
      ys: values,
      barWidth: BAR_FILL / count,
      fill: { color, opacity: Number(opacity.toFixed(2)) },
      stroke: createStroke(figure, color, [], 0.5),
      errorBars,
    };
  }
  const stroke = getSeriesStroke(figure, index, true);
  const marker = createMarker(stroke, index);
  if (kind === 'forest')
    return {
      text,
      xs: values,
      ys: positions,
      marker,
      errorBars: { intervals, stroke: createStroke(figure, color, []) },
    };
  if (points.length <= MAX_SPARSE_CATEGORIES)
    return {
      text,
      xs: positions,
      ys: values,
      stroke,
      marker,
      errorBars: { intervals, stroke: createStroke(figure, color, [], 2 / 3) },
    };
  return {
    text,
    xs: positions,
    ys: values,
    stroke,
    errorBars: { intervals, stroke: createStroke(figure, color, [], 1 / 3) },
  };
}

/** A dotted line through the overall value of a forest plot of one series. */
function createOverallLine(figure: MetricFigure, [{ points }, ...others]: readonly SeriesPoints[]): Series[] {
  const overall = points.find((point) => point?.isOverall);
  if (!overall || others.length > 0) return [];
  const stroke = createStroke(figure, getTint(figure, 0.5), DASH_PATTERNS.dotted, 2 / 3);
  return [
    { text: '', xs: [overall.value, overall.value], ys: [-0.5, points.length - 0.5], stroke, isBackground: true },
  ];
}

function formatCount({ sampleCount }: MetricPoint): string {
  return `n = ${formatInteger(Math.round(sampleCount))}`;
}

/** The panels of points that have the same categories. */
export function createMetricPlots(figure: MetricFigure, points: readonly MetricPoint[], title: string): XyChart {
  const { options, strings } = figure;
  const isForest = options.kind === 'forest';
  const [valueLimits, categoryLimits] = isForest ? (['xLim', 'yLim'] as const) : (['yLim', 'xLim'] as const);
  if (options[categoryLimits])
    throw createOptionError(
      msg`${referToOption(categoryLimits)} does not apply to the axis of categories; the values have ${referToOption(valueLimits)}`,
    );
  const categories = [...Map.groupBy(points, ({ categoryKey }) => categoryKey).values()].sort(
    (a, b) => Number(a[0].isOverall) - Number(b[0].isOverall),
  );
  const categoryIndices = new Map(categories.map(([{ categoryKey }], index) => [categoryKey, index]));
  const hasSharedCounts = categories.every((members) =>
    members.every(({ sampleCount }) => sampleCount === members[0].sampleCount),
  );
  const seriesNames = [...new Set(points.map(({ series }) => series))];
  checkSeriesCount(seriesNames.length);
  const panels = Map.groupBy(points, ({ panel }) => panel);

  const plots = [...panels.values()].map((members): XyPlot => {
    const seriesList = [...Map.groupBy(members, ({ series }) => series)].map(([name, own]): SeriesPoints => {
      const byCategory = new Map(own.map((point) => [categoryIndices.get(point.categoryKey), point]));
      return { name, index: seriesNames.indexOf(name), points: categories.map((_, index) => byCategory.get(index)) };
    });
    const series = seriesList.map((own, position) => createSeries(figure, own, position, seriesList.length));
    const headings = new Set(members.map(({ heading }) => heading));
    const valueLabel = headings.size === 1 ? members[0].heading : strings.value;
    const valueScale = applyLimits(
      createValueScale(members, (options.kind ?? 'bar') === 'bar'),
      options[valueLimits],
      valueLimits,
    );
    const bandScale = createBandScale(categories.length, isForest);
    if (!isForest)
      return {
        ...resolveAxisLabels(figure, { xLabel: '', yLabel: valueLabel }),
        title,
        xScale: bandScale,
        yScale: valueScale,
        series,
        legendAnchor: { x: 1, y: 0 },
      };
    const formatRow = (point: MetricPoint): string =>
      [formatEstimate(point.value, point.interval), ...(hasSharedCounts ? [] : [formatCount(point)])].join(', ');
    return {
      ...resolveAxisLabels(figure, { xLabel: valueLabel, yLabel: '' }),
      title,
      xScale: valueScale,
      yScale: bandScale,
      series: [...createOverallLine(figure, seriesList), ...series],
      legendAnchor: { x: 0, y: 0 },
      rowTexts: seriesList.flatMap((own, i) =>
        own.points.flatMap((point, row) => (point ? { position: series[i].ys[row], text: formatRow(point) } : [])),
      ),
    };
  });
  const seriesCount = Math.max(
    ...[...panels.values()].map((members) => new Set(members.map(({ series }) => series)).size),
  );
  const flatAspect = categories.length > MAX_SPARSE_CATEGORIES ? ASPECTS.dense : ASPECTS.sparse;
  const bandSizes = { bar: MIN_BAR_WIDTH * seriesCount, line: 0, forest: FOREST_ROW_HEIGHT * seriesCount };
  return {
    plots,
    aspect: isForest ? ASPECTS.forest : flatAspect,
    categories: {
      axis: isForest ? 'y' : 'x',
      names: categories.map(([point]) =>
        isForest && hasSharedCounts ? `${point.category} (${formatCount(point)})` : point.category,
      ),
      minBandSize: bandSizes[options.kind ?? 'bar'],
    },
  };
}

import { createInputError, createOptionError, emitWarning } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import type { ChartDefinition } from '../chart.js';
import type { GroupedInput } from '../chart-input.js';
import type { Figure } from '../figure.js';
import { createStroke, formatConfidence, formatEstimate } from '../xy/series-style.js';
import { createXyPanels } from '../xy/xy-panels.js';
import type { XyChart } from '../xy/xy-plot.js';
import { METRIC_CHART_OPTIONS, type MetricChartOptions } from './metric-options.js';
import { createMetricPlots } from './metric-plots.js';
import { listMetricPoints, type MetricPoint } from './metric-points.js';
import { listReportGroups, type ReportGroups, type ReportSource } from './report-groups.js';

const MAX_DESCRIBED_POINTS = 60;

/** What the error bars mean. Intervals of different levels cannot share one figure. */
function describeIntervals(figure: Figure<MetricChartOptions>, { groups }: ReportGroups): string {
  const { options, strings } = figure;
  if (options.mean && options.confidence !== undefined)
    emitWarning(options, msg`{confidence} is not applied with {mean}, which draws a standard deviation`);
  if (options.mean) return strings.deviation;
  const expected = options.confidence ?? groups.find(({ value }) => value.confidence !== undefined)?.value.confidence;
  if (expected === undefined) return '';
  const mismatch = groups.find(({ value }) => (value.confidence ?? (options.confidence ? 0 : expected)) !== expected);
  if (!mismatch) return formatConfidence(figure, expected);
  const subject = mismatch.name ? `the report ${quoteValue(mismatch.name)}` : 'the report';
  throw createOptionError(
    msg`${subject} has no intervals at the level ${expected}; compute it with {confidence} ${expected}`,
  );
}

/** A forest plot names its intervals on the axis, and other charts in the legend. */
function addIntervalKey(figure: Figure<MetricChartOptions>, chart: XyChart, text: string): XyChart {
  const { options, style } = figure;
  const key = {
    xs: [],
    ys: [],
    text,
    isAuxiliary: true,
    errorBarStroke: createStroke(figure, style.foreground, [], 2 / 3),
  };
  const plots = chart.plots.map((plot) => {
    if (!plot.series.some(({ errorBars }) => errorBars?.intervals.some(Boolean))) return plot;
    if (options.kind !== 'forest') return { ...plot, series: [...plot.series, key] };
    return { ...plot, xLabel: options.xLabel ?? `${plot.xLabel} [${text}]` };
  });
  return { ...chart, plots };
}

function describePoints(points: readonly MetricPoint[]): string {
  const texts = points
    .slice(0, MAX_DESCRIBED_POINTS)
    .map(
      ({ heading, series, category, value, interval }) =>
        `${[...new Set([heading, series, category])].filter(Boolean).join(', ')}: ${formatEstimate(value, interval)}`,
    );
  return `${texts.join('; ')}${points.length > texts.length ? '; …' : '.'}`;
}

export const METRIC_CHART: ChartDefinition<GroupedInput<ReportSource>, MetricChartOptions> = {
  options: METRIC_CHART_OPTIONS,
  input: { kind: 'reports' },
  command: {
    description: 'Draw metrics by class or group: bars, a forest plot or a line',
    examples: [
      'predictions.csv -o classes.png --metrics precision,recall',
      'predictions.csv -o sites.pdf --by site --kind forest --metrics accuracy',
      'reports/*.json -o history.svg --kind line --metrics macro.f1',
    ],
  },
  createPanels(figure, input) {
    const { options, strings } = figure;
    const reportGroups = listReportGroups(input, options.kind === 'line');
    if (!reportGroups)
      throw createInputError(
        `${quoteValue(input)} is not a report; pass what classificationReport or evaluateRuns gives, or several such results by name`,
      );
    const intervalText = describeIntervals(figure, reportGroups);
    const points = listMetricPoints(figure, reportGroups);
    const sections = Map.groupBy(points, ({ section }) => section);
    const groups = [...sections].map(([section, members]) => {
      const title = section === 'classes' ? strings.byClass : strings.overall;
      const chart = createMetricPlots(figure, members, sections.size > 1 ? title : '');
      return createXyPanels(figure, addIntervalKey(figure, chart, intervalText));
    });
    return { groups, name: strings.metrics, title: '', description: describePoints(points) };
  },
};

import type { FigureOptions } from '../charts/figure-options.js';
import type { OptionSchema } from '../core/options.js';
import { pickOptions } from '../core/options.js';
import type { Source } from '../io/source.js';
import { loadEngines } from '../text/engines.js';
import type { AnyChart } from './chart-registry.js';
import type { InputOptions } from './input-options.js';
import { renderChart } from './render-chart.js';

/** The options of reading and of drawing, together. */
export type ChartFileOptions = InputOptions & Omit<FigureOptions, 'names'>;

/** How one kind of chart input is read from files. */
export interface ChartReader {
  /** The options of reading. Where a chart has one of the same name, this rule applies. */
  getOptions(chart: AnyChart): OptionSchema;
  /** The chart's data, and the values that replace options which depend on the classes, such as `names`. */
  read(
    chart: AnyChart,
    files: readonly Source[],
    options: ChartFileOptions,
  ): Promise<{ data: unknown; resolved: object }>;
}

export async function loadChartReader({ input }: AnyChart): Promise<ChartReader> {
  if (input.kind === 'grids') return (await import('./chart-readers/grids.js')).GRID_READER;
  if (input.kind === 'reports') return (await import('./chart-readers/reports.js')).REPORT_READER;
  return (await import('./chart-readers/runs.js')).RUN_READER;
}

/** A chart's data from files, with the options that concern the chart. */
export async function readChartFiles(
  chart: AnyChart,
  files: readonly Source[],
  options: ChartFileOptions,
): Promise<{ data: unknown; options: FigureOptions }> {
  // The text engines load while the files are read. The render reports any failure.
  loadEngines().catch(() => {});
  const { data, resolved } = await (await loadChartReader(chart)).read(chart, files, options);
  return { data, options: pickOptions<FigureOptions>({ ...options, ...resolved }, chart.options) };
}

/** All that a chart's command does, but for writing the file. */
export async function renderChartFiles(
  chart: AnyChart,
  files: readonly Source[],
  options: ChartFileOptions,
): Promise<Buffer> {
  const prepared = await readChartFiles(chart, files, options);
  return renderChart(chart, prepared.data, prepared.options);
}

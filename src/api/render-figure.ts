import type { ChartDefinition } from '../charts/chart.js';
import { checkPanelCount } from '../charts/figure.js';
import {
  FIGURE_OPTIONS,
  type FigureOptions,
  PAGE_OPTION_NAMES,
  type PageOptionName,
} from '../charts/figure-options.js';
import { createOptionError } from '../core/diagnostics.js';
import { msg, referToOption } from '../core/message.js';
import {
  checkChoice,
  type OptionSchema,
  omitOptions,
  pickOptions,
  throwInvalidOption,
  validateOptions,
} from '../core/options.js';
import { isSource, type Source } from '../io/source.js';
import type { ReportOptions } from '../metrics/report/report-types.js';
import { loadChartReader, readChartFiles } from './chart-files.js';
import { type AnyChart, type CHART_LOADERS, CHART_NAMES, type ChartName, loadChart } from './chart-registry.js';
import type { InputOptions } from './input-options.js';
import { type ChartRequest, renderCharts, withPanelContext } from './render-chart.js';

type PanelOf<Name extends ChartName> =
  Awaited<ReturnType<(typeof CHART_LOADERS)[Name]>> extends ChartDefinition<infer Data, infer Options>
    ? { chart: Name } & (
        | ({ data: Data; files?: undefined } & Omit<Options, PageOptionName>)
        | ({ files: Source | readonly Source[]; data?: undefined } & InputOptions &
            Omit<Options, PageOptionName | keyof InputOptions> &
            Pick<ReportOptions, 'beta' | 'seed' | 'zeroDivision'>)
      )
    : never;

/** A chart by its command's name, with the `data` of its render call or the `files` of its command, and its options. */
export type FigurePanel = { [Name in ChartName]: PanelOf<Name> }[ChartName];

/** The content of a figure file. */
export interface FigureSpec extends FigureOptions {
  panels: readonly FigurePanel[];
}

/** Options of the whole figure that are also defaults for its panels. */
const INHERITED_OPTIONS = omitOptions(FIGURE_OPTIONS, ['title', 'columns']);

/** The options that a panel of this chart takes besides `chart`, `data` and `files`. */
export async function loadPanelOptions(chart: AnyChart, hasFiles: boolean): Promise<OptionSchema> {
  const readerOptions = hasFiles ? (await loadChartReader(chart)).getOptions(chart) : {};
  return omitOptions({ ...chart.options, ...readerOptions }, PAGE_OPTION_NAMES);
}

export function checkPanels(panels: unknown): asserts panels is readonly FigurePanel[] {
  const isValid =
    Array.isArray(panels) && panels.length > 0 && panels.every((panel) => typeof panel === 'object' && panel !== null);
  if (!isValid) throwInvalidOption('"panels"', panels, 'a non-empty array of objects such as { chart, files }');
  checkPanelCount(panels.length);
}

export function loadPanelChart({ chart }: { chart?: unknown }): Promise<AnyChart> {
  return loadChart(checkChoice('chart', chart, CHART_NAMES));
}

async function preparePanel(panel: FigurePanel, figureOptions: FigureOptions): Promise<ChartRequest> {
  const { chart: _, data, files, ...ownOptions } = panel;
  const chart = await loadPanelChart(panel);
  if ((data === undefined) === (files === undefined))
    throw createOptionError('a panel needs either "data" or "files"; give exactly one of them');
  const pageOption = PAGE_OPTION_NAMES.find((name) => (ownOptions as FigureOptions)[name] !== undefined);
  if (pageOption)
    throw createOptionError(msg`${referToOption(pageOption)} applies to the whole figure; move it out of the panel`);
  const schema = await loadPanelOptions(chart, files !== undefined);
  validateOptions(ownOptions, schema, PAGE_OPTION_NAMES);
  const options = {
    ...pickOptions<FigureOptions>(figureOptions, INHERITED_OPTIONS as never),
    ...pickOptions<FigureOptions>(ownOptions, schema as never),
  };
  if (files === undefined) return { chart, data, options };
  const sources = [files].flat();
  if (!sources.every(isSource)) throwInvalidOption('"files"', files, 'a path or an array of paths');
  return { chart, ...(await readChartFiles(chart, sources as Source[], options)) };
}

/**
 * Draws any charts as the panels of one figure, with aligned frames, letters, and a shared legend or colorbar where
 * the panels agree.
 * @param spec `panels`, each `{ chart, data, …options }` or `{ chart, files, …options }`. Figure options may stand beside it.
 * @param options Figure options, which override those of `spec`.
 * @returns The bytes of the image file.
 * @throws ConfmatError for an invalid panel or option, unreadable input, or a size that cannot hold the figure.
 * @example
 * const run = await readPredictions('scores.csv', { positive: 'malignant', threshold: 0.5 });
 * const panels = [{ chart: 'plot', data: run }, { chart: 'roc', data: run, confidence: 0.95 }];
 * const pdf = await renderFigure({ panels }, { theme: 'paper', width: '180mm', format: 'pdf' });
 */
export async function renderFigure(spec: FigureSpec, options: FigureOptions = {}): Promise<Buffer<ArrayBuffer>> {
  validateOptions(spec, FIGURE_OPTIONS, ['panels', '$schema']);
  validateOptions(options, FIGURE_OPTIONS);
  checkPanels(spec.panels);
  const figureOptions = {
    ...pickOptions<FigureOptions>(spec, FIGURE_OPTIONS),
    ...pickOptions<FigureOptions>(options, FIGURE_OPTIONS),
  };
  const requests: ChartRequest[] = [];
  for (const [index, panel] of [...spec.panels].entries())
    requests.push(await withPanelContext(index, () => preparePanel(panel, figureOptions)));
  return renderCharts(requests, figureOptions);
}

import type { ChartContent, ChartDefinition } from '../charts/chart.js';
import { composeChart, composeFigure, type TitledChart } from '../charts/compose-figure.js';
import { applyTheme, createFigure } from '../charts/figure.js';
import type { FigureOptions } from '../charts/figure-options.js';
import { ConfmatError, createOptionError } from '../core/diagnostics.js';
import { msg } from '../core/message.js';
import { validateOptions } from '../core/options.js';
import { runStepsAsync } from '../core/steps.js';
import { isList } from '../core/tensor.js';
import { runQueued } from '../render/queue.js';
import { renderScene } from '../render/render-scene.js';
import type { Scene } from '../scene/scene.js';
import { loadFonts } from '../text/font-stack.js';
import type { AnyChart } from './chart-registry.js';

/** The caller may change its arrays and objects for the next figure while this one is queued. */
function copyShallowly<Value>(value: Value): Value {
  if (value instanceof Map) return new Map(value) as Value;
  if (isList(value)) return Array.from(value) as Value;
  const isPlainObject =
    typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
  return isPlainObject ? { ...value } : value;
}

/** One chart of a figure, with validated options that include those of the figure. */
export interface ChartRequest {
  chart: AnyChart;
  data: unknown;
  options: FigureOptions;
}

/** Runs `action`, and adds the panel's index to its error. */
export async function withPanelContext<Result>(index: number, action: () => Promise<Result>): Promise<Result> {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof ConfmatError)) throw error;
    throw new ConfmatError(error.code, msg`panels[${index}]: ${error.text}`, {
      cause: error.cause,
      location: error.location,
    });
  }
}

function copyOptions(options: FigureOptions): FigureOptions {
  return Object.fromEntries(Object.entries(options).map(([name, value]) => [name, copyShallowly(value)]));
}

/** MathJax interrupts the layout when a formula needs a part of its font that is not loaded yet. */
async function retryAfterFontLoads(compose: () => Scene): Promise<Scene> {
  for (;;) {
    try {
      return compose();
    } catch (error) {
      const { retry } = error as { retry?: Promise<unknown> };
      if (!retry) throw error;
      await retry;
    }
  }
}

/** @param figureOptions Undefined for one chart that is the whole figure. */
export async function createFigureScene(
  requests: readonly ChartRequest[],
  figureOptions?: FigureOptions,
): Promise<Scene> {
  const options = applyTheme(figureOptions ?? requests[0].options);
  const typesetter = options.math ? await (await import('../text/math.js')).loadTypesetter() : undefined;
  const figure = createFigure(
    options,
    await loadFonts(options.fonts ?? [], options.fontFamily ?? 'dejavu', typesetter),
  );
  const charts: TitledChart[] = [];
  for (const [index, { chart, data, options: chartOptions }] of requests.entries()) {
    const themed = figureOptions ? applyTheme(chartOptions) : options;
    const createContent = async (): Promise<ChartContent> => {
      const result = chart.createPanels({ ...figure, options: themed }, data);
      return 'groups' in result ? result : runStepsAsync(result, options);
    };
    charts.push({
      content: await (figureOptions ? withPanelContext(index, createContent) : createContent()),
      title: themed.title,
    });
  }
  return retryAfterFontLoads(() =>
    figureOptions ? composeFigure(figure, charts, options.title ?? '') : composeChart(figure, charts[0].content),
  );
}

/** Joins charts to a back end. */
export async function renderCharts(
  requests: readonly ChartRequest[],
  figureOptions?: FigureOptions,
): Promise<Buffer<ArrayBuffer>> {
  const { format = 'png', signal, transparent } = figureOptions ?? requests[0].options;
  if (format === 'jpeg' && transparent)
    throw createOptionError(msg`jpeg has no transparency; leave {transparent} out, or use png or webp`);
  const copies = requests.map(({ chart, data, options }) => ({
    chart,
    data: copyShallowly(data),
    options: copyOptions(options),
  }));
  const figureCopy = figureOptions && copyOptions(figureOptions);
  const render = async (): Promise<Buffer> => renderScene(await createFigureScene(copies, figureCopy), format, signal);
  return runQueued(render, signal) as Promise<Buffer<ArrayBuffer>>;
}

/** Validates the options, and draws one chart as a whole figure. */
export async function renderChart<Data, Options extends FigureOptions>(
  chart: ChartDefinition<Data, Options>,
  data: Data,
  options: Options,
): Promise<Buffer<ArrayBuffer>> {
  validateOptions(options, chart.options);
  return renderCharts([{ chart: chart as unknown as AnyChart, data, options }]);
}

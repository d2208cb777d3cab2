import type { ChartDefinition } from '../charts/chart.js';
import { applyTheme, createFigure } from '../charts/figure.js';
import type { FigureOptions } from '../charts/figure-options.js';
import { createOptionError } from '../core/diagnostics.js';
import { msg } from '../core/message.js';
import { validateOptions } from '../core/options.js';
import { isList } from '../core/tensor.js';
import { runQueued } from '../render/queue.js';
import { renderScene } from '../render/render-scene.js';
import type { Scene } from '../scene/scene.js';
import { loadFonts } from '../text/font-stack.js';

/** The caller may change its arrays and objects for the next figure while this one is queued. */
function copyShallowly<Value>(value: Value): Value {
  if (value instanceof Map) return new Map(value) as Value;
  if (isList(value)) return Array.from(value) as Value;
  const isPlainObject =
    typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
  return isPlainObject ? { ...value } : value;
}

export async function createChartScene<Data, Options extends FigureOptions>(
  chart: ChartDefinition<Data, Options>,
  data: Data,
  options: Options,
): Promise<Scene> {
  const themed = applyTheme(options);
  const fonts = await loadFonts(themed.fonts ?? [], themed.fontFamily ?? 'dejavu');
  return chart.createScene(createFigure(themed, fonts), data);
}

/** Validates the options, and joins a chart to a back end. */
export async function renderChart<Data, Options extends FigureOptions>(
  chart: ChartDefinition<Data, Options>,
  data: Data,
  options: Options,
): Promise<Buffer<ArrayBuffer>> {
  validateOptions(options, chart.options);
  const { format = 'png', signal } = options;
  if (format === 'jpeg' && options.transparent)
    throw createOptionError(msg`jpeg has no transparency; leave {transparent} out, or use png or webp`);
  const optionsCopy = Object.fromEntries(
    Object.entries(options).map(([name, value]) => [name, copyShallowly(value)]),
  ) as Options;
  const dataCopy = copyShallowly(data);
  const render = async (): Promise<Buffer> =>
    renderScene(await createChartScene(chart, dataCopy, optionsCopy), format, signal);
  return runQueued(render, signal) as Promise<Buffer<ArrayBuffer>>;
}

import { readFile } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { COLUMN_OPTIONS } from '../../api/input-options.js';
import { withPanelContext } from '../../api/render-chart.js';
import {
  checkPanels,
  type FigurePanel,
  type FigureSpec,
  loadPanelChart,
  loadPanelOptions,
  renderFigure,
} from '../../api/render-figure.js';
import { FIGURE_OPTIONS, type FigureOptions } from '../../charts/figure-options.js';
import { addErrorLocation, createInputError } from '../../core/diagnostics.js';
import { createFileError } from '../../core/file-error.js';
import { omitOptions, pickOptions, validateOptions } from '../../core/options.js';
import type { CommandDefinition } from '../command.js';
import { restoreTexEscapes, toFlagSchema } from '../figure-flags.js';
import { defineFigureOutputOptions, type FigureFlags, writeFigure } from '../figure-output.js';
import { listInputPaths } from '../inputs.js';
import { isFileName } from '../label-files.js';
import { TERMINAL_HANDLERS } from '../messages.js';

type Settings = Record<string, unknown>;

/** Options whose values are paths. */
const PATH_OPTIONS = ['files', 'trueFile', 'thresholdFrom', 'fonts'];
/** Options whose values may be the path of a list. */
const LIST_OPTIONS = ['names', 'blocks', 'labelMap'];

async function readSpec(path: string): Promise<Settings> {
  const bytes = await readFile(path).catch((cause) => Promise.reject(createFileError('read', path, cause)));
  try {
    return { ...JSON.parse(new TextDecoder().decode(bytes)) };
  } catch (cause) {
    throw createInputError(
      `the figure file is not valid JSON (${(cause as Error).message}); correct it, and save it as UTF-8`,
      { file: path },
    );
  }
}

/** Paths in a figure file are relative to its directory. */
function resolvePaths(settings: Settings, directory: string): Settings {
  const resolve = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(resolve);
    return typeof value !== 'string' || isAbsolute(value) ? value : join(directory, value);
  };
  const hasNoTable = Array.isArray(settings.files) && settings.files.length === 0;
  const isPath = (name: string, value: unknown): boolean =>
    PATH_OPTIONS.includes(name) ||
    (hasNoTable && COLUMN_OPTIONS.some((option) => option === name)) ||
    (LIST_OPTIONS.includes(name) && typeof value === 'string' && isFileName(resolve(value) as string));
  return Object.fromEntries(
    Object.entries(settings).map(([name, value]) => [name, isPath(name, value) ? resolve(value) : value]),
  );
}

/** A panel whose lists are loaded from their files, as flags are, and every path that it reads. */
async function loadPanel(panel: Settings): Promise<{ panel: Settings; paths: string[] }> {
  const schema = toFlagSchema(await loadPanelOptions(await loadPanelChart(panel), panel.files !== undefined));
  const loaded = { ...panel };
  const optionFiles: unknown[] = [];
  for (const [name, value] of Object.entries(pickOptions<Settings>(panel, schema))) {
    schema[name].validate(value, name);
    loaded[name] = (await schema[name].load?.(value as never, panel as never)) ?? value;
    if (loaded[name] !== value) optionFiles.push(value);
  }
  const files = [panel.files ?? []].flat() as string[];
  return { panel: loaded, paths: listInputPaths(files, { ...panel, optionFiles: optionFiles.flat() as string[] }) };
}

async function runFigure([path]: string[], parsedFlags: FigureFlags): Promise<void> {
  const { panels, names, ...stated } = resolvePaths(await readSpec(path), dirname(path));
  const loaded: Awaited<ReturnType<typeof loadPanel>>[] = [];
  try {
    checkPanels(panels);
    validateOptions(stated, FIGURE_OPTIONS, ['$schema']);
    for (const [index, panel] of panels.entries())
      loaded.push(
        await withPanelContext(index, () => loadPanel({ names, ...resolvePaths(panel as Settings, dirname(path)) })),
      );
  } catch (error) {
    throw addErrorLocation(error, { file: path });
  }
  const { math, format, fonts } = stated as FigureOptions;
  const optionFiles = [...(parsedFlags.optionFiles ?? []), ...loaded.flatMap(({ paths }) => paths)];
  const flags = restoreTexEscapes({ math, format, fonts, ...parsedFlags, optionFiles });
  const spec: FigureSpec = { ...stated, panels: loaded.map(({ panel }) => panel as FigurePanel) };
  await writeFigure([path], flags, 'figure', (outputFormat) =>
    renderFigure(spec, {
      ...pickOptions<FigureOptions>(flags, FIGURE_OPTIONS),
      ...TERMINAL_HANDLERS,
      format: outputFormat,
    }),
  );
}

export const COMMANDS: readonly CommandDefinition<FigureFlags>[] = [
  {
    name: 'figure',
    description: 'Draw several charts as the panels of one figure',
    arguments: {
      '<file>': 'JSON with "panels", each { "chart", "files", …options }, and beside it the options of the figure',
    },
    options: { Output: defineFigureOutputOptions('figure'), Figure: omitOptions(FIGURE_OPTIONS, ['names']) },
    examples: [
      'confmat figure figure.json -o figure.pdf',
      'confmat figure figure.json -o slide.png --theme dark --columns 2',
    ],
    run: runFigure,
  },
];

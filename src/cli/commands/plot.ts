import { join } from 'node:path';
import { HEATMAP_OPTIONS, type HeatmapOptions } from '../../charts/heatmap/heatmap-options.js';
import { MATRIX_CHART } from '../../charts/matrix/matrix-chart.js';
import { MATRIX_OPTIONS, type MatrixOptions } from '../../charts/matrix/matrix-options.js';
import { createOptionError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { defineStringOption } from '../../core/option-rules.js';
import { pickOptions } from '../../core/options.js';
import { matchClasses } from '../../metrics/match-classes.js';
import { getDisplayNames } from '../../metrics/names.js';
import { FORMATS, type Format } from '../../render/formats.js';
import { renderChart } from '../../render-chart.js';
import { defineBlocksOption, loadClassNames } from '../class-names.js';
import type { CommandDefinition } from '../command.js';
import {
  checkMeanOfOneModel,
  defineFigureOutputOptions,
  type FigureFlags,
  saveFigure,
  writeFigure,
} from '../figure-output.js';
import { FILES_HELP, INPUT_OPTIONS } from '../input-options.js';
import { createWarningHandler, printWarning, reportError, writeStderr } from '../messages.js';
import { checkOutputsAreNotInputs } from '../output.js';
import { listInputPaths, readRuns } from '../read-runs.js';
import { createRunNames } from '../run-names.js';

type Flags = FigureFlags & { outDir?: string; blocks?: string };
type RenderFiles = (files: readonly string[], overrides: MatrixOptions) => Promise<Buffer>;

/** An invalid file does not stop the others. */
async function plotEachFile(
  files: readonly string[],
  flags: Flags,
  directory: string,
  render: RenderFiles,
): Promise<void> {
  const format: Format = flags.format ?? FORMATS[0];
  const paths = createRunNames(files, '-').map((name) => join(directory, `${name}.${format}`));
  checkOutputsAreNotInputs(paths, [...listInputPaths(files, flags), ...(flags.fonts ?? [])]);
  let failureCount = 0;
  for (const [i, file] of files.entries()) {
    try {
      const warnings: string[] = [];
      const onWarning = createWarningHandler((message) => warnings.push(message));
      await saveFigure(paths[i], await render([file], { format, onWarning }), flags);
      writeStderr(`[${i + 1}/${files.length}] ${file} -> ${paths[i]}`);
      for (const warning of warnings) printWarning(warning);
    } catch (error) {
      reportError(error, file);
      failureCount++;
    }
  }
  if (failureCount > 0) writeStderr(`${failureCount} of ${files.length} files could not be drawn`);
}

/** A 2 × 2 panel for each label. */
async function renderLabelMatrices(files: readonly string[], flags: Flags, options: MatrixOptions): Promise<Buffer> {
  const [{ readMultilabelRuns }, { computeMultilabelMatrices }] = await Promise.all([
    import('../read-multilabel-runs.js'),
    import('../../metrics/multilabel/matrices.js'),
  ]);
  if (flags.mean) throw createOptionError(msg`{mean} would average over the labels of {multilabel} data; leave it out`);
  const { groups, isGrouped } = await readMultilabelRuns(files, flags);
  const classNames = await loadClassNames(flags);
  const panels = [...groups].flatMap(([group, run]) => {
    const names = getDisplayNames(run.labels, classNames.getNames(run.labels));
    return [...computeMultilabelMatrices(run).values()].map(
      (matrix, i) => [isGrouped ? `${group}/${names[i]}` : names[i], matrix] as const,
    );
  });
  return renderChart(MATRIX_CHART, new Map(panels), {
    ...options,
    names: options.locale === 'zh' ? ['否', '是'] : ['no', 'yes'],
  });
}

async function runPlot(files: string[], flags: Flags): Promise<void> {
  const options = { ...pickOptions<MatrixOptions>(flags, MATRIX_OPTIONS), onWarning: printWarning };
  const classNames = await loadClassNames(flags);
  const render: RenderFiles = async (inputs, overrides) => {
    if (flags.multilabel) return renderLabelMatrices(inputs, flags, { ...options, ...overrides });
    const runs = await readRuns(inputs, flags);
    checkMeanOfOneModel(runs, flags);
    const { groups, isGrouped } = runs;
    const matrices = new Map(groups.entries().map(([name, { matrix }]) => [name, matrix]));
    const { labels } = matchClasses([...matrices.values()]);
    const [positive] = classNames.resolveNames([flags.positive ?? []].flat(), labels);
    const data = isGrouped ? matrices : [...matrices.values()][0];
    return renderChart(MATRIX_CHART, data, { ...options, positive, names: classNames.getNames(labels), ...overrides });
  };
  if (flags.outDir === undefined) return writeFigure(files, flags, 'matrix', (format) => render(files, { format }));
  if (flags.output !== undefined || flags.merge || files.length === 0) {
    throw createOptionError(msg`{outDir} is for a figure a file; drop it, or name the files and drop -o and {merge}`);
  }
  return plotEachFile(files, flags, flags.outDir, render);
}

async function runHeatmap(files: string[], flags: Flags): Promise<void> {
  const [{ readHeatmap }, { HEATMAP_CHART }] = await Promise.all([
    import('../../dataset/read-heatmap.js'),
    import('../../charts/heatmap/heatmap-chart.js'),
  ]);
  await writeFigure(files, flags, 'heatmap', async (format) => {
    const names = flags.runNames ?? createRunNames(files, '/');
    if (new Set(names).size !== files.length)
      throw createOptionError(msg`{runNames} must be ${files.length} different names; give one for each file`);
    const { encoding, sheet } = flags;
    const tables = await Promise.all(
      files.map((path) => readHeatmap(path === '-' ? process.stdin : path, { encoding, sheet })),
    );
    const data = tables.length > 1 ? new Map(tables.map((table, i) => [names[i], table])) : tables[0];
    return renderChart(HEATMAP_CHART, data, {
      ...pickOptions<HeatmapOptions>(flags, HEATMAP_OPTIONS),
      format,
      onWarning: printWarning,
    });
  });
}

const { encoding, sheet, runNames } = INPUT_OPTIONS;

export const COMMANDS: readonly CommandDefinition<Flags>[] = [
  {
    name: 'plot',
    description: 'Draw a confusion matrix, or a panel for each group',
    arguments: { '[files...]': FILES_HELP },
    options: {
      Output: {
        ...defineFigureOutputOptions('matrix'),
        outDir: defineStringOption('draw each file into this directory', 'directory'),
      },
      Input: INPUT_OPTIONS,
      Figure: { ...MATRIX_OPTIONS, blocks: defineBlocksOption() },
    },
    examples: [
      'confmat plot predictions.csv -o matrix.png',
      'confmat plot predictions.csv -o rates.pdf --normalize true --theme paper --width 3.5',
      'confmat plot --true y.npy --pred p.npy --names cat,dog -o matrix.svg',
      'confmat plot runs/*.csv --out-dir figures',
    ],
    run: runPlot,
  },
  {
    name: 'heatmap',
    description: 'Draw any labelled matrix',
    arguments: { '<files...>': 'a table of numbers, with or without labels: CSV, Excel, JSON or .npy' },
    options: {
      Output: defineFigureOutputOptions('heatmap'),
      Input: { encoding, sheet, runNames },
      Figure: HEATMAP_OPTIONS,
    },
    examples: ['confmat heatmap matrix.csv -o heatmap.png --cmap RdBu'],
    run: runHeatmap,
  },
];

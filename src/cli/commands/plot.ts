import { join } from 'node:path';
import { createClassNames } from '../../api/class-names.js';
import { readRunSet } from '../../api/read-inputs.js';
import { renderChart } from '../../api/render-chart.js';
import { createRunNames } from '../../api/run-names.js';
import { HEATMAP_OPTIONS, type HeatmapOptions } from '../../charts/heatmap/heatmap-options.js';
import { MATRIX_CHART } from '../../charts/matrix/matrix-chart.js';
import { MATRIX_OPTIONS, type MatrixOptions } from '../../charts/matrix/matrix-options.js';
import { createOptionError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { defineStringOption } from '../../core/option-rules.js';
import { pickOptions } from '../../core/options.js';
import { getDisplayNames } from '../../labels/names.js';
import type { MultilabelRun, Run } from '../../metrics/run.js';
import { getRunSetLabels } from '../../metrics/run-access.js';
import { isGrouped, listGroupEntries, type RunSet } from '../../metrics/run-set.js';
import { FORMATS, type Format } from '../../render/formats.js';
import type { CommandDefinition } from '../command.js';
import { defineFigureOutputOptions, type FigureFlags, saveFigure, writeFigure } from '../figure-output.js';
import { FILES_HELP, INPUT_FLAGS, listInputPaths, toInputs } from '../inputs.js';
import { defineBlocksOption } from '../label-files.js';
import { createWarningHandler, printWarning, reportError, TERMINAL_HANDLERS, writeStderr } from '../messages.js';
import { checkOutputsAreNotInputs } from '../output.js';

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
async function renderLabelMatrices(runs: RunSet, flags: Flags, options: MatrixOptions): Promise<Buffer> {
  const { computeMultilabelMatrices } = await import('../../metrics/multilabel/matrices.js');
  if (flags.mean) throw createOptionError(msg`{mean} would average over the labels of {multilabel} data; leave it out`);
  const classNames = createClassNames({ ...flags, ...TERMINAL_HANDLERS });
  const panels = listGroupEntries(runs as RunSet<MultilabelRun>).flatMap(({ name: group, run }) => {
    const names = getDisplayNames(run.labels, classNames.getNames(run.labels));
    return [...computeMultilabelMatrices(run).values()].map(
      (matrix, i) => [isGrouped(runs) ? `${group}/${names[i]}` : names[i], matrix] as const,
    );
  });
  return renderChart(MATRIX_CHART, new Map(panels), {
    ...options,
    names: options.locale === 'zh' ? ['否', '是'] : ['no', 'yes'],
  });
}

async function runPlot(files: string[], flags: Flags): Promise<void> {
  const options = { ...pickOptions<MatrixOptions>(flags, MATRIX_OPTIONS), onWarning: printWarning };
  const classNames = createClassNames({ ...flags, ...TERMINAL_HANDLERS });
  const render: RenderFiles = async (inputs, overrides) => {
    const runs = await readRunSet(toInputs(inputs), { ...flags, ...TERMINAL_HANDLERS }, { matrix: true });
    if (flags.multilabel) return renderLabelMatrices(runs, flags, { ...options, ...overrides });
    const matrices = new Map(listGroupEntries(runs as RunSet<Run>).map(({ name, run }) => [name, run.matrix]));
    const labels = getRunSetLabels(runs);
    const [positive] = classNames.resolveNames([flags.positive ?? []].flat(), labels);
    const data = isGrouped(runs) ? matrices : [...matrices.values()][0];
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
    import('../../dataset/counted/read-heatmap.js'),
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

const { encoding, sheet, runNames } = INPUT_FLAGS;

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
      Input: INPUT_FLAGS,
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

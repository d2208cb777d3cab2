import { join } from 'node:path';
import { loadChartReader, renderChartFiles } from '../../api/chart-files.js';
import { type AnyChart, type ChartName, loadChart } from '../../api/chart-registry.js';
import { createRunNames } from '../../api/run-names.js';
import { createOptionError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { defineStringOption } from '../../core/option-rules.js';
import type { CommandDefinition } from '../command.js';
import { restoreTexEscapes, toFlagSchema } from '../figure-flags.js';
import { defineFigureOutputOptions, type FigureFlags, saveFigure, writeFigure } from '../figure-output.js';
import { FILES_HELP, listInputPaths, toInputs } from '../inputs.js';
import { createWarningHandler, printWarning, reportError, TERMINAL_HANDLERS, writeStderr } from '../messages.js';
import { checkOutputs } from '../protect-outputs.js';

type Flags = FigureFlags & { outDir?: string };

const ARGUMENTS = {
  grids: { '<files...>': 'a table of numbers, with or without labels: CSV, Excel, JSON or .npy' },
  reports: { '[files...]': `saved JSON reports, or predictions: ${FILES_HELP}` },
  runs: { '[files...]': `one for each model: ${FILES_HELP}` },
};

/** An invalid file does not stop the others. */
async function drawEachFile(chart: AnyChart, files: readonly string[], flags: Flags, directory: string): Promise<void> {
  if (flags.output !== undefined || flags.merge || files.length === 0)
    throw createOptionError(
      msg`{outDir} writes one figure per input file; leave it out, or name the files and leave out -o and {merge}`,
    );
  const paths = createRunNames(files, '-').map((name) => join(directory, `${name}.${flags.format ?? 'png'}`));
  await checkOutputs(paths, [...listInputPaths(files, flags), ...(flags.fonts ?? [])], flags);
  let failureCount = 0;
  for (const [i, file] of files.entries()) {
    try {
      const warnings: string[] = [];
      const onWarning = createWarningHandler((message) => warnings.push(message));
      await saveFigure(
        paths[i],
        await renderChartFiles(chart, toInputs([file]), { ...flags, ...TERMINAL_HANDLERS, onWarning }),
        flags,
      );
      writeStderr(`[${i + 1}/${files.length}] ${file} -> ${paths[i]}`);
      for (const warning of warnings) printWarning(warning);
    } catch (error) {
      reportError(error, file);
      failureCount++;
    }
  }
  if (failureCount > 0) writeStderr(`${failureCount} of ${files.length} files could not be drawn`);
}

/** The command of a chart, from its definition. None if another command draws it. */
export async function loadChartCommands(name: ChartName): Promise<CommandDefinition<Flags>[]> {
  const chart = await loadChart(name);
  if (!chart.command) return [];
  const { description, examples, suffix = name } = chart.command;
  const command: CommandDefinition<Flags> = {
    name,
    description,
    arguments: ARGUMENTS[chart.input.kind as keyof typeof ARGUMENTS],
    options: {
      Output: {
        ...defineFigureOutputOptions(suffix),
        outDir: defineStringOption('draw each file into this directory', 'directory'),
      },
      Input: toFlagSchema((await loadChartReader(chart)).getOptions(chart)),
      Figure: toFlagSchema(chart.options),
    },
    examples: examples.map((example) => `confmat ${name} ${example}`),
    run(files, parsedFlags) {
      const flags = restoreTexEscapes(parsedFlags);
      if (flags.outDir !== undefined) return drawEachFile(chart, files, flags, flags.outDir);
      return writeFigure(files, flags, suffix, (format) =>
        renderChartFiles(chart, toInputs(files), { ...flags, ...TERMINAL_HANDLERS, format }),
      );
    },
  };
  return [command];
}

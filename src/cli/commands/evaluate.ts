import { dirname, relative, sep } from 'node:path';
import type { compareInputs } from '../../api/compare-runs.js';
import type { evaluateRuns } from '../../api/evaluate-runs.js';
import {
  COMPARE_RUNS_OPTIONS,
  EVALUATE_RUNS_OPTIONS,
  GATE_OPTIONS,
  MATRIX_TEXT_OPTIONS,
} from '../../api/evaluation-options.js';
import { renderReport } from '../../api/render-report.js';
import { COMPARISON_OPTIONS, MATRIX_OPTIONS } from '../../charts/matrix/matrix-options.js';
import { type OptionSchema, pickOptions } from '../../core/options.js';
import { COMPARE_OPTIONS } from '../../metrics/comparison/comparison-types.js';
import { REPORT_OPTIONS } from '../../metrics/report/report-types.js';
import type { CommandDefinition } from '../command.js';
import {
  defineOutputOptions,
  type EvaluationFlags,
  getErrorRowFormat,
  isFigureFormat,
  resolveOutputs,
} from '../evaluation-flags.js';
import { saveFigure } from '../figure-output.js';
import { FILES_HELP, INPUT_FLAGS, toInputs } from '../inputs.js';
import { defineBlocksOption } from '../label-files.js';
import { clearProgress, getTerminalStyle, reportFailures, TERMINAL_HANDLERS } from '../messages.js';
import { isStandardOutput, sharesOutputStream, writeOutput, writeOutputStream } from '../output.js';

/** Every output is rendered before any is written, so that an error leaves no partial set of files. */
async function runEvaluation(
  evaluate: typeof evaluateRuns | typeof compareInputs,
  schema: OptionSchema,
  files: string[],
  flags: EvaluationFlags,
): Promise<void> {
  const outputs = await resolveOutputs(files, flags);
  const keepRows = flags.errors !== undefined || outputs.some(({ format }) => format === 'html');
  const result = await evaluate(toInputs(files), {
    ...pickOptions<object>(flags, schema),
    ...TERMINAL_HANDLERS,
    keepRows,
  });
  const figures = outputs.filter(({ path, format }) => isFigureFormat(format) && !isStandardOutput(path));
  const contents: Buffer[] = [];
  for (const { path, format } of outputs) {
    const directory = isStandardOutput(path) ? '.' : dirname(path);
    const figurePaths = figures.map((figure) => relative(directory, figure.path).replaceAll(sep, '/'));
    contents.push(
      await renderReport(result, { format, figurePaths, ...(isStandardOutput(path) && getTerminalStyle()) }),
    );
  }
  if (flags.errors !== undefined) {
    const { renderErrorRows } = await import('../../api/error-rows.js');
    await writeOutputStream(flags.errors, renderErrorRows(result, { format: getErrorRowFormat(flags.errors) }));
  }
  clearProgress();
  for (const [i, { path, format }] of outputs.entries()) {
    await (isFigureFormat(format) ? saveFigure(path, contents[i], flags) : writeOutput(path, contents[i]));
  }
  const printsTable = outputs.some(({ path, format }) => isStandardOutput(path) && format === 'table');
  reportFailures(
    result.gates.filter(({ passed }) => !passed),
    printsTable && sharesOutputStream(),
  );
}

const { min, max, maxDrop } = GATE_OPTIONS;

export const COMMANDS: readonly CommandDefinition<EvaluationFlags>[] = [
  {
    name: 'report',
    description: 'Print the metrics, and fail if a gate is not met',
    arguments: { '[files...]': FILES_HELP },
    options: {
      Output: { ...defineOutputOptions('the misclassified rows'), ...MATRIX_TEXT_OPTIONS },
      Metrics: { min, max, maxDrop: { ...maxDrop, isConfigOnly: true }, ...REPORT_OPTIONS },
      Input: INPUT_FLAGS,
      Figure: { ...MATRIX_OPTIONS, blocks: defineBlocksOption() },
    },
    examples: [
      'confmat report predictions.csv --confidence 0.95',
      'confmat report predictions.csv --min accuracy=0.9 --min recall:cat=0.8 -o report.html -o junit.xml',
      'confmat report forest.csv network.csv --metrics accuracy,macro.f1 -o results.tex',
      'confmat report folds.csv --by fold --mean',
    ],
    run: async (files, flags) =>
      runEvaluation((await import('../../api/evaluate-runs.js')).evaluateRuns, EVALUATE_RUNS_OPTIONS, files, flags),
  },
  {
    name: 'compare',
    description: 'Show what changed between two runs, and fail on a regression',
    arguments: { '[base]': FILES_HELP, '[new]': 'the new run; omit it if --pred names two columns' },
    options: {
      Output: defineOutputOptions('the newly broken and newly fixed rows'),
      Metrics: { maxDrop, min, max, ...COMPARE_OPTIONS },
      Input: INPUT_FLAGS,
      Figure: { ...COMPARISON_OPTIONS, blocks: defineBlocksOption() },
    },
    examples: [
      'confmat compare base.csv new.csv',
      'confmat compare base.csv new.csv --max-drop recall=0.02 --confidence 0.95 -o change.png --format markdown',
    ],
    run: async (files, flags) =>
      runEvaluation((await import('../../api/compare-runs.js')).compareInputs, COMPARE_RUNS_OPTIONS, files, flags),
  },
];

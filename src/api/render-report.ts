import {
  COMPARISON_OPTIONS,
  type ComparisonOptions,
  MATRIX_OPTIONS,
  type MatrixOptions,
} from '../charts/matrix/matrix-options.js';
import { createInputError } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';
import { pickOptions } from '../core/options.js';
import type { Comparison } from '../metrics/comparison/compare.js';
import type { Normalization } from '../metrics/matrix/matrix.js';
import type { ClassificationReport } from '../metrics/report/report-types.js';
import { type ComparisonResult, type EvaluationResult, getResultContext } from '../metrics/results.js';
import type { Run } from '../metrics/run.js';
import { isMultilabelRun } from '../metrics/run-access.js';
import { isGrouped, listGroupEntries, listModelEntries, type RunSet } from '../metrics/run-set.js';
import { FORMATS, type Format } from '../render/formats.js';
import { createComparisonDocument, formatComparison } from '../report/format-comparison.js';
import { formatMatrix } from '../report/format-matrix.js';
import { createReportDocument, formatReport } from '../report/format-report.js';
import { TEXT_OPTIONS, type TextFormat, type TextOptions } from '../report/text-options.js';
import { writeHtml } from '../report/writers/html.js';

export interface RenderReportOptions {
  format?: TextFormat | Format | undefined;
  /** For Markdown: the paths of figures to link, relative to the document. */
  figurePaths?: readonly string[] | undefined;
  /** For a table: the width to fit, in columns. */
  terminalWidth?: number | undefined;
  /** For a table: whether to use ANSI colours. */
  color?: boolean | undefined;
}

/**
 * Writes what `evaluateRuns` or `compareRuns` gave, with the bytes of the command.
 * @param result An evaluation or a comparison.
 * @param options The format. The display options of the evaluation are the defaults.
 * @returns The document or the figure.
 * @throws ConfmatError if `result` is not such a result.
 * @example
 * const html = await renderReport(await evaluateRuns('predictions.csv'), { format: 'html' });
 */
export async function renderReport(
  result: EvaluationResult | ComparisonResult,
  options: RenderReportOptions = {},
): Promise<Buffer> {
  const context = getResultContext(result);
  if (!context) throw createInputError(`${quoteValue(result)} is not a result of evaluateRuns or compareRuns`);
  const { kind, names } = context;
  const runs = context.runs as RunSet<Run>;
  const settings: Record<string, unknown> = { ...context.options, ...options, names };
  const { format = 'table' } = options;
  const models = listModelEntries(runs);
  const groups = new Map(listGroupEntries(runs).map(({ name, run }) => [name, run]));
  if (FORMATS.includes(format as Format)) {
    const { renderComparison, renderConfusionMatrix } = await import('./figures.js');
    const matrices = new Map(groups.entries().map(([name, run]) => [name, run.matrix]));
    return kind === 'evaluation'
      ? renderConfusionMatrix(
          isGrouped(runs) ? matrices : models[0].run.matrix,
          pickOptions<MatrixOptions>(settings, MATRIX_OPTIONS),
        )
      : renderComparison(models[0].run.matrix, models[1].run.matrix, {
          runNames: [models[0].model, models[1].model],
          ...pickOptions<ComparisonOptions>(settings, COMPARISON_OPTIONS),
        });
  }
  const textOptions = {
    ...pickOptions<TextOptions>(settings, TEXT_OPTIONS),
    gates: result.gates,
    warnings: result.warnings,
  };
  if (settings.matrix)
    return Buffer.from(
      formatMatrix(models[0].run.matrix, { ...textOptions, normalize: settings.normalize as Normalization }),
    );
  if (format !== 'html' || isMultilabelRun(models[0].run)) {
    return Buffer.from(
      kind === 'evaluation'
        ? formatReport(result as ClassificationReport, textOptions)
        : formatComparison(result as Comparison, textOptions),
    );
  }
  const { writeComparisonDetails, writeReportDetails } = await import('./html-details.js');
  return Buffer.from(
    kind === 'evaluation'
      ? writeHtml(
          createReportDocument(result as ClassificationReport, textOptions),
          await writeReportDetails(groups, models.length > 1 ? undefined : models[0].run, settings),
        )
      : writeHtml(
          createComparisonDocument(result as Comparison, textOptions),
          await writeComparisonDetails(models[0].run, models[1].run, settings),
        ),
  );
}

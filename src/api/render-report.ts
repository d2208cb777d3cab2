import {
  COMPARISON_OPTIONS,
  type ComparisonOptions,
  MATRIX_OPTIONS,
  type MatrixOptions,
} from '../charts/matrix/matrix-options.js';
import { createInputError, createOptionError } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';
import { FORMATS, type Format } from '../core/image-formats.js';
import { msg } from '../core/message.js';
import { defineBooleanOption, defineChoiceOption, defineListOption } from '../core/option-rules.js';
import { type OptionSchema, omitOptions, validateOptions } from '../core/options.js';
import type { Comparison, GroupedComparison } from '../metrics/comparison/comparison-types.js';
import {
  type ComparisonResult,
  type EvaluationResult,
  getResultContext,
  type ResultContext,
} from '../metrics/results.js';
import { isGrouped, listGroupEntries } from '../metrics/run-set.js';
import { withResultDefaults } from '../report/assemble-document.js';
import type { ReportDocument } from '../report/document.js';
import { createComparisonDocument } from '../report/format-comparison.js';
import { writeMatrices } from '../report/format-matrix.js';
import { type AnyReport, createReportDocument } from '../report/format-report.js';
import {
  type DocumentOptions,
  OUTPUT_OPTIONS,
  type OutputOptions,
  TEXT_FORMATS,
  TEXT_OPTIONS,
  type TextFormat,
  type TextOptions,
} from '../report/text-options.js';
import { writeDocument, writeJson } from '../report/write-document.js';
import { resolveClassOptions } from './class-names.js';

export interface RenderReportOptions
  extends Omit<TextOptions, 'format' | 'gates' | 'warnings'>,
    OutputOptions,
    Omit<MatrixOptions & ComparisonOptions, keyof TextOptions | 'mean' | 'positive'> {
  /** Default `'table'`. An image format gives the figure of the matrices. */
  format?: TextFormat | Format | undefined;
  /** For an evaluation: write the confusion matrix in place of the metrics. */
  matrix?: boolean | undefined;
  /** For HTML: further columns of the example rows. */
  show?: readonly string[] | undefined;
}

type Result = EvaluationResult | ComparisonResult;
/** The options of the evaluation, overridden by those of the call. */
type Settings = DocumentOptions & Omit<RenderReportOptions, 'format'> & Record<string, unknown>;

const SHARED_OPTIONS: OptionSchema = {
  ...omitOptions(TEXT_OPTIONS, ['gates', 'warnings']),
  ...OUTPUT_OPTIONS,
  format: defineChoiceOption('the format', [...TEXT_FORMATS, ...FORMATS]),
  show: defineListOption('further columns for the example rows in HTML'),
};

const OPTIONS_BY_KIND: Record<ResultContext['kind'], OptionSchema> = {
  evaluation: {
    // These two decide what is computed, so only `evaluateRuns` takes them.
    ...omitOptions(MATRIX_OPTIONS, ['mean', 'positive']),
    ...SHARED_OPTIONS,
    matrix: defineBooleanOption('write the confusion matrix in place of the metrics'),
  },
  comparison: { ...COMPARISON_OPTIONS, ...SHARED_OPTIONS },
};

/** By its fields, since a result that went through JSON has no context. */
function getResultKind(result: Result): ResultContext['kind'] {
  if (typeof result !== 'object' || !Array.isArray(result?.gates) || !Array.isArray(result.sources))
    throw createInputError(`${quoteValue(result)} is not a result of evaluateRuns or compareRuns`);
  return 'next' in result || 'lostGroups' in result ? 'comparison' : 'evaluation';
}

function requireContext(context: ResultContext | undefined, subject: string): ResultContext {
  if (context) return context;
  throw createInputError(
    `${subject} needs the runs, which a copied or parsed result lacks; pass the object that evaluateRuns or compareRuns returned`,
  );
}

function resolveSettings(result: Result, context: ResultContext | undefined, options: RenderReportOptions): Settings {
  const stated = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  const { signal: _signal, ...defaults } = context?.options ?? {};
  const settings: Settings = { ...defaults, names: context?.names, ...stated, runs: context?.runs };
  if (context && options.names) settings.names = resolveClassOptions(context.runs, settings).names;
  return withResultDefaults(result, settings);
}

function writeResultMatrices({ runs }: ResultContext, settings: Settings): string {
  const groups = listGroupEntries(runs);
  if (settings.mean && new Set(groups.map(({ model, slice }) => slice !== undefined && model)).size > 1)
    throw createOptionError(msg`{mean} would average the matrices of several models; give one model`);
  return writeMatrices(isGrouped(runs) ? new Map(groups.map(({ name, run }) => [name, run])) : groups[0].run, settings);
}

/** Adds the matrices, example rows and figures. Their code is loaded only here. */
async function extendForHtml(
  document: ReportDocument,
  result: Result,
  context: ResultContext,
  settings: Settings,
): Promise<ReportDocument> {
  const [{ addDetails }, { listFigureBlocks }] = await Promise.all([
    import('../report/html/add-details.js'),
    import('./report-figures.js'),
  ]);
  const { addedSamples, overall } = result as Partial<Comparison & GroupedComparison>;
  const detailed = await addDetails(document, {
    ...settings,
    runs: context.runs,
    isComparison: context.kind === 'comparison',
    omitsAddedIds: Boolean(addedSamples ?? overall?.addedSamples),
  });
  return { ...detailed, blocks: [...detailed.blocks, ...(await listFigureBlocks(context, settings))] };
}

/**
 * Writes what `evaluateRuns` or `compareRuns` gave, with the bytes of the command.
 * A result that was copied or parsed from JSON has no runs, so it gives the verdict, tables and notes alone.
 * @param result An evaluation or a comparison.
 * @param options The format, and display and figure options. Those of the evaluation are the defaults.
 * @returns The document or the figure.
 * @throws ConfmatError for an invalid option, or if a figure, `matrix` or `show` needs runs that the result lacks.
 * @example
 * const html = await renderReport(await evaluateRuns('predictions.csv'), { format: 'html', title: 'Nightly run' });
 */
export async function renderReport(
  result: EvaluationResult | ComparisonResult,
  options: RenderReportOptions = {},
): Promise<Buffer> {
  const kind = getResultKind(result);
  validateOptions(options, OPTIONS_BY_KIND[kind]);
  const { format = 'table' } = options;
  if (options.show && format !== 'html') throw createOptionError(msg`{show} applies to HTML; set {format} to html`);
  options.signal?.throwIfAborted();
  const context = getResultContext(result);
  const settings = resolveSettings(result, context, options);
  if (FORMATS.includes(format as Format)) {
    const { renderResultFigure } = await import('./report-figures.js');
    return renderResultFigure(requireContext(context, 'a figure'), settings);
  }
  if (settings.matrix) return Buffer.from(writeResultMatrices(requireContext(context, 'a matrix'), settings));
  if (format === 'json') return Buffer.from(writeJson(result, settings));
  if (!('classes' in result || 'groups' in result))
    throw createOptionError(msg`the result has no metrics; evaluate the runs without {matrix}`);
  const document =
    kind === 'comparison'
      ? createComparisonDocument(result as Comparison, settings)
      : createReportDocument(result as AnyReport, settings);
  if (format !== 'html' || !(context || options.show)) return Buffer.from(writeDocument(document, settings));
  const page = await extendForHtml(document, result, requireContext(context, 'showing columns'), settings);
  return Buffer.from(writeDocument(page, settings));
}

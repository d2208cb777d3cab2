import { LOCALES, type Locale } from '../core/locale.js';
import {
  defineBooleanOption,
  defineChoiceOption,
  defineDataOption,
  defineNumberOption,
  defineOption,
  defineStringOption,
  defineTextOption,
  parseListFlag,
  parsePairsFlag,
} from '../core/option-rules.js';
import type { OptionSchema } from '../core/options.js';
import type { Names } from '../labels/names.js';
import type { GateResult } from '../metrics/gates/gate-types.js';
import type { Normalization } from '../metrics/matrix/matrix.js';
import { METRIC_OPTIONS } from '../metrics/report/report-types.js';
import type { RunSet, SourceDescription } from '../metrics/run-set.js';

export const TEXT_FORMATS = ['table', 'json', 'markdown', 'csv', 'latex', 'junit', 'html'] as const;
export type TextFormat = (typeof TEXT_FORMATS)[number];

export interface TextOptions {
  /** Default `'table'`, aligned for a terminal. */
  format?: TextFormat | undefined;
  /** The document's title. JSON has none. */
  title?: string | undefined;
  /** Display names by label. JSON keeps the labels. */
  names?: Names | undefined;
  /** Decimals of a metric. Default: 4; 1 for a percentage; all of them in CSV. JSON always has all. */
  digits?: number | undefined;
  /** The language of headings, notes and gates. Warnings are in English. */
  locale?: Locale | undefined;
  /** The metrics that the tables show. JSON has all. */
  metrics?: readonly string[] | undefined;
  /** Shows metrics as percentages, except those with no upper bound, such as log loss. */
  percent?: boolean | undefined;
  /** Swaps the rows and columns of each table of metrics, or of the matrix. */
  transpose?: boolean | undefined;
  /** Headings by metric or column, such as `{ 'macro.f1': 'F1', model: 'Method' }`; or one for each of `metrics`. */
  headings?: Readonly<Record<string, string>> | readonly string[] | undefined;
  /** The prefix of figure links in Markdown. */
  imageBaseUrl?: string | undefined;
  /** From `evaluateReportGates` or `evaluateComparisonGates`: adds the verdict. */
  gates?: readonly GateResult[] | undefined;
  /** Printed with the verdict. */
  warnings?: readonly string[] | undefined;
}

/** Where a document is displayed. */
export interface OutputOptions {
  /** For Markdown: the paths of figures to link, relative to the document. */
  figurePaths?: readonly string[] | undefined;
  /** For a table: the width to fit, in columns. Default 100. */
  terminalWidth?: number | undefined;
  /** For a table: whether to use ANSI colours. Default false. */
  color?: boolean | undefined;
}

/** What a result of `evaluateRuns` or `compareRuns` adds to its metrics. */
export interface DocumentOptions extends TextOptions, OutputOptions {
  sources?: readonly SourceDescription[] | undefined;
  /** For the matrix in a Markdown report. */
  normalize?: Normalization | undefined;
  /** Absent for a result that went through JSON. */
  runs?: RunSet | undefined;
}

function parseHeadingsFlag(text: string, previous: TextOptions['headings']): TextOptions['headings'] {
  const pairs = parsePairsFlag(text);
  if (pairs) return { ...previous, ...Object.fromEntries(pairs) };
  return Array.isArray(previous) || !previous ? [...(previous ?? []), ...parseListFlag(text)] : undefined;
}

export const TEXT_OPTIONS: OptionSchema<TextOptions> = {
  format: defineChoiceOption("(default: the output's extension, else table)", TEXT_FORMATS),
  title: defineTextOption('title of the report and of its figure'),
  names: defineDataOption('display names'),
  digits: defineNumberOption('decimals of a metric (default: 4, or 1 with --percent)', {
    min: 0,
    max: 17,
    integer: true,
  }),
  locale: defineChoiceOption('language of headings and notes', LOCALES),
  metrics: METRIC_OPTIONS.metrics,
  percent: defineBooleanOption('show metrics as percentages'),
  transpose: defineBooleanOption('swap the rows and columns of tables'),
  headings: defineOption({
    help: 'table headings, such as macro.f1=F1,model=Method',
    expected: 'an object such as { "macro.f1": "F1" }, or a list with one heading per metric',
    isValid: (value) =>
      typeof value === 'object' &&
      value !== null &&
      !(value instanceof Map) &&
      Object.values(value).every((heading) => typeof heading === 'string'),
    jsonSchema: {
      anyOf: [
        { type: 'object', additionalProperties: { type: 'string' } },
        { type: 'array', items: { type: 'string' } },
      ],
    },
    // A list after pairs stays a string, which validation rejects.
    flag: { placeholder: 'name=heading', parse: (text, previous) => parseHeadingsFlag(text, previous) ?? text },
  }),
  imageBaseUrl: defineStringOption('prefix of figure links in Markdown', 'url'),
  gates: defineDataOption('the results of gates'),
  warnings: defineDataOption('warnings to print'),
};

export const OUTPUT_OPTIONS: OptionSchema<OutputOptions> = {
  figurePaths: defineOption({
    help: 'figures to link in Markdown',
    expected: 'an array of paths',
    isValid: (value) => Array.isArray(value) && value.every((path) => typeof path === 'string'),
  }),
  terminalWidth: defineNumberOption('width of a table', { min: 1, max: Number.MAX_SAFE_INTEGER, integer: true }),
  color: defineBooleanOption('use ANSI colours in a table'),
};

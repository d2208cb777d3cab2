import { LOCALES, type Locale } from '../core/locale.js';
import { defineChoiceOption, defineDataOption, defineNumberOption } from '../core/option-rules.js';
import type { OptionSchema } from '../core/options.js';
import type { Names } from '../labels/names.js';
import type { GateResult } from '../metrics/gates/gates.js';
import { METRIC_OPTIONS } from '../metrics/report/report-types.js';

export const TEXT_FORMATS = ['table', 'json', 'markdown', 'csv', 'latex', 'junit', 'html'] as const;
export type TextFormat = (typeof TEXT_FORMATS)[number];

export interface TextOptions {
  /** Default `'table'`, aligned for a terminal. */
  format?: TextFormat;
  /** Display names by label. JSON keeps the labels. */
  names?: Names;
  /** Decimals of a metric. Default: 4, and all of them in CSV. JSON always has all. */
  digits?: number;
  /** The language of the headings. */
  locale?: Locale;
  /** The metrics that the tables show. JSON has all. */
  metrics?: readonly string[];
  /** From `evaluateReportGates` or `evaluateComparisonGates`: adds the verdict. */
  gates?: readonly GateResult[];
  /** Printed with the verdict. */
  warnings?: readonly string[];
}

export const TEXT_OPTIONS: OptionSchema<TextOptions> = {
  format: defineChoiceOption("(default: the output's extension, else table)", TEXT_FORMATS),
  names: defineDataOption('display names'),
  digits: defineNumberOption('decimals of a metric (default: 4)', { min: 0, max: 17, integer: true }),
  locale: defineChoiceOption('the language of the headings', LOCALES),
  metrics: METRIC_OPTIONS.metrics,
  gates: defineDataOption('the results of gates'),
  warnings: defineDataOption('warnings to print'),
};

import type { WarningOptions } from '../core/diagnostics.js';
import {
  defineBooleanOption,
  defineCallbackOption,
  defineChoiceOption,
  defineListOption,
  defineOption,
  defineStringOption,
  SIGNAL_OPTION,
  WARNING_OPTION,
} from '../core/option-rules.js';
import type { OptionRule, OptionSchema } from '../core/options.js';
import { isSource, type Source, type SourceOptions } from '../io/source.js';
import { CLASS_RULE_OPTIONS, type ClassRules } from '../labels/class-rules.js';
import type { Label } from '../labels/label.js';
import { defineLabelOption } from '../labels/label-options.js';
import { type Criterion, isCriterion } from '../metrics/curves/best-threshold.js';

/** A column is given by name, or by a dotted path into nested records. */
export interface ReadOptions extends ClassRules, WarningOptions, SourceOptions {
  /** The true labels. Default: the column with a conventional name, such as `y_true` or `Actual`. */
  true?: string;
  /** The predicted labels; several columns are several models. Default: a name such as `y_pred`. */
  pred?: string | readonly string[];
  /** One column of scores; one for each class, as a list or a pattern such as `'prob_*'`; or one for each model. */
  score?: string | readonly string[];
  /** The weights or counts; `false` counts each row once. Default: `sample_weight`, or a column of counts. */
  weight?: string | false;
  /** The confidence of the predicted class. Default: `confidence`. */
  predScore?: string;
  /** A column whose values split the rows into groups. */
  by?: string;
  /** A column that identifies samples, for `trueFile` and for pairing runs. */
  id?: string;
  /** Another table that holds the true labels. */
  trueFile?: Source;
  /** A score at or above it predicts the positive class. A criterion selects the best threshold. */
  threshold?: number | Criterion;
  /** The class that a single score stands for. Needed unless the labels are 0/1, -1/1 or booleans. */
  positive?: Label;
  /** Whether a sample has a set of labels. `false` states that it has one, whatever its cell looks like. */
  multilabel?: boolean;
  /** Skips and counts rows with an empty label, in place of an error. */
  dropMissing?: boolean;
  /** What the rows, or outer keys, of a counted matrix are. */
  rowAxis?: 'true' | 'pred';
  /** Of a text file, by its WHATWG or Python name. Default: UTF-8, or what a byte order mark says. */
  encoding?: string;
  /** `false` reads delimited text with no quoting. */
  quotes?: boolean;
  /** The worksheet's name. */
  sheet?: string;
}

/** What a caller needs from an input. */
export interface ReadRequest {
  matrix: boolean;
  /** Optional scores are used if they are found and valid. */
  scores?: 'required' | 'optional';
  /** Read the confidence column at any size, and accept it in place of required scores. */
  predScore?: boolean;
  /** Keep each row's labels and index. */
  samples?: boolean;
  /** Provide `readRows`. */
  rows?: boolean;
  /** `labels` only orders scores, and the matrix keeps every class. */
  isShard?: boolean;
  /** Translates values of `labels` and `positive` that may be display names. */
  resolveNames?(values: readonly Label[], classes: readonly Label[]): Label[];
}

function defineColumnsOption(help: string): OptionRule {
  return defineOption({
    ...defineListOption(help, { placeholder: 'columns' }),
    expected: 'a column name or an array of them',
    isValid: (value) => [value].flat().length > 0 && [value].flat().every((name) => typeof name === 'string'),
    jsonSchema: { type: ['string', 'array'], items: { type: 'string' } },
  });
}

const WEIGHT_OPTION = defineOption({
  help: 'weights or counts (default: sample_weight, or a column of counts)',
  expected: 'a column name or false',
  isValid: (value) => typeof value === 'string' || value === false,
  jsonSchema: { anyOf: [{ type: 'string' }, { const: false }] },
  flag: { placeholder: 'column', negatedHelp: 'count each row once', parse: (text) => text },
});

const THRESHOLD_OPTION = defineOption({
  help: 'a score at or above it predicts the positive class; youden or f1 selects the best',
  expected: 'a number, "youden" or an F score such as "f1"',
  isValid: (value) => (typeof value === 'number' && !Number.isNaN(value)) || isCriterion(value),
  jsonSchema: { type: ['number', 'string'] },
  flag: { placeholder: 'number|youden|f1', parse: (text) => (/^[-+.\d]/.test(text) ? Number(text) : text) },
});

export const READ_OPTIONS: OptionSchema<ReadOptions> = {
  true: defineStringOption('true labels: a column or dotted path; with no table, a file', 'column'),
  pred: defineColumnsOption('predicted labels, likewise; several are several models'),
  score: defineColumnsOption('scores: one column; one a class, as a list or "prob_*"; or one a model'),
  threshold: THRESHOLD_OPTION,
  positive: defineLabelOption('the positive class of two'),
  predScore: defineStringOption('the confidence of the predicted class (default: confidence)', 'column'),
  weight: WEIGHT_OPTION,
  by: defineStringOption('split the rows into groups by this column', 'column'),
  id: defineStringOption('the column that identifies a sample, to join or pair files', 'column'),
  trueFile: defineOption({
    ...defineStringOption('take the true labels from this table', 'file'),
    expected: 'a path, a Buffer or a stream',
    isValid: (value) => isSource(value) || Array.isArray(value),
  }),
  ...CLASS_RULE_OPTIONS,
  dropMissing: defineBooleanOption('skip rows with an empty label'),
  multilabel: defineBooleanOption('a sample has a set of labels', 'auto'),
  rowAxis: defineChoiceOption('what the rows of a counted matrix are', ['true', 'pred']),
  encoding: defineStringOption('of a text file, such as gbk or cp949 (default: UTF-8)', 'name'),
  quotes: defineBooleanOption('treat quote characters in delimited text as text', true),
  sheet: defineStringOption('the worksheet of an xlsx file', 'name'),
  onWarning: WARNING_OPTION,
  onProgress: defineCallbackOption('receives the bytes read and their total'),
  signal: SIGNAL_OPTION,
};

/** An option that takes one value or several. */
export function toList<Value>(value: Value | readonly Value[] | undefined): Value[] {
  return (value === undefined ? [] : [value].flat()) as Value[];
}

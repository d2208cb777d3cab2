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
import { CLASS_RULE_OPTIONS } from '../labels/class-rules.js';
import type { Label } from '../labels/label.js';
import { defineLabelOption } from '../labels/label-options.js';
import { isCriterion } from '../metrics/curves/best-threshold.js';
import { TASK_NAMES, type TaskName } from '../tasks/registry.js';
import type { TaskOptions, TaskRequest } from '../tasks/task.js';

/** A column is given by name, or by a dotted path into nested records. */
export interface ReadOptions extends TaskOptions, SourceOptions {
  /** The true labels. Default: the column with a conventional name, such as `y_true` or `Actual`. */
  true?: string | undefined;
  /** The predicted labels; several columns are several models. Default: a name such as `y_pred`. */
  pred?: string | readonly string[] | undefined;
  /** One column of scores; one for each class, as a list or a pattern such as `'prob_*'`; one for each model; or `false` for none. */
  score?: string | readonly string[] | false | undefined;
  /** The weights or counts; `false` counts each row once. Default: `sample_weight`, or a column of counts. */
  weight?: string | false | undefined;
  /** The confidence of the predicted class. Default: `confidence`. */
  predScore?: string | undefined;
  /** The column, or columns, whose values split the rows into groups. */
  by?: string | readonly string[] | undefined;
  /** A column that identifies samples, for `trueFile` and for pairing runs. */
  id?: string | undefined;
  /** The column of the independent unit, such as a patient. Intervals and tests resample its values. */
  subject?: string | undefined;
  /** Another table that holds the true labels. */
  trueFile?: Source | undefined;
  /** The validation data on which the criterion in `threshold` selects each model's threshold; one for each input. */
  thresholdFrom?: Source | readonly object[] | readonly Source[] | undefined;
  /** What a row is: an image with boxes, an image with a mask, or a sentence with tags. Default: one sample. */
  task?: TaskName | undefined;
  /** The dotted path of the list of records in a JSON document. */
  records?: string | undefined;
  /** What the rows, or outer keys, of a counted matrix are. */
  rowAxis?: 'true' | 'pred' | undefined;
  /** Of a text file, by its WHATWG or Python name. Default: UTF-8, or what a byte order mark says. */
  encoding?: string | undefined;
  /** `false` reads delimited text with no quoting. */
  quotes?: boolean | undefined;
  /** The worksheet's name. */
  sheet?: string | undefined;
}

/** What a caller needs from an input. */
export interface ReadRequest extends TaskRequest {
  /** With `samples`: also keep the ids of a column with a conventional name, if they are distinct. */
  ids?: boolean | undefined;
  /** Provide `readRows`. */
  rows?: boolean | undefined;
  /** Names or dotted paths that some row must have. */
  columns?: readonly string[] | undefined;
  /** For each model: the threshold that `thresholdFrom` selected. */
  thresholds?: readonly number[] | undefined;
  /** Translates values of `labels` and `positive` that may be display names. */
  resolveNames?(values: readonly Label[], classes: readonly Label[]): Label[];
}

function areColumnNames(value: unknown): boolean {
  return [value].flat().length > 0 && [value].flat().every((name) => typeof name === 'string');
}

function defineColumnsOption(help: string, placeholder = 'columns'): OptionRule {
  return defineOption({
    ...defineListOption(help, { placeholder }),
    expected: 'a column name or an array of them',
    isValid: areColumnNames,
    jsonSchema: { type: ['string', 'array'], items: { type: 'string' } },
  });
}

const SCORE_COLUMNS_OPTION = defineColumnsOption(
  'scores: one column; one per class, as a list or "prob_*"; or one per model',
);

const SCORE_OPTION = defineOption({
  ...SCORE_COLUMNS_OPTION,
  expected: 'a column name, an array of them, or false',
  isValid: (value) => value === false || areColumnNames(value),
  jsonSchema: { anyOf: [SCORE_COLUMNS_OPTION.jsonSchema, { const: false }] },
  flag: { ...SCORE_COLUMNS_OPTION.flag, negatedHelp: 'use no score column' } as OptionRule['flag'],
});

const WEIGHT_OPTION = defineOption({
  help: 'weights or counts (default: sample_weight, or a column of counts)',
  expected: 'a column name or false',
  isValid: (value) => typeof value === 'string' || value === false,
  jsonSchema: { anyOf: [{ type: 'string' }, { const: false }] },
  flag: { placeholder: 'column', negatedHelp: 'count each row once', parse: (text) => text },
});

const THRESHOLD_OPTION = defineOption({
  help: 'a score at or above it predicts the positive class; youden, f1, specificity=0.9 or sensitivity=0.9 selects one',
  expected: 'a number, "youden", an F score such as "f1", "specificity=0.9" or "sensitivity=0.9"',
  isValid: (value) => (typeof value === 'number' && !Number.isNaN(value)) || isCriterion(value),
  jsonSchema: { type: ['number', 'string'] },
  flag: { placeholder: 'number|criterion', parse: (text) => (/^[-+.\d]/.test(text) ? Number(text) : text) },
});

export const READ_OPTIONS: OptionSchema<ReadOptions> = {
  true: defineStringOption('true labels: a column or dotted path; with no table, a file', 'column'),
  pred: defineColumnsOption('predicted labels, likewise; several are several models'),
  score: SCORE_OPTION,
  threshold: THRESHOLD_OPTION,
  thresholdFrom: defineOption({
    ...defineColumnsOption('select the threshold on this validation data; one file per input', 'files'),
    expected: 'a path, a Buffer, a stream or records, or a list with one source for each input',
    isValid: (value) => isSource(value) || Array.isArray(value),
  }),
  positive: defineLabelOption('the positive class of two'),
  predScore: defineStringOption('the confidence of the predicted class (default: confidence)', 'column'),
  weight: WEIGHT_OPTION,
  by: defineColumnsOption('split the rows into groups by these columns'),
  id: defineStringOption('the column that identifies a sample, to join or pair files', 'column'),
  subject: defineStringOption('the independent unit, such as a patient, that intervals and tests resample', 'column'),
  trueFile: defineOption({
    ...defineStringOption('take the true labels from this table', 'file'),
    expected: 'a path, a Buffer, a stream or data in memory',
    isValid: (value) => isSource(value) || (typeof value === 'object' && value !== null),
  }),
  ...CLASS_RULE_OPTIONS,
  dropMissing: defineBooleanOption('skip rows with an empty label'),
  multilabel: defineBooleanOption('a sample has a set of labels', 'auto'),
  task: defineChoiceOption('evaluate boxes, masks or tagged spans (default: one sample per row)', TASK_NAMES),
  iou: defineOption({
    help: 'the overlap at which boxes match (default: 0.5)',
    expected: 'a number above 0 and at most 1',
    isValid: (value) => typeof value === 'number' && value > 0 && value <= 1,
    jsonSchema: { type: 'number', exclusiveMinimum: 0, maximum: 1 },
    flag: { placeholder: 'number', parse: Number },
  }),
  scheme: defineChoiceOption('a strict tagging scheme for spans (default: lenient)', [
    'IOB1',
    'IOB2',
    'IOE1',
    'IOE2',
    'IOBES',
    'BILOU',
  ]),
  records: defineStringOption('the dotted path of the list of records in a JSON document', 'path'),
  rowAxis: defineChoiceOption('what the rows of a counted matrix are', ['true', 'pred']),
  encoding: defineStringOption('of a text file, such as gbk or cp949 (default: UTF-8)', 'name'),
  quotes: defineBooleanOption('treat quote characters in delimited text as text', true),
  sheet: defineStringOption('the worksheet of an xlsx file', 'name'),
  onWarning: WARNING_OPTION,
  onProgress: defineCallbackOption('receives the bytes read and their total'),
  signal: SIGNAL_OPTION,
};

/** An option that takes one value or several. `false` is none. */
export function toList<Value>(value: Value | readonly Value[] | false | undefined): Value[] {
  return (value === undefined || value === false ? [] : [value].flat()) as Value[];
}

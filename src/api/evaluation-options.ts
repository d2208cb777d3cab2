import {
  COMPARISON_OPTIONS,
  type ComparisonOptions,
  MATRIX_OPTIONS,
  type MatrixOptions,
} from '../charts/matrix/matrix-options.js';
import {
  defineBooleanOption,
  defineChoiceOption,
  defineListOption,
  defineOption,
  parseNumberFlag,
} from '../core/option-rules.js';
import { type OptionRule, type OptionSchema, omitOptions, throwInvalidOption } from '../core/options.js';
import { COMPARE_OPTIONS, type CompareOptions } from '../metrics/comparison/comparison-types.js';
import type { Gates } from '../metrics/gates/gate-targets.js';
import { NORMALIZATIONS, type Normalization } from '../metrics/matrix/matrix.js';
import { REPORT_OPTIONS, type ReportOptions } from '../metrics/report/report-types.js';
import { TEXT_OPTIONS, type TextOptions } from '../report/text-options.js';
import { INPUT_OPTIONS, type InputOptions } from './input-options.js';

/** Options of `renderReport` that a result keeps as defaults. */
type DisplayOptions = Omit<TextOptions, 'format' | 'names' | 'gates' | 'warnings'>;

interface SharedOptions extends Omit<InputOptions, 'labelMap'>, DisplayOptions {
  /** Renames or merges classes before counting. A string is `LABEL_0=cat,LABEL_1=dog`. */
  labelMap?: InputOptions['labelMap'] | string;
  /** Minimums by metric, such as `{ accuracy: 0.9, 'recall:cat': 0.8 }`. In a comparison they apply to the new run. */
  min?: Gates | undefined;
  /** Maximums, as for `logLoss` or `invalidRate`. */
  max?: Gates | undefined;
  /** The largest allowed drop of each metric. Only a comparison applies it. */
  maxDrop?: Gates | undefined;
  /** Further columns for the example rows in HTML. */
  show?: readonly string[] | undefined;
  /** `false` discards each row once it is counted, so the result has no error rows or example rows. Default `true`. */
  keepRows?: boolean | undefined;
}

type OwnFigureOptions<Options> = Omit<Options, keyof SharedOptions | keyof ReportOptions | 'format'>;

export interface EvaluateRunsOptions
  extends SharedOptions,
    Omit<ReportOptions, 'scores' | keyof SharedOptions>,
    OwnFigureOptions<MatrixOptions> {
  /** `renderReport` writes the confusion matrix in place of the metrics. */
  matrix?: boolean | undefined;
  normalize?: Normalization | undefined;
}

export interface CompareRunsOptions
  extends SharedOptions,
    Omit<CompareOptions, keyof SharedOptions>,
    OwnFigureOptions<ComparisonOptions> {}

/** `metric=limit`, added to the earlier gates of the flag. Of two limits on one metric, the stricter applies. */
function defineGatesOption(help: string, selectStricter: (a: number, b: number) => number): OptionRule {
  const parse = (text: string, previous: Record<string, number> = {}, name: string): Gates => {
    const [, gate, limitText] = /^(.+)=([^=]+)$/s.exec(text) ?? [];
    if (!gate || /[<>]$/.test(gate)) throwInvalidOption(name, text, 'METRIC=LIMIT, such as recall=0.8');
    const limit = parseNumberFlag(limitText, undefined, name);
    return { ...previous, [gate]: Object.hasOwn(previous, gate) ? selectStricter(previous[gate], limit) : limit };
  };
  return defineOption({
    help,
    expected: 'an object such as { "accuracy": 0.9 }',
    isValid: (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
    jsonSchema: { type: 'object', additionalProperties: { type: 'number' } },
    flag: { placeholder: 'metric=limit', parse },
  });
}

export const GATE_OPTIONS = {
  min: defineGatesOption(
    'fail below this value: accuracy, macro.f1, recall:cat, recall for every class, or f1@GROUP',
    Math.max,
  ),
  max: defineGatesOption('fail above this value, as for logLoss, ece or invalidRate', Math.min),
  maxDrop: defineGatesOption(
    'fail on a larger drop, if with --confidence it is significant: accuracy, recall:cat, or recall for every class',
    Math.min,
  ),
} satisfies OptionSchema;

export const DISPLAY_OPTIONS: OptionSchema = {
  ...omitOptions(TEXT_OPTIONS, ['format', 'names', 'gates', 'warnings', 'metrics']),
  show: defineListOption('further columns for the example rows in HTML', { placeholder: 'columns' }),
};

export const MATRIX_TEXT_OPTIONS: OptionSchema = {
  matrix: defineBooleanOption('write the confusion matrix in place of the metrics'),
  normalize: defineChoiceOption('for the matrix: rates of each row, each column or the total', NORMALIZATIONS),
};

const SHARED_OPTIONS: OptionSchema = {
  ...INPUT_OPTIONS,
  ...DISPLAY_OPTIONS,
  ...GATE_OPTIONS,
  keepRows: { ...defineBooleanOption('keep each row, for error rows and example rows', true), flag: undefined },
};

export const EVALUATE_RUNS_OPTIONS: OptionSchema = {
  ...omitOptions(MATRIX_OPTIONS, ['format']),
  ...omitOptions(REPORT_OPTIONS, ['scores']),
  ...MATRIX_TEXT_OPTIONS,
  ...SHARED_OPTIONS,
};

export const COMPARE_RUNS_OPTIONS: OptionSchema = {
  ...omitOptions(COMPARISON_OPTIONS, ['format']),
  ...COMPARE_OPTIONS,
  ...SHARED_OPTIONS,
};

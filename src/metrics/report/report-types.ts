import type { WarningOptions } from '../../core/diagnostics.js';
import {
  defineBooleanOption,
  defineDataOption,
  defineListOption,
  defineNumberOption,
  defineOption,
  parseNumberFlag,
  WARNING_OPTION,
} from '../../core/option-rules.js';
import type { OptionSchema } from '../../core/options.js';
import type { Label } from '../../labels/label.js';
import type { Interval } from '../../stats/intervals.js';
import type { ScoredSamples } from '../curves/binary-problem.js';
import type { OmittedRows } from '../matrix/matrix.js';
import type { ConfusedPair } from '../matrix/most-confused.js';
import type { Outcomes } from '../matrix/outcomes.js';
import type { ClassMetricName, MetricName, OutcomeMetricName, OverallMetricName } from '../registry.js';

export interface ReportOptions extends WarningOptions {
  /** Of `fBeta`: recall counts `beta` times as much as precision. Default 1. */
  beta?: number;
  /** The value of a metric whose denominator is zero. NaN keeps it out of the averages. Default: 0, with a warning. */
  zeroDivision?: 'warn' | number;
  /** A level such as 0.95 adds an interval to every metric. */
  confidence?: number;
  /** Of the bootstrap. Default 0. */
  seed?: number;
  /** Metrics that the report must hold, such as `top3Accuracy`. Only these are bootstrapped. */
  metrics?: readonly string[];
  /** Further values of k for top-k accuracy. */
  topK?: readonly number[];
  /** The model's scores, which add AUC, average precision, and for probabilities log loss, Brier score and ECE. */
  scores?: ScoredSamples;
  /** The class whose metrics stand for a run in a table of groups. Default: that of the scores, or 1 or true. */
  positive?: Label;
  /** For groups: adds `mean` and `std`. */
  mean?: boolean;
}

export const METRIC_OPTIONS: OptionSchema<
  Pick<ReportOptions, 'beta' | 'confidence' | 'seed' | 'metrics' | 'topK' | 'onWarning'>
> = {
  metrics: defineListOption('the metrics to show, such as accuracy,macro.f1,sensitivity,top5Accuracy'),
  beta: defineNumberOption('add an F-beta, such as 2 or 0.5', { min: 0, max: 1e6 }),
  confidence: defineOption({
    ...defineNumberOption('add intervals at this level, such as 0.95', { min: 0, max: 1 }),
    expected: 'a level between 0 and 1, such as 0.95',
    isValid: (value) => typeof value === 'number' && value > 0 && value < 1,
  }),
  seed: defineNumberOption('of the bootstrap (default: 0)', { min: 0, max: 2 ** 32 - 1, integer: true }),
  topK: defineOption({
    help: 'values of k',
    expected: 'an array of positive integers',
    isValid: (value) => Array.isArray(value) && value.every((k) => Number.isInteger(k) && k > 0),
  }),
  onWarning: WARNING_OPTION,
};

export const REPORT_OPTIONS: OptionSchema<ReportOptions> = {
  ...METRIC_OPTIONS,
  zeroDivision: defineOption({
    help: 'a metric with no denominator (default: 0, with a warning)',
    expected: '"warn", 0, 1 or NaN',
    isValid: (value) => ['warn', 0, 1, Number.NaN].includes(value as number),
    jsonSchema: { enum: ['warn', 0, 1] },
    flag: {
      placeholder: 'warn|0|1|nan',
      parse: (text, _, name) =>
        text === 'warn' ? text : /^nan$/i.test(text) ? Number.NaN : parseNumberFlag(text, _, name),
    },
  }),
  mean: defineBooleanOption('add the mean and standard deviation of the groups'),
  scores: defineDataOption("the model's scores"),
  positive: defineDataOption('the positive class'),
};

/** With `confidence`, each metric `x` has an `xInterval`. */
export type MetricValues<Name extends MetricName> = {
  [Key in Name]?: Key extends `${string}Ratio` ? number | null : number;
} & {
  [Key in Name as `${Key}Interval`]?: Interval | null;
};

export type AverageScores = MetricValues<ClassMetricName> &
  Record<Exclude<OutcomeMetricName, `${string}Ratio`> | 'support', number>;

export type ClassScores<L extends Label = Label> = AverageScores & Outcomes & { label: L };

export type IntervalMethod = 'wilson' | 'delong' | 'bootstrap';

export type MultilabelReport<L extends Label = Label> = MetricValues<OverallMetricName> & {
  classes: ClassScores<L>[];
  macro: AverageScores;
  micro: AverageScores;
  weighted: AverageScores;
  /** For multi-label data: the mean over samples. */
  samples?: MetricValues<ClassMetricName>;
  accuracy: number;
  /** All samples, those that `labels` left out too. */
  total: number;
  beta: number;
  mostConfused: ConfusedPair<L>[];
  positive?: L;
  /** The threshold that produced the predictions. */
  threshold?: number;
  /** Rows that are in no metric; absent if there are none. */
  omitted?: OmittedRows;
  /** Why each NaN or null is undefined, by names such as `kappa` and `auc:cat`. */
  undefinedReasons?: Record<string, string>;
  confidence?: number;
  seed?: number;
  /** By metric. An average always has a bootstrap interval. */
  intervalMethods?: Partial<Record<MetricName, IntervalMethod>>;
};

export type ClassificationReport<L extends Label = Label> = MultilabelReport<L> &
  Record<'balancedAccuracy' | 'mcc' | 'kappa' | 'linearKappa' | 'quadraticKappa', number>;

export interface GroupedReport<Report = ClassificationReport> {
  groups: { name: string; model?: string; slice?: string; report: Report }[];
  /** With `by`: all rows together. */
  overall?: Report;
  mean?: Report;
  /** The sample standard deviation. */
  std?: Report;
  /** With `by` and several models, in place of `overall`, `mean` and `std`. */
  models?: { name: string; overall?: Report; mean?: Report; std?: Report }[];
}

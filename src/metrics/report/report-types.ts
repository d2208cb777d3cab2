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
import type { ModelTests } from '../comparison/comparison-types.js';
import type { ScoredSamples } from '../curves/binary-problem.js';
import { BINNING_OPTIONS, type BinningOptions, CONFIDENCE_OPTION } from '../curves/calibration-options.js';
import type { OmittedRows } from '../matrix/matrix.js';
import type { ConfusedPair } from '../matrix/most-confused.js';
import type { Outcomes } from '../matrix/outcomes.js';
import type { Average, ClassMetricName, MetricName, OutcomeMetricName, OverallMetricName } from '../registry.js';
import type { ThresholdSelection } from '../run.js';

export interface ReportOptions extends WarningOptions, BinningOptions {
  /** Of `fBeta`: recall counts `beta` times as much as precision. Default 1. */
  beta?: number | undefined;
  /** The value of a metric whose denominator is zero. NaN keeps it out of the averages. Default: 0, with a warning. */
  zeroDivision?: 'warn' | number | undefined;
  /** A level such as 0.95 adds an interval to every metric. */
  confidence?: number | undefined;
  /** Of the bootstrap and the permutation test. Default 0. */
  seed?: number | undefined;
  /** Metrics that the report must hold, such as `top3Accuracy`. Only these are resampled. */
  metrics?: readonly string[] | undefined;
  /** Further values of k for top-k accuracy. */
  topK?: readonly number[] | undefined;
  /** The model's scores, which add AUC, average precision, and for probabilities log loss, Brier score and calibration. */
  scores?: ScoredSamples | undefined;
  /** The class whose metrics represent a run in a table of groups. Default: that of the scores, or 1 or true. */
  positive?: Label | undefined;
  /** For groups: adds `mean` and `std`. */
  mean?: boolean | undefined;
}

export const METRIC_OPTIONS: OptionSchema<
  Pick<ReportOptions, 'beta' | 'confidence' | 'seed' | 'metrics' | 'topK' | 'bins' | 'binning' | 'onWarning'>
> = {
  metrics: defineListOption('the metrics to show, such as accuracy,macro.f1,sensitivity,top5Accuracy'),
  beta: defineNumberOption('add an F-beta, such as 2 or 0.5', { min: 0, max: 1e6 }),
  confidence: CONFIDENCE_OPTION,
  seed: defineNumberOption('seed of the bootstrap and the permutation test (default: 0)', {
    min: 0,
    max: 2 ** 32 - 1,
    integer: true,
  }),
  topK: defineOption({
    help: 'values of k',
    expected: 'an array of positive integers',
    isValid: (value) => Array.isArray(value) && value.every((k) => Number.isInteger(k) && k > 0),
  }),
  ...BINNING_OPTIONS,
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
      parse: (text, _, name) => {
        if (text === 'warn') return text;
        return /^nan$/i.test(text) ? Number.NaN : parseNumberFlag(text, _, name);
      },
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

export type IntervalMethod =
  'wilson' | 'miettinen-nurminen' | 'delong' | 'delta' | 'wald' | 'bootstrap' | 'selection-bootstrap';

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
  /** Set if the `positive` option named the class. */
  isPositiveStated?: true;
  /** The threshold that produced the predictions. */
  threshold?: number;
  thresholdSelection?: ThresholdSelection;
  /** For boxes: the overlap at which the matrix matched them. */
  iou?: number;
  /** Rows that are in no metric; absent if there are none. */
  omitted?: OmittedRows;
  /** Why each NaN or null is undefined, by names such as `kappa` and `auc:cat`. */
  undefinedReasons?: Record<string, string>;
  confidence?: number;
  seed?: number;
  /** By metric, and for averages by names such as `macro.f1`. */
  intervalMethods?: Partial<Record<MetricName | `${Average}.${ClassMetricName}`, IntervalMethod>>;
  /** With `confidence`: the independent unit, where that is not a sample. */
  resamplingUnit?: 'subject' | 'image' | 'sentence';
};

type AreaValues = MetricValues<'auc' | 'averagePrecision'> & { support: number };

/** The report of scores without predicted labels. With one score per sample, classes and averages have only `support`. */
export type ScoreReport<L extends Label = Label> = Omit<
  MultilabelReport<L>,
  'classes' | 'macro' | 'micro' | 'weighted' | 'accuracy'
> & { classes: (AreaValues & { label: L })[] } & Record<'macro' | 'micro' | 'weighted', AreaValues>;

/** A matrix with `background` has no true negatives, so its report lacks `tn`, `accuracy` and the metrics that need them. */
export type ClassificationReport<L extends Label = Label> = MultilabelReport<L> &
  Record<'balancedAccuracy' | 'mcc' | 'kappa', number>;

export interface GroupedReport<Report = ClassificationReport> {
  groups: { name: string; model?: string; slice?: string; report: Report }[];
  /** With `by`: all rows together. */
  overall?: Report;
  mean?: Report;
  /** The sample standard deviation. */
  std?: Report;
  /** With `by` and several models, in place of `overall`, `mean` and `std`. */
  models?: { name: string; overall?: Report; mean?: Report; std?: Report }[];
  /** With `confidence` and three or more models: each against the first. */
  modelTests?: ModelTests;
}

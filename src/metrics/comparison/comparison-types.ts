import { createInputError } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { defineBooleanOption } from '../../core/option-rules.js';
import type { OptionSchema } from '../../core/options.js';
import type { Label } from '../../labels/label.js';
import type { Interval } from '../../stats/intervals.js';
import type { Average, ClassMetricName, MetricName, OverallMetricName } from '../registry.js';
import {
  type AverageScores,
  type ClassificationReport,
  type ClassScores,
  METRIC_OPTIONS,
  type MetricValues,
  REPORT_OPTIONS,
  type ReportOptions,
} from '../report/report-types.js';

export interface PairingOptions {
  /** States that the runs have the same samples, row for row. */
  paired?: boolean | undefined;
  /** States that the test sets differ: the runs are independent, and fewer samples are no loss. */
  unpaired?: boolean | undefined;
}

export interface CompareOptions extends Pick<ReportOptions, keyof typeof METRIC_OPTIONS | 'positive'>, PairingOptions {}

export const COMPARE_OPTIONS: OptionSchema<CompareOptions> = {
  ...METRIC_OPTIONS,
  positive: REPORT_OPTIONS.positive,
  paired: defineBooleanOption('the runs have the same samples, row for row'),
  unpaired: defineBooleanOption('the test sets differ: do not pair the runs, and accept fewer samples'),
};

/**
 * - `stated`: `unpaired` was set.
 * - `noSamples`: a run has counts but no rows.
 * - `missingIds`: the new run lacks ids of the base run.
 * - `differentRows`: the runs have no ids, and their row counts, true labels or weights differ.
 * - `sortedByClass`: the runs have no ids, and their rows are sorted by class, so equal true labels prove nothing.
 */
export type UnpairedReason = 'stated' | 'noSamples' | 'missingIds' | 'differentRows' | 'sortedByClass';

export interface PairingSummary {
  paired: boolean;
  pairedBy?: 'id' | 'row';
  unpairedReason?: UnpairedReason;
}

export interface ComparisonTests extends PairingSummary {
  /** McNemar's exact test of the accuracies, for paired runs without subjects. */
  mcnemar?: { pValue: number; broken: number; fixed: number };
  /** DeLong's test of two binary AUCs. */
  delong?: { pValue: number; z: number };
}

/**
 * `next` minus `base`. With `confidence`, each metric `x` has an `xInterval`, an `xStandardError` and a two-sided
 * `xPValue`. A class's `xAdjustedPValue` is corrected over all classes by the maximum standardized change.
 */
export type Changes<Name extends MetricName> = MetricValues<Name> & {
  [Key in Name as `${Key}${'StandardError' | 'PValue' | 'AdjustedPValue'}`]?: number | null;
};

export interface ClassChange<L extends Label = Label> {
  label: L;
  /** Null where the class is missing from that run. */
  base: ClassScores<L> | null;
  next: ClassScores<L> | null;
  /** Null if either is missing. */
  change: (Changes<ClassMetricName> & Omit<AverageScores, 'support'>) | null;
}

export interface Comparison<L extends Label = Label> {
  /** Worst first: classes that the new run lost, then by change in F1, and last those that it gained. */
  classes: ClassChange<L>[];
  base: ClassificationReport<L>;
  next: ClassificationReport<L>;
  change: Changes<OverallMetricName> & Partial<Record<Average, Changes<ClassMetricName>>>;
  /** Samples of the base run that the new run lacks; 0 with `unpaired`. */
  lostSamples: number;
  /** Ids that only the new run has. They are left out of `next` and `change`. Absent if there are none. */
  addedSamples?: number;
  confidence?: number;
  tests?: ComparisonTests;
}

export interface GroupedComparison<L extends Label = Label> {
  groups: { name: string; comparison: Comparison<L> }[];
  /** Groups of the base run that the new run lacks; none with `unpaired`. */
  lostGroups: string[];
  /** With `by`: all rows together. */
  overall?: Comparison<L>;
}

/** The test of one metric of one model against the reference model. */
export interface ModelTest extends PairingSummary {
  model: string;
  /** Such as `accuracy`, `macro.f1` or `recall:cat`. */
  metric: string;
  /** The model's value minus the reference's. */
  change: number;
  interval: Interval | null;
  /** Two-sided. Null if the samples are too few for a test. */
  pValue: number | null;
  /** By Holm's correction over the models, for each metric separately. */
  adjustedPValue: number | null;
}

export interface ModelTests {
  /** The first model. */
  reference: string;
  correction: 'holm';
  tests: ModelTest[];
}

export function checkComparison(comparison: Comparison | GroupedComparison): void {
  if ((comparison as Comparison)?.classes && (comparison as Comparison).next) return;
  if ((comparison as GroupedComparison)?.groups?.[0]?.comparison) return;
  throw createInputError(`${quoteValue(comparison)} is not a comparison; pass the result of compareMatrices`);
}

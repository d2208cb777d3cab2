import { emitWarning, type WarningOptions } from '../../core/diagnostics.js';
import { formatList } from '../../core/format-value.js';
import { defineBooleanOption, defineOption, defineStringOption, WARNING_OPTION } from '../../core/option-rules.js';
import { type OptionSchema, pickOptions, validateOptions } from '../../core/options.js';
import type { Label } from '../../labels/label.js';
import { type BestThreshold, type Criterion, findBestThreshold, isCriterion } from './best-threshold.js';
import { type BinaryProblem, binarizeTargets, SCORED_SAMPLE_KEYS, type ScoredSamples } from './binary-problem.js';
import { getRequiredScores, isRun, type ScoreSource } from './curve-input.js';
import { computeCompactCounts } from './rank-bins.js';
import { computeThresholdCounts, type ThresholdCounts } from './threshold-counts.js';

export interface CurveOptions extends WarningOptions {
  /** The criterion of the best threshold. Default: `'youden'` for ROC and DET, and else `'f1'`. */
  best?: Criterion;
  /** Keeps only the thresholds where the curve turns. Default: with a score for each class, over 5 million scores. */
  compact?: boolean;
}

const CURVE_COMPUTATION_OPTIONS: OptionSchema<CurveOptions> = {
  best: defineOption({
    ...defineStringOption('mark the best threshold by youden, f1, f2, …', 'criterion'),
    expected: '"youden" or an F score such as "f1" or "f0.5"',
    isValid: isCriterion,
  }),
  compact: { ...defineBooleanOption('keep only the thresholds where the curve turns'), flag: undefined },
  onWarning: WARNING_OPTION,
};

export interface OneVsRest<Curve> {
  classes: (Curve & { label: Label })[];
  /** Every score of every class, pooled. */
  micro: Curve;
}

/** What tells one kind of curve from another. */
export interface CurveDefinition<Points> {
  defaultCriterion: Criterion;
  createPoints(counts: ThresholdCounts): Points;
  /** The warning for classes that lack the samples that the curve needs. */
  isDegenerate(counts: ThresholdCounts): boolean;
  describeDegenerate(labels: string): string;
}

const MIN_COMPACT_SCORES = 5_000_000;

export const UNDEFINED_RATES: Pick<CurveDefinition<unknown>, 'isDegenerate' | 'describeDegenerate'> = {
  isDegenerate: ({ positives, negatives }) => positives === 0 || negatives === 0,
  describeDegenerate: (labels) =>
    `AUC is undefined for ${labels}: it needs samples both of the class and of others; add some`,
};

export const UNDEFINED_RECALL: typeof UNDEFINED_RATES = {
  isDegenerate: ({ positives }) => positives === 0,
  describeDegenerate: (labels) => `average precision counts as 0 for ${labels} (no true sample); add some`,
};

/** One curve for a single score; else one for each class against the rest, and the pooled one. */
export function computeCurves<Points>(
  source: ScoreSource,
  options: CurveOptions,
  definition: CurveDefinition<Points>,
): (Points & { best: BestThreshold }) | OneVsRest<Points & { best: BestThreshold }> {
  validateOptions(options, CURVE_COMPUTATION_OPTIONS);
  const input: ScoredSamples & CurveOptions = {
    ...(isRun(source) ? getRequiredScores(source) : source),
    ...pickOptions<CurveOptions>(options, CURVE_COMPUTATION_OPTIONS),
  };
  validateOptions(input, CURVE_COMPUTATION_OPTIONS, SCORED_SAMPLE_KEYS);
  const { kind, problems } = binarizeTargets(input);
  const isCompact =
    input.compact ?? (kind !== 'binary' && problems.length * problems[0].scores.length > MIN_COMPACT_SCORES);
  const degenerateLabels: Label[] = [];
  const computeCurve = (pooled: readonly BinaryProblem[], label?: Label): Points & { best: BestThreshold } => {
    const counts = isCompact ? computeCompactCounts(pooled) : computeThresholdCounts(pooled);
    if (label !== undefined && definition.isDegenerate(counts)) degenerateLabels.push(label);
    const best = findBestThreshold(pooled, counts, input.best ?? definition.defaultCriterion);
    return { ...definition.createPoints(counts), best };
  };
  const result =
    kind === 'binary'
      ? computeCurve(problems, problems[0].label)
      : {
          classes: problems.map((problem) => ({ label: problem.label, ...computeCurve([problem], problem.label) })),
          micro: computeCurve(problems),
        };
  if (degenerateLabels.length > 0) emitWarning(input, definition.describeDegenerate(formatList(degenerateLabels)));
  return result;
}

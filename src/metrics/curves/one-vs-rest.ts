import { emitWarning, type WarningOptions } from '../../core/diagnostics.js';
import { formatList } from '../../core/format-value.js';
import { defineBooleanOption, defineOption, defineStringOption, WARNING_OPTION } from '../../core/option-rules.js';
import type { OptionSchema } from '../../core/options.js';
import { PAUSE, type Steps } from '../../core/steps.js';
import type { Label } from '../../labels/label.js';
import { sumBy } from '../matrix/outcomes.js';
import { type BandDefinition, type CurveBand, computeBands, countAtCutoffs, selectCutoffs } from './bands.js';
import { type BestThreshold, type Criterion, findBestThreshold, isCriterion } from './best-threshold.js';
import { type BinaryProblem, binarizeTargets } from './binary-problem.js';
import { CONFIDENCE_OPTION } from './calibration-options.js';
import { getSourceSubjects, mergeSourceOptions, type ScoreSource } from './curve-input.js';
import { computeCompactCounts } from './rank-bins.js';
import { computeThresholdCounts, type ThresholdCounts } from './threshold-counts.js';

export interface CurveOptions extends WarningOptions {
  /** The criterion of the best threshold. Default: `'youden'` for ROC and DET, and else `'f1'`. */
  best?: Criterion | undefined;
  /** Adds the `operatingPoint` of this threshold, or of the one that this criterion selects. */
  threshold?: number | Criterion | undefined;
  /** A level such as 0.95 adds the interval of the area, and for up to 10 classes pointwise `bands`. */
  confidence?: number | undefined;
  /** Keeps only the thresholds where the curve turns. Default: with a score for each class, over 5 million scores. */
  compact?: boolean | undefined;
}

const CRITERIA = '"youden", an F score such as "f1", "specificity=0.9" or "sensitivity=0.9"';

export const CURVE_COMPUTATION_OPTIONS: OptionSchema<CurveOptions> = {
  best: defineOption({
    ...defineStringOption('mark the best threshold by youden, f1, f2, specificity=0.9 or sensitivity=0.9', 'criterion'),
    expected: CRITERIA,
    isValid: isCriterion,
  }),
  threshold: defineOption({
    ...defineStringOption('mark this threshold, or the one that a criterion selects', 'number|criterion'),
    expected: `a number, ${CRITERIA}`,
    isValid: (value) => Number.isFinite(value) || isCriterion(value),
    jsonSchema: { type: ['number', 'string'] },
  }),
  confidence: {
    ...CONFIDENCE_OPTION,
    help: 'draw a band, and give the interval of the area, at this level, such as 0.95',
  },
  compact: { ...defineBooleanOption('keep only the thresholds where the curve turns'), flag: undefined },
  onWarning: WARNING_OPTION,
};

/** The rates that a threshold gives. */
export type OperatingPoint = Pick<BestThreshold, 'threshold' | 'shortThreshold' | 'precision' | 'recall' | 'fpr'>;

/** What every curve over thresholds has besides its points. */
export interface CurveDetails {
  best: BestThreshold;
  /** With `threshold`. */
  operatingPoint?: OperatingPoint;
  confidence?: number;
  /** With `confidence`: one for each line of the curve. An average has none. */
  bands?: CurveBand[];
}

export interface OneVsRest<Curve> {
  classes: (Curve & { label: Label })[];
  /** Every score of every class, pooled. */
  micro: Curve;
}

/** What tells one kind of curve from another. */
export interface CurveDefinition<Points> {
  defaultCriterion: Criterion;
  createPoints(counts: ThresholdCounts): Points;
  /** @param cutoffs The thresholds, descending, at which replicates are counted. */
  defineBands(cutoffs: readonly number[]): BandDefinition;
  /** The warning for classes that lack the samples that the curve needs. */
  isDegenerate(counts: ThresholdCounts): boolean;
  describeDegenerate(labels: string): string;
}

const MIN_COMPACT_SCORES = 5_000_000;
const MAX_BANDED_CLASSES = 10;

export const UNDEFINED_RATES: Pick<CurveDefinition<unknown>, 'isDegenerate' | 'describeDegenerate'> = {
  isDegenerate: ({ positives, negatives }) => positives === 0 || negatives === 0,
  describeDegenerate: (labels) => `AUC is undefined for ${labels}: it needs samples both of the class and of others`,
};

export const UNDEFINED_RECALL: typeof UNDEFINED_RATES = {
  isDegenerate: ({ positives }) => positives === 0,
  describeDegenerate: (labels) => `average precision counts as 0 for ${labels} (no true sample)`,
};

/** The threshold with the fewest digits, from four on, that changes no prediction. */
function shortenThreshold(threshold: number, problems: readonly BinaryProblem[]): number {
  for (let digits = 4; digits < 17; digits++) {
    const rounded = Number(threshold.toPrecision(digits));
    const isEquivalent = (problem: BinaryProblem): boolean => {
      const { tps, fps } = countAtCutoffs(problem, [Math.max(rounded, threshold), Math.min(rounded, threshold)]);
      return tps[1] === tps[2] && fps[1] === fps[2];
    };
    if (rounded === threshold || problems.every(isEquivalent)) return rounded;
  }
  return threshold;
}

function findOperatingPoint(
  problems: readonly BinaryProblem[],
  counts: ThresholdCounts,
  threshold: number | Criterion,
): OperatingPoint {
  if (typeof threshold === 'string') {
    const { by: _by, value: _value, matrix: _matrix, ...point } = findBestThreshold(problems, counts, threshold);
    return point;
  }
  const parts = problems.map((problem) => countAtCutoffs(problem, [threshold]));
  const tp = sumBy(parts, ({ tps }) => tps[1]);
  const fp = sumBy(parts, ({ fps }) => fps[1]);
  const shortThreshold = shortenThreshold(threshold, problems);
  return {
    threshold,
    shortThreshold,
    precision: tp + fp > 0 ? tp / (tp + fp) : 1,
    recall: tp / counts.positives,
    fpr: fp / counts.negatives,
  };
}

/** One curve for a single score; else one for each class against the rest, and the pooled one. */
export function* computeCurves<Points>(
  source: ScoreSource,
  options: CurveOptions,
  definition: CurveDefinition<Points>,
): Steps<(Points & CurveDetails) | OneVsRest<Points & CurveDetails>> {
  const input = mergeSourceOptions(source, options, CURVE_COMPUTATION_OPTIONS);
  const { threshold, confidence } = input;
  const { kind, problems } = binarizeTargets(input);
  const isCompact =
    input.compact ?? (kind !== 'binary' && problems.length * problems[0].scores.length > MIN_COMPACT_SCORES);
  const degenerateLabels: Label[] = [];
  function* computeCurve(pooled: readonly BinaryProblem[], label?: Label): Steps<Points & CurveDetails> {
    yield PAUSE;
    const counts = isCompact ? yield* computeCompactCounts(pooled) : computeThresholdCounts(pooled);
    yield PAUSE;
    const isDegenerate = definition.isDegenerate(counts);
    if (label !== undefined && isDegenerate) degenerateLabels.push(label);
    const details: CurveDetails = {
      best: findBestThreshold(pooled, counts, input.best ?? definition.defaultCriterion),
    };
    if (threshold !== undefined) details.operatingPoint = findOperatingPoint(pooled, counts, threshold);
    if (confidence !== undefined) details.confidence = confidence;
    if (confidence !== undefined && label !== undefined && !isDegenerate && problems.length <= MAX_BANDED_CLASSES) {
      yield PAUSE;
      const cutoffs = selectCutoffs(isCompact ? computeThresholdCounts(pooled) : counts);
      const bandOptions = { confidence, subjects: getSourceSubjects(source) };
      details.bands = computeBands(
        pooled[0],
        countAtCutoffs(pooled[0], cutoffs),
        cutoffs,
        definition.defineBands(cutoffs),
        bandOptions,
      );
    }
    // Last, since it may overwrite the counts.
    return { ...definition.createPoints(counts), ...details };
  }
  const classes: OneVsRest<Points & CurveDetails>['classes'] = [];
  for (const problem of kind === 'binary' ? [] : problems) {
    yield { completed: classes.length, total: 2 * problems.length, name: '' };
    classes.push({ label: problem.label, ...(yield* computeCurve([problem], problem.label)) });
  }
  const pooledCurve = yield* computeCurve(problems, kind === 'binary' ? problems[0].label : undefined);
  if (degenerateLabels.length > 0) emitWarning(input, definition.describeDegenerate(formatList(degenerateLabels)));
  return kind === 'binary' ? pooledCurve : { classes, micro: pooledCurve };
}

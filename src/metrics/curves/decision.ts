import { createInputError, type WarningOptions } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { WARNING_OPTION } from '../../core/option-rules.js';
import type { OptionSchema } from '../../core/options.js';
import { type CurveBand, computeBands, countAtCutoffs } from './bands.js';
import { binarizeTargets, findPositiveProblem, type ScoredSamples } from './binary-problem.js';
import { checkScoreProbabilities } from './calibration.js';
import { CONFIDENCE_OPTION } from './calibration-options.js';
import { getSourceSubjects, mapScoreSources, mergeSourceOptions, type ScoreSource } from './curve-input.js';
import type { ThresholdCounts } from './threshold-counts.js';

export interface DecisionCurveOptions extends WarningOptions {
  /** A level such as 0.95 adds a pointwise band. */
  confidence?: number | undefined;
}

export interface DecisionCurve {
  /** The threshold probabilities 0, 0.01, … 0.99. */
  thresholds: number[];
  /** Of treating each sample whose probability is at or above the threshold. Treating none has a net benefit of 0. */
  netBenefit: number[];
  /** The net benefit of treating every sample. */
  treatAll: number[];
  /** The share of positives, which is the highest possible net benefit. */
  prevalence: number;
  confidence?: number;
  /** With `confidence`: one band, around `netBenefit`. */
  bands?: CurveBand[];
}

export const DECISION_OPTIONS: OptionSchema<DecisionCurveOptions> = {
  confidence: CONFIDENCE_OPTION,
  onWarning: WARNING_OPTION,
};

const THRESHOLDS = Array.from({ length: 100 }, (_, i) => i / 100);

/** True positives less false positives, which count as much as the odds of the threshold; per sample. */
function computeNetBenefit(tp: number, fp: number, total: number, threshold: number): number {
  return (tp - (fp * threshold) / (1 - threshold)) / total;
}

function sampleNetBenefit({ tps, fps, positives, negatives }: ThresholdCounts): number[] {
  return THRESHOLDS.map((threshold, i) =>
    computeNetBenefit(tps[THRESHOLDS.length - i], fps[THRESHOLDS.length - i], positives + negatives, threshold),
  );
}

function computeSourceCurve(source: ScoreSource, options: DecisionCurveOptions): DecisionCurve {
  const input = mergeSourceOptions(source, options, DECISION_OPTIONS);
  const scores = binarizeTargets(input);
  const problem = findPositiveProblem(scores);
  if (!problem)
    throw createInputError(
      msg`a decision curve needs the probability of one class; select its column with {score} and {positive}`,
    );
  checkScoreProbabilities(scores, 'a decision curve');
  const cutoffs = THRESHOLDS.toReversed();
  const counts = countAtCutoffs(problem, cutoffs);
  const { positives, negatives } = counts;
  const curve = {
    thresholds: [...THRESHOLDS],
    netBenefit: sampleNetBenefit(counts),
    treatAll: THRESHOLDS.map((threshold) => computeNetBenefit(positives, negatives, positives + negatives, threshold)),
    prevalence: positives / (positives + negatives),
  };
  const { confidence } = input;
  if (confidence === undefined) return curve;
  const definition = { positions: THRESHOLDS, sampleLines: (drawn: ThresholdCounts) => [sampleNetBenefit(drawn)] };
  return {
    ...curve,
    confidence,
    bands: computeBands(problem, counts, cutoffs, definition, { confidence, subjects: getSourceSubjects(source) }),
  };
}

/**
 * Computes a decision curve: net benefit against threshold probability, with that of treating all.
 * @param input True labels with the positive class's probability; a run; or a Map of either by name.
 * @param options They may also stand beside the scores in `input`.
 * @returns The curve; for a Map, a Map of curves.
 * @throws ConfmatError if a score is outside 0 to 1, or the positive class cannot be inferred.
 * @example
 * computeDecisionCurve({ yTrue: [0, 1, 1], yScore: [0.2, 0.4, 0.9] }).netBenefit[30];
 */
export function computeDecisionCurve(
  input: ScoreSource | (ScoredSamples & DecisionCurveOptions),
  options?: DecisionCurveOptions,
): DecisionCurve;
export function computeDecisionCurve<Name>(
  input: ReadonlyMap<Name, ScoreSource>,
  options?: DecisionCurveOptions,
): Map<Name, DecisionCurve>;
export function computeDecisionCurve(input: unknown, options: DecisionCurveOptions = {}): unknown {
  return mapScoreSources(input, options, computeSourceCurve);
}

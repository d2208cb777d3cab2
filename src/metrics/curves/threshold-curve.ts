import { computeFScore } from '../matrix/outcomes.js';
import type { BestThreshold } from './best-threshold.js';
import type { BinaryScores, PerClassScores, ScoredSamples } from './binary-problem.js';
import { type CurveOptions, computeCurves, type OneVsRest, UNDEFINED_RECALL } from './one-vs-rest.js';
import type { ThresholdCounts } from './threshold-counts.js';

/** One entry for each distinct score. */
export interface ThresholdCurve {
  /** Ascending. */
  thresholds: number[];
  precision: number[];
  recall: number[];
  f1: number[];
  best: BestThreshold;
}

function createPoints({ thresholds, tps, fps, positives }: ThresholdCounts): Omit<ThresholdCurve, 'best'> {
  const mapAscending = (getValue: (tp: number, fp: number) => number): number[] =>
    Array.from(tps, (tp, i) => getValue(tp, fps[i])).reverse();
  return {
    thresholds: Array.from(thresholds).reverse(),
    precision: mapAscending((tp, fp) => tp / (tp + fp)),
    recall: mapAscending((tp) => tp / positives),
    f1: mapAscending((tp, fp) => computeFScore(tp, fp, positives - tp, 1)),
  };
}

/**
 * Computes precision, recall and F1 at every threshold.
 * @param input True labels and scores: one a sample, or one for each class.
 * @returns The curve; with a score for each class, `{ classes, micro }`.
 * @throws ConfmatError if a score is not finite, or the positive class cannot be inferred.
 * @example
 * computeThresholdCurve({ yTrue: [0, 1, 1], yScore: [0.2, 0.4, 0.9] }).best.threshold;
 */
export function computeThresholdCurve(input: BinaryScores & CurveOptions): ThresholdCurve;
export function computeThresholdCurve(input: PerClassScores & CurveOptions): OneVsRest<ThresholdCurve>;
export function computeThresholdCurve(input: ScoredSamples & CurveOptions): ThresholdCurve | OneVsRest<ThresholdCurve>;
export function computeThresholdCurve(input: ScoredSamples & CurveOptions): ThresholdCurve | OneVsRest<ThresholdCurve> {
  const describeDegenerate = (labels: string): string => `recall is undefined for ${labels} (no true sample); add some`;
  return computeCurves(input, { defaultCriterion: 'f1', createPoints, ...UNDEFINED_RECALL, describeDegenerate });
}

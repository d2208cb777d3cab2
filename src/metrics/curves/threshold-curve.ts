import { runSteps, type Steps } from '../../core/steps.js';
import { computeFScore } from '../matrix/outcomes.js';
import type { BandDefinition } from './bands.js';
import type { BinaryScores, PerClassScores, ScoredSamples } from './binary-problem.js';
import { mapScoreSources, type ScoreSource } from './curve-input.js';
import {
  type CurveDetails,
  type CurveOptions,
  computeCurves,
  type OneVsRest,
  UNDEFINED_RECALL,
} from './one-vs-rest.js';
import type { ThresholdCounts } from './threshold-counts.js';

/** One entry for each distinct score. */
export interface ThresholdCurve extends CurveDetails {
  /** Ascending. */
  thresholds: number[];
  precision: number[];
  recall: number[];
  f1: number[];
}

function createPoints({ thresholds, tps, fps, positives }: ThresholdCounts): Omit<ThresholdCurve, keyof CurveDetails> {
  const mapAscending = (getValue: (tp: number, fp: number) => number): number[] =>
    Array.from(tps, (tp, i) => getValue(tp, fps[i])).reverse();
  return {
    thresholds: Array.from(thresholds).reverse(),
    precision: mapAscending((tp, fp) => tp / (tp + fp)),
    recall: mapAscending((tp) => tp / positives),
    f1: mapAscending((tp, fp) => computeFScore(tp, fp, positives - tp, 1)),
  };
}

function defineBands(cutoffs: readonly number[]): BandDefinition {
  const sampleLines = (counts: ThresholdCounts): number[][] => {
    const { precision, recall, f1 } = createPoints(counts);
    // The first and last thresholds of these counts are infinite.
    return [precision, recall, f1].map((values) => values.slice(1, -1));
  };
  return { positions: cutoffs.toReversed(), sampleLines };
}

/** The steps of `computeThresholdCurve` for one source. */
export function traceThresholdCurves(
  source: ScoreSource,
  options: CurveOptions,
): Steps<ThresholdCurve | OneVsRest<ThresholdCurve>> {
  const describeDegenerate = (labels: string): string => `recall is undefined for ${labels} (no true sample)`;
  return computeCurves(source, options, {
    defaultCriterion: 'f1',
    createPoints,
    defineBands,
    ...UNDEFINED_RECALL,
    describeDegenerate,
  });
}

/**
 * Computes precision, recall and F1 at every threshold.
 * @param input True labels with one score per sample or per class; a run; or a Map of either by name.
 * @param options They may also stand beside the scores in `input`.
 * @returns The curve; with a score for each class, `{ classes, micro }`.
 * @throws ConfmatError if a score is not finite, or the positive class cannot be inferred.
 * @example
 * computeThresholdCurve({ yTrue: [0, 1, 1], yScore: [0.2, 0.4, 0.9] }).best.threshold;
 */
export function computeThresholdCurve(input: BinaryScores & CurveOptions, options?: CurveOptions): ThresholdCurve;
export function computeThresholdCurve(
  input: PerClassScores & CurveOptions,
  options?: CurveOptions,
): OneVsRest<ThresholdCurve>;
export function computeThresholdCurve(
  input: ScoreSource | (ScoredSamples & CurveOptions),
  options?: CurveOptions,
): ThresholdCurve | OneVsRest<ThresholdCurve>;
export function computeThresholdCurve<Name>(
  input: ReadonlyMap<Name, ScoreSource>,
  options?: CurveOptions,
): Map<Name, ThresholdCurve | OneVsRest<ThresholdCurve>>;
export function computeThresholdCurve(input: unknown, options: CurveOptions = {}): unknown {
  return mapScoreSources(input, options, (source) => runSteps(traceThresholdCurves(source, options)));
}

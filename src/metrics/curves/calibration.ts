import { createInputError, createOptionError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { pickOptions, validateOptions } from '../../core/options.js';
import { getCommonLength } from '../../labels/label-encoder.js';
import { toWeights } from '../../labels/weights.js';
import { measureDesignEffect } from '../../stats/design-effect.js';
import { computeWilsonInterval, getCriticalValue, type Interval } from '../../stats/intervals.js';
import { sumValues } from '../../stats/sum.js';
import type { Samples, Subjects } from '../run.js';
import { getRunScores } from '../run-access.js';
import {
  type BinarizedScores,
  binarizeTargets,
  findPositiveProblem,
  getPositiveFlags,
  SCORED_SAMPLE_KEYS,
  type ScoredSamples,
} from './binary-problem.js';
import { assignBins, sumBins } from './calibration-bins.js';
import { CALIBRATION_OPTIONS, type CalibrationOptions } from './calibration-options.js';
import { isRun, mapScoreSources, type ScoreSource } from './curve-input.js';
import { findNonProbability, validateColumn } from './validate-scores.js';

export { CALIBRATION_OPTIONS, type CalibrationOptions };

export interface CalibrationCurve {
  /** Whether the probabilities are of the positive class, or are the confidence of the predicted class. */
  target: 'positive' | 'top-label';
  /** For each bin that has samples. */
  meanPredicted: number[];
  fractionPositive: number[];
  /** With `confidence`: Wilson's interval of each `fractionPositive`. */
  fractionPositiveIntervals?: Interval[];
  confidence?: number;
  /** The weight in every bin. A bin includes its upper edge. */
  histogram: number[];
  /** Ascending, and one more than the bins. Quantile edges can repeat. */
  binEdges: number[];
  /** The expected calibration error: the mean distance from the diagonal, weighted by the histogram. */
  ece: number;
}

/** Probabilities, each with whether its event happened. */
export interface Forecasts {
  target: CalibrationCurve['target'];
  probabilities: ArrayLike<number>;
  outcomes: Uint8Array;
  weights?: Float64Array | undefined;
}

const RUN_KEYS = ['matrix', 'scores', 'samples', 'unit', 'taskMetrics', 'threshold', 'thresholdSelection', 'readRows'];
const SAMPLE_KEYS = ['yPred', 'predScore', 'ids', 'rowIndices', 'subjects', 'omitted'];

export function checkProbabilities(columns: readonly ArrayLike<number>[], purpose: string): void {
  const example = findNonProbability(columns);
  if (example === undefined) return;
  throw createInputError(
    `${purpose} needs probabilities from 0 to 1, but a score is ${example}; apply softmax or a sigmoid first`,
  );
}

/** Scores from a column that is named as logits are refused even if they lie from 0 to 1. */
export function checkScoreProbabilities({ problems, areLogits }: BinarizedScores, purpose: string): void {
  if (areLogits)
    throw createInputError(
      `${purpose} needs probabilities, but the scores are logits; apply softmax or a sigmoid first`,
    );
  checkProbabilities(
    problems.map(({ scores }) => scores),
    purpose,
  );
}

/** The positive class's probability; for labels, those of all pooled; and for more classes, the top one. */
export function getScoreForecasts(scores: BinarizedScores): Forecasts {
  const { problems, kind } = scores;
  const { weights, scores: firstColumn } = problems[0];
  const positive = findPositiveProblem(scores);
  if (positive)
    return { target: 'positive', probabilities: positive.scores, outcomes: getPositiveFlags(positive), weights };
  const { length } = firstColumn;
  const size = kind === 'multilabel' ? length * problems.length : length;
  const probabilities = new Float64Array(size).fill(-1);
  const outcomes = new Uint8Array(size);
  for (const [k, problem] of problems.entries()) {
    const flags = getPositiveFlags(problem);
    const offset = kind === 'multilabel' ? k * length : 0;
    for (let row = 0; row < length; row++) {
      if (problem.scores[row] <= probabilities[offset + row]) continue;
      probabilities[offset + row] = problem.scores[row];
      outcomes[offset + row] = flags[row];
    }
  }
  const pooledWeights = weights && probabilities.map((_, i) => weights[i % length]);
  return { target: kind === 'multilabel' ? 'positive' : 'top-label', probabilities, outcomes, weights: pooledWeights };
}

export function getConfidenceForecasts({ yTrue, yPred, predScore, sampleWeight }: Samples): Forecasts {
  const length = getCommonLength({ yTrue, yPred, predScore, sampleWeight });
  if (length === 0) throw createInputError('yTrue has 0 samples; give at least 1');
  const outcomes = new Uint8Array(length);
  for (let row = 0; row < length; row++) outcomes[row] = Number(yTrue[row] === yPred[row]);
  return {
    target: 'top-label',
    probabilities: validateColumn(predScore as ArrayLike<number>, (i) => `predScore[${i}]`),
    outcomes,
    weights: sampleWeight && toWeights(sampleWeight, 0, length),
  };
}

/** The design effect of each bin's fraction of positives. Pooled multi-label forecasts repeat the samples. */
function measureBinDesignEffects(
  { outcomes, weights }: Forecasts,
  bins: Uint16Array,
  { ids, indices }: Subjects,
): Map<number, number> {
  const rowsByBin = Map.groupBy(bins.keys(), (row) => bins[row]);
  const successes = new Float64Array(ids.length);
  const trials = new Float64Array(ids.length);
  const designEffects = new Map<number, number>();
  for (const [bin, rows] of rowsByBin) {
    for (const row of rows) {
      const subject = indices[row % indices.length];
      trials[subject] += weights?.[row] ?? 1;
      successes[subject] += (weights?.[row] ?? 1) * outcomes[row];
    }
    designEffects.set(bin, measureDesignEffect(successes, trials));
    successes.fill(0);
    trials.fill(0);
  }
  return designEffects;
}

function binForecasts(forecasts: Forecasts, options: CalibrationOptions, subjects?: Subjects): CalibrationCurve {
  const { bins, edges } = assignBins(forecasts, options);
  const { histogram, probabilitySums, outcomeSums } = sumBins(forecasts, bins, edges.length - 1);
  const filledBins = [...histogram.keys()].filter((bin) => histogram[bin] > 0);
  const gaps = outcomeSums.map((sum, bin) => Math.abs(sum - probabilitySums[bin]));
  const curve = {
    target: forecasts.target,
    meanPredicted: filledBins.map((bin) => probabilitySums[bin] / histogram[bin]),
    fractionPositive: filledBins.map((bin) => outcomeSums[bin] / histogram[bin]),
    histogram: [...histogram],
    binEdges: edges,
    ece: sumValues(gaps) / sumValues(histogram),
  };
  const { confidence } = options;
  if (confidence === undefined) return curve;
  if (forecasts.weights?.every(Number.isInteger) === false)
    throw createOptionError(msg`{confidence} needs integer weights, and these are fractional; remove either`);
  const designEffects = subjects && measureBinDesignEffects(forecasts, bins, subjects);
  const z = getCriticalValue(confidence);
  const fractionPositiveIntervals = filledBins.map((bin) =>
    computeWilsonInterval(outcomeSums[bin], histogram[bin], z * Math.sqrt(designEffects?.get(bin) ?? 1)),
  );
  return { ...curve, fractionPositiveIntervals, confidence };
}

type CalibrationInput = (ScoreSource | Samples) & CalibrationOptions & { subjects?: Subjects | undefined };

function computeSourceCurve(input: CalibrationInput, options: CalibrationOptions): CalibrationCurve {
  validateOptions(input, CALIBRATION_OPTIONS, [...SCORED_SAMPLE_KEYS, ...SAMPLE_KEYS, ...RUN_KEYS]);
  const samples = ('yTrue' in input ? input : input.samples) as Samples | undefined;
  const plainScores = 'yScore' in input ? (input as ScoredSamples) : undefined;
  const scoredSamples = isRun(input) ? getRunScores(input) : plainScores;
  if (!scoredSamples && !samples?.predScore)
    throw createInputError(msg`calibration needs yScore, or yPred with {predScore}; give either`);
  const scores = scoredSamples && binarizeTargets(scoredSamples);
  if (scores) checkScoreProbabilities(scores, 'calibration');
  const forecasts = scores ? getScoreForecasts(scores) : getConfidenceForecasts(samples as Samples);
  checkProbabilities([forecasts.probabilities], 'calibration');
  const settings: CalibrationOptions = { ...input, ...pickOptions<CalibrationOptions>(options, CALIBRATION_OPTIONS) };
  return binForecasts(forecasts, settings, samples?.subjects);
}

/**
 * Computes a calibration curve, as scikit-learn's `calibration_curve` does, with its histogram and ECE.
 * @param input A run; `{ yTrue, yScore }` with probabilities; or `{ yTrue, yPred, predScore }` with the predicted class's. A Map of these gives a Map.
 * @param options `bins`, `binning` and `confidence`. They may also be keys of `input`.
 * @returns The curve. With more than two classes, it is that of the predicted class's confidence.
 * @throws ConfmatError if the input has no scores, or a score is outside 0 to 1.
 * @example
 * computeCalibrationCurve({ yTrue: [0, 1, 1], yScore: [0.2, 0.4, 0.9], bins: 5 }).ece;
 */
export function computeCalibrationCurve<Name>(
  input: ReadonlyMap<Name, CalibrationInput>,
  options?: CalibrationOptions,
): Map<Name, CalibrationCurve>;
export function computeCalibrationCurve(input: CalibrationInput, options?: CalibrationOptions): CalibrationCurve;
export function computeCalibrationCurve(input: unknown, options: CalibrationOptions = {}): unknown {
  validateOptions(options, CALIBRATION_OPTIONS);
  return mapScoreSources(input, options, computeSourceCurve);
}

import { createInputError, type WarningOptions } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { defineNumberOption, WARNING_OPTION } from '../../core/option-rules.js';
import { type OptionSchema, validateOptions } from '../../core/options.js';
import { getCommonLength } from '../../labels/label-encoder.js';
import { toWeights } from '../../labels/weights.js';
import type { Samples } from '../run.js';
import {
  type BinarizedScores,
  binarizeTargets,
  findPositiveProblem,
  getPositiveFlags,
  SCORED_SAMPLE_KEYS,
  type ScoredSamples,
} from './binary-problem.js';
import { findNonProbability, validateColumn } from './validate-scores.js';

export interface CalibrationOptions extends WarningOptions {
  /** Of equal width, from 0 to 1. Default 10. */
  bins?: number;
}

export interface CalibrationCurve {
  /** Whether the probabilities are of the positive class, or are the confidence of the predicted class. */
  target: 'positive' | 'top-label';
  /** For each bin that has samples. */
  meanPredicted: number[];
  fractionPositive: number[];
  /** The weight in every bin. A bin includes its upper edge. */
  histogram: number[];
  /** The expected calibration error: the mean distance from the diagonal, weighted by the histogram. */
  ece: number;
}

/** Probabilities, each with whether its event happened. */
export interface Forecasts {
  target: CalibrationCurve['target'];
  probabilities: ArrayLike<number>;
  outcomes: Uint8Array;
  weights?: Float64Array;
}

export const DEFAULT_BIN_COUNT = 10;

export const CALIBRATION_OPTIONS: OptionSchema<CalibrationOptions> = {
  bins: defineNumberOption(`bins of equal width (default: ${DEFAULT_BIN_COUNT})`, { min: 1, max: 1000, integer: true }),
  onWarning: WARNING_OPTION,
};

export function checkProbabilities(columns: readonly ArrayLike<number>[], purpose: string): void {
  const example = findNonProbability(columns);
  if (example === undefined) return;
  throw createInputError(
    `${purpose} needs probabilities from 0 to 1, but a score is ${example}; apply softmax or a sigmoid first`,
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
  if (length === 0) throw createInputError('there are no samples; give at least one');
  return {
    target: 'top-label',
    probabilities: validateColumn(predScore as ArrayLike<number>, (i) => `predScore[${i}]`),
    outcomes: Uint8Array.from({ length }, (_, row) => Number(yTrue[row] === yPred[row])),
    weights: sampleWeight && toWeights(sampleWeight, 0, length),
  };
}

/** The edges are multiples of the step, as in NumPy's `linspace`. */
export function getCalibrationBin(probability: number, binCount: number): number {
  const step = 1 / binCount;
  const bin = Math.min(binCount - 1, Math.floor(probability * binCount));
  if (bin + 1 < binCount && probability > (bin + 1) * step) return bin + 1;
  return bin > 0 && probability <= bin * step ? bin - 1 : bin;
}

function binForecasts({ target, probabilities, outcomes, weights }: Forecasts, binCount: number): CalibrationCurve {
  const [histogram, probabilitySums, outcomeSums] = [0, 1, 2].map(() => new Array<number>(binCount).fill(0));
  for (let row = 0; row < outcomes.length; row++) {
    const bin = getCalibrationBin(probabilities[row], binCount);
    const weight = weights ? weights[row] : 1;
    histogram[bin] += weight;
    probabilitySums[bin] += weight * probabilities[row];
    outcomeSums[bin] += weight * outcomes[row];
  }
  const filledBins = [...histogram.keys()].filter((bin) => histogram[bin] > 0);
  const sumBins = (getValue: (bin: number) => number): number =>
    filledBins.reduce((total, bin) => total + getValue(bin), 0);
  return {
    target,
    meanPredicted: filledBins.map((bin) => probabilitySums[bin] / histogram[bin]),
    fractionPositive: filledBins.map((bin) => outcomeSums[bin] / histogram[bin]),
    histogram,
    ece: sumBins((bin) => Math.abs(outcomeSums[bin] - probabilitySums[bin])) / sumBins((bin) => histogram[bin]),
  };
}

/**
 * Computes a calibration curve, as scikit-learn's `calibration_curve` does, with its histogram and ECE.
 * @param input `{ yTrue, yScore }` with probabilities, or `{ yTrue, yPred, predScore }` with the predicted class's.
 * @returns The curve. With more than two classes, it is that of the predicted class's confidence.
 * @throws ConfmatError if a score is outside 0 to 1.
 * @example
 * computeCalibrationCurve({ yTrue: [0, 1, 1], yScore: [0.2, 0.4, 0.9], bins: 5 }).ece;
 */
export function computeCalibrationCurve(input: (ScoredSamples | Samples) & CalibrationOptions): CalibrationCurve {
  validateOptions(input, CALIBRATION_OPTIONS, [...SCORED_SAMPLE_KEYS, 'yPred', 'predScore', 'ids', 'rowIndices']);
  if (!('yScore' in input) && !input.predScore)
    throw createInputError(msg`calibration needs yScore, or yPred with {predScore}; give either`);
  const scores = 'yScore' in input ? binarizeTargets(input) : undefined;
  if (scores)
    checkProbabilities(
      scores.problems.map((problem) => problem.scores),
      'calibration',
    );
  const forecasts = scores ? getScoreForecasts(scores) : getConfidenceForecasts(input as Samples);
  checkProbabilities([forecasts.probabilities], 'calibration');
  return binForecasts(forecasts, input.bins ?? DEFAULT_BIN_COUNT);
}

import type { Label } from '../../labels/label.js';
import { sumValues, sumWeighted } from '../../stats/sum.js';
import type { BinarizedScores } from '../curves/binary-problem.js';
import { type Forecasts, getScoreForecasts } from '../curves/calibration.js';
import { assignBins } from '../curves/calibration-bins.js';
import { DEFAULT_BIN_COUNT } from '../curves/calibration-options.js';
import { findNonProbability } from '../curves/validate-scores.js';
import type { MetricName } from '../registry.js';
import { listAreaStatistics, type RowWeights } from './area-statistics.js';
import type { Estimator, Statistic } from './estimator.js';
import { useWilsonInterval } from './outcome-statistics.js';

/** Rounded probabilities of one sample may miss a sum of 1 by this much. */
const SUM_TOLERANCE = 0.02;

function defineMean(metric: MetricName, values: Float64Array, weights: RowWeights): Statistic {
  return { scope: 'overall', metric, evaluate: () => sumWeighted(values, weights.values) / weights.total };
}

function defineEce({ probabilities, outcomes }: Forecasts, weights: RowWeights): Statistic {
  const { bins } = assignBins({ probabilities }, {});
  const evaluate = (): number => {
    const { values } = weights;
    const gaps = new Float64Array(DEFAULT_BIN_COUNT);
    for (let row = 0, { length } = bins; row < length; row++)
      gaps[bins[row]] += values[row] * (outcomes[row] - probabilities[row]);
    return gaps.reduce((sum, gap) => sum + Math.abs(gap), 0) / weights.total;
  };
  return { scope: 'overall', metric: 'ece', evaluate };
}

/** For each row: the column of its true class, and that column's score. */
function findTrueScores({ problems }: BinarizedScores): { columns: Uint32Array; trueScores: Float64Array } {
  const columns = new Uint32Array(problems[0].scores.length);
  const trueScores = new Float64Array(columns.length);
  for (const [column, { positiveRows, scores }] of problems.entries()) {
    for (const row of positiveRows) [columns[row], trueScores[row]] = [column, scores[row]];
  }
  return { columns, trueScores };
}

/** As in scikit-learn, a tie goes to the later column. */
function listTopKStatistics(scores: BinarizedScores, topK: readonly number[], weights: RowWeights): Statistic[] {
  if (scores.kind !== 'multiclass' || topK.length === 0) return [];
  const { columns, trueScores } = findTrueScores(scores);
  const ranks = new Float64Array(columns.length);
  const addColumn = (values: ArrayLike<number>, column: number): void => {
    for (let row = 0, { length } = ranks; row < length; row++) {
      if (values[row] >= trueScores[row] && (values[row] > trueScores[row] || column > columns[row])) ranks[row]++;
    }
  };
  for (const [column, problem] of scores.problems.entries()) addColumn(problem.scores, column);
  return topK.map((k) => {
    const hits = ranks.map((rank) => Number(rank < k));
    return {
      ...defineMean(`top${k}Accuracy`, hits, weights),
      ...useWilsonInterval(() => [sumWeighted(hits, weights.values), weights.total]),
    };
  });
}

/** Log loss, Brier score and ECE; none unless the scores are probabilities. */
function listProbabilityStatistics(scores: BinarizedScores, weights: RowWeights): Statistic[] {
  const { kind, problems } = scores;
  if (kind === 'multilabel' || findNonProbability(problems.map((problem) => problem.scores)) !== undefined) return [];
  const { trueScores } = findTrueScores(scores);
  const [sums, squares] = [0, 1].map(() => new Float64Array(trueScores.length));
  for (const { scores: values } of problems) {
    for (let row = 0, { length } = sums; row < length; row++) {
      sums[row] += values[row];
      squares[row] += values[row] * values[row];
    }
  }
  if (kind === 'multiclass' && sums.some((sum) => Math.abs(sum - 1) > SUM_TOLERANCE)) return [];
  const forecasts = getScoreForecasts(scores);
  const likelihoods =
    kind === 'binary' ? sums.map((score, row) => (forecasts.outcomes[row] ? score : 1 - score)) : trueScores;
  const epsilon = problems[0].scores instanceof Float32Array ? 2 ** -23 : Number.EPSILON;
  const losses = likelihoods.map((likelihood) => -Math.log(Math.min(1 - epsilon, Math.max(epsilon, likelihood))));
  const errors = likelihoods.map((likelihood, row) =>
    kind === 'binary' ? (1 - likelihood) ** 2 : (squares[row] - 2 * likelihood + 1) / (problems.length === 2 ? 2 : 1),
  );
  return [defineMean('logLoss', losses, weights), defineMean('brier', errors, weights), defineEce(forecasts, weights)];
}

function createRowEstimator(
  length: number,
  sampleWeight: Float64Array | undefined,
  columnCount: number,
  listStatistics: (weights: RowWeights) => Statistic[],
): Estimator {
  const counts = sampleWeight ?? new Float64Array(length).fill(1);
  const weights = { values: counts, total: sumValues(counts), version: 0 };
  const setWeights = (values: Float64Array): void => {
    weights.values = values;
    weights.version = values === counts ? 0 : weights.version + 1;
  };
  return { counts, statistics: listStatistics(weights), cost: length * (2 * columnCount + 3), setWeights };
}

export function createScoreEstimator(
  scores: BinarizedScores,
  labels: readonly Label[],
  topK: readonly number[],
): Estimator {
  const [{ scores: column, weights: sampleWeight }] = scores.problems;
  return createRowEstimator(column.length, sampleWeight, scores.problems.length, (weights) => [
    ...listAreaStatistics(scores, labels, weights),
    ...listTopKStatistics(scores, topK, weights),
    ...listProbabilityStatistics(scores, weights),
  ]);
}

/** The ECE of the predicted class's confidence, if that is a probability. */
export function createConfidenceEstimator(forecasts: Forecasts): Estimator {
  const isProbability = findNonProbability([forecasts.probabilities]) === undefined;
  return createRowEstimator(forecasts.outcomes.length, forecasts.weights, 0, (weights) =>
    isProbability ? [defineEce(forecasts, weights)] : [],
  );
}

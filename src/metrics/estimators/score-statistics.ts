import { PAUSE, type Steps } from '../../core/steps.js';
import type { Label } from '../../labels/label.js';
import { fitLogistic } from '../../stats/logistic.js';
import { sumValues, sumWeighted } from '../../stats/sum.js';
import type { BinarizedScores } from '../curves/binary-problem.js';
import { type Forecasts, getScoreForecasts } from '../curves/calibration.js';
import { assignBins, sumBins } from '../curves/calibration-bins.js';
import type { BinningOptions } from '../curves/calibration-options.js';
import type { ThreadOptions } from '../curves/shared-count.js';
import { findNonProbability } from '../curves/validate-scores.js';
import type { MetricName } from '../registry.js';
import { listAreaStatistics } from './area-statistics.js';
import { countUnits, type RowDesign, type ScoreStatistic } from './linearization.js';

/** Rounded probabilities of one sample may miss a sum of 1 by this much. */
const SUM_TOLERANCE = 0.02;

function defineOverall(
  metric: MetricName,
  value: number,
  design: RowDesign,
  computeInfluence: () => Float64Array,
): ScoreStatistic {
  return {
    scope: 'overall',
    metric,
    value,
    *computeInfluence() {
      yield PAUSE;
      return computeInfluence();
    },
    countUnits: () => countUnits(design),
  };
}

function defineMean(metric: MetricName, values: Float64Array, design: RowDesign): ScoreStatistic {
  const total = sumValues(design.weights);
  const mean = sumWeighted(values, design.weights) / total;
  return defineOverall(metric, mean, design, () => values.map((value) => (value - mean) / total));
}

/** ECE is the mean of each row's residual, with the sign of its bin's total residual. */
export function defineEce(forecasts: Forecasts, options: BinningOptions, design: RowDesign): ScoreStatistic {
  const { probabilities, outcomes } = forecasts;
  const { bins, edges } = assignBins(forecasts, options);
  const { probabilitySums, outcomeSums } = sumBins(forecasts, bins, edges.length - 1);
  const gaps = outcomeSums.map((sum, bin) => sum - probabilitySums[bin]);
  const total = sumValues(design.weights);
  const ece = sumValues(gaps.map(Math.abs)) / total;
  return defineOverall('ece', ece, design, () =>
    design.weights.map(
      (_, row) => ((gaps[bins[row]] < 0 ? -1 : 1) * (outcomes[row] - probabilities[row]) - ece) / total,
    ),
  );
}

/** The slope of the outcomes' logistic regression on the logit, and the intercept when that slope is fixed at 1. */
function* listRegressionStatistics(forecasts: Forecasts, epsilon: number, design: RowDesign): Steps<ScoreStatistic[]> {
  const { probabilities, outcomes } = forecasts;
  const predictors = new Float64Array(outcomes.length);
  for (let row = 0, { length } = predictors; row < length; row++) {
    const probability = Math.min(1 - epsilon, Math.max(epsilon, probabilities[row]));
    predictors[row] = Math.log(probability / (1 - probability));
  }
  const statistics: ScoreStatistic[] = [];
  for (const metric of ['calibrationSlope', 'calibrationIntercept'] as const) {
    yield PAUSE;
    const fit = yield* fitLogistic(
      { predictors, outcomes, weights: design.weights },
      metric === 'calibrationIntercept',
    );
    statistics.push({ ...defineOverall(metric, fit.value, design, fit.computeInfluence), modelVariance: fit.variance });
  }
  return statistics;
}

/** For each row: the column of its true class, and that column's score. */
function findTrueScores({ problems }: BinarizedScores): { columns: Uint32Array; trueScores: Float64Array } {
  const columns = new Uint32Array(problems[0].scores.length);
  const trueScores = new Float64Array(columns.length);
  for (const [column, { positiveRows, scores }] of problems.entries()) {
    for (const row of positiveRows) {
      columns[row] = column;
      trueScores[row] = scores[row];
    }
  }
  return { columns, trueScores };
}

/** As in scikit-learn, a tie goes to the later column. */
function* listTopKStatistics(
  scores: BinarizedScores,
  topK: readonly number[],
  design: RowDesign,
): Steps<ScoreStatistic[]> {
  if (scores.kind !== 'multiclass' || topK.length === 0) return [];
  const { columns, trueScores } = findTrueScores(scores);
  const ranks = new Float64Array(columns.length);
  const addColumn = (values: ArrayLike<number>, column: number): void => {
    for (let row = 0, { length } = ranks; row < length; row++) {
      if (values[row] >= trueScores[row] && (values[row] > trueScores[row] || column > columns[row])) ranks[row]++;
    }
  };
  for (const [column, problem] of scores.problems.entries()) {
    yield PAUSE;
    addColumn(problem.scores, column);
  }
  return topK.map((k) =>
    defineMean(
      `top${k}Accuracy`,
      ranks.map((rank) => Number(rank < k)),
      design,
    ),
  );
}

function addPowers(values: ArrayLike<number>, sums: Float64Array, squares: Float64Array): void {
  for (let row = 0, { length } = sums; row < length; row++) {
    sums[row] += values[row];
    squares[row] += values[row] * values[row];
  }
}

/** Log loss, Brier score and calibration; none unless the scores are probabilities. */
function* listProbabilityStatistics(
  scores: BinarizedScores,
  options: BinningOptions,
  design: RowDesign,
): Steps<ScoreStatistic[]> {
  const { kind, problems } = scores;
  if (kind === 'multilabel' || scores.areLogits) return [];
  const [sums, squares] = [0, 1].map(() => new Float64Array(design.weights.length));
  for (const { scores: values } of problems) {
    yield PAUSE;
    if (findNonProbability([values]) !== undefined) return [];
    addPowers(values, sums, squares);
  }
  if (kind === 'multiclass' && sums.some((sum) => Math.abs(sum - 1) > SUM_TOLERANCE)) return [];
  const forecasts = getScoreForecasts(scores);
  const likelihoods =
    kind === 'binary'
      ? sums.map((score, row) => (forecasts.outcomes[row] ? score : 1 - score))
      : findTrueScores(scores).trueScores;
  yield PAUSE;
  const epsilon = problems[0].scores instanceof Float32Array ? 2 ** -23 : Number.EPSILON;
  const losses = likelihoods.map((likelihood) => -Math.log(Math.min(1 - epsilon, Math.max(epsilon, likelihood))));
  yield PAUSE;
  const errors = likelihoods.map((likelihood, row) =>
    kind === 'binary' ? (1 - likelihood) ** 2 : (squares[row] - 2 * likelihood + 1) / (problems.length === 2 ? 2 : 1),
  );
  yield PAUSE;
  return [
    defineMean('logLoss', losses, design),
    defineMean('brier', errors, design),
    defineEce(forecasts, options, design),
    ...(forecasts.target === 'positive' ? yield* listRegressionStatistics(forecasts, epsilon, design) : []),
  ];
}

export function* listScoreStatistics(
  scores: BinarizedScores,
  labels: readonly Label[],
  options: BinningOptions & ThreadOptions & { topK: readonly number[] },
  design: RowDesign,
): Steps<ScoreStatistic[]> {
  return [
    ...(yield* listAreaStatistics(scores, labels, design, options)),
    ...(yield* listTopKStatistics(scores, options.topK, design)),
    ...(yield* listProbabilityStatistics(scores, options, design)),
  ];
}

import { createInputError, createOptionError } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import { isList } from '../../core/tensor.js';
import { createIndexMap, type Label } from '../../labels/label.js';
import { sumValues } from '../../stats/sum.js';
import { type BinarizedScores, binarizeTargets } from '../curves/binary-problem.js';
import { checkProbabilities, getConfidenceForecasts } from '../curves/calibration.js';
import type { Estimator } from '../estimators/estimator.js';
import { createMatrixEstimator, type MatrixEstimator } from '../estimators/matrix-estimator.js';
import { createMultilabelEstimator, type MultilabelEstimator } from '../estimators/multilabel-estimator.js';
import { createConfidenceEstimator, createScoreEstimator } from '../estimators/score-estimator.js';
import { ConfusionMatrix, checkMatrix } from '../matrix/matrix.js';
import { sumBy } from '../matrix/outcomes.js';
import { parseMetricSpec } from '../metric-spec.js';
import type { MultilabelSamples } from '../multilabel/matrices.js';
import { getMultilabelScores } from '../multilabel/scores.js';
import { type MetricName, parseTopK } from '../registry.js';
import type { Run } from '../run.js';
import type { ReportOptions } from './report-types.js';

export type Evaluable<L extends Label = Label> = ConfusionMatrix<L> | Run<L> | MultilabelSamples<L>;

/** A run, ready to be measured and resampled. */
export interface Evaluation {
  run: Partial<Run> & Partial<MultilabelSamples>;
  labels: readonly Label[];
  labelEstimator: MatrixEstimator | MultilabelEstimator;
  scoreEstimator?: Estimator;
  scores?: BinarizedScores;
  total: number;
  /** Whether `metrics` includes this one, or is absent. */
  isRequested(metric: MetricName): boolean;
}

const DEFAULT_TOP_K = 5;
const RUN_KEYS = ['matrix', 'scores', 'samples', 'threshold', 'readRows'];

export function isEvaluable(value: unknown): value is Evaluable {
  const run = value as Evaluation['run'] | undefined;
  return (
    value instanceof ConfusionMatrix ||
    (run?.matrix instanceof ConfusionMatrix && Object.keys(run).every((key) => RUN_KEYS.includes(key))) ||
    isList(run?.yTrue)
  );
}

/** The total and each scored class's support must be those of the matrix. */
function checkSameSamples(
  { problems }: BinarizedScores,
  { classes, outcomes }: Evaluation['labelEstimator'],
  total: number,
): void {
  const { weights, scores } = problems[0];
  const check = (subject: string, inScores: number, inMatrix: number): void => {
    if (Math.abs(inScores - inMatrix) <= 1e-9 * total) return;
    throw createInputError(
      msg`{scores} are not of the matrix's samples: ${subject} is ${inScores} in the scores and ${inMatrix} in the matrix; give both from the same rows`,
    );
  };
  check('the total', weights ? sumValues(weights) : scores.length, total);
  const indexByLabel = createIndexMap(classes.map(String));
  for (const { label, positiveRows } of problems) {
    const { tp = 0, fn = 0 } = outcomes[indexByLabel.get(String(label)) ?? -1] ?? {};
    check(
      `the support of ${quoteValue(label)}`,
      weights ? positiveRows.reduce((sum, row) => sum + weights[row], 0) : positiveRows.length,
      tp + fn,
    );
  }
}

export function createEvaluation(input: Evaluable, options: ReportOptions): Evaluation {
  if (!isEvaluable(input)) checkMatrix(input);
  const run: Evaluation['run'] = input instanceof ConfusionMatrix ? { matrix: input } : input;
  const { matrix, samples } = run;
  const { beta = 1, zeroDivision = 'warn' } = options;
  if (matrix?.rates && matrix.rates !== 'all')
    throw createInputError('the matrix is normalized, so the sizes of its classes are unknown; give its counts');
  const outcomeOptions = { beta, fallback: zeroDivision === 'warn' ? 0 : zeroDivision };
  const labelEstimator = matrix
    ? createMatrixEstimator(matrix, outcomeOptions)
    : createMultilabelEstimator(run as MultilabelSamples, outcomeOptions);
  if (
    options.confidence !== undefined &&
    (matrix ? matrix.fractional || matrix.rates : !labelEstimator.counts.every(Number.isInteger))
  ) {
    throw createOptionError(
      msg`confidence intervals need whole counts, and these weights are fractional; drop the weights or {confidence}`,
    );
  }
  const labels = matrix?.labels ?? labelEstimator.classes;
  const total = matrix ? sumBy(labelEstimator.outcomes, ({ tp, fn }) => tp + fn) : sumValues(labelEstimator.counts);
  const requested = options.metrics?.map((spec) => parseMetricSpec(spec, beta).name);
  const isRequested = (metric: MetricName): boolean => requested?.includes(metric) ?? true;
  const scoredSamples = options.scores ?? run.scores ?? getMultilabelScores(run as MultilabelSamples);
  const evaluation = { run, labels, labelEstimator, total, isRequested };
  if (!scoredSamples)
    return {
      ...evaluation,
      scoreEstimator: samples?.predScore && createConfidenceEstimator(getConfidenceForecasts(samples)),
    };
  const scores = binarizeTargets(scoredSamples);
  checkSameSamples(scores, labelEstimator, total);
  const probabilistic = requested?.find((name) => ['logLoss', 'brier', 'ece'].includes(name));
  if (probabilistic)
    checkProbabilities(
      scores.problems.map((problem) => problem.scores),
      probabilistic,
    );
  const topK = [
    ...(scores.problems.length > DEFAULT_TOP_K ? [DEFAULT_TOP_K] : []),
    ...(options.topK ?? []),
    ...(requested ?? []).flatMap((name) => parseTopK(name) ?? []),
  ];
  return { ...evaluation, scores, scoreEstimator: createScoreEstimator(scores, labels, [...new Set(topK)]) };
}

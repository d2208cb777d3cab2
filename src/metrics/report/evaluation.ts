import { createInputError, createOptionError } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { msg, referToOption } from '../../core/message.js';
import type { Steps } from '../../core/steps.js';
import { createIndexMap, type Label } from '../../labels/label.js';
import { sumValues } from '../../stats/sum.js';
import { type BinarizedScores, type BinaryProblem, binarizeTargets } from '../curves/binary-problem.js';
import { checkScoreProbabilities, getConfidenceForecasts } from '../curves/calibration.js';
import { findNonProbability } from '../curves/validate-scores.js';
import { type CellTable, createMatrixTable, findSampleCells } from '../estimators/cell-table.js';
import type { Estimator, LabelEstimator } from '../estimators/estimator.js';
import { createLabelEstimator } from '../estimators/label-estimator.js';
import type { RowDesign, ScoreStatistic } from '../estimators/linearization.js';
import type { OutcomeOptions } from '../estimators/outcome-statistics.js';
import { addPseudoCells, type PseudoSamples } from '../estimators/pseudo-samples.js';
import { defineEce, listScoreStatistics } from '../estimators/score-statistics.js';
import { sumBy } from '../matrix/outcomes.js';
import { parseMetricSpec } from '../metric-spec.js';
import { createLabelSetTable } from '../multilabel/label-set-table.js';
import { type MetricName, parseTopK } from '../registry.js';
import type { AnyRun, Run, SampleKeys, Samples } from '../run.js';
import { getRunScores, isMultilabelRun } from '../run-access.js';
import type { ReportOptions } from './report-types.js';

/** The metrics of a run's predicted labels. */
export interface LabelPart {
  table: CellTable;
  estimator: LabelEstimator;
  /** With `confidence`. Their cells are then in the table. */
  pseudoSamples?: PseudoSamples;
  /** For a run with samples. */
  getSampleCells(): Uint32Array;
}

/** The metrics of a run's scores, or of its `predScore`. */
export interface ScorePart {
  scores?: BinarizedScores;
  statistics: ScoreStatistic[];
  design: RowDesign;
}

/** A run, ready to be measured and resampled. */
export interface Evaluation {
  run: AnyRun;
  samples: SampleKeys | undefined;
  /** The reported classes, and the weight of each one's true samples. */
  labels: readonly Label[];
  supports: readonly number[];
  total: number;
  outcomeOptions: OutcomeOptions;
  labelPart: LabelPart | undefined;
  scorePart: ScorePart | undefined;
  taskEstimator: Estimator | undefined;
  /** Whether `metrics` includes this one, or is absent. */
  isRequested(metric: MetricName): boolean;
}

const DEFAULT_TOP_K = 5;
const PROBABILITY_METRICS = ['logLoss', 'brier', 'ece', 'calibrationSlope', 'calibrationIntercept'];

export function getRunSamples(run: AnyRun): (SampleKeys & { yTrue: ArrayLike<unknown> }) | undefined {
  return isMultilabelRun(run) ? run : run.samples;
}

function createTable(run: AnyRun): Pick<LabelPart, 'table' | 'getSampleCells'> | undefined {
  if (isMultilabelRun(run)) {
    if (!run.yPred && run.yScore) return undefined;
    const { table, sampleCells } = createLabelSetTable(run);
    return { table, getSampleCells: () => sampleCells };
  }
  const { matrix, samples } = run;
  if (!matrix) return undefined;
  if (matrix.rates && matrix.rates !== 'all')
    throw createInputError('the matrix is normalized, so the sizes of its classes are unknown; give its counts');
  const table = { ...createMatrixTable(matrix), isFractional: matrix.fractional || matrix.rates !== undefined };
  let sampleCells: Uint32Array | undefined;
  return { table, getSampleCells: () => (sampleCells ??= findSampleCells(table, samples as Samples)) };
}

function createLabelPart(run: AnyRun, options: OutcomeOptions, needsResampling: boolean): LabelPart | undefined {
  const cells = createTable(run);
  if (!cells) return undefined;
  const part = needsResampling ? { ...cells, ...addPseudoCells(cells.table) } : cells;
  return { ...part, estimator: createLabelEstimator(part.table, options) };
}

function sumPositives({ positiveRows, weights }: BinaryProblem): number {
  return weights ? positiveRows.reduce((sum, row) => sum + weights[row], 0) : positiveRows.length;
}

type ClassSizes = Pick<Evaluation, 'labels' | 'supports' | 'total'>;

function getScoredClasses({ kind, problems }: BinarizedScores): ClassSizes {
  const [{ weights, scores, sides }] = problems;
  const total = weights ? sumValues(weights) : scores.length;
  const supports = problems.map(sumPositives);
  if (kind === 'binary') return { labels: sides, supports: [total - supports[0], supports[0]], total };
  return { labels: problems.map(({ label }) => label), supports, total };
}

function getCountedClasses({ table, estimator }: LabelPart): ClassSizes {
  const { classes, size, counts, sets, background } = table;
  const supports = estimator.outcomes.map(({ tp, fn }) => tp + fn);
  const total = sets ? sumValues(counts) : sumBy(supports, (support, i) => (classes[i] === background ? 0 : support));
  return { labels: classes.slice(0, size), supports: supports.slice(0, size), total };
}

/** The total and each scored class's support must be those of the matrix. */
function checkSameSamples(scores: BinarizedScores, { classes, outcomes }: LabelEstimator, total: number): void {
  const checkCount = (subject: string, inScores: number, inMatrix: number): void => {
    if (Math.abs(inScores - inMatrix) <= 1e-9 * total) return;
    throw createInputError(
      msg`{scores} are not of the matrix's samples: ${subject} is ${inScores} in the scores and ${inMatrix} in the matrix; give both from the same rows`,
    );
  };
  checkCount('the total', getScoredClasses(scores).total, total);
  const indexByLabel = createIndexMap(classes.map(String));
  for (const problem of scores.problems) {
    const { tp = 0, fn = 0 } = outcomes[indexByLabel.get(String(problem.label)) ?? -1] ?? {};
    checkCount(`the support of ${quoteValue(problem.label)}`, sumPositives(problem), tp + fn);
  }
}

function createRowDesign(run: AnyRun, length: number, weights: Float64Array | undefined): RowDesign {
  return { weights: weights ?? new Float64Array(length).fill(1), subjects: getRunSamples(run)?.subjects };
}

function* createScorePart(
  run: AnyRun,
  scores: BinarizedScores,
  labels: readonly Label[],
  options: ReportOptions,
  requested: readonly MetricName[] = [],
): Steps<ScorePart> {
  const { problems } = scores;
  const probabilityMetric = requested.find((name) => PROBABILITY_METRICS.includes(name));
  if (probabilityMetric) checkScoreProbabilities(scores, probabilityMetric);
  const topK = new Set([
    ...(problems.length > DEFAULT_TOP_K ? [DEFAULT_TOP_K] : []),
    ...(options.topK ?? []),
    ...requested.flatMap((name) => parseTopK(name) ?? []),
  ]);
  const design = createRowDesign(run, problems[0].scores.length, problems[0].weights);
  const statistics = yield* listScoreStatistics(scores, labels, { ...options, topK: [...topK] }, design);
  return { scores, statistics, design };
}

/** The ECE of the predicted class's confidence, if that is a probability. */
function createConfidencePart(run: AnyRun, options: ReportOptions): ScorePart | undefined {
  const { samples, unit } = run as Run;
  if (!samples?.predScore || unit) return undefined;
  const forecasts = getConfidenceForecasts(samples);
  if (findNonProbability([forecasts.probabilities]) !== undefined) return undefined;
  const design = createRowDesign(run, forecasts.outcomes.length, forecasts.weights);
  return { statistics: [defineEce(forecasts, options, design)], design };
}

function checkOptionsApply({ labelPart, scorePart }: Evaluation, options: ReportOptions): void {
  const isFractional = (): boolean =>
    labelPart?.table.isFractional || scorePart?.design.weights.every(Number.isInteger) === false;
  if (options.confidence !== undefined && isFractional()) {
    throw createOptionError(
      msg`confidence intervals need integer counts, and these weights are fractional; remove the weights or {confidence}`,
    );
  }
  const binningOption = (['bins', 'binning'] as const).find((name) => options[name] !== undefined);
  if (binningOption && !scorePart?.statistics.some(({ metric }) => metric === 'ece'))
    throw createOptionError(msg`${referToOption(binningOption)} is for ECE, which needs probabilities in {score}`);
}

export function* createEvaluation(run: AnyRun, options: ReportOptions): Steps<Evaluation> {
  const { beta = 1, zeroDivision = 'warn' } = options;
  const outcomeOptions = { beta, fallback: zeroDivision === 'warn' ? 0 : zeroDivision };
  const requested = options.metrics?.map((spec) => parseMetricSpec(spec, beta).name);
  const labelPart = createLabelPart(run, outcomeOptions, options.confidence !== undefined);
  const scoredSamples = options.scores ?? getRunScores(run);
  const scores = scoredSamples && binarizeTargets(scoredSamples);
  yield { completed: 0, total: 1, name: '' };
  const classSizes = labelPart ? getCountedClasses(labelPart) : getScoredClasses(scores as BinarizedScores);
  if (scores && labelPart) checkSameSamples(scores, labelPart.estimator, classSizes.total);
  const evaluation = {
    ...classSizes,
    run,
    samples: getRunSamples(run),
    outcomeOptions,
    labelPart,
    scorePart: scores
      ? yield* createScorePart(run, scores, classSizes.labels, options, requested)
      : createConfidencePart(run, options),
    taskEstimator: (run as Run).taskMetrics?.createEstimator(),
    isRequested: (metric: MetricName): boolean => requested?.includes(metric) ?? true,
  };
  checkOptionsApply(evaluation, options);
  return evaluation;
}

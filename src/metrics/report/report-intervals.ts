import { emitWarning } from '../../core/diagnostics.js';
import type { Steps } from '../../core/steps.js';
import { getCriticalValue, type Interval, nullifyInterval, spanValues } from '../../stats/intervals.js';
import { sumValues } from '../../stats/sum.js';
import { findPositiveProblem } from '../curves/binary-problem.js';
import {
  type BootstrapRun,
  computeBootstrapInterval,
  computeClosedFormInterval,
  getSmallSampleFactor,
  resampleRuns,
} from '../estimators/bootstrap.js';
import { getStatisticKey } from '../estimators/estimator.js';
import { computeDeltaInterval, computeVariance, countUnits, type ScoreStatistic } from '../estimators/linearization.js';
import { resampleThresholdSelection } from '../estimators/threshold-bootstrap.js';
import { MIN_UNIT_COUNT, type Units } from '../estimators/units.js';
import { getMetric, getMetricRange } from '../registry.js';
import type { Run } from '../run.js';
import type { Evaluation, LabelPart, ScorePart } from './evaluation.js';
import type { IntervalMethod, MultilabelReport, ReportOptions } from './report-types.js';
import { addUndefinedReason, alignStatistics, getScopeValues, type StatisticName, setValue } from './report-values.js';
import { createLabelUnits, createTaskUnits } from './run-units.js';

interface IntervalOptions {
  confidence: number;
  seed: number;
}

/** An interval with its method, or why there is none. */
type IntervalResult = StatisticName & ({ interval: Interval; method: IntervalMethod } | { reason: string });

const TOO_FEW_SAMPLES = `the interval needs at least ${MIN_UNIT_COUNT} samples`;
const TOO_FEW_SUBJECTS = `the interval needs at least ${MIN_UNIT_COUNT} subjects, images or sentences`;
const NO_VARIATION = 'the metric does not vary between samples, or is undefined in over a tenth of the resamples';
const ECE_BIAS = 'the estimate is biased upward, so an interval would miss the true value of a calibrated model';

function* computeResampledIntervals(
  run: BootstrapRun,
  units: Units,
  options: IntervalOptions,
): Steps<IntervalResult[]> {
  const { subjectCount } = units;
  const isTooSmall = (subjectCount ?? sumValues(units.counts)) < MIN_UNIT_COUNT;
  // With subjects, a closed form needs the resamples for its design effect.
  const resampled = run.statistics.filter(({ closedForm }) => !closedForm || subjectCount !== undefined);
  const [distributions] =
    isTooSmall || resampled.length === 0
      ? [[]]
      : yield* resampleRuns([{ ...run, statistics: resampled }], [units], options.seed);
  const distributionByStatistic = new Map(resampled.map((statistic, i) => [statistic, distributions[i]]));
  const z = getCriticalValue(options.confidence) * getSmallSampleFactor(options.confidence, subjectCount);
  const results: IntervalResult[] = [];
  for (const statistic of run.statistics) {
    if (results.length % 200 === 0) yield { completed: 1, total: 1, name: '' };
    const { scope, metric, closedForm } = statistic;
    const distribution = distributionByStatistic.get(statistic);
    if (closedForm && (distribution || subjectCount === undefined)) {
      const interval = computeClosedFormInterval(statistic, z, distribution?.designEffect ?? 1);
      results.push({ scope, metric, interval, method: closedForm.method });
    } else if (distribution) {
      const settings = { ...options, subjectCount, range: getMetricRange(metric) };
      const { interval } = computeBootstrapInterval(statistic.evaluate(), distribution, settings);
      results.push({ scope, metric, interval, method: 'bootstrap' });
    } else results.push({ scope, metric, reason: subjectCount === undefined ? TOO_FEW_SAMPLES : TOO_FEW_SUBJECTS });
  }
  return results;
}

/** Widens the intervals of a matrix whose threshold was selected on its own rows. */
function* accountForSelection(
  results: IntervalResult[],
  { run, scorePart, outcomeOptions, labels }: Evaluation,
  { estimator }: LabelPart,
  { confidence, seed }: IntervalOptions,
): Steps<IntervalResult[]> {
  const problem = scorePart?.scores && findPositiveProblem(scorePart.scores);
  if (run.thresholdSelection?.selectedOn !== 'evaluated' || !problem) return results;
  const { criterion } = run.thresholdSelection;
  const design = { problem, criterion, estimator, outcomeOptions, subjects: scorePart.design.subjects };
  const effects = yield* resampleThresholdSelection(design, confidence, seed);
  return results.map((result) => {
    const effect = effects.get(getStatisticKey(result, labels));
    if (!effect || !('interval' in result)) return result;
    const bounds = [...effect.intervals.flat(), ...result.interval.map((bound) => bound - effect.optimism)];
    const interval = spanValues([...result.interval, ...bounds.filter(Number.isFinite)], getMetricRange(result.metric));
    return { ...result, interval, method: 'selection-bootstrap' };
  });
}

function* computeLabelIntervals(
  evaluation: Evaluation,
  part: LabelPart,
  options: IntervalOptions,
): Steps<IntervalResult[]> {
  const statistics = part.estimator.statistics.filter(
    ({ metric, closedForm }) => closedForm?.method === 'wilson' || evaluation.isRequested(metric),
  );
  const results = yield* computeResampledIntervals(
    { ...part, statistics },
    createLabelUnits(evaluation, part),
    options,
  );
  return yield* accountForSelection(results, evaluation, part, options);
}

/** Why a metric of scores can have no interval, if it cannot. */
export function getDeltaSkipReason(statistic: ScoreStatistic, subjectCount: number | undefined): string | undefined {
  if (statistic.metric === 'ece') return ECE_BIAS;
  if (subjectCount !== undefined && subjectCount < MIN_UNIT_COUNT) return TOO_FEW_SUBJECTS;
  const { scope, intervalScale } = getMetric(statistic.metric);
  if (intervalScale === 'proportion') return undefined;
  if (scope === 'overall') return statistic.countUnits() < MIN_UNIT_COUNT ? TOO_FEW_SAMPLES : undefined;
  const required = statistic.metric === 'auc' ? '2 positives and 2 negatives' : '2 positives';
  return statistic.countUnits() < 2 ? `the interval needs at least ${required}` : undefined;
}

function* computeScoreIntervals(
  { isRequested }: Evaluation,
  { statistics, design }: ScorePart,
  { confidence }: IntervalOptions,
): Steps<IntervalResult[]> {
  const subjectCount = design.subjects && countUnits(design);
  const z = getCriticalValue(confidence) * getSmallSampleFactor(confidence, subjectCount);
  const results: IntervalResult[] = [];
  for (const statistic of statistics.filter(({ metric }) => isRequested(metric))) {
    const { scope, metric } = statistic;
    yield { completed: results.length, total: statistics.length, name: '' };
    const reason = getDeltaSkipReason(statistic, subjectCount);
    if (reason) {
      results.push({ scope, metric, reason });
      continue;
    }
    const modelVariance = design.subjects ? undefined : statistic.modelVariance;
    const variance = modelVariance ?? computeVariance(yield* statistic.computeInfluence(), design);
    const interval = computeDeltaInterval(statistic, variance, z);
    const defaultMethod = modelVariance === undefined ? 'delta' : 'wald';
    const isProportion = getMetric(metric).intervalScale === 'proportion';
    const namedMethod = metric === 'auc' ? 'delong' : defaultMethod;
    results.push({ scope, metric, interval, method: isProportion ? 'wilson' : namedMethod });
  }
  return results;
}

function setInterval(report: MultilabelReport, result: IntervalResult): void {
  const { scope, metric } = result;
  const isDefined = Number.isFinite(getScopeValues(report, scope)?.[metric]);
  const interval = isDefined && 'interval' in result ? nullifyInterval(result.interval) : null;
  setValue(report, result, 'Interval', interval);
  if (interval && 'method' in result) {
    const key = typeof scope === 'number' || scope === 'overall' ? metric : `${scope}.${metric}`;
    Object.assign(report.intervalMethods as object, { [key]: result.method });
  } else if (isDefined)
    addUndefinedReason(report, result, 'Interval', 'reason' in result ? result.reason : NO_VARIATION);
}

export function* addIntervals(
  report: MultilabelReport,
  evaluation: Evaluation,
  reportOptions: ReportOptions & { confidence: number },
): Steps<void> {
  const { confidence, seed = 0 } = reportOptions;
  const options = { confidence, seed };
  const { run, samples, labels, labelPart, scorePart, taskEstimator, isRequested } = evaluation;
  const parts = [
    labelPart ? yield* computeLabelIntervals(evaluation, labelPart, options) : [],
    scorePart ? yield* computeScoreIntervals(evaluation, scorePart, options) : [],
  ];
  if (taskEstimator) {
    const statistics = alignStatistics(taskEstimator, labels).filter(({ metric }) => isRequested(metric));
    const units = createTaskUnits(evaluation, (subject) => [subject]);
    parts.push(yield* computeResampledIntervals({ estimator: taskEstimator, statistics }, units, options));
  }
  Object.assign(report, { ...options, intervalMethods: {} });
  if (samples?.subjects) report.resamplingUnit = (!samples.subjects.clusters && (run as Run).unit) || 'subject';
  for (const result of parts.flat()) setInterval(report, result);
  const reasons = Object.values(report.undefinedReasons ?? {});
  const sizeReason = [TOO_FEW_SUBJECTS, TOO_FEW_SAMPLES].find((reason) => reasons.includes(reason));
  if (sizeReason) emitWarning(reportOptions, `some intervals are undefined: ${sizeReason}`);
}

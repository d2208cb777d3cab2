import {
  createInputError,
  createOptionError,
  emitWarning,
  formatDiagnostic,
  type WarningOptions,
} from '../../core/diagnostics.js';
import { formatList, quoteValue } from '../../core/format-value.js';
import { type Groups, listGroups } from '../../core/groups.js';
import { msg } from '../../core/message.js';
import { validateOptions } from '../../core/options.js';
import type { Label } from '../../labels/label.js';
import { getCriticalValue, nullifyInterval, summarizeReplicates } from '../../stats/intervals.js';
import { Resampler } from '../../stats/resample.js';
import { findConventionalLabels } from '../curves/binary-problem.js';
import { drawReplicates, findBootstrapObstacle } from '../estimators/bootstrap.js';
import type { Estimator, Statistic } from '../estimators/estimator.js';
import type { ConfusionMatrix } from '../matrix/matrix.js';
import { findMostConfused } from '../matrix/most-confused.js';
import { type Outcomes, sumBy } from '../matrix/outcomes.js';
import { parseMetricSpec, throwMissingMetric } from '../metric-spec.js';
import type { MultilabelSamples } from '../multilabel/matrices.js';
import { getMetric } from '../registry.js';
import type { Run } from '../run.js';
import { createEvaluation, type Evaluable, type Evaluation, isEvaluable } from './evaluation.js';
import { summarizeReports } from './mean-report.js';
import {
  type ClassificationReport,
  type ClassScores,
  type GroupedReport,
  type MultilabelReport,
  REPORT_OPTIONS,
  type ReportOptions,
} from './report-types.js';

/** The part of a report that holds the metrics of one scope. */
export function getScopeValues(report: object, scope: Statistic['scope']): Record<string, unknown> | undefined {
  const parts = report as Record<string, Record<string, unknown>>;
  if (scope === 'overall') return parts;
  return typeof scope === 'number' ? (parts.classes[scope] as Record<string, unknown>) : parts[scope];
}

function setValue(report: MultilabelReport, { scope, metric }: Statistic, suffix: string, value: unknown): void {
  if (scope === 'samples') report.samples ??= {};
  (getScopeValues(report, scope) as Record<string, unknown>)[metric + suffix] = value;
}

function addUndefinedReason(
  report: MultilabelReport,
  { scope, metric }: Statistic,
  suffix: string,
  reason: string,
): void {
  const name = metric + suffix;
  report.undefinedReasons ??= {};
  if (scope === 'overall') report.undefinedReasons[name] = reason;
  else if (typeof scope === 'number') report.undefinedReasons[`${name}:${report.classes[scope].label}`] = reason;
  else report.undefinedReasons[`${scope}.${name}`] = reason;
}

function warnOfZeroDivision(classes: readonly ClassScores[], options: WarningOptions): void {
  const warn = (metric: string, reason: string, isUndefined: (outcomes: Outcomes) => boolean): void => {
    const labels = classes.filter(isUndefined).map(({ label }) => label);
    if (labels.length > 0)
      emitWarning(
        options,
        msg`${metric} counts as 0 for ${formatList(labels)} (${reason}); set {zeroDivision} to choose the value`,
      );
  };
  warn('each score', 'never seen and never predicted', ({ tp, fp, fn }) => tp + fp + fn === 0);
  warn('precision', 'never predicted', ({ tp, fp, fn }) => tp + fp === 0 && fn > 0);
  warn('recall', 'no true sample', ({ tp, fp, fn }) => tp + fn === 0 && fp > 0);
}

/** The bootstrap replicates of each statistic. Restores the weights of `model` afterwards. */
function resampleStatistics(model: Estimator, statistics: readonly Statistic[], seed: number): Float64Array[] {
  const drawWeights = new Resampler(seed).createMultinomialSampler(model.counts);
  const replicates = drawReplicates(
    statistics.map(({ evaluate }) => evaluate),
    () => model.setWeights(drawWeights()),
  );
  model.setWeights(model.counts);
  return replicates;
}

function addIntervals(
  report: MultilabelReport,
  model: Estimator,
  { isRequested }: Evaluation,
  options: ReportOptions,
): void {
  const { confidence, seed = 0 } = options as ReportOptions & { confidence: number };
  const z = getCriticalValue(confidence);
  const statistics = model.statistics.filter(
    ({ metric, intervalMethod }) => isRequested(metric) || intervalMethod === 'wilson',
  );
  const methods = statistics.toReversed().map(({ metric, intervalMethod = 'bootstrap' }) => [metric, intervalMethod]);
  Object.assign(report, {
    confidence,
    seed,
    intervalMethods: { ...report.intervalMethods, ...Object.fromEntries(methods) },
  });
  for (const statistic of statistics)
    if (statistic.computeInterval)
      setValue(report, statistic, 'Interval', nullifyInterval(statistic.computeInterval(z)));
  const resampled = statistics.filter(({ computeInterval }) => !computeInterval);
  if (resampled.length === 0) return;
  const obstacle = findBootstrapObstacle(model, resampled.length);
  if (obstacle) emitWarning(options, msg`some intervals are undefined: ${obstacle}`);
  const isDefined = resampled.map(({ evaluate }) => !Number.isNaN(evaluate()));
  const replicates = obstacle ? [] : resampleStatistics(model, resampled, seed);
  for (const [i, statistic] of resampled.entries()) {
    const interval =
      replicates[i] && isDefined[i] ? nullifyInterval(summarizeReplicates(replicates[i], confidence).interval) : null;
    setValue(report, statistic, 'Interval', interval);
    if (isDefined[i] && !interval)
      addUndefinedReason(
        report,
        statistic,
        'Interval',
        formatDiagnostic(obstacle ?? 'the metric is undefined in over a tenth of the resamples', {}),
      );
  }
}

export function createReport(evaluation: Evaluation, options: ReportOptions): ClassificationReport {
  const { run, labels, labelEstimator, scoreEstimator, scores, total } = evaluation;
  const { beta = 1, zeroDivision = 'warn' } = options;
  const report = {
    classes: labels.map((label) => ({ label })),
    macro: {},
    micro: {},
    weighted: {},
  } as ClassificationReport;
  const models = scoreEstimator ? [labelEstimator, scoreEstimator] : [labelEstimator];
  for (const statistic of models.flatMap(({ statistics }) => statistics)) {
    const value = statistic.evaluate();
    setValue(report, statistic, '', Number.isNaN(value) && getMetric(statistic.metric).isUnbounded ? null : value);
    if (Number.isNaN(value))
      addUndefinedReason(
        report,
        statistic,
        '',
        getMetric(statistic.metric).undefinedReason ?? 'its denominator is zero',
      );
  }
  for (const [i, values] of report.classes.entries())
    Object.assign(
      values,
      { support: labelEstimator.outcomes[i].tp + labelEstimator.outcomes[i].fn },
      labelEstimator.outcomes[i],
    );
  for (const average of [report.macro, report.micro, report.weighted])
    average.support = sumBy(report.classes, ({ support }) => support);
  Object.assign(report, {
    total,
    beta,
    mostConfused: run.matrix ? findMostConfused(run.matrix, labelEstimator.outcomes) : [],
  });
  const positive =
    options.positive ??
    (scores?.kind === 'binary' ? scores.problems[0].label : run.matrix && findConventionalLabels(labels)?.[1]);
  const positiveLabel = labels.find((label) => String(label) === String(positive));
  if (positive !== undefined && positiveLabel !== undefined) report.positive = positiveLabel;
  if (run.threshold !== undefined) report.threshold = run.threshold;
  const omitted = run.matrix?.omitted ?? run.omitted;
  if (omitted && omitted.ignored + omitted.missing > 0) report.omitted = { ...omitted };

  for (const spec of options.metrics ?? []) {
    const { name } = parseMetricSpec(spec, beta);
    if (!(name in report || name in report.classes[0])) throwMissingMetric(name, name);
  }
  if (zeroDivision === 'warn') warnOfZeroDivision(report.classes, options);
  const withoutAuc =
    scores?.kind === 'binary'
      ? scores.problems.filter(() => Number.isNaN(report.auc))
      : report.classes.filter(({ auc }) => Number.isNaN(auc));
  if (withoutAuc.length > 0)
    emitWarning(
      options,
      `AUC is undefined for ${formatList(withoutAuc.map(({ label }) => label))}: ${getMetric('auc').undefinedReason}`,
    );
  if (options.confidence !== undefined) for (const model of models) addIntervals(report, model, evaluation, options);
  return report;
}

/** Options whose warnings name the group. */
export function nameWarnings<Options extends WarningOptions>(options: Options, groupName: string): Options {
  const onWarning = (message: string): void => emitWarning(options, `in ${quoteValue(groupName)}, ${message}`);
  return { ...options, onWarning: Object.assign(onWarning, { formatOption: options.onWarning?.formatOption }) };
}

/**
 * Computes every metric of a run. Those that scikit-learn also has agree with it.
 * @param input A matrix, what `readPredictions` or `readMultilabel` gives, or an object or Map of these by name.
 * @param options See `ReportOptions`.
 * @returns The report; for groups, `{ groups: [{ name, report }] }`. An undefined metric is NaN, and an undefined likelihood ratio or interval null.
 * @throws ConfmatError if the scores are of other samples, or `confidence` meets fractional weights.
 * @example
 * classificationReport(matrix, { confidence: 0.95 }).macro.f1Interval;
 */
export function classificationReport<L extends Label>(
  input: ConfusionMatrix<L> | Run<L>,
  options?: ReportOptions,
): ClassificationReport<L>;
export function classificationReport<L extends Label>(
  input: MultilabelSamples<L>,
  options?: ReportOptions,
): MultilabelReport<L>;
export function classificationReport<L extends Label>(
  input: Groups<Evaluable<L>>,
  options?: ReportOptions,
): GroupedReport<ClassificationReport<L>>;
export function classificationReport(
  input: Evaluable | Groups<Evaluable>,
  options: ReportOptions = {},
): MultilabelReport | GroupedReport {
  validateOptions(options, REPORT_OPTIONS);
  const entries = isEvaluable(input) ? undefined : listGroups(input, isEvaluable);
  if (!entries && options.mean)
    throw createOptionError(msg`{mean} needs groups; give several files or models, or {by}`);
  if (!entries) return createReport(createEvaluation(input as Evaluable, options), options);
  if (options.scores)
    throw createOptionError(msg`{scores} is for one matrix; give each group its own matrix and scores`);
  const groups = entries.map(([name, run]) => ({
    name,
    report: createReport(createEvaluation(run, options), nameWarnings(options, name)),
  }));
  return { groups, ...(options.mean && summarizeReports(groups.map(({ report }) => report))) };
}

export function checkReport(report: MultilabelReport | GroupedReport<MultilabelReport>): void {
  if ((report as MultilabelReport)?.mostConfused || (report as GroupedReport)?.groups?.[0]?.report) return;
  throw createInputError(`${quoteValue(report)} is not a report; pass what classificationReport gives`);
}

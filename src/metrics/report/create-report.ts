import { emitWarning, type WarningOptions } from '../../core/diagnostics.js';
import { formatList, quoteValue } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import type { Steps } from '../../core/steps.js';
import { findConventionalLabels } from '../curves/binary-problem.js';
import { findMostConfused } from '../matrix/most-confused.js';
import { type Outcomes, sumBy } from '../matrix/outcomes.js';
import { parseMetricSpec, throwMissingMetric } from '../metric-spec.js';
import { getMetric } from '../registry.js';
import { isMultilabelRun } from '../run-access.js';
import type { Evaluation } from './evaluation.js';
import { addIntervals } from './report-intervals.js';
import type { ClassificationReport, ClassScores, ReportOptions } from './report-types.js';
import { addUndefinedReason, alignStatistics, type StatisticName, setValue } from './report-values.js';

function warnOfZeroDivision(classes: readonly ClassScores[], options: WarningOptions): void {
  const warn = (metric: string, reason: string, isUndefined: (outcomes: Outcomes) => boolean): void => {
    const labels = classes.filter(isUndefined).map(({ label }) => label);
    if (labels.length > 0)
      emitWarning(
        options,
        msg`${metric} counts as 0 for ${formatList(labels)} (${reason}); set {zeroDivision} to choose the value`,
      );
  };
  warn('each metric', 'never seen and never predicted', ({ tp, fp, fn }) => tp + fp + fn === 0);
  warn('precision', 'never predicted', ({ tp, fp, fn }) => tp + fp === 0 && fn > 0);
  warn('recall', 'no true sample', ({ tp, fp, fn }) => tp + fn === 0 && fp > 0);
}

function warnOfUndefinedAuc(report: ClassificationReport, { scorePart }: Evaluation, options: WarningOptions): void {
  const classes =
    scorePart?.scores?.kind === 'binary'
      ? scorePart.scores.problems.filter(() => Number.isNaN(report.auc))
      : report.classes.filter(({ auc }) => Number.isNaN(auc));
  if (classes.length === 0) return;
  const labels = formatList(classes.map(({ label }) => label));
  emitWarning(options, `AUC is undefined for ${labels}: ${getMetric('auc').undefinedReason}`);
}

function addMetrics(report: ClassificationReport, { labels, labelPart, scorePart, taskEstimator }: Evaluation): void {
  const addMetric = (statistic: StatisticName, value: number): void => {
    const { getRatio, undefinedReason = 'its denominator is zero' } = getMetric(statistic.metric);
    setValue(report, statistic, '', Number.isNaN(value) && getRatio ? null : value);
    if (Number.isNaN(value)) addUndefinedReason(report, statistic, '', undefinedReason);
  };
  for (const statistic of labelPart?.estimator.statistics ?? []) addMetric(statistic, statistic.evaluate());
  for (const statistic of scorePart?.statistics ?? []) addMetric(statistic, statistic.value);
  if (taskEstimator)
    for (const statistic of alignStatistics(taskEstimator, labels)) addMetric(statistic, statistic.evaluate());
}

function addCounts(report: ClassificationReport, { supports, labelPart }: Evaluation): void {
  for (const [i, values] of report.classes.entries()) {
    values.support = supports[i];
    if (!labelPart) continue;
    const { tn, ...outcomes } = labelPart.estimator.outcomes[i];
    Object.assign(values, outcomes, labelPart.table.background === undefined && { tn });
  }
  for (const average of [report.macro, report.micro, report.weighted]) average.support = sumBy(supports, Number);
}

function addRunDetails(report: ClassificationReport, evaluation: Evaluation, options: ReportOptions): void {
  const { run, labels, total, labelPart, scorePart, outcomeOptions } = evaluation;
  const matrix = isMultilabelRun(run) ? undefined : run.matrix;
  const mostConfused = matrix && labelPart ? findMostConfused(matrix, labelPart.estimator.outcomes) : [];
  Object.assign(report, { total, beta: outcomeOptions.beta, mostConfused });
  const scoredClass = scorePart?.scores?.kind === 'binary' ? scorePart.scores.problems[0].label : undefined;
  const hasConvention = !isMultilabelRun(run) && !('unit' in run && run.unit);
  const positive = options.positive ?? scoredClass ?? (hasConvention ? findConventionalLabels(labels)?.[1] : undefined);
  const positiveLabel = labels.find((label) => positive !== undefined && String(label) === String(positive));
  if (positiveLabel !== undefined) report.positive = positiveLabel;
  if (positiveLabel !== undefined && options.positive !== undefined) report.isPositiveStated = true;
  if (run.threshold !== undefined) report.threshold = run.threshold;
  if ('iou' in run && run.iou !== undefined) report.iou = run.iou;
  if (run.thresholdSelection) report.thresholdSelection = { ...run.thresholdSelection };
  const omitted = 'omitted' in run ? run.omitted : matrix?.omitted;
  if (omitted && Object.values(omitted).some((count) => count > 0)) report.omitted = { ...omitted };
}

/** The report of any run. The fields that a run cannot give are absent, whatever the type says. */
export function* createReport(evaluation: Evaluation, options: ReportOptions): Steps<ClassificationReport> {
  const { beta = 1, zeroDivision = 'warn', confidence } = options;
  const report = {
    classes: evaluation.labels.map((label) => ({ label })),
    macro: {},
    micro: {},
    weighted: {},
  } as ClassificationReport;
  addMetrics(report, evaluation);
  addCounts(report, evaluation);
  addRunDetails(report, evaluation, options);
  for (const spec of options.metrics ?? []) {
    const { name } = parseMetricSpec(spec, beta);
    if (!(name in report || report.classes.some((values) => name in values))) throwMissingMetric(name, name, report);
  }
  if (zeroDivision === 'warn') warnOfZeroDivision(report.classes, options);
  warnOfUndefinedAuc(report, evaluation, options);
  if (confidence !== undefined) yield* addIntervals(report, evaluation, { ...options, confidence });
  return report;
}

/** Options whose warnings name the group. */
export function nameWarnings<Options extends WarningOptions>(options: Options, groupName: string): Options {
  const onWarning = (message: string): void => emitWarning(options, `in ${quoteValue(groupName)}, ${message}`);
  return { ...options, onWarning: Object.assign(onWarning, { formatOption: options.onWarning?.formatOption }) };
}

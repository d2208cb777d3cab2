import { createOptionError } from '../../core/diagnostics.js';
import { type Groups, listGroups } from '../../core/groups.js';
import { msg } from '../../core/message.js';
import { throwUnknownValue, validateOptions } from '../../core/options.js';
import { runSteps } from '../../core/steps.js';
import type { Label } from '../../labels/label.js';
import type { ConfusionMatrix } from '../matrix/matrix.js';
import type { MultilabelSamples } from '../multilabel/label-set-table.js';
import type { AnyRun, Run, ScoredRun } from '../run.js';
import { convertToRun, type Evaluable, isEvaluable, type PlainPredictions } from './evaluable.js';
import { reportGroups, reportRun } from './report-run-set.js';
import {
  type ClassificationReport,
  type GroupedReport,
  type MultilabelReport,
  REPORT_OPTIONS,
  type ReportOptions,
  type ScoreReport,
} from './report-types.js';

/**
 * Computes every metric of a run. Those that scikit-learn also has agree with it.
 * @param input `{ yTrue, yPred }`, a matrix, a run, or an object or Map of these by name. Lists in `yTrue` are sets of labels.
 * @param options See `ReportOptions`.
 * @returns The report; for groups, `{ groups: [{ name, report }] }`. An undefined metric is NaN, and an undefined likelihood ratio or interval null.
 * @throws ConfmatError if the scores are of other samples, or `confidence` is set with fractional weights.
 * @example
 * classificationReport({ yTrue: ['cat', 'dog', 'dog'], yPred: ['cat', 'cat', 'dog'] }).macro.f1;
 */
export function classificationReport<L extends Label>(
  input: ConfusionMatrix<L> | Run<L> | PlainPredictions<L>,
  options?: ReportOptions,
): ClassificationReport<L>;
export function classificationReport<L extends Label>(
  input: MultilabelSamples<L>,
  options?: ReportOptions,
): MultilabelReport<L>;
export function classificationReport<L extends Label>(input: ScoredRun<L>, options?: ReportOptions): ScoreReport<L>;
export function classificationReport<L extends Label>(
  input: AnyRun<L>,
  options?: ReportOptions,
): MultilabelReport<L> | ScoreReport<L>;
export function classificationReport<L extends Label>(
  input: Groups<Evaluable<L>>,
  options?: ReportOptions,
): GroupedReport<ClassificationReport<L>>;
export function classificationReport(
  input: Evaluable | Groups<Evaluable>,
  options: ReportOptions = {},
): MultilabelReport | ScoreReport | GroupedReport {
  validateOptions(options, REPORT_OPTIONS);
  const groups = isEvaluable(input) ? undefined : listGroups(input, isEvaluable);
  if (!groups) {
    const report = runSteps(reportRun(convertToRun(input as Evaluable, options.positive), options));
    const labels = report.classes.map(({ label }) => label);
    // A test set of one class may lack the positive one.
    if (options.positive !== undefined && report.positive === undefined && labels.length > 1)
      throwUnknownValue(msg`{positive}`, options.positive, labels);
    return report;
  }
  if (options.scores)
    throw createOptionError(msg`{scores} is for one matrix; give each group its own matrix and scores`);
  const entries = groups.map(([model, run]) => ({ model, run: convertToRun(run, options.positive) }));
  return runSteps(reportGroups({ entries, sources: [] }, options));
}

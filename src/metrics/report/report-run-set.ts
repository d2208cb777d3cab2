import { createOptionError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import type { Steps } from '../../core/steps.js';
import { testModels } from '../comparison/test-models.js';
import type { AnyRun } from '../run.js';
import { isGrouped, listGroupEntries, listModelEntries, listSliceEntries, type RunSet } from '../run-set.js';
import { createReport, nameWarnings } from './create-report.js';
import { createEvaluation } from './evaluation.js';
import { summarizeReports } from './mean-report.js';
import type { ClassificationReport, GroupedReport, ReportOptions } from './report-types.js';
import { runAsPart } from './run-as-part.js';

const MIN_TESTED_MODELS = 3;

export function* reportRun(run: AnyRun, options: ReportOptions): Steps<ClassificationReport> {
  if (options.mean) throw createOptionError(msg`{mean} needs groups; give several files or models, or {by}`);
  return yield* createReport(yield* createEvaluation(run, options), options);
}

/** The report of each group and of each model overall. Folds are averaged within a model. */
export function* reportGroups(runs: RunSet, options: ReportOptions): Steps<GroupedReport> {
  const { mean, ...runOptions } = options;
  const entries = listGroupEntries(runs);
  const modelEntries = listModelEntries(runs);
  const hasSlices = listSliceEntries(runs).length > 0;
  // With `mean` and no `by`, the inputs are folds of one model.
  const hasTests = options.confidence !== undefined && modelEntries.length >= MIN_TESTED_MODELS && (hasSlices || !mean);
  const total = runs.entries.length + Number(hasTests);
  const groups: GroupedReport['groups'] = [];
  for (const { name, model, slice, run } of entries) {
    const steps = reportRun(run, nameWarnings(runOptions, name));
    const report = yield* runAsPart(steps, { completed: groups.length, total, name });
    groups.push({ name, ...(runs.sources.length > 0 || hasSlices ? { model, slice } : {}), report });
  }
  const summarize = (members: typeof groups): Partial<GroupedReport> =>
    mean ? summarizeReports(members.map(({ report }) => report)) : {};
  const models: NonNullable<GroupedReport['models']> = [];
  for (const { model: name, run } of hasSlices ? modelEntries : []) {
    const steps = reportRun(run, modelEntries.length > 1 ? nameWarnings(runOptions, name) : runOptions);
    const overall = yield* runAsPart(steps, { completed: groups.length + models.length, total, name });
    models.push({ name, overall, ...summarize(groups.filter(({ model }) => model === name)) });
  }
  const modelReports = hasSlices ? models.flatMap(({ overall }) => overall ?? []) : groups.map(({ report }) => report);
  const tests = hasTests && {
    modelTests: yield* runAsPart(testModels(runs, modelReports, runOptions), {
      completed: total - 1,
      total,
      name: 'tests',
    }),
  };
  if (!hasSlices) return { groups, ...summarize(groups), ...tests };
  if (models.length > 1) return { groups, models, ...tests };
  const { name: _, ...summaries } = models[0];
  return { groups, ...summaries };
}

/** The report of one run, or else of its groups. */
export function* reportRunSet(runs: RunSet, options: ReportOptions): Steps<ClassificationReport | GroupedReport> {
  if (isGrouped(runs)) return yield* reportGroups(runs, options);
  const [{ model, run }] = runs.entries;
  return yield* runAsPart(reportRun(run, options), { completed: 0, total: 1, name: model });
}

import type { Steps } from '../../core/steps.js';
import type { Run } from '../run.js';
import { isGrouped, listGroupEntries, listModelEntries, listSliceEntries, type RunSet } from '../run-set.js';
import { summarizeReports } from './mean-report.js';
import { classificationReport, nameWarnings } from './report.js';
import type { ClassificationReport, GroupedReport, ReportOptions } from './report-types.js';

/** The report of one run, or else of each group and of each model overall. Folds are averaged within a model. */
export function* reportRunSet(runs: RunSet, options: ReportOptions): Steps<ClassificationReport | GroupedReport> {
  if (!isGrouped(runs)) return classificationReport(runs.entries[0].run as Run, options);
  const { mean, ...runOptions } = options;
  const entries = listGroupEntries(runs);
  const groups: GroupedReport['groups'] = [];
  for (const { name, model, slice, run } of entries) {
    yield { completed: groups.length, total: entries.length, name };
    groups.push({ name, model, slice, report: classificationReport(run as Run, nameWarnings(runOptions, name)) });
  }
  const summarize = (members: typeof groups): Partial<GroupedReport> =>
    mean ? summarizeReports(members.map(({ report }) => report)) : {};
  if (listSliceEntries(runs).length === 0) return { groups, ...summarize(groups) };
  const models = listModelEntries(runs).map(({ model, run }) => ({
    name: model,
    overall: classificationReport(run as Run, runOptions),
    ...summarize(groups.filter((group) => group.model === model)),
  }));
  if (models.length > 1) return { groups, models };
  const { name: _, ...summaries } = models[0];
  return { groups, ...summaries };
}

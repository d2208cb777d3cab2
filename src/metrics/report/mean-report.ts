import { createOptionError } from '../../core/diagnostics.js';
import { computeMeanAndDeviation } from '../../core/groups.js';
import { msg } from '../../core/message.js';
import { AVERAGES } from '../registry.js';
import type { ClassificationReport } from './report-types.js';

type Summary = 'mean' | 'std';

/** Summarizes each number that all of `parts` have. */
function summarizeNumbers(parts: readonly object[], summary: Summary): object {
  const records = parts as readonly Record<string, number>[];
  const keys = Object.keys(records[0]).filter(
    (key) =>
      !['label', 'positive', 'confidence', 'seed'].includes(key) &&
      records.every((record) => typeof record[key] === 'number'),
  );
  return Object.fromEntries(
    keys.map((key) => [key, computeMeanAndDeviation(records.map((record) => record[key]))[summary]]),
  );
}

/** The mean and the sample standard deviation of every number. A class is summarized over the reports that have it. */
export function summarizeReports(reports: readonly ClassificationReport[]): Record<Summary, ClassificationReport> {
  if (reports.length < 2)
    throw createOptionError(msg`{mean} needs at least two groups; give several files or models, or {by}`);
  const classes = Map.groupBy(
    reports.flatMap((report) => report.classes),
    ({ label }) => String(label),
  );
  const averages = AVERAGES.filter((name) => reports.every((report) => report[name]));
  const [mean, std] = (['mean', 'std'] as const).map((summary) => ({
    classes: [...classes.values()].map((parts) => ({ label: parts[0].label, ...summarizeNumbers(parts, summary) })),
    ...Object.fromEntries(
      averages.map((name) => [
        name,
        summarizeNumbers(
          reports.map((report) => report[name] as object),
          summary,
        ),
      ]),
    ),
    ...summarizeNumbers(reports, summary),
    beta: reports[0].beta,
    positive: reports[0].positive,
    mostConfused: [],
  })) as unknown as ClassificationReport[];
  return { mean, std };
}

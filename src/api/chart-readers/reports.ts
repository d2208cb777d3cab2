import { readFile, stat } from 'node:fs/promises';
import type { MetricChartOptions } from '../../charts/metrics/metric-options.js';
import { isReportSource, listReportGroups, type ReportSource } from '../../charts/metrics/report-groups.js';
import { createOptionError } from '../../core/diagnostics.js';
import { msg, referToOption } from '../../core/message.js';
import { omitOptions, pickOptions } from '../../core/options.js';
import { getSourcePath, type Source } from '../../io/source.js';
import { REPORT_OPTIONS } from '../../metrics/report/report-types.js';
import type { ChartFileOptions, ChartReader } from '../chart-files.js';
import { createClassNames } from '../class-names.js';
import { evaluateRuns } from '../evaluate-runs.js';
import type { EvaluateRunsOptions } from '../evaluation-options.js';
import { INPUT_OPTIONS } from '../input-options.js';
import { getSourceNames } from './source-names.js';

type Options = ChartFileOptions & Omit<MetricChartOptions, 'names' | 'labels'>;

/** A larger JSON file is taken for predictions without being parsed here. */
const MAX_REPORT_BYTES = 200_000_000;
const FOREST_CONFIDENCE = 0.95;
const READER_OPTIONS = {
  ...omitOptions(REPORT_OPTIONS, ['scores', 'mean', 'metrics', 'confidence']),
  ...INPUT_OPTIONS,
};
/** The options of reading that also apply to a saved report. */
const SAVED_REPORT_OPTIONS = ['names', 'runNames', 'labels', 'onWarning', 'onProgress', 'signal'];

/** Undefined for any other file, whose faults the reader of predictions reports. */
async function readSavedReport(source: Source): Promise<ReportSource | undefined> {
  const path = getSourcePath(source);
  if (!path || !/\.json$/i.test(path)) return undefined;
  try {
    if ((await stat(path)).size > MAX_REPORT_BYTES) return undefined;
    const bytes = await readFile(path);
    const content: unknown = bytes.includes('"macro"') ? JSON.parse(new TextDecoder().decode(bytes)) : undefined;
    return isReportSource(content) ? content : undefined;
  } catch {
    return undefined;
  }
}

function evaluateFiles(files: readonly Source[], options: Options): Promise<ReportSource> {
  const { kind, mean, metrics, confidence = kind === 'forest' && !mean ? FOREST_CONFIDENCE : undefined } = options;
  return evaluateRuns(files, {
    ...pickOptions<EvaluateRunsOptions>(options, READER_OPTIONS as never),
    metrics,
    confidence,
    keepRows: false,
  });
}

async function readReports(files: readonly Source[], options: Options): Promise<unknown> {
  const saved: (ReportSource | undefined)[] = [];
  for (const file of files) saved.push(await readSavedReport(file));
  if (!saved.some(Boolean)) return evaluateFiles(files, options);
  const [unusedOption] = Object.keys(pickOptions<object>(options, omitOptions(READER_OPTIONS, SAVED_REPORT_OPTIONS)));
  if (unusedOption && saved.every(Boolean))
    throw createOptionError(
      msg`${referToOption(unusedOption)} applies to predictions, and every input is a saved report; leave it out`,
    );
  const names = getSourceNames(files, options.runNames);
  const reports = new Map<string, ReportSource>();
  for (const [i, file] of files.entries())
    reports.set(names[i], saved[i] ?? (await evaluateFiles([file], { ...options, runNames: undefined })));
  return files.length > 1 ? reports : saved[0];
}

export const REPORT_READER: ChartReader = {
  getOptions: () => READER_OPTIONS,
  async read(_, files, options) {
    const data = await readReports(files, options);
    const reports = listReportGroups(data, false)?.groups ?? [];
    const classes = [...new Set(reports.flatMap(({ value }) => value.classes.map(({ label }) => label)))];
    const { getNames, resolveNames } = createClassNames(options);
    const labels = options.labels && resolveNames(Array.from(options.labels), classes);
    return { data, resolved: { labels, names: getNames(labels ?? classes) } };
  },
};

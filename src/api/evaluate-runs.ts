import { emitWarning } from '../core/diagnostics.js';
import { msg } from '../core/message.js';
import { pickOptions } from '../core/options.js';
import { runStepsAsync } from '../core/steps.js';
import { evaluateReportGates } from '../metrics/gates/gates.js';
import { reportRunSet } from '../metrics/report/report-run-set.js';
import { REPORT_OPTIONS, type ReportOptions } from '../metrics/report/report-types.js';
import type { EvaluationResult } from '../metrics/results.js';
import { resolveClassOptions } from './class-names.js';
import { EVALUATE_RUNS_OPTIONS, type EvaluateRunsOptions } from './evaluation-options.js';
import { createResult, includeGatedMetrics, parseConfigOptions, recordWarnings } from './evaluation-result.js';
import { type Inputs, readRunSet } from './read-inputs.js';
import { createThreadOptions } from './thread-options.js';

/**
 * Reads predictions, and computes all that `confmat report` does: metrics, intervals and gates.
 * @param inputs A path, bytes, a stream, records or columns; a list of paths; or a Map of inputs by model name.
 * @param options Those of the configuration file, with `onWarning`, `onProgress` and `signal`.
 * @returns The report with `passed`, `gates`, `warnings` and `sources`. Several models, or `by`, give `groups`.
 * @throws ConfmatError for invalid or ambiguous input, or an unknown option, metric, class or group.
 * @example
 * const result = await evaluateRuns('predictions.csv', { min: { accuracy: 0.8 } });
 * console.log(result.passed, result.accuracy);
 */
export async function evaluateRuns(inputs: Inputs, options: EvaluateRunsOptions = {}): Promise<EvaluationResult> {
  const parsed = parseConfigOptions(options, EVALUATE_RUNS_OPTIONS);
  const warnings: string[] = [];
  const settings = { ...parsed, maxDrop: undefined, onWarning: recordWarnings(options, warnings) };
  const { min, max, keepRows = true } = options;
  if (options.maxDrop) emitWarning(settings, msg`{maxDrop} is not applied, since it needs two runs; use compare`);
  const runs = await readRunSet(inputs, settings, {
    matrix: 'optional',
    scores: 'optional',
    // Three or more models are tested against the first, row by row.
    samples: keepRows || options.confidence !== undefined,
    rows: keepRows,
    columns: options.show,
  });
  const { names, positive } = resolveClassOptions(runs, settings);
  const context = { kind: 'evaluation', runs, names, options: { ...options, positive } } as const;
  // A matrix of rates has no metrics, and can still be written as a matrix.
  if (options.matrix && !min && !max) return createResult({}, [], warnings, context) as EvaluationResult;
  const reportOptions = {
    ...pickOptions<ReportOptions>(settings, REPORT_OPTIONS),
    ...includeGatedMetrics(settings),
    ...createThreadOptions(options),
    positive,
  };
  const report = await runStepsAsync(reportRunSet(runs, reportOptions), options);
  return createResult(report, evaluateReportGates(report, { min, max, names }), warnings, context) as EvaluationResult;
}

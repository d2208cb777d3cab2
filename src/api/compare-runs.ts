import { createOptionError } from '../core/diagnostics.js';
import { msg } from '../core/message.js';
import { pickOptions } from '../core/options.js';
import { runStepsAsync } from '../core/steps.js';
import type { Input } from '../dataset/open/open-input.js';
import type { Names } from '../labels/names.js';
import { compareRunSet } from '../metrics/comparison/compare-run-set.js';
import { COMPARE_OPTIONS, type CompareOptions } from '../metrics/comparison/comparison-types.js';
import { evaluateComparisonGates, evaluateLostSamples } from '../metrics/gates/drop-gates.js';
import type { GateResult } from '../metrics/gates/gate-types.js';
import { evaluateReportGates } from '../metrics/gates/gates.js';
import { reportRunSet } from '../metrics/report/report-run-set.js';
import { REPORT_OPTIONS, type ReportOptions } from '../metrics/report/report-types.js';
import type { ComparisonResult } from '../metrics/results.js';
import { listModelEntries, type RunSet } from '../metrics/run-set.js';
import { resolveClassOptions } from './class-names.js';
import { COMPARE_RUNS_OPTIONS, type CompareRunsOptions } from './evaluation-options.js';
import { createResult, includeGatedMetrics, parseConfigOptions, recordWarnings } from './evaluation-result.js';
import { type Inputs, readRunSet } from './read-inputs.js';
import { createThreadOptions } from './thread-options.js';

/** `min` and `max` apply to all of the new run, including samples and groups that the base run lacks. */
async function evaluateNextRunGates(
  runs: RunSet,
  compareOptions: CompareOptions,
  options: CompareRunsOptions,
  names: Names | undefined,
): Promise<GateResult[]> {
  const { min, max } = options;
  if (!min && !max) return [];
  const { model } = listModelEntries(runs)[1];
  const nextRuns = { ...runs, entries: runs.entries.filter((entry) => entry.model === model) };
  // The comparison has already given the warnings.
  const reportOptions = {
    ...pickOptions<ReportOptions>(compareOptions, REPORT_OPTIONS),
    confidence: undefined,
    onWarning() {},
  };
  const report = await runStepsAsync(reportRunSet(nextRuns, reportOptions), options);
  return evaluateReportGates(report, { min, max, names });
}

/** `compareRuns` for inputs that hold both runs. */
export async function compareInputs(inputs: Inputs, options: CompareRunsOptions): Promise<ComparisonResult> {
  const parsed = parseConfigOptions(options, COMPARE_RUNS_OPTIONS);
  const warnings: string[] = [];
  const settings = { ...parsed, onWarning: recordWarnings(options, warnings) };
  const { maxDrop, keepRows = true } = options;
  const runs = await readRunSet(inputs, settings, {
    matrix: 'optional',
    scores: 'optional',
    samples: keepRows || !options.unpaired,
    rows: keepRows,
    columns: options.show,
  });
  const modelCount = listModelEntries(runs).length;
  if (modelCount !== 2) {
    throw createOptionError(
      msg`a comparison needs 2 runs, not ${modelCount}; give two files, or one file with two columns in {pred} or {score}`,
    );
  }
  const { names, positive } = resolveClassOptions(runs, settings);
  const compareOptions = {
    ...pickOptions<CompareOptions>(settings, COMPARE_OPTIONS),
    ...includeGatedMetrics(settings),
    ...createThreadOptions(options),
    positive,
  };
  const comparison = await runStepsAsync(compareRunSet(runs, compareOptions), options);
  const dropGates = evaluateComparisonGates(comparison, { maxDrop, names });
  const limitGates = await evaluateNextRunGates(runs, compareOptions, options, names);
  // Any gate makes lost samples a failure, and `dropGates` includes that failure unless it is empty.
  const losses = dropGates.length === 0 && limitGates.length > 0 ? evaluateLostSamples(comparison) : [];
  const context = { kind: 'comparison', runs, names, options: { ...options, positive } } as const;
  return createResult(comparison, [...losses, ...dropGates, ...limitGates], warnings, context);
}

/**
 * Reads two runs, and computes all that `confmat compare` does: changes, tests and gates.
 * @param base The earlier run: a path, bytes, a stream, records or columns.
 * @param next The new run; undefined if `base` has two columns in `pred` or `score`.
 * @param options Those of the configuration file, with `onWarning`, `onProgress` and `signal`.
 * @returns The comparison with `passed`, `gates`, `warnings` and `sources`. With `by`, it has `groups` and `overall`.
 * @throws ConfmatError for invalid or ambiguous input, or runs with no class in common.
 * @example
 * const result = await compareRuns('base.csv', 'new.csv', { maxDrop: { f1: 0.02 }, confidence: 0.95 });
 * console.log(result.passed, result.change?.accuracy);
 */
export async function compareRuns(
  base: Input,
  next: Input | undefined,
  options: CompareRunsOptions = {},
): Promise<ComparisonResult> {
  if (next === undefined) return compareInputs(base, options);
  const arePaths = [base, next].every((input) => typeof input === 'string' || input instanceof URL);
  return compareInputs(
    arePaths ? ([base, next] as (string | URL)[]) : new Map(Object.entries({ base, new: next })),
    options,
  );
}

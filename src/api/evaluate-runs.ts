import { createOptionError, emitWarning, type WarningHandler, type WarningOptions } from '../core/diagnostics.js';
import { msg } from '../core/message.js';
import { pickOptions, validateOptions } from '../core/options.js';
import { runStepsAsync } from '../core/steps.js';
import type { Input } from '../dataset/open/open-input.js';
import {
  COMPARE_OPTIONS,
  type CompareOptions,
  type Comparison,
  type GroupedComparison,
} from '../metrics/comparison/compare.js';
import { compareRunSet } from '../metrics/comparison/compare-run-set.js';
import { evaluateComparisonGates, evaluateReportGates, type GateResult } from '../metrics/gates/gates.js';
import { parseTopK } from '../metrics/registry.js';
import { reportRunSet } from '../metrics/report/report-run-set.js';
import {
  type GroupedReport,
  type MultilabelReport,
  REPORT_OPTIONS,
  type ReportOptions,
} from '../metrics/report/report-types.js';
import {
  type ComparisonResult,
  type EvaluationResult,
  type ResultContext,
  setResultContext,
  type Verdict,
} from '../metrics/results.js';
import { getRunSetLabels } from '../metrics/run-access.js';
import { listModelEntries } from '../metrics/run-set.js';
import { createClassNames } from './class-names.js';
import {
  COMPARE_RUNS_OPTIONS,
  type CompareRunsOptions,
  EVALUATE_RUNS_OPTIONS,
  type EvaluateRunsOptions,
} from './evaluation-options.js';
import { type Inputs, readRunSet } from './read-inputs.js';

/** A handler that records each warning for the result, and passes it on. */
function recordWarnings(options: WarningOptions, warnings: string[]): WarningHandler {
  const onWarning = (message: string): void => {
    warnings.push(message);
    emitWarning(options, message);
  };
  return Object.assign(onWarning, { formatOption: options.onWarning?.formatOption });
}

/** `metrics` and `topK`, extended by the metrics that only gates name. */
function includeGatedMetrics(
  options: EvaluateRunsOptions | CompareRunsOptions,
): Pick<ReportOptions, 'metrics' | 'topK'> {
  const { metrics, topK = [], min, max, maxDrop } = options;
  const gatedMetrics = Object.keys({ ...min, ...max, ...maxDrop }).map((gate) => gate.replace(/[:@].*/s, ''));
  return {
    metrics: metrics && [...metrics, ...gatedMetrics],
    topK: [...topK, ...gatedMetrics.flatMap((name) => parseTopK(name) ?? [])],
  };
}

function createResult<Content extends object>(
  content: Content,
  gates: GateResult[],
  warnings: string[],
  context: ResultContext,
): Content & Verdict {
  const result = {
    ...content,
    sources: context.runs.sources,
    passed: gates.every(({ passed }) => passed),
    gates,
    warnings,
  };
  setResultContext(result, context);
  return result;
}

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
  validateOptions(options, EVALUATE_RUNS_OPTIONS, ['$schema']);
  const warnings: string[] = [];
  const settings = { ...options, maxDrop: undefined, onWarning: recordWarnings(options, warnings) };
  const { min, max, keepRows = true } = options;
  if (options.maxDrop) emitWarning(settings, msg`{maxDrop} is not applied, since it needs two runs; use compare`);
  const runs = await readRunSet(inputs, settings, {
    matrix: 'optional',
    scores: 'optional',
    // Three or more models are tested against the first, row by row.
    samples: keepRows || options.confidence !== undefined,
    rows: keepRows,
  });
  const labels = getRunSetLabels(runs);
  const classNames = createClassNames(settings);
  const names = classNames.getNames(labels);
  const [positive] = classNames.resolveNames([options.positive ?? []].flat(), labels);
  const context = { kind: 'evaluation', runs, names, options: { ...options, positive } } as const;
  // A matrix of rates has no metrics, and can still be written as a matrix.
  if (options.matrix && !min && !max) return createResult({}, [], warnings, context) as EvaluationResult;
  const reportOptions = {
    ...pickOptions<ReportOptions>(settings, REPORT_OPTIONS),
    ...includeGatedMetrics(settings),
    positive,
  };
  const report = await runStepsAsync(reportRunSet(runs, reportOptions), options);
  return createResult(report, evaluateReportGates(report, { min, max, names }), warnings, context) as EvaluationResult;
}

/** The new run's part of a comparison, as a report. */
function getNextReport(comparison: Comparison | GroupedComparison): MultilabelReport | GroupedReport<MultilabelReport> {
  if (!('groups' in comparison)) return comparison.next;
  const groups = comparison.groups.map(({ name, comparison: { next } }) => ({ name, report: next }));
  return { groups, overall: comparison.overall?.next };
}

/** `compareRuns` for inputs that hold both runs. */
export async function compareInputs(inputs: Inputs, options: CompareRunsOptions): Promise<ComparisonResult> {
  validateOptions(options, COMPARE_RUNS_OPTIONS, ['$schema']);
  const warnings: string[] = [];
  const settings = { ...options, onWarning: recordWarnings(options, warnings) };
  const { min, max, maxDrop, keepRows = true } = options;
  const runs = await readRunSet(inputs, settings, {
    matrix: 'optional',
    scores: 'optional',
    samples: keepRows || !options.unpaired,
    rows: keepRows,
  });
  const modelCount = listModelEntries(runs).length;
  if (modelCount !== 2) {
    throw createOptionError(
      msg`a comparison needs 2 runs, not ${modelCount}; give two files, or one file with two columns in {pred} or {score}`,
    );
  }
  const names = createClassNames(settings).getNames(getRunSetLabels(runs));
  const compareOptions = {
    ...pickOptions<CompareOptions>(settings, COMPARE_OPTIONS),
    ...includeGatedMetrics(settings),
  };
  const comparison = await runStepsAsync(compareRunSet(runs, compareOptions), options);
  const gates = [
    ...evaluateComparisonGates(comparison, { maxDrop, names }),
    ...evaluateReportGates(getNextReport(comparison), { min, max, names }),
  ];
  return createResult(comparison, gates, warnings, { kind: 'comparison', runs, names, options: { ...options } });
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

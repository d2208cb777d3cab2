import { emitWarning, type WarningHandler, type WarningOptions } from '../core/diagnostics.js';
import type { GateResult } from '../metrics/gates/gate-types.js';
import { parseTopK } from '../metrics/registry.js';
import type { ReportOptions } from '../metrics/report/report-types.js';
import { type ResultContext, setResultContext, type Verdict } from '../metrics/results.js';
import type { CompareRunsOptions, EvaluateRunsOptions } from './evaluation-options.js';

/** A handler that records each warning for the result, and passes it on. */
export function recordWarnings(options: WarningOptions, warnings: string[]): WarningHandler {
  const onWarning = (message: string): void => {
    warnings.push(message);
    emitWarning(options, message);
  };
  return Object.assign(onWarning, { formatOption: options.onWarning?.formatOption });
}

/** `metrics` and `topK`, extended by the metrics that only gates name. */
export function includeGatedMetrics(
  options: EvaluateRunsOptions | CompareRunsOptions,
): Pick<ReportOptions, 'metrics' | 'topK'> {
  const { metrics, topK = [], min, max, maxDrop } = options;
  const gatedMetrics = Object.keys({ ...min, ...max, ...maxDrop }).map((gate) => gate.replace(/[:@].*/s, ''));
  return {
    metrics: metrics && [...metrics, ...gatedMetrics],
    topK: [...topK, ...gatedMetrics.flatMap((name) => parseTopK(name) ?? [])],
  };
}

export function createResult<Content extends object>(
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

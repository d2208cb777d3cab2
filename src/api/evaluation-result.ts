import { createOptionError, emitWarning, type WarningHandler, type WarningOptions } from '../core/diagnostics.js';
import { msg, referToOption } from '../core/message.js';
import { parsePairsFlag } from '../core/option-rules.js';
import { type OptionSchema, validateOptions } from '../core/options.js';
import type { GateResult } from '../metrics/gates/gate-types.js';
import { parseTopK } from '../metrics/registry.js';
import type { ReportOptions } from '../metrics/report/report-types.js';
import { type ResultContext, setResultContext, type Verdict } from '../metrics/results.js';
import type { CompareRunsOptions, EvaluateRunsOptions } from './evaluation-options.js';
import type { InputOptions } from './input-options.js';

const OUTPUT_OPTION_NAMES = ['output', 'format', 'errors', 'force', 'check'];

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

/** Validates options as a configuration file has them, and returns them with `labelMap` parsed. */
export function parseConfigOptions<Options extends Pick<EvaluateRunsOptions, 'labelMap'>>(
  options: Options,
  schema: OptionSchema,
): Options & Pick<InputOptions, 'labelMap'> {
  const outputOption = Object.keys(options ?? {}).find((name) => OUTPUT_OPTION_NAMES.includes(name));
  if (outputOption) {
    throw createOptionError(
      msg`${referToOption(outputOption)} selects an output, and this call writes none; pass its result to renderReport or renderErrorRows`,
    );
  }
  const labelMap = options?.labelMap;
  const parsed =
    typeof labelMap === 'string' ? { ...options, labelMap: parsePairsFlag(labelMap) ?? labelMap } : options;
  validateOptions(parsed, schema, ['$schema']);
  return parsed as Options & Pick<InputOptions, 'labelMap'>;
}

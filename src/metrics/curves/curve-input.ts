import { createInputError, type WarningOptions } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { type OptionSchema, pickOptions, validateOptions } from '../../core/options.js';
import type { AnyRun, Run, Subjects } from '../run.js';
import { getRunScores, isMultilabelRun } from '../run-access.js';
import { SCORED_SAMPLE_KEYS, type ScoredSamples } from './binary-problem.js';

/** True labels with scores, or a run that has them. */
export type ScoreSource = ScoredSamples | AnyRun;

/** Whether a value is a run, and not plain scores. A multi-label run differs from those by having no `multilabel`. */
export function isRun(value: unknown): value is AnyRun {
  if (typeof value !== 'object' || value === null) return false;
  const { matrix, scores, yTrue, labels, multilabel } = value as Record<string, { yScore?: unknown; labels?: unknown }>;
  if (matrix?.labels !== undefined || scores?.yScore !== undefined) return true;
  if ((value as Run).samples?.predScore !== undefined) return true;
  if (!Array.isArray(yTrue) || !Array.isArray(yTrue[0]) || multilabel !== undefined || !labels) return false;
  return 'yPred' in value || (value as { yScore?: unknown }).yScore instanceof Map;
}

export function isScoreSource(value: unknown): value is ScoreSource {
  const { yTrue, yScore, predScore } = (value ?? {}) as Record<string, unknown>;
  return isRun(value) || (yTrue !== undefined && (yScore ?? predScore) !== undefined);
}

export function getRequiredScores(run: AnyRun): ScoredSamples {
  const scores = getRunScores(run);
  if (!scores && (run as Run).taskMetrics)
    throw createInputError('boxes have only precision-recall curves; draw those');
  if (!scores) throw createInputError(msg`the run has no scores; read it with a {score} column`);
  return scores;
}

export function getSourceSubjects(source: ScoreSource): Subjects | undefined {
  if (!isRun(source)) return undefined;
  return isMultilabelRun(source) ? source.subjects : source.samples?.subjects;
}

/** A source's scores with the validated options, which may stand beside plain scores or in `options`. */
export function mergeSourceOptions<Options extends object>(
  source: ScoreSource,
  options: Options,
  schema: OptionSchema<Options>,
): ScoredSamples & Options {
  validateOptions(options, schema);
  const scores = isRun(source) ? getRequiredScores(source) : source;
  validateOptions(scores, schema, SCORED_SAMPLE_KEYS);
  return { ...scores, ...pickOptions<Options>(options, schema) };
}

/** Applies `compute` to one source, or to each value of a Map. */
export function mapScoreSources<Options extends WarningOptions, Result>(
  input: unknown,
  options: Options,
  compute: (source: ScoreSource, options: Options) => Result,
): Result | Map<unknown, Result> {
  if (!(input instanceof Map)) return compute(input as ScoreSource, options);
  return new Map([...input].map(([name, source]) => [name, compute(source, options)]));
}

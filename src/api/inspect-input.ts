import { ConfmatError } from '../core/diagnostics.js';
import { pickOptions, validateOptions } from '../core/options.js';
import { type FieldSample, type InputPreview, previewInput } from '../dataset/inspect.js';
import type { Input } from '../dataset/open/open-input.js';
import { READ_OPTIONS, type ReadOptions } from '../dataset/read-options.js';
import { getSourcePath, isSource, openSource, readAllBytes } from '../io/source.js';
import { compareLabels, type Label } from '../labels/label.js';
import type { AnyRun } from '../metrics/run.js';
import type { RunSet, SourceDescription } from '../metrics/run-set.js';
import { readRunSet } from './read-inputs.js';

/** How an input is read. */
export interface InputDescription {
  file: string;
  format: string;
  /** The number of data rows. */
  rows?: number | undefined;
  /** The top-level columns of a table. */
  columns?: string[] | undefined;
  /** The columns and nested paths, with sample values. */
  fields: FieldSample[];
  labelType?: string | undefined;
  classes: readonly Label[];
  /** The options that were given, and those that state what was inferred. */
  options: ReadOptions;
  assumptions: string[];
  /** Why the input gives no run with these options. Absent if it gives one. */
  error?: ConfmatError | undefined;
}

function listClasses(run: AnyRun): readonly Label[] {
  if ('labels' in run) return run.labels;
  return run.matrix?.labels ?? [...new Set(Array.from(run.scores?.yTrue as ArrayLike<Label>))].sort(compareLabels);
}

/** Whether the entries of a score column stand for classes by position alone. */
function isPositionalScore(column: string, fields: readonly FieldSample[]): boolean {
  const isList = ({ path, values }: FieldSample): boolean =>
    [column, `${column}.values`].includes(path) && /^\[[-\d\s.]/.test(String(values[0]));
  return fields.some(isList) && !fields.some(({ path }) => /(^|\.)labels$/.test(path));
}

function inferOptions({ columns }: SourceDescription, run: AnyRun, { fields }: InputPreview): ReadOptions {
  const scores = 'labels' in run ? undefined : run.scores;
  const { pred, score } = columns;
  const hasScoreOrder = scores?.yScore instanceof Map && isPositionalScore(String(score), fields);
  return {
    ...columns,
    score: String(score) === String(pred) ? undefined : score,
    scoreLabels: hasScoreOrder ? [...(scores.yScore as Map<Label, unknown>).keys()] : undefined,
    positive: scores && 'positive' in scores ? scores.positive : undefined,
  } as ReadOptions;
}

/** A stream can be read once, and inspection reads its input twice. */
async function bufferStream(input: Input, options: ReadOptions): Promise<Input> {
  if (!isSource(input) || !(Symbol.asyncIterator in Object(input))) return input;
  using source = await openSource(input, options);
  return await readAllBytes(source);
}

/**
 * Describes how an input is read: its format, its fields with sample values, and the role of each column.
 * @param input A file, a directory, a stream, or data in memory.
 * @param options The options of any read call.
 * @returns The description. If the roles cannot be inferred or a row is invalid, `error` says why.
 * @throws ConfmatError if an option is invalid, or the file cannot be opened or parsed at all.
 * @example
 * const { fields, options, error } = await inspectInput('results.jsonl');
 */
export async function inspectInput(input: Input, options: ReadOptions = {}): Promise<InputDescription> {
  validateOptions(options, READ_OPTIONS);
  const { onWarning, onProgress, signal, ...givenOptions } = pickOptions<ReadOptions>(options, READ_OPTIONS);
  const repeatableInput = await bufferStream(input, options);
  const readOptions = { ...options, trueFile: options.trueFile && (await bufferStream(options.trueFile, options)) };
  const name = getSourcePath(input) ?? 'the input';
  const preview = await previewInput(name, repeatableInput, readOptions as ReadOptions);
  const { rowAxis, ...content } = preview;
  let runs: RunSet;
  try {
    const inputs = new Map([[name, repeatableInput]]);
    runs = await readRunSet(inputs, readOptions as ReadOptions, { matrix: 'optional', scores: 'optional' });
  } catch (error) {
    if (!(error instanceof ConfmatError)) throw error;
    return { ...content, classes: [], options: givenOptions, assumptions: [], error };
  }
  const [{ run }] = runs.entries;
  const [source] = runs.sources;
  const classes = listClasses(run);
  // The columns of a task's samples, and of separate arrays, are not the file's own.
  const hasOwnColumns = isSource(input) && preview.columns !== undefined && !('unit' in run && run.unit);
  const inferredOptions = source && hasOwnColumns ? inferOptions(source, run, preview) : { rowAxis };
  return {
    ...content,
    rows: preview.columns && source?.rowCount,
    labelType: typeof classes[0],
    classes,
    options: pickOptions<ReadOptions>({ ...inferredOptions, ...givenOptions }, READ_OPTIONS),
    assumptions: source?.assumptions ?? [],
  };
}

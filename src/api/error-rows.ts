import { createInputError, createOptionError } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';
import { msg } from '../core/message.js';
import { defineChoiceOption } from '../core/option-rules.js';
import { validateOptions } from '../core/options.js';
import { runStepsAsync } from '../core/steps.js';
import { getDisplayNames } from '../labels/names.js';
import { findChangedRows, getRowIndex, listWrongRows } from '../metrics/comparison/changed-rows.js';
import {
  type ComparisonResult,
  type EvaluationResult,
  getResultContext,
  type ResultContext,
} from '../metrics/results.js';
import type { AnyRun, RowReader } from '../metrics/run.js';
import { getSampleView, isCorrectSample, type SampleView } from '../metrics/run-access.js';
import { listModelEntries } from '../metrics/run-set.js';
import { ROW_NUMBER_COLUMN } from './output-signatures.js';

/** A source row with all its columns, after `confmat_row`, its number among the data rows from 1. */
export type ErrorRow = Record<string, unknown>;

export interface ErrorRowOptions {
  /** Default `'csv'`. */
  format?: 'csv' | 'jsonl' | undefined;
}

const ERROR_ROW_OPTIONS = { format: defineChoiceOption('of the text', ['csv', 'jsonl']) };
const ROWS_PER_CHUNK = 1000;

function getRowSource(run: AnyRun, { options }: ResultContext): { samples: SampleView; readRows: RowReader } {
  const samples = getSampleView(run);
  if (samples && run.readRows) return { samples, readRows: run.readRows };
  if (options.keepRows === false) throw createOptionError(msg`the result has no rows; omit {keepRows:false}`);
  throw createOptionError(
    'matrix' in run && run.matrix
      ? msg`{errors} needs a row for each sample, and the input is a counted matrix; give the predictions`
      : msg`{errors} needs predicted labels, and the input has only scores; set {threshold}`,
  );
}

/** Puts the row number and `fields` first. A field whose name is a column of the row gets a prefix. */
function createErrorRow(row: ErrorRow, rowIndex: number, fields: ErrorRow): ErrorRow {
  const entries = Object.entries(fields).map(([name, value]) => [
    Object.hasOwn(row, name) ? `confmat_${name}` : name,
    value,
  ]);
  return { [ROW_NUMBER_COLUMN]: rowIndex + 1, ...Object.fromEntries(entries), ...row };
}

/** Where a row is an image or a sentence, its columns do not show what was wrong, so a field lists its confusions. */
function createConfusionDescriber(
  run: AnyRun,
  samples: SampleView,
  { names }: ResultContext,
): (rowIndex: number) => ErrorRow {
  if (!('unit' in run && run.unit)) return () => ({});
  const { labels } = run.matrix;
  const displayNames = getDisplayNames(labels, names);
  const nameByLabel = new Map<unknown, string>(labels.map((label, i) => [label, displayNames[i]]));
  const getName = (label: unknown): string => nameByLabel.get(label) ?? String(label ?? '(invalid)');
  let sample = 0;
  // Rows are requested in ascending order, which is that of the samples.
  return (rowIndex) => {
    const counts = new Map<string, number>();
    for (; sample < samples.yTrue.length && getRowIndex(samples, sample) <= rowIndex; sample++) {
      if (getRowIndex(samples, sample) < rowIndex || isCorrectSample(samples, sample)) continue;
      const pair = `${getName(samples.yTrue[sample])} → ${getName(samples.yPred[sample])}`;
      counts.set(pair, (counts.get(pair) ?? 0) + (samples.sampleWeight?.[sample] ?? 1));
    }
    const largestFirst = [...counts].sort(([, a], [, b]) => b - a);
    return { errors: largestFirst.map(([pair, count]) => `${pair}: ${count}`).join('; ') };
  };
}

async function* readMisclassifiedRows(context: ResultContext): AsyncGenerator<ErrorRow> {
  const models = listModelEntries(context.runs);
  for (const { model, run } of models) {
    const { samples, readRows } = getRowSource(run, context);
    const rowIndices = listWrongRows(samples);
    const describeConfusions = createConfusionDescriber(run, samples, context);
    let index = 0;
    for await (const row of readRows(rowIndices)) {
      const rowIndex = rowIndices[index++];
      yield createErrorRow(row, rowIndex, {
        ...(models.length > 1 && { group: model }),
        ...describeConfusions(rowIndex),
      });
    }
  }
}

async function* readChangedRows(context: ResultContext): AsyncGenerator<ErrorRow> {
  const [baseRun, nextRun] = listModelEntries(context.runs).map(({ run }) => run);
  const base = getRowSource(baseRun, context);
  const next = getRowSource(nextRun, context);
  const steps = findChangedRows(baseRun, nextRun, {
    ...context.options,
    isRowOrderShared: context.runs.sources.length === 1,
  });
  const changedRows = await runStepsAsync(steps, {});
  if (!changedRows) {
    throw createOptionError(
      msg`{errors} needs paired runs; name the column that identifies a sample in {id}, or set {paired} if the rows correspond`,
    );
  }
  const describeConfusions = createConfusionDescriber(nextRun, next.samples, context);
  let index = 0;
  for await (const row of next.readRows(changedRows.map(({ rowIndex }) => rowIndex))) {
    const { change, rowIndex, baseSample } = changedRows[index++];
    const details =
      baseSample === undefined ? describeConfusions(rowIndex) : { base_prediction: base.samples.yPred[baseSample] };
    yield createErrorRow(row, rowIndex, { change, ...details });
  }
}

/**
 * Reads the rows that `--errors` writes: the misclassified ones, or for a comparison the broken and fixed ones.
 * @param result What `evaluateRuns` or `compareRuns` gave. Its input files are read again.
 * @returns Each row with all its columns. A comparison adds `change` and `base_prediction`, and several models `group`.
 * @throws ConfmatError for a counted matrix, for runs that are not paired, and with `keepRows: false`.
 * @example
 * for await (const row of readErrorRows(await evaluateRuns('predictions.csv'))) console.log(row.confmat_row);
 */
export function readErrorRows(result: EvaluationResult | ComparisonResult): AsyncGenerator<ErrorRow> {
  const context = getResultContext(result);
  if (!context)
    throw createInputError(`${quoteValue(result)} has no rows; pass the result of evaluateRuns or compareRuns`);
  return context.kind === 'comparison' ? readChangedRows(context) : readMisclassifiedRows(context);
}

/** 64-bit integers keep all their digits. */
function stringifyJson(value: unknown): string {
  return JSON.stringify(value, (_, field) => {
    if (typeof field === 'bigint') return JSON.rawJSON(String(field));
    if (field instanceof Set) return [...field];
    return ArrayBuffer.isView(field) ? Array.from(field as Uint8Array) : field;
  });
}

/** A JavaScript object lists integer keys first, so the row number is written apart from the other columns. */
function formatJsonLine({ [ROW_NUMBER_COLUMN]: rowNumber, ...row }: ErrorRow): string {
  return `{"${ROW_NUMBER_COLUMN}":${stringifyJson(rowNumber)},${stringifyJson(row).slice(1)}\n`;
}

function formatCsvCell(value: unknown): string {
  if (value instanceof Date) return value.toJSON();
  return typeof value === 'object' && value !== null ? stringifyJson(value) : String(value ?? '');
}

async function* groupIntoChunks(rows: AsyncIterable<ErrorRow>): AsyncGenerator<ErrorRow[]> {
  let chunk: ErrorRow[] = [];
  for await (const row of rows) {
    if (chunk.push(row) < ROWS_PER_CHUNK) continue;
    yield chunk;
    chunk = [];
  }
  yield chunk;
}

async function* formatCsvChunks(chunks: AsyncIterable<ErrorRow[]>): AsyncGenerator<string> {
  const { writeCsvRows } = await import('../report/writers/csv.js');
  let header: Set<string> | undefined;
  for await (const chunk of chunks) {
    const names = new Set([ROW_NUMBER_COLUMN, ...chunk.flatMap(Object.keys)]);
    if (!header) yield writeCsvRows([[...names]]);
    header ??= names;
    if (!names.isSubsetOf(header))
      throw createOptionError(msg`the error rows have different columns; write {errors} as .jsonl`);
    const columns = [...header];
    if (chunk.length > 0) yield writeCsvRows(chunk.map((row) => columns.map((name) => formatCsvCell(row[name]))));
  }
}

/**
 * Streams the text that `--errors` writes.
 * @param result What `evaluateRuns` or `compareRuns` gave.
 * @param options `format` is `'csv'` or `'jsonl'`.
 * @returns Chunks of text, which `writeFile` and `Readable.from` accept.
 * @throws ConfmatError as `readErrorRows` does.
 * @example
 * await writeFile('errors.csv', renderErrorRows(await evaluateRuns('predictions.csv')));
 */
export async function* renderErrorRows(
  result: EvaluationResult | ComparisonResult,
  options: ErrorRowOptions = {},
): AsyncGenerator<string> {
  validateOptions(options, ERROR_ROW_OPTIONS);
  const chunks = groupIntoChunks(readErrorRows(result));
  if (options.format !== 'jsonl') return yield* formatCsvChunks(chunks);
  for await (const chunk of chunks) yield chunk.map(formatJsonLine).join('');
}

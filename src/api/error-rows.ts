import { extname } from 'node:path';
import { writeOutputStream } from '../cli/output.js';
import { createOptionError } from '../core/diagnostics.js';
import { msg } from '../core/message.js';
import { pairRuns } from '../metrics/comparison/pair-runs.js';
import type { Run, Samples } from '../metrics/run.js';
import { checkHasRows, readSampleRows, stringifyCell } from '../report/sample-rows.js';
import { writeCsvRows } from '../report/writers/csv.js';

type Row = Record<string, unknown>;

const ROWS_PER_CHUNK = 1000;

function isCorrect({ yTrue, yPred }: Samples, sample: number): boolean {
  return yTrue[sample] === yPred[sample];
}

/** Puts `fields` first, renamed where the row has columns of their names. */
function prependFields(row: Row, fields: Row): Row {
  const renamed = Object.entries(fields).map(([name, value]) => [
    Object.hasOwn(row, name) ? `confmat_${name}` : name,
    value,
  ]);
  return { ...Object.fromEntries(renamed), ...row };
}

/** The misclassified rows of each run. Those of several runs start with the run's name. */
export async function* readMisclassifiedRows(runs: ReadonlyMap<string, Run>): AsyncGenerator<Row> {
  for (const [group, run] of runs) {
    checkHasRows(run, 'errors');
    const wrong = Array.from(run.samples.yTrue, (_, sample) => sample).filter(
      (sample) => !isCorrect(run.samples, sample),
    );
    for await (const row of readSampleRows(run, wrong)) yield runs.size > 1 ? prependFields(row, { group }) : row;
  }
}

/** The samples of the new run whose correctness changed, ascending, each with its sample in the base run. Undefined for unpaired runs. */
export function findChangedSamples(base: Run, next: Run): Map<number, number> | undefined {
  const { nextRows } = pairRuns({ run: base, total: 0 }, { run: next, total: 0 });
  const pairs = nextRows
    ?.entries()
    .filter(
      ([before, after]) => isCorrect(base.samples as Samples, before) !== isCorrect(next.samples as Samples, after),
    );
  return (
    pairs &&
    new Map(
      pairs
        .map(([before, after]) => [after, before] as const)
        .toArray()
        .sort(([a], [b]) => a - b),
    )
  );
}

export function describeChange(next: Run, sample: number): 'fixed' | 'broken' {
  return isCorrect(next.samples as Samples, sample) ? 'fixed' : 'broken';
}

/** The rows of the new run that are newly broken or newly fixed. */
export async function* readChangedRows(base: Run, next: Run): AsyncGenerator<Row> {
  checkHasRows(base, 'errors');
  checkHasRows(next, 'errors');
  const changed = findChangedSamples(base, next);
  if (!changed)
    throw createOptionError(msg`{errors} needs runs of the same samples; name the column that pairs them in {id}`);
  const pairs = changed.entries();
  for await (const row of readSampleRows(next, [...changed.keys()])) {
    const [after, before] = pairs.next().value as [number, number];
    yield prependFields(row, { change: describeChange(next, after), base_prediction: base.samples.yPred[before] });
  }
}

async function* formatRows(rows: AsyncIterable<Row>, isCsv: boolean): AsyncGenerator<string> {
  let columns: string[] | undefined;
  let pending: Row[] = [];
  const flush = (): string => {
    const chunk = pending;
    pending = [];
    if (!isCsv) return chunk.map((row) => `${stringifyCell(row)}\n`).join('');
    const names = [...new Set(chunk.flatMap(Object.keys))];
    const header = columns ? [] : [names];
    columns ??= names;
    if (!names.every((name) => columns?.includes(name)))
      throw createOptionError(msg`the rows have different columns; end the name of {errors} in .jsonl`);
    return writeCsvRows([
      ...header,
      ...chunk.map((row) => (columns as string[]).map((name) => stringifyCell(row[name]))),
    ]);
  };
  for await (const row of rows) if (pending.push(row) === ROWS_PER_CHUNK) yield flush();
  if (pending.length > 0) yield flush();
}

export async function writeErrorRows(path: string, rows: AsyncIterable<Row>): Promise<void> {
  const extension = extname(path).toLowerCase();
  if (!['.csv', '.jsonl', '.ndjson'].includes(extension))
    throw createOptionError(msg`{errors} writes CSV or JSON Lines; end its name in .csv or .jsonl`);
  await writeOutputStream(path, formatRows(rows, extension === '.csv'));
}

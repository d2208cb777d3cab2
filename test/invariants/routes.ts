import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync, zstdCompressSync } from 'node:zlib';
import { evaluateRuns } from 'confmat';
import { runCli } from '../support/cli';
import { IGNORE_WARNINGS } from '../support/expect';

export function formatCsv(rows, delimiter = ',', columns = Object.keys(rows[0])) {
  const formatRow = (row) => columns.map((name) => [row[name] ?? []].flat().join('|'));
  return [columns, ...rows.map(formatRow)].map((cells) => `${cells.join(delimiter)}\n`).join('');
}

const formatJsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const toColumns = (rows) =>
  Object.fromEntries(Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])]));
const splitRows = (rows) => [rows.slice(0, 2), rows.slice(2, 5), rows.slice(5)];
const omitColumn = (rows, name) => rows.map(({ [name]: _, ...row }) => row);

export function writeFile(directory, name, content) {
  writeFileSync(join(directory, name), content);
  return join(directory, name);
}

export function formatFlags(options) {
  return Object.entries(options).flatMap(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    if (value === true) return flag;
    const isMap = typeof value === 'object' && !Array.isArray(value);
    return [
      flag,
      isMap
        ? Object.entries(value)
            .map((pair) => pair.join('='))
            .join()
        : String(value),
    ];
  });
}

export const evaluate = (input, options) => evaluateRuns(input, { ...options, ...IGNORE_WARNINGS });

function createStream(text, chunkLength) {
  const bytes = Buffer.from(text);
  const starts = Array.from({ length: Math.ceil(bytes.length / chunkLength) }, (_, index) => index * chunkLength);
  return Readable.from(starts.map((start) => bytes.subarray(start, start + chunkLength)));
}

/** Each way of giving the same rows: `(rows, options, directory)` to a result. */
export const LIBRARY_ROUTES = {
  records: (rows, options) => evaluate(rows, options),
  'reversed records': (rows, options) => evaluate(rows.toReversed(), options),
  'records that are not kept': (rows, options) => evaluate(rows, { ...options, keepRows: false }),
  columns: (rows, options) => evaluate(toColumns(rows), options),
  'nested records': (rows, options) =>
    evaluate(
      rows.map(({ y_true, y_pred, ...row }) => ({ ...row, task: { gold: y_true }, reply: { answer: y_pred } })),
      { ...options, true: 'task.gold', pred: 'reply.answer' },
    ),
  CSV: (rows, options, directory) => evaluate(writeFile(directory, 'a.csv', formatCsv(rows)), options),
  'TSV in gzip': (rows, options) => evaluate(gzipSync(formatCsv(rows, '\t')), options),
  'CSV in chunks of 7 bytes': (rows, options) => evaluate(createStream(formatCsv(rows), 7), options),
  'JSON Lines in zstd': (rows, options) => evaluate(zstdCompressSync(formatJsonLines(rows)), options),
  JSON: (rows, options) => evaluate(Buffer.from(JSON.stringify(rows)), options),
  'JSON under a path': (rows, options) =>
    evaluate(Buffer.from(JSON.stringify({ seed: 1, run: { items: rows } })), { ...options, records: 'run.items' }),
  'shards in several formats': (rows, options, directory) => {
    const [first, second, third] = splitRows(rows);
    const paths = [
      writeFile(directory, 'a.csv.gz', gzipSync(formatCsv(first))),
      writeFile(directory, 'b.csv', formatCsv(second, ',', Object.keys(second[0]).toReversed())),
      writeFile(directory, 'c.jsonl', formatJsonLines(third)),
    ];
    return evaluate(paths, { ...options, merge: true, keepRows: false });
  },
  'a directory': (rows, options, directory) => {
    mkdirSync(join(directory, 'parts'), { recursive: true });
    for (const [index, part] of splitRows(rows).entries())
      writeFile(directory, `parts/part-${index}.csv`, formatCsv(part));
    return evaluate(join(directory, 'parts'), options);
  },
  'shards joined to true labels': (rows, options, directory) => {
    const trueFile = writeFile(directory, 'truth.csv', formatCsv(rows.toReversed(), ',', ['id', 'y_true']));
    const paths = splitRows(omitColumn(rows, 'y_true')).map((part, index) =>
      writeFile(directory, `${index}.csv`, formatCsv(part)),
    );
    return evaluate(paths, { ...options, merge: true, trueFile });
  },
};

export function evaluatePipedCommand(rows, options, directory) {
  const { status, stdout, stderr } = runCli(directory, ['report', '-', '--format', 'json', ...formatFlags(options)], {
    input: formatCsv(rows),
  });
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

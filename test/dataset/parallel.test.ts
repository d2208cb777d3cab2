import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { readMatrix, readPredictions } from 'confmat';
import { expect, test } from 'vitest';
import { expectError } from '../support/expect';
import { createTempDirectory } from '../support/files';

/** With padding, 30,000 rows exceed the size from which a file is split. */
const ROW_COUNT = 30_000;
const PADDING = 'x'.repeat(700);
const RECORDS = Array.from({ length: ROW_COUNT }, (_, i) => ({
  y_true: i % 2,
  y_pred: Number(i % 7 > 2),
  score: (i % 7) / 7,
  sample_weight: 1 + (i % 3),
  lang: i > ROW_COUNT - 10 ? 'late' : 'en',
  text: PADDING,
}));
const toCsv = (records) =>
  [Object.keys(records[0]), ...records.map(Object.values)].map((cells) => cells.join()).join('\n');
const WRITERS = { 'p.csv': toCsv, 'p.jsonl': (records) => records.map((record) => JSON.stringify(record)).join('\n') };
const writeFile = (name, content) => join(createTempDirectory({ [name]: content }), name);
const describeRuns = (runs) =>
  [...runs].map(([name, { matrix, scores }]) => [name, matrix.toJSON(), scores.yTrue.join(), scores.yScore.join()]);

test.each(Object.keys(WRITERS))('%s read in parts equals the same records in memory', async (name) => {
  const runs = await readPredictions(writeFile(name, WRITERS[name](RECORDS)), { by: 'lang' });
  expect(describeRuns(runs)).toEqual(describeRuns(await readPredictions(RECORDS, { by: 'lang' })));
});

test.each([
  ['p.csv', 25_002],
  ['p.jsonl', 25_001],
])('an error in a later part of %s has its line number', async (name, line) => {
  const path = writeFile(name, WRITERS[name](RECORDS.with(25_000, { ...RECORDS[0], y_pred: '' })));
  await expectError(() => readMatrix(path), new RegExp(`line ${line}: the column "y_pred" is empty`));
});

test('a split inside a quoted cell does not change the result', async () => {
  const path = writeFile(
    'p.csv',
    toCsv(RECORDS.map((record) => ({ ...record, text: `"${'some text\n'.repeat(70)}"` }))),
  );
  const expected = await readMatrix(RECORDS);
  expect(await readMatrix(path)).toEqual(expected);
  expect(await readMatrix(createReadStream(path))).toEqual(expected);
});

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { evaluateRuns, readErrorRows, renderErrorRows } from 'confmat';
import { expect, test } from 'vitest';
import { expectError, IGNORE_WARNINGS } from '../support/expect';
import { createTempDirectory } from '../support/files';

const evaluate = (input, options = {}) => evaluateRuns(input, { ...options, ...IGNORE_WARNINGS });
const renderText = async (result, options) => (await Array.fromAsync(renderErrorRows(result, options))).join('');

test('error rows keep 64-bit integers, and start with the row number even beside numeric headings', async () => {
  const result = await evaluate([
    { 7: 'x', key: 1n, y_true: 'a', y_pred: 'a' },
    { 7: 'y', key: 1541815603606036481n, y_true: 'b', y_pred: 'a' },
  ]);
  expect(await renderText(result, { format: 'jsonl' })).toBe(
    '{"confmat_row":2,"7":"y","key":1541815603606036481,"y_true":"b","y_pred":"a"}\n',
  );
  expect(await renderText(result)).toBe('confmat_row,7,key,y_true,y_pred\n2,y,1541815603606036481,b,a\n');
});

test('a run without errors gives a CSV header, and a row of weight 0 is no error', async () => {
  const result = await evaluate({ y_true: ['a', 'b'], y_pred: ['a', 'a'], sample_weight: [1, 0] });
  expect(await renderText(result)).toBe('confmat_row\n');
});

test('the error rows of several models name their model', async () => {
  const result = await evaluate({ y_true: ['a', 'b'], p: ['a', 'a'], q: ['b', 'b'] }, { pred: ['p', 'q'] });
  expect(await Array.fromAsync(readErrorRows(result))).toMatchObject([
    { group: 'p', confmat_row: 2 },
    { group: 'q', confmat_row: 1 },
  ]);
});

test('the error row of a sentence lists its confusions', async () => {
  const sentences = [
    { y_true: ['B-PER', 'O'], y_pred: ['B-PER', 'O'] },
    { y_true: ['B-PER', 'B-LOC', 'B-LOC'], y_pred: ['B-LOC', 'O', 'O'] },
  ];
  expect(await Array.fromAsync(readErrorRows(await evaluate(sentences, { task: 'spans' })))).toMatchObject([
    { confmat_row: 2, errors: 'LOC → background: 2; PER → LOC: 1' },
  ]);
});

test.each([
  [{ y_true: [0, 1], y_pred: [0, 0] }, { keepRows: false }, /keepRows/],
  [{ y_true: [0, 1], score: [0.2, 0.7] }, {}, /threshold/],
  [Buffer.from(',a,b\na,5,1\nb,0,7\n'), {}, /counted matrix/],
])('a result without rows gives an error that names the cause', async (input, options, pattern) => {
  const result = await evaluate(input, options);
  await expectError(() => renderText(result), pattern);
});

test('the rows of a file that changed after its evaluation are refused', async () => {
  const path = join(createTempDirectory({ 'a.csv': 'y_true,y_pred\na,b\nb,b\n' }), 'a.csv');
  const result = await evaluate(path);
  writeFileSync(path, 'y_true,y_pred\nb,b\nb,b\na,b\n');
  await expectError(() => renderText(result), /a\.csv: the file changed/);
});

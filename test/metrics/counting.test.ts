import {
  ConfusionAccumulator,
  confusionMatrix,
  confusionMatrixFromCounts,
  confusionMatrixFromJSON,
  mergeMatrices,
} from 'confmat';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { collectWarnings, expectError, IGNORE_WARNINGS } from '../support/expect';

const countLabels = (t, p, more = {}) => confusionMatrix({ yTrue: t.split(' '), yPred: p.split(' '), ...more });

test('rows are true and columns predicted', () => {
  expect(countLabels('x x x y', 'y y x y').toArray()).toEqual([
    [1, 2],
    [0, 1],
  ]);
});

test('a share of nothing is zero', () => {
  expect(countLabels('a a a', 'a a b').toArray('true')).toEqual([
    [2 / 3, 1 / 3],
    [0, 0],
  ]);
  for (const mode of ['true', 'pred', 'all'])
    expect(confusionMatrixFromCounts({ counts: [[0]] }).toArray(mode)).toEqual([[0]]);
});

test('numbers are ordered by value, text by code point, and a class that is only predicted is there', () => {
  expect(confusionMatrix({ yTrue: [2, 10, 2], yPred: [2, 10, 1] }).labels).toEqual([1, 2, 10]);
  expect(countLabels('b 😀 Z', 'b \uff21 a').labels).toEqual(['Z', 'a', 'b', '\uff21', '😀']);
  expect(confusionMatrix({ yTrue: [true], yPred: [false] }).labels).toEqual([false, true]);
});

test('labels select and order, and warn of what is left out', () => {
  const { warnings, onWarning } = collectWarnings();
  expect(countLabels('a b c', 'a a a', { labels: ['a', 'b'], onWarning }).toArray()).toEqual([
    [1, 0],
    [1, 0],
  ]);
  expect(warnings).toEqual([expect.stringMatching(/1 row was left out.*"c"/)]);
  expect(countLabels('ok ok', 'ok ok', { labels: ['ok', 'bad'] }).toArray()).toEqual([
    [2, 0],
    [0, 0],
  ]);
});

test('typed arrays, one-hot rows and scores give equal counts', () => {
  const expected = [
    [1, 0],
    [1, 1],
  ];
  const scores = [Float32Array.of(0.9, 0.1), [2, -1], [0.2, 0.8]];
  expect(confusionMatrix({ yTrue: BigInt64Array.of(0n, 1n, 1n), yPred: Float32Array.of(0, 0, 1) }).toArray()).toEqual(
    expected,
  );
  expect(
    confusionMatrix({
      yTrue: [
        [1, 0],
        [0, 1],
        [0, 1],
      ],
      yPred: scores,
    }).toArray(),
  ).toEqual(expected);
  expect(confusionMatrix({ yTrue: ['n', 'y', 'y'], yPred: scores, labels: ['n', 'y'] }).toArray()).toEqual(expected);
});

test('labels name the columns of scores, or admit a class that has none', () => {
  const yPred = [
    [0.9, 0.1],
    [0.2, 0.8],
  ];
  expect(
    confusionMatrix({ yTrue: [1, 2], yPred, labels: [1, 2] })
      .toArray()
      .flat(),
  ).toEqual([1, 0, 0, 1]);
  expect(
    confusionMatrix({ yTrue: [0, 2], yPred, labels: [0, 1, 2] })
      .toArray()
      .flat(),
  ).toEqual([1, 0, 0, 0, 0, 0, 0, 1, 0]);
});

test.each([
  [{ yTrue: [1, 2], yPred: ['1', '2'] }, /"1".*number 1/],
  [{ yTrue: [1], yPred: [1, 2] }, /1 entries.*2/],
  [{ yTrue: [1], yPred: [0.7] }, /threshold/],
  [{ yTrue: [1], yPred: [null] }, /yPred\[0\] is null/],
  [{ yTrue: [], yPred: [] }, /0 samples/],
  [{ yTrue: [1], yPred: [1], sampleWeight: [-1] }, /sampleWeight\[0\] is -1/],
  [{ yTrue: [1], yPred: [1], sampleWeight: [Number.NaN] }, /NaN/],
  [{ yTrue: [[1, 1]], yPred: [0] }, /not one-hot/],
  [
    {
      yTrue: [1, 2],
      yPred: [
        [0.9, 0.1],
        [0.2, 0.8],
      ],
    },
    /classes 0 to 1, and none for 2.*`scoreLabels`/,
  ],
  [{ yTrue: [[1, 0]], yPred: [-1] }, /none for -1/],
  [{ yTrue: ['a'], yPred: [[0.9, 0.1]] }, /do not match the classes "a"/],
  [{ y_true: [1], yPred: [1] }, /did you mean "yTrue"/],
  [{ yTrue: ['x'.repeat(1001)], yPred: ['x'] }, /1,000 characters/],
])('refuses bad input %#', (input, message) => expectError(() => confusionMatrix(input), message));

test('refuses more than 10,000 classes', () => {
  const ids = Int32Array.from({ length: 10_001 }, (_, i) => i);
  return expectError(() => confusionMatrix({ yTrue: ids, yPred: ids }), /10,000 classes/, 'LIMIT_EXCEEDED');
});

const samples = fc.array(fc.tuple(fc.integer({ min: -1, max: 5 }), fc.nat(5), fc.nat(3)), { minLength: 1 });
const toColumns = (rows) => ({
  yTrue: rows.map((row) => row[0]),
  yPred: rows.map((row) => row[1]),
  sampleWeight: rows.map((row) => row[2]),
});

test('a weight equals repeating the row, and a weight of zero dropping it', () => {
  return fc.assert(
    fc.property(samples, (rows) => {
      const labels = [-1, 0, 1, 2, 3, 4, 5];
      const repeated = toColumns(rows.flatMap((row) => Array(row[2]).fill(row)));
      const plain = confusionMatrix({ ...repeated, sampleWeight: undefined, labels });
      expect(confusionMatrix({ ...toColumns(rows), labels }).toArray()).toEqual(plain.toArray());
    }),
  );
});

test('batches, shards and the stored form all give the matrix of all rows', () => {
  return fc.assert(
    fc.property(fc.array(samples, { minLength: 1, maxLength: 4 }), (shards) => {
      const combined = confusionMatrix(toColumns(shards.flat()));
      const accumulator = new ConfusionAccumulator();
      for (const shard of shards) accumulator.add(toColumns(shard));
      expect(accumulator.matrix()).toEqual(combined);
      expect(mergeMatrices(shards.map((shard) => confusionMatrix(toColumns(shard))))).toEqual(combined);
      const some = confusionMatrix({ ...toColumns(shards.flat()), labels: [combined.labels[0]], ...IGNORE_WARNINGS });
      expect(confusionMatrixFromJSON(JSON.parse(JSON.stringify(some)))).toEqual(some);
    }),
  );
});

test.each([
  ['small numbers', (k) => k],
  ['a late number out of the small range', (k, i) => (i === 299_999 ? -5 : k)],
  ['strings with a common suffix', (k) => `a${k}zz`],
  ['strings with a common prefix, and the empty string', (k) => (k === 3 ? '' : `class ${k}`)],
  ['over a thousand texts', (k, i) => `${(i + k) % 1100}`],
])('long arrays of %s count as short ones do', (_, labelOf) => {
  const yTrue = Array.from({ length: 300_000 }, (_, i) => labelOf(i % 7, i));
  const yPred = Array.from({ length: 300_000 }, (_, i) => labelOf((i * i) % 9, i));
  const accumulator = new ConfusionAccumulator();
  for (let i = 0; i < 300_000; i += 50_000)
    accumulator.add({ yTrue: yTrue.slice(i, i + 50_000), yPred: yPred.slice(i, i + 50_000) });
  expect(JSON.stringify(confusionMatrix({ yTrue, yPred }))).toBe(JSON.stringify(accumulator.matrix()));
});

test('merged shards hold each left-out pair once', () => {
  const shard = countLabels('a b b', 'a b a', { labels: ['a'], ...IGNORE_WARNINGS });
  expect(mergeMatrices([shard, shard, shard]).leftOut).toEqual([
    ['b', 'a', 3],
    ['b', 'b', 3],
  ]);
});

test('a refused batch of rows does not set their width', async () => {
  const accumulator = new ConfusionAccumulator().add({ yTrue: [2], yPred: [2] });
  await expectError(() => accumulator.add({ yTrue: [0], yPred: [[1, 0]] }), /none for 2/);
  expect(
    accumulator
      .add({ yTrue: [2], yPred: [[0, 0, 1]] })
      .matrix()
      .toArray(),
  ).toEqual([[2]]);
});

test('a refused batch leaves the counts as they were', async () => {
  const accumulator = new ConfusionAccumulator().add({ yTrue: ['a'], yPred: ['a'] });
  await expectError(() => accumulator.add({ yTrue: ['b', 'c'], yPred: ['a', 3] }), /yPred\[1\]/);
  expect(
    accumulator
      .add({ yTrue: ['c'], yPred: ['a'] })
      .matrix()
      .toJSON(),
  ).toMatchObject({
    labels: ['a', 'c'],
    counts: [
      [1, 0],
      [1, 0],
    ],
  });
});

test('version 1 of the stored form opens unchanged, and a later one is refused', async () => {
  const stored = {
    format: 'confmat-matrix',
    version: 1,
    labels: ['b', 'a'],
    counts: [
      [1, 2],
      [0.5, 4],
    ],
    leftOut: [['c', 'a', 3]],
    fractional: true,
  };
  expect(confusionMatrixFromJSON(stored).toJSON()).toEqual(stored);
  await expectError(() => confusionMatrixFromJSON({ ...stored, version: 4 }), /newer confmat/);
});

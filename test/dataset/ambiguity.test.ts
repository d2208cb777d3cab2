import { Readable } from 'node:stream';
import {
  ConfusionAccumulator,
  classificationReport,
  confusionMatrix,
  readMatrix,
  readPredictions,
  readScores,
} from 'confmat';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { collectWarnings, expectError } from '../support/expect';
import { createTempDirectory } from '../support/files';

const NO_WARNINGS = { onWarning: expect.unreachable };
const toJsonLines = (records) => Buffer.from(records.map((record) => JSON.stringify(record)).join('\n'));
/** Twenty rows of each present class, from a model with no errors. */
const createPerfectRows = (order, present = order) =>
  present.flatMap((label) => Array(20).fill({ label, probs: order.map((item) => (item === label ? 0.9 : 0.01)) }));
const readAccuracy = async (...args) => classificationReport(await readMatrix(...args), { zeroDivision: 0 }).accuracy;

async function readWarnings(text, options = {}) {
  const { warnings, onWarning } = collectWarnings();
  await readMatrix(Buffer.from(text), { ...options, onWarning });
  return warnings;
}

describe('scores that name no class', () => {
  test('are read only in the order of the model', async () => {
    const sorted = ['a', 'b', 'c', 'd'];
    await fc.assert(
      fc.asyncProperty(fc.shuffledSubarray(sorted, { minLength: 4 }), async (labels) => {
        const file = toJsonLines(createPerfectRows(labels));
        expect(await readAccuracy(file, { scoreLabels: labels, ...NO_WARNINGS })).toBe(1);
        if (`${labels}` === `${sorted}`) expect(await readAccuracy(file, NO_WARNINGS)).toBe(1);
        else for (const read of [readMatrix, readScores]) await expectError(() => read(file), /order in `scoreLabels`/);
      }),
      { numRuns: 30, examples: [[sorted]] },
    );
  });

  test('are not taken to count from 0 when the top class of those from 1 is absent', async () => {
    const file = toJsonLines(createPerfectRows([1, 2, 3], [1, 2]));
    await expectError(() => readMatrix(file), /those of "0", "1", "2", but rows of "1" mostly peak at that of "0"/);
    expect(await readAccuracy(toJsonLines(createPerfectRows([0, 1, 2], [1, 2])), NO_WARNINGS)).toBe(1);
  });

  test('follow `scoreLabels` silently, and `labels` only if it fits the data', async () => {
    const file = toJsonLines(createPerfectRows([1, 2, 3]));
    expect(await readWarnings(file, { scoreLabels: [3, 2, 1] })).toEqual([]);
    await expectError(() => readMatrix(file, { labels: [3, 2, 1] }), /`scoreLabels`/);
  });

  test('are not read in an assumed order when `labels` misspells a class', () =>
    expectError(() => readMatrix(toJsonLines(createPerfectRows(['b', 'a'])), { labels: ['B', 'a'] }), /`scoreLabels`/));

  test('of a model that only guesses are read', async () => {
    const records = Array.from({ length: 600 }, (_, i) => ({ label: 'abc'[i % 3], probs: [i % 5, i % 4, i % 7] }));
    expect(await readAccuracy(toJsonLines(records), NO_WARNINGS)).toBeCloseTo(1 / 3, 1);
  });

  test('follow --labels in shards too', () => {
    const directory = createTempDirectory({
      '1.jsonl': toJsonLines(createPerfectRows(['b', 'a'])),
      '2.jsonl': toJsonLines(createPerfectRows(['b', 'a'], ['a'])),
    });
    expect(runCli(directory, 'report 1.jsonl 2.jsonl --merge --labels b,a --matrix --format csv').stdout).toBe(
      'true / predicted,b,a\nb,20,0\na,0,40\n',
    );
  });
});

test("a lone score column that names a class must be the positive class's", async () => {
  const [file, options] = ['y_true,prob_0\n0,0.9\n1,0.2\n', { score: 'prob_0', threshold: 0.5 }];
  await expectError(() => readMatrix(Buffer.from(file), options), /seems to score 0.*`positive`/);
  expect(await readAccuracy(Buffer.from(file), { ...options, positive: 0, ...NO_WARNINGS })).toBe(1);
  expect(await readWarnings(file, { ...options, positive: 1 })).toEqual([]);
});

test('a column for each of 0 and 1 gives the overall areas of 1', async () => {
  const file = Buffer.from('y_true,prob_0,prob_1\n0,0.9,0.1\n0,0.8,0.2\n0,0.3,0.7\n1,0.4,0.6\n');
  const { matrix, scores } = await readPredictions(file, { score: 'prob_*' });
  // The one positive ranks second.
  expect(classificationReport(matrix, { scores }).averagePrecision).toBe(1 / 2);
});

test.each([
  ['y_true,y_pred\n1,0\n2,1\n', /use the same class numbers/],
  ['y_true,y_pred\n-1,0\n1,1\n', /use the same class numbers/],
  ['y_true,y_pred,size\na,a,5\na,a,2\n', /count it "size" times/],
  ['y_true,y_pred,0\na,a,5\na,a,2\n', /count it "0" times/],
  ['y_true,y_pred\na,a\na,\n,a\n', /skipped 2 rows.*in 1 only the prediction is missing/],
])('%j gets a warning', async (text, message) => {
  expect(await readWarnings(text, { dropMissing: true })).toEqual([expect.stringMatching(message)]);
});

test.each([
  ['{"labels":[3,0,3],"predictions":[3,1,1]}\n'.repeat(2), /sequence of tokens/],
  ['y_true,y_pred\na,x\nb,y\n', /`labelMap`/],
  ['y_true,y_pred\na;b,a\nb,b\n', /`multilabel`/],
  ['y_true,y_pred,weight\na,a,3\na,b,2\n', /`weight`/],
  ['{"classes":[{"label":0}],"mostConfused":[]}', /is a report/],
  ['12 100,25\n3,5 240\n', /the spaces or the commas/],
])('%j is refused', (text, message) => expectError(() => readMatrix(Buffer.from(text)), message));

test.each([
  '# y_true y_pred\n0.0e+00 1.0e+00\n1.0e+00 1.0e+00\n',
  ',0,1,y_true\n0,0.1,0.9,0\n1,0.2,0.8,1\n',
  '{"references":[0,1],"predictions":[1,1]}',
  '{"label_ids":[0,1],"predictions":[[-1,2],[0,3]]}',
])('%j is read', async (text) => {
  expect((await readMatrix(Buffer.from(text), NO_WARNINGS)).toArray().flat()).toEqual([0, 1, 0, 1]);
});

test("tidymodels' predicted class is not one of its scores", async () => {
  const { yScore } = await readScores(Buffer.from('.pred_class,.pred_a,.pred_b,truth\na,0.9,0.1,a\nb,0.2,0.8,b\n'));
  expect([...yScore.keys()]).toEqual(['a', 'b']);
});

describe('the row under the header', () => {
  test.each([
    'y_true,y_pred\n------,------\n0,1\n1,1\n',
    'y_true,y_pred\n------,------\n0,1\ny_true,y_pred\n------,------\n1,1\n',
    '| y_true | y_pred |\n|---|--:|\n| 0 | 1 |\n| 1 | 1 |\n',
    '| y_true | y_pred |\n|--------+--------|\n| 0 | 1 |\n| 1 | 1 |\n|--------+--------|\n',
    ' y_true | y_pred \n--------+--------\n      0 |      1\n      1 |      1\n',
    '+--------+--------+\n| y_true | y_pred |\n+--------+--------+\n| 0 | 1 |\n| 1 | 1 |\n+--------+--------+\n',
  ])('is skipped in %j', async (text) => {
    expect((await readMatrix(Buffer.from(text), NO_WARNINGS)).toArray().flat()).toEqual([0, 1, 0, 1]);
  });

  test('is told from a class of dashes by its length, however the bytes are split', async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(fc.constantFrom('a', '----')), fc.constantFrom('', ' '), async (labels, pad) => {
        const rows = [
          'y_true,y_pred',
          '------,------',
          'a,a',
          '----,a',
          ...labels.map((item) => `${item},${item}${pad}`),
        ];
        const stream = Readable.from(rows.map((row) => `${row}\n`));
        const dashes = labels.filter((item) => item === '----').length;
        expect((await readMatrix(stream, NO_WARNINGS)).toArray().flat()).toEqual([
          dashes,
          1,
          0,
          1 + labels.length - dashes,
        ]);
      }),
    );
  });

  test.each(['-,-', '[-],[-]', 'int64,int64', '真实标签,预测标签', 'What it is,What we said'])(
    'is refused if it is %j',
    (row) => expectError(() => readMatrix(Buffer.from(`y_true,y_pred\n${row}\n0,1\n1,1\n`)), /part of the header/),
  );

  test.each([
    ['-,-\n+,+', {}],
    ['---,---\n++,++', {}],
    ['-,-\na,-', {}],
    ['int,int\nstring,string', {}],
    ['other,other\n1,1', {}],
    ['-,-\na,a', { labels: ['-', 'a'] }],
  ])('is a sample in %j with %j', async (rows, options) => {
    const matrix = await readMatrix(Buffer.from(`y_true,y_pred\n${rows}\n`), { ...options, ...NO_WARNINGS });
    expect(matrix.toArray().flat().filter(Boolean)).toEqual([1, 1]);
  });
});

test('ranked lists of classes are refused, and the same numbers as ranks are scores', async () => {
  const rankings = fc.array(fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 }), { minLength: 100, maxLength: 150 });
  await fc.assert(
    fc.asyncProperty(rankings, async (yPred) => {
      const createFile = (labels, first) =>
        toJsonLines(yPred.map((row, i) => ({ label: labels[i] + first, pred: row.map((k) => k + first) })));
      const [topClasses, argmaxes] = [yPred.map(([topClass]) => topClass), yPred.map((row) => row.indexOf(3))];
      await expectError(() => confusionMatrix({ yTrue: topClasses, yPred }), /descending order of score/);
      for (const first of [0, 1])
        await expectError(() => readMatrix(createFile(topClasses, first)), /lists of classes/);
      expect(classificationReport(confusionMatrix({ yTrue: argmaxes, yPred })).accuracy).toBe(1);
      expect(await readAccuracy(createFile(argmaxes, 0), { score: 'pred', ...NO_WARNINGS })).toBe(1);
    }),
    { numRuns: 10 },
  );
});

test('ranked classes are refused though they come a row at a time', async () => {
  const rows = Array.from({ length: 60 }, (_, i) => ({ label: i % 3, pred: [i % 3, (i + 1) % 3, (i + 2) % 3] }));
  const accumulator = new ConfusionAccumulator();
  await expectError(() => {
    for (const { label, pred } of rows) accumulator.add({ yTrue: [label], yPred: [pred] });
    accumulator.matrix();
  }, /descending order of score/);
  // Long lines leave few rows in a chunk.
  const padded = toJsonLines(rows.map((row) => ({ ...row, text: 'x'.repeat(30_000) })));
  await expectError(() => readMatrix(padded), /lists of classes/);
});

test.each([
  ['12 10,25\n3,5 240\n', [12, 10.25, 3.5, 240]],
  ['0,9 0,1\n0,2 0,8\n', [0.9, 0.1, 0.2, 0.8]],
  ['12 100,25\n3,5\n', [12100, 25, 3, 5]],
  ['1, 2\n3, 4\n', [1, 2, 3, 4]],
])('the counts in %j are %j', async (text, counts) => {
  expect((await readMatrix(Buffer.from(text), { ...NO_WARNINGS, rowAxis: 'true' })).toArray().flat()).toEqual(counts);
});

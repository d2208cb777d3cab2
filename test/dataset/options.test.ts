import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { zstdCompressSync } from 'node:zlib';
import { confusionMatrix, confusionMatrixFromJSON, readMatrix, readPredictions, readScores, rocCurve } from 'confmat';
import { describe, expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { expectClose, expectError, IGNORE_WARNINGS } from '../support/expect';
import { createTempDirectory } from '../support/files';

const CSV = 'y_true,y_pred\na,a\na,b\nb,b\nb,b\n';
const COUNTS = [1, 1, 0, 2];
const RECORDS = ['aa', 'ab', 'bb', 'bb'].map(([y_true, y_pred]) => ({ y_true, y_pred }));
const readCounts = async (input, options = {}) =>
  (await readMatrix(typeof input === 'string' ? Buffer.from(input) : input, { ...IGNORE_WARNINGS, ...options }))
    .toArray()
    .flat();
const createTensor = (dims, data, ArrayType = Int32Array) => ({ data: ArrayType.from(data), dims });

test('every kind of source gives the same counts', async () => {
  const path = join(createTempDirectory({ 'p.csv': CSV }), 'p.csv');
  const half = CSV.length / 2;
  const inputs = [
    pathToFileURL(path),
    new Blob([CSV]),
    new Response(CSV).body,
    Uint8Array.from(Buffer.from(CSV)).buffer,
    zstdCompressSync(CSV),
    Buffer.concat([zstdCompressSync(CSV.slice(0, half)), zstdCompressSync(CSV.slice(half))]),
    RECORDS,
    { y_true: [...'aabb'], y_pred: [...'abbb'] },
    { true: [...'aabb'], pred: Buffer.from('a\r\nb\r\nb\r\nb\r\n') },
    { true: Buffer.from('label\na\na\n\nb\nb\n'), pred: Buffer.from('label\na\nb\n\nb\nb\n') },
  ];
  for (const input of inputs) expect(await readCounts(input)).toEqual(COUNTS);
  await expectError(() => readCounts(zstdCompressSync(CSV.repeat(50_000)).subarray(0, -3)), /truncated/);
});

test.each(['latin-1', 'latin_1', 'cp1252', 'ISO-8859-1', 'iso8859_15'])('the encoding %s', async (encoding) => {
  expect((await readMatrix(Buffer.from('true,pred\né,é', 'latin1'), { encoding })).labels).toEqual(['é']);
});

describe('tensors', () => {
  const truth = createTensor([1, 2, 3], [0, 0, 255, 1, 1, 255]);
  test.each([
    ['labels', createTensor([1, 1, 2, 3], [0, 1, 7, 1, 1, 0])],
    ['scores on the last axis', createTensor([1, 2, 3, 2], [9, 1, 1, 9, 1, 1, 1, 9, 1, 9, 1, 1], Float32Array)],
    ['scores on axis 1', createTensor([1, 2, 2, 3], [9, 1, 1, 1, 1, 1, 1, 9, 1, 9, 9, 1], Float32Array)],
  ])('of %s beside a mask', async (_, pred) => {
    const matrix = confusionMatrix({ yTrue: truth, yPred: pred, ignore: 255 });
    expect([matrix.toArray().flat(), matrix.omitted]).toEqual([COUNTS, { ignored: 2, missing: 0 }]);
    expect(await readMatrix({ true: truth, pred }, { ignore: 255 })).toEqual(matrix);
  });

  test('of different shapes are refused', () =>
    expectError(
      () => confusionMatrix({ yTrue: truth, yPred: createTensor([3, 2], Array(6).fill(0)) }),
      /\(1, 2, 3\).*\(3, 2\)/,
    ));

  test('padded sequences need `ignore`', async () => {
    const batch = {
      yTrue: [
        [0, 0, -100],
        [1, 1],
      ],
      yPred: [
        [0, 1, 5],
        [1, 1],
      ],
    };
    const records = batch.yTrue.map((labels, i) => ({ labels, predictions: batch.yPred[i] }));
    expect(
      confusionMatrix({ ...batch, ignore: -100 })
        .toArray()
        .flat(),
    ).toEqual(COUNTS);
    expect(await readCounts(records, { ignore: -100 })).toEqual(COUNTS);
    await expectError(() => readCounts(records), /`ignore`/);
    await expectError(() => confusionMatrix({ yTrue: [0, -100], yPred: [0, 0] }), /`ignore`/);
  });
});

test('invalid and omitted rows are in the result, and survive storage', async () => {
  const data = { yTrue: ['a', 'a', 'b', 'b', 'pad'], yPred: ['LABEL_0', null, 'b', 'no idea', 'x'] };
  const rules = { countInvalid: true, ignore: 'pad', labelMap: { LABEL_0: 'a' } };
  const matrix = confusionMatrix({ ...data, ...rules });
  expect(matrix.toJSON()).toMatchObject({
    version: 2,
    labels: ['a', 'b'],
    leftOut: [
      ['a', null, 1],
      ['b', null, 1],
    ],
    omitted: { ignored: 1 },
  });
  expect(await readMatrix({ true: data.yTrue, pred: data.yPred }, rules)).toEqual(matrix);
  expect(confusionMatrixFromJSON(JSON.parse(JSON.stringify(matrix))).toJSON()).toEqual(matrix.toJSON());
});

test('a path that no record has is an error, even with `countInvalid`', () =>
  expectError(
    () => readCounts([{ y: 'a', out: { label: 'a' } }], { pred: 'out.lable', countInvalid: true }),
    /no row has the field "out.lable"/,
  ));

describe('a second table of true labels', () => {
  const trueFile = Buffer.from('id,label\n4,b\n2,a\n1,a\n3,b\n');
  test.each([
    ['id,label\n1,a\n2,b\n3,b\n', /the id "4" .* has no prediction/],
    ['id,label\n1,a\n2,b\n3,b\n4,b\n9,b', /line 6: the id "9" is not in/],
    ['id,label\n1,a\n2,b\n3,b\n3,b\n4,b', /line 5: the id "3" is repeated/],
  ])('refuses %j', (text, message) => expectError(() => readCounts(text, { trueFile, id: 'id' }), message));

  test('is joined by row when there is no id', async () => {
    expect(
      await readCounts('pred,x\na,1\nb,1\nb,1\nb,1', { trueFile: Buffer.from('label,x\na,1\na,1\nb,1\nb,1') }),
    ).toEqual(COUNTS);
  });
});

describe('scores', () => {
  test('take their order from a predicted column', async () => {
    const records = [
      ['a', [0.1, 0.9]],
      ['b', [0.8, 0.2]],
    ].map(([label, probs]) => ({ label, pred: label, probs }));
    expect([...(await readScores(records)).yScore.keys()]).toEqual(['b', 'a']);
  });

  test('are read from Python dictionaries in CSV, sparse Spark vectors and columns named as classes', async () => {
    const inputs = [
      Buffer.from(`label,probs\n0,"{0: 0.75, 1: 0.25}"\n1,"{1: 1.0, 0: 0.0}"`),
      [
        { label: 0, probability: { type: 1, values: [0.75, 0.25] } },
        { label: 1, probability: { type: 0, size: 2, indices: [1], values: [1] } },
      ],
      Buffer.from('0,1,obs\n0.75,0.25,0\n0,1,1'),
    ];
    for (const input of inputs)
      expectClose(Object.fromEntries((await readScores(input)).yScore), { 0: [0.75, 0], 1: [0.25, 1] });
  });

  test('of several models are groups, and of several classes one model', async () => {
    const file = Buffer.from('y,forest,net,prob_0,prob_1\n0,0.1,0.9,0.9,0.1\n1,0.9,0.1,0.2,0.8');
    const models = await readScores(file, { score: ['forest', 'net'] });
    expect([...models].map(([name, scores]) => [name, rocCurve(scores).auc])).toEqual([
      ['forest', 1],
      ['net', 0],
    ]);
    expect(rocCurve(await readScores(file, { score: ['prob_0', 'prob_1'] })).macro.auc).toBe(1);
  });

  test('in float32 meet the threshold in float32', async () => {
    expect(await readCounts({ true: [0, 1], score: Float32Array.of(0.6, 0.7) }, { threshold: 0.7 })).toEqual([
      1, 0, 0, 1,
    ]);
  });

  test('select the threshold by a criterion', async () => {
    const { threshold, matrix } = await readPredictions(Buffer.from('y,score\n0,0.1\n0,0.4\n1,0.4007\n1,0.9'), {
      threshold: 'youden',
    });
    expect([threshold, matrix.toArray().flat()]).toEqual([0.4007, [2, 0, 0, 2]]);
  });
});

test('`by` and several `pred` columns give groups', async () => {
  const file = Buffer.from('y,a,b,fold\n0,0,1,10\n1,1,1,2\n1,0,1,2');
  const describeGroups = async (options) =>
    [...(await readMatrix(file, options))].map(([name, matrix]) => [name, matrix.toArray().flat()]);
  expect(await describeGroups({ pred: 'a', by: 'fold' })).toEqual([
    ['2', [0, 0, 1, 1]],
    ['10', [1]],
  ]);
  expect(await describeGroups({ pred: ['a', 'b'] })).toEqual([
    ['a', [1, 0, 1, 1]],
    ['b', [0, 1, 0, 2]],
  ]);
});

test('a partitioned directory gives its partition column', async () => {
  const directory = createTempDirectory({ _SUCCESS: '' });
  for (const language of ['en', 'fr']) {
    mkdirSync(join(directory, `lang=${language}`));
    writeFileSync(join(directory, `lang=${language}/part-0.csv`), CSV);
    writeFileSync(join(directory, `lang=${language}/part-1.csv`), '');
  }
  expect([...(await readMatrix(directory, { by: 'lang' })).keys()]).toEqual(['en', 'fr']);
  expect((await readMatrix(directory)).toArray().flat()).toEqual([2, 2, 0, 4]);
});

test('a read can be aborted, even on a stream that never answers', async () => {
  const stream = new ReadableStream({ start: (controller) => controller.enqueue(Buffer.from(CSV)) });
  await expect(readMatrix(stream, { signal: AbortSignal.timeout(20) })).rejects.toMatchObject({ name: 'TimeoutError' });
});

test('an error is data, and the CLI never takes a file name for an option', async () => {
  const directory = createTempDirectory({ 'output 1.csv': 'true,pred\na,\nb,b' });
  const file = join(directory, 'output 1.csv');
  await expect(readMatrix(file)).rejects.toMatchObject({
    code: 'INVALID_INPUT',
    option: 'countInvalid',
    location: { file, line: 2 },
  });
  expect(runCli(directory, ['report', 'output 1.csv']).stderr).toMatch(
    /^error: output 1\.csv, line 2: .*--count-invalid/,
  );
});

test('`expectClose` tells null from 0', () => {
  expect(() => expectClose(null, 0)).toThrow();
});

import { readFileSync } from 'node:fs';
import { compareRuns, evaluateRuns, readErrorRows, readMatrix } from 'confmat';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { expectError, IGNORE_WARNINGS } from '../support/expect';
import { resolveProjectPath } from '../support/files';
import { writeFiles } from './task-files';
import { encodeNpy } from './task-models';

const OPTIONS = { task: 'segmentation', ...IGNORE_WARNINGS };
const EXAMPLE = {
  true: resolveProjectPath('examples/data/masks/true'),
  pred: resolveProjectPath('examples/data/masks/pred'),
};
const RED = [255, 0, 0];
const BLUE = [0, 0, 255];

/** One row of RGBA pixels. */
const encodeColors = (colors) =>
  PNG.sync.write({ width: colors.length, height: 1, data: Buffer.from(colors.flatMap((color) => [...color, 255])) });

function createInput(files) {
  const getPath = writeFiles(files);
  return { true: getPath('true'), pred: getPath('pred') };
}

test('a palette mask is read by its indices, or by the colours that labelMap names', async () => {
  const matrix = await readMatrix(EXAMPLE, { ...OPTIONS, ignore: 255 });
  expect([matrix.labels, matrix.omitted.ignored]).toEqual([[0, 1, 2, 3], 6 * 4 * 128]);
  const labelMap = { '#4682b4': 'a', '128,64,128': 'b', '107 142 35': 'c', '#00008E': 'd' };
  expect((await readMatrix(EXAMPLE, { ...OPTIONS, ignore: 255, labelMap })).toArray()).toEqual(matrix.toArray());
});

test('RGB masks take their classes from labelMap, also beside masks of indices', async () => {
  const input = createInput({
    'true/a.png': encodeColors([RED, RED, BLUE, [0, 0, 0]]),
    'pred/a.npy': encodeNpy([[0, 1, 1, 0]]),
  });
  const matrix = await readMatrix(input, { ...OPTIONS, labelMap: { '#ff0000': 0, '#0000ff': 1 }, ignore: '#000000' });
  expect([matrix.labels, matrix.toArray(), matrix.omitted.ignored]).toEqual([
    [0, 1],
    [
      [1, 1],
      [0, 1],
    ],
    1,
  ]);
  await expectError(
    () => readMatrix(input, OPTIONS),
    /true.a\.png: the pixel at x = 0, y = 0 has the colour #ff0000.*`labelMap`/,
  );
  await expectError(
    () => readMatrix(input, { ...OPTIONS, labelMap: { '#ff0000': 0 } }),
    /x = 2, y = 0 has the colour #0000ff/,
  );
});

test('a grey mask that was saved as RGB is read by its grey values', async () => {
  const file = encodeColors([
    [1, 1, 1],
    [7, 7, 7],
  ]);
  expect((await readMatrix(createInput({ 'true/a.png': file, 'pred/a.png': file }), OPTIONS)).labels).toEqual([1, 7]);
});

test('tensors of any integer type equal lists of rows', async () => {
  const y_true = [
    [0, 1],
    [300, 1],
  ];
  const y_pred = { data: BigInt64Array.of(0n, 1n, 300n, 0n), dims: [1, 2, 2] };
  expect((await readMatrix([{ y_true, y_pred }], OPTIONS)).toArray()).toEqual([
    [1, 0, 0],
    [1, 1, 0],
    [0, 0, 1],
  ]);
  await expectError(
    () =>
      readMatrix(
        [
          {
            y_true,
            y_pred: [
              [0, 0.7],
              [1, 1],
            ],
          },
        ],
        OPTIONS,
      ),
    /row 1: the predicted mask: the pixel at x = 1, y = 0 is 0.7/,
  );
  await expectError(
    () => readMatrix([{ y_true, y_pred: { data: new Float32Array(8), dims: [2, 2, 2] } }], OPTIONS),
    /argmax/,
  );
});

test('a batch of masks is one tensor on each side', async () => {
  const createBatch = (...values) => ({ data: Uint8Array.from(values), dims: [2, 1, 2] });
  const result = await evaluateRuns({ true: createBatch(0, 1, 1, 1), pred: createBatch(0, 1, 1, 0) }, OPTIONS);
  expect([result.accuracy, result.sources[0].rowCount]).toEqual([0.75, 2]);
});

test.for([
  ['a missing prediction', { 'true/b.npy': encodeNpy([[0, 1]]) }, /true.b\.npy: .*pred has no mask with the same name/],
  ['a missing true mask', { 'pred/b.npy': encodeNpy([[0, 1]]) }, /pred.b\.npy: .*true has no mask with the same name/],
  [
    'another size',
    { 'pred/a.npy': encodeNpy([[0], [1]]) },
    /pred.a\.npy: the predicted mask is 1 × 2 pixels, and .*true.a\.npy is 2 × 1/,
  ],
  ['a second file of one image', { 'pred/a.png': '' }, /a\.png and .*a\.npy are files of one image/],
  ['another format', { 'pred/a.npy': 'JFIF' }, /a\.npy: the mask is neither PNG nor \.npy/],
])('%s is an error that names the file', ([, files, pattern]) => {
  const input = createInput({ 'true/a.npy': encodeNpy([[0, 1]]), 'pred/a.npy': encodeNpy([[0, 1]]), ...files });
  return expectError(() => readMatrix(input, OPTIONS), pattern);
});

test('a file that is not a mask is skipped with a warning', async () => {
  const input = createInput({
    'true/a.npy': encodeNpy([[0, 1]]),
    'pred/a.npy': encodeNpy([[0, 1]]),
    'pred/notes.md': '',
  });
  expect((await evaluateRuns(input, OPTIONS)).warnings).toEqual([expect.stringContaining('notes.md')]);
});

test('masks without task get an error that suggests it', async () => {
  await expectError(() => evaluateRuns(EXAMPLE), /`task`.*segmentation/);
  await expectError(() => evaluateRuns(readFileSync(`${EXAMPLE.pred}/001.png`)), /`task`.*segmentation/);
});

test('error rows name the files, and two directories of predictions are compared by image', async () => {
  const options = { ...OPTIONS, trueFile: EXAMPLE.true, ignore: 255 };
  const [row] = await Array.fromAsync(readErrorRows(await evaluateRuns(EXAMPLE.pred, options)));
  expect(JSON.parse(JSON.stringify(row))).toMatchObject({ id: '001', y_pred: `${EXAMPLE.pred}/001.png` });
  const comparison = await compareRuns(EXAMPLE.true, EXAMPLE.pred, {
    ...options,
    confidence: 0.95,
    maxDrop: { 'macro.jaccard': 0.01 },
  });
  expect([comparison.base.macro.jaccard, comparison.gates[0].status]).toEqual([1, 'failed']);
});

test('a read reports its progress, and stops at its signal', async () => {
  const fractions = [];
  const onProgress = (completed, total, { kind }) => kind === 'read' && fractions.push(completed / total);
  await readMatrix(EXAMPLE, { ...OPTIONS, onProgress });
  expect(fractions.at(-1)).toBe(1);
  const controller = new AbortController();
  const read = readMatrix(EXAMPLE, { ...OPTIONS, signal: controller.signal });
  controller.abort(new Error('stopped'));
  await expect(read).rejects.toThrow('stopped');
});

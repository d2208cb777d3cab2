import { mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import { readMatrix, readPredictions } from 'confmat';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson } from '../../src/io/json';
import { expectError } from '../support/expect';
import { createTempDirectory } from '../support/files';

const ROWS = 'y_true,y_pred\na,a\na,b\nb,b\n';
const RECORDS = [
  { y_true: 'a', y_pred: 'a' },
  { y_true: 'b', y_pred: 'a' },
];
const readJson = (value, options = {}) => readMatrix(Buffer.from(JSON.stringify(value)), options);

function writeDirectory(files: Record<string, string>) {
  const directory = createTempDirectory();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), content);
  }
  return directory;
}

test.each([
  ['MATLAB 5.0 MAT-file\0\xff', /MATLAB/],
  ['\xff\xd8\xff\xe0\0\x10JFIF', /JPEG image/],
  ['GIF89a\x01\0', /GIF image/],
  ['II*\0\x08\0', /TIFF image/],
  ['\x80\x02]q\0', /pickle/],
  ['\x80\x05\x95\0', /pickle/],
])('names the format of %j', (bytes, message) => expectError(() => readMatrix(Buffer.from(bytes, 'latin1')), message));

test('reads zstd with a skippable frame before each frame', async () => {
  const skippable = Buffer.from('502a4d180400000001020304', 'hex');
  const frames = [ROWS, 'b,a\n'].flatMap((text) => [skippable, zstdCompressSync(text)]);
  expect((await readMatrix(Buffer.concat(frames))).toArray().flat()).toEqual([1, 1, 1, 1]);
});

test('JSON keeps every integer exact, and changes no string or fraction', () => {
  fc.assert(
    fc.property(fc.bigInt({ min: -(2n ** 63n), max: 2n ** 64n }), fc.string(), (id, prefix) => {
      const text = `${prefix}:${id},`;
      const parsed = parseJson(`[${id},${JSON.stringify(text)},0.12345678901234567,1e21]`, {}) as unknown[];
      expect([String(parsed[0]), ...parsed.slice(1)]).toEqual([String(id), text, Number('0.12345678901234567'), 1e21]);
    }),
  );
});

test('refuses a JSON document past the limit by its size', async () => {
  // The rest of the sparse file is NUL bytes, which would be another error if they were read.
  const path = join(writeDirectory({ 'a.json': `[\n${'{"y_true":1},\n'.repeat(10_000)}` }), 'a.json');
  truncateSync(path, 300e6);
  await expectError(() => readMatrix(path), /limit of 256 MB/);
});

test('infers records only under a conventional key, or in the only field', async () => {
  const expected = await readJson(RECORDS);
  expect(await readJson({ model: 'm', results: RECORDS })).toEqual(expected);
  expect(await readJson({ answers: RECORDS })).toEqual(expected);
  expect(await readJson({ model: 'm', run: { worst: RECORDS } }, { records: 'run.worst' })).toEqual(expected);
  await expectError(() => readJson({ model: 'm', worst: RECORDS }), /`records`.*"worst"/);
  await expectError(() => readJson({ results: RECORDS }, { records: 'result' }), /"result".*"results"/);
  await expectError(() => readJson({ accuracy: 0.9, worst: RECORDS[1] }), /cannot infer/);
});

test.each([
  ['later/part-1.csv', /later.*subdirectory/],
  ['more.txt', /more\.txt.*may hold rows/],
  ['_delta_log/0.json', /Delta table/],
])('refuses a directory that also has %s', (path, message) =>
  expectError(() => readMatrix(writeDirectory({ 'part-0.csv': ROWS, [path]: ROWS })), message),
);

test('a partition column may start with an underscore, and NULL is an ordinary value', async () => {
  const directory = writeDirectory({ '_g=NULL/part-0.csv': ROWS, '_g=x/part-0.csv': ROWS, 'README.md': 'text' });
  const { matrix } = await readPredictions(directory, { true: '_g', pred: 'y_pred', labelMap: { a: 'x', b: 'x' } });
  expect([matrix.labels, matrix.toArray().flat()]).toEqual([
    ['NULL', 'x'],
    [0, 3, 0, 3],
  ]);
});

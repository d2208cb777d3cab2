import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import {
  ConfmatError,
  confusionMatrixFromCounts,
  readMatrix,
  renderConfusionMatrix,
  renderRocCurve,
  rocCurve,
} from 'confmat';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { IGNORE_WARNINGS } from '../support/expect';
import { createTempDirectory, resolveProjectPath, SERIF_FONT_PATH } from '../support/files';
import { createSquare } from '../support/scenes';

const FONTS = [[], [SERIF_FONT_PATH], [SERIF_FONT_PATH.replace('Serif', 'SansMono')]];

function renderJob(i) {
  const options = {
    format: ['png', 'png', 'svg', 'pdf'][i % 4],
    fonts: FONTS[i % 3],
    dpi: 60 + i,
    fontSize: 8 + (i % 5),
    transparent: i % 7 === 0,
    title: `图 ${i}`,
  };
  if (i % 5 === 0) return renderRocCurve(rocCurve({ yTrue: [0, 1, 0, 1], yScore: [i % 3, 2, 1, i % 4] }), options);
  return renderConfusionMatrix(
    confusionMatrixFromCounts({ counts: createSquare(2 + (i % 9), (row, column) => i + row * column) }),
    options,
  );
}

function runScript(name, ...args) {
  const { status, signal, stdout, stderr } = spawnSync(
    process.execPath,
    [resolveProjectPath('test/load', name), ...args],
    {
      encoding: 'utf8',
    },
  );
  expect({ status, signal, stderr }).toEqual({ status: 0, signal: null, stderr: '' });
  return JSON.parse(stdout);
}

test('200 renders at once give the same bytes as one at a time', async () => {
  const together = await Promise.all(Array.from({ length: 200 }, (_, i) => renderJob(i)));
  for (let i = 199; i >= 0; i--) expect((await renderJob(i)).equals(together[i]), `render ${i}`).toBe(true);
});

test('a render is of its arguments as they were at the call', async () => {
  const matrix = confusionMatrixFromCounts({ counts: createSquare(2, (row) => row) });
  const [names, size] = [
    ['a', 'b'],
    [4, 3],
  ];
  const models = { first: rocCurve({ yTrue: [0, 1], yScore: [0, 1] }) };
  const renderBoth = () => Promise.all([renderConfusionMatrix(matrix, { names, size }), renderRocCurve(models)]);
  const expected = await renderBoth();
  const pending = renderBoth();
  [names[0], size[0], models.second] = ['z', 8, models.first];
  expect((await pending).map((png, i) => png.equals(expected[i]))).toEqual([true, true]);
});

test('curves that went through JSON draw as they did, undefined ones too', async () => {
  const curves = rocCurve({
    yTrue: [0, 2],
    yScore: [
      [3, 2, 1],
      [1, 2, 3],
    ],
    ...IGNORE_WARNINGS,
  });
  const [stored, fresh] = await Promise.all(
    [JSON.parse(JSON.stringify(curves)), curves].map((result) => renderRocCurve(result)),
  );
  expect(stored.equals(fresh)).toBe(true);
});

test('the event loop keeps turning while a large image is painted and encoded', async () => {
  let turns = 0;
  const countTurn = () => {
    turns++;
    timer = setImmediate(countTurn);
  };
  let timer = setImmediate(countTurn);
  await renderConfusionMatrix(confusionMatrixFromCounts({ counts: [[1]] }), { dpi: 1000 });
  clearImmediate(timer);
  // There are 88 bands, of which at most four are painted in one turn.
  expect(turns).toBeGreaterThanOrEqual(22);
});

test('worker threads draw the same, and ending them at any moment does not crash', () => {
  expect(new Set(runScript('workers.mjs')).size).toBe(1);
});

test('terminating a worker while it renders new glyphs leaves the process running, with no zombie', () => {
  expect(runScript('terminate.mjs', '20')).toEqual({ trialCount: 20, childCount: 0 });
});

test.each(['pdf', 'svg'])('2,000 %s renders at once are queued, in under 500 MB', (format) => {
  const { megabytes, turnCount } = runScript('burst.mjs', format, '2000');
  expect(megabytes).toBeLessThan(500);
  // At most four renders start in one turn of the event loop.
  expect(turnCount).toBeGreaterThanOrEqual(499);
});

test('a signal aborts a render, running or queued, and a read', async () => {
  const matrix = confusionMatrixFromCounts({ counts: [[1]] });
  const controller = new AbortController();
  const { signal } = controller;
  const stream = new PassThrough();
  stream.write('y_true,y_pred\na,a\n');
  const calls = [
    ...Array.from({ length: 10 }, () => renderConfusionMatrix(matrix, { dpi: 600, signal })),
    readMatrix(stream, { signal }),
  ];
  setImmediate(() => controller.abort());
  expect((await Promise.allSettled(calls)).map(({ reason }) => reason?.name)).toEqual(Array(11).fill('AbortError'));
  expect((await renderConfusionMatrix(matrix)).length).toBeGreaterThan(0);
});

test("large fonts are released from the subsetter's heap, and one over the limit is refused", async () => {
  const padFont = (megabytes) => Buffer.concat([readFileSync(SERIF_FONT_PATH)], megabytes * 1e6);
  const directory = createTempDirectory({
    ...Object.fromEntries([...'abcde'].map((name) => [name, padFont(19)])),
    f: padFont(40),
    g: padFont(41),
  });
  const renderWith = (name) =>
    renderConfusionMatrix(confusionMatrixFromCounts({ counts: [[1]] }), {
      format: 'pdf',
      title: 'A 猫',
      fonts: [`${directory}/${name}`],
    });
  for (const name of 'abcdefa') expect((await renderWith(name)).toString('latin1', 0, 4)).toBe('%PDF');
  await expect(renderWith('g')).rejects.toThrow('larger than 40 MB');
});

test('a host that uses @napi-rs/canvas is left alone, and leaves confmat alone', () => {
  const { before, after, figure } = runScript('host.mjs', SERIF_FONT_PATH);
  expect(after).toEqual(before);
  expect(figure).toBe(runScript('host.mjs').figure);
});

test('confmat/metrics loads no native code', () => {
  const script =
    "require('confmat/metrics').confusionMatrix({ yTrue: [1], yPred: [1] }); Object.keys(require.cache).join()";
  const { stdout } = spawnSync(process.execPath, ['-p', script], { cwd: resolveProjectPath(), encoding: 'utf8' });
  expect(stdout.split(',').filter((path) => !path.startsWith(resolveProjectPath('dist')))).toEqual([]);
});

test('a damaged font draws, or is refused', async () => {
  const font = readFileSync(SERIF_FONT_PATH);
  const matrix = confusionMatrixFromCounts({ counts: [[1]] });
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(fc.nat(400), fc.nat(font.length)),
      fc.constantFrom(2, 50, 50_000),
      fc.nat(255),
      fc.constantFrom('png', 'svg', 'pdf'),
      async (offset, length, byte, format) => {
        const fonts = [
          `${createTempDirectory({ font: Buffer.from(font).fill(byte, offset, Math.min(font.length, offset + length)) })}/font`,
        ];
        await renderConfusionMatrix(matrix, { fonts, format, ...IGNORE_WARNINGS }).catch((error) =>
          expect(error).toBeInstanceOf(ConfmatError),
        );
      },
    ),
    { numRuns: 150 },
  );
});

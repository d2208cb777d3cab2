import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { readPredictions, renderConfusionMatrix, renderFigure } from 'confmat';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CALIBRATION_CHART } from '../../src/charts/curves/calibration-chart.js';
import { DECISION_CHART } from '../../src/charts/curves/decision-chart.js';
import { PRECISION_RECALL_CHART } from '../../src/charts/curves/precision-recall-chart.js';
import { ROC_CHART } from '../../src/charts/curves/roc-chart.js';
import { HEATMAP_CHART } from '../../src/charts/heatmap/heatmap-chart.js';
import { MATRIX_CHART } from '../../src/charts/matrix/matrix-chart.js';
import { METRIC_CHART } from '../../src/charts/metrics/metric-chart.js';
import { classificationReport, confusionMatrixFromCounts } from '../../src/metrics/index.js';
import { runCli } from '../support/cli';
import { collectWarnings, expectError, IGNORE_WARNINGS } from '../support/expect';
import { createTempDirectory } from '../support/files';
import { decodePng } from '../support/images';
import { createRandom } from '../support/random';
import {
  createMatrixScene,
  createMixedScene,
  createScene,
  createSquare,
  getInkCorners,
  isInside,
  listTextFaults,
} from '../support/scenes';
import { inspectPdf } from '../support/vector';

const listTexts = ({ texts }) => texts.map(({ line }) => line.text);

function createScores(seed) {
  const { normal } = createRandom(seed);
  const yTrue = Array.from({ length: 60 }, (_, i) => i % 2);
  return { yTrue, yScore: yTrue.map((label) => 1 / (1 + Math.exp(normal() + 1 - 2 * label))) };
}

const createMatrix = (labels, seed = 0) =>
  confusionMatrixFromCounts({
    counts: createSquare(labels.length, (i, j) => (i === j ? 900 : (i + 3 * j + seed) % 40)),
    labels,
  });
const mapNames = (names, create) => new Map(names.map((name, i) => [name, create(i + 1)]));
const createReports = (labels, models) =>
  mapNames(models, (seed) =>
    classificationReport(createMatrix(labels, seed), { confidence: 0.95, metrics: ['accuracy', 'recall'] }),
  );

/** Each gives one panel, from class labels and model names. */
const PANEL_FACTORIES = {
  matrix: (labels) => [MATRIX_CHART, createMatrix(labels)],
  margins: (labels) => [MATRIX_CHART, createMatrix(labels), { margins: true }],
  top: (labels) => [MATRIX_CHART, createMatrix(labels), { top: 3, normalize: 'true' }],
  heatmap: (labels, models) => [
    HEATMAP_CHART,
    { values: labels.map((_, i) => ['x', ...models].map((_, j) => i - j)), rowLabels: labels },
  ],
  roc: (_, models) => [ROC_CHART, mapNames(models, createScores), { markBest: true }],
  pr: (_, models) => [PRECISION_RECALL_CHART, mapNames(models, createScores)],
  calibration: (_, models) => [CALIBRATION_CHART, mapNames(models, createScores), { confidence: 0.95 }],
  decision: (_, models) => [DECISION_CHART, mapNames(models, createScores)],
  bar: (labels, models) => [METRIC_CHART, createReports(labels, models), { metrics: ['recall'] }],
  forest: (labels, models) => [METRIC_CHART, createReports(labels, models), { kind: 'forest', metrics: ['accuracy'] }],
  line: (labels, models) => [METRIC_CHART, createReports(labels, models), { kind: 'line', metrics: ['accuracy'] }],
};

const generateNames = (minLength, maxLength, maxCharacters) =>
  fc
    .array(fc.string({ unit: fc.constantFrom(...'abgWil_ 猫'), maxLength: maxCharacters, size: 'max' }), {
      minLength,
      maxLength,
      size: 'max',
    })
    .map((stems) => stems.map((stem, i) => `n${stem}${i}`));

/** The extent of each panel's frame with any strip, in reading order, from its left spines. */
function listFrames({ marks }, hasStrips = []) {
  const boxes = marks.filter(({ shape }) => shape === 'spine').flatMap(({ box }, i) => (i % 4 === 0 ? box : []));
  const frames = [];
  while (boxes.length > 0) {
    const { x0, y0, y1 } = boxes.shift();
    frames.push({ x0, y1, y0: hasStrips[frames.length] ? boxes.shift().y0 : y0 });
  }
  return frames;
}

test('in mixed panels nothing is cut off, no texts overlap, and frames align', async () => {
  const cases = fc.record({
    kinds: fc.array(fc.constantFrom(...Object.keys(PANEL_FACTORIES)), { minLength: 1, maxLength: 5 }),
    labels: generateNames(2, 14, 14),
    models: generateNames(1, 4, 20),
    columns: fc.integer({ min: 1, max: 3 }),
    page: fc.constantFrom({}, { width: 3.5 }, { width: 7 }, { width: 12 }, { size: [12, 9] }),
    theme: fc.constantFrom('default', 'paper', 'dark'),
  });
  let fittedCount = 0;
  const property = fc.asyncProperty(cases, async ({ kinds, labels, models, columns, page, theme }) => {
    const panels = kinds.map((kind) => PANEL_FACTORIES[kind](labels, models));
    const scene = await createMixedScene(panels, { ...page, theme, columns }).catch((error) => {
      expect([error.code, Object.keys(page).length]).toEqual(['DOES_NOT_FIT', 1]);
    });
    if (!scene) return;
    fittedCount++;
    expect(listTextFaults(scene)).toEqual([]);
    const frames = listFrames(
      scene,
      kinds.map((kind) => kind === 'calibration' && models.length > 1),
    );
    expect(frames).toHaveLength(kinds.length);
    for (const [i, frame] of frames.entries()) {
      const rowStart = frames[i - (i % columns)];
      expect([frame.y0, frame.y1, frame.x0]).toEqual(
        [rowStart.y0, rowStart.y1, frames[i % columns].x0].map((edge) => expect.closeTo(edge, 3)),
      );
    }
  });
  await fc.assert(property, { numRuns: 60 });
  expect(fittedCount).toBeGreaterThan(40);
});

test('no name is dropped while 6 points would hold it', async () => {
  const cases = fc.record({
    classCount: fc.integer({ min: 4, max: 40 }),
    options: fc.record({
      width: fc.constantFrom(2.5, 3.25, 5),
      theme: fc.constantFrom('paper', 'default'),
      margins: fc.boolean(),
      top: fc.constantFrom(undefined, 10),
      rotation: fc.constantFrom(undefined, undefined, 0),
    }),
  });
  let thinnedCount = 0;
  const property = fc.asyncProperty(cases, async ({ classCount, options }) => {
    const labels = Array.from({ length: classCount }, (_, i) => `class${i}`);
    const scene = await createScene(MATRIX_CHART, createMatrix(labels), options);
    expect(listTextFaults(scene)).toEqual([]);
    const [{ box, rows }] = scene.grids;
    const rowNames = scene.texts.filter(({ line, x, y }) => line.text.startsWith('class') && x < box.x0 && y > box.y0);
    if (rowNames.length === Math.min(classCount, options.top ?? Infinity)) return;
    thinnedCount++;
    // A line with its gap takes under 1.2 em. The margin's label on one line takes width from the frame.
    const rowPoints = (72 * (box.y1 - box.y0)) / rows / scene.dpi;
    expect(rowPoints).toBeLessThan(6 * (options.margins ? 1.4 : 1.2));
  });
  await fc.assert(property, { numRuns: 60 });
  expect(thinnedCount).toBeGreaterThan(0);
});

test('ten classes with margins keep every name and total in 3.25 inches', async () => {
  const labels = 'airplane automobile bird cat deer dog frog horse ship truck'.split(' ');
  const scene = await createScene(MATRIX_CHART, createMatrix(labels), { theme: 'paper', width: 3.25, margins: true });
  expect(listTexts(scene).filter((text) => labels.includes(text))).toHaveLength(20);
  expect(listTexts(scene).filter((text) => text.endsWith('%'))).toHaveLength(21);
  expect(listTextFaults(scene)).toEqual([]);
});

test('values overprint only where both the size and their font size are stated', async () => {
  const counts = createSquare(12, () => 123456);
  const { warnings, onWarning } = collectWarnings();
  expect(
    listTextFaults(await createMatrixScene(counts, undefined, { size: [4, 3.5], values: true, onWarning })),
  ).toEqual([]);
  expect(warnings).toEqual([expect.stringMatching(/cell values .* would hold them/)]);
  expect(listTextFaults(await createMatrixScene(counts, undefined, { size: [4, 3.5], valueFontSize: 10 }))).not.toEqual(
    [],
  );
});

test('panels share a colorbar only if their scales agree', async () => {
  const countColorbars = async (options) => {
    const panels = [0, 5].map((seed) => [MATRIX_CHART, createMatrix(['a', 'b'], seed), options]);
    return (await createMixedScene(panels)).grids.filter(({ columns }) => columns === 1).length;
  };
  expect([await countColorbars({}), await countColorbars({ vmin: 0, vmax: 1000 })]).toEqual([2, 1]);
});

test('panels of the same models name them once, and keep their own areas', async () => {
  const models = mapNames(['first', 'second'], createScores);
  const texts = listTexts(
    await createMixedScene([
      [ROC_CHART, models],
      [PRECISION_RECALL_CHART, models],
    ]),
  );
  expect(texts.filter((text) => /first|second/.test(text))).toEqual(['first', 'second']);
  expect(texts.filter((text) => /^(AUC|AP) = /.test(text))).toHaveLength(4);
});

test('with columns, curves have a panel for each slice', async () => {
  const data = mapNames(['first', 'second'], (model) =>
    mapNames(['x', 'y', 'z'], (slice) => createScores(10 * model + slice)),
  );
  const scene = await createScene(ROC_CHART, data, { columns: 2 });
  expect(listTexts(scene)).toEqual(expect.arrayContaining(['(a) x', '(b) y', '(c) z', 'first', 'second']));
  expect(new Set(listFrames(scene).map(({ y0 }) => y0)).size).toBe(2);
});

test('the histograms of several calibration curves have a strip that no legend covers', async () => {
  const scene = await createScene(CALIBRATION_CHART, mapNames(['a', 'b', 'c'], createScores), {
    width: '89mm',
    theme: 'paper',
  });
  const [strip, main] = scene.marks.filter(({ kind }) => kind === 'group');
  expect([strip.clip.y1 < main.clip.y0, strip.marks.length]).toEqual([true, 3]);
  expect(scene.texts.flatMap(getInkCorners).filter((corner) => isInside(strip.clip, corner))).toEqual([]);
  expect(new Set(scene.markers.map(({ shape }) => shape)).size).toBe(3);
});

const CSV = `fold,y_true,first,second\n${createScores(1)
  .yScore.map((score, i) => [i % 3, i % 2, score, createScores(2).yScore[i]])
  .join('\n')}\n`;

test('a figure file, files in the library and data in the library give the same bytes', async () => {
  const createPanels = (source, extra) => [
    { chart: 'plot', ...source, ...extra },
    { chart: 'roc', ...source, confidence: 0.95 },
    { chart: 'calibration', ...source },
  ];
  const figure = { theme: 'paper', width: '180mm' };
  const panels = createPanels({ files: ['a.csv'], score: 'first' }, { threshold: 0.5 });
  const directory = createTempDirectory({ 'a.csv': CSV, 'figure.json': JSON.stringify({ ...figure, panels }) });
  // Paths in the file are relative to it, and not to the working directory.
  const cwd = createTempDirectory();
  const specPath = join(directory, 'figure.json');
  expect(runCli(cwd, ['figure', specPath, '-o', 'figure.svg']).stderr).toBe('');
  const expected = readFileSync(join(cwd, 'figure.svg'), 'utf8');
  const path = join(directory, 'a.csv');
  const run = await readPredictions(path, { score: 'first', threshold: 0.5 });
  for (const list of [createPanels({ files: path, score: 'first' }, { threshold: 0.5 }), createPanels({ data: run })])
    expect(String(await renderFigure({ panels: list }, { ...figure, format: 'svg' }))).toBe(expected);
  symlinkSync(path, join(cwd, 'link.png'));
  expect(runCli(cwd, ['figure', specPath, '-o', 'link.png']).stderr).toMatch(/is also an input/);
});

test('each of several models has its mean curve and its mean matrix', () => {
  const directory = createTempDirectory({ 'a.csv': CSV });
  const draw = (command) =>
    runCli(directory, `${command} a.csv --score first,second --by fold --mean --format svg -o -`).stdout;
  expect(draw('roc')).toMatch(/<desc>.*first \(AUC = [\d.]+ ± [\d.]+\); second \(AUC = [\d.]+ ± /);
  expect(draw('plot --threshold 0.5')).toMatch(/\(a\) first.*\(b\) second/s);
});

test.each([
  [[], /"panels" must be a non-empty array/],
  [[{ chart: 'rock', data: {} }], /panels\[0\]: `chart` "rock" is unknown/],
  [[{ chart: 'roc' }], /either "data" or "files"/],
  [[{ chart: 'roc', data: createScores(1), dpi: 300 }], /`dpi` applies to the whole figure/],
  [
    [
      { chart: 'roc', data: createScores(1) },
      { chart: 'roc', data: createScores(1), score: 'x' },
    ],
    /panels\[1\]: option "score" is unknown/,
  ],
  [
    [
      { chart: 'roc', data: createScores(1) },
      { chart: 'plot', data: createScores(1) },
    ],
    /panels\[1\]: /,
  ],
  [Array(201).fill({ chart: 'roc', data: createScores(1) }), /201 panels are over the limit of 200/],
])('invalid panels are rejected in case %#', (panels, pattern) => expectError(() => renderFigure({ panels }), pattern));

test('a size in pixels is exact at any dpi', async () => {
  const { matrix } = await readPredictions(Buffer.from(CSV), { score: 'first', threshold: 0.5 });
  for (const dpi of [72, 97, 150]) {
    const { width, height } = decodePng(
      await renderConfusionMatrix(matrix, { size: ['801px', '599px'], dpi, ...IGNORE_WARNINGS }),
    );
    expect([width, height]).toEqual([801, 599]);
  }
});

test('the decision command draws net benefit, in a size given in pixels, with its rotated label searchable', async () => {
  const directory = createTempDirectory({ 'a.csv': CSV });
  runCli(directory, 'decision a.csv --score first,second --size 800x600px -o a.pdf');
  expect(await inspectPdf(readFileSync(join(directory, 'a.pdf')))).toMatchObject({
    text: expect.stringMatching(/Net benefit.*Treat all/s),
    originalWidth: 576,
    originalHeight: 432,
  });
});

test('the calibration command draws the confidence of the predicted class', () => {
  const directory = createTempDirectory({
    'a.csv': 'y_true,y_pred,confidence\na,a,0.75\nb,a,0.75\nc,c,0.75\nb,b,0.75\n',
  });
  expect(runCli(directory, 'calibration a.csv --format svg -o -').stdout).toMatch(/x: Mean confidence.*ECE = 0.000/);
});

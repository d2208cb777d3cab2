import { expect, test } from 'vitest';
import { ROC_CHART } from '../../src/charts/curves/roc-chart.js';
import { COMPARISON_CHART } from '../../src/charts/matrix/comparison-chart.js';
import { MATRIX_CHART } from '../../src/charts/matrix/matrix-chart.js';
import { classificationReport, confusionMatrixFromJSON, rocCurve } from '../../src/metrics/index.js';
import { collectWarnings } from '../support/expect';
import { createScene, getCellTexts } from '../support/scenes';

const listTexts = ({ texts }) => texts.map(({ line }) => line.text);
const selectGrid = (scene, index) => ({ ...scene, grids: [scene.grids[index]] });

const BOXES = confusionMatrixFromJSON({
  format: 'confmat-matrix',
  version: 3,
  labels: ['a', 'b', 'c', 'background'],
  counts: [
    [5, 0, 1, 2],
    [0, 7, 3, 9],
    [1, 2, 30, 1],
    [4, 6, 2, 0],
  ],
  leftOut: [],
  fractional: false,
  background: 'background',
});

test.each([{}, { order: 'support' }, { order: 'cluster' }, { top: 1 }, { blocks: { a: 'x', b: 'y', c: 'x' } }])(
  'with %o the background is last, and its corner is blank',
  async (options) => {
    const scene = await createScene(MATRIX_CHART, BOXES, options);
    const cells = getCellTexts(scene);
    expect(scene.description).toMatch(/, background\. /);
    expect(cells.at(-1).at(-1)).toBe('');
    expect(
      [cells.at(-1), cells.map((row) => row.at(-1))].map((texts) => texts.reduce((sum, text) => sum + Number(text), 0)),
    ).toEqual([12, 12]);
  },
);

test('top keeps the background apart from the other classes', async () => {
  expect(getCellTexts(await createScene(MATRIX_CHART, BOXES, { top: 1 }))).toEqual([
    ['7', '0', '3', '9'],
    ['2', '35', '2', '3'],
    ['6', '0', '6', ''],
  ]);
});

test('the margins of a matrix with background agree with the report', async () => {
  const cells = getCellTexts(await createScene(MATRIX_CHART, BOXES, { margins: true }));
  const { classes } = classificationReport(BOXES);
  const format = (total, rate) => `${total} ${(100 * rate).toFixed(1)}%`;
  expect(cells.map((row) => row.at(-1))).toEqual([
    ...classes.map(({ support, recall }) => format(support, recall)),
    '12',
    '',
  ]);
  expect(cells.at(-1)).toEqual([...classes.map(({ tp, fp, precision }) => format(tp + fp, precision)), '12', '']);
});

const createTagRun = (yPred) => ({ labels: ['art', 'news'], yTrue: [['art'], ['art', 'news'], [], ['news']], yPred });
const TAGS = [createTagRun([['art'], ['news'], ['art'], []]), createTagRun([['art'], ['art', 'news'], ['art'], []])];

test('a multi-label run has a 2 × 2 panel for each label', async () => {
  const scene = await createScene(MATRIX_CHART, TAGS[0]);
  expect(getCellTexts(selectGrid(scene, 1))).toEqual([
    ['2', '0'],
    ['1', '1'],
  ]);
  expect(listTexts(scene)).toEqual(expect.arrayContaining(['(a) art', '(b) news', 'no', 'yes']));
});

test('a multi-label comparison has the outcomes of each label, and the change in their rates', async () => {
  const scene = await createScene(COMPARISON_CHART, TAGS);
  expect([0, 1, 2].map((index) => getCellTexts(selectGrid(scene, index))[0])).toEqual([
    ['1', '1', '1', '1'],
    ['2', '0', '1', '1'],
    ['+0.50', '−0.50', '0', '0'],
  ]);
});

test('the colorbar of the change has no sign, and its ends differ in greyscale', async () => {
  const scene = await createScene(COMPARISON_CHART, TAGS);
  const { box, palette } = scene.grids.at(-1);
  const tickLabels = listTexts({ texts: scene.texts.filter(({ x, angle }) => x > box.x1 && angle === 0) });
  expect(tickLabels.length).toBeGreaterThan(2);
  expect(tickLabels.filter((text) => !/^[\d.]+$/.test(text))).toEqual([]);
  const getGrey = (color) => 0.3 * (color >> 16) + 0.59 * ((color >> 8) & 255) + 0.11 * (color & 255);
  expect(getGrey(palette.at(-1)) - getGrey(palette[0])).toBeGreaterThan(100);
});

const SCORES = { yTrue: [0, 0, 1, 0, 1, 1], yScore: [0.1, 0.3, 0.4, 0.6, 0.7, 0.9] };

test('the legend says what the marks are, and gives the interval of AUC', async () => {
  const texts = listTexts(await createScene(ROC_CHART, SCORES, { best: 'f1', threshold: 0.65, confidence: 0.9 }));
  const [low, high] = rocCurve(SCORES, { confidence: 0.9 }).aucInterval.map((bound) => bound.toFixed(3));
  expect(texts).toEqual(
    expect.arrayContaining([
      'Best threshold (F1)',
      '0.4',
      'Selected threshold',
      '0.65',
      '90% CI',
      `AUC = 0.889 [${low}, ${high}]`,
    ]),
  );
});

test('a computed curve rejects an option that needs its scores', () =>
  expect(createScene(ROC_CHART, rocCurve(SCORES), { confidence: 0.9 })).rejects.toThrow(
    /`confidence` needs the scores/,
  ));

test('a mean ROC curve starts at the origin, and both axes have the same ticks', async () => {
  const scene = await createScene(
    ROC_CHART,
    { a: SCORES, b: { ...SCORES, yScore: SCORES.yTrue } },
    { mean: true, width: 2.5 },
  );
  const [mean, chance] = scene.paths.filter(({ stroke }) => stroke);
  expect(mean.points[0]).toEqual(chance.points[0]);
  const ticks = listTexts(scene).filter((text) => /^\d\.\d+$/.test(text));
  expect(ticks.slice(0, ticks.length / 2)).toEqual(ticks.slice(ticks.length / 2));
});

test('with mean, a threshold is marked at the mean of its points, and confidence causes a warning', async () => {
  const { warnings, onWarning } = collectWarnings();
  const scene = await createScene(
    ROC_CHART,
    { a: SCORES, b: { ...SCORES, yScore: SCORES.yTrue } },
    { mean: true, threshold: 0.5, confidence: 0.9, xLim: [0, 1], yLim: [0, 1], onWarning },
  );
  const { x0, x1, y0, y1 } = scene.marks.find(({ kind }) => kind === 'group').clip;
  const [{ x, y }] = scene.markers;
  expect([(x - x0) / (x1 - x0), (y - y0) / (y1 - y0)]).toEqual([expect.closeTo(1 / 6), expect.closeTo(5 / 6)]);
  expect(warnings).toEqual([expect.stringMatching(/`confidence` is not applied with `mean`/)]);
});

import {
  classificationReport,
  confusionMatrix,
  confusionMatrixFromCounts,
  readMatrix,
  readScores,
  renderConfusionMatrix,
  rocCurve,
} from 'confmat';
import { expect, test } from 'vitest';
import { ROC_CHART } from '../../src/charts/curves/roc-chart.js';
import { COMPARISON_CHART } from '../../src/charts/matrix/comparison-chart.js';
import { MATRIX_CHART } from '../../src/charts/matrix/matrix-chart.js';
import * as source from '../../src/metrics/index.js';
import { runCli } from '../support/cli';
import { IGNORE_WARNINGS } from '../support/expect';
import { createTempDirectory, resolveProjectPath } from '../support/files';
import { decodePng } from '../support/images';
import { createRandom } from '../support/random';
import { createMatrixScene, createScene, createSquare, getCellTexts, getInkCorners, isInside } from '../support/scenes';

const listTexts = ({ texts }) => texts.map(({ line }) => line.text);
const countWithLabels = (yPred) =>
  source.confusionMatrix({ yTrue: [...'aaaab'], yPred: [...yPred], labels: ['a', 'b'], ...IGNORE_WARNINGS });

test('predictions outside labels get a column, so that the diagonal is the recall', async () => {
  const getRows = async (options) =>
    getCellTexts(await createScene(MATRIX_CHART, countWithLabels('axxxb'), { normalize: 'true', ...options }));
  expect((await getRows({}))[0]).toEqual(['0.25', '0.00', '0.75']);
  expect((await getRows({ otherColumn: false }))[0]).toEqual(['1.00', '0.00']);
  const scene = await createScene(COMPARISON_CHART, [countWithLabels('aaabb'), countWithLabels('axxxb')]);
  expect(getCellTexts({ ...scene, grids: scene.grids.filter(({ columns }) => columns > 1).slice(2) })[0][0]).toBe(
    '−0.50',
  );
});

test('percentages follow valueFormat, and so does the colorbar', async () => {
  const scene = await createMatrixScene(
    [
      [953, 47],
      [0, 10],
    ],
    undefined,
    { cellText: 'percent', valueFormat: '.1f', normalize: 'true' },
  );
  expect(getCellTexts(scene)[0].map(Number.parseFloat)).toEqual([95.3, 4.7]);
  expect(listTexts(scene)).toContain('80%');
});

test('without zeros, a small rate does not read as zero', async () => {
  expect(
    getCellTexts(
      await createMatrixScene(
        [
          [999, 1],
          [0, 10],
        ],
        undefined,
        { zeros: false, normalize: 'true' },
      ),
    ),
  ).toEqual([
    ['1.00', '<0.01'],
    ['', '1.00'],
  ]);
});

test("the threshold at a mark gives the marked point's matrix", async () => {
  const path = resolveProjectPath('examples/data/tumours-size.csv');
  const curve = rocCurve(await readScores(path, { positive: 'malignant' }));
  const printed = String(curve.best.shortThreshold);
  expect(listTexts(await createScene(ROC_CHART, curve, { markBest: true }))).toContain(printed);
  const { classes } = classificationReport(
    await readMatrix(path, { positive: 'malignant', threshold: Number(printed) }),
  );
  expect([classes[1].recall, 1 - classes[1].specificity]).toEqual([
    curve.best.recall,
    expect.closeTo(curve.best.fpr, 12),
  ]);
});

test.each([
  [3, true],
  [10, false],
])('%i curves in 3.5 inches at 8 points keep their legend inside the axes', async (count, markBest) => {
  const { normal } = createRandom(1);
  const yTrue = Array.from({ length: 400 }, (_, i) => i % 2);
  const curves = new Map(
    Array.from({ length: count }, (_, i) => [
      `model ${i}`,
      rocCurve({ yTrue, yScore: yTrue.map((label) => normal() + (1.8 + i / 8) * label) }),
    ]),
  );
  const scene = await createScene(ROC_CHART, curves, { width: 3.5, fontSize: 8, markBest });
  const frame = scene.marks.find(({ kind }) => kind === 'group').clip;
  expect(frame.x1 - frame.x0).toBeGreaterThan(0.75 * 350);
  const entries = scene.texts.filter(({ line }) => line.text.includes('AUC'));
  expect(entries.filter((text) => getInkCorners(text).every((corner) => isInside(frame, corner)))).toHaveLength(count);
});

test('the paper theme at 3.5 inches has all 100 values, no title, and exactly that width', async () => {
  const counts = createSquare(10, (i, j) => (i === j ? 900 : 11));
  const options = { theme: 'paper', width: 3.5, normalize: 'true' };
  const scene = await createMatrixScene(
    counts,
    'airplane automobile bird cat deer dog frog horse ship truck'.split(' '),
    options,
  );
  expect(getCellTexts(scene).flat().filter(Boolean)).toHaveLength(100);
  expect(listTexts(scene)).not.toContain('Confusion matrix');
  const getWidth = async (width) =>
    decodePng(await renderConfusionMatrix(confusionMatrixFromCounts({ counts }), { ...options, width, dpi: 254 }))
      .width;
  expect([await getWidth(3.5), await getWidth('89mm')]).toEqual([889, 890]);
});

test('where cells outnumber pixels, one stray error still shows', async () => {
  const yTrue = Array.from({ length: 1000 }, (_, i) => i);
  const renderWith = (yPred) =>
    renderConfusionMatrix(confusionMatrix({ yTrue: [...yTrue, 100], yPred: [...yTrue, yPred] }), {
      width: 3.5,
      vmax: 1,
      ...IGNORE_WARNINGS,
    });
  expect((await renderWith(801)).equals(await renderWith(100))).toBe(false);
});

test('panels match classes by label, on one colour scale', async () => {
  const first = source.confusionMatrixFromCounts({
    counts: [
      [8, 0],
      [0, 4],
    ],
    labels: ['a', 'b'],
  });
  const second = source.confusionMatrixFromCounts({
    counts: [
      [2, 0],
      [0, 4],
    ],
    labels: ['b', 'a'],
  });
  const scene = await createScene(MATRIX_CHART, { first, second });
  expect(scene.grids.map(({ cells, columns }) => (columns > 1 ? [...cells] : 'colorbar'))).toEqual([
    [255, 0, 0, 128],
    [128, 0, 0, 64],
    'colorbar',
  ]);
  expect(listTexts(scene)).toEqual(expect.arrayContaining(['(a) first', '(b) second']));
});

test('clustering puts confused classes side by side', async () => {
  const rows = getCellTexts(
    await createMatrixScene(
      createSquare(6, (i, j) => (i === j ? 50 : 9 * Number(i % 3 === j % 3))),
      undefined,
      { order: 'cluster' },
    ),
  );
  expect(rows.map((row, i) => Math.abs(row.indexOf('9') - i))).toEqual([1, 1, 1, 1, 1, 1]);
});

test('confmat heatmap reads negative values, gaps and repeated labels', () => {
  const directory = createTempDirectory({
    'm.csv': ',le,chat,le\nthe,0.5,-1.25,\ncat,NaN,2,3\n',
    'years.csv': 'region,2020,2025\np,0.5,2\n',
    'triangle.csv': '1,,\n2,3,\n4,5,6\n',
    'empty-rows.csv': ',a,b\np,,\nq,1,2\nr,,\n',
  });
  const describeFile = (name) =>
    /<desc>(.*)<\/desc>/.exec(runCli(directory, `heatmap ${name} -o - --format svg`).stdout)[1];
  expect(describeFile('m.csv')).toBe('x: le, chat, le. y: the, cat. the: 0.50, −1.25, –. cat: –, 2.00, 3.00.');
  expect(runCli(directory, 'heatmap - -o -', { input: ',a,b\np,#DIV/0!,1\nq,2,3\n' }).stderr).toMatch(
    /line 2: "#DIV\/0!" is not a number/,
  );
  expect(describeFile('years.csv')).toBe('x: 2020, 2025. y: p. p: 0.50, 2.00.');
  expect(describeFile('triangle.csv')).toBe('x: 0, 1, 2. y: 0, 1, 2. 0: 1, –, –. 1: 2, 3, –. 2: 4, 5, 6.');
  expect(describeFile('empty-rows.csv')).toBe('x: a, b. y: p, q, r. p: –, –. q: 1, 2. r: –, –.');
});

import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ROC_CHART } from '../../src/charts/curves/roc-chart.js';
import { HEATMAP_CHART } from '../../src/charts/heatmap/heatmap-chart.js';
import { MATRIX_CHART } from '../../src/charts/matrix/matrix-chart.js';
import { rocCurve } from '../../src/metrics/curves/roc.js';
import { confusionMatrixFromCounts } from '../../src/metrics/matrix/from-counts.js';
import { collectWarnings } from '../support/expect';
import {
  createMatrixScene,
  createScene,
  createSquare,
  getCellTexts,
  getCellValues,
  getInkCorners,
  isInside,
  overlaps,
} from '../support/scenes';

const SCRIPTS = [
  'abcdefgW_ ',
  'iljÅgy ',
  'жЩюд ',
  '猫狗飞机汽车',
  'いぬねこトリ',
  '새고양이 ',
  'قطةكلب ',
  'חתול ',
  '🐱🦊',
];
const generateWords = (maxLength) =>
  fc
    .constantFrom(...SCRIPTS)
    .chain((script) => fc.string({ unit: fc.constantFrom(...script), minLength: 1, maxLength, size: 'max' }));
const figures = fc.record({
  classes: fc.oneof(
    fc.integer({ min: 1, max: 12 }),
    fc.integer({ min: 1, max: 45 }),
    fc.constantFrom(80, 150, 400, 1000),
  ),
  stems: fc
    .constantFrom(3, 10, 30, 120)
    .chain((length) => fc.array(generateWords(length), { minLength: 1, maxLength: 6 })),
  largest: fc.constantFrom(9, 999, 9_999_999),
  options: fc.record(
    {
      title: generateWords(150),
      normalize: fc.constant('true'),
      fontSize: fc.constantFrom(7, 14),
      dpi: fc.constantFrom(72, 150),
    },
    { requiredKeys: [] },
  ),
});

function createRandomScene({ classes, stems, largest, options }, more = {}) {
  const labels = Array.from({ length: classes }, (_, i) => `${stems[i % stems.length]}${i}`);
  return createMatrixScene(
    createSquare(classes, (i, j) => (i === j ? largest : +((i + 2 * j) % 5 === 0))),
    labels,
    { ...options, ...more },
  );
}

function listLayoutFaults(scene, panelCount = 1, minFontSize = 6) {
  const values = scene.grids.slice(0, panelCount).flatMap((grid) => getCellValues({ ...scene, grids: [grid] }));
  const others = scene.texts.filter((text) => !scene.grids.slice(0, panelCount).some(({ box }) => isInside(box, text)));
  const inks = others.map(getInkCorners);
  const describeFaults = (fault, texts) => texts.map(({ line }) => `${fault}: ${line.text}`);
  return [
    ...describeFaults(
      'cut off',
      others.filter((_, i) => !inks[i].every((corner) => isInside(scene.view, corner))),
    ),
    ...describeFaults(
      'overlaps',
      others.filter((_, i) => inks.slice(0, i).some((other) => overlaps(inks[i], other))),
    ),
    ...describeFaults(
      'outside its cell',
      values.filter((value) => !getInkCorners(value).every((corner) => isInside(value.cell, corner))),
    ),
    ...describeFaults(
      'under the minimum size',
      values.filter(({ line }) => (line.em * 72) / scene.dpi < minFontSize - 0.02),
    ),
    ...scene.grids
      .slice(0, 1)
      .flatMap(({ box, columns }) => (box.x1 - box.x0 < columns ? 'a cell is under a pixel' : [])),
  ];
}

test('nothing is cut off, no two texts overlap, and every value stays inside its cell', async () => {
  await fc.assert(
    fc.asyncProperty(
      figures,
      async (figure) => void expect(listLayoutFaults(await createRandomScene(figure))).toEqual([]),
    ),
    { numRuns: 120 },
  );
});

test('a stated size is obeyed, or the refusal names one that works', async () => {
  const sizes = fc.tuple(fc.integer({ min: 2, max: 9 }), fc.integer({ min: 2, max: 9 }));
  await fc.assert(
    fc.asyncProperty(figures, sizes, async (figure, stated) => {
      let size = stated;
      const scene = await createRandomScene(figure, { size }).catch((error) => {
        expect(error.code).toBe('DOES_NOT_FIT');
        size = /([\d.]+)x([\d.]+) would/.exec(error.message).slice(1).map(Number);
        return createRandomScene(figure, { size });
      });
      expect(listLayoutFaults(scene)).toEqual([]);
      expect((scene.view.x1 - scene.view.x0) / scene.dpi).toBeCloseTo(size[0], 6);
    }),
    { numRuns: 80 },
  );
});

test('a legend is complete and clear of the curves', async () => {
  const model = fc.tuple(generateWords(40), fc.array(fc.nat(20), { minLength: 12, maxLength: 12 }));
  await fc.assert(
    fc.asyncProperty(fc.array(model, { minLength: 1, maxLength: 12 }), async (models) => {
      const curves = new Map(
        models.map(([name, yScore], i) => [`${name}${i}`, rocCurve({ yTrue: yScore.map((_, k) => k % 2), yScore })]),
      );
      const scene = await createScene(ROC_CHART, curves, {});
      expect(listLayoutFaults(scene)).toEqual([]);
      const segments = scene.paths
        .slice(0, curves.size + 1)
        .flatMap(({ points }) => points.slice(1).map((to, i) => [points[i], to, to, points[i]]));
      const isCrossed = (ink) =>
        segments.some(([from, to]) =>
          Array.from({ length: 50 }).some((_, k) =>
            isInside(
              { x0: ink[0].x, y0: ink[0].y, x1: ink[2].x, y1: ink[2].y },
              { x: from.x + ((to.x - from.x) * k) / 49, y: from.y + ((to.y - from.y) * k) / 49 },
            ),
          ),
        );
      expect(scene.texts.map(getInkCorners).filter(isCrossed)).toEqual([]);
    }),
    { numRuns: 30 },
  );
});

test('a legend wraps to stand beside the curves in a column of a paper', async () => {
  const curve = rocCurve({ yTrue: [0, 1, 0, 1], yScore: [0.1, 0.4, 0.5, 0.9] });
  const curves = { 'Random forest, 500 trees': curve, 'Logistic regression': curve };
  const scene = await createScene(ROC_CHART, curves, { size: [3.5, 2.8], fontSize: 7 });
  expect(listLayoutFaults(scene)).toEqual([]);
  expect(scene.texts.filter(({ line }) => line.text.includes('(AUC = 0.750)'))).toHaveLength(2);
});

test('a long label does not squeeze the matrix', async () => {
  const { grids } = await createMatrixScene(
    [
      [5, 1],
      [2, 7],
    ],
    ['chronic obstructive pulmonary disease', 'none'],
  );
  expect(grids[0].box.x1 - grids[0].box.x0).toBeGreaterThan(300);
});

test('each slanted label ends at its own tick', async () => {
  const scene = await createMatrixScene(
    createSquare(8, () => 1),
    Array.from({ length: 8 }, (_, i) => `billing_question_${i + 1}`),
  );
  const { x0, x1 } = scene.grids[0].box;
  const ends = scene.texts
    .filter(({ angle }) => angle === 45)
    .map((text) => (8 * (getInkCorners(text)[2].x - x0)) / (x1 - x0));
  expect(ends.map((end) => Math.round(2 * end) / 2)).toEqual([0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]);
});

test.each([29, 31, 80])('%i classes show their values', async (classes) => {
  const counts = createSquare(classes, (i, j) => (i === j ? 500 : (i + j) % 9));
  expect(getCellTexts(await createMatrixScene(counts))).toEqual(counts.map((row) => row.map(String)));
});

test('omitted values are drawn at the size that the warning suggests', async () => {
  const counts = createSquare(40, () => 123);
  const { warnings, onWarning } = collectWarnings();
  expect(getCellValues(await createMatrixScene(counts, undefined, { size: [6, 5], onWarning }))).toEqual([]);
  const size = /values were left out.* ([\d.]+)x([\d.]+)/.exec(warnings.join()).slice(1).map(Number);
  expect(getCellValues(await createMatrixScene(counts, undefined, { size }))).toHaveLength(1600);
});

test('in a tall figure the colorbar is as tall as the matrix', async () => {
  const [matrix, bar] = (
    await createMatrixScene(
      createSquare(3, (i) => i),
      undefined,
      { size: [4, 8] },
    )
  ).grids.map(({ box }) => box.y1 - box.y0);
  expect(bar).toBeCloseTo(matrix, 6);
});

test('panels, themes, a stated width and rectangular grids fit too, or are refused', async () => {
  const cases = fc.record({
    rowCount: fc.integer({ min: 1, max: 14 }),
    columnCount: fc.option(fc.integer({ min: 1, max: 20 })),
    panelCount: fc.integer({ min: 1, max: 6 }),
    stems: fc.array(generateWords(14), { minLength: 1, maxLength: 4 }),
    options: fc.record(
      { theme: fc.constantFrom('paper', 'dark'), width: fc.constantFrom(3.5, 7, 10), title: generateWords(60) },
      { requiredKeys: [] },
    ),
  });
  let fittedCount = 0;
  const property = fc.asyncProperty(cases, async ({ rowCount, columnCount, panelCount, stems, options }) => {
    const createLabels = (length) => Array.from({ length }, (_, i) => `${stems[i % stems.length]}${i}`);
    const values = createLabels(rowCount).map((_, i) =>
      createLabels(columnCount ?? rowCount).map((_, j) => ((i * 7 + j * 13) % 90) + 1),
    );
    const panel = columnCount
      ? { values, rowLabels: createLabels(rowCount), columnLabels: createLabels(columnCount) }
      : confusionMatrixFromCounts({ counts: values, labels: createLabels(rowCount) });
    const panels = new Map(createLabels(panelCount).map((name) => [name, panel]));
    const scene = await createScene(columnCount ? HEATMAP_CHART : MATRIX_CHART, panels, options).catch((error) => {
      expect([error.code, options.width]).toEqual(['DOES_NOT_FIT', expect.any(Number)]);
    });
    if (!scene) return;
    fittedCount++;
    expect(listLayoutFaults(scene, panelCount, options.theme === 'paper' ? 5 : 6)).toEqual([]);
    if (options.width) expect((scene.view.x1 - scene.view.x0) / scene.dpi).toBeCloseTo(options.width, 6);
  });
  await fc.assert(property, { numRuns: 100 });
  expect(fittedCount).toBeGreaterThan(90);
});

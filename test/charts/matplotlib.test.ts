import { createHash } from 'node:crypto';
import {
  computeCalibrationCurve,
  computeDetCurve,
  confusionMatrixFromCounts,
  precisionRecallCurve,
  renderCalibrationCurve,
  renderConfusionMatrix,
  renderDetCurve,
  renderHeatmap,
  renderPrecisionRecallCurve,
  renderRocCurve,
  rocCurve,
} from 'confmat';
import { describe, expect, test } from 'vitest';
import { CALIBRATION_CHART } from '../../src/charts/curves/calibration-chart.js';
import { DET_CHART } from '../../src/charts/curves/det-chart.js';
import { PRECISION_RECALL_CHART } from '../../src/charts/curves/precision-recall-chart.js';
import { ROC_CHART } from '../../src/charts/curves/roc-chart.js';
import { getColormap } from '../../src/colormap/colormap.js';
import { IGNORE_WARNINGS } from '../support/expect';
import { readFixture } from '../support/files';
import { compareWithSnapshot, countDifferentPixels, decodePng, readSnapshot } from '../support/images';
import { createScene, renderSceneAsPng } from '../support/scenes';

const renderCase = ({ counts, labels, options }) =>
  renderConfusionMatrix(confusionMatrixFromCounts({ counts, labels }), { ...options, ...IGNORE_WARNINGS });

test.each(Object.entries(readFixture('colormaps')))("%s has matplotlib's 256 colours", (name, digest) => {
  const bytes = getColormap(name.toUpperCase()).flatMap((color) => [color >> 16, color >> 8, color]);
  expect(createHash('sha1').update(Buffer.from(bytes)).digest('hex')).toBe(digest);
});

test.each(readFixture('reference-cases'))("$name is within 2/255 of matplotlib's picture", async (testCase) => {
  expect(compareWithSnapshot(await renderCase(testCase), `matplotlib/${testCase.name}`)).toBe(0);
});

test('200 random matrices match matplotlib, except three known ones', async () => {
  const cases = readFixture('random-cases');
  const differing = [];
  for (const testCase of cases) {
    if (
      countDifferentPixels(decodePng(await renderCase(testCase)), readSnapshot(`matplotlib/random/${testCase.name}`)) >
      0
    )
      differing.push(testCase.name);
  }
  expect(cases).toHaveLength(200);
  expect(differing).toEqual(['015', '114', '198']);
});

test('100 random rectangular heatmaps match matplotlib, except one whose colorbar labels overlap in matplotlib', async () => {
  const cases = readFixture('heatmap-cases');
  const differing = [];
  for (const { name, options, ...data } of cases) {
    const png = await renderHeatmap(data, { ...options, ...IGNORE_WARNINGS });
    if (countDifferentPixels(decodePng(png), readSnapshot(`matplotlib/heatmaps/${name}`)) > 0) differing.push(name);
  }
  expect(cases).toHaveLength(100);
  expect(differing).toEqual(['054']);
});

test('one changed digit in one cell fails the comparison', async () => {
  // 340 and 348 get the same colour on this scale, so only the digit differs.
  const testCase = readFixture('reference-cases').find(({ name }) => name === 'millions');
  testCase.counts[0][1] = 348;
  const count = countDifferentPixels(decodePng(await renderCase(testCase)), readSnapshot('matplotlib/millions'));
  expect(count).toBeGreaterThan(10);
  expect(count).toBeLessThan(150);
});

/**
 * Of 255. Where a stroke runs over itself, as at close steps, Agg counts a half-covered pixel twice and Skia once.
 * A line that is a pixel off differs by its whole colour, which is over 200.
 */
const LINE_TOLERANCE = 140;

const CURVE_KINDS = {
  roc: [rocCurve, renderRocCurve, ROC_CHART],
  pr: [precisionRecallCurve, renderPrecisionRecallCurve, PRECISION_RECALL_CHART],
  det: [computeDetCurve, renderDetCurve, DET_CHART],
  calibration: [computeCalibrationCurve, renderCalibrationCurve, CALIBRATION_CHART],
};

describe.each(readFixture('curve-cases'))('$name', ({ name, kind, models, options }) => {
  const [curve, render, chart] = CURVE_KINDS[kind];
  const curves = new Map(Object.entries(models).map(([model, samples]) => [model, curve(samples)]));
  const renderWithPaths = async (change, hidesLegendLines = false) => {
    const scene = await createScene(chart, curves, options);
    const marks = scene.marks.map((mark) => (mark.kind === 'group' ? { ...mark, marks: change(mark.marks) } : mark));
    return renderSceneAsPng({
      ...scene,
      marks: hidesLegendLines ? marks.filter(({ kind }) => !['path', 'marker', 'rectangle'].includes(kind)) : marks,
    });
  };

  test("has matplotlib's frame, ticks and text within 2/255", async () => {
    expect(compareWithSnapshot(await renderWithPaths(() => [], true), `matplotlib/${name}-no-lines`)).toBe(0);
  });

  test('has its lines within the tolerance', async () => {
    expect(compareWithSnapshot(await render(curves, options), `matplotlib/${name}`, LINE_TOLERANCE)).toBe(0);
  });

  test.each([
    [1, 0],
    [0, 1],
  ])('exceeds the tolerance with one curve shifted by (%i, %i) pixels', async (dx, dy) => {
    const shiftFirstPath = (marks) => {
      const index = marks.findIndex(({ stroke }) => stroke);
      return marks.with(index, {
        ...marks[index],
        points: marks[index].points.map(({ x, y }) => ({ x: x + dx, y: y + dy })),
      });
    };
    expect(
      countDifferentPixels(
        decodePng(await renderWithPaths(shiftFirstPath)),
        readSnapshot(`matplotlib/${name}`),
        LINE_TOLERANCE,
      ),
    ).toBeGreaterThan(100);
  });
});

import {
  classificationReport,
  computeDecisionCurve,
  computeDetCurve,
  computeThresholdCurve,
  precisionRecallCurve,
  readPredictions,
  rocCurve,
} from 'confmat';
import { expect, test } from 'vitest';
import { getNormalQuantile } from '../../../src/core/normal.js';
import { expectError } from '../../support/expect';
import { resolveProjectPath } from '../../support/files';
import { createRandom } from '../../support/random';

const SEPARATION = 1.5;
const readTumours = (options = {}) =>
  readPredictions(resolveProjectPath('examples/data/tumours-size.csv'), {
    positive: 'malignant',
    threshold: 0.5,
    ...options,
  });
const getMeanWidth = ({ lower, upper }) => upper.reduce((sum, value, i) => sum + value - lower[i], 0) / upper.length;

function createBinormalScores(seed, length) {
  const { normal } = createRandom(seed);
  const yTrue = Array.from({ length }, (_, i) => i % 2);
  return { yTrue, yScore: yTrue.map((label) => normal() + SEPARATION * label) };
}

test('a 95% ROC band covers the true binormal curve at about 95% of its points', () => {
  const isCovered = Array.from(
    { length: 40 },
    (_, seed) => rocCurve(createBinormalScores(seed + 1, 100), { confidence: 0.95 }).bands[0],
  ).flatMap(({ xs, lower, upper }) =>
    [15, 25, 35, 50, 60].map((i) => {
      // The true rate r satisfies quantile(r) = quantile(fpr) + SEPARATION.
      const probit = getNormalQuantile(xs[i]) + SEPARATION;
      return getNormalQuantile(lower[i]) <= probit && probit <= getNormalQuantile(upper[i]);
    }),
  );
  const coverage = isCovered.filter(Boolean).length / isCovered.length;
  expect(coverage).toBeGreaterThan(0.9);
  expect(coverage).toBeLessThan(0.995);
});

test('a decision band has the width of the normal interval of a mean', () => {
  const { yTrue, yScore: logits } = createBinormalScores(1, 4000);
  const yScore = logits.map((logit) => 1 / (1 + Math.exp(-logit)));
  const benefits = yTrue.map((label, i) => (yScore[i] >= 0.5 ? 2 * label - 1 : 0));
  const { netBenefit, bands } = computeDecisionCurve({ yTrue, yScore, confidence: 0.95 });
  const variance = benefits.reduce((sum, value) => sum + (value - netBenefit[50]) ** 2, 0) / 4000;
  const widthRatio = (bands[0].upper[50] - bands[0].lower[50]) / (2 * 1.96 * Math.sqrt(variance / 4000));
  // Percentiles of 1,000 replicates give the width a standard error of 3%.
  expect(Math.abs(widthRatio - 1)).toBeLessThan(3 * 0.03);
});

test('copies of a subject do not narrow the band', () => {
  const { yTrue, yScore } = createBinormalScores(2, 100);
  const repeat = (values) => values.flatMap((value) => Array(9).fill(value));
  const scores = { yTrue: repeat(yTrue), yScore: repeat(yScore) };
  const subjects = { ids: yTrue.map((_, i) => String(i)), indices: Uint32Array.from(repeat([...yTrue.keys()])) };
  const [original, clustered, independent] = [
    { yTrue, yScore },
    { scores, samples: { yTrue: scores.yTrue, subjects } },
    scores,
  ].map((input) => getMeanWidth(rocCurve(input, { confidence: 0.95 }).bands[0]));
  expect(clustered / original).toBeGreaterThan(0.8);
  expect(independent / original).toBeLessThan(0.45);
});

test('the intervals of the areas are those of the report', async () => {
  const run = await readTumours();
  const report = classificationReport(run, { confidence: 0.9 });
  expect(rocCurve(run, { confidence: 0.9 }).aucInterval).toEqual(report.aucInterval);
  expect(precisionRecallCurve(run, { confidence: 0.9 }).averagePrecisionInterval).toEqual(
    report.averagePrecisionInterval,
  );
  const iris = await readPredictions(resolveProjectPath('examples/data/iris.csv'));
  const irisReport = classificationReport(iris, { confidence: 0.9 });
  const { classes, macro } = rocCurve(iris, { confidence: 0.9 });
  expect([...classes, macro].map(({ aucInterval }) => aucInterval)).toEqual(
    [...irisReport.classes, irisReport.macro].map(({ aucInterval }) => aucInterval),
  );
});

test.each([
  [rocCurve, 1],
  [precisionRecallCurve, 1],
  [computeDetCurve, 1],
  [computeThresholdCurve, 3],
])('%o has ordered bands within 0 and 1', async (computeCurve, lineCount) => {
  const { bands } = computeCurve(await readTumours(), { confidence: 0.95 });
  expect(bands).toHaveLength(lineCount);
  for (const { lower, upper } of bands)
    expect(lower.every((value, i) => value >= -1e-12 && value <= upper[i] && upper[i] <= 1 + 1e-12)).toBe(true);
});

test('fractional weights have no band', () =>
  expectError(
    () => computeDetCurve({ yTrue: [0, 1], yScore: [0, 1], sampleWeight: [0.5, 1], confidence: 0.9 }),
    /integer weights/,
  ));

test("an operating point has the rates of the threshold's matrix", async () => {
  const run = await readTumours({ threshold: 0.3 });
  const { recall, precision, specificity } = classificationReport(run).classes[1];
  expect(rocCurve(run, { threshold: 0.3, compact: true }).operatingPoint).toMatchObject({
    recall,
    precision,
    fpr: expect.closeTo(1 - specificity, 12),
  });
});

test('a Map of runs gives a Map of curves', async () => {
  const run = await readTumours();
  expect(rocCurve(new Map([['size', run]]))).toEqual(new Map([['size', rocCurve(run.scores)]]));
});

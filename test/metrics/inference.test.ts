import {
  classificationReport,
  compareMatrices,
  computeCalibrationCurve,
  computeDetCurve,
  computeMultilabelMatrices,
  computeThresholdCurve,
  confusionMatrix,
  confusionMatrixFromCounts,
} from 'confmat';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { getBinomialMass } from '../../src/stats/distributions.js';
import { Resampler } from '../../src/stats/resample.js';
import { collectWarnings, expectClose, expectError, IGNORE_WARNINGS } from '../support/expect';
import { readFixture } from '../support/files';
import { createRandom } from '../support/random';
import { createRun, simulatePredictions } from '../support/runs';

const TOLERANCE = 1e-9;

const sumValues = (values) => values.reduce((sum, value) => sum + value, 0);

test('probabilistic metrics, weighted kappas, likelihood ratios, DET and calibration agree with scikit-learn', () => {
  for (const [i, { expected, det, calibration, ...samples }] of readFixture('probabilities').entries()) {
    const run = createRun(samples);
    expectClose(classificationReport(run, { topK: [2], ...IGNORE_WARNINGS }), expected, `case ${i}`, TOLERANCE);
    if (calibration) expectClose(computeCalibrationCurve(run.scores), calibration, `case ${i}`, TOLERANCE);
    if (det)
      expectClose(
        computeDetCurve({ ...run.scores, yScore: samples.yScore.map((row) => row[1] ?? row) }),
        det,
        `case ${i}`,
        TOLERANCE,
      );
  }
});

test('multi-label metrics and matrices agree with scikit-learn, from indicators and from lists', () => {
  for (const [i, { expected, matrices, yScore: rows, ...samples }] of readFixture('multilabel').entries()) {
    const yScore = new Map(rows[0].map((_, label) => [label, rows.map((row) => row[label])]));
    const toLists = (indicators) => indicators.map((row) => row.flatMap((flag, label) => (flag ? label : [])));
    for (const input of [samples, { ...samples, yTrue: toLists(samples.yTrue), yPred: toLists(samples.yPred) }]) {
      expectClose(classificationReport({ ...input, yScore }, IGNORE_WARNINGS), expected, `case ${i}`, TOLERANCE);
      expectClose(
        [...computeMultilabelMatrices(input).values()].map((matrix) => matrix.toArray()),
        matrices,
        `case ${i}`,
        TOLERANCE,
      );
    }
  }
});

test("DeLong's interval and test agree with pROC, and McNemar's test and Wilson's interval with statsmodels", () => {
  for (const [i, { yTrue, weights, confidence, delong, mcnemar, npvInterval, ...scores }] of readFixture(
    'paired',
  ).entries()) {
    const [base, next] = [scores.base, scores.next].map((yScore) =>
      createRun({ yTrue, yScore, yPred: yScore.map((score) => Number(score >= 0.5)), sampleWeight: weights }),
    );
    const options = { confidence, metrics: ['auc'], ...IGNORE_WARNINGS };
    const { auc, aucInterval, z, pValue } = delong;
    expectClose(
      classificationReport(base, options),
      { auc, aucInterval, classes: { 1: { npvInterval } } },
      `case ${i}`,
      TOLERANCE,
    );
    expectClose(
      compareMatrices(base, next, options).tests,
      { paired: true, mcnemar: { pValue: mcnemar }, delong: { z, pValue } },
      `case ${i}`,
      TOLERANCE,
    );
  }
});

test('the threshold curve has the metrics of the matrix at each threshold', () => {
  const rows = fc.array(fc.tuple(fc.nat(1), fc.nat(6))).map((list) => [...list, [0, 2], [1, 3]]);
  const property = fc.property(rows, (samples) => {
    const [yTrue, yScore] = [0, 1].map((column) => samples.map((row) => row[column]));
    const curve = computeThresholdCurve({ yTrue, yScore });
    for (const [i, threshold] of curve.thresholds.entries()) {
      const matrix = confusionMatrix({ yTrue, yPred: yScore.map((score) => Number(score >= threshold)) });
      expectClose(classificationReport(matrix, IGNORE_WARNINGS).classes[1], {
        precision: curve.precision[i],
        recall: curve.recall[i],
        f1: curve.f1[i],
      });
    }
  });
  return fc.assert(property);
});

describe('the resampler', () => {
  test.each([
    [5, 0.3],
    [90, 0.97],
    [2000, 0.2],
    [1e9, 0.4],
  ])('draws binomial variates of %i trials at %f', (trials, probability) => {
    const resampler = new Resampler(1);
    const [mean, variance, drawCount] = [trials * probability, trials * probability * (1 - probability), 40_000];
    const draws = Array.from({ length: drawCount }, () => resampler.drawBinomial(trials, probability));
    const average = (getValue) => draws.reduce((sum, draw) => sum + getValue(draw), 0) / drawCount;
    expect(Math.abs(average((draw) => draw) - mean)).toBeLessThan(4 * Math.sqrt(variance / drawCount));
    expect(average((draw) => (draw - mean) ** 2) / variance).toBeCloseTo(1, 1);
    expect(average((draw) => Number(draw === Math.round(mean)))).toBeCloseTo(
      getBinomialMass(Math.round(mean), trials, probability),
      2,
    );
  });

  test('keeps the total, and leaves empty units empty', () => {
    const property = fc.property(
      fc.array(fc.oneof(fc.constant(1), fc.nat(3), fc.nat(1e6)), { minLength: 1 }),
      fc.nat(),
      (counts, seed) => {
        const drawn = [...new Resampler(seed).createMultinomialSampler(Float64Array.from(counts))()];
        expect(sumValues(drawn)).toBe(sumValues(counts));
        expect(
          drawn.every((count, unit) => Number.isInteger(count) && count >= 0 && (counts[unit] > 0 || count === 0)),
        ).toBe(true);
      },
    );
    return fc.assert(property);
  });
});

describe('95% intervals at 500 samples cover the true value in 92% to 98% of trials', () => {
  const TRIAL_COUNT = 500;
  const expectCoverage = (intervals, truth) => {
    const coverage = intervals.filter(([low, high]) => low <= truth && truth <= high).length / intervals.length;
    expect(coverage).toBeGreaterThanOrEqual(0.92);
    expect(coverage).toBeLessThanOrEqual(0.98);
  };

  test('for macro F1 and MCC', () => {
    const random = createRandom(1);
    const [priors, recalls] = [
      [0.5, 0.3, 0.2],
      [0.9, 0.75, 0.6],
    ];
    const predicted = priors.map((_, k) =>
      sumValues(priors.map((prior, i) => prior * (i === k ? recalls[i] : (1 - recalls[i]) / 2))),
    );
    const sumClasses = (getValue) => sumValues(priors.map(getValue));
    const f1 = sumClasses((prior, k) => (2 * prior * recalls[k]) / (prior + predicted[k])) / 3;
    const mcc =
      sumClasses((prior, k) => prior * (recalls[k] - predicted[k])) /
      Math.sqrt((1 - sumClasses((prior) => prior ** 2)) * (1 - sumClasses((_, k) => predicted[k] ** 2)));
    const reports = Array.from({ length: TRIAL_COUNT }, (_, seed) => {
      const yTrue = Array.from({ length: 500 }, random.uniform).map((draw) => Number(draw > 0.5) + Number(draw > 0.8));
      return classificationReport(confusionMatrix({ yTrue, yPred: simulatePredictions(yTrue, recalls, random) }), {
        confidence: 0.95,
        seed,
        metrics: ['f1', 'mcc'],
      });
    });
    expectCoverage(
      reports.map(({ macro }) => macro.f1Interval),
      f1,
    );
    expectCoverage(
      reports.map(({ mccInterval }) => mccInterval),
      mcc,
    );
  });

  test('for AUC, by DeLong and by the bootstrap', () => {
    const { uniform, normal } = createRandom(2);
    const reports = Array.from({ length: TRIAL_COUNT }, (_, seed) => {
      const yTrue = Array.from({ length: 500 }, () => Number(uniform() < 0.3));
      const scores = yTrue.map((label) => normal() + Math.SQRT2 * label);
      return classificationReport(createRun({ yTrue, yPred: yTrue, yScore: scores.map((score) => [-score, score]) }), {
        confidence: 0.95,
        seed,
        metrics: ['auc'],
      });
    });
    // Unit normals √2 apart have an AUC of Φ(1).
    const auc = 0.8413447460685429;
    expectCoverage(
      reports.map(({ aucInterval }) => aucInterval),
      auc,
    );
    expectCoverage(
      reports.map(({ macro }) => macro.aucInterval),
      auc,
    );
  });
});

describe('a report', () => {
  const matrix = confusionMatrixFromCounts({
    counts: [
      [40, 10],
      [5, 45],
    ],
  });

  test('has the same intervals on every run, and others for another seed', () => {
    const [first, second, third] = [0, undefined, 7].map((seed) =>
      classificationReport(matrix, { confidence: 0.95, seed }),
    );
    expect(second).toEqual(first);
    expect(third.mccInterval).not.toEqual(first.mccInterval);
    expect(first.intervalMethods).toMatchObject({
      accuracy: 'wilson',
      recall: 'wilson',
      f1: 'bootstrap',
      mcc: 'bootstrap',
    });
  });

  test('gives null and a reason for what is undefined', () => {
    const { warnings, onWarning } = collectWarnings();
    const report = classificationReport(
      confusionMatrixFromCounts({
        counts: [
          [2, 0],
          [1, 2],
        ],
      }),
      { confidence: 0.95, onWarning },
    );
    expect([report.classes[1].positiveLikelihoodRatio, report.mccInterval]).toEqual([null, null]);
    expect(report.undefinedReasons).toMatchObject({
      'positiveLikelihoodRatio:1': /false positive/,
      mccInterval: /at least 10 samples/,
    });
    expect(warnings).toEqual([expect.stringContaining('at least 10 samples')]);
  });

  test('counts an invalid prediction as wrong in kappa and MCC, as scikit-learn counts a further class', () => {
    const yTrue = ['a', 'a', 'b', 'b', 'b', 'a'];
    const yPred = ['a', 'x', 'b', 'a', 'x', 'a'];
    const { kappa, mcc, accuracy } = classificationReport(confusionMatrix({ yTrue, yPred }), IGNORE_WARNINGS);
    expectClose(classificationReport(confusionMatrix({ yTrue, yPred, countInvalid: true, ...IGNORE_WARNINGS })), {
      kappa,
      mcc,
      accuracy,
    });
  });

  test('refuses scores of other samples, logits as probabilities, and DeLong on one positive', async () => {
    const run = createRun({ yTrue: [0, 0, 1], yPred: [0, 1, 1], yScore: [-2, 1, 3] });
    await expectError(() => classificationReport(matrix, { scores: run.scores }), /total is 3 in the scores and 100/);
    await expectError(
      () => classificationReport(run.matrix, { scores: { yTrue: [0, 1, 1], yScore: [1, 2, 3] } }),
      /support of 1 is 2/,
    );
    await expectError(() => classificationReport(run, { metrics: ['brier'] }), /needs probabilities/);
    await expectError(
      () => classificationReport(run, { confidence: 0.95, ...IGNORE_WARNINGS }),
      /two positive and two negative/,
    );
    expect(classificationReport(run)).not.toHaveProperty('logLoss');
  });

  test('of groups has their mean and sample standard deviation', () => {
    const { groups, mean, std } = classificationReport(
      {
        first: matrix,
        second: confusionMatrixFromCounts({
          counts: [
            [50, 0],
            [5, 45],
          ],
        }),
      },
      { mean: true },
    );
    expect(groups.map(({ name, report }) => [name, report.accuracy])).toEqual([
      ['first', 0.85],
      ['second', 0.95],
    ]);
    expectClose(
      [mean, std],
      [
        { accuracy: 0.9, classes: { 0: { label: 0, recall: 0.9 } } },
        { accuracy: 0.1 / Math.SQRT2, classes: { 0: { recall: 0.2 / Math.SQRT2 } } },
      ],
    );
  });
});

describe('a comparison', () => {
  const random = createRandom(3);
  const yTrue = Array.from({ length: 300 }, (_, row) => row % 3);
  const yPred = simulatePredictions(yTrue, [0.8, 0.8, 0.8], random);
  const ids = yTrue.map((_, row) => `r${row}`);
  const base = createRun({ yTrue, yPred, ids });
  const compare = (next, options = {}) =>
    compareMatrices(base, next, { confidence: 0.95, ...options, ...IGNORE_WARNINGS });

  test('pairs by id in any order, so that an unchanged model has no uncertainty', () => {
    const { tests, change } = compare(
      createRun({ yTrue: yTrue.toReversed(), yPred: yPred.toReversed(), ids: ids.toReversed() }),
    );
    expect(tests).toEqual({ paired: true, pairedBy: 'id', mcnemar: { pValue: 1, broken: 0, fixed: 0 } });
    expect(change.macro.f1Interval).toEqual([0, 0]);
  });

  test('pairs by row only where the true labels match', () => {
    expect(compare(createRun({ yTrue, yPred })).tests.pairedBy).toBe('row');
    for (const { tests, change, base: report } of [
      compare(createRun({ yTrue: yTrue.toReversed(), yPred: yPred.toReversed() })),
      compare(base, { unpaired: true }),
    ]) {
      expect(tests).toEqual({ paired: false });
      expect(change.accuracyStandardError / Math.sqrt((2 * report.accuracy * (1 - report.accuracy)) / 300)).toBeCloseTo(
        1,
        1,
      );
    }
  });

  test("refuses samples that are not the matrix's", () =>
    expectError(() => compare({ ...base, matrix: confusionMatrix({ yTrue, yPred: yTrue }) }), /is in no cell/));

  test('refuses an id whose true label changed', () =>
    expectError(() => compare(createRun({ yTrue: yTrue.with(4, 0), yPred, ids })), /id "r4" has another true label/));
});

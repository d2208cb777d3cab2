import {
  classificationReport,
  compareMatrices,
  computeCalibrationCurve,
  computeDetCurve,
  computeMultilabelMatrices,
  computeThresholdCurve,
  confusionMatrix,
  confusionMatrixFromCounts,
  rocCurve,
} from 'confmat';
import * as fc from 'fast-check';
import { test } from 'vitest';
import { adjustByHolm } from '../../src/stats/p-values.js';
import { expectClose, IGNORE_WARNINGS } from '../support/expect';
import { readFixture } from '../support/files';
import { createRun } from '../support/runs';
import { createSubjects } from './subjects';

const TOLERANCE = 1e-9;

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

test("DeLong's variance and test agree with pROC, and McNemar's test and Wilson's interval with statsmodels", () => {
  for (const [i, { yTrue, weights, confidence, delong, mcnemar, npvInterval, ...scores }] of readFixture(
    'paired',
  ).entries()) {
    const expectMatch = (actual, expected) => expectClose(actual, expected, `case ${i}`, TOLERANCE);
    const [base, next] = [scores.base, scores.next].map((yScore) =>
      createRun({ yTrue, yScore, yPred: yScore.map((score) => Number(score >= 0.5)), sampleWeight: weights }),
    );
    const options = { confidence, metrics: ['auc'], ...IGNORE_WARNINGS };
    const { auc, aucInterval, z, pValue, changeInterval, independentZ } = delong;
    expectMatch(classificationReport(base, options), { auc, aucInterval, classes: { 1: { npvInterval } } });
    expectMatch(compareMatrices(base, next, options), {
      tests: { paired: true, mcnemar: { pValue: mcnemar }, delong: { z, pValue } },
      change: { aucInterval: changeInterval },
    });
    expectMatch(compareMatrices(base, next, { ...options, unpaired: true }).tests.delong.z, independentZ);
    expectMatch(rocCurve(base.scores, { best: 'specificity=0.5' }).best.recall, delong.sensitivityAtSpecificity);
    expectMatch(1 - rocCurve(base.scores, { best: 'sensitivity=0.75' }).best.fpr, delong.specificityAtSensitivity);
  }
});

test('calibration slope, intercept and quantile bins agree with statsmodels and scikit-learn', () => {
  for (const [i, { yTrue, yScore, subjects, expected, clustered, curve }] of readFixture('calibration').entries()) {
    const options = { confidence: 0.95, bins: 4, binning: 'quantile' };
    const report = classificationReport({ yTrue, yScore }, options);
    expectClose(report.calibrationSlope, expected.calibrationSlope, `case ${i}`, TOLERANCE);
    // The information matrix is that of the last iterate, and Student's quantile is a series.
    expectClose(report, expected, `case ${i}`, 1e-5);
    const clusteredReport = classificationReport({ yTrue, yScore, subjects: createSubjects(subjects) }, options);
    expectClose(clusteredReport, clustered, `case ${i}`, 2e-4);
    expectClose(computeCalibrationCurve({ yTrue, yScore }, options), curve, `case ${i}`, TOLERANCE);
  }
});

test("intervals of F1, likelihood ratios and changes, and Holm's correction, agree with statsmodels", () => {
  for (const [i, expected] of readFixture('count-intervals').entries()) {
    const [base, next] = [expected.base, expected.next].map((counts) => confusionMatrixFromCounts({ counts }));
    const options = { confidence: 0.95, metrics: ['recall', 'lr+', 'lr-'], ...IGNORE_WARNINGS };
    const [, positive] = classificationReport(base, options).classes;
    expectClose(positive.f1Interval, expected.f1Interval, `case ${i}`, TOLERANCE);
    expectClose(positive, expected.ratios, `case ${i}`, 1e-7);
    const { change } = compareMatrices(base, next, options).classes.find(({ label }) => label === 1);
    expectClose(change.recallInterval, expected.recallChangeInterval, `case ${i}`, TOLERANCE);
    // Four standard errors of 2,000 permutations, and their resolution.
    const monteCarloError = 4 * Math.sqrt((expected.fisher * (1 - expected.fisher)) / 2000) + 1e-3;
    expectClose(change.recallPValue, expected.fisher, `case ${i}`, monteCarloError);
    expectClose(adjustByHolm(expected.pValues), expected.holm, `case ${i}`);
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

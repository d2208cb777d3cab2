import {
  checkMinimums,
  classificationReport,
  computeCalibrationCurve,
  confusionMatrix,
  confusionMatrixFromCounts,
  evaluateReportGates,
} from 'confmat';
import { describe, expect, test } from 'vitest';
import { collectWarnings, expectClose, expectError, IGNORE_WARNINGS } from '../../support/expect';
import { createRun } from '../../support/runs';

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
      f1: 'wilson',
      'macro.f1': 'bootstrap',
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
      'positiveLikelihoodRatio:1': expect.stringMatching(/false positive/),
      mccInterval: expect.stringMatching(/at least 10 samples/),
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

  test('refuses scores of other samples, and logits as probabilities', async () => {
    const run = createRun({ yTrue: [0, 0, 1], yPred: [0, 1, 1], yScore: [-2, 1, 3] });
    await expectError(() => classificationReport(matrix, { scores: run.scores }), /total is 3 in the scores and 100/);
    await expectError(
      () => classificationReport(run.matrix, { scores: { yTrue: [0, 1, 1], yScore: [1, 2, 3] } }),
      /support of 1 is 2/,
    );
    await expectError(() => classificationReport(run, { metrics: ['brier'] }), /needs probabilities/);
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

describe('the input of a report', () => {
  const yTrue = [0, 0, 1, 1, 1];
  const yScore = [0.1, 0.6, 0.4, 0.7, 0.9];

  test('may be plain predictions, with scores and class rules', () => {
    const yPred = [0, 1, 0, 1, null];
    const matrix = confusionMatrix({ yTrue, yPred, countInvalid: true, ...IGNORE_WARNINGS });
    const report = classificationReport({ yTrue, yPred, yScore, countInvalid: true, ...IGNORE_WARNINGS });
    expect(report).toEqual(classificationReport(matrix, { scores: { yTrue, yScore } }));
    expectClose(report, { accuracy: 0.4, invalidRate: 0.2, auc: 5 / 6 });
  });

  test('may be scores alone, and a gate on accuracy then asks for a threshold', async () => {
    const run = { scores: { yTrue, yScore } };
    const report = classificationReport(run);
    expectClose(report, { auc: 5 / 6, total: 5, positive: 1, classes: [{ support: 2 }, { support: 3 }] });
    expect(report).not.toHaveProperty('accuracy');
    expect(computeCalibrationCurve(new Map([['a', run]])).get('a').ece).toBe(report.ece);
    await expectError(() => checkMinimums(report, { accuracy: 0.5 }), /set `threshold`/);
    await expectError(() => classificationReport(run, { metrics: ['f1'] }), /set `threshold`/);
  });

  test('may be groups that are named like the fields of a run', () => {
    const matrix = confusionMatrix({ yTrue, yPred: yTrue });
    expect(classificationReport({ matrix, scores: matrix }).groups).toHaveLength(2);
  });

  test('must not be lists of tags', () => {
    const tags = [['B-PER', 'I-PER', 'O'], ['O']];
    return expectError(() => classificationReport({ yTrue: tags, yPred: tags }), /`task` set to spans/);
  });

  test('must have probabilities if it has bins', () =>
    expectError(() => classificationReport({ yTrue, yPred: yTrue }, { bins: 5 }), /`bins` is for ECE/));
});

test('background is in no class list or average, and leaves out the metrics of true negatives', async () => {
  const counts = [
    [8, 1, 1],
    [0, 3, 2],
    [4, 0, 0],
  ];
  const matrix = confusionMatrixFromCounts({ counts, labels: ['a', 'b', 'background'], background: 'background' });
  const report = classificationReport(matrix, { confidence: 0.95 });
  expectClose(report, {
    total: 15,
    classes: [
      { label: 'a', tp: 8, fp: 4, fn: 2 },
      { label: 'b', tp: 3, fp: 1, fn: 2 },
    ],
    macro: { recall: 0.7 },
    micro: { precision: 11 / 16, recall: 11 / 15 },
  });
  expect(JSON.stringify(report)).not.toMatch(/"(tn|accuracy|specificity|npv|mcc|kappa|invalidRate)/);
  await expectError(() => checkMinimums(report, { accuracy: 0.5 }), /no true negatives/);
});

test('a weighted kappa of text labels needs their order', async () => {
  const yTrue = ['low', 'low', 'medium', 'high', 'high'];
  const yPred = ['low', 'medium', 'high', 'high', 'medium'];
  const labels = ['low', 'medium', 'high'];
  expect(classificationReport({ yTrue, yPred })).not.toHaveProperty('quadraticKappa');
  await expectError(() => classificationReport({ yTrue, yPred }, { metrics: ['quadraticKappa'] }), /`labels`/);
  // Observed squared distance 3, expected 35 / 5.
  expectClose(classificationReport({ yTrue, yPred, labels }).quadraticKappa, 1 - 3 / 7);
});

test('a gate applies to each model overall as well as to its groups', () => {
  const [good, bad] = [
    [0, 1],
    [1, 0],
  ].map((yPred) => classificationReport({ yTrue: [0, 1], yPred }));
  const report = {
    groups: [{ name: 'a/x', report: good }],
    models: [
      { name: 'a', overall: good },
      { name: 'b', overall: bad },
    ],
  };
  const gates = evaluateReportGates(report, { min: { accuracy: 0.5 } });
  expect(gates.map(({ group, status }) => [group, status])).toEqual([
    ['a', 'passed'],
    ['b', 'failed'],
    ['a/x', 'passed'],
  ]);
});

import { checkDrops, compareMatrices, confusionMatrixFromCounts, evaluateComparisonGates } from 'confmat';
import { expect, test } from 'vitest';
import { expectError, IGNORE_WARNINGS } from '../../support/expect';

const OPTIONS = { confidence: 0.95, paired: true, ...IGNORE_WARNINGS };

function createPredictions(rowCount, getTrue, getPredicted) {
  const yTrue = Array.from({ length: rowCount }, (_, row) => getTrue(row));
  return { yTrue, yPred: yTrue.map((label, row) => getPredicted(row, label)) };
}

function createCyclicRun(rowCount, classCount, isWrong) {
  return createPredictions(
    rowCount,
    (row) => row % classCount,
    (row, label) => (label + Number(isWrong(row))) % classCount,
  );
}

const evaluateGates = (base, next, maxDrop, options = {}) =>
  evaluateComparisonGates(compareMatrices(base, next, { ...OPTIONS, ...options }), { maxDrop });

test('a fall in specificity on 10,000 negatives fails', () => {
  const [base, next] = [10, 1200].map((count) =>
    createPredictions(
      10_010,
      (row) => Number(row < 10),
      (row) => Number(row < 10 + count),
    ),
  );
  const [gate] = evaluateGates(base, next, { 'specificity:1': 0.01 });
  expect(gate).toMatchObject({ status: 'failed', passed: false, correction: 'none', base: 0.999, next: 0.88 });
  expect(gate.interval[0]).toBeLessThan(0.119);
  expect(gate.interval[1]).toBeGreaterThan(0.119);
});

test('a rare class that gains 190 false positives fails, in independent runs', () => {
  const getTrue = (row) => (row < 6 ? 0 : 1 + (row % 19));
  const [base, next] = [0, 196].map((count) =>
    createPredictions(20_000, getTrue, (row, label) => (row < count ? 0 : label)),
  );
  const gates = evaluateGates(base, next, { f1: 0.02 }, { paired: false, unpaired: true });
  expect(gates.filter(({ passed }) => !passed)).toMatchObject([{ label: 0, correction: 'max-t', testCount: 20 }]);
});

test("a gate on accuracy has McNemar's p-value, and is inconclusive where that is not significant", () => {
  const [base, next] = [0, 4].map((count) => createCyclicRun(50, 2, (row) => row < count));
  expect(evaluateGates(base, next, { accuracy: 0.02 })).toMatchObject([
    {
      status: 'inconclusive',
      passed: true,
      pValue: expect.closeTo(0.125, 12),
      message: expect.stringMatching(/not significant \(p = 0.125\)/),
    },
  ]);
  expect(evaluateGates(base, next, { accuracy: 0.02 }, { confidence: undefined })).toMatchObject([
    { status: 'failed' },
  ]);
  expect(evaluateGates(base, next, { accuracy: 0.1 })).toMatchObject([{ status: 'passed' }]);
});

test('a further gate or metric changes no other gate', () => {
  const base = createCyclicRun(600, 30, (row) => row >= 580);
  const next = createCyclicRun(600, 30, (row) => row < 43);
  const alone = evaluateGates(base, next, { 'macro.f1': 0.02 }, { metrics: ['macro.f1'] });
  expect(alone).toMatchObject([{ status: 'failed' }]);
  expect(evaluateGates(base, next, { 'macro.f1': 0.02, recall: 0.02 })[0]).toEqual(alone[0]);
});

test('a gate is corrected over its groups, and works on a comparison parsed from JSON', () => {
  const unchanged = createCyclicRun(50, 2, () => false);
  const changed = createCyclicRun(50, 2, (row) => row < 6);
  const comparison = compareMatrices({ a: unchanged, b: unchanged }, { a: changed, b: unchanged }, OPTIONS);
  const gates = evaluateComparisonGates(JSON.parse(JSON.stringify(comparison)), {
    maxDrop: { accuracy: 0.02, 'accuracy@a': 0.02 },
  });
  expect(gates).toMatchObject([
    { group: 'a', status: 'inconclusive', correction: 'bonferroni', testCount: 2, pValue: expect.closeTo(2 / 32, 12) },
    { group: 'b', status: 'passed' },
    { group: 'a', status: 'failed', correction: 'none', pValue: expect.closeTo(1 / 32, 12) },
  ]);
});

test('a large drop in one of 100 groups is significant after the correction', () => {
  const [good, bad] = [1, 30].map((errorCount) =>
    confusionMatrixFromCounts({
      counts: [
        [60 - errorCount, errorCount],
        [0, 60],
      ],
    }),
  );
  const createGroups = (first) => new Map(Array.from({ length: 100 }, (_, i) => [i, i === 0 ? first : good]));
  const comparison = compareMatrices(createGroups(good), createGroups(bad), { confidence: 0.99, metrics: ['recall'] });
  expect(checkDrops(comparison, { recall: 0.02 })).toMatchObject([
    { group: '0', label: 0, correction: 'max-t+bonferroni' },
  ]);
});

test('one wrong sample of a rare class is inconclusive', () => {
  const yTrue = [...Array(50).fill('common'), 'rare'];
  const gates = evaluateGates(
    { yTrue, yPred: yTrue },
    { yTrue, yPred: yTrue.with(50, 'common') },
    { 'recall:rare': 0.02 },
  );
  expect(gates).toMatchObject([{ status: 'inconclusive', value: 1, pValue: 1 }]);
});

test('a class that lost samples fails a gated comparison of equal totals, unless it is unpaired', () => {
  const base = { yTrue: [...'abcc'], yPred: [...'abab'] };
  const next = { yTrue: [...'abab'], yPred: [...'abab'] };
  const findFailures = (options) =>
    checkDrops(compareMatrices(base, next, { ...options, ...IGNORE_WARNINGS }), { accuracy: 0.01 });
  expect(findFailures({})).toMatchObject([{ kind: 'lostSamples', value: 2 }]);
  expect(findFailures({ unpaired: true })).toEqual([]);
});

test('a drop in calibration slope is refused, since the metric has no direction', () => {
  const run = { yTrue: [0, 1, 0, 1], yScore: [0.2, 0.4, 0.6, 0.8] };
  return expectError(() => evaluateGates(run, run, { calibrationSlope: 0.1 }), /best at one value/);
});

test.each([{}, { paired: false, unpaired: true }])(
  'the precision of a class that is no longer predicted fails, with %j',
  (options) => {
    const [base, next] = [2, 0].map((lastPrediction) =>
      createPredictions(
        300,
        (row) => row % 3,
        (_, label) => (label === 2 ? lastPrediction : label),
      ),
    );
    const gates = evaluateGates(base, next, { precision: 0.02 }, options);
    expect(Object.fromEntries(gates.map(({ label, status }) => [label, status]))).toEqual({
      0: 'failed',
      1: 'passed',
      2: 'failed',
    });
  },
);

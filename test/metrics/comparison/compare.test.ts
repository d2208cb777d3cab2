import { classificationReport, compareMatrices, confusionMatrix } from 'confmat';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { expectClose, expectError, IGNORE_WARNINGS } from '../../support/expect';
import { createRandom } from '../../support/random';
import { createRun, simulatePredictions } from '../../support/runs';
import { createSubjects } from '../subjects';

const OPTIONS = { confidence: 0.95, ...IGNORE_WARNINGS };
const random = createRandom(3);
const yTrue = Array.from({ length: 300 }, (_, row) => row % 3);
const yPred = simulatePredictions(yTrue, [0.8, 0.8, 0.8], random);
const ids = yTrue.map((_, row) => `r${row}`);
const base = createRun({ yTrue, yPred, ids });
const compare = (next, options = {}) => compareMatrices(base, next, { ...OPTIONS, ...options });
const breakRows = (count) => yTrue.map((label, row) => (row < count ? (label + 1) % 3 : label));

describe('pairing', () => {
  test('by id does not depend on the order of either run', () => {
    const next = { yTrue, yPred: simulatePredictions(yTrue, [0.7, 0.8, 0.9], random), ids };
    const reverse = (run) => Object.fromEntries(Object.entries(run).map(([key, values]) => [key, values.toReversed()]));
    const comparison = compare(next);
    expect(comparison.tests.pairedBy).toBe('id');
    expect(compare(reverse(next))).toEqual(comparison);
    expect(compareMatrices(reverse({ yTrue, yPred, ids }), next, OPTIONS)).toEqual(comparison);
  });

  test('gives an unchanged model a p-value of 1 and a narrow interval', () => {
    const { tests, change } = compare(base);
    expect(tests.mcnemar).toEqual({ pValue: 1, broken: 0, fixed: 0 });
    expect(change.macro.f1PValue).toBe(1);
    for (const [low, high] of [change.accuracyInterval, change.macro.f1Interval]) {
      expect([low < 0, high > 0]).toEqual([true, true]);
      expect(high - low).toBeLessThan(0.03);
    }
  });

  test('is by row only where the true labels match, and says why not', () => {
    expect(compare({ yTrue, yPred }).tests.pairedBy).toBe('row');
    for (const [unpairedReason, { tests, change, base: report }] of Object.entries({
      differentRows: compare({ yTrue: yTrue.toReversed(), yPred: yPred.toReversed() }),
      stated: compare(base, { unpaired: true }),
      noSamples: compare(base.matrix),
    })) {
      expect(tests).toEqual({ paired: false, unpairedReason });
      const expectedError = Math.sqrt((2 * report.accuracy * (1 - report.accuracy)) / 300);
      expect(change.accuracyStandardError / expectedError).toBeCloseTo(1, 1);
    }
  });

  test('of rows that are sorted by class must be stated', () => {
    const sorted = { yTrue: yTrue.toSorted(), yPred };
    expect(compareMatrices(sorted, sorted, OPTIONS).tests.unpairedReason).toBe('sortedByClass');
    expect(compareMatrices(sorted, sorted, { ...OPTIONS, paired: true }).tests.pairedBy).toBe('row');
  });

  test('leaves out and counts the ids that only the new run has, with their classes', () => {
    const next = { yTrue, yPred: breakRows(30), ids };
    const extended = { yTrue: [7, ...yTrue], yPred: [0, ...next.yPred], ids: ['added', ...ids] };
    expect(compare(extended)).toEqual({ ...compare(next), addedSamples: 1 });
  });

  test('of label sets leaves out added ids too', () => {
    const toSets = (labels) => labels.map((label) => [`l${label}`]);
    const [first, next] = [yPred, breakRows(30)].map((labels) => ({
      yTrue: toSets(yTrue),
      yPred: toSets(labels),
      ids,
    }));
    const extended = { yTrue: [...next.yTrue, ['new']], yPred: [...next.yPred, []], ids: [...ids, 'added'] };
    const expected = compareMatrices(first, next, OPTIONS);
    expect(expected.tests.mcnemar).toEqual(compare({ yTrue, yPred: breakRows(30), ids }).tests.mcnemar);
    expectClose(compareMatrices(first, extended, OPTIONS), { ...expected, addedSamples: 1 });
  });

  test.each([
    [
      'samples that are not of the matrix',
      { ...base, matrix: confusionMatrix({ yTrue, yPred: yTrue }) },
      {},
      /is in no cell/,
    ],
    ['an id whose true label changed', { yTrue: yTrue.with(4, 0), yPred, ids }, {}, /id "r4" has another true label/],
    ['paired with other rows', { yTrue: yTrue.with(4, 0), yPred }, { paired: true }, /sample 5 has another true label/],
    ['paired with counts', base.matrix, { paired: true }, /needs the rows/],
    ['paired with unpaired', base, { paired: true, unpaired: true }, /contradict/],
  ])('refuses %s', (_, next, options, pattern) => expectError(() => compare(next, options), pattern));
});

test('with subjects, the test swaps whole subjects', () => {
  const subjects = createSubjects(yTrue.map((_, row) => Math.floor(row / 10)));
  const [first, next] = [0, 30].map((count) => ({ yTrue, yPred: breakRows(count) }));
  expect(compareMatrices(first, next, OPTIONS).change.accuracyPValue).toBeLessThan(1e-8);
  // Three subjects changed, so 2 of the 8 assignments are as extreme.
  const { change, tests } = compareMatrices({ ...first, subjects }, { ...next, subjects }, OPTIONS);
  expect(change.accuracyPValue).toBeCloseTo(0.25, 1);
  expect(tests).toEqual({ paired: true, pairedBy: 'row' });
});

test('the change in AUC does not depend on the scale of the scores', () => {
  const labels = yTrue.map((label) => Number(label === 0));
  const [first, second] = [2, 1].map((shift) => labels.map((label) => random.normal() + shift * label));
  const compareScores = (yScore) =>
    compareMatrices({ yTrue: labels, yScore: first }, { yTrue: labels, yScore }, OPTIONS);
  const { change, tests } = compareScores(second);
  expect(change.aucPValue).toBe(tests.delong.pValue);
  expect(change.averagePrecisionPValue).toBeLessThan(0.01);
  expectClose(compareScores(second.map((score) => 100 * score - 7)).change, change);
});

test("a report of three models tests each against the first, with Holm's correction", () => {
  const models = Object.fromEntries([0, 4, 7].map((count) => [`m${count}`, { yTrue, yPred: breakRows(count) }]));
  // McNemar's p-values are 2 / 2⁴ and 2 / 2⁷.
  expectClose(classificationReport(models, { ...OPTIONS, metrics: ['accuracy'] }).modelTests, {
    reference: 'm0',
    correction: 'holm',
    tests: [
      { model: 'm4', metric: 'accuracy', change: -4 / 300, pValue: 1 / 8, adjustedPValue: 1 / 8, pairedBy: 'row' },
      { model: 'm7', metric: 'accuracy', change: -7 / 300, pValue: 1 / 64, adjustedPValue: 1 / 32 },
    ],
  });
  expect(classificationReport(models, { ...OPTIONS, mean: true })).not.toHaveProperty('modelTests');
});

test('in random comparisons, each interval contains its change and each p-value is a probability', () => {
  const row = fc.record({ actual: fc.nat(2), base: fc.nat(4), next: fc.nat(4), subject: fc.nat(14) });
  const rows = fc.array(row, { minLength: 1, maxLength: 50, size: 'max' });
  const property = fc.property(rows, fc.boolean(), fc.boolean(), (samples, unpaired, hasSubjects) => {
    const subjects = hasSubjects ? createSubjects(samples.map(({ subject }) => subject)) : undefined;
    const [first, second] = ['base', 'next'].map((side) => ({
      yTrue: samples.map(({ actual }) => actual),
      yPred: samples.map((sample) => (sample[side] > 2 ? sample.actual : sample[side])),
      yScore: samples.map((sample) => [sample[side] / 8, 0.25, 0.75 - sample[side] / 8]),
      subjects,
    }));
    const { change, classes } = compareMatrices(first, second, { ...OPTIONS, unpaired });
    for (const values of [change, change.macro, change.micro, ...classes.map((entry) => entry.change ?? {})]) {
      for (const [key, value] of Object.entries(values).filter(([, entry]) => entry !== null)) {
        const estimate = values[key.replace('Interval', '')];
        if (key.endsWith('PValue')) expect(value > 0 && value <= 1, `${key} is ${value}`).toBe(true);
        if (key.endsWith('Interval'))
          expect(value[0] <= estimate && estimate <= value[1], `${key} is ${value}`).toBe(true);
      }
    }
  });
  return fc.assert(property, { numRuns: 30 });
});

import {
  checkDrops,
  checkMinimums,
  classificationReport,
  compareMatrices,
  confusionMatrix,
  confusionMatrixFromCounts,
  formatReport,
  precisionRecallCurve,
  rocCurve,
} from 'confmat';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createNumberFormat } from '../../../src/core/number-format.js';
import { sortScores } from '../../../src/metrics/curves/sort-scores.js';
import { collectWarnings, expectError, IGNORE_WARNINGS } from '../../support/expect';
import { readFixture } from '../../support/files';

const createMatrix = (counts, labels = ['cat', 'dog']) => confusionMatrixFromCounts({ counts, labels });
const pets = createMatrix([
  [8, 2],
  [1, 9],
]);

test('numbers are written as Python writes them', () => {
  for (const [value, spec, text] of readFixture('formats'))
    expect(createNumberFormat(spec)(value), `${value} as ${spec}`).toBe(text);
});

describe('a report', () => {
  test('has specificity and the most confused pairs', () => {
    const { classes, mostConfused } = classificationReport(pets);
    expect(classes.map((entry) => entry.specificity)).toEqual([0.9, 0.8]);
    expect(mostConfused).toEqual([
      { true: 'cat', predicted: 'dog', count: 2, rate: 0.2 },
      { true: 'dog', predicted: 'cat', count: 1, rate: 0.1 },
    ]);
  });

  test('counts a left-out row against precision', () => {
    const matrix = confusionMatrix({
      yTrue: ['a', 'b', 'c'],
      yPred: ['a', 'a', 'a'],
      labels: ['a', 'b'],
      ...IGNORE_WARNINGS,
    });
    expect(classificationReport(matrix, IGNORE_WARNINGS).classes[0].precision).toBe(1 / 3);
  });

  test('warns of a class that never occurs', () => {
    const { warnings, onWarning } = collectWarnings();
    const matrix = confusionMatrix({ yTrue: ['a', 'b'], yPred: ['a', 'b'], labels: ['a', 'b', 'c'] });
    expect(classificationReport(matrix, { onWarning }).macro.f1).toBe(2 / 3);
    expect(warnings).toEqual([expect.stringContaining('"c"')]);
  });

  test('refuses intervals for fractional weights, even if they add up to integers', () => {
    const matrix = confusionMatrix({ yTrue: [1, 1], yPred: [1, 1], sampleWeight: [0.5, 0.5] });
    return expectError(() => classificationReport(matrix, { confidence: 0.95 }), /integer counts/);
  });
});

describe('gates', () => {
  const listFailures = (gates, report = classificationReport(pets)) =>
    checkMinimums(report, gates).map(({ message }) => message);

  test('report the failing metric, and pass a metric at its limit', () => {
    expect(listFailures({ accuracy: 0.85, 'macro.f1': 0.8, 'recall:dog': 0.9 })).toEqual([]);
    expect(listFailures({ recall: 0.85 })).toEqual(['recall of "cat" is 0.8000, below the minimum of 0.85']);
  });

  test.each([{ acuracy: 0.1 }, { 'recall:cow': 0.1 }, { auc: 0.1 }, { f2: 0.1 }, { accuracy: 90 }, { constructor: 0 }])(
    'refuse %j',
    (gates) => expectError(() => listFailures(gates), /./, 'INVALID_OPTION'),
  );

  test('take classes named like metrics or like properties for classes', () => {
    const report = classificationReport(
      createMatrix(
        [
          [1, 1, 0],
          [0, 1, 0],
          [0, 0, 1],
        ],
        ['accuracy', '__proto__', 'constructor'],
      ),
    );
    expect(listFailures({ 'recall:accuracy': 0.6, 'recall:__proto__': 1, accuracy: 0.75 }, report)).toEqual([
      expect.stringContaining('of "accuracy" is 0.5'),
    ]);
  });

  test('fail on an undefined AUC', () => {
    const { warnings, onWarning } = collectWarnings();
    const scores = { yTrue: [1, 1], yScore: [0.2, 0.9] };
    expect(rocCurve({ ...scores, onWarning }).auc).toBeNaN();
    expect(warnings).toEqual([expect.stringContaining('AUC is undefined')]);
    const report = classificationReport(confusionMatrix({ yTrue: [1, 1], yPred: [1, 1] }), {
      scores,
      ...IGNORE_WARNINGS,
    });
    expect(JSON.parse(JSON.stringify(report)).auc).toBeNull();
    expect(listFailures({ auc: 0 }, report)).toEqual([expect.stringContaining('undefined')]);
  });

  test('fail on an undefined metric that JSON has turned into null', () => {
    const one = confusionMatrix({ yTrue: [0, 0], yPred: [0, 0] });
    const [report, comparison] = JSON.parse(JSON.stringify([classificationReport(one), compareMatrices(one, one)]));
    expect(listFailures({ kappa: 0 }, report)).toEqual([expect.stringContaining('undefined')]);
    expect(checkDrops(comparison, { kappa: 0.1 })).toEqual(checkDrops(compareMatrices(one, one), { kappa: 0.1 }));
    expect(formatReport(report)).toBe(formatReport(classificationReport(one)));
  });

  test('name the call that produces their argument', async () => {
    await expectError(() => checkMinimums(pets, { accuracy: 0.9 }), /classificationReport/);
    await expectError(() => checkDrops(classificationReport(pets), { accuracy: 0.1 }), /compareMatrices/);
    await expectError(() => classificationReport(Promise.resolve(pets)), /Promise that was not awaited/);
  });

  test('on drops match classes by label, and count a lost class as a drop', () => {
    const { warnings, onWarning } = collectWarnings();
    const comparison = compareMatrices(
      createMatrix(
        [
          [8, 2, 0],
          [1, 9, 0],
          [0, 0, 5],
        ],
        ['cat', 'dog', 'fox'],
      ),
      createMatrix(
        [
          [7, 3],
          [0, 10],
        ],
        ['dog', 'cat'],
      ),
      { onWarning },
    );
    expect(warnings).toEqual([expect.stringMatching(/"fox" has a support of 5 in the base and 0 in the new/)]);
    expect(comparison.classes.map(({ label }) => label)).toEqual(['fox', 'dog', 'cat']);
    expect(checkDrops(comparison, { recall: 0.19 }).map(({ label }) => label)).toEqual([undefined, 'fox', 'dog']);
    expect(checkDrops(comparison, { 'recall:dog': 0.2 }).map(({ gate }) => gate)).toEqual(['lostSamples']);
  });
});

describe('curves', () => {
  test.each([[[0, 1]], [[-1, 1]], [[false, true]]])('know the positive class of %j', (yTrue) => {
    expect(rocCurve({ yTrue, yScore: [0.1, 0.9] }).auc).toBe(1);
  });

  test('refuse labels that are the column numbers in another order, and a positive class beside rows', async () => {
    const samples = {
      yTrue: [0, 1],
      yScore: [
        [0.9, 0.1],
        [0.2, 0.8],
      ],
    };
    expect(rocCurve({ ...samples, labels: [0, 1] }).macro.auc).toBe(1);
    await expectError(() => rocCurve({ ...samples, labels: [1, 0] }), /reorder the classes or rename the columns/);
    await expectError(() => rocCurve({ ...samples, positive: 1 }), /column alone/);
  });

  test('need any other positive class named, and finite scores', async () => {
    await expectError(() => rocCurve({ yTrue: [1, 2], yScore: [0.1, 0.9] }), /`positive`/);
    expect(rocCurve({ yTrue: [1, 2], yScore: [0.1, 0.9], positive: 1 }).auc).toBe(0);
    await expectError(
      () => rocCurve({ yTrue: [0, 1], yScore: Float64Array.of(0.1, Number.NaN) }),
      /yScore\[1\] is NaN/,
    );
  });

  test('select the threshold of an exhaustive search', () => {
    const rows = fc.array(fc.tuple(fc.nat(1), fc.nat(8))).map((entry) => [...entry, [0, 4], [1, 5]]);
    return fc.assert(
      fc.property(rows, (samples) => {
        const input = { yTrue: samples.map((row) => row[0]), yScore: samples.map((row) => row[1]) };
        const countAt = (threshold) =>
          confusionMatrix({ yTrue: input.yTrue, yPred: input.yScore.map((score) => +(score >= threshold)) });
        const positives = input.yScore.map(
          (threshold) => classificationReport(countAt(threshold), { beta: 2, ...IGNORE_WARNINGS }).classes[1],
        );
        const { best } = precisionRecallCurve({ ...input, best: 'f2' });
        expect(best.value).toBeCloseTo(Math.max(...positives.map(({ fBeta }) => fBeta)), 12);
        expect(best.matrix.toArray()).toEqual(countAt(best.threshold).toArray());
        expect(rocCurve(input).best.value).toBeCloseTo(
          Math.max(...positives.map((entry) => entry.recall + entry.specificity - 1)),
          12,
        );
      }),
    );
  });

  test('sort scores as the built-in stable sort does', () => {
    const close = fc
      .tuple(fc.constantFrom(1, -1, 1e-300), fc.nat(2 ** 33))
      .map(([base, steps]) => base * (1 + steps * 2 ** -52));
    const score = fc
      .oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.nat(2), close)
      .map((entry) => entry + 0);
    return fc.assert(
      fc.property(fc.array(score, { minLength: 1, maxLength: 1500, size: 'max' }), (scores) => {
        const expected = [...scores.keys()].sort((a, b) => Math.sign(scores[b] - scores[a]));
        const flags = Uint8Array.from(scores, (_, i) => +(i % 3 === 0));
        const { values, order } = sortScores(Float64Array.from(scores), flags);
        expect([[...order], [...values]]).toEqual([
          expected.map((i) => 2 * i + flags[i]),
          expected.map((i) => scores[i]),
        ]);
      }),
    );
  });

  test.each([
    ['spread evenly', (i) => Math.sin(i)],
    ['crowded below 1', (i) => 1 - 2 ** -(i % 53) * Math.abs(Math.sin(i))],
    ['too small to have an exponent', (i) => ((i * 7919) % 1000) * Number.MIN_VALUE],
  ])('sort many scores that are %s', (_, getScore) => {
    const scores = Float64Array.from({ length: 100_001 }, (_, i) => getScore(i)).subarray(1);
    const expected = [...scores.keys()].sort((a, b) => Math.sign(scores[b] - scores[a]));
    const { order } = sortScores(scores, new Uint8Array(scores.length));
    expect(order.findIndex((entry, i) => entry !== 2 * expected[i])).toBe(-1);
  });
});

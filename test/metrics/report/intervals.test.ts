import { classificationReport, confusionMatrixFromCounts } from 'confmat';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectClose, IGNORE_WARNINGS } from '../../support/expect';
import { createRandom } from '../../support/random';
import { createSubjects } from '../subjects';

const OPTIONS = { confidence: 0.95, ...IGNORE_WARNINGS };
const createRange = (length) => Array.from({ length }, (_, index) => index);
const getWidth = ([low, high]) => high - low;

/** Each metric that has an interval, with its key in `undefinedReasons`. */
function listIntervals(report) {
  const scopes = [
    ['', '', report],
    ...['macro', 'micro', 'weighted', 'samples'].map((average) => [`${average}.`, '', report[average] ?? {}]),
    ...report.classes.map((values) => ['', `:${values.label}`, values]),
  ];
  return scopes.flatMap(([prefix, suffix, values]) =>
    Object.keys(values)
      .filter((key) => key.endsWith('Interval'))
      .map((key) => ({ key: prefix + key + suffix, interval: values[key], value: values[key.slice(0, -8)] })),
  );
}

const ROWS = fc.array(
  fc.record({
    actual: fc.nat(2),
    isWrong: fc.nat(5),
    score: fc.integer({ min: 0, max: 8 }),
    subject: fc.nat(19),
    weight: fc.integer({ min: 1, max: 3 }),
  }),
  { minLength: 1, maxLength: 60, size: 'max' },
);
const KINDS = fc.constantFrom('binary', 'multiclass', 'multilabel');

function createInput(rows, kind, hasSubjects) {
  const classCount = kind === 'binary' ? 2 : 3;
  const yTrue = rows.map(({ actual }) => actual % classCount);
  const yPred = rows.map(({ actual, isWrong }) => (actual + Number(isWrong === 5)) % classCount);
  const shared = {
    sampleWeight: rows.map(({ weight }) => weight),
    subjects: hasSubjects ? createSubjects(rows.map(({ subject }) => subject)) : undefined,
  };
  if (kind === 'multilabel') {
    const toSets = (labels) => labels.map((label, row) => [`l${label}`, ...(rows[row].score > 5 ? ['extra'] : [])]);
    return { ...shared, yTrue: toSets(yTrue), yPred: toSets(yPred) };
  }
  const yScore = rows.map(({ score }) => (kind === 'binary' ? score / 8 : [score / 16, 0.25, 0.75 - score / 16]));
  return { ...shared, yTrue, yPred, yScore, labels: createRange(classCount) };
}

test('every interval has a width and contains its estimate, or is null with a reason', () =>
  fc.assert(
    fc.property(ROWS, KINDS, fc.boolean(), (rows, kind, hasSubjects) => {
      const report = classificationReport(createInput(rows, kind, hasSubjects), { ...OPTIONS, beta: 2, topK: [2] });
      for (const { key, interval, value } of listIntervals(report)) {
        if (!interval)
          expect(report.undefinedReasons).toHaveProperty([Number.isFinite(value) ? key : key.replace('Interval', '')]);
        else if (!(interval[0] <= value && value <= interval[1] && interval[0] < interval[1]))
          expect.fail(`${key} is [${interval}] for ${value}`);
      }
    }),
    { numRuns: 60 },
  ));

test('intervals depend neither on row order nor on whether repeated rows are weights', () =>
  fc.assert(
    fc.property(ROWS, KINDS, fc.boolean(), (rows, kind, hasSubjects) => {
      const repeated = rows.flatMap((row) => Array(row.weight).fill({ ...row, weight: 1 })).reverse();
      const [first, second] = [rows, repeated].map((list) =>
        classificationReport(createInput(list, kind, hasSubjects), OPTIONS),
      );
      // asinh makes the tolerance relative for large bounds, as of the calibration of scores of 0 and 1.
      const listBounds = (report) => listIntervals(report).map(({ key, interval }) => [key, interval?.map(Math.asinh)]);
      expectClose(listBounds(second), listBounds(first), '', 1e-6);
    }),
    { numRuns: 30 },
  ));

test('a run with no errors has intervals with a width, and micro F1 has that of accuracy', () => {
  const report = classificationReport(
    confusionMatrixFromCounts({
      counts: [
        [15, 0],
        [0, 15],
      ],
    }),
    OPTIONS,
  );
  expect(report.micro.f1Interval).toEqual(report.accuracyInterval);
  for (const [low, high] of [report.classes[0].f1Interval, report.macro.f1Interval, report.kappaInterval]) {
    expect(high).toBe(1);
    expect(low).toBeLessThan(0.95);
  }
  expect(report.classes[1].negativeLikelihoodRatioInterval[0]).toBe(0);
});

test('ECE, and AUC with one positive, have a null interval with a reason', () => {
  const yScore = createRange(20).map((row) => (row + 0.5) / 20);
  const report = classificationReport({ yTrue: yScore.map((_, row) => Number(row === 15)), yScore }, OPTIONS);
  expect([report.eceInterval, report.aucInterval]).toEqual([null, null]);
  expect(report.undefinedReasons.eceInterval).toMatch(/biased/);
  expect(report.undefinedReasons.aucInterval).toMatch(/2 positives/);
});

test('nine identical samples of each subject give the intervals of one', () => {
  const { normal } = createRandom(4);
  const rows = createRange(200).map((subject) => ({
    subject,
    actual: subject % 2,
    score: normal() + 2 * (subject % 2),
  }));
  const createReport = (list, subjects = undefined) => {
    const yScore = list.map(({ score }) => score);
    const yPred = yScore.map((score) => Number(score > 1));
    return classificationReport({ yTrue: list.map(({ actual }) => actual), yPred, yScore, subjects }, OPTIONS);
  };
  const repeated = rows.flatMap((row) => Array(9).fill(row));
  const clustered = createReport(repeated, createSubjects(repeated.map(({ subject }) => subject)));
  const single = createReport(rows);
  expect(clustered.resamplingUnit).toBe('subject');
  for (const key of ['accuracyInterval', 'mccInterval', 'aucInterval', 'averagePrecisionInterval'])
    expect(Math.abs(getWidth(clustered[key]) / getWidth(single[key]) - 1), key).toBeLessThan(0.12);
});

test('the standard errors of averaged areas are those of the jackknife', () => {
  const { normal } = createRandom(5);
  const yTrue = createRange(400).map((row) => Math.min(2, row % 5));
  const yScore = yTrue.map((label) => createRange(3).map((column) => normal() + (column === label ? 0.5 + label : 0)));
  const report = classificationReport({ yTrue, yScore }, OPTIONS);
  const leftOut = yTrue.map((_, row) =>
    classificationReport({ yTrue: yTrue.toSpliced(row, 1), yScore: yScore.toSpliced(row, 1) }),
  );
  for (const average of ['macro', 'micro', 'weighted']) {
    for (const metric of ['auc', 'averagePrecision']) {
      const squares = leftOut.reduce((sum, other) => sum + (other[average][metric] - report[average][metric]) ** 2, 0);
      const ratio = getWidth(report[average][`${metric}Interval`]) / (2 * 1.96 * Math.sqrt(squares));
      expect(Math.abs(ratio - 1), `${average}.${metric}`).toBeLessThan(0.1);
    }
  }
});

test('areas of many classes and their intervals are the same with and without weights of 1', () => {
  const { normal } = createRandom(6);
  for (const [rowCount, classCount] of [
    [600, 20],
    [3000, 300],
  ]) {
    const yTrue = createRange(rowCount).map((row) => row % classCount);
    const yScore = yTrue.map((label) =>
      createRange(classCount).map((column) => Math.round(20 * normal() + 30 * Number(column === label))),
    );
    const weighted = classificationReport({ yTrue, yScore, sampleWeight: yTrue.map(() => 1) }, OPTIONS);
    expectClose(classificationReport({ yTrue, yScore }, OPTIONS), weighted);
  }
});

import { evaluateRuns, readMatrix } from 'confmat';
import { expect, test } from 'vitest';
import { expectClose, IGNORE_WARNINGS } from '../support/expect';
import { readFixture } from '../support/files';

const TOLERANCE = 1e-9;

const indexClasses = ({ classes }) => Object.fromEntries(classes.map((row) => [row.label, row]));

test('average precision and the outcomes of each class match pycocotools', async () => {
  for (const [i, { instances, results, options, overall, classes }] of readFixture('detection').entries()) {
    const report = await evaluateRuns(results, { ...options, ...IGNORE_WARNINGS, trueFile: instances });
    expectClose(report, overall, `case ${i}`, TOLERANCE);
    for (const [label, { averagePrecision = Number.NaN, ...outcomes }] of Object.entries(classes)) {
      const row = indexClasses(report)[label] ?? { tp: 0, fp: 0, fn: 0, averagePrecision: Number.NaN };
      expectClose(row, { ...outcomes, averagePrecision }, `case ${i}, ${label}`, TOLERANCE);
    }
  }
});

test('span metrics match seqeval, in its default mode and in each strict scheme', async () => {
  for (const [i, { yTrue, yPred, scheme, averages, classes }] of readFixture('spans').entries()) {
    const splitTags = (text) => text.split(' ').filter(Boolean);
    const records = yTrue.map((tags, row) => ({ y_true: splitTags(tags), y_pred: splitTags(yPred[row]) }));
    const report = await evaluateRuns(records, { task: 'spans', scheme, ...IGNORE_WARNINGS });
    expect(Object.keys(indexClasses(report)), `case ${i}`).toEqual(Object.keys(classes));
    expectClose(report, averages, `case ${i}`, TOLERANCE);
    expectClose(indexClasses(report), classes, `case ${i}`, TOLERANCE);
  }
});

test('pixel counts, mean IoU, Dice and pixel accuracy match scikit-learn', async () => {
  for (const [i, { yTrue, yPred, ignore, counts, overall }] of readFixture('segmentation').entries()) {
    const records = yTrue.map((mask, row) => ({ y_true: mask, y_pred: yPred[row] }));
    const options = { task: 'segmentation', ignore, ...IGNORE_WARNINGS };
    expect((await readMatrix(records, options)).toArray(), `case ${i}`).toEqual(counts);
    expectClose(await evaluateRuns(records, options), overall, `case ${i}`, TOLERANCE);
  }
});

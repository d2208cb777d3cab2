import {
  classificationReport,
  confusionMatrix,
  confusionMatrixFromCounts,
  precisionRecallCurve,
  rocCurve,
} from 'confmat';
import { test } from 'vitest';
import { expectClose, IGNORE_WARNINGS } from '../support/expect';
import { readFixture } from '../support/files';

test('matrices and reports agree with scikit-learn', () => {
  for (const [i, { input, options, matrix, classes, overall }] of readFixture('reports').entries()) {
    const counted = confusionMatrix({ ...input, ...IGNORE_WARNINGS });
    for (const [mode, rows] of Object.entries(matrix)) {
      expectClose(counted.toArray(mode === 'None' ? undefined : mode), rows, `case ${i} ${mode}`);
    }
    const report = classificationReport(counted, options);
    expectClose(report, overall, `case ${i}`);
    for (const [name, values] of Object.entries(classes)) {
      expectClose(
        report.classes.map((entry) => entry[name]),
        values,
        `case ${i} ${name}`,
      );
    }
  }
});

test('curves agree with scikit-learn, with ties and weights', () => {
  for (const [i, { input, roc, pr }] of readFixture('curves').entries()) {
    expectClose(rocCurve(input), roc, `case ${i} roc`);
    expectClose(precisionRecallCurve(input), pr, `case ${i} pr`);
  }
});

test('areas of each class against the rest agree with scikit-learn', () => {
  for (const { input, classes, ...averages } of readFixture('per-class')) {
    const report = classificationReport(
      confusionMatrix({ yTrue: input.yTrue, yPred: input.yScore, sampleWeight: input.sampleWeight }),
      {
        scores: input,
        ...IGNORE_WARNINGS,
      },
    );
    expectClose(report, averages);
    for (const [area, curves] of [
      ['auc', rocCurve(input)],
      ['averagePrecision', precisionRecallCurve(input)],
    ]) {
      expectClose(
        curves.classes.map((entry) => entry[area]),
        classes[area],
      );
      expectClose(
        report.classes.map((entry) => entry[area]),
        classes[area],
      );
      expectClose([curves.macro[area], curves.micro[area]], [averages.macro[area], averages.micro[area]]);
    }
  }
});

test('Wilson intervals agree with SciPy', () => {
  for (const { hits, trials, level, interval } of readFixture('wilson')) {
    const matrix = confusionMatrixFromCounts({
      counts: [
        [hits, trials - hits],
        [0, 0],
      ],
    });
    const report = classificationReport(matrix, { confidence: level, ...IGNORE_WARNINGS });
    expectClose([report.accuracyInterval, report.classes[0].recallInterval], [interval, interval]);
  }
});

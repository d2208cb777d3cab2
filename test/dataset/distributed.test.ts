import {
  classificationReport,
  computeCalibrationCurve,
  precisionRecallCurve,
  readMatrix,
  readScores,
  rocCurve,
} from 'confmat';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../support/expect';
import { resolveProjectPath } from '../support/files';

const getPath = (name) => resolveProjectPath('test/fixtures/distributed', name);

describe.each(['spark', 'duckdb'])('what %s counted', (engine) => {
  test('gives the matrices of the rows, by group and in all', async () => {
    const [counted, rows] = [`${engine}-counts`, 'predictions.csv'].map(getPath);
    expect(await readMatrix(counted, { by: 'language' })).toEqual(await readMatrix(rows, { by: 'language' }));
    expect(classificationReport(await readMatrix(counted))).toEqual(classificationReport(await readMatrix(rows)));
  });

  test('gives the curves of the rows', async () => {
    const [counted, rows] = await Promise.all(
      [`${engine}-scores`, 'predictions.csv'].map((name) => readScores(getPath(name))),
    );
    const summarize = (scores) => [
      rocCurve(scores).tpr,
      rocCurve(scores).auc,
      precisionRecallCurve(scores).averagePrecision,
      computeCalibrationCurve(scores).ece,
    ];
    expectClose(summarize(counted), summarize(rows));
  });
});

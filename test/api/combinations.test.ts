import {
  classificationReport,
  compareRuns,
  confusionMatrix,
  confusionMatrixFromJSON,
  evaluateRuns,
  readErrorRows,
  renderReport,
  renderRocCurve,
} from 'confmat';
import { describe, expect, test } from 'vitest';
import { collectWarnings, expectError, IGNORE_WARNINGS } from '../support/expect';

const toText = (...lines: string[]) => Buffer.from(`${lines.join('\n')}\n`);
const evaluate = (inputs, options = {}) => evaluateRuns(inputs, { ...IGNORE_WARNINGS, ...options });

describe('omitted rows and groups', () => {
  const scores = toText('true,score,site,w', '0,0.1,a,1', '1,0.9,a,1', '255,0.5,b,1', ',0.5,a,1', '1,0.4,c,0');
  const options = { ignore: [255], dropMissing: true };

  test('a run of scores alone reports its omitted rows', async () => {
    expect(await evaluate(scores, options)).toMatchObject({ total: 3, omitted: { ignored: 1, missing: 1 } });
  });

  test('a warning names the groups whose rows are all omitted or of weight 0', async () => {
    const { groups, warnings } = await evaluate(scores, { ...options, by: 'site', weight: 'w' });
    expect(groups.map(({ name }) => name)).toEqual(['a']);
    expect(warnings).toContainEqual(expect.stringContaining('no result for "b", "c"'));
  });

  test('a warning names a group of images without boxes', async () => {
    const box = { label: 'cat', bbox: [0, 0, 1, 1] };
    const rows = [
      { site: 'a', y_true: [box], y_pred: [{ ...box, score: 1 }] },
      { site: 'b', y_true: [], y_pred: [] },
    ];
    const { warnings } = await evaluate(rows, { task: 'detection', by: 'site' });
    expect(warnings).toContainEqual(expect.stringContaining('no result for "b"'));
  });
});

describe('the order of text labels in a counted matrix', () => {
  const metrics = ['quadraticKappa'];

  test('is unknown if the labels are sorted', async () => {
    const grades = ['low', 'medium', 'high'];
    const stored = JSON.stringify(confusionMatrix({ yTrue: grades, yPred: grades }));
    const crosstab = toText('true\\pred,high,Low,medium', 'high,1,0,0', 'Low,0,1,0', 'medium,0,0,1');
    await expectError(() => classificationReport(confusionMatrixFromJSON(JSON.parse(stored)), { metrics }), /order/);
    for (const input of [Buffer.from(stored), crosstab]) await expectError(() => evaluate(input, { metrics }), /order/);
    expect((await evaluate(Buffer.from(stored), { metrics, labels: grades })).quadraticKappa).toBe(1);
  });

  test('is the order of the rows otherwise', async () => {
    const crosstab = toText('true\\pred,low,medium,high', 'low,1,0,0', 'medium,0,1,0', 'high,0,0,1');
    expect((await evaluate(crosstab, { metrics })).quadraticKappa).toBe(1);
  });
});

describe('invalid labels in multi-label predictions', () => {
  const createRows = (predictions) =>
    [['a'], ['a', 'b'], [], ['b']].map((y_true, i) => ({ y_true, y_pred: predictions[i] }));
  const rows = createRows([['a', 'x', 'y'], ['a', 'b'], ['x'], ['b']]);
  const options = { ...IGNORE_WARNINGS, multilabel: true, countInvalid: true };

  test.each([true, false])('make their rows wrong, with keepRows %s', async (keepRows) => {
    const report = await evaluate(rows, { ...options, keepRows, confidence: 0.95 });
    expect(report.classes.map(({ label }) => label)).toEqual(['a', 'b']);
    expect(report).toMatchObject({ subsetAccuracy: 0.5, invalidRate: 0.5 });
    expect(report.samples.precision).toBeCloseTo((1 / 3 + 1 + 0 + 1) / 4, 12);
  });

  test('are in the error rows and in a comparison', async () => {
    const errorRows = await Array.fromAsync(readErrorRows(await evaluate(rows, options)));
    expect(errorRows.map((row) => row.confmat_row)).toEqual([1, 3]);
    const baseRows = createRows([['a'], ['a', 'b'], [], ['b']]);
    const { change } = await compareRuns(baseRows, rows, { ...options, confidence: 0.95 });
    expect(change).toMatchObject({ subsetAccuracy: -0.5, invalidRate: 0.5 });
  });
});

test('labels on a binary curve is an error', async () => {
  const scores = { yTrue: [0, 1], yScore: [0.2, 0.7] };
  await expectError(() => renderRocCurve(scores, { labels: [1] }), /`labels` selects among per-class curves/);
});

test('runs with no class in common get an error and no warning', async () => {
  const { warnings, onWarning } = collectWarnings();
  const [base, next] = [toText('true,pred', 'a,a', 'b,b'), toText('true,pred', 'c,c', 'd,d')];
  await expectError(() => compareRuns(base, next, { onWarning }), /no class in common/);
  expect(warnings).toEqual([]);
});

test('two CoNLL files with different tokens get a warning', async () => {
  const options = { task: 'spans', trueFile: toText('Ada B-PER', 'left O', '', 'Paris B-LOC', 'won O') };
  const predictions = toText('Paris B-LOC', 'won O', '', 'Ada B-PER', 'left O');
  expect((await evaluate(predictions, options)).warnings).toContainEqual(expect.stringMatching(/line 1: the tokens/));
  expect((await evaluate(options.trueFile, options)).warnings).toEqual([]);
});

describe('a column of counts beside a qualified id', () => {
  test.each(['customer_id', 'patientId'])('needs weight, with %s', async (heading) => {
    const rows = toText(`${heading},true,pred,count`, 'u1,a,a,5', 'u2,a,a,2', 'u3,b,a,1');
    await expectError(() => evaluate(rows), /"count" may hold each row's count.*set `weight`/);
    expect((await evaluate(rows, { weight: false })).total).toBe(3);
    expect((await evaluate(rows, { by: heading })).overall.total).toBe(8);
  });
});

describe('a score whose heading names a class', () => {
  const createRows = (heading) => toText(`true,${heading}`, 'benign,0.9', 'malignant,0.2', 'benign,0.8');

  test.each(['prob_benign', 'Benign_probability'])('is of that class, with %s', async (heading) => {
    expect(await evaluate(createRows(heading))).toMatchObject({ positive: 'benign', auc: 1 });
    await expectError(() => evaluate(createRows(heading), { positive: 'malignant' }), /seems to score "benign"/);
    const { auc, warnings } = await evaluate(createRows(heading), { positive: 'malignant', score: heading });
    expect([auc, warnings]).toEqual([0, [expect.stringContaining('seems to score "benign"')]]);
  });

  test('is not of the positive class if it is named negative', async () => {
    await expectError(() => evaluate(toText('true,negative_prob', '1,0.1', '0,0.6')), /seems to score 0/);
  });
});

test('an unknown positive class is an error', async () => {
  await expectError(() => evaluate(toText('true,pred', 'a,a', 'b,a'), { positive: 'z' }), /"z" is unknown/);
});

test('a list of names has no entry for the background', async () => {
  const box = { label: 1, bbox: [0, 0, 1, 1] };
  const rows = [{ y_true: [box], y_pred: [{ ...box, score: 1 }] }];
  const result = await evaluate(rows, { task: 'detection', names: ['cat', 'dog'], matrix: true });
  expect(String(await renderReport(result, { format: 'table' }))).toMatch(/dog +background/);
});

test('a matrix in memory is an input, and a run or an empty Map is an error', async () => {
  const matrix = confusionMatrix({ yTrue: [0, 1], yPred: [1, 1] });
  expect(await evaluate(matrix, { min: { accuracy: 0.6 } })).toMatchObject({ accuracy: 0.5, passed: false });
  expect((await compareRuns(matrix, matrix)).change.accuracy).toBe(0);
  expect((await evaluate(new Map(Object.entries({ a: matrix, b: matrix })), { merge: true })).total).toBe(4);
  await expectError(() => evaluate({ matrix }), /a run cannot be read again/);
  await expectError(() => evaluate(new Map()), /0 inputs/);
});

import {
  classificationReport,
  compareRuns,
  confusionMatrix,
  confusionMatrixFromJSON,
  evaluateRuns,
  readErrorRows,
  readScores,
  renderDecisionCurve,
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

  test('may repeat, and leave numeric labels numeric', async () => {
    const report = await evaluate([{ y_true: [2, 10], y_pred: [2, 2, 'x', 'x'] }], options);
    expect(report.classes.map(({ label }) => label)).toEqual([2, 10]);
    expect(report.samples.precision).toBe(0.5);
  });

  test('are in the error rows and in a comparison', async () => {
    const errorRows = await Array.fromAsync(readErrorRows(await evaluate(rows, options)));
    expect(errorRows.map((row) => row.confmat_row)).toEqual([1, 3]);
    expect(String(await renderReport(await evaluate(rows, options), { format: 'html' }))).toContain('a + 2 (invalid)');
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

describe('boxes', () => {
  const box = { image_id: 1, category_id: 1, bbox: [10, 10, 20, 20], score: 1 };
  const trueFile = {
    images: [
      { id: 1, file_name: 'a.jpg' },
      { id: 2, file_name: 'b.jpg' },
    ],
    categories: [
      { id: 1, name: 'cat' },
      { id: 2, name: 'dog' },
    ],
    annotations: [box],
  };
  const toJson = (value) => Buffer.from(JSON.stringify(value));
  const evaluateCoco = (results, options = {}) => evaluate(toJson(results), { trueFile: toJson(trueFile), ...options });

  test('results with their own lists must use the ids of the annotations', async () => {
    expect((await evaluateCoco(trueFile)).map).toBeCloseTo(1, 12);
    const categories = [{ id: 1, name: 'Dog' }];
    const images = [{ id: 1, file_name: 'val/b.png' }];
    await expectError(() => evaluateCoco({ ...trueFile, categories }), /"Dog" has the id 1 in categories, and 2/);
    await expectError(() => evaluateCoco({ ...trueFile, images }), /has the id 1 in images, and 2/);
  });

  test('normalized detections beside true boxes in pixels get a warning', async () => {
    const { warnings } = await evaluateCoco([{ ...box, bbox: [0.1, 0.1, 0.2, 0.2] }]);
    expect(warnings).toContainEqual(expect.stringContaining('no predicted box is larger than 1'));
  });

  test('the report states the IoU', async () => {
    const result = await evaluateCoco([box], { iou: 0.75 });
    expect(String(await renderReport(result, { format: 'table' }))).toContain('IoU of a match: 0.75');
  });
});

test.each([
  ['0 and 255 beside 0 and 1', (value) => 255 * (value % 2), /255 is predicted and is in no true mask/],
  ['probabilities', (value) => 4 * value, /63 predicted values are in no true mask/],
])('predicted masks of %s get a warning', async (_, predict, pattern) => {
  const indices = Array.from({ length: 64 }, (_, i) => i);
  const rows = [{ y_true: [indices.map((i) => i % 2)], y_pred: [indices.map(predict)] }];
  expect((await evaluate(rows, { task: 'segmentation' })).warnings).toContainEqual(expect.stringMatching(pattern));
});

test('the keys of a Map name inputs that have no path, and may be numbers', async () => {
  const rows = toText('true,pred', 'a,a', 'b,a');
  const result = await evaluate(new Map([1, 2].map((epoch) => [epoch, rows])));
  expect(result.sources.map(({ name }) => name)).toEqual(['1', '2']);
  expect(String(await renderReport(result, { format: 'html' }))).toContain('read 2: 2 rows');
  await expectError(() => compareRuns(rows, toText('true,pred', 'a,a', 'b,')), /^new, line 3: /);
});

test('a row of weight 0 is paired, even if its prediction occurs only in ignored rows besides', async () => {
  const createRows = (prediction) =>
    toText('id,true,pred,sample_weight', '1,a,a,1', '2,b,b,1', `3,b,${prediction},0`, '4,x,c,1');
  const options = { ...IGNORE_WARNINGS, ignore: ['x'], maxDrop: { accuracy: 0 } };
  expect(await compareRuns(createRows('b'), createRows('c'), options)).toMatchObject({ lostSamples: 0, passed: true });
});

test('a single decision curve has a legend entry', async () => {
  const svg = await renderDecisionCurve({ yTrue: [0, 1], yScore: [0.2, 0.7] }, { format: 'svg' });
  expect(String(svg)).toContain('Model');
});

describe('plain predictions with scores', () => {
  const yTrue = ['b', 'a'];
  const yScore = [
    [0.9, 0.1],
    [0.2, 0.8],
  ];

  test.each([{ scoreLabels: yTrue }, { labels: yTrue }])('take the order of the columns from %j', (order) => {
    expect(classificationReport({ yTrue, yScore, ...order }).auc).toBe(1);
    expect(classificationReport({ yTrue, yPred: yTrue, yScore, ...order }).auc).toBe(1);
  });

  test('take positive and logits, as readScores gives them', async () => {
    const scores = await readScores(toText('true,logit', 'b,0.9', 'a,0.2'), { positive: 'b' });
    const report = classificationReport(scores);
    expect([report.auc, report.positive, report.logLoss]).toEqual([1, 'b', undefined]);
  });

  test('refuse a key that would be unused', async () => {
    const scores = { yTrue: [0, 1], yScore: [0.1, 0.9] };
    await expectError(() => classificationReport({ ...scores, ignore: [255] }), /do not apply to yScore/);
    await expectError(() => classificationReport({ ...scores, sampleWeights: [1, 2] }), /"sampleWeights" is unknown/);
    await expectError(() => classificationReport({ yTrue, yPred: yTrue }, { positive: 'z' }), /"z" is unknown/);
  });
});

test('LaTeX has commands for the characters that pdflatex lacks', async () => {
  const rows = ['β₁', 'Ω', 'CD4⁺', 'stage Ⅳ', 'x⁻¹'].map((label) => ({ true: label, pred: label }));
  const latex = String(await renderReport(await evaluate(rows), { format: 'latex' }));
  expect(latex).toMatch(/^[\n -~]*$/);
  expect(latex).toContain('$\\beta$\\textsubscript{1}');
});

describe('scores of different classes', () => {
  const [yesScores, noScores] = [toText('true,prob_y', 'y,0.9', 'n,0.1'), toText('true,prob_n', 'y,0.2', 'n,0.95')];

  test('are not compared', async () => {
    await expectError(() => compareRuns(yesScores, noScores), /"base" scores "y", and "new" scores "n"/);
  });

  test('do not share a threshold', async () => {
    await expectError(
      () => evaluate(yesScores, { threshold: 'youden', thresholdFrom: noScores }),
      /seems to score "y"/,
    );
  });
});

test('validation data of one class selects no threshold', async () => {
  const options = { threshold: 'youden', thresholdFrom: toText('true,score', '1,0.9', '1,0.1') };
  await expectError(() => evaluate(toText('true,score', '1,0.9', '0,0.1'), options), /samples of 1 class/);
});

describe('a file of true labels', () => {
  test.each(['filename', 'customer_id'])('in another order needs id, with a shared %s', async (heading) => {
    const trueFile = toText(`${heading},label`, 'x,a', 'y,b');
    const predictions = toText(`${heading},pred`, 'y,b', 'x,a');
    await expectError(() => evaluate(predictions, { trueFile }), /line 2: .* another order; .* in `id`/);
    expect((await evaluate(predictions, { trueFile, id: heading })).accuracy).toBe(1);
    expect((await evaluate(toText(`${heading},pred`, 'x,a', 'y,b'), { trueFile })).accuracy).toBe(1);
  });

  test('does not supply the predictions', async () => {
    const trueFile = toText('id,label,pred', '1,0,1', '2,1,0');
    const report = await evaluate(toText('id,score', '2,0.9', '1,0.1'), { trueFile });
    expect([report.accuracy, report.auc]).toEqual([undefined, 1]);
  });
});

test('the matrix of a Markdown report follows normalize', async () => {
  const result = await evaluate(toText('true,pred', 'a,a', 'a,b', 'b,b'), { normalize: 'true' });
  expect(String(await renderReport(result, { format: 'markdown' }))).toMatch(/\| b +\| +0\.0000 \| +1\.0000 \|/);
});

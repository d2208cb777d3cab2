import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { classificationReport, confusionMatrixFromCounts, evaluateRuns, renderMetricChart } from 'confmat';
import { expect, test } from 'vitest';
import { METRIC_CHART } from '../../src/charts/metrics/metric-chart.js';
import { runCli } from '../support/cli';
import { expectError } from '../support/expect';
import { createTempDirectory } from '../support/files';
import { createScene } from '../support/scenes';

const createReport = (correct, options = {}) =>
  classificationReport(
    confusionMatrixFromCounts({
      counts: [
        [correct, 10 - correct],
        [5, 5],
      ],
      labels: ['cat', 'dog'],
    }),
    options,
  );
const describeChart = async (data, options) => (await createScene(METRIC_CHART, data, options)).description;
const describeCommand = (directory, command) =>
  /<desc>(.*)<\/desc>/.exec(runCli(directory, `metrics ${command} --format svg -o -`).stdout)?.[1];
const CSV = 'site,y_true,y_pred\nx,a,a\nx,b,b\nx,b,a\nx,a,a\ny,a,b\ny,b,b\n';

test("a bar's height is its value", async () => {
  const { marks } = await createScene(METRIC_CHART, createReport(8), { metrics: ['recall'] });
  const [cat, dog] = marks.find(({ kind }) => kind === 'group').marks.map(({ box }) => box.y1 - box.y0);
  expect(cat / dog).toBeCloseTo(0.8 / 0.5, 9);
});

test('class metrics and overall metrics get a panel each', async () => {
  const scene = await createScene(METRIC_CHART, createReport(8), { metrics: ['recall', 'accuracy'] });
  expect(scene.description).toBe('Recall, cat: 0.800; Recall, dog: 0.500; Accuracy: 0.650.');
  expect(scene.texts.map(({ line }) => line.text)).toEqual(expect.arrayContaining(['(a) By class', '(b) Overall']));
});

test('groupOrder orders the runs, and rejects an unknown name', async () => {
  const reports = { v1: createReport(6), v2: createReport(8), v3: createReport(9) };
  const options = { kind: 'line', metrics: ['recall:cat'] };
  expect(await describeChart(reports, { ...options, groupOrder: ['v3', 'v1'] })).toBe(
    'Recall (cat), v3: 0.900; Recall (cat), v1: 0.600; Recall (cat), v2: 0.800.',
  );
  await expectError(() => renderMetricChart(reports, { ...options, groupOrder: ['v4'] }), /"v4" is unknown/);
});

test('mean gives the mean and one sample standard deviation', async () => {
  const reports = { a: createReport(4), b: createReport(6), c: createReport(8) };
  expect(await describeChart(reports, { mean: true, metrics: ['recall:cat'] })).toBe(
    'Recall (cat): 0.600 [0.400, 0.800].',
  );
});

test('a forest plot has sample counts, intervals and an overall row', async () => {
  const result = await evaluateRuns(Buffer.from(CSV), { by: 'site', confidence: 0.95, onWarning() {} });
  const { texts } = await createScene(METRIC_CHART, result, { kind: 'forest', metrics: ['accuracy'] });
  // Wilson's interval of 3 in 4.
  expect(texts.map(({ line }) => line.text)).toEqual(
    expect.arrayContaining(['x (n = 4)', 'y (n = 2)', 'Overall (n = 6)', '0.750 [0.301, 0.954]', 'Accuracy [95% CI]']),
  );
});

test('a saved report gives the figure of its predictions, alone or beside them', () => {
  const directory = createTempDirectory({ 'new.csv': CSV });
  runCli(directory, 'report new.csv --by site -o sites.json');
  runCli(directory, 'report new.csv -o old.json');
  expect(describeCommand(directory, 'sites.json --metrics accuracy')).toBe('Accuracy, x: 0.750; Accuracy, y: 0.500.');
  expect(describeCommand(directory, 'new.csv --by site --metrics accuracy')).toBe(
    'Accuracy, x: 0.750; Accuracy, y: 0.500.',
  );
  expect(describeCommand(directory, 'old.json new.csv --kind line --metrics accuracy')).toBe(
    'Accuracy, old: 0.667; Accuracy, new: 0.667.',
  );
  expect(runCli(directory, 'metrics old.json --by site').stderr).toMatch(/--by applies to predictions/);
  expect(runCli(directory, 'metrics old.json --confidence 0.95').stderr).toMatch(/no intervals at the level 0.95/);
  expect(runCli(directory, 'metrics old.json --metrics auc').stderr).toMatch(/"auc" is not in the report/);
});

test('a line over saved grouped reports has a series for each slice, also where groups have only names', () => {
  const directory = createTempDirectory();
  for (const [name, correct] of [
    ['v1', 6],
    ['v2', 8],
  ]) {
    const groups = [
      { name: 'en', report: createReport(correct) },
      { name: 'de', report: createReport(correct - 2) },
    ];
    writeFileSync(join(directory, `${name}.json`), JSON.stringify({ groups, overall: createReport(correct - 1) }));
  }
  expect(describeCommand(directory, 'v1.json v2.json --kind line --metrics accuracy')).toBe(
    'Accuracy, en, v1: 0.550; Accuracy, de, v1: 0.450; Accuracy, en, v2: 0.650; Accuracy, de, v2: 0.550.',
  );
});

test('reports with different confidence levels are rejected', () =>
  expectError(
    () => renderMetricChart({ a: createReport(8, { confidence: 0.9 }), b: createReport(8, { confidence: 0.95 }) }),
    /"b" has no intervals at the level 0.9/,
  ));

import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import {
  confusionMatrixFromJSON,
  evaluateRuns,
  readErrorRows,
  readMatrix,
  readPredictions,
  renderConfusionMatrix,
  renderReport,
} from 'confmat';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { expectClose, expectError, IGNORE_WARNINGS } from '../support/expect';
import { listOutcomes, toJsonLines, writeFiles } from './task-files';
import { BACKGROUND, TASK_MODELS } from './task-models';

const SITES = ['east', 'west'];
const RUN_COUNT = 15;

function createCaseArbitrary(task) {
  const { classes, cells, firstCells, options } = TASK_MODELS[task];
  const row = fc.tuple(cells, fc.constantFrom(...SITES), fc.constantFrom(1, 2, 0.5));
  const rows = fc
    .array(row, { maxLength: 6 })
    .map((entries) =>
      [...SITES.map((site) => [firstCells, site, 1]), ...entries].map(
        ([[y_true, y_pred], site, importance], index) => ({ id: 10 + index, site, importance, y_true, y_pred }),
      ),
    );
  const sharedOptions = {
    by: fc.constant('site'),
    weight: fc.constant('importance'),
    ignore: fc.constant(classes[0]),
    labelMap: fc.constant({ [classes[2]]: classes[1] }),
    labels: fc.constant([classes[1]]),
  };
  return fc.tuple(
    rows,
    fc
      .record({ ...options, ...sharedOptions }, { requiredKeys: [], noNullPrototype: true })
      .map((values) => ({ task, ...values })),
  );
}

/** Weights by `true>predicted`, and the ids of the rows that have an error. */
function countNaively(rows, options) {
  const mapLabel = (label) => options.labelMap?.[label] ?? label;
  const expected = { cells: {}, ignored: 0, wrongIds: new Set() };
  for (const row of rows) {
    const weight = options.weight ? row.importance : 1;
    for (const [rawTrue, rawPredicted] of TASK_MODELS[options.task].listPairs(row, options, mapLabel)) {
      if (rawTrue === options.ignore) {
        expected.ignored += weight;
        continue;
      }
      const actual = mapLabel(rawTrue);
      const predicted = rawPredicted === options.ignore ? null : mapLabel(rawPredicted);
      expected.cells[`${actual}>${predicted}`] = (expected.cells[`${actual}>${predicted}`] ?? 0) + weight;
      if (actual !== predicted) expected.wrongIds.add(row.id);
    }
  }
  return expected;
}

function listNaiveOutcomes(rows, options) {
  const cells = Object.entries(countNaively(rows, options).cells).map(([key, count]) => [...key.split('>'), count]);
  const sumCells = (isIncluded) =>
    cells.reduce((total, [actual, predicted, count]) => total + count * isIncluded(actual, predicted), 0);
  const labels =
    options.labels ??
    TASK_MODELS[options.task].classes.filter((label) => label !== options.ignore && !options.labelMap?.[label]);
  return labels.map((label) => [
    label,
    sumCells((actual, predicted) => actual === `${label}` && predicted === actual),
    sumCells((actual, predicted) => predicted === `${label}` && predicted !== actual),
    sumCells((actual, predicted) => actual === `${label}` && predicted !== actual),
  ]);
}

function listCells(matrix) {
  const { labels, leftOut } = matrix;
  const cells = matrix
    .toArray()
    .flatMap((counts, row) => counts.map((count, column) => [labels[row], labels[column], count]));
  return Object.fromEntries(
    [...cells, ...leftOut]
      .filter((cell) => cell[2] > 0)
      .map(([actual, predicted, count]) => [`${actual}>${predicted}`, count]),
  );
}

const getOverall = (result) => result.overall ?? result;
const evaluate = (input, options) => evaluateRuns(input, { ...options, ...IGNORE_WARNINGS });

function expectNaiveOutcomes(result, rows, options, route) {
  expect(listOutcomes(getOverall(result)), route).toEqual(listNaiveOutcomes(rows, options));
  for (const [index, site] of options.by ? SITES.entries() : []) {
    const siteRows = rows.filter((row) => row.site === site);
    expect(listOutcomes(result.groups[index].report), `${route}, ${site}`).toEqual(
      listNaiveOutcomes(siteRows, options),
    );
  }
}

/** Each route is an input and the options that it needs. */
function listRoutes(rows, options) {
  const text = toJsonLines(rows);
  const names = Object.keys(rows[0]);
  const formatCsvRow = (row) =>
    names.map((name) => (name === 'site' ? row.site : `"${JSON.stringify(row[name]).replaceAll('"', '""')}"`));
  const getPath = writeFiles({
    'rows.json': JSON.stringify(rows),
    'rows.jsonl.gz': gzipSync(text),
    'rows.csv': [names, ...rows.map(formatCsvRow)].join('\n'),
    'parts/part-0.jsonl': toJsonLines(rows.slice(0, 1)),
    'parts/part-1.jsonl.gz': gzipSync(toJsonLines(rows.slice(1))),
    'truth.jsonl': toJsonLines(rows.toReversed().map(({ y_pred, ...row }) => row)),
  });
  const routes = {
    records: [rows],
    reversed: [rows.toReversed()],
    columns: [Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])]))],
    json: [getPath('rows.json')],
    csv: [getPath('rows.csv')],
    gzip: [getPath('rows.jsonl.gz')],
    stream: [Readable.from(text.match(/.{1,50}/gs))],
    directory: [getPath('parts')],
    shards: [[getPath('parts/part-0.jsonl'), getPath('parts/part-1.jsonl.gz')], { merge: true }],
    join: [rows.map(({ id, y_pred }) => ({ id, y_pred })), { trueFile: getPath('truth.jsonl') }],
  };
  for (const [name, createFormat] of Object.entries(TASK_MODELS[options.task].formats)) {
    const { files, input, trueFile, isDirectory } = createFormat(rows);
    // Directories have no weights.
    if (isDirectory && options.weight) continue;
    const getFormatPath = writeFiles(files);
    const by = isDirectory && options.by ? 'directory' : options.by;
    routes[name] = [getFormatPath(input), { by, trueFile: trueFile && getFormatPath(trueFile) }];
  }
  return routes;
}

describe.for(Object.keys(TASK_MODELS))('%s', (task) => {
  const checkProperty = (predicate, numRuns = RUN_COUNT) =>
    fc.assert(
      fc.asyncProperty(createCaseArbitrary(task), ([rows, options]) => predicate(rows, options)),
      { numRuns, endOnFailure: true },
    );

  test('the same rows give the same result by every route', () =>
    checkProperty(async (rows, options) => {
      const { map } = getOverall(await evaluate(rows, options));
      for (const [route, [input, routeOptions]] of Object.entries(listRoutes(rows, options))) {
        const result = await evaluate(input, { ...options, ...routeOptions });
        expectNaiveOutcomes(result, rows, options, route);
        // Tied scores rank by image id, which for YOLO files starts with the directory.
        if (route !== 'yolo') expectClose(getOverall(result).map, map, route);
      }
    }));

  test('the command writes the bytes of the library', () =>
    checkProperty(async (rows, options) => {
      const getPath = writeFiles({ 'rows.jsonl': toJsonLines(rows), 'options.json': JSON.stringify(options) });
      const { stdout, stderr, status } = runCli(getPath(), [
        'report',
        getPath('rows.jsonl'),
        '--config',
        'options.json',
        '--format',
        'csv',
      ]);
      expect(status, stderr).toBe(0);
      expect(stdout).toBe(
        String(await renderReport(await evaluate(getPath('rows.jsonl'), options), { format: 'csv' })),
      );
    }, 3));

  test('an unrelated column changes no number', () =>
    checkProperty(async (rows, options) => {
      const extendedRows = rows.map((row, i) => ({
        ...row,
        size: i,
        frequency: 3,
        total: 7,
        weight: 2,
        score: 0.5,
        confidence: 0.1,
        n: 4,
      }));
      const { sources, ...result } = await evaluate(rows, options);
      expectClose(await evaluate(extendedRows, options), result);
    }));

  test('every box, pixel or span is counted or omitted, also in the stored matrix', () =>
    checkProperty(async (rows, { by, ...options }) => {
      const { cells, ignored } = countNaively(rows, options);
      const { matrix, samples } = await readPredictions(rows, { ...options, ...IGNORE_WARNINGS });
      expect(samples.subjects.ids).toEqual(rows.map(({ id }) => String(id)));
      for (const copy of [matrix, confusionMatrixFromJSON(JSON.parse(JSON.stringify(matrix)))]) {
        expect(listCells(copy)).toEqual(cells);
        expect(copy.omitted).toEqual({ ignored, missing: 0 });
        expect(copy.background).toBe(task === 'segmentation' ? undefined : BACKGROUND);
      }
    }));

  test('all outputs of a run agree', () =>
    checkProperty(async (rows, { by, ...options }) => {
      const result = await evaluate(rows, options);
      const matrix = await readMatrix(rows, { ...options, ...IGNORE_WARNINGS });
      const errorRows = await Array.fromAsync(readErrorRows(result));
      expect(errorRows.map(({ id }) => id)).toEqual([...countNaively(rows, options).wrongIds]);
      expect(String(await renderReport(result, { format: 'svg' }))).toBe(
        String(await renderConfusionMatrix(matrix, { format: 'svg', ...IGNORE_WARNINGS })),
      );
      const stored = await renderReport(await evaluate(rows, { ...options, matrix: true }), { format: 'json' });
      expect(listOutcomes(await evaluate(stored, {}))).toEqual(listOutcomes(result));
      const html = String(await renderReport(result, { format: 'html' }));
      for (const { f1 } of result.classes) expect(html).toContain(f1.toFixed(4).slice(0, 3));
    }, 8));

  test('an option that the task cannot use is an error', async () => {
    const [[rows]] = await fc.sample(createCaseArbitrary(task), 1);
    const unusable = {
      iou: 0.3,
      threshold: 0.3,
      scheme: 'IOB2',
      score: 'importance',
      predScore: 'importance',
      scoreLabels: [0, 1],
      multilabel: true,
      rowAxis: 'pred',
    };
    for (const [name, value] of Object.entries(unusable)) {
      if (!(name in TASK_MODELS[task].options)) await expectError(() => evaluate(rows, { task, [name]: value }), name);
    }
    for (const name of ['by', 'weight', 'id', 'true', 'pred', 'subject']) {
      await expectError(() => evaluate(rows, { task, [name]: 'absent' }), /absent/);
    }
  });

  test('the result says what was read', () =>
    checkProperty(async (rows, options) => {
      const path = writeFiles({ 'rows.jsonl': toJsonLines(rows) })('rows.jsonl');
      const columns = { true: 'y_true', pred: 'y_pred', id: 'id', by: options.by, weight: options.weight };
      expectClose((await evaluate(path, options)).sources, [{ name: path, rowCount: rows.length, columns }]);
    }, 5));
});

import {
  compareRuns,
  confusionMatrixFromCounts,
  confusionMatrixFromJSON,
  evaluateRuns,
  mergeMatrices,
  precisionRecallCurve,
  readErrorRows,
  readMatrix,
  readPredictions,
} from 'confmat';
import { describe, expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { collectWarnings, expectClose, expectError, IGNORE_WARNINGS } from '../support/expect';
import { readFixture, resolveProjectPath } from '../support/files';
import { listOutcomes, toJsonLines, writeFiles } from './task-files';

const OPTIONS = { task: 'detection', ...IGNORE_WARNINGS };
const RESULTS = resolveProjectPath('examples/data/boxes/results.json');
const INSTANCES = resolveProjectPath('examples/data/boxes/instances.json');
const SQUARE = [0, 0, 10, 10];
const CENTERED = '0.5 0.5 0.4 0.4';

function evaluateYolo(files, options = {}) {
  const getPath = writeFiles(files);
  return evaluateRuns({ true: getPath('labels'), pred: getPath('predictions') }, { ...OPTIONS, ...options });
}

function createCoco(resultFields = {}, instanceFields = {}) {
  const annotation = { image_id: 1, category_id: 7, bbox: SQUARE };
  const trueFile = {
    images: [{ id: 1 }],
    categories: [{ id: 7, name: 'cat' }],
    annotations: [annotation],
    ...instanceFields,
  };
  return [
    [
      { ...annotation, score: 0.9 },
      { ...annotation, score: 0.8, ...resultFields },
    ],
    { trueFile, ...IGNORE_WARNINGS },
  ] as const;
}

describe('matching', () => {
  test('a box of the right class matches before a closer box of another class', async () => {
    const report = await evaluateYolo({
      'labels/a.txt': `0 ${CENTERED}\n`,
      'predictions/a.txt': `1 ${CENTERED} 0.9\n0 0.52 0.5 0.4 0.4 0.6\n`,
    });
    expect(listOutcomes(report)).toEqual([
      [0, 1, 0, 0],
      [1, 0, 1, 0],
    ]);
  });

  test('crowd regions and their detections are omitted, and the stored matrix says so', async () => {
    const y_true = [
      { label: 'cat', bbox: [0, 0, 100, 100], iscrowd: 1 },
      { label: 'cat', bbox: SQUARE },
    ];
    const y_pred = [SQUARE, [20, 20, 5, 5], [40, 40, 5, 5]].map((bbox) => ({ label: 'cat', bbox, score: 0.9 }));
    const matrix = await readMatrix([{ y_true, y_pred }], OPTIONS);
    const json = JSON.parse(JSON.stringify(matrix));
    expect(json).toMatchObject({
      version: 3,
      labels: ['cat', 'background'],
      counts: [
        [1, 0],
        [0, 0],
      ],
      omitted: { crowd: 3 },
    });
    expect(confusionMatrixFromJSON(json).toJSON()).toEqual(json);
    expect(mergeMatrices([matrix, matrix]).toJSON()).toMatchObject({
      background: 'background',
      labels: ['cat', 'background'],
      omitted: { crowd: 6 },
    });
  });

  test('detections past the 100th of a class are omitted with a warning', async () => {
    const { warnings, onWarning } = collectWarnings();
    const y_pred = Array.from({ length: 103 }, () => ({ label: 'cat', bbox: SQUARE, score: 0.5 }));
    const matrix = await readMatrix([{ y_true: [{ label: 'cat', bbox: SQUARE }], y_pred }], { ...OPTIONS, onWarning });
    expect([matrix.toArray(), matrix.omitted.excess]).toEqual([
      [
        [1, 0],
        [99, 0],
      ],
      3,
    ]);
    expect(warnings).toEqual([expect.stringContaining('omitted 3 detections')]);
  });

  test('a class named background stays apart from unmatched boxes', async () => {
    const matrix = await readMatrix([{ y_true: [{ label: 'background', bbox: SQUARE }], y_pred: [] }], OPTIONS);
    expect([matrix.labels[0], matrix.toArray()]).toEqual([
      'background',
      [
        [0, 1],
        [0, 0],
      ],
    ]);
    expect(matrix.background).not.toBe('background');
  });

  test('corners, as Transformers.js gives them, equal a bbox', async () => {
    const y_pred = [{ label: 'cat', score: 0.9, box: { xmin: 5, ymin: 5, xmax: 15, ymax: 15 } }];
    const report = await evaluateRuns([{ y_true: [{ class: 'cat', bbox: [5, 5, 10, 10] }], y_pred }], OPTIONS);
    expectClose(report.map, 1);
  });

  test('the curve of each class passes through its precision and recall in the matrix', async () => {
    const options = { trueFile: INSTANCES, threshold: 0.4, iou: 0.7, ...IGNORE_WARNINGS };
    const { classes } = await evaluateRuns(RESULTS, options);
    const curves = precisionRecallCurve(await readPredictions(RESULTS, options));
    expect(curves.classes).toHaveLength(5);
    for (const { label, thresholds, precision, recall, averagePrecision } of curves.classes) {
      const index = thresholds.findIndex((threshold) => threshold >= 0.4);
      expectClose(
        classes.find((row) => row.label === label),
        { precision: precision[index], recall: recall[index], averagePrecision },
      );
    }
  });

  test('the mAP of a group is that of its images alone, and a weight of 0 drops an image', async () => {
    for (const { instances, results } of readFixture('detection').slice(0, 8)) {
      const images = instances.images.map((image, i) => ({ ...image, parity: (i + 1) % 2 }));
      const isKept = ({ image_id }) => images.some(({ id, parity }) => id === image_id && parity === 1);
      const trueFile = { ...instances, images };
      const subset = { ...instances, annotations: instances.annotations.filter(isKept) };
      const { map } = await evaluateRuns(results.filter(isKept), { ...OPTIONS, trueFile: subset });
      expectClose((await evaluateRuns(results, { ...OPTIONS, trueFile, by: 'parity' })).groups[1].report.map, map);
      expectClose((await evaluateRuns(results, { ...OPTIONS, trueFile, weight: 'parity' })).map, map);
    }
  });

  test('gates, intervals and comparisons apply to mAP', async () => {
    const options = { trueFile: INSTANCES, confidence: 0.95, ...IGNORE_WARNINGS };
    const report = await evaluateRuns(RESULTS, { ...options, min: { map50: 0.99, 'recall:car': 0.1 } });
    expect(report.gates.map(({ passed }) => passed)).toEqual([false, true]);
    const [low, high] = report.mapInterval;
    expect([low < report.map, report.map < high, high - low < 0.3]).toEqual([true, true, true]);
    const comparison = await compareRuns(RESULTS, Buffer.from('[]'), { ...options, maxDrop: { map: 0.01 } });
    expect([comparison.next.map, comparison.gates[0].status]).toEqual([0, 'failed']);
  });

  test('a matrix with a background class is created from counts', async () => {
    const counts = [
      [1, 2],
      [3, 0],
    ];
    expect(confusionMatrixFromCounts({ counts, labels: [4, 'none'], background: 'none' }).background).toBe('none');
    await expectError(
      () => confusionMatrixFromCounts({ counts, labels: ['none', 'a'], background: 'none' }),
      /must be the last/,
    );
  });
});

test('boxes without task get an error that suggests it', async () => {
  const getPath = writeFiles({ 'labels/a.txt': `0 ${CENTERED}\n`, 'predictions/a.txt': `0 ${CENTERED} 0.9\n` });
  const boxes = [{ label: 'cat', bbox: SQUARE, score: 0.9 }];
  const directories = { true: getPath('labels'), pred: getPath('predictions') };
  for (const input of [[{ y_true: boxes, y_pred: boxes }], directories, getPath('predictions/a.txt')]) {
    await expectError(() => evaluateRuns(input), /`task` to detection/);
  }
});

describe('COCO files', () => {
  test('are recognised without task, and options take category ids or names', async () => {
    const expected = await evaluateRuns(RESULTS, {
      trueFile: INSTANCES,
      labels: ['car', 'person'],
      ...IGNORE_WARNINGS,
    });
    const actual = await evaluateRuns({ true: INSTANCES, pred: RESULTS }, { labels: [4, 1], ...IGNORE_WARNINGS });
    expect([listOutcomes(actual), actual.map]).toEqual([listOutcomes(expected), expected.map]);
  });

  test('shards of results, as JSON or JSON Lines, count each true box once', async () => {
    const [{ instances, results, overall }] = readFixture('detection');
    const getPath = writeFiles({
      'a.json': JSON.stringify(results.slice(0, 20)),
      'b.jsonl': toJsonLines(results.slice(20)),
    });
    expectClose(
      await evaluateRuns([getPath('a.json'), getPath('b.jsonl')], {
        trueFile: instances,
        merge: true,
        ...IGNORE_WARNINGS,
      }),
      overall,
    );
  });

  test('names takes category ids or names', async () => {
    for (const names of [{ 7: 'kitten' }, { cat: 'kitten' }]) {
      const [results, options] = createCoco();
      expect((await evaluateRuns(results, { ...options, names, min: { 'recall:kitten': 1 } })).passed).toBe(true);
    }
  });

  test('categories with one name stay distinct', async () => {
    const categories = [7, 8].map((id) => ({ id, name: 'crane' }));
    expect((await readMatrix(...createCoco({ category_id: 8 }, { categories }))).labels).toEqual([
      'crane (7)',
      'crane (8)',
      'background',
    ]);
  });

  test.for([
    [{ bbox: [0, 0, -1, 5] }, /results\[1\]: bbox \[0, 0, -1, 5\] has a negative width/],
    [{ bbox: [0, 0, 1] }, /results\[1\]: bbox is/],
    [{ image_id: 2 }, /results\[1\]: image_id 2 is not among the images/],
    [{ category_id: 0 }, /results\[1\]: category_id 0 is not among the categories/],
    [{ score: null }, /results\[1\]: the detection has no score/],
    [{ score: '0.5' }, /results\[1\]: score is "0.5"/],
  ])('the result %j is refused with its position', ([fields, pattern]) =>
    expectError(() => evaluateRuns(...createCoco(fields)), pattern),
  );

  test('results without annotations, and swapped files, name trueFile', async () => {
    await expectError(() => evaluateRuns(RESULTS), /`trueFile`/);
    await expectError(() => evaluateRuns(INSTANCES), /`trueFile`/);
    await expectError(() => evaluateRuns(INSTANCES, { trueFile: RESULTS }), /`trueFile`/);
  });

  test('an image with too many boxes is refused', () =>
    expectError(
      () => evaluateRuns([{ y_true: new Array(10_001), y_pred: [] }], OPTIONS),
      /limit of 10,000 boxes/,
      'LIMIT_EXCEEDED',
    ));
});

describe('YOLO files', () => {
  test('an image with no file on one side counts on the other', async () => {
    const report = await evaluateYolo({
      'labels/a.txt': `0 ${CENTERED}\n`,
      'predictions/a.txt': `0 ${CENTERED} 0.9\n`,
      'labels/missed.txt': '0 0.2 0.2 0.1 0.1\n',
      'predictions/empty.txt': '0 0.7 0.7 0.1 0.1 0.8\n0 0.2 0.2 0.1 0.1 0.1\n',
    });
    expect(listOutcomes(report)).toEqual([[0, 1, 1, 1]]);
  });

  test.for([
    ['data.yaml', 'names: [cat, dog]'],
    ['data.yaml', 'nc: 2\nnames:\n  0: cat\n  1: dog\n'],
    ['labels/classes.txt', 'cat\r\ndog\r\n'],
  ])('%s names the classes', async ([name, content]) => {
    const report = await evaluateYolo({
      [name]: content,
      'labels/a.txt': `1 ${CENTERED}`,
      'predictions/a.txt': `1 ${CENTERED} 0.9`,
    });
    expect(listOutcomes(report)).toEqual([['dog', 1, 0, 0]]);
  });

  test('two models are paired although only one has a file for an image with no object', async () => {
    const getPath = writeFiles({
      'labels/a.txt': `0 ${CENTERED}`,
      'base/a.txt': `0 ${CENTERED} 0.9`,
      'base/b.txt': `0 ${CENTERED} 0.8`,
      'new/a.txt': `0 ${CENTERED} 0.9`,
    });
    const comparison = await compareRuns(getPath('base'), getPath('new'), {
      ...OPTIONS,
      trueFile: getPath('labels'),
      maxDrop: { precision: 0 },
    });
    expect(comparison.passed).toBe(true);
    expect(await Array.fromAsync(readErrorRows(comparison))).toMatchObject([{ id: 'b', change: 'fixed' }]);
  });

  test('--names takes a data.yaml', () => {
    const getPath = writeFiles({
      'data.yaml': 'names: [cat, dog]',
      'labels/a.txt': `1 ${CENTERED}`,
      'predictions/a.txt': `1 ${CENTERED} 0.9`,
    });
    const { stdout, stderr } = runCli(
      getPath(),
      'report --task detection --true labels --pred predictions --names data.yaml',
    );
    expect([stdout, stderr]).toEqual([expect.stringContaining('dog'), '']);
  });

  test('detections without scores give a matrix, a warning and no mAP', async () => {
    const files = { 'labels/a.txt': `0 ${CENTERED}`, 'predictions/a.txt': `0 ${CENTERED}` };
    const report = await evaluateYolo(files);
    expect([listOutcomes(report), report.map]).toEqual([[[0, 1, 0, 0]], undefined]);
    expect(report.warnings).toEqual([expect.stringContaining('no scores')]);
    await expectError(() => evaluateYolo(files, { threshold: 0.5 }), /`threshold` needs detections with scores/);
  });

  test.for([
    ['0 320 240 50 50', /x is 320, and YOLO coordinates are normalised/],
    ['0 0.5 0.5 -0.1 0.1', /negative width/],
    [`0 ${CENTERED} 0.9`, /6 fields.*swap `true` and `pred`/],
    [`0 ${CENTERED} ${CENTERED}`, /polygons/],
    [`cat ${CENTERED}`, /"cat" is not a finite number/],
    [`2 ${CENTERED}`, /class 2 is not among the names/],
  ])('the line "%s" is refused with its file and line', async ([line, pattern]) => {
    const files = {
      'data.yaml': 'names: [a, b]',
      'labels/a.txt': `0 ${CENTERED}\n\n${line}\n`,
      'predictions/a.txt': '',
    };
    await expectError(() => evaluateYolo(files), new RegExp(`a\\.txt, line 3: .*${pattern.source}`));
  });
});

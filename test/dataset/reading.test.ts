import { join } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import {
  confusionMatrix,
  evaluateRuns,
  mergeMatrices,
  readErrorRows,
  readMatrix,
  readMultilabel,
  readPredictions,
  readScores,
  rocCurve,
} from 'confmat';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { expectError, IGNORE_WARNINGS } from '../support/expect';
import { createTempDirectory } from '../support/files';

const toCsv = (...lines: string[]) => Buffer.from(`${lines.join('\n')}\n`);
const evaluate = (inputs, options = {}) => evaluateRuns(inputs, { ...IGNORE_WARNINGS, ...options });
const readColumnRoles = async (input, options = {}) => (await evaluate(input, options)).sources[0].columns;

describe('class rules', () => {
  test('arrays, records, shards and counted matrices give one matrix', async () => {
    const label = fc.constantFrom('a', 'b', 'c', 'd');
    const rules = fc.record(
      {
        ignore: fc.constantFrom('c', 'd'),
        labelMap: fc.constantFrom({ d: 'a' }, { c: 'b' }),
        countInvalid: fc.boolean(),
        labels: fc.constant(['b', 'a']),
      },
      { requiredKeys: [] },
    );
    const property = fc.asyncProperty(
      fc.array(fc.tuple(label, label), { maxLength: 8 }),
      rules,
      async (drawn, classRules) => {
        const pairs = [['a', 'a'], ['b', 'b'], ...drawn, ['a', 'b']];
        const options = { ...classRules, ...IGNORE_WARNINGS };
        const arrays = { yTrue: pairs.map(([actual]) => actual), yPred: pairs.map(([, predicted]) => predicted) };
        const expected = confusionMatrix({ ...arrays, ...options }).toJSON();
        const records = pairs.map(([y_true, y_pred]) => ({ y_true, y_pred }));
        const counted = Buffer.from(JSON.stringify(confusionMatrix(arrays)));
        expect((await readMatrix(records, options)).toJSON()).toEqual(expected);
        expect((await readMatrix(counted, options)).toJSON()).toEqual(expected);
        const shards = [
          toCsv('Predicted,Actual', 'a,a'),
          gzipSync(toCsv('y_true,y_pred', ...pairs.slice(1).map(String))),
        ];
        const [merged, whole] = [
          await evaluate(shards, { ...classRules, merge: true }),
          await evaluate(records, classRules),
        ];
        expect(merged.classes).toEqual(whole.classes);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test('a prediction of an ignored label is invalid', () => {
    const matrix = confusionMatrix({ yTrue: [0, 1, 1, 255], yPred: [0, 1, 255, 1], ignore: '255' });
    expect(matrix.toJSON()).toMatchObject({ labels: [0, 1], leftOut: [[1, null, 1]], omitted: { ignored: 1 } });
  });

  test('rows of scores stand for the sorted text labels', () => {
    const yPred = { data: Float32Array.of(0.2, 0.8, 0.9, 0.1, 0.6, 0.4), shape: [3, 2] };
    expect(confusionMatrix({ yTrue: ['b', 'a', 'b'], yPred }).toArray()).toEqual([
      [1, 0],
      [1, 1],
    ]);
  });

  test('mergeMatrices takes runs, and keeps a stated order', async () => {
    const run = await readPredictions({ true: ['a', 'b'], pred: ['a', 'a'] });
    const stated = confusionMatrix({ yTrue: ['b'], yPred: ['b'], labels: ['b', 'a'] });
    expect(mergeMatrices([run, stated])).toMatchObject({ labels: ['b', 'a'], isOrderAssumed: false });
    expect(mergeMatrices([run, run])).toMatchObject({ labels: ['a', 'b'], isOrderAssumed: true });
  });
});

describe('column roles', () => {
  test.each([
    ['Actual_Churn,mlp_prediction', { true: 'Actual_Churn', pred: 'mlp_prediction' }],
    ['true_intent,svm_pred,mlp_pred', { true: 'true_intent', pred: ['svm_pred', 'mlp_pred'] }],
    ['grade_true,oof_prob', { true: 'grade_true', score: 'oof_prob' }],
    ['y_true,y_pred,positive_probability', { true: 'y_true', pred: 'y_pred', score: 'positive_probability' }],
    ['y_true,y_pred,credit_score', { true: 'y_true', pred: 'y_pred' }],
    ['y_true,score,pred_time', { true: 'y_true', score: 'score' }],
    ['y_true,y_pred,Freq', { true: 'y_true', pred: 'y_pred', weight: 'Freq' }],
    ['id,y_true,y_pred,count', { true: 'y_true', pred: 'y_pred' }],
    ['y_true,y_pred,frequency', { true: 'y_true', pred: 'y_pred' }],
  ])('the header %s gives %j', async (header, expected) => {
    const createRow = (row: number) =>
      header.split(',').map((name) => (/prob|score|freq|count/i.test(name) ? 0.2 + 0.6 * (row % 2) : row % 2));
    expect(await readColumnRoles(toCsv(header, ...[0, 1, 2, 3].map((row) => createRow(row).join())))).toEqual(expected);
  });

  test('lists of boxes or tags need a task', async () => {
    const boxes = [{ label: 'cat', bbox: [0, 0, 1, 1], score: 0.9 }];
    await expectError(() => readMatrix([{ y_true: boxes, y_pred: boxes }]), /`task` to detection/);
    await expectError(() => readMatrix([{ y_true: ['B-PER'], y_pred: ['O'] }]), /`task` to spans/);
    await expectError(() => confusionMatrix({ yTrue: [['B-PER', 'O']], yPred: [['O', 'O']] }), /`task` set to spans/);
  });

  test('one error names every missing option', () =>
    expectError(() => readMatrix([{ question: 'a', answer: 'a' }]), /`true` and `pred`/));

  test('score: false uses neither scores nor confidences', async () => {
    const input = toCsv('y_true,y_pred,score,confidence', '0,0,0.1,0.9', '1,1,0.8,0.8');
    expect(await readColumnRoles(input, { score: false })).toEqual({ true: 'y_true', pred: 'y_pred' });
    await expectError(() => readScores(input, { score: false }), /needs scores/);
  });

  test.each(['by', 'subject', 'id', 'score'])('a misspelled path in %s is an error', (option) =>
    expectError(
      () => evaluate([{ y_true: 0, y_pred: 0, meta: { value: 1 } }], { [option]: 'meta.valeu' }),
      /meta\.valeu/,
    ),
  );

  test('ECE is computed past 100,000 rows', async () => {
    const createColumn = (getCell: (row: number) => number) =>
      Array.from({ length: 100_010 }, (_, row) => getCell(row));
    const columns = {
      y_true: createColumn((row) => row % 3),
      y_pred: createColumn((row) => (row + Number(row % 10 === 0)) % 3),
      confidence: createColumn(() => 0.95),
    };
    expect((await evaluate(columns, { keepRows: false })).ece).toBeCloseTo(0.05, 9);
  });
});

describe('ids, subjects and groups', () => {
  const VISITS = toCsv('id,site,y_true,y_pred', 'p1,x,0,0', 'p1,y,1,1', 'p2,x,1,0');

  test('a repeated id suggests subject, which keeps the units', async () => {
    await expectError(() => readMatrix(VISITS, { id: 'id' }), /`subject`/);
    const { samples } = await readPredictions(VISITS, { subject: 'id' });
    expect(samples?.subjects).toEqual({ ids: ['p1', 'p2'], indices: Uint32Array.of(0, 0, 1) });
  });

  test('an id column that is found by name is used only where it is distinct', async () => {
    expect((await readPredictions(VISITS)).samples?.ids).toBeUndefined();
    expect((await readPredictions(VISITS, { by: 'site' })).get('x')?.samples?.ids).toEqual(['p1', 'p2']);
  });

  test('ids that repeat beside a model column suggest by', async () => {
    const { warnings } = await evaluate(toCsv('id,model,y_true,y_pred', '1,a,0,0', '1,b,0,1'));
    expect(warnings).toContainEqual(expect.stringMatching(/`by` model/));
  });

  test('groups of several columns are sorted by value, and slashes do not merge them', async () => {
    const input = toCsv('g,h,y_true,y_pred', 'a/b,c,0,0', 'a,b/c,0,0', 'a,,0,0');
    expect([...(await readMatrix(input, { by: ['g', 'h'] })).keys()]).toEqual(['a/"b/c"', 'a/(empty)', '"a/b"/c']);
  });

  test('runNames does not rename the groups of by', () =>
    expectError(() => evaluate(VISITS, { by: 'site', runNames: ['y', 'x'] }), /`runNames`/));

  test('a group without the positive class has an undefined AUC', async () => {
    const input = toCsv('g,y_true,score', 'x,cat,0.9', 'x,dog,0.1', 'y,dog,0.3', 'y,fox,0.1');
    const scores = await readScores(input, { by: 'g', positive: 'cat' });
    expect([...scores.values()].map((samples) => rocCurve({ ...samples, ...IGNORE_WARNINGS }).auc)).toEqual([
      1,
      Number.NaN,
    ]);
  });
});

describe('thresholdFrom', () => {
  const VALIDATION = toCsv('y_true,first,second', '0,0.1,0.6', '1,0.3,0.8');
  const TEST = toCsv('y_true,first,second', '0,0.5,0.5', '1,0.7,0.9');

  test('each model gets its own threshold', async () => {
    const runs = await readPredictions(TEST, {
      score: ['first', 'second'],
      threshold: 'youden',
      thresholdFrom: VALIDATION,
    });
    expect([...runs.values()].map((run) => [run.threshold, run.matrix.toArray()[0][1]])).toEqual([
      [0.3, 1],
      [0.8, 0],
    ]);
    expect(runs.get('first').thresholdSelection).toEqual({ criterion: 'youden', selectedOn: 'validation' });
  });

  test('it needs a criterion, and one file for each input', async () => {
    const options = { score: 'first', thresholdFrom: VALIDATION };
    await expectError(() => evaluate(TEST, { ...options, threshold: 0.5 }), /needs a criterion/);
    await expectError(() => evaluate([TEST, TEST], { ...options, threshold: 'f1' }), /2 inputs/);
  });
});

describe('multi-label data', () => {
  const TAGS = toCsv('id,fold,y_true,y_pred', '1,10,a|b,a|x', '2,2,a,a', '3,2.0,b,x', '4,2,a,a', '5,2,,[]');

  test.each([{}, { labelMap: { x: 'b' } }, { ignore: 'x' }, { dropMissing: true }, { by: 'fold' }])(
    'streaming gives the report of the rows with %j',
    async (options) => {
      const [streamed, kept] = await Promise.all(
        [false, true].map((keepRows) => evaluate(TAGS, { ...options, multilabel: true, keepRows })),
      );
      expect(streamed).toEqual(kept);
    },
  );

  test('the class rules apply to each label', async () => {
    expect((await evaluate(TAGS, { multilabel: true, labelMap: { x: 'b' } })).subsetAccuracy).toBe(1);
    expect((await readMultilabel(TAGS, { ignore: 'x' })).labels).toEqual(['a', 'b']);
    expect((await readMultilabel(TAGS, { dropMissing: true, ...IGNORE_WARNINGS })).omitted?.missing).toBe(1);
  });

  test('error rows are read from joined shards after their streams are closed', async () => {
    const directory = createTempDirectory({ 'truth.csv': 'id,y_true\n1,a|b\n2,a\n3,b\n' });
    const shards = ['id,y_pred\n3,a\n', 'y_pred,id\nb|a,1\na|b,2\n'].map((text) => Readable.from([text]));
    const result = await evaluate(shards, { multilabel: true, merge: true, trueFile: join(directory, 'truth.csv') });
    expect((await Array.fromAsync(readErrorRows(result))).map(({ id, y_true }) => [id, y_true])).toEqual([
      ['3', 'b'],
      ['2', 'a'],
    ]);
  });

  test('indicator columns are joined with a second table', async () => {
    const trueFile = toCsv('id,true_a,true_b', '1,1,0', '2,0,1');
    const run = await readMultilabel(toCsv('id,pred_a,pred_b', '2,1,1', '1,1,0'), { trueFile });
    expect([run.yTrue, run.yPred]).toEqual([
      [['b'], ['a']],
      [['a', 'b'], ['a']],
    ]);
  });

  test('several columns of sets are several models', async () => {
    const result = await evaluate(toCsv('y_true,old,new', 'a|b,a,a|b', 'b,b,b'), {
      multilabel: true,
      pred: ['old', 'new'],
    });
    expect(result.groups.map(({ report }) => report.subsetAccuracy)).toEqual([0.5, 1]);
  });
});

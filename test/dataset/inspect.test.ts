import { Readable } from 'node:stream';
import { evaluateRuns, inspectInput, readHeatmap } from 'confmat';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectError, IGNORE_WARNINGS } from '../support/expect';

const inspect = (text, options = {}) => inspectInput(Buffer.from(text), { ...IGNORE_WARNINGS, ...options });

test('lists nested paths with sample values, and gives the inference error as a finding', async () => {
  const lines = ['a', 'b'].map((topic) => `${JSON.stringify({ question: { topic }, choices: [{ text: 'x' }] })}\n`);
  const { fields, error } = await inspectInput(Readable.from(lines));
  expect(fields).toEqual([
    { path: 'question.topic', values: ['a', 'b'] },
    { path: 'choices.0.text', values: ['x'] },
  ]);
  expect(error.option).toBe('true');
});

test.each([
  ['a,b\nx,y\n', ['a', 'b'], /`true`/],
  ['y_true,y_pred\na,a\nb\n', ['y_true', 'y_pred'], /line 3/],
  ['{"n": 1, "worst": [{"true": "a"}]}', ['n', 'worst.0.true'], /`records`/],
])('describes %j, which gives no run', async (text, paths, message) => {
  const { fields, error } = await inspect(text);
  expect(fields.map(({ path }) => path)).toEqual(paths);
  expect(error.message).toMatch(message);
});

test('reports the assumed axis and the uncounted numbers of a matrix', async () => {
  const { options, assumptions } = await inspect(',a,b,recall\na,1,3,0.25\nb,0,4,1\n\naccuracy,0.625\n');
  expect(options).toEqual({ rowAxis: 'true' });
  expect(assumptions.join('\n')).toMatch(/rows are the true classes\n.*"recall"\n.*: 5/);
});

const COLUMNS = {
  prediction: (i) => (i % 5 === 0 ? 1 - (i % 2) : i % 2),
  score: (i) => (i % 2) * 0.3 + i / 50,
  probs: (i) => JSON.stringify(`[${1 - ((i % 2) * 0.3 + i / 50)}, ${(i % 2) * 0.3 + i / 50}]`),
  confidence: (i) => 0.5 + i / 50,
  sample_weight: (i) => 1 + (i % 3),
  id: (i) => `s${i}`,
  size: (i) => i * i,
};

test('the reported options reproduce the reading', () =>
  fc.assert(
    fc.asyncProperty(
      fc.shuffledSubarray(Object.keys(COLUMNS)),
      fc.constantFrom('Actual', 'y_true', 'label'),
      async (names, trueName) => {
        const rows = Array.from({ length: 20 }, (_, i) => [i % 2, ...names.map((name) => COLUMNS[name](i))]);
        const text = [[trueName, ...names], ...rows].join('\n');
        const { options, error } = await inspect(text);
        const evaluate = (stated) => evaluateRuns(Buffer.from(text), { ...IGNORE_WARNINGS, ...stated });
        if (error) return expectError(() => evaluate({}), /./);
        const toNumbers = (result) => JSON.stringify(result, (key, value) => (key === 'sources' ? undefined : value));
        expect(options.true).toBe(trueName);
        expect(toNumbers(await evaluate(options))).toBe(toNumbers(await evaluate({})));
      },
    ),
  ));

test.each([
  ['lr,16,32\n0.1,0.5,0.6\n0.01,0.7,0.8', {}, ['0.1', '0.01']],
  ['depth,gini,entropy\n2,0.5,0.6\n4,0.7,0.8', {}, ['2', '4']],
  ['lr,adam,sgd\n0.1,0.5,0.6\n0.01,0.7,0.8', { indexColumn: true }, ['0.1', '0.01']],
  ['a,b\n0.5,0.6\n0.7,0.8', {}, undefined],
])('readHeatmap finds the row labels of %j', async (text, options, rowLabels) => {
  const table = await readHeatmap(Buffer.from(text), options);
  expect([table.rowLabels, table.values.flat()]).toEqual([rowLabels, [0.5, 0.6, 0.7, 0.8]]);
});

test('readHeatmap refuses an unknown option', () => expectError(() => readHeatmap('a.csv', { shet: 'a' }), /shet/));

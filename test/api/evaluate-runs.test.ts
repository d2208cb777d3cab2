import { compareRuns, evaluateRuns } from 'confmat';
import { expect, test } from 'vitest';
import { collectWarnings, expectError, IGNORE_WARNINGS } from '../support/expect';

const COLUMNS = { y_true: ['a', 'b', 'b'], y_pred: ['x', 'b', 'a'] };

test('the options may be a parsed configuration file', async () => {
  const { warnings, onWarning } = collectWarnings();
  const config = {
    $schema: 'config.schema.json',
    labelMap: 'x=a',
    names: 'a=cat',
    min: { 'recall:cat': 1 },
    maxDrop: { f1: 0 },
  };
  const result = await evaluateRuns(COLUMNS, { ...config, onWarning });
  expect(result).toMatchObject({ passed: true, accuracy: 2 / 3, warnings });
  expect(warnings).toEqual([expect.stringContaining('`maxDrop` is not applied')]);
});

test.each([
  [{ output: 'report.md' }, /`output` selects an output.*renderReport/],
  [{ labelMap: 'names.txt' }, /`labelMap` must be/],
  [null, /must be an object/],
])('the options %j are refused', async (options, pattern) => {
  await expectError(() => evaluateRuns(COLUMNS, options), pattern, 'INVALID_OPTION');
});

test('a comparison needs exactly two runs', async () => {
  await expectError(() => compareRuns(COLUMNS, undefined, IGNORE_WARNINGS), /needs 2 runs, not 1/);
});

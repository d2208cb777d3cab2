import { describe, expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { expectClose } from '../support/expect';
import { createTempDirectory } from '../support/files';
import { runJson } from './project';

describe('--multilabel', () => {
  const LISTS = [
    [['a', 'b'], ['a']],
    [['c'], ['b', 'c']],
    [[], []],
  ];
  const FILES = {
    'lists.jsonl': LISTS.map(([y_true, y_pred]) => JSON.stringify({ y_true, y_pred })).join('\n'),
    'bars.csv': 'id,y_true,y_pred\n1,a|b,a\n2,c,b | c\n3,,\n',
    'semicolons.csv': 'id,y_true,y_pred\n1,a;b,a\n2,c,b; c\n3,,\n',
    'python.csv': `y_true,y_pred\n"['a', 'b']",['a']\n['c'],"['b', 'c']"\n[],[]\n`,
    'columns.csv': 'true_a,true_b,true_c,pred_a,pred_b,pred_c\n1,1,0,1,0,0\n0,0,1,0,1,1\n0,0,0,0,0,0\n',
    'scores.csv': 'y_true,PROB_A,PROB_B,PROB_C\na|b,0.9,0.4,0.1\nc,0.2,0.6,0.5\n,0.1,0.1,0.3\n',
  };

  test.each(Object.keys(FILES))('reads %s', (name) => {
    const report = runJson(
      createTempDirectory(FILES),
      `report ${name} --multilabel${name === 'scores.csv' ? ' --threshold 0.5' : ''}`,
    );
    expectClose(report, {
      classes: [
        { label: 'a', f1: 1 },
        { label: 'b', fp: 1, fn: 1, tn: 1 },
        { label: 'c', f1: 1 },
      ],
      hammingLoss: 2 / 9,
      subsetAccuracy: 1 / 3,
      samples: { f1: 4 / 9 },
    });
  });

  test('is inspected, and the flags state the same reading', () => {
    const directory = createTempDirectory(FILES);
    const { flags } = runJson(directory, 'inspect columns.csv --multilabel');
    expect(flags).toBe('--true true_a,true_b,true_c --pred pred_a,pred_b,pred_c --multilabel');
    const { sources: _, ...report } = runJson(directory, 'report bars.csv --multilabel');
    expect(runJson(directory, `report columns.csv ${flags}`)).toMatchObject(report);
  });

  test('keeps commas in labels that bars delimit, and refuses two vocabularies', () => {
    const directory = createTempDirectory({
      'p.csv': 'y_true,y_pred\n"food, drink","food, drink"\nart|news,art\n',
      'q.csv': 'y_true,y_pred\nart|news,0\nart,1|2\n',
    });
    expect(runJson(directory, 'report p.csv --multilabel').classes.map(({ label }) => label)).toEqual([
      'art',
      'food, drink',
      'news',
    ]);
    expect(runCli(directory, 'report q.csv --multilabel').stderr).toMatch(/the true and predicted labels differ/);
  });

  test('draws a matrix and a curve for each label, and compares', () => {
    const directory = createTempDirectory(FILES);
    expect(runCli(directory, 'plot bars.csv --multilabel -o - --format svg').stdout).toContain('(c) c');
    expect(runCli(directory, 'roc scores.csv --multilabel -o - --format svg').stdout).toContain('b (AUC = 0.500)');
    expect(
      runJson(directory, 'compare bars.csv columns.csv --multilabel --paired --confidence 0.95').tests,
    ).toMatchObject({
      paired: true,
      mcnemar: { pValue: 1 },
    });
  });
});

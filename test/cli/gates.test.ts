import { cpSync } from 'node:fs';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { runCli, runShell } from '../support/cli';
import { createTempDirectory, resolveProjectPath } from '../support/files';
import { CHANGED, createProject, readText, runJson, SLICES } from './project';

test('a selected threshold is reported exactly, and reproduces its matrix', () => {
  const args = `report ${resolveProjectPath('examples/data/tumours-size.csv')} --positive malignant --threshold`;
  const { thresholdSelection, ...report } = runJson('.', `${args} youden`);
  expect(thresholdSelection).toEqual({ criterion: 'youden', selectedOn: 'evaluated' });
  expect(report.threshold).toBe(0.4007);
  expect(runJson('.', `${args} ${report.threshold}`)).toEqual(report);
});

test('a loss takes a maximum, and no minimum', () => {
  const args = `report ${resolveProjectPath('examples/data/iris.csv')}`;
  expect(
    ['--max logLoss=0.5', '--max logLoss=0.4', '--min logLoss=0.4'].map(
      (gate) => runCli('.', `${args} ${gate}`).status,
    ),
  ).toEqual([0, 1, 2]);
});

test('ECE uses the confidence column at any file size', () => {
  const directory = createTempDirectory({
    'p.csv': `y_true,y_pred,confidence\n${'a,a,0.75\nb,c,0.75\nc,c,0.75\nb,a,0.75\n'.repeat(30_000)}`,
  });
  expect(runJson(directory, 'report p.csv --metrics ece').ece).toBeCloseTo(0.25, 12);
  expect(runJson(directory, 'compare p.csv p.csv --max-drop ece=0').passed).toBe(true);
});

describe('the verdict', () => {
  test('is in every format, with the gate, the warnings and the omitted rows', () => {
    const directory = createProject({ 'gaps.csv': `${SLICES}5,en,five,,a\n` });
    const names = ['o.txt', 'o.md', 'o.csv', 'o.tex', 'o.xml', 'o.html'];
    expect(
      runCli(directory, `report gaps.csv --drop-missing --min accuracy=0.9 -o o.json -o ${names.join(' -o ')}`).status,
    ).toBe(1);
    for (const name of names) {
      for (const text of ['accuracy is 0.7500, below the minimum of 0.9', 'skipped 1 row', '1 with an empty label'])
        expect(readText(directory, name), name).toContain(text);
    }
    expect(JSON.parse(readText(directory, 'o.json'))).toMatchObject({
      passed: false,
      gates: [{ gate: 'accuracy', passed: false, value: 0.75, limit: 0.9 }],
      warnings: [expect.stringContaining('skipped 1 row')],
      omitted: { missing: 1 },
    });
    expect(readText(directory, 'o.md')).toMatch(/^## ❌ FAILED/);
    expect(readText(directory, 'o.xml')).toContain('<testsuite name="confmat" tests="1" failures="1"');
    expect(Papa.parse(readText(directory, 'o.csv').trim(), { header: true }).errors).toEqual([]);
  });

  test('is an annotation under GitHub Actions, in which a label stays text', () => {
    const directory = createTempDirectory({
      'p.csv':
        'y_true,y_pred\n"50%0A\n::stop-commands::x ##[error]<b>",b\nb,b\n"50%0A\n::stop-commands::x ##[error]<b>","50%0A\n::stop-commands::x ##[error]<b>"\n',
    });
    const { stdout, stderr } = runCli(directory, 'report p.csv --min recall=0.9 --format junit', {
      env: { ...process.env, GITHUB_ACTIONS: 'true' },
    });
    expect(stderr.split('\n').filter((line) => line.trim().startsWith('::'))).toEqual([
      expect.stringMatching(/^::error title=confmat::recall of "50%250A/),
    ]);
    expect(stderr).not.toContain('##[');
    expect(stdout).not.toContain('<b>');
  });

  test('keeps Markdown under 65,536 characters with 5,000 classes', () => {
    const rows = Array.from({ length: 5000 }, (_, i) => `${'label'.repeat(20)}${i}`).map(
      (label) => `${label},${label}\n`,
    );
    const directory = createTempDirectory({ 'p.csv': `y_true,y_pred\n${rows.join('')}` });
    expect(runCli(directory, 'report p.csv --min recall=0.5 -o o.md').status).toBe(0);
    expect(readText(directory, 'o.md')).toMatch(/^## ✅ PASSED.*more lines are left out.*\| accuracy /s);
    expect(readText(directory, 'o.md').length).toBeLessThan(65_536);
  });
});

test.each([
  ['is truncated', 'y_true,y_pred\na,a\nb,b\n', ''],
  ['has another id', CHANGED.replace('3,fr', '9,fr'), ' --id id'],
])('a gated comparison fails if the new run %s, unless --unpaired', (_, content, flags) => {
  const directory = createProject({ 'new.csv': content });
  const args = `compare base.csv new.csv --max-drop accuracy=0.5${flags}`;
  expect(runCli(directory, args)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/failed: the new run lacks \d of the base run's samples/),
  });
  expect(runCli(directory, `${args} --unpaired`)).toMatchObject({ status: 0, stderr: '' });
});

test('the example of a text classifier finds the language that regressed', () => {
  const directory = createTempDirectory();
  cpSync(resolveProjectPath('examples/text-classifier'), directory, { recursive: true });
  const { gates } = runJson(directory, 'compare base.jsonl new.jsonl --config confmat.json');
  const dropGates = gates.filter(({ kind }) => kind === 'maxDrop');
  expect(dropGates.map(({ group = 'overall', passed }) => `${group} ${passed}`)).toEqual([
    'overall false',
    'de true',
    'en true',
    'fr false',
  ]);
});

test('compare applies min and max to all of the new run, and report warns of maxDrop', () => {
  const directory = createProject({
    'new.csv': `${SLICES}5,de,five,a,b\n`,
    'c.json': '{ "min": { "accuracy": 0.7 }, "maxDrop": { "accuracy": 0.1 } }',
  });
  const { gates } = runJson(directory, 'compare base.csv new.csv --config c.json');
  expect(gates).toMatchObject([
    { kind: 'maxDrop', passed: true },
    { kind: 'min', passed: false, value: 0.6 },
  ]);
  expect(runCli(directory, 'report base.csv --config c.json')).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^warning: --max-drop is not applied/),
  });
});

test('a failed gate is printed once where both streams are one log', () => {
  const { stdout } = runShell(createProject(), 'confmat report base.csv --min accuracy=0.9 2>&1');
  expect(stdout.match(/below the minimum/g)).toHaveLength(1);
});

import { describe, expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { expectClose } from '../support/expect';
import { createTempDirectory } from '../support/files';
import { createProject, runJson } from './project';

describe('groups', () => {
  test('are formed by --by, by several files and by several columns', () => {
    const directory = createProject({ 'models.csv': 'y_true,forest,network\na,a,b\nb,b,b\n' });
    const listAccuracies = (args) =>
      runJson(directory, args).groups.map(({ name, report }) => `${name} ${report.accuracy}`);
    expect(listAccuracies('report base.csv --by lang')).toEqual(['en 1', 'fr 0.5']);
    expect(listAccuracies('report base.csv new.csv')).toEqual(['base 0.75', 'new 0.75']);
    expect(listAccuracies('report models.csv --pred forest --pred network')).toEqual(['forest 1', 'network 0.5']);
    expectClose(runJson(directory, 'report base.csv --by lang --mean'), {
      overall: { accuracy: 0.75 },
      mean: { accuracy: 0.75 },
      std: { accuracy: 0.5 / Math.SQRT2 },
    });
    expect(runJson(directory, 'compare models.csv --pred forest --pred network').change.accuracy).toBe(-0.5);
  });

  test.each([
    [
      'markdown',
      /\| group \| accuracy \| sensitivity \| support \|.*\| en \| 1\.00 \| 1\.00 \| 2 \|.*\| fr \| 0\.50 \| 0\.00 \|/s,
    ],
    ['latex', /en & 1\.00 .*fr & 0\.50 & 0\.00 /s],
    ['table --locale zh', /分组 准确率 灵敏度 样本数/],
  ])('have one row each in %s', (format, pattern) => {
    const { stdout } = runCli(
      createProject(),
      `report base.csv --by lang --metrics accuracy,sensitivity --positive a --digits 2 --format ${format}`,
    );
    expect(stdout.replace(/ +/g, ' ')).toMatch(pattern);
  });

  test('of several models are averaged model by model', () => {
    const directory = createTempDirectory({ 'f.csv': 'fold,y_true,p,q\n1,a,a,b\n1,b,b,b\n2,a,a,b\n2,b,a,a\n' });
    const flags = 'f.csv --pred p,q --by fold';
    expectClose(runJson(directory, `report ${flags} --mean`).models, [
      { name: 'p', mean: { accuracy: 0.75 } },
      { name: 'q', mean: { accuracy: 0.25 } },
    ]);
    expect(runCli(directory, `report ${flags} --mean --metrics accuracy --digits 2`).stdout).toMatch(
      /^q +0.25 ± 0.35/m,
    );
    expect(runCli(directory, `plot ${flags} --mean -o - --format svg`).stdout).toMatch(/\(a\) p.*\(b\) q/s);
    expect(runJson(directory, `compare ${flags}`).groups.map(({ comparison }) => comparison.change.accuracy)).toEqual([
      -0.5, -0.5,
    ]);
  });

  test('are each gated, unless the gate names one group', () => {
    const directory = createProject();
    expect(runCli(directory, 'report base.csv --by lang --min accuracy=0.7')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/failed: accuracy in "fr" is 0.5000[^\n]*\n$/),
    });
    expect(runCli(directory, 'report base.csv --by lang --min accuracy@en=0.7').status).toBe(0);
    expect(runCli(directory, 'report base.csv --by lang --min accuracy@de=0.7')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('group "de" is unknown'),
    });
    expect(runCli(directory, 'compare base.csv new.csv --by lang --max-drop accuracy=0.1').stderr).toMatch(
      /failed: accuracy in "en" went from 1.0000 to 0.5000/,
    );
  });
});

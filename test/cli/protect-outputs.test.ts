import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { createProject, readText, SLICES } from './project';

test.each([
  ['truth.csv', 'id,answer\n1,a\n', '--errors'],
  ['wrong-only.csv', 'y_true,y_pred\na,b\n', '--errors'],
  ['records.jsonl', '{"id":1}\n', '--errors'],
  ['data.tsv', 'y_true\ty_pred\na\ta\n', '--format csv -o'],
  ['notes.txt', 'accuracy was low\n', '-o'],
  ['package.json', '{\n  "name": "a"\n}\n', '-o'],
  ['weights', '\0\u0001', '--format png -o'],
])('the unrelated file %s is replaced only with --force', (name, content, flags) => {
  const directory = createProject({ [name]: content });
  const args = `report base.csv ${flags} ${name}`;
  expect(runCli(directory, args)).toMatchObject({ status: 2, stderr: expect.stringContaining('--force') });
  expect(readText(directory, name)).toBe(content);
  expect(runCli(directory, `${args} --force`).status).toBe(0);
  expect(readText(directory, name)).not.toBe(content);
  // The file is now an output of confmat.
  expect(runCli(directory, args).status).toBe(0);
});

test.each([
  'report base.csv --by lang --min accuracy=0 --locale zh',
  'report base.csv new.csv --mean --confidence 0.9 --title Nightly',
  'report base.csv --matrix --normalize true',
  'report base.csv --metrics accuracy --transpose --percent --headings accuracy=Top1',
  'compare base.csv new.csv --by lang --max-drop accuracy=1',
])('%s replaces each of its own outputs', (args) => {
  const directory = createProject();
  const command = `${args} -o o.txt -o o.csv -o o.json --errors e.csv`;
  expect(runCli(directory, command).status).toBe(0);
  expect(runCli(directory, command)).toMatchObject({ status: 0, stderr: expect.not.stringContaining('error') });
});

test.each(['markdown', 'latex', 'junit', 'html', 'svg', 'pdf', 'tiff', 'jpeg', 'webp'])(
  '%s without an extension is recognised as an output',
  (format) => {
    const directory = createProject();
    const command = `report base.csv --format ${format} -o result`;
    expect([runCli(directory, command).status, runCli(directory, command).status]).toEqual([0, 0]);
  },
);

test.each(['report parts --errors parts/e.csv', 'report parts -o link/new/r.md --force', 'plot parts --out-dir parts'])(
  '%s does not write into the input directory',
  (args) => {
    const directory = createProject();
    mkdirSync(join(directory, 'parts'));
    writeFileSync(join(directory, 'parts/part-0.csv'), SLICES);
    symlinkSync('parts', join(directory, 'link'));
    expect(runCli(directory, args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('input directory parts'),
    });
    expect(readdirSync(join(directory, 'parts'))).toEqual(['part-0.csv']);
  },
);

test('a file of subjects is an input, which --force does not replace', () => {
  const directory = createProject({ 't.txt': 'a\nb\n', 'p.txt': 'a\na\n', 's.txt': '1\n2\n' });
  const { status, stderr } = runCli(directory, 'report --true t.txt --pred p.txt --subject s.txt -o s.txt --force');
  expect([status, stderr, readText(directory, 's.txt')]).toEqual([
    2,
    expect.stringContaining('also an input'),
    '1\n2\n',
  ]);
});

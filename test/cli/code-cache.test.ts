import { spawnSync } from 'node:child_process';
import { globSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory, resolveProjectPath } from '../support/files';

const INPUT_PATH = resolveProjectPath('examples/data/digits-bayes.csv');

function runCommand(environment: Record<string, string>, ...args: string[]): Buffer {
  const { status, stdout, stderr } = spawnSync(process.execPath, [resolveProjectPath('dist/cli.js'), ...args], {
    env: { PATH: process.env.PATH, ...environment },
  });
  expect({ status, stderr: String(stderr) }).toEqual({ status: 0, stderr: '' });
  return stdout;
}

const listEntries = (directory: string): string[] => globSync(join(directory, '**/*.cache'));

test.each([
  ['plot', ['-o', '-']],
  ['report', []],
])('%s stores each of its chunks once, and has the same output with and without the cache', (command, flags) => {
  const directory = createTempDirectory();
  const run = (environment: Record<string, string> = {}): Buffer =>
    runCommand({ NODE_COMPILE_CACHE: directory, ...environment }, command, INPUT_PATH, ...flags);
  const expected = run({ NODE_DISABLE_COMPILE_CACHE: '1' });
  expect(listEntries(directory)).toEqual([]);

  expect(run().equals(expected)).toBe(true);
  const entries = listEntries(directory);
  // A chunk that contains import() has no entry.
  const chunks = globSync(resolveProjectPath(`dist/chunk-{,cli-,metrics-}{plot-report,${command}}.js`));
  expect(entries.map((path) => basename(path))).toEqual(
    expect.arrayContaining(chunks.map((path) => `${command}-${basename(path)}.cache`)),
  );
  expect(chunks.length).toBeGreaterThan(3);

  const listInodes = (): number[] => entries.map((path) => statSync(path).ino);
  const inodes = listInodes();
  expect(run().equals(expected)).toBe(true);
  expect(listInodes()).toEqual(inodes);
});

test('an entry that is truncated or belongs to another source is replaced', () => {
  const directory = createTempDirectory();
  const run = (): string => String(runCommand({ NODE_COMPILE_CACHE: directory }, 'report', INPUT_PATH));
  const expected = run();
  const [truncatedPath, stalePath] = listEntries(directory);
  const truncatedSize = statSync(truncatedPath).size - 1000;
  truncateSync(truncatedPath, truncatedSize);
  writeFileSync(stalePath, readFileSync(stalePath).fill('#', 0, 1));
  expect(run()).toBe(expected);
  expect(statSync(truncatedPath).size).toBeGreaterThan(truncatedSize);
  expect(readFileSync(stalePath, 'latin1')[0]).not.toBe('#');
});

test('a command that loads many chunks into an empty cache prints no warning', () => {
  const directory = createTempDirectory();
  runCommand({ NODE_COMPILE_CACHE: directory }, 'metrics', INPUT_PATH, '-o', '-');
  expect(listEntries(directory).length).toBeGreaterThan(process.getMaxListeners());
});

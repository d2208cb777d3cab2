import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory, resolveProjectPath } from '../support/files';

const COMMAND = [resolveProjectPath('dist/cli.js'), 'plot', resolveProjectPath('examples/data/digits-bayes.csv')];

test.skipIf(process.platform === 'win32')('output that overfills a non-blocking pipe is complete', () => {
  // Creating process.stdout makes the pipe non-blocking.
  const directory = createTempDirectory({ 'preload.cjs': 'process.stdout;' });
  const args = ['-r', './preload.cjs', ...COMMAND, '--dpi', '600', '-o'];
  spawnSync(process.execPath, [...args, 'expected.png'], { cwd: directory });
  const expected = readFileSync(join(directory, 'expected.png'));
  expect(expected.length).toBeGreaterThan(2 * 65_536);
  // The reader pauses after the first byte.
  const script = '"$@" - | { dd bs=1 count=1 2>/dev/null; sleep 0.3; cat; }';
  const { stdout, stderr } = spawnSync('sh', ['-c', script, 'sh', process.execPath, ...args], { cwd: directory });
  expect(String(stderr)).toBe('');
  expect(stdout.equals(expected)).toBe(true);
});

test('a command whose promise never settles is an error', () => {
  const directory = createTempDirectory({ 'preload.cjs': 'WebAssembly.instantiate = () => new Promise(() => {});' });
  const args = ['-r', './preload.cjs', ...COMMAND, '--format', 'pdf', '-o', '-'];
  expect(spawnSync(process.execPath, args, { cwd: directory, encoding: 'utf8' })).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('the event loop emptied before the command finished'),
  });
});

import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI } from '../support/cli';
import { createTempDirectory, resolveProjectPath } from '../support/files';

/** Runs Node with a script that loads first. */
function runPreloaded(preload, ...args) {
  const directory = createTempDirectory({ 'preload.cjs': preload });
  return spawnSync(process.execPath, ['-r', join(directory, 'preload.cjs'), ...args], {
    cwd: resolveProjectPath(),
    encoding: 'utf8',
  });
}

test('an old Node gets an error that says so', () => {
  const preload = "Object.defineProperty(process.versions, 'node', { value: '22.1.0' });";
  expect(runPreloaded(preload, CLI, '--help')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^error: confmat needs Node.js 26 or later.*\n$/),
  });
  for (const name of ['confmat', 'confmat/metrics'])
    expect(runPreloaded(preload, '-e', `require('${name}')`).stderr).toContain('Error: confmat needs Node.js 26');
});

test('a missing native binary gets an error that says so', () => {
  const preload = "process.dlopen = () => { throw new Error('no such file'); };";
  expect(runPreloaded(preload, CLI, 'plot', 'examples/data/iris.csv', '-o', '-')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^error: the native binary of @julusian\/freetype2 for .* is missing.*\n$/),
  });
});

test('a worker that may not start a process renders without one', () => {
  const script = `const c = require('confmat');
    c.renderConfusionMatrix(c.confusionMatrixFromCounts({ counts: [[1]] }))
      .then(() => console.log(Object.keys(require.cache).some((path) => path.includes('freetype2'))));`;
  const permissions = ['--permission', '--allow-fs-read=*', '--allow-worker', '--allow-addons'];
  const isInProcess = (flags) =>
    runPreloaded(
      '',
      ...flags,
      '-e',
      `new worker_threads.Worker(${JSON.stringify(script)}, { eval: true })`,
    ).stdout.trim();
  expect([isInProcess(permissions), isInProcess([])]).toEqual(['true', 'false']);
});

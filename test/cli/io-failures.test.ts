import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { CLI, runCli, runShell } from '../support/cli';
import { createTempDirectory, SERIF_FONT_PATH } from '../support/files';

const ROWS = `y_true,y_pred\n${Array.from({ length: 400 }, (_, i) => `${i},${i}\n`).join('')}`;
const FILES = { 'p.csv': 'true,pred\na,a\n', 'wide.csv': ROWS, 'm.png': 'previous' };

function expectIntact(directory, files = FILES) {
  expect(readdirSync(directory).sort()).toEqual(Object.keys(files).sort());
  expect(readFileSync(join(directory, 'm.png'), 'utf8')).toBe('previous');
}

describe.skipIf(process.platform !== 'linux')('a command exits with the previous output intact', () => {
  test('if the disk fills during a write', () => {
    const directory = createTempDirectory(FILES);
    expect(runShell(directory, 'ulimit -f 4; confmat plot p.csv -o m.png')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^error: cannot write m.png: .*\n$/),
    });
    expect(runShell(directory, 'confmat report p.csv > /dev/full')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^error: .*disk is full.*\n$/),
    });
    expectIntact(directory);
    expect(runShell(directory, 'ulimit -f 4; confmat report wide.csv > cut.txt').status).toBe(2);
  });

  test('on a closed pipe, and a failed gate still fails', () => {
    const directory = createTempDirectory(FILES);
    expect(runShell(directory, 'confmat report wide.csv --matrix | head -c 4')).toMatchObject({
      status: 0,
      stdout: 'true',
      stderr: '',
    });
    expect(
      runShell(directory, 'confmat report wide.csv --matrix --labels $(seq -s, 0 400) --min recall=1 | head -c 4')
        .status,
    ).toBe(1);
  });

  test('on an interrupt', async () => {
    const directory = createTempDirectory(FILES);
    const child = spawn(process.execPath, [CLI, 'plot', '-', '-o', 'm.png'], { cwd: directory });
    // More than a pipe holds, so the write ends only once the command is reading.
    await new Promise((done) => child.stdin.write(`true,pred\n${'a,a\n'.repeat(500_000)}`, done));
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
    expectIntact(directory);
  });

  test.each([
    ['a truncated input', 'plot bad -o m.png', gzipSync(ROWS).subarray(0, 500)],
    ['a truncated font', 'plot p.csv -o m.png --fonts bad', readFileSync(SERIF_FONT_PATH).subarray(0, 5000)],
  ])('on %s', (_, args, bad) => {
    const directory = createTempDirectory({ ...FILES, bad });
    expect(runCli(directory, args)).toMatchObject({ status: 2, stderr: expect.stringMatching(/^error: .*bad.*\n$/) });
    expectIntact(directory, { ...FILES, bad });
  });
});

describe.skipIf(process.platform !== 'linux')('an endless input is refused at its limit, in a heap of 400 MB', () => {
  test.each([
    ['ids', 'echo true,pred; seq -f "%.0f,1" inf', /column "true".*10,000 classes/],
    ['a long label', 'echo true,pred; printf "a,%01001d\\n" 0; yes a,a', /1,000 characters/],
    ['an open quote', `echo true,pred; echo 'a,"a'; yes a,a`, /line 2.*16,000,000 characters/],
    ['one line', 'yes | tr -d "\\n"', /16,000,000 characters/],
    ['JSON', `echo [; yes '{"true": 1, "pred": 1},'`, /limit of 256 MB/],
  ])('%s', (_, producer, message) => {
    const { status, stderr } = runShell('.', `set +o pipefail; (${producer}) | confmat report -`, {
      NODE_OPTIONS: '--max-old-space-size=400',
    });
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  });
});

import { execFileSync } from 'node:child_process';
import { chmodSync, closeSync, constants, openSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { createTempDirectory } from '../support/files';
import { CHANGED, createProject, readText, SLICES } from './project';

describe('--errors', () => {
  test('writes the misclassified rows, and the changed ones', () => {
    const directory = createProject();
    runCli(directory, 'report new.csv --errors wrong.csv');
    expect(readText(directory, 'wrong.csv')).toBe('confmat_row,id,lang,text,y_true,y_pred\n3,2,en,"\'=two",b,a\n');
    runCli(directory, 'compare base.csv new.csv --id id --errors changed.jsonl');
    expect(
      readText(directory, 'changed.jsonl')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { change: 'fixed', base_prediction: 'b', id: '3' },
      { change: 'broken', base_prediction: 'b', id: '2', text: '=two' },
    ]);
  });

  test('reads standard input again, and skips omitted rows', () => {
    const directory = createTempDirectory();
    runCli(directory, 'report - --ignore pad --errors wrong.csv', { input: 'y_true,y_pred\npad,a\na,a\nb,a\nb,b\n' });
    expect(readText(directory, 'wrong.csv')).toBe('confmat_row,y_true,y_pred\n3,b,a\n');
  });

  test.skipIf(process.platform === 'win32')('preserves the mode of the file that it replaces', () => {
    const directory = createProject();
    const path = join(directory, 'wrong.csv');
    runCli(directory, 'report base.csv --errors wrong.csv');
    chmodSync(path, 0o666);
    expect(runCli(directory, 'report base.csv --errors wrong.csv').status).toBe(0);
    expect(statSync(path).mode & 0o777).toBe(0o666);
  });

  test.skipIf(process.platform === 'win32')('writes into a named pipe without replacing it', () => {
    const directory = createProject();
    const path = join(directory, 'pipe.csv');
    execFileSync('mkfifo', [path]);
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    runCli(directory, 'report base.csv --errors pipe.csv');
    const buffer = Buffer.alloc(1024);
    const byteCount = readSync(descriptor, buffer);
    closeSync(descriptor);
    expect(buffer.toString('utf8', 0, byteCount)).toBe('confmat_row,id,lang,text,y_true,y_pred\n3,3,fr,three,a,b\n');
    expect(statSync(path).isFIFO()).toBe(true);
  });

  test('replaces its own output, but no input and no other predictions', () => {
    const directory = createProject();
    expect(
      ['wrong.csv', 'wrong.csv', 'base.csv', 'new.csv'].map(
        (name) => runCli(directory, `report base.csv --errors ${name}`).status,
      ),
    ).toEqual([0, 0, 2, 2]);
    expect([readText(directory, 'base.csv'), readText(directory, 'new.csv')]).toEqual([SLICES, CHANGED]);
  });
});

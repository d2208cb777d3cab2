import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkFigure } from 'confmat';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { createProject, SLICES } from './project';

test.each(['plot base.csv -o f.png', 'plot base.csv -o f.svg', 'compare base.csv new.csv -o f.png'])(
  '%s --check passes on the same figure, and otherwise fails without replacing it',
  async (args) => {
    const directory = createProject();
    const path = join(directory, args.split(' ').at(-1));
    expect([runCli(directory, `${args} --check`).status, existsSync(path)]).toEqual([1, false]);
    runCli(directory, args);
    const stored = readFileSync(path);
    expect(runCli(directory, `${args} --check`)).toMatchObject({ status: 0, stderr: '' });
    writeFileSync(join(directory, 'base.csv'), SLICES.replace('three,a,b', 'three,a,a'));
    expect(runCli(directory, `${args} --check`)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/failed: f\.\w+ differs/),
    });
    expect((await checkFigure(stored, path)).matches).toBe(true);
    expect(existsSync(join(directory, 'f.diff.png'))).toBe(path.endsWith('png'));
  },
);

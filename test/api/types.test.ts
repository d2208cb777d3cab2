import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { resolveProjectPath } from '../support/files';

test('the public types compile under strict and exactOptionalPropertyTypes', () => {
  const flags =
    '--ignoreConfig --noEmit --strict --exactOptionalPropertyTypes --module nodenext --target esnext --types node';
  const args = [resolveProjectPath('node_modules/typescript/bin/tsc'), ...flags.split(' '), 'test/api/typed-calls.mts'];
  const { status, stdout } = spawnSync(process.execPath, args, { cwd: resolveProjectPath(), encoding: 'utf8' });
  expect([status, stdout]).toEqual([0, '']);
});

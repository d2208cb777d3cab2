import { spawnSync } from 'node:child_process';
import { resolveProjectPath } from './files';

export const CLI = resolveProjectPath('dist/cli.js');

/** `args` is split at spaces, unless it is a list. */
export function runCli(cwd, args, options = {}) {
  const argv = Array.isArray(args) ? args : args.split(' ');
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...argv], { cwd, ...options });
  return { status, bytes: stdout, stdout: String(stdout), stderr: String(stderr) };
}

/** A bash script in which `confmat` and `npx confmat` are the build. It stops at the first failure. */
export function runShell(cwd, script, env = {}) {
  const prelude = 'set -eo pipefail; confmat() { "$NODE" "$CLI" "$@"; }; npx() { "$@"; }\n';
  return spawnSync('bash', ['-c', prelude + script], {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, FORCE_COLOR: undefined, COLUMNS: undefined, NODE: process.execPath, CLI, ...env },
  });
}

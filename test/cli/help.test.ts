import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { runCli } from '../support/cli';

test.each(['plot', 'report', 'roc', 'compare', 'inspect'])(
  '%s --help fits COLUMNS, and has common flags and examples',
  (name) => {
    const { status, stdout } = runCli('.', `${name} --help`, { env: { ...process.env, COLUMNS: '76' } });
    expect(status).toBe(0);
    expect(stdout.split('\n').filter(({ length }) => length > 76)).toEqual([]);
    expect(/^(?!Arguments)\w.*:$/m.exec(stdout)[0]).toBe('Common options:');
    expect(stdout).toContain(`Examples:\n  confmat ${name} `);
  },
);

test.each(['--version', '-V'])('%s prints the version of the package', (flag) => {
  expect(runCli('.', flag)).toMatchObject({ status: 0, stdout: `${version}\n` });
});

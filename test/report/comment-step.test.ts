import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { runShell } from '../support/cli';
import { createTempDirectory, resolveProjectPath } from '../support/files';

/** Prints `COMMENT_ID` for the search, and any other call as it is. */
const MOCK_GH = 'gh() { case "$*" in *--jq*) printf %s "$COMMENT_ID";; *) echo "$*";; esac; }\n';

test.each([
  ['', 'api repos/owner/name/issues/7/comments -F body=@comment.md --silent\n'],
  ['42', 'api -X PATCH repos/owner/name/issues/comments/42 -F body=@comment.md --silent\n'],
])("the manual's comment step, with the existing comment %j, calls gh %s", (id, call) => {
  const page = readFileSync(resolveProjectPath('docs/ci.md'), 'utf8');
  const [{ run }] = parse(page.match(/```yaml\n( +- name: Post.*?)```/s)[1]);
  const directory = createTempDirectory();
  mkdirSync(join(directory, 'results'));
  writeFileSync(join(directory, 'results/summary.md'), '## Summary\n');
  const environment = { COMMENT_ID: id, GITHUB_REPOSITORY: 'owner/name', PR_NUMBER: '7' };
  expect(runShell(directory, MOCK_GH + run, environment)).toMatchObject({ status: 0, stdout: call });
  expect(readFileSync(join(directory, 'comment.md'), 'utf8')).toBe('<!-- confmat -->\n## Summary\n');
});

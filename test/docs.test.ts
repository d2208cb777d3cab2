import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync, zstdCompressSync } from 'node:zlib';
import { readMatrix } from 'confmat';
import { expect, onTestFinished, test } from 'vitest';
import { runShell } from './support/cli';
import { createTempDirectory, resolveProjectPath, SERIF_FONT_PATH } from './support/files';
import { countDifferentPixels, decodePng } from './support/images';

const PAGES = [
  'README.md',
  'CHANGELOG.md',
  'examples/README.md',
  'examples/text-classifier/README.md',
  ...readdirSync(resolveProjectPath('docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const readPage = (page) => readFileSync(resolveProjectPath(page), 'utf8');
/** Each block of a language, with the `text` block that directly follows it, which is its expected output. */
const listCodeBlocks = (language) =>
  PAGES.flatMap((page) => {
    const body = '((?:(?!```).*\n)*)```';
    const pattern = new RegExp(`^\`\`\`${language}\n${body}(?:\n\n\`\`\`text\n${body})?`, 'gm');
    return [...readPage(page).matchAll(pattern)].map(([, code, output]) => ({ page, code, output }));
  });

/** A line `…` in `expected` stands for any number of lines. */
function expectOutput(actual, expected) {
  if (expected === undefined) return;
  const lines = expected.split('\n').slice(0, -1);
  const pattern = lines.map((line) => (line === '…' ? '(?:.*\n)*?' : `${RegExp.escape(line)}\n`)).join('');
  if (!new RegExp(`^${pattern}\n*$`).test(actual)) expect(actual).toBe(expected);
}

/** A user's project, with the files that the pages name. */
function createProject() {
  const directory = createTempDirectory();
  const files = {
    examples: 'examples',
    'predictions.csv': 'examples/data/digits-bayes.csv',
    'base.csv': 'examples/data/digits-bayes.csv',
    'new.csv': 'examples/data/digits-logistic.csv',
    'runs/a.csv': 'examples/data/digits-bayes.csv',
    'runs/b.csv': 'examples/data/digits-logistic.csv',
    'scores.csv': 'examples/data/tumours-size.csv',
    'y.npy': 'test/fixtures/arrays/true.npy',
    'p.npy': 'test/fixtures/arrays/pred-scores.npy',
  };
  for (const [name, source] of Object.entries(files))
    cpSync(resolveProjectPath(source), join(directory, name), { recursive: true });
  cpSync(resolveProjectPath('test/fixtures/distributed'), directory, {
    recursive: true,
    filter: (path) => !path.endsWith('predictions.csv'),
  });
  cpSync(SERIF_FONT_PATH, join(directory, 'serif.ttf'));
  mkdirSync(join(directory, 'node_modules'));
  symlinkSync(resolveProjectPath(), join(directory, 'node_modules/confmat'));
  return directory;
}

const runNode = (cwd, ...args) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });

test.each(listCodeBlocks('js'))('JavaScript in $page runs, and prints its output', ({ code, output }) => {
  const result = runNode(createProject(), '--input-type=module', '-e', code);
  expect(result).toMatchObject({ status: 0, stderr: '' });
  expectOutput(result.stdout, output);
});

// The install check and CI run npm's own commands.
test.each(listCodeBlocks('sh'))('commands in $page run, and print their output', ({ code, output }) => {
  const { status, stdout, stderr } = runShell(createProject(), `npm() { :; }\n${code}`);
  const isFailureShown = /FAILED/.test(output ?? '');
  const unexpectedMessages = stderr.replace(isFailureShown ? /^(\[\d|failed: ).*\n/gm : /^\[\d.*\n/gm, '');
  expect([status, unexpectedMessages]).toEqual([Number(isFailureShown), '']);
  expectOutput(stdout, output);
});

test.each(listCodeBlocks('json').filter(({ code }) => code.includes('confmat-matrix')))(
  'the matrix in $page is read',
  async ({ code }) => {
    expect((await readMatrix(Buffer.from(code))).toJSON()).toEqual(JSON.parse(code));
  },
);

test("the workflow's commands write the summary and the results, and fail on a regression", () => {
  const commands = [...listCodeBlocks('yaml')[0].code.matchAll(/run: >-\n((?: {10}.*\n)+)/g)].map(([, lines]) =>
    lines.replace(/\s+/g, ' '),
  );
  for (const hasRegressed of [false, true]) {
    const directory = createProject();
    if (hasRegressed) writeFileSync(join(directory, 'base.csv'), readFileSync(join(directory, 'new.csv')));
    if (hasRegressed) writeFileSync(join(directory, 'new.csv'), readFileSync(join(directory, 'predictions.csv')));
    const results = commands.map((command) =>
      runShell(directory, command, { GITHUB_STEP_SUMMARY: 'summary.md', GITHUB_ACTIONS: 'true' }),
    );
    expect(results.map(({ status }) => status)).toEqual([Number(hasRegressed), 0]);
    expect(results[0].stderr.includes('::error ')).toBe(hasRegressed);
    expect(readFileSync(join(directory, 'summary.md'), 'utf8')).toMatch(
      new RegExp(`^## \\S+ ${hasRegressed ? 'FAILED' : 'PASSED'}.*F1 change.*\n\n## \\S+ PASSED.*macro avg`, 's'),
    );
    expect(readdirSync(join(directory, 'results'))).toEqual(['changed.csv', 'junit.xml', 'report.html']);
  }
});

test('every link resolves', () => {
  for (const page of PAGES) {
    for (const [, path, anchor] of readPage(page).matchAll(/\]\(([^)#:]*)(?:#([^)]+))?\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      expect(existsSync(resolveProjectPath(target)), `${page}: ${path}`).toBe(true);
      if (anchor)
        expect(readPage(target).toLowerCase().replaceAll('-', ' '), page).toContain(
          `# ${anchor.replaceAll('-', ' ')}\n`,
        );
    }
  }
});

test('the examples and the task guides draw the images in examples/', () => {
  const directory = createProject();
  const listExamples = (ending) => readdirSync(resolveProjectPath('examples')).filter((name) => name.endsWith(ending));
  for (const image of listExamples('.png')) rmSync(join(directory, 'examples', image));
  for (const program of listExamples('.mjs').filter((name) => name !== 'server.mjs')) {
    expect(runNode(directory, `examples/${program}`)).toMatchObject({ status: 0, stderr: '' });
  }
  for (const { code } of listCodeBlocks('sh').filter(({ page }) => /detection|segmentation|spans/.test(page))) {
    if (code.includes('.png')) runShell(directory, code);
  }
  for (const image of readdirSync(directory).filter((name) => name.endsWith('.png'))) {
    cpSync(join(directory, image), join(directory, 'examples', image));
  }
  for (const image of listExamples('.png')) {
    const [actual, expected] = [directory, resolveProjectPath()].map((root) =>
      decodePng(readFileSync(join(root, 'examples', image))),
    );
    expect(countDifferentPixels(actual, expected), image).toBe(0);
  }
});

test('the example server responds with the PNG, and refuses an invalid, large or compressed body', async () => {
  const server = spawn(process.execPath, [resolveProjectPath('examples/server.mjs')], {
    env: { ...process.env, PORT: '0' },
  });
  onTestFinished(() => server.kill());
  const url = String((await once(server.stdout, 'data'))[0]).trim();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const post = (body) => fetch(url, { method: 'POST', body });
  const statuses = await Promise.all(
    [
      'a,b\nc,d',
      Buffer.alloc(1_000_001),
      gzipSync('true,pred\na,a'),
      zstdCompressSync('true,pred\na,a'),
      'PK\x03\x04',
    ].map(async (body) => (await post(body)).status),
  );
  expect(statuses).toEqual([400, 413, 415, 415, 415]);
  const png = Buffer.from(await (await post(readPage('examples/data/digits-bayes.csv'))).arrayBuffer());
  expect(countDifferentPixels(decodePng(png), decodePng(readFileSync(resolveProjectPath('examples/counts.png'))))).toBe(
    0,
  );
});

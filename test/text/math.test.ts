import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { parseOutline } from '../../src/text/outline.js';
import { CLI, runCli } from '../support/cli';
import { createTempDirectory } from '../support/files';
import { createMatrixScene } from '../support/scenes';

const renderTitle = (title, options = {}) => createMatrixScene([[1]], undefined, { title, ...options });
const listTexts = ({ texts }) => texts.map(({ line }) => line.text);
const FILES = { 'a.csv': 'y_true,y_pred\na,a\nb,a\n' };

test('dollar signs are literal by default', async () => {
  const scene = await renderTitle('$x^2$');
  expect([listTexts(scene).includes('$x^2$'), scene.paths.length]).toEqual([true, 0]);
});

test('with math, each glyph of a formula is an outline, and an escaped dollar sign is text', async () => {
  const scene = await renderTitle('cost \\$5 $\\mathbb{R}^2$', { math: true });
  expect(listTexts(scene)).toContain('cost $5 ');
  expect(scene.paths).toHaveLength(2);
  const [base, exponent] = scene.paths.map(({ points }) => Math.min(...points.map(({ y }) => y)));
  expect(exponent).toBeGreaterThan(base + 3);
});

test('a formula is not wrapped', async () => {
  const scene = await renderTitle(`${'word '.repeat(30)}$a + b + c$`, { math: true, width: 3 });
  expect([scene.paths.length, listTexts(scene).some((text) => text.includes('$'))]).toEqual([5, false]);
});

test.each(['$\\frac{1$', '$\\unknown$', '$\\def\\a{1}\\a$', '$\\require{html}$'])(
  '%s is an error that quotes it',
  (title) => expect(renderTitle(title, { math: true })).rejects.toThrow(/the formula .* is not valid TeX/),
);

test('in a flag, \\nu inside a formula is no line break', () => {
  const { stdout } = runCli(createTempDirectory(FILES), [
    'plot',
    'a.csv',
    '--math',
    '--title',
    '$\\nu$',
    '--format',
    'svg',
    '-o',
    '-',
  ]);
  expect(stdout).toContain('<title>$\\nu$</title>');
});

test('without mathjax, the error says what to install', () => {
  const hook = `require('node:module').registerHooks({ resolve: (name, context, next) => next(name === 'mathjax' ? 'mathjax-absent' : name, context) });`;
  const cwd = createTempDirectory({ ...FILES, 'hook.cjs': hook });
  const { status, stderr } = spawnSync(process.execPath, ['-r', './hook.cjs', CLI, 'plot', 'a.csv', '--math'], {
    cwd,
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining('npm install mathjax')]);
});

test('a cubic curve keeps its end and its midpoint', () => {
  const outline = parseOutline('M0 0C0 8 8 8 8 0');
  expect([outline[2], outline.at(-1)]).toMatchObject([
    { x: 4, y: 6 },
    { x: 8, y: 0 },
  ]);
});

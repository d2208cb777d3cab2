import { compareRuns } from 'confmat';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { EvenSample } from '../../../src/report/html/even-sample.js';
import { createClassRun, createLanguageRun, createRecords, evaluate, QUIET, renderText } from '../fixtures';

const renderPage = (result, options) => renderText(result, { format: 'html', ...options });

/** The text of the panel with this title, with a space for each run of tags. */
function readPanel(html, title) {
  const start = html.indexOf(`aria-label="${title}"><button`);
  expect(start, title).toBeGreaterThan(0);
  return html
    .slice(start)
    .split(/<div id="p\d+"|<script>/)[0]
    .replace(/(\s*<[^>]*>\s*)+/g, ' ');
}

test('an even sample has distinct items in order, and reaches the end', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 5000 }), fc.integer({ min: 4, max: 50 }), (length, capacity) => {
      const sample = new EvenSample(capacity);
      for (let i = 0; i < length; i++) sample.add(i);
      const items = sample.select(capacity);
      expect(items).toEqual([...new Set(items)].sort((a, b) => a - b));
      expect(items).toHaveLength(Math.min(length, capacity));
      // The last whole block has an item, and a block is at most length / capacity long.
      expect(items.at(-1)).toBeGreaterThanOrEqual((1 - 2 / capacity) * (length - 1));
    }),
  );
});

test.each([2, 3, 4])('an even sample of data with period %i has every phase', (period) => {
  const sample = new EvenSample(20);
  for (let i = 0; i < 10_000; i++) sample.add(i % period);
  expect(new Set(sample.select(20)).size).toBe(period);
});

test('a gate that barely fails has the decimals to show it, and links to its class', async () => {
  const records = [...'aab'].map((y_pred) => ({ y_true: 'a', y_pred }));
  expect(await renderPage(evaluate(records, { min: { 'recall:a': 0.6667 } }))).toMatch(
    /<button popovertarget="p\d+">recall of a<.*>0\.66667 \(limit ≥ 0\.6667\)<.*shortfall 0\.00003</,
  );
});

test('each group has its own matrix and rows, and other columns appear only with show', async () => {
  const result = await evaluate(createLanguageRun(true), { by: 'lang' });
  expect(await renderPage(result)).not.toContain('message');
  const html = await renderPage(result, { show: ['text'] });
  const panel = readPanel(html, 'fr: 0 → 1');
  expect(panel).toMatch(/count: 166, 33\.2% of the row.* 20 of 166 /);
  // A message has its row's index, and the rows of this cell are the multiples of 6.
  const rows = [...panel.matchAll(/(\d+) 0 1 fr fr-message-(\d+)/g)];
  expect(rows.map(([, row, index]) => [row - index, index % 6])).toEqual(Array(20).fill([1, 0]));
  expect(readPanel(html, '0 → 1')).toMatch(/de-message-.*en-message-.*fr-message-/);
});

test('a cell of a comparison has both counts, and the rows that broke or were fixed there', async () => {
  const createRun = (predictions) => [...predictions].map((y_pred, i) => ({ id: `r${i}`, y_true: 'aaaab'[i], y_pred }));
  const html = await renderPage(compareRuns(createRun('abbab'), createRun('babab'), { ...QUIET, id: 'id' }));
  expect(readPanel(html, 'a → b')).toMatch(
    /base: 2, .* new: 2, .* Broken: 1 id true base new r0 a a b Fixed: 1 id true base new r1 a b a Not broken or fixed: 1 id true predicted r2 a b $/,
  );
});

test('a comparison has its failed group first and open, with its broken rows', async () => {
  const options = { ...QUIET, id: 'id', by: 'lang', show: ['text'], maxDrop: { 'accuracy@fr': 0.2 } };
  const html = await renderPage(compareRuns(createLanguageRun(false), createLanguageRun(true), options));
  expect(html).toContain('<h1>base → new</h1>');
  expect(html.match(/<details class="fold".*?<\/details>/s)[0]).toMatch(
    / open><summary><b>fr<.*Broken: 10 of 333.*fr-message-/s,
  );
});

test('the grid has the rows and columns of labels, and one column for the other predictions', async () => {
  const records = [...'aaaabc'].map((y_true, i) => ({ y_true, y_pred: 'axxybc'[i] }));
  const html = await renderPage(evaluate(records, { labels: ['b', 'a'] }));
  const grid = html.match(/<table class="matrix".*?<\/table>/s)[0].replace(/(\s*<[^>]*>\s*)+/g, ' ');
  expect(grid).toBe(' true / predicted b a (other) b 1 0 0 a 0 1 3 ');
});

test('a label of multi-label data has its missed and false rows', async () => {
  const records = [
    { y_true: ['x', 'y'], y_pred: ['y'] },
    { y_true: ['y'], y_pred: ['x', 'y'] },
  ];
  const html = await renderPage(evaluate(records, { multilabel: true }));
  expect(readPanel(html, 'class x')).toMatch(/x \(none\) 1 1\.0000 \(none\) x 1 - Examples: 2 .* 1 x, y y 2 y x, y $/);
});

test('a run of spans lists sentences, and a comparison those that gained errors', async () => {
  const createRun = (secondTag) => [
    { id: 'first', y_true: ['B-PER', 'O'], y_pred: ['B-PER', 'O'] },
    { id: 'second', y_true: ['B-LOC', 'B-LOC'], y_pred: [secondTag, secondTag] },
  ];
  const options = { ...QUIET, task: 'spans', id: 'id' };
  const report = await renderPage(evaluate(createRun('B-PER'), options));
  expect(report).toContain('<dt>micro F1</dt><dd>0.3333</dd>');
  expect(readPanel(report, 'LOC → PER')).toMatch(/sentence true predicted count second LOC PER 2 $/);
  const comparison = await renderPage(compareRuns(createRun('B-LOC'), createRun('O'), options));
  expect(readPanel(comparison, 'LOC → background')).toMatch(/Broken: 1 .* second LOC background 0 → 2 $/);
});

test('long text is cut with an ellipsis, and weighted counts are rounded', async () => {
  const records = [0.1, 0.2].map((sample_weight) => ({
    y_true: 'a',
    y_pred: 'b',
    sample_weight,
    text: 'x'.repeat(600),
  }));
  const html = await renderPage(evaluate(records, { show: ['text'] }));
  expect(readPanel(html, 'a → b')).toMatch(/count: 0\.3000,.* x{499}… /);
  expect(html).not.toContain('0.30000000000000004');
});

test('of 60 groups, all have per-class metrics, and the omitted matrices are noted', async () => {
  const records = createRecords(600, (i) => ({ site: `s${i % 60}`, y_true: i % 7 < 3 ? 'a' : 'b', y_pred: 'a' }));
  const html = await renderPage(evaluate(records, { by: 'site' }));
  expect(html).toContain('shown for 50 of 60');
  expect(new Set(html.match(/(?<=<th scope="col">)s\d+/g)).size).toBe(60);
});

test('each of 1,000 classes with errors has a panel, in under 2 MB', async () => {
  const html = await renderPage(evaluate(createClassRun(1000)));
  expect(Buffer.byteLength(html)).toBeLessThan(2e6);
  expect(html.match(/role="dialog" aria-label="class /g)).toHaveLength(1000);
});

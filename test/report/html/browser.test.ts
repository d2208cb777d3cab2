import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PDFiumLibrary } from '@hyzyla/pdfium';
import { compareRuns } from 'confmat';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createTempDirectory, resolveProjectPath } from '../../support/files';
import { createClassRun, evaluate, QUIET, renderText } from '../fixtures';

const CHROMIUM_PATH = process.env.CHROMIUM_PATH ?? '/usr/bin/chromium';
const MARKUP = '<img src=x onerror=alert(1)></td>';
const PHONE = { width: 390, height: 800 };
const DESKTOP = { width: 1280, height: 800 };
const TUMOURS = ['size', 'texture'].map((name) => resolveProjectPath(`examples/data/tumours-${name}.csv`));

const getName = (k) => `billing_question_${String(k).padStart(2, '0')}`;
const evaluateClasses = (classCount) =>
  evaluate(createClassRun(classCount, getName), { confidence: 0.95, min: { recall: 0.87 } });
const compareTumours = () =>
  compareRuns(...TUMOURS, {
    ...QUIET,
    positive: 'malignant',
    threshold: 0.5,
    confidence: 0.95,
    maxDrop: { recall: 0.02 },
  });

// Playwright cannot open a page in Firefox ESR 153, which lacks the command emulation.setMediaFeaturesOverride.
describe.skipIf(!process.env.CI && !existsSync(CHROMIUM_PATH))('in Chromium', () => {
  let browser = null;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM_PATH });
  });
  afterAll(() => browser?.close());

  /** The test fails on any request, error or dialog. */
  async function openPage(result, options = {}) {
    const directory = createTempDirectory({ 'report.html': await renderText(result, { format: 'html' }) });
    const page = await browser.newPage({ viewport: DESKTOP, ...options });
    const events = [];
    page.on('request', (request) => /^(data|file):/.test(request.url()) || events.push(request.url()));
    for (const type of ['pageerror', 'dialog', 'console']) page.on(type, (event) => events.push(String(event)));
    onTestFinished(() => expect(events).toEqual([]));
    await page.goto(pathToFileURL(join(directory, 'report.html')).href);
    return page;
  }

  test('labels stay text, and a table sorts by keyboard', async () => {
    const pairs = [...Array(5).fill(['cat', MARKUP]), ['dog', 'dog'], ['dog', 'cat'], [MARKUP, MARKUP]];
    const records = pairs.map(([y_true, y_pred]) => ({ y_true, y_pred }));
    const page = await openPage(evaluate(records, { title: MARKUP, min: { recall: 0.9 } }));
    expect(await page.locator('h1').innerText()).toBe(MARKUP);
    const listClasses = () => page.locator('#classes tbody:first-of-type th').allInnerTexts();
    await page.locator('#classes').getByRole('button', { name: 'support' }).press('Enter');
    expect(await listClasses()).toEqual([MARKUP, 'dog', 'cat']);
    await page.keyboard.press('Enter');
    expect(await listClasses()).toEqual(['cat', 'dog', MARKUP]);
  });

  test('the filter finds a class, whose panel has its confusions and rows', async () => {
    const page = await openPage(evaluate(createClassRun(100)));
    await page.getByRole('searchbox').fill('70');
    const rows = page.locator('#classes tbody:first-of-type th:visible');
    expect(await rows.allInnerTexts()).toEqual(['70']);
    await rows.getByRole('button').click();
    // The sample at index 70 is predicted as 70 + 1 + 70 % 3.
    expect(await page.getByRole('dialog').innerText()).toMatch(/class 70.*Examples.*71\s+70\s+72/s);
  });

  test('arrow keys move in the matrix, and Escape returns to the cell', async () => {
    const page = await openPage(evaluate(createClassRun(12)));
    const getFocusedCell = () =>
      page.evaluate(() => {
        const cell = document.activeElement.closest('.matrix td');
        return cell && [cell.parentElement.sectionRowIndex, cell.cellIndex - 1];
      });
    let tabCount = 0;
    for (; tabCount < 12 && !(await getFocusedCell()); tabCount++) await page.keyboard.press('Tab');
    expect(await getFocusedCell()).toEqual([0, 0]);
    for (const key of ['ArrowDown', 'ArrowDown', 'ArrowRight', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
    expect(await page.getByRole('dialog').getAttribute('aria-label')).toBe('2 → 2');
    await page.keyboard.press('Tab');
    expect(await getFocusedCell()).toBe(null);
    await page.keyboard.press('Escape');
    expect(await page.getByRole('dialog').count()).toBe(0);
    expect(await getFocusedCell()).toEqual([2, 2]);
  });

  test('tables with intervals fit a desktop', async () => {
    for (const result of [evaluateClasses(12), compareTumours()]) {
      const page = await openPage(result);
      const overflows = await page
        .locator('main .scroll')
        .evaluateAll((boxes) => boxes.map((box) => box.scrollWidth - box.clientWidth));
      expect(Math.max(...overflows)).toBe(0);
    }
  });

  test('on a phone, gates are compact, and the headings and class column stay in view', async () => {
    const page = await openPage(evaluateClasses(40), { viewport: PHONE });
    expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
    expect((await page.locator('.gates li').first().boundingBox()).height).toBeLessThan(100);
    const offsets = await page.locator('#classes .scroll').evaluate((box) => {
      box.scrollTo(200, 400);
      const getOffset = (selector, side) =>
        Math.round(box.querySelector(selector).getBoundingClientRect()[side] - box.getBoundingClientRect()[side]);
      return [box.scrollLeft, box.scrollTop, getOffset('tbody th', 'left'), getOffset('thead th', 'top')];
    });
    expect(offsets).toEqual([200, 400, 1, 1]);
  });

  test('on a phone, the figures of a comparison are stacked vectors with descriptions', async () => {
    const page = await openPage(compareTumours(), { viewport: PHONE });
    const figures = await page
      .locator('img')
      .evaluateAll((images) => images.map(({ alt, src, width, naturalWidth }) => ({ alt, src, width, naturalWidth })));
    expect(figures).toHaveLength(5);
    for (const { src, width, naturalWidth } of figures) {
      expect(src).toMatch(/^data:image\/svg/);
      expect(Math.min(width, naturalWidth)).toBeGreaterThan(250);
    }
    expect(figures[2].alt).toMatch(/^ROC curves.*AUC = 0\.946/);
  });

  test('the dark scheme has a dark page and light text', async () => {
    const page = await openPage(compareTumours(), { colorScheme: 'dark' });
    const [background, text, filter] = await page.evaluate(() => {
      const { backgroundColor, color } = getComputedStyle(document.body);
      return [backgroundColor, color, getComputedStyle(document.images[0]).filter];
    });
    expect(Math.max(...background.match(/\d+/g))).toBeLessThan(40);
    expect(Math.min(...text.match(/\d+/g))).toBeGreaterThan(200);
    expect(filter).toContain('invert');
  });

  test('with scripts off, a cell opens its rates and rows', async () => {
    const page = await openPage(evaluate(createClassRun(2)), { javaScriptEnabled: false });
    await page.locator('.matrix button').first().press('Enter');
    expect(await page.getByRole('dialog').innerText()).toMatch(/0 → 0.*% of the row.*Examples/s);
  });

  test.each([12, 30])('%i named classes print whole on A4', async (classCount) => {
    const page = await openPage(evaluateClasses(classCount), { viewport: { width: 688, height: 1000 } });
    await page.emulateMedia({ media: 'print' });
    const rightEdges = await page
      .locator('main table, img')
      .evaluateAll((elements) => elements.map((element) => element.getBoundingClientRect().right));
    // A4 is 210 mm wide, and 182 mm or 688 px without its margins.
    expect(Math.max(...rightEdges)).toBeLessThanOrEqual(688);
  });

  test('each printed page of a table has its headings, and folded gates print', async () => {
    const page = await openPage(evaluateClasses(90));
    const library = await PDFiumLibrary.init();
    onTestFinished(() => library.destroy());
    const pdf = await library.loadDocument(await page.pdf({ format: 'A4' }));
    const texts = [...pdf.pages()].map((pdfPage) => pdfPage.getText());
    const classPages = texts.filter((text) => /billing_question_\d+\s+[01]\.\d{4}\s+\[/.test(text));
    expect(classPages.length).toBeGreaterThan(2);
    for (const text of classPages) expect(text).toMatch(/specificity.*TN/s);
    expect(texts.join()).toContain('which meets the minimum');
  });
});

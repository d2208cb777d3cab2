import { stripVTControlCharacters } from 'node:util';
import { compareRuns, formatMatrix, readMatrix, readPredictions, renderReport } from 'confmat';
import * as fc from 'fast-check';
import stringWidth from 'string-width';
import { describe, expect, test } from 'vitest';
import { isReportOutput } from '../../src/report/recognize-output.js';
import { runCli } from '../support/cli';
import { createTempDirectory, resolveProjectPath } from '../support/files';
import { createClassRun, createLanguageRun, createRecords, evaluate, QUIET, renderText } from './fixtures';

const FORMATS = ['table', 'json', 'markdown', 'csv', 'latex', 'junit', 'html'];
const TUMOURS = ['size', 'texture'].map((name) => resolveProjectPath(`examples/data/tumours-${name}.csv`));
const REFUSALS = 'y_true,y_pred\na,a\na,\nb,b\nb,c\nc,a\nc,c\n';
const MULTILABEL = createRecords(40, (i) => ({ y_true: ['x', 'y'].slice(i % 2), y_pred: ['x', 'y'].slice(i % 3) }));
const compareLanguages = (options) =>
  compareRuns(createLanguageRun(false), createLanguageRun(true), { ...QUIET, id: 'id', ...options });
const collapseSpaces = (text) => text.replace(/ +/g, ' ');

describe.each([
  ['groups', () => createLanguageRun(true), { by: 'lang', min: { accuracy: 0.8 } }],
  ['multi-label data', () => MULTILABEL, { multilabel: true, min: { f1: 0.5 } }],
  ['scores alone', () => TUMOURS[0], { positive: 'malignant', min: { auc: 0.9 } }],
  ['a counted matrix', () => Buffer.from('true / predicted,a,b\na,8,2\nb,1,9\n'), {}],
  ['several models', () => TUMOURS, { positive: 'malignant', threshold: 0.5, confidence: 0.95 }],
])('a report of %s', (_, getInput, options) => {
  test('names its source in every format, and is recognised as an output', async () => {
    const result = await evaluate(getInput(), options);
    for (const format of FORMATS) {
      const text = await renderText(result, { format });
      expect(text, format).toMatch(format === 'json' ? /"rowCount": \d/ : /read .*?\d+\s+rows/s);
      expect(text.replace(/<script>.*|base64,[^"]*/g, ''), format).not.toMatch(/\b(undefined|NaN)\b|\[object/);
      expect(isReportOutput(text.slice(0, 16_000)), format).toBe(true);
    }
  });

  test('has the same text whether or not rows are kept', async () => {
    const results = await Promise.all([true, false].map((keepRows) => evaluate(getInput(), { ...options, keepRows })));
    for (const format of FORMATS.filter((name) => name !== 'html'))
      expect(await renderText(results[1], { format }), format).toBe(await renderText(results[0], { format }));
  });

  test('has the same tables after a round trip through JSON', async () => {
    const result = await evaluate(getInput(), options);
    const copy = JSON.parse(await renderText(result, { format: 'json' }));
    const omitRunNames = (text) => text.replace(/^Evaluation report.*\n( {2}.*\n)*/m, '');
    expect(omitRunNames(await renderText(copy))).toBe(omitRunNames(await renderText(result)));
    expect(await renderText(copy, { format: 'html' })).toContain('<section id="summary">');
    await expect(renderReport(copy, { format: 'png' })).rejects.toThrow(/a figure needs the runs/);
  });
});

test.each([
  [{ format: 'docx' }, /`format` "docx" is unknown/],
  [{ digit: 2 }, /did you mean "digits"/],
  [{ runNames: ['a', 'b'] }, /"runNames" is unknown/],
  [{ show: ['text'] }, /`show` applies to HTML/],
  [{ format: 'html', show: ['txet'] }, /"txet" is unknown/],
  [{ headings: { auc: 'Area' } }, /"auc", which no table shows/],
  [{ headings: ['A'] }, /one heading per metric/],
  [{ matrix: true, percent: true }, /set `normalize`/],
])('%j is an error', async (options, message) => {
  await expect(renderText(evaluate(createLanguageRun(true)), options)).rejects.toThrow(message);
});

test('title, names and locale apply to the gates, tables and notes of every format', async () => {
  const result = await evaluate(createLanguageRun(true), { min: { 'recall:1': 0.99 } });
  for (const format of FORMATS.filter((name) => name !== 'json')) {
    const text = await renderText(result, { format, title: 'Nightly', names: ['ham', 'spam'], locale: 'zh' });
    for (const expected of ['Nightly', 'spam 的召回率为', '正类：spam']) expect(text, format).toContain(expected);
    expect(text.replace(/<(style|script)>.*?<\/\1>/gs, ''), format).not.toMatch(/below the|precision|Summary/);
  }
  expect(await renderText(result, { names: ['ham', 'spam'] })).toContain('recall of "spam" is');
});

describe('a terminal table', () => {
  test('starts with the verdict, has each failure once, and then the overall metrics', async () => {
    const text = await renderText(evaluate(createLanguageRun(true), { min: { accuracy: 0.9 } }));
    // 286 errors in the first 2,000 rows and 333 in the last 1,000.
    expect(text).toMatch(/^FAILED: 1 of 1 gates\nfailed: accuracy is 0\.7937.*\n\nEval.*\n\nmetric +value\naccuracy/);
    expect(text.match(/below the minimum/g)).toHaveLength(1);
  });

  test('fits any width, with any names, and loses no number', async () => {
    const result = await compareLanguages({ by: 'lang', confidence: 0.95, maxDrop: { f1: 0.02 } });
    const listNumbers = (text) => text.match(/[+-]?0\.\d{4}\b/g).sort();
    const expected = listNumbers(await renderText(result, { terminalWidth: 1000 }));
    const name = fc.string({ unit: fc.constantFrom('a', ' ', '猫', '😀', 'é'), minLength: 1, maxLength: 150 });
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: 50, max: 160 }), fc.tuple(name, name), async (terminalWidth, names) => {
        const text = await renderText(result, { terminalWidth, names });
        expect(Math.max(...text.split('\n').map((line) => stringWidth(line)))).toBeLessThanOrEqual(terminalWidth);
        expect(listNumbers(text)).toEqual(expected);
      }),
      { numRuns: 25 },
    );
  });

  test('is 100 columns wide by default, and coloured only on request', async () => {
    const result = await compareLanguages({ confidence: 0.95, maxDrop: { f1: 0.02 } });
    const plain = await renderText(result);
    const coloured = await renderText(result, { color: true });
    expect(Math.max(...plain.split('\n').map(({ length }) => length))).toBeLessThanOrEqual(100);
    expect(coloured).toContain('\x1b[31mFAILED');
    expect(stripVTControlCharacters(coloured)).toBe(plain);
  });
});

test('an inconclusive gate is counted in the headline, and is a skipped JUnit case', async () => {
  const createRun = (errorCount) =>
    createRecords(40, (i) => ({ id: i, y_true: i % 2, y_pred: (i % 2) ^ Number(i < errorCount) }));
  const result = await compareRuns(createRun(0), createRun(2), {
    ...QUIET,
    confidence: 0.95,
    maxDrop: { accuracy: 0.01 },
  });
  for (const format of FORMATS.filter((name) => name !== 'json' && name !== 'junit')) {
    const text = await renderText(result, { format });
    expect(text, format).toContain('INCONCLUSIVE: 1 of 1 gates');
    expect(text, format).not.toContain('PASSED');
  }
  expect(await renderText(result, { format: 'junit' })).toMatch(/failures="0" errors="0" skipped="1".*<skipped /s);
});

test('a threshold that was selected on the evaluated rows is noted once', async () => {
  const text = await renderText(evaluate(TUMOURS, { positive: 'malignant', threshold: 'youden' }));
  expect(text.match(/on the evaluated rows/g)).toHaveLength(1);
});

test('a JUnit failure has its message as its body, and every case has its own name', async () => {
  const min = { recall: 0.9, 'recall:1': 0.9, 'sensitivity:1': 0.95 };
  const xml = await renderText(evaluate(createLanguageRun(true), { by: 'lang', min }), { format: 'junit' });
  expect(xml).toMatch(/<failure [^>]*message="([^"]+)">\1<\/failure>/);
  expect(new Set(xml.match(/(?<=<testcase [^>]* name=")[^"]*/g)).size).toBe(16);
});

describe('Markdown', () => {
  test('fits a pull-request comment with 1,000 gates, and keeps the worst classes and the averages', async () => {
    const records = createClassRun(1000, (k) => `class number ${k}`);
    for (const record of records) if (record.y_true === 'class number 999') record.y_pred = 'class number 0';
    const text = await renderText(evaluate(records, { min: { recall: 0.88 } }), { format: 'markdown' });
    expect(text.length).toBeLessThan(65_536);
    expect(text).toMatch(/^## ❌ FAILED.*more lines are left out.*\| class number 999 \|.*\| macro avg \|/s);
    expect(text.match(/<details>/g)).toHaveLength(text.match(/<\/details>/g).length);
  });

  test('shows a small matrix, and in a comparison its change and the confusions that grew', async () => {
    const report = await renderText(evaluate(Buffer.from(REFUSALS), { countInvalid: true }), { format: 'markdown' });
    expect(collapseSpaces(report)).toMatch(/\| a \| b \| c \| \(invalid\) \|\n.*\n\| a \| 1 \| 0 \| 0 \| 1 \|/);
    const comparison = collapseSpaces(await renderText(compareLanguages(), { format: 'markdown' }));
    // Even multiples of 7 below 2,000 are 143, and those of 3 from 2,000 are 166.
    expect(comparison).toContain('| 0 | 1191 (-309) | 309 (+309) |');
    expect(comparison).toContain('| 0 | 1 | 0 | 309 | +309 |');
  });

  test('links each figure that the same command wrote', async () => {
    const directory = createTempDirectory({ 'p.csv': 'y_true,y_pred\na,a\nb,a\n' });
    const { stdout } = runCli(directory, 'report p.csv -o out/matrix.svg --format markdown');
    expect(stdout).toContain('![Confusion matrix: p](out/matrix.svg)');
    const options = { format: 'markdown', figurePaths: ['a (1).png', 'b.pdf'], imageBaseUrl: 'https://example.com/7' };
    expect(await renderText(evaluate(MULTILABEL, { multilabel: true }), options)).toMatch(
      /^!\[.+\]\(https:\/\/example\.com\/7\/a%20%281%29\.png\)\n\n\[.+\]\(https:\/\/example\.com\/7\/b\.pdf\)$/m,
    );
  });
});

describe('a table for a paper', () => {
  const createSeeds = (errorCount) =>
    createRecords(90, (i) => ({ seed: i % 3, y_true: i % 2, y_pred: (i % 2) ^ Number(i < errorCount) }));
  const models = new Map([
    ['small', createSeeds(20)],
    ['large', createSeeds(10)],
  ]);
  const listRows = (latex) =>
    collapseSpaces(latex)
      .split('\n')
      .filter((line) => line.includes('&'));

  test('has one row per model with mean, and the best mean in bold', async () => {
    const result = evaluate(models, { by: 'seed', mean: true, metrics: ['accuracy'] });
    // The seeds have 7, 7 and 6 errors of 30, and 4, 3 and 3.
    expect(listRows(await renderText(result, { format: 'latex', percent: true }))).toEqual([
      'model & accuracy (\\%) & support \\\\',
      'small & 77.8 $\\pm$ 1.9 & 30 \\\\',
      'large & \\textbf{88.9} $\\pm$ 1.9 & 30 \\\\',
    ]);
  });

  test('never has a slice in bold', async () => {
    const rows = listRows(
      await renderText(evaluate(models, { by: 'seed', metrics: ['accuracy'] }), { format: 'latex' }),
    );
    expect(rows.filter((row) => row.includes('textbf'))).toEqual(['large & \\textbf{0.8889} & 90 \\\\']);
  });

  test('is transposed, with custom headings', async () => {
    const result = evaluate(models, { metrics: ['accuracy', 'macro.f1'] });
    const options = {
      format: 'latex',
      transpose: true,
      digits: 2,
      headings: { f1: 'F', accuracy: 'Acc.', support: 'n' },
    };
    expect(listRows(await renderText(result, options))).toEqual([
      'metric & small & large \\\\',
      'Acc. & 0.78 & \\textbf{0.89} \\\\',
      'macro F & 0.78 & \\textbf{0.89} \\\\',
      'n & 90 & 90 \\\\',
    ]);
  });

  test('shows the positive class alone, and no percentage of an unbounded metric', async () => {
    const result = evaluate(TUMOURS[0], { positive: 'malignant', threshold: 0.5, metrics: ['ppv', 'auc', 'logLoss'] });
    const [header, ...rows] = listRows(await renderText(result, { format: 'latex', percent: true }));
    const { logLoss } = await result;
    expect(header).toBe('class & PPV (\\%) & AUC (\\%) & log loss \\\\');
    expect(rows).toEqual([`malignant & 88.1 & 94.6 & ${logLoss.toFixed(4)} \\\\`]);
  });

  test('has p-values in its rows', async () => {
    const comparison = await renderText(compareLanguages({ confidence: 0.95 }), { format: 'latex' });
    expect(listRows(comparison).find((row) => row.startsWith('accuracy'))).toMatch(/& \$<\$0\.001 \\\\$/);
    const result = evaluate(new Map([...models, ['copy', createSeeds(20)]]), {
      confidence: 0.95,
      metrics: ['accuracy'],
    });
    // 10 discordant rows of one sign give 2 / 2^10, which Holm's correction doubles.
    expect(listRows(await renderText(result, { format: 'latex' })).at(-2)).toMatch(/^large .* 0\.002 & 0\.004 /);
  });

  test('splits eight metrics with intervals into bands of at most four', async () => {
    const metrics = ['accuracy', 'sensitivity', 'specificity', 'ppv', 'npv', 'f1', 'mcc', 'auc'];
    const result = evaluate(TUMOURS, { positive: 'malignant', threshold: 0.5, confidence: 0.95, metrics });
    const counts = listRows(await renderText(result, { format: 'latex' })).map((row) => row.split('[').length - 1);
    expect(Math.max(...counts)).toBeLessThanOrEqual(4);
    expect(counts.reduce((total, count) => total + count)).toBe(16);
  });
});

describe('a text matrix', () => {
  const readRun = (options) => readPredictions(Buffer.from(REFUSALS), { ...QUIET, countInvalid: true, ...options });

  test('keeps invalid predictions and those outside labels', async () => {
    const options = { normalize: 'true', digits: 1 };
    expect(collapseSpaces(formatMatrix(await readRun(), options))).toContain('c (invalid)\na 0.5 0.0 0.0 0.5\n');
    expect(collapseSpaces(formatMatrix(await readRun({ labels: ['a', 'b'] }), options))).toBe(
      'true / predicted a b (other)\na 0.5 0.0 0.5\nb 0.0 0.5 0.5\n',
    );
  });

  test.each([{}, { labels: ['a', 'b'] }])('reads back from CSV with %j, transposed or not', async (options) => {
    const { matrix } = await readRun(options);
    for (const transpose of [false, true]) {
      const copy = await readMatrix(Buffer.from(formatMatrix(matrix, { format: 'csv', transpose })), QUIET);
      expect(copy.toJSON()).toEqual(matrix.toJSON());
    }
  });

  test('is written for each group', async () => {
    const result = await evaluate(createLanguageRun(true), { by: 'lang', matrix: true });
    expect(await renderText(result, { format: 'csv' })).toMatch(/^true \/ predicted,group,0,1\n.*\n0,fr,334,166\n/s);
    const { groups } = JSON.parse(await renderText(result, { format: 'json' }));
    expect(groups.map(({ name, matrix }) => `${name} ${matrix.counts[0]}`)).toEqual([
      'de 428,72',
      'en 429,71',
      'fr 334,166',
    ]);
  });
});

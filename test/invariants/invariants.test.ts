import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  classificationReport,
  compareRuns,
  confusionMatrix,
  evaluateRuns,
  readErrorRows,
  readMatrix,
  renderReport,
} from 'confmat';
import * as fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { expectError, IGNORE_WARNINGS } from '../support/expect';
import { createTempDirectory } from '../support/files';
import { applyRules, caseArbitrary, countNaively, extractCounts, isWrong } from './cases';
import { evaluate, evaluatePipedCommand, formatCsv, formatFlags, LIBRARY_ROUTES, writeFile } from './routes';

const checkCases = (predicate, { arbitrary = caseArbitrary, numRuns = 40 } = {}) =>
  fc.assert(fc.asyncProperty(arbitrary, predicate), { numRuns });
const singleLabelCases = caseArbitrary.filter(({ options }) => !options.multilabel);
const omitOption = (name) => (testCase) => {
  const { [name]: _, ...options } = testCase.options;
  return { ...testCase, options };
};
const ungroupedCases = caseArbitrary.map(omitOption('by'));

/** The numbers of a result, without the names of its inputs. */
const toNumbers = ({ sources, warnings, ...result }) =>
  JSON.parse(JSON.stringify(result, (key, value) => (key === 'model' ? undefined : value)));

describe('1. the same rows give the same result', () => {
  test.each(Object.keys(LIBRARY_ROUTES))('as %s', (route) => {
    const directory = createTempDirectory();
    return checkCases(async (testCase) => {
      const { rows, options } = testCase;
      const result = await LIBRARY_ROUTES[route](rows, options, directory);
      expect(extractCounts(result)).toEqual(countNaively(testCase));
      expect(toNumbers(result)).toEqual(toNumbers(await evaluate(rows, options)));
    });
  });

  test('with intervals, in any row order and whether or not rows are kept', () =>
    checkCases(
      async ({ rows, options }) => {
        const settings = { ...options, confidence: 0.9, metrics: ['accuracy', 'macro.f1'] };
        const reversed = await evaluate(rows.toReversed(), { ...settings, keepRows: false });
        expect(toNumbers(reversed)).toEqual(toNumbers(await evaluate(rows, settings)));
      },
      { numRuns: 10 },
    ));

  test('through a pipe to the command', () => {
    const directory = createTempDirectory();
    const predicate = async (testCase) => {
      const { rows, options } = testCase;
      expect(toNumbers(evaluatePipedCommand(rows, options, directory))).toEqual(
        toNumbers(await evaluate(rows, options)),
      );
    };
    return checkCases(predicate, { numRuns: 10 });
  });

  test('as arrays', () =>
    checkCases(
      async (testCase) => {
        const { rows, options } = testCase;
        const matrix = confusionMatrix({
          yTrue: rows.map(({ y_true }) => y_true),
          yPred: rows.map(({ y_pred }) => y_pred),
          sampleWeight: rows.map(({ sample_weight = 1 }) => sample_weight),
          ...options,
          ...IGNORE_WARNINGS,
        });
        expect(extractCounts(classificationReport(matrix, IGNORE_WARNINGS))).toEqual(countNaively(testCase));
      },
      { arbitrary: singleLabelCases.filter(({ options }) => !options.dropMissing).map(omitOption('by')) },
    ));

  test('as a counted matrix', () =>
    checkCases(
      async (testCase) => {
        const { rows, options } = testCase;
        const stored = JSON.stringify(await readMatrix(rows, IGNORE_WARNINGS));
        expect(extractCounts(await evaluate(Buffer.from(stored), options))).toEqual(countNaively(testCase));
      },
      {
        arbitrary: singleLabelCases
          .filter(({ options }) => !options.dropMissing && !options.countInvalid)
          .map(omitOption('by')),
      },
    ));

  test('in the bytes of the library and of the command', () => {
    const directory = createTempDirectory();
    const names = { json: 'o.json', markdown: 'o.md', csv: 'o.csv', latex: 'o.tex', junit: 'o.xml', html: 'o.html' };
    const predicate = async ({ rows, options }) => {
      const path = writeFile(directory, 'a.csv', formatCsv(rows));
      const settings = { ...options, zeroDivision: 0, min: { accuracy: 0.5 } };
      const result = await evaluate(path, settings);
      // A warning names an option in the library, and a flag in the command.
      fc.pre(result.warnings.length === 0);
      const outputs = Object.values(names).flatMap((name) => ['-o', name]);
      expect(runCli(directory, ['report', path, ...formatFlags(settings), ...outputs]).status).toBe(
        Number(!result.passed),
      );
      for (const [format, name] of Object.entries(names))
        expect(String(await renderReport(result, { format })), format).toBe(
          readFileSync(join(directory, name), 'utf8'),
        );
    };
    return checkCases(predicate, { numRuns: 4 });
  });
});

test('2. an unrelated column changes no number', () => {
  const headings = [
    'frequency',
    'size',
    'total',
    'weight',
    'amount',
    'n',
    'count',
    'age',
    'text',
    'rank',
    'level',
    'price',
  ];
  const columns = fc.uniqueArray(fc.constantFrom(...headings), { minLength: 1, maxLength: 3 });
  const cells = fc.constantFrom(
    (index) => index + 1,
    (index) => (index % 7) / 8,
    (index) => index % 2,
    (index) => `note ${index}`,
  );
  return checkCases(
    async ([{ rows, options }, names, getCell]) => {
      const widened = rows.map((row, index) => ({
        ...Object.fromEntries(names.map((name) => [name, getCell(index)])),
        ...row,
      }));
      expect(toNumbers(await evaluate(Buffer.from(formatCsv(widened)), options))).toEqual(
        toNumbers(await evaluate(rows, options)),
      );
    },
    { arbitrary: fc.tuple(caseArbitrary, columns, cells), numRuns: 80 },
  );
});

test('3. every row is counted, or omitted with a reason', () =>
  checkCases(async ({ rows, options }) => {
    const result = await evaluate(Buffer.from(formatCsv(rows)), options);
    const { overall, groups } = extractCounts(result);
    const weight = rows.reduce((total, { sample_weight = 1 }) => total + sample_weight, 0);
    expect(overall.total + overall.ignored + overall.missing).toBe(weight);
    if (options.by) expect(groups.reduce((total, [, counts]) => total + counts.total, 0)).toBe(overall.total);
  }));

describe('4. all outputs agree', () => {
  const readIds = async (result) => (await Array.fromAsync(readErrorRows(result))).map(({ id }) => id);

  test('the error rows are the wrong rows', () =>
    checkCases(async (testCase) => {
      const expected = applyRules(testCase).filter(isWrong);
      const result = await evaluate(Buffer.from(formatCsv(testCase.rows)), testCase.options);
      expect(await readIds(result)).toEqual(expected.map(({ row }) => row.id));
      const { accuracy, total } = result.overall ?? result;
      expect(expected.reduce((sum, { weight }) => sum + weight, 0)).toBeCloseTo((1 - accuracy) * total, 9);
    }));

  test('the changed rows of a comparison add up to its change in accuracy', () =>
    checkCases(
      async ({ rows, options }) => {
        const nextRows = rows.map((row, index) =>
          index % 3 === 0 && row.y_true !== null && row.y_pred !== null ? { ...row, y_pred: row.y_true } : row,
        );
        const result = await compareRuns(rows, nextRows.toReversed(), { ...options, ...IGNORE_WARNINGS });
        const changedRows = await Array.fromAsync(readErrorRows(result));
        const { change, base } = result.overall ?? result;
        expect(changedRows.filter((row) => row.change !== 'fixed')).toEqual([]);
        expect(changedRows.reduce((sum, { sample_weight = 1 }) => sum + sample_weight, 0)).toBeCloseTo(
          change.accuracy * base.total,
          9,
        );
      },
      { numRuns: 20 },
    ));

  test('the table has the counts of the result', () =>
    checkCases(
      async (testCase) => {
        const text = String(await renderReport(await evaluate(testCase.rows, testCase.options), { format: 'csv' }));
        const outcomes = Papa.parse(text.trim(), { header: true, dynamicTyping: true })
          .data.filter(({ kind }) => kind === 'class')
          .map(({ name, tp, fp, fn }) => ({ label: name, tp, fp, fn }));
        expect(outcomes).toEqual(countNaively(testCase).overall.outcomes);
      },
      { arbitrary: ungroupedCases },
    ));

  test('the text matrix and the figure have each recall on their diagonal', () =>
    checkCases(
      async (testCase) => {
        const result = await evaluate(testCase.rows, { ...testCase.options, matrix: true, normalize: 'true' });
        const recalls = countNaively(testCase).overall.outcomes.map(({ tp, fn }) => tp / (tp + fn));
        const [, ...table] = Papa.parse(String(await renderReport(result, { format: 'csv' })).trim()).data;
        const svg = String(await renderReport(result, { format: 'svg', valueFormat: '.5f' }));
        for (const [index, recall] of recalls.entries()) {
          expect(Number(table[index][index + 1])).toBeCloseTo(recall, 12);
          expect(svg).toContain(recall.toFixed(5));
        }
      },
      { arbitrary: singleLabelCases.map(omitOption('by')), numRuns: 15 },
    ));
});

test('5. an option that names an absent column or path is an error', () => {
  const names = fc.constantFrom('true', 'pred', 'score', 'predScore', 'weight', 'id', 'by', 'subject', 'show');
  const paths = fc.constantFrom('absent', 'meta.absent', 'lang.absent');
  return checkCases(
    ([{ rows, options }, name, path]) => {
      const records = rows.map((row) => ({ ...row, meta: { lang: row.lang } }));
      return expectError(
        () => evaluate(records, { ...options, [name]: name === 'show' ? [path] : path }),
        /absent|\b(show|predScore)\b/,
      );
    },
    { arbitrary: fc.tuple(caseArbitrary, names, paths), numRuns: 80 },
  );
});

test('6. the result says what was read', () => {
  const directory = createTempDirectory();
  return checkCases(async ({ rows, options }) => {
    const path = writeFile(directory, 'a.csv', formatCsv(rows));
    const result = await evaluateRuns(path, { ...options, ...IGNORE_WARNINGS });
    const [{ name, rowCount, columns }] = result.sources;
    expect([name, rowCount, columns.true, columns.pred]).toEqual([path, rows.length, 'y_true', 'y_pred']);
    expect(columns.weight).toBe('sample_weight' in rows[0] ? 'sample_weight' : undefined);
    expect([columns.by ?? []].flat()).toEqual(options.by ?? []);
    expect(String(await renderReport(result))).toMatch(/a\.csv.*y_true.*y_pred/s);
  });
});

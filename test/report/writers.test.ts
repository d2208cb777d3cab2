import {
  classificationReport,
  compareMatrices,
  confusionMatrixFromCounts,
  formatComparison,
  formatMatrix,
  formatReport,
} from 'confmat';
import Papa from 'papaparse';
import { expect, test } from 'vitest';

const createMatrix = (
  labels,
  counts = [
    [8, 2],
    [1, 9],
  ],
) => confusionMatrixFromCounts({ counts, labels });
const getFirstCell = (label, format) =>
  formatMatrix(createMatrix([label, 'z']), { format })
    .split('\n')
    [{ csv: 1, table: 1, markdown: 2, latex: 4 }[format]].replace(/^\| |( +[|&])?[ ,]+8\b.*/g, '');

test('a table aligns wide characters', () => {
  expect(formatMatrix(createMatrix(['猫', 'dog']))).toBe(
    'true / predicted  猫  dog\n猫                 8    2\ndog                1    9\n',
  );
});

test('a matrix is a Markdown table or a LaTeX tabular', () => {
  expect(formatMatrix(createMatrix(['a', 'b']), { format: 'markdown', normalize: 'true', digits: 1 })).toBe(
    '| true / predicted |   a |   b |\n| ---------------- | --: | --: |\n| a                | 0.8 | 0.2 |\n| b                | 0.1 | 0.9 |\n\n',
  );
  expect(formatMatrix(createMatrix(['a', 'b']), { format: 'latex' }).replace(/\s+/g, ' ')).toBe(
    '\\begin{tabular}{lrr} \\toprule true / predicted & a & b \\\\ \\midrule a & 8 & 2 \\\\ b & 1 & 9 \\\\ \\bottomrule \\end{tabular} ',
  );
});

test.each([
  ['markdown', 'a|b', 'a\\|b'],
  ['markdown', '<5 & up', '\\<5 \\& up'],
  ['markdown', '$$ [x](y)\n*', '\\$\\$ \\[x\\](y) \\*'],
  ['latex', '50%_x $', '50\\%\\_x \\$'],
  ['latex', '[\\input{x}]', '{[}\\textbackslash{}input\\{x\\}{]}'],
  ['latex', '<5 & a--b', '\\textless{}5 \\& a{-}-b'],
  ['latex', '≥65 −1 "Việt"', '$\\geq$65 $-$1 \\texttt{\\char34}Vi\\d{\\^{e}}t\\texttt{\\char34}'],
  ['csv', '=1+1', `"'=1+1"`],
  ['csv', '@x', `"'@x"`],
  ['csv', '-1', '-1'],
  ['table', '::error::x', ': :error::x'],
  ['table', '##[error]x', '## [error]x'],
  ['table', '\x1b[2J\u202e', '\\u001b[2J\\u202e'],
])('in %s, %j stays text', (format, label, written) => {
  expect(getFirstCell(label, format)).toBe(written);
});

test('JSON is the report, and CSV one rectangle in which a class may be called accuracy', () => {
  const report = classificationReport(createMatrix(['accuracy', 'b']), { beta: 2, confidence: 0.95 });
  expect(JSON.parse(formatReport(report, { format: 'json' }))).toEqual(report);
  const { data, errors } = Papa.parse(formatReport(report, { format: 'csv' }).trim(), {
    header: true,
    dynamicTyping: true,
  });
  expect(errors).toEqual([]);
  expect(data.filter(({ name }) => name === 'accuracy')).toMatchObject([
    { kind: 'class', precision: 8 / 9, recall: 0.8, f2: 40 / 49, tp: 8, fp: 1, fn: 2, tn: 9 },
    { kind: 'overall', value: 0.85 },
  ]);
});

test('a comparison lists the worst class first, and marks a missing one', () => {
  const base = createMatrix(
    ['a', 'b', 'c'],
    [
      [8, 2, 0],
      [1, 9, 0],
      [0, 0, 1],
    ],
  );
  const rows = formatComparison(
    compareMatrices(
      base,
      createMatrix(
        ['a', 'b'],
        [
          [10, 0],
          [5, 5],
        ],
      ),
      { onWarning() {} },
    ),
    { digits: 2 },
  ).split('\n');
  expect(
    rows
      .slice(rows.findIndex((row) => row.startsWith('class')) + 1)
      .slice(0, 3)
      .map((row) =>
        row
          .split(/ +/)
          .filter((_, i) => i === 0 || (i >= 4 && i <= 6))
          .join(' '),
      ),
  ).toEqual(['c 1.00 missing -', 'b 0.90 0.50 -0.40', 'a 0.80 1.00 +0.20']);
});

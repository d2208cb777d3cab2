import { classificationReport, confusionMatrixFromCounts, formatMatrix, readMatrix } from 'confmat';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectError, IGNORE_WARNINGS } from '../support/expect';

const read = (text, options = {}) => readMatrix(Buffer.from(text), { ...IGNORE_WARNINGS, ...options });
const PETS = ['cat', 'dog'];

test.each([
  ['NumPy repr', 'array([[10,  1],\n       [ 5, 20]], dtype=int64)', [0, 1]],
  ['NumPy scientific', '[[1.0e+01 1.0e+00]\n [5.0e+00 2.0e+01]]', [0, 1]],
  ['PyTorch', "tensor([[10.,  1.],\n        [ 5., 20.]], device='cuda:0')", [0, 1]],
  [
    'pandas crosstab',
    'Predicted  cat  dog  All\nActual\ncat         10    1   11\ndog          5   20   25\nAll         15   21   36',
    PETS,
  ],
  ['pandas crosstab of integers', 'y_pred   0   1\ny_true\n0       10   1\n1        5  20', [0, 1]],
  ['pandas crosstab, transposed', 'Actual     cat  dog\nPredicted\ncat         10    5\ndog          1   20', PETS],
  ['pandas frame', '    0   1\n0  10   1\n1   5  20', [0, 1]],
  [
    'pandas frame with spaces',
    '         big cat  dog\nbig cat       10    1\ndog            5   20',
    ['big cat', 'dog'],
  ],
  ['pandas CSV with margins', 'y_true,0,1,All\n0,10,1,11\n1,5,20,25\nAll,15,21,36', [0, 1]],
  ['pandas split', '{"columns": ["cat", "dog"], "index": ["cat", "dog"], "data": [[10, 1], [5, 20]]}', PETS],
  ['R matrix', '     [,1] [,2]\n[1,]   10    1\n[2,]    5   20', [0, 1]],
  ['R table', '      pred\ntruth cat dog\n  cat  10   1\n  dog   5  20', PETS],
  [
    'caret',
    'Confusion Matrix and Statistics\n\n          Reference\nPrediction cat dog\n       cat  10   5\n       dog   1  20\n\n   Accuracy : 0.8333\n   95% CI : (0.67, 0.94)\n',
    PETS,
  ],
  ['randomForest', '    cat dog class.error\ncat  10   1      0.0909\ndog   5  20      0.2000', PETS],
  [
    'Markdown with totals',
    '| | **cat** | **dog** | Total |\n|---|---|---|---|\n| **cat** | 10 | 1 | 11 |\n| **dog** | 5 | 20 | 25 |',
    PETS,
  ],
  ['totals in another language', ';cat;dog;Summe\ncat;10;1;11\ndog;5;20;25\nSumme;15;21;36', PETS],
  ['metrics in the margins', ',cat,dog,recall\ncat,10,1,0.91\ndog,5,20,0.8\nprecision,0.67,0.95,', PETS],
  ['NumPy under a title', 'Actual vs predicted:\n[[10  1]\n [ 5 20]]\nAccuracy: 0.83', [0, 1]],
  ['NumPy after a title', 'cm = [[10  1]\n [ 5 20]]', [0, 1]],
  ['a title of role names', 'Actual vs Predicted\n    cat dog\ncat  10   1\ndog   5  20', PETS],
  ['axis names beside and above', ',,Predicted,\n,,cat,dog\nActual,cat,10,1\n,dog,5,20', PETS],
  ['repeated axis names, transposed', ',,Actual,Actual\n,,0,1\nPredicted,0,10,5\nPredicted,1,1,20', [0, 1]],
  [
    'axis names in aligned text',
    '           Predicted\n           cat dog\nActual cat  10   1\n       dog   5  20',
    PETS,
  ],
  ['headings in another letter case', ',Cat,DOG\ncat,10,1\ndog,5,20', PETS],
  ['classes named like roles', 'Prediction label target\nlabel 10 5\ntarget 1 20', ['label', 'target']],
  ['classes that start with an axis name', ',pred a,pred b\npred a,10,1\npred b,5,20', ['pred a', 'pred b']],
  ['a word after a digit', ',0,other\n0,10,1\nother,5,20', ['0', 'other']],
  ['outcomes in a row', 'TP,FP,FN,TN\n20,1,5,10', [0, 1]],
  ['outcomes in a column', 'true negatives,10\nfalse positives,1\nfalse negatives,5\ntrue positives,20', [0, 1]],
  [
    'keys that name their axis',
    '{"Predicted cat": {"Actual cat": 10, "Actual dog": 5}, "Predicted dog": {"Actual cat": 1, "Actual dog": 20}}',
    PETS,
  ],
  [
    'counts by group',
    'lang,y_true,y_pred,count\nen,cat,cat,4\nfr,cat,cat,6\nen,cat,dog,1\nen,dog,cat,5\nfr,dog,dog,20',
    PETS,
  ],
  [
    'dplyr counts',
    '"","truth","estimate","n"\n"1","cat","cat",10\n"2","cat","dog",1\n"3","dog","cat",5\n"4","dog","dog",20',
    PETS,
  ],
])('%s', async (_, text, labels) => {
  const matrix = await read(text);
  expect([matrix.labels, matrix.toArray().flat()]).toEqual([labels, [10, 1, 5, 20]]);
});

test.each([
  ['10,1,11\n5,20,25\n15,21,36', /sums of the others.*`labels`/],
  [',cat,dog\ncat,10,1\ndog,5', /line 3: the row lacks a count/],
  [',a,b\na,1,2\nb,3,4\n\nTest set\n,a,b\na,5,6\nb,7,8', /line 7: a second block/],
  [',a,b,c\na,9,1,0\nb,1,8,1\nc,5,x,6', /line 4: .*"x"/],
  [',a,b,c\na,9,1,0\nb,1,8,1\nc,1,1,1\nd,5,x,6', /line 5: .*"x"/],
  ['1.5,0.2\n0.3,2.5', /`rowAxis`/],
  [',Actual,\n,a,b\na,1,2\nb,3,4', /`rowAxis`/],
  ['[[1 2 ... 3]\n ...\n [4 5 ... 6]]', /abbreviated/],
  ['y_true,y_pred,count\ncat,cat,10\ndog,cat,5\nTotal,Total,15', /sum of the others/],
  ['y_true,y_pred,0\ncat,cat,10\ncat,dog,1\ndog,cat,5\ndog,dog,20', /`weight`.*`weight: false`/],
])('%j is refused', (text, message) => expectError(() => read(text), message));

test('a class named like a total is kept when it is not one', async () => {
  expect((await read(',AML,ALL\nAML,10,1\nALL,5,20')).labels).toEqual(['AML', 'ALL']);
});

test.each([
  [',a,b\na,0.9,0.1\nb,0.5,0.5', 'true'],
  [',a,b,c\na,0.666,0.166,0.166\nb,0.076,0.846,0.076\nc,0.0,0.428,0.571', 'true'],
  [',a,b\na,90.9%,9.1%\nb,20.0%,80.0%', 'true'],
  [',a,b\na,66.7,4.8\nb,33.3,95.2', 'pred'],
])('%j holds rates, and has no report', async (text, rates) => {
  const matrix = await read(text);
  expect(matrix.rates).toBe(rates);
  await expectError(() => classificationReport(matrix), /normalized/);
});

test.each(['csv', 'markdown', 'json'])(
  'a matrix written as %s reads back, with labels that look like formulas',
  async (format) => {
    const matrix = confusionMatrixFromCounts({
      counts: [
        [1, 1, 2],
        [1, 1, 2],
        [2, 2, 4],
      ],
      labels: ['+', '-', 'a_b'],
    });
    expect((await read(formatMatrix(matrix, { format }))).toJSON()).toEqual(matrix.toJSON());
  },
);

test('class rules apply to a counted matrix', async () => {
  const matrix = await read(',a,b,void\na,1,2,0\nb,3,4,5\nvoid,6,0,0', {
    ignore: 'void',
    countInvalid: true,
    labelMap: { b: 'c' },
  });
  expect(matrix.toJSON()).toMatchObject({
    labels: ['a', 'c'],
    counts: [
      [1, 2],
      [3, 4],
    ],
    leftOut: [['c', null, 5]],
    omitted: { ignored: 6 },
  });
});

const CLASS_NAMES = ['0', '1', '2', '10', 'other', 'target', 'label', 'score', 'pred', 'none', 'a b'];

test('every row of a labelled matrix is counted, whatever its classes are named', () =>
  fc.assert(
    fc.asyncProperty(
      fc.shuffledSubarray(CLASS_NAMES, { minLength: 2 }),
      fc.constantFrom('', 'Actual', 'true / predicted'),
      async (names, corner) => {
        const counts = names.map((_, row) => names.map((__, column) => 100 + 7 * row + column));
        const matrix = await read([[corner, ...names], ...counts.map((row, i) => [names[i], ...row])].join('\n'));
        expect([matrix.labels.map(String), matrix.toArray()]).toEqual([names, counts]);
      },
    ),
    { numRuns: 500 },
  ));

test.each([false, true])(
  'CSV reads back invalid predictions and classes outside labels (transpose: %s)',
  async (transpose) => {
    const matrix = await read('y_true,y_pred\na,a\na,\nb,c\nc,a\nb,b', { labels: ['a', 'b'], countInvalid: true });
    expect(matrix.leftOut).toHaveLength(3);
    expect((await read(formatMatrix(matrix, { format: 'csv', transpose }))).toJSON()).toEqual(matrix.toJSON());
  },
);

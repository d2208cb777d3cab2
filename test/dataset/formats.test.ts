import { readdirSync, readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import {
  ConfmatError,
  confusionMatrix,
  formatMatrix,
  readMatrix,
  readNames,
  readPredictions,
  readScores,
  rocCurve,
} from 'confmat';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { collectWarnings, expectError, IGNORE_WARNINGS } from '../support/expect';
import { createTempDirectory, resolveProjectPath } from '../support/files';

const read = (content, options = {}) => readMatrix(Buffer.from(content), { ...IGNORE_WARNINGS, ...options });
const describeMatrix = (matrix) => [matrix.labels, matrix.toArray()];
const EXPECTED_COUNTS = [
  [1, 1, 0],
  [0, 2, 0],
  [1, 0, 1],
];
const TABLES = readdirSync(resolveProjectPath('test/fixtures/tables'));
const getTablePath = (name) => resolveProjectPath('test/fixtures/tables', name);
const getArrayPath = (name) => resolveProjectPath('test/fixtures/arrays', `${name}.npy`);

test.each(TABLES)('%s, as pandas or NumPy wrote it', async (name) => {
  for (const source of [getTablePath(name), gzipSync(readFileSync(getTablePath(name)))]) {
    const matrix = await readMatrix(source, { onWarning: expect.unreachable });
    expect(matrix.toArray()).toEqual(EXPECTED_COUNTS);
    expect([
      [0, 1, 2],
      ['cat', 'dog', '狐'],
    ]).toContainEqual(matrix.labels);
  }
});

test.each([
  ['true', 'pred'],
  ['true-one-hot', 'pred-scores'],
  ['true-column', 'pred-big-endian'],
  ['true-text', 'pred-text'],
  ['true-text', 'pred-half-fortran'],
])('NumPy files %s and %s', async (truth, pred) => {
  expect((await readMatrix({ true: getArrayPath(truth), pred: getArrayPath(pred) })).toArray()).toEqual(
    EXPECTED_COUNTS,
  );
});

const CLEAN = 'y_true,y_pred\ncat,cat\ncat,dog\ndog,dog\n';

test.each(
  Object.entries({
    'a byte order mark': `\ufeff${CLEAN}`,
    'UTF-16': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
    'UTF-16, big-endian': Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16(),
    CRLF: CLEAN.replaceAll('\n', '\r\n'),
    CR: CLEAN.replaceAll('\n', '\r'),
    'no last line break': CLEAN.trim(),
    ...Object.fromEntries(
      [...'\t;| '].map((delimiter) => [JSON.stringify(delimiter), CLEAN.replaceAll(',', delimiter)]),
    ),
    'sep=': `sep=;\n${CLEAN.replaceAll(',', ';')}`,
    'blank rows': `\n${CLEAN.replaceAll('\n', '\n\n , \n')}`,
    'a title': `"Results, run 7\n# actual run, 2024\n\n${CLEAN}`,
    spaces: CLEAN.replace(/\w+/g, ' $& '),
    'quotes after spaces': CLEAN.replace(/\w+/g, ' "$&"'),
    'trailing commas': CLEAN.replaceAll('\n', ',\n'),
    'line breaks in quotes': 'text,Predicted,Ground Truth\n"a\n""b"",c",cat,cat\n,dog,cat\n"\n",dog,dog',
    'two files joined': '\ufeffy_true,y_pred\ncat,cat\n\ufeffy_true,y_pred\ncat,dog\ndog,dog',
    'Chinese headers': CLEAN.replace('y_true,y_pred', '真实标签,预测标签'),
    counts: 'actual,predicted,COUNT(*)\ncat,cat,1\ncat,dog,1\ndog,dog,1\ndog,cat,0',
    'decimal commas': 'true;pred;sample_weight\ncat;cat;0,5\ncat;cat;0,500\ncat;dog;1,000\ndog;dog;1',
    'a score for each class': 'label,prob_dog,prob_cat\ncat,.1,.9\ncat,60%,40%\ndog,1,0',
    'JSON columns': '{"model": "m", "y_true": ["cat", "cat", "dog"], "y_pred": ["cat", "dog", "dog"]}',
    'a JSON matrix': '{"labels": ["cat", "dog"], "matrix": [[1, 1], [0, 1]]}',
    'a named matrix': ',cat,dog\ncat,1,1\ndog,0,1',
    'a matrix with its sides named': 'Results\n,Predicted dog,Predicted cat\nActual cat,1,1\nActual dog,1,0',
  }),
)('%s gives the same as the clean file', async (_, content) => {
  expect(describeMatrix(await read(content))).toEqual([
    ['cat', 'dog'],
    [
      [1, 1],
      [0, 1],
    ],
  ]);
});

test.each([
  [',a,b;c\na,1,0.5\nb;c,0,2', ['a', 'b;c']],
  [',a|b,c|d\na|b,1,0.5\nc|d,0,2', ['a|b', 'c|d']],
  [';a,b;c,d\na,b;1;0,5\nc,d;0;2', ['a,b', 'c,d']],
  [',a|b,c|d\na|b,１,０．５\nc|d,０,２', ['a|b', 'c|d']],
  ['1;0,5\n0,0;2', [0, 1]],
])('the delimiter of the counted matrix %j is the one that separates its numbers', async (content, labels) => {
  const matrix = await read(content, { rowAxis: 'true' });
  expect([matrix.labels, matrix.toArray().flat()]).toEqual([labels, [1, 0.5, 0, 2]]);
});

test('an error after thousands of rows, some of two lines, has its line number', () => {
  const rows = 'a,b,note\nb,b,"two\nlines"\n'.repeat(1500);
  return expectError(() => readMatrix(Buffer.from(`y_true,y_pred,note\n${rows}a\n`)), /line 4502:/);
});

test('however its bytes are split, a file gives what its labels give', async () => {
  const label = fc.string({ unit: fc.constantFrom(...'ab,;"\n猫 '), maxLength: 5 }).map((text) => `x${text}x`);
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(label, label), { minLength: 1, maxLength: 3000 }),
      fc.constantFrom(',', ';', '\t'),
      fc.integer({ min: 1, max: 9 }),
      async (some, delimiter, step) => {
        const rows = Array(200)
          .fill([...some, ['xx', 'xx']])
          .flat();
        const lines = [['y_true', 'y_pred'], ...rows].map((row) =>
          row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(delimiter),
        );
        const bytes = Buffer.from(lines.join('\n').replaceAll('\n', '\r\n'));
        const chunks = Array.from({ length: Math.ceil(bytes.length / (7 * step)) }, (_, i) =>
          bytes.subarray(7 * i * step, 7 * (i + 1) * step),
        );
        const matrix = await readMatrix(Readable.from(chunks), { multilabel: false, ...IGNORE_WARNINGS });
        expect(matrix).toEqual(confusionMatrix({ yTrue: rows.map((row) => row[0]), yPred: rows.map((row) => row[1]) }));
        for (const format of ['csv', 'json'])
          expect(describeMatrix(await read(formatMatrix(matrix, { format })))).toEqual(describeMatrix(matrix));
      },
    ),
    { numRuns: 25 },
  );
});

describe('labels', () => {
  test.each([
    ['1,1.0\n10,1.000000000000000000e+01\n+2,2', [1, 2, 10]],
    ['TRUE,True\nfalse,FALSE', [false, true]],
    ['1,True\n0,False', [0, 1]],
    ['\u00e9,e\u0301', ['é']],
    ['007,007\n1.10,1.10\nNA,NA\nNone,None', ['007', '1.10', 'NA', 'None']],
  ])('%j are %j', async (rows, labels) => {
    const matrix = await read(`true,pred\n${rows}`);
    expect(describeMatrix(matrix)).toEqual([labels, labels.map((a) => labels.map((b) => +(a === b)))]);
  });

  test.each([
    ['true,pred\nCat,cat', {}, /"Cat", "cat" are counted as different/],
    ['true,pred\na,a\n,a\na, ', { dropMissing: true }, /skipped 2 rows/],
    ['true,pred,weight,height\na,a,3,4', {}, /"weight".*`weight`/],
    ['true,pred\n1,1\n0,NaN', {}, /"NaN" is counted as a class/],
  ])('%j warns', async (content, options, message) => {
    const { warnings, onWarning } = collectWarnings();
    await read(content, { ...options, onWarning });
    expect(warnings).toEqual([expect.stringMatching(message)]);
  });

  test('are ordered and selected as typed', async () => {
    expect(describeMatrix(await read('true,pred\n1,1\n2,1\n3,3', { labels: ['2.0', '1', '7'] }))).toEqual([
      [2, 1, 7],
      [
        [0, 1, 0],
        [0, 1, 0],
        [0, 0, 0],
      ],
    ]);
  });

  test('in a legacy encoding are read only when it is named', async () => {
    const gbk = Buffer.concat([Buffer.from('true,pred\n'), Buffer.from('c3a82cc3a80ab9b72cb9b7', 'hex')]);
    await expectError(() => read(gbk), /`encoding`/);
    expect((await read(gbk, { encoding: 'gbk' })).labels).toEqual(['狗', '猫']);
  });
});

describe('scores', () => {
  const SCORED = 'y_true,score\nham,0.1\nham,0.5\nspam,0.4\nspam,0.9';

  test('at or above the threshold predict the positive class', async () => {
    const { matrix, scores } = await readPredictions(Buffer.from(SCORED), { threshold: 0.5, positive: 'spam' });
    expect(describeMatrix(matrix)).toEqual([
      ['ham', 'spam'],
      [
        [1, 1],
        [1, 1],
      ],
    ]);
    expect(rocCurve(scores).auc).toBe(0.75);
  });

  test.each([['p(*)'], ['p(b)', 'p(a)']])('are matched to classes by the headings in %j', async (...score) => {
    const samples = await readScores(Buffer.from('y,p(b),p(a)\na,0,1\nb,1,0'), { score });
    expect(rocCurve(samples).macro.auc).toBe(1);
  });

  test('are not taken from a confidence', () =>
    expectError(() => readScores(Buffer.from('y_true,confidence\n1,0.9')), /`score`/));
});

test.each([
  ['foo,bar\ncat,dog', /from "foo", "bar".*`true`/],
  ['foo,bar\n0,1\n1,1', /from "foo", "bar"/],
  ['0,1\n1,1\n1,0\n0,0', /add a header/],
  ['y_true,actual,pred\n1,1,1', /"y_true", "actual" could each be/],
  ['y_true,guess\n1,1', /predicted-label column from "y_true", "guess"/],
  ['true,pred,text\na,a,"1\n2"\n,a,x', /line 4: the column "true" is empty.*`dropMissing`/],
  ['title\n\ntrue,pred\na,a\nb\nc,c', /line 5: the row has 1 of/],
  ['true,pred\na,a\nb,c,d', /line 3: .*quote any cell/],
  ['true,pred\na,a\n"b,b\nc,c', /line 3: a quote is not closed/],
  ['true,pred\n1,0.93\n0,0.2', /`score`.*`threshold`/],
  ['true,score\n1,0.93', /`threshold`/],
  ['true,pred\ncat,0\ndog,1', /identical labels in both/],
  ['true,pred,count\na,a,"1,234"', /may be 1234 or 1.234/],
  ['true,pred,sample_weight\na,a,-1', /line 2.*zero or more/],
  [
    `true,pred\n${Array.from({ length: 20_000 }, (_, i) => `${i},1`).join('\n')}`,
    /line 10003: the column "true" has more than the limit/,
  ],
  ['true,pred\n', /0 (data )?rows/],
  ['', /empty/],
  ['PK\x03\x04....', /zip archive is truncated/],
  ['{"true": 1, "pred": 1}\n{"true": 1, "pred"', /line 2: invalid JSON/],
  ['{"true": [1, 2], "pred": [1]}', /2 entries/],
  [gzipSync(CLEAN).subarray(0, -9), /truncated/],
  [readFileSync(getTablePath('snappy.parquet')).subarray(0, -9), /truncated/],
  [readFileSync(getArrayPath('objects')), /Python objects/],
])('refuses bad file %#', (content, message) => expectError(() => read(content), message));

test('damaged, truncated and random bytes give a result or a ConfmatError', async () => {
  const samples = [
    ...TABLES.filter((name) => !name.endsWith('.parquet')).map(getTablePath),
    getArrayPath('true-text'),
    getArrayPath('pred-scores'),
  ].map((path) => readFileSync(path));
  const edits = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('",\n[]{}09-')))), {
    maxLength: 4,
  });
  const damaged = fc
    .tuple(fc.constantFrom(...samples), edits, fc.option(fc.nat(), { freq: 2 }))
    .map(([sample, changes, end]) => {
      const bytes = Buffer.from(sample);
      for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
      return bytes.subarray(0, end === null ? undefined : end % bytes.length);
    });
  const typed = fc.array(
    fc.constantFrom('true', 'pred', 'count', 'score', 'a', '0', '1', '.', ',', ';', '\n', '"', '[', ']', ' '),
    { size: 'medium' },
  );
  const contents = fc.oneof(
    { arbitrary: damaged, weight: 4 },
    fc.uint8Array(),
    fc.json().map(Buffer.from),
    typed.map((parts) => Buffer.from(parts.join(''))),
  );
  await fc.assert(
    fc.asyncProperty(contents, async (bytes) => {
      for (const reading of [
        () => readMatrix(bytes, IGNORE_WARNINGS),
        () => readScores(bytes, IGNORE_WARNINGS),
        () => readMatrix({ true: bytes, pred: bytes }, IGNORE_WARNINGS),
        () => readNames(bytes),
      ]) {
        await reading().catch((error) => expect(error).toBeInstanceOf(ConfmatError));
      }
    }),
    { numRuns: 3000 },
  );
});

test.each([
  ['n.txt', 'tench, Tinca tinca\r\ngoldfish, Carassius\r\n\r\n', ['tench, Tinca tinca', 'goldfish, Carassius']],
  [
    'n.txt',
    '1: cat\n2: dog',
    new Map([
      ['1', 'cat'],
      ['2', 'dog'],
    ]),
  ],
  [
    'n.csv',
    'label,name\n1,"a, b"\n2,c',
    new Map([
      ['1', 'a, b'],
      ['2', 'c'],
    ]),
  ],
  ['n.csv', 'name\ncat\ndog', ['cat', 'dog']],
  ['config.json', '{"id2label": {"0": "cat"}}', { 0: 'cat' }],
])('names from %s holding %j', async (name, content, names) => {
  expect(await readNames(`${createTempDirectory({ [name]: content })}/${name}`)).toEqual(names);
});

test.each([5, null, Promise.resolve()])('says what to give in place of %o', (input) =>
  expectError(() => readMatrix(input), /cannot be read; give a path/),
);

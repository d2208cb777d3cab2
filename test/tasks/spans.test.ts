import { Readable } from 'node:stream';
import { evaluateRuns, readErrorRows, readMatrix } from 'confmat';
import { expect, test } from 'vitest';
import { expectError, IGNORE_WARNINGS } from '../support/expect';
import { toJsonLines, writeFiles } from './task-files';

const OPTIONS = { task: 'spans', ...IGNORE_WARNINGS };
const RECORDS = [
  { y_true: ['B-PER', 'I-PER', 'O', 'B-LOC'], y_pred: ['B-PER', 'O', 'O', 'B-LOC'] },
  { y_true: ['O', 'B-ORG', 'I-ORG'], y_pred: ['O', 'B-LOC', 'I-LOC'] },
];
/** LOC, ORG, PER and background. */
const COUNTS = [
  [1, 0, 0, 0],
  [1, 0, 0, 0],
  [0, 0, 0, 1],
  [0, 0, 1, 0],
];

const formatConll = (formatLine, separator = '\n') =>
  RECORDS.map(({ y_true, y_pred }) => y_true.map((tag, i) => `${formatLine(tag, y_pred[i])}\n`).join('')).join(
    separator,
  );
const CONLL = formatConll((actual, predicted) => `word ${actual} ${predicted}`);

const readCounts = async (input, options = {}) => (await readMatrix(input, { ...OPTIONS, ...options })).toArray();

test('equal boundaries with another type are a confusion, and other spans go to the background', async () => {
  const matrix = await readMatrix(RECORDS, OPTIONS);
  expect([matrix.labels, matrix.toArray()]).toEqual([['LOC', 'ORG', 'PER', 'background'], COUNTS]);
  expect((await evaluateRuns(RECORDS, OPTIONS)).micro.f1).toBeCloseTo(1 / 3, 12);
});

test.for([
  ['spaces', CONLL],
  ['a byte order mark, CRLF and no final line break', `\ufeff${CONLL.trimEnd().replaceAll('\n', '\r\n')}`],
  ['tabs, and tokens with spaces', formatConll((actual, predicted) => `New York\t${actual}\t${predicted}`)],
  ['no tokens', formatConll((actual, predicted) => `${actual} ${predicted}`)],
  ['further columns', formatConll((actual, predicted) => `word  NNP B-NP ${actual} ${predicted} `, ' \n\n')],
  ['document marks and comments', `-DOCSTART- -X- O O\n\n# a comment\n${CONLL}`],
  ['tokens that are #', CONLL.replaceAll('word', '#')],
  ['tokens that are quotes', CONLL.replaceAll('word', '"')],
  ['tokens that are brackets', CONLL.replaceAll('word', '[')],
])('CoNLL columns with %s equal lists of tags', async ([, text]) => {
  expect(await readCounts(Buffer.from(text))).toEqual(COUNTS);
  expect(await readCounts(Readable.from(text.match(/.{1,7}/gs)))).toEqual(COUNTS);
});

test('CoNLL columns are chosen by number, or come from two files', async () => {
  const getPath = writeFiles({
    'both.txt': formatConll((actual, predicted) => `word ${predicted} ${actual} 0.9`),
    'gold.conll': formatConll((actual) => `word B-NP ${actual}`),
    'output.conll': formatConll((_, predicted) => `word ${predicted}`),
  });
  expect(await readCounts(getPath('both.txt'), { true: '3', pred: '2' })).toEqual(COUNTS);
  expect(await readCounts(getPath('output.conll'), { trueFile: getPath('gold.conll') })).toEqual(COUNTS);
  expect(await readCounts({ true: getPath('gold.conll'), pred: getPath('output.conll') })).toEqual(COUNTS);
});

test('tags may be separated by spaces, or be a printed Python list', async () => {
  const rows = RECORDS.map(({ y_true, y_pred }) => `${y_true.join(' ')},"['${y_pred.join("', '")}']"\n`);
  expect(await readCounts(Buffer.from(`y_true,y_pred\n${rows.join('')}`))).toEqual(COUNTS);
});

test('labelMap turns indices into tags, and ignore skips padding', async () => {
  const records = [{ y_true: [-100, 1, -100, 2, 0], y_pred: [0, 1, 0, 2, 1] }];
  expect(await readCounts(records, { labelMap: { 0: 'O', 1: 'B-PER', 2: 'I-PER' }, ignore: -100 })).toEqual([
    [1, 0],
    [1, 0],
  ]);
  await expectError(() => readCounts(records), /true tag 1: -100 is not a tag.*`labelMap`.*`ignore`/);
});

test('error rows are sentences with their tokens', async () => {
  const rows = await Array.fromAsync(readErrorRows(await evaluateRuns(Buffer.from(`a O O\n\n${CONLL}`), OPTIONS)));
  expect(rows.map(({ confmat_row, tokens }) => [confmat_row, tokens.length])).toEqual([
    [2, 4],
    [3, 3],
  ]);
});

test('tags without task get an error that suggests it', async () => {
  for (const input of [RECORDS, Buffer.from(toJsonLines(RECORDS)), Buffer.from(CONLL)]) {
    await expectError(() => evaluateRuns(input), /`task`.*spans/);
  }
});

test.for([
  [
    toJsonLines([RECORDS[0], { y_true: ['O', 'O'], y_pred: ['O'] }]),
    {},
    /a\.txt, line 2: the sentence has 2 true tags and 1 predicted/,
  ],
  [
    toJsonLines([RECORDS[0], { y_true: ['O', 'O'], y_pred: ['O', 'PER'] }]),
    {},
    /line 2: predicted tag 2: "PER" is not a tag/,
  ],
  [toJsonLines(RECORDS), { scheme: 'IOE2' }, /line 1: true tag 1: IOE2 has no prefix B/],
  ['a O O\nb B-PER\n', {}, /a\.txt, line 2: "b B-PER" has 2 columns/],
  ['y_true,y_pred\nB-PER,B-PER\nI-PER,O\n', {}, /each row has a single tag/],
])('invalid tags are refused with their position: %#', ([text, options, pattern]) =>
  expectError(() => readCounts(writeFiles({ 'a.txt': text })('a.txt'), options), pattern),
);

test('BILOU tags without scheme get a warning', async () => {
  const { warnings } = await evaluateRuns([{ y_true: ['U-PER'], y_pred: ['U-PER'] }], OPTIONS);
  expect(warnings).toEqual([expect.stringContaining('`scheme` to BILOU')]);
});

test('with subject, intervals resample documents, so repeated sentences do not narrow them', async () => {
  const sentences = Array.from({ length: 30 }, (_, document) => ({ ...RECORDS[document % 3 ? 0 : 1], document }));
  const options = { ...OPTIONS, confidence: 0.95, metrics: ['micro.f1'] };
  const getWidth = async (rows, subject = undefined) => {
    const [low, high] = (await evaluateRuns(rows, { ...options, subject })).micro.f1Interval;
    return high - low;
  };
  const repeated = sentences.flatMap((sentence) => new Array(9).fill(sentence));
  const width = await getWidth(sentences);
  expect((await getWidth(repeated, 'document')) / width).toBeCloseTo(1, 0);
  expect((await getWidth(repeated)) / width).toBeLessThan(0.5);
});

import { Readable } from 'node:stream';
import { readMatrix, readPredictions } from 'confmat';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectError, IGNORE_WARNINGS } from '../support/expect';

const label = fc.oneof(
  { arbitrary: fc.constantFrom('0', '1', '2'), weight: 12 },
  fc.constantFrom('1.0', 'a', 'b', 'a|b', '', '-100', '0.5', 'TRUE', 'y_pred', '---'),
);
const record = fc.record(
  {
    y_true: label,
    y_pred: label,
    sample_weight: fc.constantFrom('1', '2', '0', '0,5', '1.125', '1,250'),
    score: fc.constantFrom('0.25', '0.5', '0.75', ''),
    count: fc.constantFrom('1', '7', '30'),
    lang: fc.constantFrom('en', 'fr'),
  },
  { requiredKeys: ['y_true', 'y_pred'] },
);
const readOptions = fc.record(
  {
    ignore: fc.constant(-100),
    countInvalid: fc.constant(true),
    dropMissing: fc.constant(true),
    threshold: fc.constantFrom(0.5, 'youden'),
    by: fc.constant('lang'),
    labelMap: fc.constant({ a: 0, b: 1 }),
  },
  { requiredKeys: [] },
);
const extraColumns = fc.subarray(['sample_weight', 'score', 'count', 'lang']);

const WRITERS = {
  csv: (records, columns) =>
    [columns, ...records.map((row) => columns.map((name) => row[name] ?? '1'))].map((cells) => cells.join(';')),
  jsonl: (records, columns) => records.map((row) => JSON.stringify(row, columns)),
};

async function readOutcome(lines, linesPerChunk, options) {
  const chunks = Array.from({ length: Math.ceil(lines.length / linesPerChunk) }, (_, i) =>
    lines
      .slice(i * linesPerChunk, (i + 1) * linesPerChunk)
      .map((line) => `${line}\n`)
      .join(''),
  );
  try {
    const result = await readPredictions(Readable.from(chunks), { ...options, ...IGNORE_WARNINGS });
    return [...(result instanceof Map ? result : [['', result]])].map(([name, { matrix, threshold, scores }]) => ({
      name,
      matrix: matrix.toJSON(),
      threshold,
      scores: scores && Array.from(scores.yScore).sort(),
    }));
  } catch (error) {
    expect(error.name).toBe('ConfmatError');
    return error.code;
  }
}

test.each(Object.keys(WRITERS))(
  'row order and batch size change neither the result nor the error code: %s',
  async (format) => {
    const orderings = fc
      .array(record, { minLength: 2, maxLength: 12 })
      .chain((records) => fc.tuple(fc.constant(records), fc.shuffledSubarray(records, { minLength: records.length })));
    let resultCount = 0;
    await fc.assert(
      fc.asyncProperty(
        orderings,
        extraColumns,
        readOptions,
        fc.integer({ min: 1, max: 5 }),
        async ([records, shuffled], extras, options, linesPerChunk) => {
          const columns = ['y_true', 'y_pred', ...extras];
          const expected = await readOutcome(WRITERS[format](records, columns), 100, options);
          expect(await readOutcome(WRITERS[format](shuffled, columns), linesPerChunk, options)).toEqual(expected);
          if (typeof expected !== 'string') resultCount++;
        },
      ),
      { numRuns: 1500 },
    );
    expect(resultCount).toBeGreaterThan(50);
  },
);

test.each([false, true])(
  'a field or decimal mark that appears late is used as if it came first (reversed: %s)',
  async (isReversed) => {
    const order = (lines) => (isReversed ? lines.toReversed() : lines).join('\n');
    const records = [
      ...Array(5000).fill('{"y_true": "a", "y_pred": "a"}'),
      '{"y_true": "a", "y_pred": "b", "sample_weight": 2}',
    ];
    await expectError(() => readMatrix(Buffer.from(order(records))), /"sample_weight"/, 'INVALID_INPUT');

    const refusals = [...Array(5000).fill('{"y_true": "a"}'), '{"y_true": "a", "y_pred": "a"}'];
    expect((await readMatrix(Buffer.from(order(refusals)), { countInvalid: true })).leftOut).toEqual([
      ['a', null, 5000],
    ]);

    for (const [evidence, total] of [
      ['0.5', 5001.625],
      ['0,5', 6125.5],
    ]) {
      const rows = order(['a;a;1.125', ...Array(5000).fill('a;a;1'), `a;a;${evidence}`]);
      expect((await readMatrix(Buffer.from(`y_true;y_pred;sample_weight\n${rows}`))).toArray()).toEqual([[total]]);
    }
  },
);

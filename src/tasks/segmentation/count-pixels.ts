import { MAX_CLASSES } from '../../core/limits.js';
import { createClassLimitError } from '../../labels/label.js';
import type { Mask } from './mask.js';

export type PixelPairVisitor = (trueValue: number, predictedValue: number, count: number) => void;

/** Counts by `trueByte * 256 + predictedByte`. It is zero between calls. */
let byteCounts: Int32Array | undefined;

function getWords(bytes: Uint8Array): Int32Array {
  const aligned = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  return new Int32Array(aligned.buffer, aligned.byteOffset, bytes.length >> 2);
}

/** The end of the run of equal pairs at `start`. */
function findRunEnd(
  first: Int32Array | Uint8Array,
  second: Int32Array | Uint8Array,
  start: number,
  length: number,
): number {
  const firstValue = first[start];
  const secondValue = second[start];
  let end = start + 1;
  while (end < length && first[end] === firstValue && second[end] === secondValue) end++;
  return end;
}

/** Masks have long runs of one class, which are compared four pixels at a time. */
function countBytePairs(truth: Uint8Array, predicted: Uint8Array, visit: PixelPairVisitor): void {
  byteCounts ??= new Int32Array(1 << 16);
  const counts = byteCounts;
  const keys: number[] = [];
  const add = (key: number, count: number): void => {
    if (counts[key] === 0) keys.push(key);
    counts[key] += count;
  };
  const trueWords = getWords(truth);
  const predictedWords = getWords(predicted);
  const wordCount = trueWords.length;
  for (let index = 4 * wordCount; index < truth.length; index++) add((truth[index] << 8) | predicted[index], 1);
  for (let start = 0; start < wordCount;) {
    const end = findRunEnd(trueWords, predictedWords, start, wordCount);
    const trueWord = trueWords[start];
    const predictedWord = predictedWords[start];
    if (((trueWord ^ (trueWord >>> 8)) | (predictedWord ^ (predictedWord >>> 8))) << 8 === 0) {
      add(((trueWord & 255) << 8) | (predictedWord & 255), 4 * (end - start));
    } else {
      for (let index = 4 * start; index < 4 * start + 4; index++)
        add((truth[index] << 8) | predicted[index], end - start);
    }
    start = end;
  }
  const totals = keys.map((key) => counts[key]);
  for (const key of keys) counts[key] = 0;
  for (const [i, key] of keys.entries()) visit(key >> 8, key & 255, totals[i]);
}

function countIntegerPairs(truth: Mask['values'], predicted: Mask['values'], visit: PixelPairVisitor): void {
  const rows = new Map<number, Map<number, number>>();
  const predictedValues = new Set<number>();
  for (let start = 0, { length } = truth; start < length;) {
    const end = findRunEnd(truth, predicted, start, length);
    const row = rows.getOrInsertComputed(truth[start], () => new Map());
    const count = row.get(predicted[start]);
    row.set(predicted[start], (count ?? 0) + end - start);
    if (count === undefined && Math.max(predictedValues.add(predicted[start]).size, rows.size) > MAX_CLASSES) {
      throw createClassLimitError('the mask');
    }
    start = end;
  }
  for (const [trueValue, row] of rows) for (const [value, count] of row) visit(trueValue, value, count);
}

/** Visits each distinct pair of values of two masks of one size, with its number of pixels. */
export function countPixelPairs(truth: Mask['values'], predicted: Mask['values'], visit: PixelPairVisitor): void {
  if (truth instanceof Uint8Array && predicted instanceof Uint8Array) countBytePairs(truth, predicted, visit);
  else countIntegerPairs(truth, predicted, visit);
}

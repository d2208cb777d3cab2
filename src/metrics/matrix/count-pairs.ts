import { MAX_LABEL_LENGTH } from '../../core/limits.js';
import { Dictionary } from '../../labels/dictionary.js';
import { getCachedCode, type TextCache } from '../../labels/text-cache.js';

const CODE_BITS = 10;
const CODE_COUNT = 1 << CODE_BITS;
/** With fewer samples, scanning the table of pairs would cost more than it saves. */
const MIN_SAMPLES = 1 << 18;

type Cells = ArrayLike<unknown>;

/** Counts by pair: a true code in the high bits of the index and a predicted one in the low bits. */
interface PairTable {
  counts: Uint32Array;
  /** At least the largest true code. */
  maxCode: number;
}

/** Counts a range of samples. Returns false at a label that is not a small non-negative integer. */
function countIntegers(yTrue: Cells, yPred: Cells, start: number, end: number, table: PairTable): boolean {
  const { counts } = table;
  let { maxCode } = table;
  for (let i = start; i < end; i++) {
    const actual = yTrue[i];
    const predicted = yPred[i];
    if (typeof actual !== 'number' || typeof predicted !== 'number') return false;
    const row = actual & (CODE_COUNT - 1);
    const column = predicted & (CODE_COUNT - 1);
    if (row !== actual || column !== predicted) return false;
    counts[(row << CODE_BITS) | column]++;
    maxCode |= row;
  }
  table.maxCode = maxCode;
  return true;
}

/** Counts up to the first cache miss, and returns its index. Resolving it in this loop would slow the loop. */
function countCachedTexts(
  yTrue: Cells,
  yPred: Cells,
  start: number,
  end: number,
  counts: Uint32Array,
  cache: TextCache,
): number {
  const { texts, codes } = cache;
  for (let i = start; i < end; i++) {
    const actual = yTrue[i];
    const predicted = yPred[i];
    if (typeof actual !== 'string' || typeof predicted !== 'string') return i;
    const row = getCachedCode(texts, codes, actual);
    // Most predictions are correct, and a comparison is cheaper than a lookup.
    const column = predicted === actual ? row : getCachedCode(texts, codes, predicted);
    if ((row | column) < 0) return i;
    counts[(row << CODE_BITS) | column]++;
  }
  return end;
}

/** Like `countIntegers`, for strings. */
function createTextCounter(dictionary: Dictionary<string>): typeof countIntegers {
  const getCode = (label: unknown): number => {
    const knownCode = dictionary.getCellCode(label);
    if (knownCode !== undefined) return knownCode;
    if (typeof label !== 'string' || dictionary.values.length === CODE_COUNT || label.length > MAX_LABEL_LENGTH)
      return -1;
    const code = dictionary.add(label);
    dictionary.setCellCode(label, code);
    return code;
  };
  return (yTrue, yPred, start, end, table) => {
    for (let i = start; i < end; i++) {
      i = countCachedTexts(yTrue, yPred, i, end, table.counts, dictionary.textCache);
      if (i === end) break;
      const pair = (getCode(yTrue[i]) << CODE_BITS) | getCode(yPred[i]);
      if (pair < 0) return false;
      table.counts[pair]++;
    }
    table.maxCode = dictionary.values.length - 1;
    return true;
  };
}

/** A fast path for many samples of small integers or few strings: the distinct pairs, weighted. Else undefined. */
export function countPairs(
  yTrue: Cells,
  yPred: Cells,
): { yTrue: Cells; yPred: Cells; sampleWeight: number[] } | undefined {
  const { length } = yTrue;
  if (length < MIN_SAMPLES) return undefined;
  const dictionary = new Dictionary<string>();
  const countRange = typeof yTrue[0] === 'string' ? createTextCounter(dictionary) : countIntegers;
  const table = { counts: new Uint32Array(CODE_COUNT * CODE_COUNT), maxCode: 0 };
  // Short ranges let V8 optimise the loop as a whole function, not by on-stack replacement.
  for (let start = 0; start < length; start += CODE_COUNT) {
    if (!countRange(yTrue, yPred, start, Math.min(length, start + CODE_COUNT), table)) return undefined;
  }
  const pairs: number[] = [];
  for (let pair = 0; pair < (table.maxCode + 1) << CODE_BITS; pair++) if (table.counts[pair] > 0) pairs.push(pair);
  const decodeLabel = (code: number): unknown => dictionary.values[code] ?? code;
  return {
    yTrue: pairs.map((pair) => decodeLabel(pair >> CODE_BITS)),
    yPred: pairs.map((pair) => decodeLabel(pair & (CODE_COUNT - 1))),
    sampleWeight: pairs.map((pair) => table.counts[pair]),
  };
}

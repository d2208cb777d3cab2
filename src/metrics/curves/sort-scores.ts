/** Scores from highest to lowest. Equal ones keep their order. */
export interface SortedScores {
  values: Float64Array;
  /** Twice each score's original index, plus its flag, which would be slow to look up afterwards. */
  order: Uint32Array;
}

/** Working memory for partitioning one bucket. */
interface Scratch extends SortedScores {
  steps: Uint16Array;
  counts: Int32Array;
}

// The first partition uses a double's sign and exponent, and a few more bits where there are many scores.
const MIN_RADIX_BITS = 12;
const MAX_RADIX_BITS = 18;
const MAX_SUB_BUCKETS = 1 << 16;
const MAX_INSERTION_LENGTH = 24;
// Which half of a double holds its sign and exponent.
const HIGH_WORD = new Uint32Array(Float64Array.of(1).buffer)[1] === 0 ? 0 : 1;

/** The bits of a negative double already grow as it falls; those of a positive one are flipped to. */
function getDescendingKey(highWord: number): number {
  return highWord ^ (~(highWord >> 31) >>> 1);
}

/** Turns the sizes of buckets into their start offsets, and returns the largest. */
function convertCountsToOffsets(counts: Int32Array, buckets: number, from: number): number {
  let largest = 0;
  for (let bucket = 0, start = from; bucket < buckets; bucket++) {
    const count = counts[bucket];
    if (count > largest) largest = count;
    counts[bucket] = start;
    start += count;
  }
  return largest;
}

function sortByInsertion({ values, order }: SortedScores, from: number, to: number): void {
  for (let i = from + 1; i < to; i++) {
    const value = values[i];
    if (values[i - 1] >= value) continue;
    const index = order[i];
    let j = i;
    for (; j > from && values[j - 1] < value; j--) {
      values[j] = values[j - 1];
      order[j] = order[j - 1];
    }
    values[j] = value;
    order[j] = index;
  }
}

/** Partitions scores into `target` by their leading bits, and returns where each bucket ends. */
function partitionByBits(scores: Float64Array, flags: Uint8Array, { values, order }: SortedScores): Int32Array {
  const { length } = scores;
  const words = new Int32Array(scores.buffer, scores.byteOffset + 4 * HIGH_WORD, 2 * length - HIGH_WORD);
  const bits = Math.max(MIN_RADIX_BITS, Math.min(MAX_RADIX_BITS, 30 - Math.clz32(length)));
  const shift = 32 - bits;
  const ends = new Int32Array(1 << bits);
  for (let i = 0; i < length; i++) ends[getDescendingKey(words[2 * i]) >>> shift]++;
  convertCountsToOffsets(ends, ends.length, 0);
  for (let i = 0; i < length; i++) {
    const index = ends[getDescendingKey(words[2 * i]) >>> shift]++;
    values[index] = scores[i];
    order[index] = 2 * i + flags[i];
  }
  return ends;
}

/** Sorts a bucket by partitioning it into equal ranges. Its scores share an exponent, so their differences are exact. */
function sortBucket(sorted: SortedScores, scratch: Scratch, from: number, to: number): void {
  const { values, order } = sorted;
  const { values: scratchValues, order: scratchOrder, steps, counts } = scratch;
  const length = to - from;
  let min = values[from];
  let max = min;
  for (let i = 0; i < length; i++) {
    const value = values[from + i];
    scratchValues[i] = value;
    scratchOrder[i] = order[from + i];
    if (value < min) min = value;
    if (value > max) max = value;
  }
  if (min === max) return;
  const range = max - min;
  const last = Math.min(2 * length, counts.length - 1);
  counts.fill(0, 0, last + 1);
  for (let i = 0; i < length; i++) steps[i] = ((max - scratchValues[i]) / range) * last;
  for (let i = 0; i < length; i++) counts[steps[i]]++;
  const largest = convertCountsToOffsets(counts, last + 1, from);
  for (let i = 0; i < length; i++) {
    const index = counts[steps[i]]++;
    values[index] = scratchValues[i];
    order[index] = scratchOrder[i];
  }
  if (largest > MAX_INSERTION_LENGTH) sortBuckets(sorted, scratch, counts.slice(0, last + 1), from);
  else sortByInsertion(sorted, from, to);
}

function sortBuckets(sorted: SortedScores, scratch: Scratch, ends: Int32Array, start: number): void {
  for (let bucket = 0, from = start; bucket < ends.length; from = ends[bucket++]) {
    const length = ends[bucket] - from;
    if (length > MAX_INSERTION_LENGTH) sortBucket(sorted, scratch, from, ends[bucket]);
    else if (length > 1) sortByInsertion(sorted, from, ends[bucket]);
  }
}

/** A bucket sort of one or more finite scores, among which -0 must not occur. The built-in sort is ten times slower. */
export function sortScores(scores: Float64Array, flags: Uint8Array): SortedScores {
  const { length } = scores;
  const sorted = { values: new Float64Array(length), order: new Uint32Array(length) };
  // Scratch pages that are never written cost nothing.
  const scratch = {
    values: new Float64Array(length),
    order: new Uint32Array(length),
    steps: new Uint16Array(length),
    counts: new Int32Array(Math.min(2 * length, MAX_SUB_BUCKETS)),
  };
  sortBuckets(sorted, scratch, partitionByBits(scores, flags, sorted), 0);
  return sorted;
}

import { runSteps, type Steps, visitRanges } from '../core/steps.js';

const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;
const MIN_SLOT_COUNT = 1024;
/** Small enough for the slots and characters that a batch touches to stay in the processor's cache. */
const BATCH_LENGTH = 1024;
const MAX_EXPECTED_LENGTH = 64;
const TEXT_ENCODER = new TextEncoder();

function ensureLength<Values extends Uint8Array | Uint16Array | Uint32Array>(values: Values, length: number): Values {
  if (values.length >= length) return values;
  const grown = new (values.constructor as new (length: number) => Values)(Math.max(length, 2 * values.length));
  grown.set(values);
  return grown;
}

/** Strings as UTF-16 code units. The one with index `i` is the characters from `offsets[i]` to `offsets[i + 1]`. */
interface PackedIds {
  characters: Uint16Array;
  offsets: Uint32Array;
}

/** Up to `BATCH_LENGTH` ids, packed and hashed. Reading typed arrays is several times as fast as `charCodeAt`. */
class IdBatch implements PackedIds {
  length = 0;
  characters = new Uint16Array();
  readonly offsets = new Uint32Array(BATCH_LENGTH + 1);
  readonly hashes = new Int32Array(BATCH_LENGTH);
  private bytes = new Uint8Array();

  load(ids: readonly string[]): void {
    const text = ids.join('');
    this.length = ids.length;
    this.bytes = ensureLength(this.bytes, text.length);
    this.characters = ensureLength(this.characters, text.length);
    const { characters, offsets, hashes } = this;
    const bytes = this.bytes.subarray(0, text.length);
    const isAscii = TEXT_ENCODER.encodeInto(text, bytes).read === text.length;
    if (isAscii) characters.set(bytes);
    else for (let i = 0; i < text.length; i++) characters[i] = text.charCodeAt(i);
    for (let i = 0, position = 0; i < ids.length; i++) {
      let hash = FNV_OFFSET | 0;
      for (const end = position + ids[i].length; position < end; position++)
        hash = Math.imul(hash ^ characters[position], FNV_PRIME);
      hashes[i] = hash ^ (hash >>> 15);
      offsets[i + 1] = position;
    }
  }
}

function areEqual(first: PackedIds, firstIndex: number, second: PackedIds, secondIndex: number): boolean {
  const firstStart = first.offsets[firstIndex];
  const secondStart = second.offsets[secondIndex];
  const length = first.offsets[firstIndex + 1] - firstStart;
  if (second.offsets[secondIndex + 1] - secondStart !== length) return false;
  const firstCharacters = first.characters;
  const secondCharacters = second.characters;
  for (let i = 0; i < length; i++)
    if (firstCharacters[firstStart + i] !== secondCharacters[secondStart + i]) return false;
  return true;
}

/**
 * Numbers distinct strings in order of first occurrence. It is a hash table in typed arrays, with linear probing, and
 * keeps no string: for a million ids, a Map spends most of its time in the garbage collector.
 */
export class IdIndex {
  size = 0;
  /** Pairs of a hash and an index plus one. Zero marks a free slot. */
  private slots: Int32Array;
  private readonly ids: PackedIds;
  private readonly batch = new IdBatch();

  constructor(private readonly expectedSize = 0) {
    this.slots = new Int32Array(2 * Math.max(MIN_SLOT_COUNT, 2 ** Math.ceil(Math.log2(2 * expectedSize + 1))));
    this.ids = { characters: new Uint16Array(), offsets: new Uint32Array(expectedSize + 1) };
  }

  /** The index of each id, or -1. */
  findIndices(ids: readonly string[]): Int32Array {
    return this.mapBatches(ids, (indices) => {
      for (let i = 0; i < indices.length; i++) indices[i] = this.slots[this.findSlot(i) + 1] - 1;
    });
  }

  /** The index of each id. A new id gets the previous `size`. */
  addIds(ids: readonly string[]): Int32Array {
    return this.mapBatches(ids, (indices) => this.addBatch(indices));
  }

  getId(index: number): string {
    const { characters, offsets } = this.ids;
    const codes = characters.subarray(offsets[index], offsets[index + 1]);
    return Array.from(codes, (code) => String.fromCharCode(code)).join('');
  }

  private mapBatches(ids: readonly string[], fillIndices: (indices: Int32Array) => void): Int32Array {
    const allIndices = new Int32Array(ids.length);
    for (let start = 0; start < ids.length; start += BATCH_LENGTH) {
      const indices = allIndices.subarray(start, start + BATCH_LENGTH);
      this.batch.load(ids.slice(start, start + BATCH_LENGTH));
      this.prefetchBatch(indices);
      fillIndices(indices);
    }
    return allIndices;
  }

  /** A lookup makes three dependent reads that miss the processor's cache; in separate loops, those of different ids overlap. */
  private prefetchBatch(scratch: Int32Array): void {
    const { slots } = this;
    const { hashes, length } = this.batch;
    const { offsets, characters } = this.ids;
    const mask = slots.length - 2;
    for (let i = 0; i < length; i++) scratch[i] = slots[(hashes[i] << 1) & mask];
    for (let i = 0; i < length; i++) {
      let slot = (hashes[i] << 1) & mask;
      while (slots[slot + 1] > 0 && slots[slot] !== hashes[i]) slot = (slot + 2) & mask;
      scratch[i] = Math.max(0, slots[slot + 1] - 1);
    }
    for (let i = 0; i < length; i++) scratch[i] = offsets[scratch[i]];
    if (characters.length > 0) for (let i = 0; i < length; i++) scratch[i] = characters[scratch[i]];
  }

  private addBatch(indices: Int32Array): void {
    const { batch, ids } = this;
    while (4 * (this.size + batch.length) > this.slots.length) this.rehash();
    ids.offsets = ensureLength(ids.offsets, this.size + batch.length + 1);
    const batchLength = batch.offsets[batch.length];
    // The first batch predicts the mean length of an id.
    const expectedLength =
      this.size === 0 ? this.expectedSize * Math.min(MAX_EXPECTED_LENGTH, Math.ceil(batchLength / batch.length)) : 0;
    ids.characters = ensureLength(ids.characters, Math.max(expectedLength, ids.offsets[this.size] + batchLength));
    const { slots } = this;
    const { characters, offsets } = ids;
    const { characters: batchCharacters, offsets: batchOffsets, hashes } = batch;
    for (let i = 0; i < indices.length; i++) {
      const slot = this.findSlot(i);
      if (slots[slot + 1] === 0) {
        let position = offsets[this.size];
        for (let k = batchOffsets[i], end = batchOffsets[i + 1]; k < end; k++)
          characters[position++] = batchCharacters[k];
        offsets[++this.size] = position;
        slots[slot] = hashes[i];
        slots[slot + 1] = this.size;
      }
      indices[i] = slots[slot + 1] - 1;
    }
  }

  /** The slot that holds an id of the batch, or else the free slot for it. */
  private findSlot(batchIndex: number): number {
    const { slots, ids, batch } = this;
    const hash = batch.hashes[batchIndex];
    const mask = slots.length - 2;
    let slot = (hash << 1) & mask;
    while (slots[slot + 1] > 0 && !(slots[slot] === hash && areEqual(ids, slots[slot + 1] - 1, batch, batchIndex)))
      slot = (slot + 2) & mask;
    return slot;
  }

  private rehash(): void {
    const previous = this.slots;
    const slots = new Int32Array(2 * previous.length);
    const mask = slots.length - 2;
    for (let i = 0; i < previous.length; i += 2) {
      if (previous[i + 1] === 0) continue;
      let slot = (previous[i] << 1) & mask;
      while (slots[slot + 1] > 0) slot = (slot + 2) & mask;
      slots[slot] = previous[i];
      slots[slot + 1] = previous[i + 1];
    }
    this.slots = slots;
  }
}

/** Adds `ids` to `index`, and returns the position in `ids` of the first that was already present, or -1. */
export function addDistinctIds(index: IdIndex, ids: readonly string[]): number {
  const start = index.size;
  const indices = index.addIds(ids);
  return index.size === start + ids.length ? -1 : indices.findIndex((idIndex, row) => idIndex < start + row);
}

/** An index of `ids`, or else the first id that is repeated. */
export function* indexDistinctIds(ids: readonly string[]): Steps<IdIndex | string> {
  const index = new IdIndex(ids.length);
  let repeatedId: string | undefined;
  yield* visitRanges(ids.length, (start, end) => {
    if (repeatedId !== undefined) return;
    const rangeIds = ids.slice(start, end).map(String);
    repeatedId = rangeIds[addDistinctIds(index, rangeIds)];
  });
  return repeatedId ?? index;
}

export function findRepeatedId(ids: readonly string[]): string | undefined {
  const result = runSteps(indexDistinctIds(ids));
  return typeof result === 'string' ? result : undefined;
}

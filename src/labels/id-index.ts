const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;
const MIN_SLOT_COUNT = 1024;

function hashText(text: string): number {
  let hash = FNV_OFFSET | 0;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), FNV_PRIME);
  return hash ^ (hash >>> 15);
}

function growArray<Values extends Uint16Array | Uint32Array>(values: Values, minLength: number): Values {
  const grown = new (values.constructor as new (length: number) => Values)(Math.max(minLength, 2 * values.length));
  grown.set(values);
  return grown;
}

/**
 * Numbers distinct strings in order of first occurrence. It is a hash table in typed arrays, with linear probing, and
 * keeps no string: for a million ids, a Map spends most of its time in the garbage collector.
 */
export class IdIndex {
  size = 0;
  /** Pairs of a hash and an index plus one. Zero marks a free slot. */
  private slots: Int32Array;
  private characters = new Uint16Array(MIN_SLOT_COUNT);
  /** The id with index `i` is the characters from `offsets[i]` to `offsets[i + 1]`. */
  private offsets = new Uint32Array(MIN_SLOT_COUNT);

  constructor(expectedSize = 0) {
    this.slots = new Int32Array(2 * Math.max(MIN_SLOT_COUNT, 2 ** Math.ceil(Math.log2(2 * expectedSize + 1))));
  }

  /** The index of `id`, or -1. */
  indexOf(id: string): number {
    return this.slots[this.findSlot(id, hashText(id)) + 1] - 1;
  }

  /**
   * `indexOf` for a batch. A lookup makes three dependent reads that miss the processor's cache; in separate loops the
   * reads of different ids overlap.
   */
  findIndices(ids: readonly string[]): Int32Array {
    const { slots, offsets, characters } = this;
    const mask = slots.length - 2;
    const { length } = ids;
    const indices = new Int32Array(length);
    const firstCharacters = new Uint32Array(length);
    for (let i = 0; i < length; i++) indices[i] = hashText(ids[i]);
    for (let i = 0; i < length; i++) indices[i] = Math.max(0, slots[((indices[i] << 1) & mask) + 1] - 1);
    for (let i = 0; i < length; i++) firstCharacters[i] = offsets[indices[i]];
    for (let i = 0; i < length; i++) firstCharacters[i] = characters[firstCharacters[i]];
    for (let i = 0; i < length; i++) {
      const isHit = firstCharacters[i] === ids[i].charCodeAt(0) && this.isAt(indices[i], ids[i]);
      if (!isHit) indices[i] = this.indexOf(ids[i]);
    }
    return indices;
  }

  /** The index of `id`, which is the previous `size` if it is new. */
  add(id: string): number {
    const hash = hashText(id);
    const slot = this.findSlot(id, hash);
    if (this.slots[slot + 1] > 0) return this.slots[slot + 1] - 1;
    const start = this.offsets[this.size];
    if (start + id.length > this.characters.length) this.characters = growArray(this.characters, start + id.length);
    if (this.size + 2 > this.offsets.length) this.offsets = growArray(this.offsets, 0);
    const { characters } = this;
    for (let i = 0; i < id.length; i++) characters[start + i] = id.charCodeAt(i);
    this.offsets[++this.size] = start + id.length;
    this.slots[slot] = hash;
    this.slots[slot + 1] = this.size;
    if (4 * this.size > this.slots.length) this.rehash();
    return this.size - 1;
  }

  getId(index: number): string {
    const characters = this.characters.subarray(this.offsets[index], this.offsets[index + 1]);
    return Array.from(characters, (code) => String.fromCharCode(code)).join('');
  }

  /** Whether `id` is the one with this index. */
  isAt(index: number, id: string): boolean {
    const { characters, offsets } = this;
    const start = offsets[index];
    if (index >= this.size || offsets[index + 1] - start !== id.length) return false;
    for (let i = id.length - 1; i >= 0; i--) if (characters[start + i] !== id.charCodeAt(i)) return false;
    return true;
  }

  private findSlot(id: string, hash: number): number {
    const { slots } = this;
    const mask = slots.length - 2;
    let slot = (hash << 1) & mask;
    while (slots[slot + 1] > 0 && !(slots[slot] === hash && this.isAt(slots[slot + 1] - 1, id)))
      slot = (slot + 2) & mask;
    return slot;
  }

  private rehash(): void {
    const previous = this.slots;
    const slots = new Int32Array(4 * previous.length);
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

export function findRepeatedId(ids: readonly string[]): string | undefined {
  const index = new IdIndex(ids.length);
  return ids.find((id, row) => index.add(id) < row);
}

/** At most `count` items at equal distances, with the first and the last. */
function selectEvenly<Item>(items: readonly Item[], count: number): Item[] {
  if (items.length <= count) return [...items];
  return Array.from({ length: count }, (_, i) => items[Math.round((i * (items.length - 1)) / Math.max(1, count - 1))]);
}

/** A fixed offset within block `block` of `size` items. It varies by block, so that periodic data do not alias. */
function getOffset(block: number, size: number): number {
  return Math.floor(((block * Math.SQRT2) % 1) * size);
}

/** Keeps items spread across a sequence of unknown length, in bounded memory and with no randomness. */
export class EvenSample<Item> {
  total = 0;
  private items: Item[] = [];
  private stride = 1;

  constructor(private readonly capacity: number) {}

  add(item: Item): void {
    const index = this.total++;
    if (index % this.stride !== getOffset(Math.floor(index / this.stride), this.stride)) return;
    if (this.items.push(item) <= 2 * this.capacity) return;
    this.items = this.items.filter((_, i) => i % 2 === getOffset(index + (i >> 1), 2));
    this.stride *= 2;
  }

  select(count: number): Item[] {
    return selectEvenly(this.items, Math.min(count, this.capacity));
  }
}

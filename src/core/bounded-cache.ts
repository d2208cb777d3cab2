/**
 * A two-generation cache. When the current generation reaches `capacity`, the previous one is discarded, so the cache
 * holds at most twice the capacity, and a hit costs one lookup with no bookkeeping.
 */
export class BoundedCache<Key, Value> {
  private current = new Map<Key, Value>();
  private previous = new Map<Key, Value>();
  private currentSize = 0;

  constructor(
    private readonly capacity: number,
    private readonly getSize: (value: Value) => number = () => 1,
  ) {}

  get(key: Key): Value | undefined {
    const currentValue = this.current.get(key);
    if (currentValue !== undefined) return currentValue;
    const previousValue = this.previous.get(key);
    return previousValue === undefined ? undefined : this.set(key, previousValue);
  }

  set(key: Key, value: Value): Value {
    if (this.currentSize >= this.capacity) {
      this.previous = this.current;
      this.current = new Map();
      this.currentSize = 0;
    }
    this.currentSize += this.getSize(value);
    this.current.set(key, value);
    return value;
  }
}

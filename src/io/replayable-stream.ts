import { createLimitError } from '../core/diagnostics.js';
import { MAX_BINARY_BYTES } from '../core/limits.js';

type Chunk = Uint8Array | string;

/** Enough for any header, and for a second pass over a small input. */
const DEFAULT_CAPACITY_BYTES = 32_000_000;

/** A stream that can be read again from its start, as long as what has been read fits its capacity. */
export class ReplayableStream {
  private readonly iterator: AsyncIterator<Chunk>;
  private history: Chunk[] | undefined = [];
  private historyBytes = 0;
  private capacity = DEFAULT_CAPACITY_BYTES;
  private pendingRead: Promise<IteratorResult<Chunk>> | undefined;

  constructor(
    chunks: AsyncIterable<Chunk>,
    private readonly name: string,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.iterator = chunks[Symbol.asyncIterator]();
  }

  retain(): void {
    this.capacity = MAX_BINARY_BYTES;
  }

  async *read(): AsyncGenerator<Chunk> {
    if (!this.history) {
      throw createLimitError('the stream needs a second pass and is too long to buffer; save it to a file', {
        file: this.name,
      });
    }
    for (let index = 0; ; index++) {
      const chunk = this.history?.[index] ?? (await this.readNextChunk());
      if (chunk === undefined) return;
      yield chunk;
    }
  }

  close(): void {
    // Not awaited: an open pipe may never respond.
    this.iterator.return?.().catch(() => {});
  }

  /** A decompressor reads ahead, so an abandoned pass may still await the chunk that the next pass needs. */
  private async readNextChunk(): Promise<Chunk | undefined> {
    this.pendingRead ??= this.iterator.next().then((result) => this.record(result));
    const { signal } = this;
    signal?.throwIfAborted();
    const { promise, resolve, reject } = Promise.withResolvers<IteratorResult<Chunk>>();
    const abort = (): void => reject(signal?.reason);
    signal?.addEventListener('abort', abort);
    this.pendingRead.then(resolve, reject);
    const result = await promise.finally(() => signal?.removeEventListener('abort', abort));
    return result.done ? undefined : result.value;
  }

  private record(result: IteratorResult<Chunk>): IteratorResult<Chunk> {
    this.pendingRead = undefined;
    if (result.done) return result;
    this.historyBytes += result.value.length;
    if (this.historyBytes > this.capacity) this.history = undefined;
    this.history?.push(result.value);
    return result;
  }
}

import { closeSync, createReadStream, openSync, readSync, type Stats, statSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { ConfmatError, createInputError, createLimitError } from '../core/diagnostics.js';
import { createFileError } from '../core/file-error.js';
import { formatInteger, quoteValue } from '../core/format-value.js';
import { MAX_BINARY_BYTES } from '../core/limits.js';
import type { ProgressOptions } from '../core/steps.js';
import { ReplayableStream } from './replayable-stream.js';

/** A path or file URL, the bytes of a file, or a stream of them. */
export type Source = string | URL | Uint8Array | ArrayBuffer | Blob | AsyncIterable<Uint8Array | string>;

export type SourceOptions = ProgressOptions;

export interface ByteRange {
  start: number;
  end: number;
}

/** The decompressed bytes of a source. They can be read repeatedly. */
export interface ByteSource extends SourceOptions, Disposable {
  /** For messages. */
  name: string;
  /** The first bytes, as Latin-1. */
  magic: string;
  /** Set for an uncompressed regular file, which allows random access. */
  path?: string;
  size?: number;
  /** `range` needs `path`. */
  readChunks(range?: ByteRange): AsyncIterable<Uint8Array>;
  /** Makes a stream of any length repeatable, by keeping it in memory. */
  retain(): void;
}

type ChunkReader = (range?: ByteRange) => AsyncIterable<Uint8Array | string> | Iterable<Uint8Array>;

const CHUNK_BYTES = 1 << 16;
const CHUNKS_PER_EVENT_LOOP_TURN = 8;
const MAGIC_BYTES = 16;
const DECOMPRESSORS = [
  { magic: /^[^ -\xff]\x8b/, format: 'gzip', factory: 'createGunzip' },
  // A frame, or a skippable frame as pzstd writes one before each.
  { magic: /^(\x28\xb5\x2f\xfd|[P-_]\*M[^ -\xff])/, format: 'zstd', factory: 'createZstdDecompress' },
] as const;

export function isSource(value: unknown): value is Source {
  const isBytes = [Uint8Array, ArrayBuffer, Blob].some((type) => value instanceof type);
  return typeof value === 'string' || value instanceof URL || isBytes || Symbol.asyncIterator in Object(value);
}

/** The path that a source names, if it names one. */
export function getSourcePath(source: unknown): string | undefined {
  if (!(source instanceof URL)) return typeof source === 'string' ? source : undefined;
  if (source.protocol === 'file:') return fileURLToPath(source);
  throw createInputError(`${quoteValue(source.href)} is not a file URL; fetch it and pass the response body`);
}

export function getFileStats(path: string): Stats {
  try {
    return statSync(path);
  } catch (cause) {
    throw createFileError('read', path, cause);
  }
}

/** Synchronous, since the thread pool would compete with the parsing threads for the cores. */
export function readFileRange(path: string, { start, end }: ByteRange): Buffer<ArrayBuffer> {
  try {
    const descriptor = openSync(path, 'r');
    try {
      const bytes = Buffer.allocUnsafeSlow(end - start);
      return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
    } finally {
      closeSync(descriptor);
    }
  } catch (cause) {
    throw createFileError('read', path, cause);
  }
}

function* readFileChunks(path: string, { start, end }: ByteRange): Generator<Uint8Array> {
  const blockBytes = CHUNK_BYTES * CHUNKS_PER_EVENT_LOOP_TURN;
  for (let offset = start; offset < end; offset += blockBytes) {
    yield readFileRange(path, { start: offset, end: Math.min(end, offset + blockBytes) });
  }
}

/** Splits into chunks of bounded size, reports progress, and lets the event loop run. */
async function* paceChunks(
  blocks: ReturnType<ChunkReader>,
  { name, size, signal, onProgress }: Pick<ByteSource, 'name' | 'size' | 'signal' | 'onProgress'>,
): AsyncGenerator<Uint8Array> {
  let byteCount = 0;
  let chunkCount = 0;
  try {
    for await (const block of blocks) {
      const bytes = block instanceof Uint8Array ? block : Buffer.from(block);
      for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
        signal?.throwIfAborted();
        yield bytes.subarray(start, start + CHUNK_BYTES);
        if (++chunkCount % CHUNKS_PER_EVENT_LOOP_TURN === 0) await setImmediate();
      }
      byteCount += bytes.length;
      onProgress?.(byteCount, size, { kind: 'read', name });
    }
  } catch (cause) {
    signal?.throwIfAborted();
    throw cause instanceof ConfmatError ? cause : createFileError('read', name, cause);
  }
}

async function readMagic(chunks: AsyncIterable<Uint8Array>): Promise<string> {
  let magic = '';
  for await (const chunk of chunks) {
    magic += String.fromCharCode(...chunk.subarray(0, MAGIC_BYTES - magic.length));
    if (magic.length === MAGIC_BYTES) break;
  }
  return magic;
}

async function* decompress(source: ByteSource, codec: (typeof DECOMPRESSORS)[number]): AsyncGenerator<Uint8Array> {
  const zlib = process.getBuiltinModule('node:zlib');
  const { pipeline } = process.getBuiltinModule('node:stream');
  try {
    for await (const chunk of pipeline(
      source.readChunks(),
      zlib[codec.factory]({ chunkSize: CHUNK_BYTES }),
      () => {},
    )) {
      source.signal?.throwIfAborted();
      yield chunk;
    }
  } catch (cause) {
    source.signal?.throwIfAborted();
    if (cause instanceof ConfmatError) throw cause;
    throw createInputError(`the ${codec.format} data is truncated or corrupt; copy the file again`, {
      file: source.name,
    });
  }
}

function openRawSource(source: Source, { signal, onProgress }: SourceOptions): ByteSource {
  const path = getSourcePath(source);
  const name = path ?? (source instanceof File ? source.name : 'the input');
  const stats = path === undefined ? undefined : getFileStats(path);
  const createSource = (read: ChunkReader, size?: number, stream?: ReplayableStream): ByteSource => ({
    name,
    magic: '',
    size,
    signal,
    onProgress,
    path: stream ? undefined : path,
    readChunks: (range) => paceChunks(read(range), { name, size, signal, onProgress: range ? undefined : onProgress }),
    retain: () => stream?.retain(),
    [Symbol.dispose]: () => stream?.close(),
  });
  if (path !== undefined && stats?.isFile() && stats.size > 0) {
    return createSource((range = { start: 0, end: stats.size }) => readFileChunks(path, range), stats.size);
  }
  if (source instanceof Blob) return createSource(() => source.stream(), source.size);
  if (source instanceof ArrayBuffer) return createSource(() => [new Uint8Array(source)], source.byteLength);
  if (source instanceof Uint8Array) return createSource(() => [source], source.length);
  const chunks = path === undefined ? (source as AsyncIterable<Uint8Array>) : createReadStream(path);
  const stream = new ReplayableStream(chunks, name, signal);
  return createSource(() => stream.read(), undefined, stream);
}

export async function openSource(source: Source, options: SourceOptions = {}): Promise<ByteSource> {
  if (!isSource(source)) {
    throw createInputError(
      `${quoteValue(source)} cannot be read; give a path, a file URL, a Buffer, a Blob or a stream`,
    );
  }
  const raw = openRawSource(source, options);
  const magic = await readMagic(raw.readChunks());
  const codec = DECOMPRESSORS.find((candidate) => candidate.magic.test(magic));
  if (!codec) return { ...raw, magic };
  const readChunks = (): AsyncIterable<Uint8Array> => decompress(raw, codec);
  return { ...raw, path: undefined, size: undefined, magic: await readMagic(readChunks()), readChunks };
}

export function checkBinarySize(name: string, size: number): void {
  if (size <= MAX_BINARY_BYTES) return;
  const limit = `the limit of ${formatInteger(MAX_BINARY_BYTES / 1e6)} MB for data that cannot be streamed`;
  throw createLimitError(`the size exceeds ${limit}; save it as an uncompressed file, or as Parquet in row groups`, {
    file: name,
  });
}

/** For formats that cannot be streamed. */
export async function readAllBytes({ name, readChunks, size = 0 }: ByteSource): Promise<Uint8Array<ArrayBuffer>> {
  checkBinarySize(name, size);
  let buffer = new ArrayBuffer(size);
  let length = 0;
  for await (const chunk of readChunks()) {
    const requiredLength = length + chunk.length;
    checkBinarySize(name, requiredLength);
    if (requiredLength > buffer.byteLength) buffer = buffer.transfer(Math.min(MAX_BINARY_BYTES, 2 * requiredLength));
    new Uint8Array(buffer).set(chunk, length);
    length = requiredLength;
  }
  return new Uint8Array(buffer, 0, length);
}

import { join } from 'node:path';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { ConfmatError } from '../core/diagnostics.js';
import type { GlyphMask, HintedMetrics, MaskRequest, Rasterizer } from './freetype.js';

// Terminating a worker thread while it is inside the FreeType binding aborts the process. So in a worker, FreeType runs
// in a child process. Text layout is synchronous; a relay thread does the asynchronous I/O while this one blocks.

export type FreeTypeRequest = { fontId: number } & (
  | { method: 'open'; args: [bytes: Uint8Array] }
  | { method: 'close' | keyof Rasterizer; args: unknown[] }
);

export interface FreeTypeResponse {
  result?: unknown;
  error?: string;
  /** The error is the process's, and not the font's. */
  isFatal?: boolean;
}

export interface RelayData {
  port: MessagePort;
  /** Set to 1 when a response is on the port. */
  isReady: Int32Array;
}

const RESPONSE_TIMEOUT_MS = 60_000;

let connection: (RelayData & { relay: Worker }) | undefined;
let nextFontId = 0;

function connect(): NonNullable<typeof connection> {
  const { port1, port2 } = new MessageChannel();
  const isReady = new Int32Array(new SharedArrayBuffer(4));
  const workerData: RelayData = { port: port2, isReady };
  const relay = new Worker(join(__dirname, 'freetype-host.js'), { workerData, transferList: [port2], execArgv: [] });
  relay.on('error', () => {}).unref();
  return { port: port1, isReady, relay };
}

function send(request: FreeTypeRequest): unknown {
  connection ??= connect();
  const { port, isReady, relay } = connection;
  Atomics.store(isReady, 0, 0);
  port.postMessage(request);
  // The notification of the previous response can arrive after this request, if the relay was preempted before it.
  let outcome = 'ok';
  while (outcome === 'ok') outcome = Atomics.wait(isReady, 0, 0, RESPONSE_TIMEOUT_MS);
  const { result, error, isFatal }: FreeTypeResponse = receiveMessageOnPort(port)?.message ?? {
    error: `no response in ${RESPONSE_TIMEOUT_MS} ms`,
    isFatal: true,
  };
  if (error === undefined) return result;
  if (!isFatal) throw new Error(error);
  connection = undefined;
  relay.terminate();
  throw new ConfmatError(
    'UNSUPPORTED_PLATFORM',
    `in a worker thread, FreeType runs in a child process, which failed (${error}); allow child processes, or render on the main thread`,
  );
}

const openFonts = new FinalizationRegistry((fontId: number) =>
  connection?.port.postMessage({ fontId, method: 'close', args: [] }),
);

export class RemoteRasterizer implements Rasterizer {
  private readonly fontId = nextFontId++;
  private readonly coverage = new Map<number, boolean>();
  /** The connection on which the font is open. */
  private openOn?: object;

  constructor(private readonly bytes: Buffer) {
    openFonts.register(this, this.fontId);
    this.has(0x20);
  }

  has(codePoint: number): boolean {
    return this.coverage.getOrInsertComputed(codePoint, () => this.call('has', codePoint) as boolean);
  }

  measureGlyph(glyph: number, size: number, isHinted: boolean): HintedMetrics {
    return this.call('measureGlyph', glyph, size, isHinted) as HintedMetrics;
  }

  renderMasks(requests: readonly MaskRequest[]): GlyphMask[] {
    return this.call('renderMasks', requests) as GlyphMask[];
  }

  private call(method: keyof Rasterizer, ...args: unknown[]): unknown {
    const { fontId } = this;
    if (!connection || this.openOn !== connection) send({ fontId, method: 'open', args: [this.bytes] });
    this.openOn = connection;
    return send({ fontId, method, args });
  }
}

// The entry point of both the relay thread and the child process that remote-rasterizer.ts describes.
import { fork } from 'node:child_process';
import { isMainThread, workerData } from 'node:worker_threads';
import { ConfmatError } from '../core/diagnostics.js';
import { LocalRasterizer, type Rasterizer } from './freetype.js';
import type { FreeTypeRequest, FreeTypeResponse, RelayData } from './remote-rasterizer.js';

function runRelay({ port, isReady }: RelayData): void {
  const respond = (response: FreeTypeResponse): void => {
    port.postMessage(response);
    Atomics.store(isReady, 0, 1);
    Atomics.notify(isReady, 0);
  };
  const fail = (cause: unknown): void => respond({ error: String(cause), isFatal: true });
  try {
    // The host's preloads and debugger options are not for this process.
    const env = { ...process.env, NODE_OPTIONS: '' };
    const child = fork(__filename, {
      env,
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    // After the child has exited, `send` raises an error event.
    let isPending = false;
    const settle = (finish: () => void): void => {
      if (isPending) finish();
      isPending = false;
    };
    child.on('message', (response: FreeTypeResponse) => settle(() => respond(response)));
    child.on('error', (error) => settle(() => fail(error)));
    child.on('exit', (code, signal) => settle(() => fail(`exit with ${signal ?? code}`)));
    port.on('message', (request: FreeTypeRequest) => {
      isPending ||= request.method !== 'close';
      child.send(request);
    });
  } catch (error) {
    port.once('message', () => fail(error));
  }
}

/** It exits when its channel closes, as it does when the worker is terminated. */
function runChild(): void {
  const fonts = new Map<number, Rasterizer>();
  const handle = ({ fontId, method, args }: FreeTypeRequest): unknown => {
    if (method === 'open') return void fonts.set(fontId, new LocalRasterizer(Buffer.from(args[0])));
    const font = fonts.get(fontId) as Rasterizer;
    return Reflect.apply(font[method as keyof Rasterizer], font, args);
  };
  const reply = (response: FreeTypeResponse): void => void process.send?.(response, () => {});
  process.on('message', (request: FreeTypeRequest) => {
    if (request.method === 'close') fonts.delete(request.fontId);
    else {
      try {
        reply({ result: handle(request) });
      } catch (error) {
        reply({ error: (error as Error).message, isFatal: error instanceof ConfmatError });
      }
    }
  });
}

if (isMainThread) runChild();
else runRelay(workerData);

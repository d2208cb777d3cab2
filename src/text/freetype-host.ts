// The entry point of both the relay thread and the child process that remote-rasterizer.ts describes.
import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { isMainThread, workerData } from 'node:worker_threads';
import { ConfmatError } from '../core/diagnostics.js';
import { LocalRasterizer, type Rasterizer } from './freetype.js';
import type { FreeTypeRequest, FreeTypeResponse, RelayData } from './remote-rasterizer.js';

const SHELL_PATH = '/bin/sh';

/**
 * Only the thread that spawned a process can reap it, and a terminated thread runs no cleanup. So a shell, which exits
 * at once, starts the host in the background; init then adopts and reaps it.
 */
function spawnHost(): ChildProcess {
  const options: SpawnOptions = {
    // The application's preloads and debugger options are not for this process.
    env: { ...process.env, NODE_OPTIONS: '' },
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  };
  if (process.platform === 'win32' || !existsSync(SHELL_PATH)) return spawn(process.execPath, [__filename], options);
  return spawn(SHELL_PATH, ['-c', '"$0" "$1" &', process.execPath, __filename], options);
}

function runRelay({ port, isReady }: RelayData): void {
  const respond = (response: FreeTypeResponse): void => {
    port.postMessage(response);
    Atomics.store(isReady, 0, 1);
    Atomics.notify(isReady, 0);
  };
  const fail = (cause: unknown): void => respond({ error: String(cause), isFatal: true });
  try {
    const child = spawnHost();
    // After the child has exited, `send` raises an error event.
    let isPending = false;
    const settle = (finish: () => void): void => {
      if (isPending) finish();
      isPending = false;
    };
    child.on('message', (response: FreeTypeResponse) => settle(() => respond(response)));
    child.on('error', (error) => settle(() => fail(error)));
    child.on('disconnect', () => settle(() => fail('its channel closed')));
    port.on('message', (request: FreeTypeRequest) => {
      isPending ||= request.method !== 'close';
      child.send(request);
    });
  } catch (error) {
    port.once('message', () => fail(error));
  }
}

/** The process exits when its channel closes, as it does when the worker is terminated. */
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

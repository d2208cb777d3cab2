/** As many as Node has threads for compression. */
const MAX_CONCURRENT_RENDERS = 4;

/** A Set is a queue in insertion order that also allows removal. */
const waiters = new Set<() => void>();
let activeCount = 0;

function waitForSlot(signal: AbortSignal | undefined): Promise<void> {
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  const abort = (): void => {
    if (waiters.delete(resolve)) reject(signal?.reason);
  };
  waiters.add(resolve);
  signal?.addEventListener('abort', abort);
  return promise.finally(() => signal?.removeEventListener('abort', abort));
}

/** Bounds the renders in progress, and so their memory. Each queued one starts on a new turn of the event loop. */
export async function runQueued<Result>(render: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
  signal?.throwIfAborted();
  if (activeCount < MAX_CONCURRENT_RENDERS) activeCount++;
  else await waitForSlot(signal);
  try {
    signal?.throwIfAborted();
    const result = await render();
    signal?.throwIfAborted();
    return result;
  } finally {
    const [next] = waiters;
    // The slot passes to the next render.
    if (waiters.delete(next)) setImmediate(next);
    else activeCount--;
  }
}

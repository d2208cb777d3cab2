import type * as Os from 'node:os';
import { join } from 'node:path';
import type * as WorkerThreads from 'node:worker_threads';
import type { ProgressOptions } from '../core/steps.js';
import type { BinWeights } from '../metrics/curves/rank-bins.js';
import type { ThreadOptions } from '../metrics/curves/shared-count.js';

/** Lets the metrics use a second core. `signal` terminates the worker. */
export function createThreadOptions({ signal }: ProgressOptions): ThreadOptions {
  return {
    startCountWorker(job) {
      // A worker would not inherit the limits of the permission model.
      if (process.permission || (require('node:os') as typeof Os).availableParallelism() < 2) return undefined;
      const { Worker } = require('node:worker_threads') as typeof WorkerThreads;
      const worker = new Worker(join(__dirname, 'count-worker.js'), { workerData: job, execArgv: [] });
      const terminate = (): void => void worker.terminate();
      signal?.addEventListener('abort', terminate);
      const { promise, resolve } = Promise.withResolvers<BinWeights | undefined>();
      worker.on('message', resolve).on('error', () => {});
      worker.on('exit', () => {
        signal?.removeEventListener('abort', terminate);
        resolve(undefined);
      });
      return { result: promise, terminate };
    },
  };
}

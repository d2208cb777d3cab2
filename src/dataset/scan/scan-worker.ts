import { parentPort, workerData } from 'node:worker_threads';
import { openInputs } from '../open/open-input.js';
import { type ScanJob, scanParts } from './parallel-scan.js';

/** Any error ends the worker. The main thread then finds a part missing, and reports the error from its own pass. */
async function runJob(job: ScanJob): Promise<void> {
  using resources = new DisposableStack();
  const opened = await openInputs(job.paths, { ...job.options, score: job.options.score || undefined }, resources);
  if (opened.kind !== 'table') return;
  const parts = (await opened.table.split?.()) ?? [];
  await scanParts(opened.table, parts, job, (result) => parentPort?.postMessage(result));
}

runJob(workerData);

import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Column, Table } from '../../io/table.js';
import { getTaskName, TASK_LOADERS } from '../../tasks/registry.js';
import type { Task } from '../../tasks/task.js';
import type { ReadOptions } from '../read-options.js';
import { mergeScans } from './merge-scans.js';
import type { Scan, ScanPlan } from './scan.js';
import { scanTable } from './scanner.js';

/** What a worker needs to open the same table and scan its share of the parts. */
export interface ScanJob {
  paths: readonly string[];
  options: ReadOptions;
  plan: ScanPlan;
  /** The index of the next part that no thread has claimed. */
  nextPart: Int32Array;
}

export interface PartResult {
  index: number;
  scan: Scan;
  columns: Column[];
}

/** Each worker costs about 50 MB. */
const MAX_THREADS = 16;

/** Scans parts until none is left. The threads share `nextPart`. */
export async function scanParts(
  table: Table,
  parts: readonly Table[],
  job: ScanJob,
  onResult: (result: PartResult) => void,
): Promise<void> {
  const task = await TASK_LOADERS[getTaskName(job.options)]();
  for (let index = Atomics.add(job.nextPart, 0, 1); index < parts.length; index = Atomics.add(job.nextPart, 0, 1)) {
    onResult({ index, scan: await scanTable(parts[index], task, job.plan, job.options), columns: table.columns });
  }
}

/**
 * Scans the parts of a large table on all cores. Undefined if any part fails: a part knows neither its line numbers
 * nor whether it starts inside a quoted cell, so the caller then scans the table in one pass.
 */
export async function scanInParallel(
  table: Table,
  paths: readonly string[],
  task: Task,
  plan: ScanPlan,
  options: ReadOptions,
): Promise<Scan | undefined> {
  const parts = (await table.split?.()) ?? [];
  // A worker would not inherit the limits of the permission model.
  if (parts.length < 2 || process.permission) return undefined;
  const { onWarning: _, onProgress, signal, thresholdFrom: __, ...plainOptions } = options;
  const job: ScanJob = { paths, options: plainOptions, plan, nextPart: new Int32Array(new SharedArrayBuffer(4)) };
  const scans: Scan[] = [];
  let finishedCount = 0;
  const { promise: allFinished, resolve } = Promise.withResolvers<void>();
  const addResult = ({ index, scan, columns }: PartResult): void => {
    scans[index] = scan;
    table.columns.push(...columns.filter((column) => !table.columns.some(({ name }) => name === column.name)));
    finishedCount++;
    if (table.byteCount)
      onProgress?.(Math.round((table.byteCount * finishedCount) / parts.length), table.byteCount, {
        kind: 'read',
        name: table.name,
      });
    if (finishedCount === parts.length) resolve();
  };
  const workers = Array.from({ length: Math.min(availableParallelism(), MAX_THREADS, parts.length) - 1 }, () =>
    new Worker(join(__dirname, 'scan-worker.js'), { workerData: job, execArgv: [] })
      .on('message', addResult)
      .on('error', () => {}),
  );
  const workersExited = Promise.all(workers.map((worker) => new Promise((done) => worker.once('exit', done))));
  try {
    await scanParts(table, parts, job, addResult);
    await Promise.race([allFinished, workersExited]);
    signal?.throwIfAborted();
    return finishedCount === parts.length ? mergeScans(scans, task, plan, options) : undefined;
  } catch {
    signal?.throwIfAborted();
    return undefined;
  } finally {
    for (const worker of workers) worker.terminate();
  }
}

// Prints the digest that each thread got. Workers end by themselves, by process.exit, or by force while they draw.
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { hashFigures } from './digest.mjs';

async function runWorker(i) {
  const ending = ['return', 'exit', 'force'][i % 3];
  const worker = new Worker(new URL(import.meta.url), { workerData: ending });
  const exited = once(worker, 'exit');
  const [digest] = await once(worker, 'message');
  if (ending === 'force') await setTimeout(3 * i).then(() => worker.terminate());
  await exited;
  return digest;
}

if (isMainThread) {
  const digests = [];
  for (let first = 0; first < Number(process.argv[2] ?? 12); first += 3) {
    digests.push(...(await Promise.all([0, 1, 2].map((i) => runWorker(first + i)))));
  }
  console.log(JSON.stringify([...digests, await hashFigures()]));
} else {
  parentPort.postMessage(await hashFigures());
  if (workerData === 'exit') process.exit();
  while (workerData === 'force') await hashFigures();
}

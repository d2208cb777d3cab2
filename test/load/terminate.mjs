// Terminates workers while they render glyphs that no cache holds, as a pool does on a timeout.
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import { confusionMatrixFromCounts, renderConfusionMatrix, renderRocCurve, rocCurve } from 'confmat';

if (isMainThread) {
  const trialCount = Number(process.argv[2]);
  for (let trial = 0; trial < trialCount; trial++) {
    const worker = new Worker(new URL(import.meta.url));
    await once(worker, 'message');
    await setTimeout(trial % 20);
    await worker.terminate();
  }
  // Linux lists zombie processes in /proc too.
  const processIds = existsSync('/proc') ? readdirSync('/proc').filter((name) => /^\d+$/.test(name)) : [];
  const isChild = (id) => {
    try {
      return readFileSync(`/proc/${id}/status`, 'utf8').includes(`PPid:\t${process.pid}\n`);
    } catch {
      return false;
    }
  };
  console.log(JSON.stringify({ trialCount, childCount: processIds.filter(isChild).length }));
} else {
  const matrix = confusionMatrixFromCounts({ counts: [[1]] });
  const curve = rocCurve({ yTrue: [0, 1, 0], yScore: [1, 2, 3] });
  for (let i = 0; ; i++) {
    const title = String.fromCodePoint(...Array.from({ length: 200 }, (_, k) => 0x4e00 + ((200 * i + k) % 20_000)));
    await Promise.all([renderConfusionMatrix(matrix, { title, fontSize: 4 + (i % 50) / 10 }), renderRocCurve(curve)]);
    if (i === 0) parentPort.postMessage('started');
  }
}

// Times a command, and prints the milliseconds of each run. Starting a process takes longer the more memory its parent
// holds, and the benchmark's process holds over a gigabyte.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';

const { runs, file, args, removedPath } = JSON.parse(process.argv[2]);

const times = Array.from({ length: runs }, () => {
  if (removedPath) rmSync(removedPath, { recursive: true, force: true });
  const start = performance.now();
  const { error, status, stderr } = spawnSync(file, args, { encoding: 'utf8', maxBuffer: 2 ** 30 });
  if (status !== 0) throw error ?? new Error(stderr);
  return performance.now() - start;
});
console.log(JSON.stringify(times));

import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';

const PYTHON = process.env.PYTHON ?? 'python3';
const resolveBenchPath = (path) => join(import.meta.dirname, path);

const generatedFiles = new Map();

export class NotInstalled extends Error {}

export function getMedian(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The median time of `work` over about two seconds, after a warm-up. Each call gets new data, made outside the clock. */
export async function timeCalls(createData, work) {
  const runPhase = async (milliseconds, minRuns) => {
    const runs = [];
    for (const end = performance.now() + milliseconds; runs.length < minRuns || performance.now() < end;) {
      const data = createData();
      const start = performance.now();
      const result = await work(data);
      runs.push({ ms: performance.now() - start, bytes: Buffer.isBuffer(result) ? result.length : 0 });
    }
    return runs;
  };
  await runPhase(1000, 1);
  const runs = await runPhase(2000, 5);
  return { ms: getMedian(runs.map(({ ms }) => ms)), bytes: getMedian(runs.map(({ bytes }) => bytes)) };
}

function runProcess(file, args) {
  const { error, status, stdout, stderr } = spawnSync(file, args, { encoding: 'utf8', maxBuffer: 2 ** 30 });
  if (error || stderr.includes('ModuleNotFoundError') || stderr.includes(`spawnSync ${PYTHON} ENOENT`))
    throw new NotInstalled('set PYTHON to one with the packages that docs/performance.md lists');
  if (status !== 0) throw new Error(stderr);
  return { stdout, stderr };
}

const getPythonArgs = (job, spec, script = 'peers.py') => [resolveBenchPath(script), job, JSON.stringify(spec)];

/** A job of peers.py, which times itself in the same way. */
export const timePythonCalls = (job, spec) => () => JSON.parse(runProcess(PYTHON, getPythonArgs(job, spec)).stdout);

function timeProcess(job) {
  return {
    ms: getMedian(
      JSON.parse(runProcess(process.execPath, [resolveBenchPath('stopwatch.mjs'), JSON.stringify(job)]).stdout),
    ),
  };
}

/** A whole Python process. */
export const timePythonProcess = (runs, job, spec, script) => () =>
  timeProcess({ runs, file: PYTHON, args: getPythonArgs(job, spec, script) });

/** A whole Node process, and then once more for its peak memory. The directory `removedPath` goes before each timed run. */
export const timeNodeProcess = (runs, args, removedPath) => () => ({
  ...timeProcess({ runs, file: process.execPath, args, removedPath }),
  megabytes: Number(
    runProcess(process.execPath, ['-r', resolveBenchPath('peak-memory.cjs'), ...args])
      .stderr.split('\n')
      .at(-1),
  ),
});

/** Writes files with data.py, once for each job and spec. */
export function generateFile(job, spec, script = 'data.py') {
  const args = getPythonArgs(job, spec, script);
  generatedFiles.getOrInsertComputed(args.join(), () => runProcess(PYTHON, args));
}

/** The library and the command of a built checkout. */
export function loadBuild(directory) {
  const cli = resolve(directory, 'dist/cli.js');
  const compileCache = resolve(directory, 'node_modules/.cache/confmat');
  return {
    library: createRequire(import.meta.url)(resolve(directory, 'dist/index.js')),
    timeCommand: (runs, ...args) => timeNodeProcess(runs, [cli, ...args]),
    /** As directly after an install: the command finds no compiled code, and stores it. */
    timeFirstCommand: (runs, ...args) => timeNodeProcess(runs, [cli, ...args], compileCache),
  };
}

import {
  accessSync,
  chmodSync,
  constants,
  fstatSync,
  mkdirSync,
  promises,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { ConfmatError } from '../core/diagnostics.js';
import { createFileError } from '../core/file-error.js';
import { writeStandardOutput } from './standard-streams.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export function isStandardOutput(path: string): boolean {
  return path === '-' || path === '/dev/stdout';
}

/** @param file A path or a descriptor. */
export function getFileStats(file: string | number): Stats | undefined {
  try {
    return typeof file === 'number' ? fstatSync(file) : statSync(file, { throwIfNoEntry: false });
  } catch {
    // The read or write that follows reports the cause.
    return undefined;
  }
}

/** Whether standard output and standard error go to one terminal, pipe or file. */
export function sharesOutputStream(): boolean {
  const [output, errors] = [getFileStats(1), getFileStats(2)];
  return Boolean(output?.ino) && output?.dev === errors?.dev && output?.ino === errors?.ino;
}

/** An absolute path without symbolic links. Its last segments need not exist. */
export function resolveRealPath(path: string): string {
  if (getFileStats(path)?.isFile() || getFileStats(path)?.isDirectory()) return realpathSync.native(path);
  return dirname(path) === path ? resolve(path) : join(resolveRealPath(dirname(path)), basename(path));
}

interface Replacement {
  temporaryPath: string;
  writeOptions: { flag: 'wx'; mode?: number };
  /** Renames the temporary file to the target, with the mode of the file that it replaces. */
  commit(): void;
  discard(): void;
}

// write-file-atomic is not used: it treats a short write, as on a full disk, as complete.
function prepareReplacement(path: string, existing: Stats | undefined): Replacement {
  const target = existing ? realpathSync(path) : path;
  if (existing) accessSync(target, constants.W_OK);
  else mkdirSync(dirname(target), { recursive: true });
  const temporaryPath = join(dirname(target), `.confmat-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  return {
    temporaryPath,
    writeOptions: { flag: 'wx', mode: existing?.mode },
    commit: () => {
      if (existing) chmodSync(temporaryPath, existing.mode);
      renameSync(temporaryPath, target);
    },
    discard: () => rmSync(temporaryPath, { force: true }),
  };
}

function replaceFile(path: string, existing: Stats | undefined, data: Buffer | string): void {
  const { temporaryPath, writeOptions, commit, discard } = prepareReplacement(path, existing);
  try {
    writeFileSync(temporaryPath, data, writeOptions);
    commit();
  } catch (error) {
    discard();
    throw error;
  }
}

async function replaceFileFromStream(
  path: string,
  existing: Stats | undefined,
  chunks: AsyncIterable<string>,
): Promise<void> {
  const { temporaryPath, writeOptions, commit, discard } = prepareReplacement(path, existing);
  const discardAndExit = (signal: NodeJS.Signals): void => {
    discard();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.once(signal, discardAndExit);
  try {
    await promises.writeFile(temporaryPath, chunks, writeOptions);
    commit();
  } catch (error) {
    discard();
    throw error;
  } finally {
    for (const signal of SIGNALS) process.off(signal, discardAndExit);
  }
}

/** Defers signals until `work` is done, so that no temporary file remains. */
async function runUninterrupted(work: () => void): Promise<void> {
  const release = (signal?: NodeJS.Signals): void => {
    for (const name of SIGNALS) process.off(name, release);
    if (signal) process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.on(signal, release);
  try {
    work();
  } finally {
    // The second turn of the loop is sure to follow the one that delivers signals.
    for (let turn = 0; turn < 2; turn++) await new Promise(setImmediate);
    release();
  }
}

/** Like `writeOutput`, for text that is too large to buffer. */
export async function writeOutputStream(path: string, chunks: AsyncIterable<string>): Promise<void> {
  try {
    const existing = getFileStats(path);
    if (existing && !existing.isFile()) await promises.writeFile(path, chunks);
    else await replaceFileFromStream(path, existing, chunks);
  } catch (cause) {
    throw cause instanceof ConfmatError ? cause : createFileError('write', path, cause);
  }
}

/** A file is replaced atomically. */
export async function writeOutput(path: string, data: Buffer | string): Promise<void> {
  try {
    if (isStandardOutput(path)) return await writeStandardOutput(data);
    const existing = getFileStats(path);
    if (existing && !existing.isFile()) writeFileSync(path, data);
    else await runUninterrupted(() => replaceFile(path, existing, data));
  } catch (cause) {
    throw createFileError('write', path === '-' ? 'to standard output' : path, cause);
  }
}

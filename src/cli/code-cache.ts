import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire, Module } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';

// Node's compile cache stores a module before it runs, so every function is compiled again at its first call, which is
// a tenth of a small job. This cache stores the chunks at exit, with the bytecode of each function that was called.

const WRAPPER_START = Buffer.from('(function (exports, require, module, __filename, __dirname) {');
const WRAPPER_END = Buffer.from('\n})');

const pendingWrites: (() => void)[] = [];

/** An entry is the chunk's source followed by V8's data, since V8 compares only the length of the source. */
function readEntry(path: string, source: Buffer): Buffer | undefined {
  try {
    const entry = readFileSync(path);
    return source.equals(entry.subarray(0, source.length)) ? entry.subarray(source.length) : undefined;
  } catch {
    return undefined;
  }
}

function writeEntry(path: string, source: Buffer, script: Script): void {
  const temporaryPath = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  try {
    try {
      writeFileSync(temporaryPath, Buffer.concat([source, script.createCachedData()]), { flag: 'wx', mode: 0o600 });
      renameSync(temporaryPath, path);
    } finally {
      rmSync(temporaryPath, { force: true });
    }
  } catch {
    // On a read-only or full disk, the next run compiles the chunk again.
  }
}

function compileChunk(filename: string, source: Buffer, entryPath: string): Script {
  const cachedData = readEntry(entryPath, source);
  // Concatenating strings would leave a second copy on the heap.
  const code = Buffer.concat([WRAPPER_START, source, WRAPPER_END]).toString();
  const script = new Script(code, { filename, ...(cachedData && { cachedData }) });
  if (!cachedData || script.cachedDataRejected) pendingWrites.push(() => writeEntry(entryPath, source, script));
  return script;
}

/**
 * Makes `entryModule` load the chunks in its directory through the cache.
 * @param entryPrefix The start of each cache entry's path.
 */
export function enableCodeCache(entryModule: NodeJS.Module, entryPrefix: string): void {
  const directory = dirname(entryModule.filename);
  const nodeRequire = createRequire(entryModule.filename);
  const loadChunk = (name: string): unknown => {
    const filename = join(directory, name);
    const loaded = nodeRequire.cache[filename];
    if (loaded) return loaded.exports;
    const source = readFileSync(filename);
    // import() in a Script is an experimental feature, and prints a warning.
    if (source.includes('import(')) return nodeRequire(filename);
    const chunk = Object.assign(new Module(filename), { filename, loaded: true });
    nodeRequire.cache[filename] = chunk;
    const runChunk = compileChunk(filename, source, `${entryPrefix}${name}.cache`).runInThisContext();
    runChunk(chunk.exports, cachedRequire, chunk, filename, directory);
    return chunk.exports;
  };
  const cachedRequire = Object.assign(
    (id: string): unknown => (id.startsWith('./') ? loadChunk(id.slice(2)) : nodeRequire(id)),
    nodeRequire,
  );
  entryModule.require = cachedRequire;
  process.once('exit', (exitCode) => {
    // After a usage error, whose exit code is 2, most functions have not been called.
    if (exitCode <= 1) for (const write of pendingWrites) write();
  });
}

import { type UnzipFileInfo, unzipSync } from 'fflate';
import { createInputError } from '../core/diagnostics.js';
import type { NdArray } from '../core/tensor.js';
import { parseNpy } from './npy.js';
import { checkBinarySize } from './source.js';

function unzip(name: string, bytes: Uint8Array, filter: (entry: UnzipFileInfo) => boolean): Record<string, Uint8Array> {
  try {
    return unzipSync(bytes, { filter });
  } catch {
    throw createInputError('the zip archive is truncated or corrupt; copy or write the file again', { file: name });
  }
}

/** The names of the entries. An archive that would unpack to more than the limit is refused. */
export function listZipEntries(name: string, bytes: Uint8Array): string[] {
  const entryNames: string[] = [];
  let unpackedBytes = 0;
  unzip(name, bytes, (entry) => {
    entryNames.push(entry.name);
    unpackedBytes += entry.originalSize;
    return false;
  });
  checkBinarySize(name, unpackedBytes);
  return entryNames;
}

/** An array that cannot be read, such as one of Python objects, is an error only if it is used. */
function parseEntry(name: string, bytes: Uint8Array): NdArray {
  try {
    return parseNpy(name, bytes);
  } catch (error) {
    const throwError = (): never => {
      throw error;
    };
    return Object.defineProperty({ name, readValues: throwError } as unknown as NdArray, 'dims', { get: throwError });
  }
}

/** The arrays of an `.npz` file by name. */
export function parseNpz(name: string, bytes: Uint8Array): Map<string, NdArray> {
  const entries = Object.entries(unzip(name, bytes, (entry) => entry.name.endsWith('.npy')));
  return new Map(
    entries.map(([entryName, data]) => [entryName.slice(0, -4), parseEntry(`${name}/${entryName}`, data)]),
  );
}

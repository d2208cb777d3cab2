import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { createInputError, emitWarning, type WarningOptions } from '../core/diagnostics.js';
import { createFileError } from '../core/file-error.js';
import { formatList } from '../core/format-value.js';
import type { ProgressOptions } from '../core/steps.js';
import { getFileStats } from '../io/source.js';
import type { Table } from '../io/table.js';
import { compareLabels } from '../labels/label.js';

export interface ImageFile {
  path: string;
  size: number;
}

/** The files of one image. Its id is their path in the directory, without the extension. */
export interface ImageFilePair {
  id: string;
  truth: ImageFile | undefined;
  predicted: ImageFile | undefined;
}

export interface ImageFileFormat {
  /** For messages, such as `PNG or .npy masks`. */
  description: string;
  extension: RegExp;
  /** Files that belong to the format but to no image. */
  metadataNames?: readonly string[];
}

const EVENT_LOOP_INTERVAL_MS = 20;

function listEntryNames(directory: string): string[] {
  try {
    return readdirSync(directory).filter((name) => !name.startsWith('.'));
  } catch (cause) {
    throw createFileError('read', directory, cause);
  }
}

/** The files under `roots` by image id. Hidden files are skipped, and files of other formats get a warning. */
export function listImageFiles(
  roots: readonly string[],
  format: ImageFileFormat,
  options: WarningOptions,
): Map<string, ImageFile> {
  const files = new Map<string, ImageFile>();
  const skippedPaths: string[] = [];
  const addDirectory = (directory: string, prefix: string): void => {
    for (const name of listEntryNames(directory)) {
      const path = join(directory, name);
      const stats = getFileStats(path);
      const id = prefix + name.replace(format.extension, '').normalize();
      if (stats.isDirectory()) addDirectory(path, `${prefix}${name.normalize()}/`);
      else if (format.metadataNames?.includes(name)) continue;
      else if (!stats.isFile() || !format.extension.test(name)) skippedPaths.push(path);
      else if (!files.has(id)) files.set(id, { path, size: stats.size });
      else throw createInputError(`${path} and ${files.get(id)?.path} are files of one image; remove one`);
    }
  };
  for (const root of roots) addDirectory(root, '');
  if (skippedPaths.length === 0) return files;
  const skipped = formatList(skippedPaths, 3);
  if (files.size === 0) throw createInputError(`${roots.join(', ')} has no ${format.description}, only ${skipped}`);
  emitWarning(options, `skipped files that are not ${format.description}: ${skipped}`);
  return files;
}

export function pairImageFiles(
  truths: ReadonlyMap<string, ImageFile>,
  predictions: ReadonlyMap<string, ImageFile>,
  otherIds: readonly string[] = [],
): ImageFilePair[] {
  const ids = [...new Set([...truths.keys(), ...predictions.keys(), ...otherIds])].sort(compareLabels);
  return ids.map((id) => ({ id, truth: truths.get(id), predicted: predictions.get(id) }));
}

/** A row for each image, with the columns `id`, `y_true` and `y_pred`, and `directory` if there are subdirectories. */
export function createImageTable(
  { name, format }: Pick<Table, 'name' | 'format'>,
  pairs: readonly ImageFilePair[],
  readCell: (file: ImageFile | undefined, side: 'truth' | 'predicted') => unknown,
  { signal, onProgress }: ProgressOptions,
): Table {
  const getByteCount = ({ truth, predicted }: ImageFilePair): number => (truth?.size ?? 0) + (predicted?.size ?? 0);
  const byteCount = pairs.reduce((total, pair) => total + getByteCount(pair), 0);
  const hasSubdirectories = pairs.some(({ id }) => id.includes('/'));
  const getCell = (pair: ImageFilePair, columnName: string): unknown => {
    if (columnName === 'id') return pair.id;
    if (columnName === 'directory') return posix.dirname(pair.id);
    const side = columnName === 'y_true' ? 'truth' : 'predicted';
    return readCell(pair[side], side);
  };
  return {
    name,
    format,
    columns: ['id', ...(hasSubdirectories ? ['directory'] : []), 'y_true', 'y_pred'].map((columnName) => ({
      name: columnName,
      isNested: columnName.startsWith('y_'),
    })),
    rowCount: pairs.length,
    async *readBatches() {
      let completedBytes = 0;
      let deadline = performance.now() + EVENT_LOOP_INTERVAL_MS;
      for (const pair of pairs) {
        signal?.throwIfAborted();
        const file = (pair.predicted ?? pair.truth)?.path;
        yield { length: 1, getCells: (columnName) => [getCell(pair, columnName)], locate: () => ({ file }) };
        completedBytes += getByteCount(pair);
        if (performance.now() < deadline && pair !== pairs.at(-1)) continue;
        onProgress?.(completedBytes, byteCount, { kind: 'read', name });
        await setImmediate();
        deadline = performance.now() + EVENT_LOOP_INTERVAL_MS;
      }
    },
  };
}

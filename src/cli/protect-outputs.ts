import { closeSync, openSync, readSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { createOptionError } from '../core/diagnostics.js';
import { createFileError } from '../core/file-error.js';
import { msg } from '../core/message.js';
import { defineBooleanOption } from '../core/option-rules.js';
import type { OptionRule } from '../core/options.js';
import { getFileStats, isStandardOutput, resolveRealPath } from './output.js';

export const FORCE_OPTION: OptionRule = defineBooleanOption('replace an output file that confmat did not write');

/** confmat reads no predictions from such a file, so a path that ends like this was meant as an output. */
const OUTPUT_ONLY_EXTENSION = /\.(png|svg|pdf|tiff?|jpe?g|webp|md|tex|html|xml)$/i;
const HEAD_BYTES = 16_384;

function getFileId(stats: Stats | undefined): string | undefined {
  return stats?.isFile() || stats?.isDirectory() ? `${stats.dev} ${stats.ino}` : undefined;
}

/** A path and the directories above it. */
function listAncestors(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...listAncestors(dirname(path))];
}

function checkIsNotInput(output: string, inputsById: ReadonlyMap<string | undefined, string>): void {
  for (const [depth, path] of listAncestors(resolveRealPath(output)).entries()) {
    const input = inputsById.get(getFileId(getFileStats(path)));
    if (input === undefined) continue;
    throw createOptionError(
      depth === 0
        ? `the output ${output} is also an input; write to another file`
        : `the output ${output} is inside the input directory ${input}; write to another directory`,
    );
  }
}

function readHead(path: string): string {
  try {
    const descriptor = openSync(path, 'r');
    const head = Buffer.alloc(HEAD_BYTES);
    const length = readSync(descriptor, head);
    closeSync(descriptor);
    return head.toString('utf8', 0, length);
  } catch (cause) {
    throw createFileError('read', path, cause);
  }
}

/** If the output's name is omitted by mistake, as in `-o *.csv`, the first data file takes its position. */
async function checkIsReplaceable(path: string): Promise<void> {
  const stats = getFileStats(path);
  if (OUTPUT_ONLY_EXTENSION.test(path) || !stats?.isFile() || stats.size === 0) return;
  const { isOwnOutput } = await import('../api/output-signatures.js');
  if (isOwnOutput(readHead(path))) return;
  throw createOptionError(
    msg`the output ${path} exists, and is not an output of confmat; write to another file, or replace it with {force}`,
  );
}

/** Refuses, before any work, outputs that would destroy data. `force` never permits replacing an input. */
export async function checkOutputs(
  outputs: readonly string[],
  inputs: readonly string[],
  { force }: { force?: boolean | undefined },
): Promise<void> {
  const inputsById = new Map(inputs.map((path) => [getFileId(getFileStats(path === '-' ? 0 : path)), path]));
  inputsById.delete(undefined);
  const realPaths = new Set<string>();
  for (const path of outputs.filter((output) => !isStandardOutput(output))) {
    checkIsNotInput(path, inputsById);
    const isDevice = getFileStats(path)?.isFile() === false;
    if (!isDevice && realPaths.size === realPaths.add(resolveRealPath(path)).size)
      throw createOptionError(`${path} is named as two outputs; give each its own name`);
    if (!force) await checkIsReplaceable(path);
  }
}

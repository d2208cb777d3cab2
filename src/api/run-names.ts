import { resolve, sep } from 'node:path';
import { createOptionError } from '../core/diagnostics.js';
import { msg } from '../core/message.js';
import { listModelEntries, type RunEntry, type RunSet } from '../metrics/run-set.js';

/** Some file systems take these for one name. */
const foldName = (name: string): string => name.normalize().toLowerCase();

/**
 * A short name for each file that no other has: its stem; else with as many directories as disambiguate it; else with its
 * extension too; else numbered.
 */
export function createRunNames(files: readonly string[], separator: string): string[] {
  const parts = files.map((file) => (file === '-' ? ['stdin'] : resolve(file).split(sep).filter(Boolean)));
  const maxDepth = Math.max(...parts.map(({ length }) => length));
  const getNames = (depth: number, dropsExtension: boolean): string[] =>
    parts.map((segments) => {
      const name = segments.slice(-depth).join(separator);
      return dropsExtension ? name.replace(/(?<=.)\.[a-z]+(\.gz|\.zst)?$/i, '') : name;
    });
  const candidates = [true, false].flatMap((dropsExtension) =>
    Array.from({ length: maxDepth }, (_, i) => getNames(i + 1, dropsExtension)),
  );
  const useCounts = candidates.map((names) => {
    const counts = new Map<string, number>();
    for (const name of names) counts.set(foldName(name), (counts.get(foldName(name)) ?? 0) + 1);
    return counts;
  });
  const taken = new Set<string>();
  return files.map((_, i) => {
    const name = (candidates.find((names, k) => useCounts[k].get(foldName(names[i])) === 1) ?? candidates[0])[i];
    let uniqueName = name;
    for (let number = 2; taken.has(foldName(uniqueName)); number++) uniqueName = `${name}-${number}`;
    taken.add(foldName(uniqueName));
    return uniqueName;
  });
}

/**
 * The entries of all inputs, with each model named by its input, its column, or both as `input/column`.
 * @param arePathsNames Whether `paths` are the keys of a Map, which are used as they are.
 * @param runNames One for each model, or for each of several inputs. Groups of `by` keep their values as names.
 */
export function nameModels(
  parts: readonly RunSet[],
  paths: readonly string[],
  arePathsNames: boolean,
  runNames: readonly string[] | undefined,
): RunEntry[] {
  const modelCounts = parts.map((part) => listModelEntries(part).length);
  const modelCount = modelCounts.reduce((total, count) => total + count, 0);
  const namesInputs = runNames?.length === parts.length && parts.length > 1;
  if (runNames && (new Set(runNames).size < runNames.length || (!namesInputs && runNames.length !== modelCount))) {
    throw createOptionError(
      msg`{runNames} must be ${modelCount} distinct ${modelCount === 1 ? 'name' : 'names'}; give one for each model, not for the groups of {by}`,
    );
  }
  const defaultNames = arePathsNames ? paths : createRunNames(paths, '/');
  const inputNames = namesInputs ? runNames : defaultNames;
  let modelIndex = -1;
  return parts.flatMap(({ entries }, i) =>
    entries.map((entry) => {
      if (entry.slice === undefined) modelIndex++;
      if (runNames && !namesInputs) return { ...entry, model: runNames[modelIndex] };
      if (modelCounts[i] === 1) return { ...entry, model: inputNames[i] };
      return parts.length > 1 ? { ...entry, model: `${inputNames[i]}/${entry.model}` } : entry;
    }),
  );
}

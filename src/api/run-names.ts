import { resolve, sep } from 'node:path';

/** Some file systems take these for one name. */
const foldName = (name: string): string => name.normalize().toLowerCase();

/**
 * A short name for each file that no other has: its stem; else with as many directories as tell it apart; else with its
 * extension too; else numbered.
 */
export function createRunNames(files: readonly string[], separator: string): string[] {
  const parts = files.map((file) => (file === '-' ? ['stdin'] : resolve(file).split(sep).filter(Boolean)));
  const maxDepth = Math.max(...parts.map(({ length }) => length));
  const getNames = (depth: number, dropsExtension: boolean): string[] =>
    parts.map((segments) => {
      const name = segments.slice(-depth).join(separator);
      return dropsExtension ? name.replace(/(?<=.)\.[a-z]+(\.gz)?$/i, '') : name;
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

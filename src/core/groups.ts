import { checkTextLength } from './limits.js';

/** Several models, slices or folds by name. */
export type Groups<Group> = Readonly<Record<string, Group>> | ReadonlyMap<string | number | boolean, Group>;

/** The entries of an object or Map, if there is at least one and all values satisfy `isGroup`. */
export function listGroups<Group>(
  value: unknown,
  isGroup: (group: unknown) => group is Group,
): [string, Group][] | undefined {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return undefined;
  const entries: [unknown, unknown][] = value instanceof Map ? [...value] : Object.entries(value);
  if (entries.length === 0 || !entries.every(([, group]) => isGroup(group))) return undefined;
  for (const [name] of entries) checkTextLength(String(name), 'the name of a group');
  return entries.map(([name, group]) => [String(name), group as Group]);
}

/** The mean and the sample standard deviation, which is NaN for one value. */
export function computeMeanAndDeviation(values: readonly number[]): { mean: number; std: number } {
  const mean = values.reduce((total, value) => total + value, 0) / values.length;
  const squares = values.reduce((total, value) => total + (value - mean) ** 2, 0);
  return { mean, std: values.length > 1 ? Math.sqrt(squares / (values.length - 1)) : Number.NaN };
}

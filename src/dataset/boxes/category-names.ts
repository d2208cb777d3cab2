import { parsePairsFlag } from '../../core/option-rules.js';
import { listLabelMapEntries } from '../../labels/class-rules.js';
import type { Label } from '../../labels/label.js';
import type { Names } from '../../labels/names.js';
import { isIntegerKey, toLabelKey } from '../../labels/raw-label.js';
import { type ReadOptions, toList } from '../read-options.js';

/** The label of each category id. */
export type CategoryNames = ReadonlyMap<unknown, string>;

/** Whether the `names` option names category ids, which then stay the labels. Otherwise it renames their names. */
export function isKeyedById(names: string | Names | undefined): boolean {
  if (names === undefined) return false;
  const parsed = typeof names === 'string' ? (parsePairsFlag(names) ?? [names]) : names;
  const keys = parsed instanceof Map ? [...parsed.keys()] : Object.keys(parsed);
  return keys.some((key) => isIntegerKey(toLabelKey(key)));
}

/** Categories that share a name stay distinct classes, as `name (id)`. One with no name has its id. */
export function disambiguateNames(entries: readonly (readonly [id: unknown, name: unknown])[]): CategoryNames {
  const named = entries.map(([id, name]) => ({ id, name: String(name ?? '').trim() || String(id) }));
  const groups = Map.groupBy(named, ({ name }) => toLabelKey(name));
  return new Map(
    named.map(({ id, name }) => [id, groups.get(toLabelKey(name))?.length === 1 ? name : `${name} (${id})`]),
  );
}

/** The class rules with each category id replaced by its name, so that options may give either. */
export function translateClassRules({ labels, ignore, labelMap }: ReadOptions, names: CategoryNames): ReadOptions {
  const namesByKey = new Map([...names].map(([id, name]) => [toLabelKey(id as Label), name]));
  for (const name of names.values()) namesByKey.set(toLabelKey(name), name);
  if (namesByKey.size === 0) return {};
  const translate = (label: Label): string => namesByKey.get(toLabelKey(label)) ?? String(label);
  const mapEntries = listLabelMapEntries(labelMap).map(([from, to]) => [translate(from), translate(to)] as const);
  return {
    ...(labels !== undefined && { labels: Array.from(labels, translate) }),
    ...(ignore !== undefined && { ignore: toList(ignore).map(translate) }),
    ...(labelMap !== undefined && { labelMap: new Map(mapEntries) }),
  };
}

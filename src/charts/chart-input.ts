import { createOptionError } from '../core/diagnostics.js';
import { type Groups, listGroups } from '../core/groups.js';
import { msg } from '../core/message.js';
import { throwUnknownValue } from '../core/options.js';
import { listGroupEntries, type RunSet } from '../metrics/run-set.js';

/** One value, values by name, or for each model the values of its slices or folds. */
export type GroupedInput<Value> = Value | Groups<Value> | Groups<Groups<Value>>;

export interface GroupKey {
  /** Empty for an input without groups. */
  name: string;
  model: string;
  slice?: string | undefined;
}

export interface Group<Value> extends GroupKey {
  value: Value;
}

function isRunSet(input: unknown): input is RunSet<unknown> {
  return Array.isArray((input as RunSet | undefined)?.entries);
}

/** The groups of any `GroupedInput` or run set. Undefined if a value does not satisfy `isValue`. */
export function listInputGroups<Value>(
  input: unknown,
  isValue: (value: unknown) => value is Value,
): Group<Value>[] | undefined {
  if (isValue(input)) return [{ name: '', model: '', value: input }];
  if (isRunSet(input)) {
    if (input.entries.length === 1) return listInputGroups(input.entries[0].run, isValue);
    return listGroupEntries(input).map(({ run, ...key }) => ({ ...key, value: run as Value }));
  }
  const flatGroups = listGroups(input, isValue);
  if (flatGroups) return flatGroups.map(([name, value]) => ({ name, model: name, value }));
  const models = listGroups(input, (slices): slices is object => listGroups(slices, isValue) !== undefined);
  return models?.flatMap(([model, slices]) =>
    (listGroups(slices, isValue) ?? []).map(([slice, value]) => ({ name: `${model}/${slice}`, model, slice, value })),
  );
}

/** Puts the models and slices that `groupOrder` names first, in its order. */
export function orderGroups<Entry extends GroupKey>(
  groups: readonly Entry[],
  groupOrder: readonly string[] | undefined,
): readonly Entry[] {
  if (!groupOrder) return groups;
  if (groups.length < 2) throw createOptionError(msg`{groupOrder} needs at least 2 groups; give several runs`);
  const models = groups.map(({ model }) => model);
  const names = [...groups.flatMap(({ slice }) => slice ?? []), ...models];
  for (const name of groupOrder) if (!names.includes(name)) throwUnknownValue(msg`{groupOrder}`, name, names);
  const order = [...groupOrder, ...names];
  return groups.toSorted(
    (a, b) =>
      order.indexOf(a.model) - order.indexOf(b.model) || order.indexOf(a.slice ?? '') - order.indexOf(b.slice ?? ''),
  );
}

/** The groups that `mean` averages: the slices of each model, or else all groups. A lone mean has an empty name. */
export function groupForMean<Entry extends GroupKey>(groups: readonly Entry[]): Group<Entry[]>[] {
  const members = Map.groupBy(groups, ({ model, slice }) => (slice === undefined ? '' : model));
  return [...members].map(([model, value]) => {
    if (value.length < 2) throw createOptionError(msg`{mean} needs at least two groups; give several runs`);
    return { name: members.size > 1 ? model : '', model, value };
  });
}

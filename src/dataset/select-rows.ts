import { createInputError, type SourceLocation } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';
import { compareLabels, createIndexMap } from '../labels/label.js';
import { parseLabels } from '../labels/raw-label.js';
import type { LabelData } from './scan/label-column.js';

/** Row indices in ascending order; undefined for all rows. */
export type RowSelection = Uint32Array | undefined;

const EMPTY_GROUP_NAME = '(empty)';

/** The groups in sorted order, and the index of the group of each code. */
export function resolveGroups({ values }: LabelData): { names: string[]; indices: number[] } {
  const spellings = values.filter((value) => typeof value === 'string');
  const labels = parseLabels(spellings);
  const labelsBySpelling = new Map(spellings.map((spelling, i) => [spelling, labels[i]]));
  const names = [...new Set(labels)].sort(compareLabels).map(String);
  if (spellings.length < values.length) names.push(EMPTY_GROUP_NAME);
  const indexByName = createIndexMap(names);
  return {
    names,
    indices: values.map(
      (value) => indexByName.get(String(labelsBySpelling.get(value as string) ?? EMPTY_GROUP_NAME)) as number,
    ),
  };
}

/** The rows of each group. `getGroup` gives -1 for a row that is dropped. */
export function partitionRows(rowCount: number, groupCount: number, getGroup: (row: number) => number): RowSelection[] {
  const sizes = new Uint32Array(groupCount);
  for (let row = 0; row < rowCount; row++) {
    const group = getGroup(row);
    if (group >= 0) sizes[group]++;
  }
  if (groupCount === 1 && sizes[0] === rowCount) return [undefined];
  const selections = Array.from(sizes, (size) => new Uint32Array(size));
  sizes.fill(0);
  for (let row = 0; row < rowCount; row++) {
    const group = getGroup(row);
    if (group >= 0) selections[group][sizes[group]++] = row;
  }
  return selections;
}

export function selectRows<Values extends ArrayLike<unknown>>(values: Values, selection: RowSelection): Values {
  if (!selection) return values;
  const selected = new (values.constructor as ArrayConstructor)<unknown>(selection.length);
  for (let i = 0; i < selection.length; i++) selected[i] = values[selection[i]];
  return selected as unknown as Values;
}

export function decodeCodes<Value>(codes: Uint32Array, values: readonly Value[]): Value[] {
  const decoded = new Array<Value>(codes.length);
  for (let i = 0; i < codes.length; i++) decoded[i] = values[codes[i]];
  return decoded;
}

export function findRepeatedId(ids: readonly string[]): string | undefined {
  const seen = new Set<string>();
  return ids.find((id) => seen.size === seen.add(id).size);
}

export function throwRepeatedId(id: string, location: SourceLocation): never {
  throw createInputError(`the id ${quoteValue(id)} is repeated; give each sample its own id`, location);
}

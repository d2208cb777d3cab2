import { emitWarning, type WarningOptions } from '../core/diagnostics.js';
import { groupRows } from '../core/group-rows.js';
import { msg } from '../core/message.js';
import type { Steps } from '../core/steps.js';
import { findRepeatedId, IdIndex, indexDistinctIds } from '../labels/id-index.js';
import { compareLabels, type Label } from '../labels/label.js';
import { createLabelParser } from '../labels/raw-label.js';
import type { SampleKeys, Subjects } from '../metrics/run.js';
import type { LabelData } from '../tasks/label-column.js';
import { type RowSelection, selectRows } from '../tasks/row-selection.js';
import type { RowGroup } from '../tasks/task.js';
import { throwRepeatedId } from './scan/normalize-id.js';
import type { Scan } from './scan/scan.js';
import type { Schema } from './schema/schema.js';

const EMPTY_GROUP_NAME = '(empty)';

/** Column by column, with empty values last. */
function compareGroups(first: readonly (Label | null)[], second: readonly (Label | null)[]): number {
  const index = first.findIndex((value, i) => value !== second[i]);
  if (index < 0) return 0;
  const [a, b] = [first[index], second[index]];
  return a === null || b === null ? Number(a === null) - Number(b === null) : compareLabels(a, b);
}

/** The codes of each group, by name in sorted order. Values of several columns are joined by slashes. */
function resolveGroups({ values }: LabelData): Map<string, number[]> {
  const rawGroups = values.map((value): (string | null)[] => JSON.parse(value as string));
  const parsers = rawGroups[0].map((_, i) => createLabelParser(rawGroups.flatMap((group) => group[i] ?? [])));
  const groups = rawGroups.map((group) => group.map((value, i) => (value === null ? null : parsers[i](value))));
  const formatValue = (value: Label | null): string =>
    parsers.length > 1 && String(value).includes('/') ? JSON.stringify(value) : String(value ?? EMPTY_GROUP_NAME);
  const codes = [...groups.keys()].sort((a, b) => compareGroups(groups[a], groups[b]));
  return Map.groupBy(codes, (code) => groups[code].map(formatValue).join('/'));
}

function encodeSubjects(values: readonly string[]): Subjects {
  const ids: string[] = [];
  const indices = new Uint32Array(new IdIndex().addIds(values).buffer);
  for (let row = 0; row < values.length; row++) ids[indices[row]] = values[row];
  return { ids, indices };
}

/** All rows, and then with `by` those of each value, by name. */
export function* splitGroups(
  { groups, rows: keys = {} }: Scan,
  schema: Schema,
  file: string,
  options: WarningOptions,
): Steps<[slice: string | undefined, group: RowGroup][]> {
  const ids = keys.ids?.includes('') ? undefined : keys.ids;
  const areAllDistinct = ids && (schema.areIdsDistinct || (yield* indexDistinctIds(ids)) instanceof IdIndex);
  if (ids && !areAllDistinct && schema.modelColumn !== undefined) {
    emitWarning(
      options,
      msg`ids are repeated, and all rows count as one model's; to separate the models, set {by} ${schema.modelColumn}`,
      { file },
    );
  }
  const createGroup = (codes: number[] | undefined, rows: RowSelection): RowGroup => ({
    codes,
    rows,
    selectKeys(selection): SampleKeys {
      const selectedIds = ids && selectRows(ids, selection);
      const repeatedId = selectedIds && !areAllDistinct ? findRepeatedId(selectedIds) : undefined;
      // An id may occur once in each group, as with folds or models in rows.
      if (repeatedId !== undefined && schema.isIdStated && (codes || !groups)) throwRepeatedId(repeatedId, { file });
      return {
        sampleWeight: keys.weights && selectRows(keys.weights, selection),
        ids: repeatedId === undefined ? selectedIds : undefined,
        rowIndices: selection,
        subjects: keys.subjects && encodeSubjects(selectRows(keys.subjects, selection)),
      };
    },
  });
  const slices = groups ? [...resolveGroups(groups)] : [];
  const sliceIndices: number[] = [];
  for (const [index, [, codes]] of slices.entries()) for (const code of codes) sliceIndices[code] = index;
  const sliceRows =
    keys.groupCodes &&
    groupRows(
      keys.groupCodes.map((code) => sliceIndices[code]),
      slices.length,
    );
  return [
    [undefined, createGroup(undefined, undefined)],
    ...slices.map(([name, codes], i): [string, RowGroup] => [name, createGroup(codes, sliceRows?.[i])]),
  ];
}

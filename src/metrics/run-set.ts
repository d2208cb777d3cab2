import type { AnyRun } from './run.js';

/** What was read from one input. */
export interface SourceDescription {
  name: string;
  /** Data rows, before any is omitted. A counted matrix has one for each class, and no `columns`. */
  rowCount: number;
  /** The column of each role. A role with several columns has a list. */
  columns: Partial<
    Record<'true' | 'pred' | 'score' | 'predScore' | 'weight' | 'id' | 'by' | 'subject', string | string[]>
  >;
  /** The part files of a directory, or the shards of a merged run. */
  files?: string[];
  /** What was assumed because no option stated it, such as the row axis or the order of scores. */
  assumptions?: string[];
}

export interface RunEntry<Value = AnyRun> {
  model: string;
  /** The value of `by`. Absent in the model's overall entry. */
  slice?: string;
  run: Value;
}

/** The one shape of groups. Each model has its overall entry, followed with `by` by an entry for each slice. */
export interface RunSet<Value = AnyRun> {
  entries: RunEntry<Value>[];
  sources: SourceDescription[];
}

type Entries<Value> = Pick<RunSet<Value>, 'entries'>;

/** The overall entry of each model. */
export function listModelEntries<Value>({ entries }: Entries<Value>): RunEntry<Value>[] {
  return entries.filter(({ slice }) => slice === undefined);
}

export function listSliceEntries<Value>({ entries }: Entries<Value>, model?: string): RunEntry<Value>[] {
  return entries.filter((entry) => entry.slice !== undefined && (model === undefined || entry.model === model));
}

/** False for one model without `by`. */
export function isGrouped({ entries }: Entries<unknown>): boolean {
  return entries.length > 1;
}

/** The groups that a table or figure shows: the slices, or else the models. Slices of several models are `model/slice`. */
export function listGroupEntries<Value>(runs: Entries<Value>): (RunEntry<Value> & { name: string })[] {
  const models = listModelEntries(runs);
  const slices = listSliceEntries(runs);
  if (slices.length === 0) return models.map((entry) => ({ ...entry, name: entry.model }));
  return slices.map((entry) => ({
    ...entry,
    name: models.length > 1 ? `${entry.model}/${entry.slice}` : `${entry.slice}`,
  }));
}

import { quoteValue } from '../core/format-value.js';

/** A column, a field nested in its cells, or several columns that are read as one list. */
export interface ColumnRef {
  /** With the path. */
  name: string;
  /** The table's column. */
  column: string;
  path: readonly string[];
  isNested?: boolean;
  floatBits?: 16 | 32;
  /** If set, a cell is the list of these columns' cells. */
  parts?: ColumnRef[];
  /** For indicator columns: the label of each part. */
  partLabels?: string[];
}

/** Where one model's scores are: one column of numbers, lists or records, or one column for each class. */
export interface ScoreColumns {
  refs: ColumnRef[];
  /** For several columns: the class that each heading names. */
  classes?: string[];
  /** A column that lists, on each row, the classes of that row's scores; or a record that may have such a field. */
  labelsRef?: ColumnRef;
  /** `pred` means that the column of predictions may hold scores. */
  origin: 'stated' | 'inferred' | 'pred';
}

/** The columns of one model. With no `pred`, predictions come from the scores. */
export interface ModelColumns {
  name: string;
  truth: ColumnRef;
  pred?: ColumnRef;
  scores?: ScoreColumns;
  predScore?: ColumnRef;
  isPredScoreStated?: boolean;
}

export function listModelColumns({ truth, pred, scores, predScore }: ModelColumns): ColumnRef[] {
  return [truth, pred, ...(scores?.refs ?? []), scores?.labelsRef, predScore].filter((ref) => ref !== undefined);
}

export function describeColumn({ name }: Pick<ColumnRef, 'name'>): string {
  return `the column ${quoteValue(name)}`;
}

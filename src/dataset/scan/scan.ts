import type { LabelData } from '../../tasks/label-column.js';
import type { TaskRequest } from '../../tasks/task.js';
import type { Schema } from '../schema/schema.js';
import type { NumberFormatEvidence } from './count-reader.js';

/** Everything that a scan depends on besides the rows and the options. Like its result, it can be sent to a worker. */
export interface ScanPlan {
  schema: Schema;
  request: TaskRequest;
  /** For each model: the threshold that `thresholdFrom` selected. */
  thresholds: readonly number[] | undefined;
  /** What a weight such as `1,234` is divided by when it is read without its mark, for each kind of ambiguity. */
  weightDivisors: readonly number[];
}

/** One entry for each row of the table. */
export interface RowKeys {
  groupCodes?: Uint32Array;
  weights?: Float64Array;
  /** An empty cell of an id column that no option stated is the empty string. */
  ids?: string[];
  subjects?: string[];
}

/** The result of one pass over a table. Scans of consecutive parts can be merged. */
export interface Scan {
  rowCount: number;
  /** Each value is the JSON list of a row's values of `by`. */
  groups?: LabelData;
  numberFormat: NumberFormatEvidence;
  /** The dotted paths that some row has. */
  foundPaths: Set<string>;
  /** The task's state for each model. */
  states: unknown[];
  /** Only if a model keeps its rows. */
  rows?: RowKeys;
}

import type { SourceLocation, WarningOptions } from '../core/diagnostics.js';
import type { ClassRules } from '../labels/class-rules.js';
import type { Label } from '../labels/label.js';
import type { Criterion } from '../metrics/curves/best-threshold.js';
import type { AnyRun, SampleKeys } from '../metrics/run.js';
import type { ColumnRef, ModelColumns } from './model-columns.js';
import type { RowSelection } from './row-selection.js';
import type { Scheme } from './spans/decode-spans.js';

/** The read options that give cells their meaning. */
export interface TaskOptions extends ClassRules, WarningOptions {
  /** A score at or above it predicts the positive class. A criterion selects the best threshold. */
  threshold?: number | Criterion | undefined;
  /** The class that a single score stands for. Needed unless the labels are 0/1, -1/1 or booleans. */
  positive?: Label | undefined;
  /** Whether a sample has a set of labels. `false` states that it has one, whatever its cell looks like. */
  multilabel?: boolean | undefined;
  /** Skips and counts rows with an empty label, instead of throwing. */
  dropMissing?: boolean | undefined;
  /** For detection: the overlap at which boxes match. Default 0.5. */
  iou?: number | undefined;
  /** For spans: a strict tagging scheme. Default: seqeval's lenient mode. */
  scheme?: Scheme | undefined;
}

/** What a caller needs of each run. */
export interface TaskRequest {
  /** With `'optional'`, one score a row with no predictions and no `threshold` gives a run without a matrix. */
  matrix: boolean | 'optional';
  /** Optional scores are used if they are found and valid. */
  scores?: 'required' | 'optional' | undefined;
  /** Accept the confidence of the predicted class in place of required scores. */
  predScore?: boolean | undefined;
  /** Keep each row's labels and index. */
  samples?: boolean | undefined;
  /** The class rules that need all rows, `labels` and `countInvalid`, are applied after the shards are added. */
  isShard?: boolean | undefined;
}

/** What one model's result depends on besides the rows. */
export interface ModelPlan {
  columns: ModelColumns;
  options: TaskOptions;
  request: TaskRequest;
}

/** Consecutive rows, with their groups and weights already decoded. */
export interface EncodedBatch {
  length: number;
  getCells(column: ColumnRef): ArrayLike<unknown>;
  locate(row: number): SourceLocation;
  /** With `by`: the code of each row's group. */
  groupCodes: Uint32Array | undefined;
  weights: Float64Array | undefined;
}

/** Accumulates one model's rows. */
export interface ModelScanner<State> {
  /** Whether the state has an entry for each row, so that each row's weight, group and id must be kept. */
  readonly keepsRows: boolean;
  /** The columns that are still needed. Default: all of the plan's. */
  listColumns?(): ColumnRef[];
  update(batch: EncodedBatch): void;
  getState(): State;
}

export interface RunContext extends ModelPlan {
  file: string;
  rowCount: number;
  isWeighted: boolean;
  /** Of each row, if rows were kept. */
  groupCodes: Uint32Array | undefined;
  weights: Float64Array | undefined;
  /** The labels that values of `labels` or `positive` denote, by label or by display name. */
  matchLabels(values: ArrayLike<Label>, classes: readonly Label[]): Label[];
  /** Records what no option stated, for `sources`. */
  addAssumption(text: string): void;
}

/** All rows, or those of one value of `by`. */
export interface RowGroup {
  /** Undefined for all rows. */
  codes: readonly number[] | undefined;
  /** Meaningful only if rows were kept. */
  rows: RowSelection;
  /** The weights, ids and subjects of some of the group's rows. */
  selectKeys(rows: RowSelection): SampleKeys;
}

/** Undefined if the class rules leave the group no sample. The overall group is built first. */
export type RunBuilder = (group: RowGroup) => AnyRun | undefined;

/** What a sample is, and how samples become a run. Weights, ids, groups, shards and joins are not its concern. */
export interface Task<State = unknown> {
  /** The read options that the task cannot use. Giving one is an error. */
  unsupportedOptions: readonly string[];
  /** @param expectedRowCount If the table knows it. */
  createScanner(plan: ModelPlan, expectedRowCount: number | undefined): ModelScanner<State>;
  /**
   * Joins the states of consecutive parts, which must be plain data. Without it, a table is scanned on one thread.
   * @param groupCodeMaps For each part, the merged code of each of its groups.
   */
  merge?(states: readonly State[], groupCodeMaps: readonly (readonly number[])[], plan: ModelPlan): State;
  /** The distinct true labels before `labelMap`, by which headings can be recognised as the scores of classes. */
  listTrueLabels?(state: State, options: TaskOptions): string[];
  /** Applies the class rules, now that all values are known. */
  finish(state: State, context: RunContext): RunBuilder;
}

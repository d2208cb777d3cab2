import type { ScoredSamples } from './curves/binary-problem.js';
import type { Label } from './label.js';
import type { ConfusionMatrix, OmittedRows } from './matrix.js';

/** What identifies each kept row of a run. All arrays of a run, its scores too, are in the same order. */
export interface SampleKeys {
  /** The values of the `id` column, which are distinct. */
  ids?: readonly string[];
  /** The index of each sample among the data rows of its source, ascending. Default: 0, 1, 2, … */
  rowIndices?: ArrayLike<number>;
  sampleWeight?: ArrayLike<number>;
}

/** One true and one predicted label for each sample. */
export interface Samples<L extends Label = Label> extends SampleKeys {
  yTrue: ArrayLike<L>;
  /** Null is an invalid prediction, which is wrong and is no class. */
  yPred: ArrayLike<L | null>;
  /** The confidence of the predicted class. */
  predScore?: ArrayLike<number>;
}

/** Reads rows of the source again, with all their columns. `rowIndices` must ascend. */
export type RowReader = (rowIndices: ArrayLike<number>) => AsyncIterable<Record<string, unknown>>;

/** One model's predictions on one set of samples. */
export interface Run<L extends Label = Label> {
  matrix: ConfusionMatrix<L>;
  /** Present if the source has scores and they were requested. */
  scores?: ScoredSamples;
  /** Present if requested, or if there is a `predScore`; never for a counted matrix. */
  samples?: Samples<L>;
  /** The threshold that produced the predictions, as given or as chosen by a criterion. */
  threshold?: number;
  /** @internal */
  readRows?: RowReader;
}

/** A set of true and of predicted labels for each sample. */
export interface MultilabelRun<L extends Label = Label> extends SampleKeys {
  /** Every label, in display order. */
  labels: readonly L[];
  yTrue: readonly (readonly L[])[];
  /** Absent only if the source has scores alone and no threshold was given. */
  yPred?: readonly (readonly L[])[];
  yScore?: ReadonlyMap<L, ArrayLike<number>>;
  threshold?: number;
  omitted?: OmittedRows;
  /** @internal */
  readRows?: RowReader;
}

/** Several models, slices or folds by name. */
export interface RunGroups<Group = Run> {
  groups: Map<string, Group>;
  /** False for one source with one prediction and no `by`: its one group is the whole result. */
  isGrouped: boolean;
  /** With `by` and one model: all rows together. */
  overall?: Group;
  /** With `by` and several models: the groups of each. */
  models?: Map<string, RunGroups<Group>>;
}

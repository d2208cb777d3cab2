import type { Label } from '../labels/label.js';
import type { Criterion } from './curves/best-threshold.js';
import type { ScoredSamples } from './curves/binary-problem.js';
import type { PrecisionRecallCurves } from './curves/precision-recall.js';
import type { Estimator } from './estimators/estimator.js';
import type { ConfusionMatrix, OmittedRows } from './matrix/matrix.js';

/** The independent units that samples belong to, such as patients, images or sentences. Resampling draws whole units. */
export interface Subjects {
  /** Distinct. A subject may have no sample, as an image with no box has none. */
  ids: readonly string[];
  /** For each sample, an index into `ids`. */
  indices: Uint32Array;
  /** Where subjects are images or sentences: the larger units, such as patients, with one index for each of `ids`. */
  clusters?: Subjects;
  /** Where a subject is a source row, as an image is: the index of each one's row, ascending. Default: 0, 1, 2, … */
  rowIndices?: ArrayLike<number>;
}

/** What identifies each kept sample of a run. All arrays of a run, its scores too, are in the same order. */
export interface SampleKeys {
  /** The values of the `id` column, which are distinct. */
  ids?: readonly string[];
  /** The index of each sample's data row in its source, never descending. Default: 0, 1, 2, … */
  rowIndices?: ArrayLike<number>;
  sampleWeight?: ArrayLike<number>;
  subjects?: Subjects;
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

/** How `threshold` was selected, where a criterion was given. */
export interface ThresholdSelection {
  criterion: Criterion;
  /** On the evaluated rows themselves, or on those of `thresholdFrom`. */
  selectedOn: 'evaluated' | 'validation';
}

/** What every kind of run may have. */
interface RunDetails {
  /** The threshold that produced the predictions, as given or as selected by a criterion. */
  threshold?: number;
  thresholdSelection?: ThresholdSelection;
  /** @internal */
  readRows?: RowReader;
}

/** Metrics and curves that only a task can compute, such as COCO's average precision. */
export interface TaskMetrics {
  /** Its units are the run's subjects in the order of their `ids`, followed by those of `next` if that is given. */
  createEstimator(next?: TaskMetrics): Estimator;
  computePrecisionRecallCurves(): PrecisionRecallCurves;
}

/** One model's predictions on one set of samples. */
export interface Run<L extends Label = Label> extends RunDetails {
  matrix: ConfusionMatrix<L>;
  /** Present if the source has scores and they were requested. */
  scores?: ScoredSamples;
  /** Present if requested, or if there is a `predScore`; never for a counted matrix. */
  samples?: Samples<L>;
  /**
   * Set if a source row is an image or a sentence. Each row is then a subject, with any number of weighted samples
   * (boxes, pixels or spans), and two runs are paired by subject, not by sample.
   */
  unit?: 'image' | 'sentence';
  /** For boxes: the overlap at which the matrix matched them. */
  iou?: number;
  /** @internal */
  taskMetrics?: TaskMetrics;
}

/** True labels and scores, with no predicted labels and so no matrix. */
export interface ScoredRun<L extends Label = Label> extends RunDetails {
  matrix?: undefined;
  scores: ScoredSamples;
  samples?: SampleKeys & { yTrue: ArrayLike<L>; yPred?: undefined; predScore?: undefined };
  omitted?: OmittedRows;
}

/**
 * A set of true and of predicted labels for each sample. Where samples were not requested, each entry is a distinct pair
 * of sets, and `sampleWeight` has its count.
 */
export interface MultilabelRun<L extends Label = Label> extends SampleKeys, RunDetails {
  /** Every label, in display order. */
  labels: readonly L[];
  yTrue: readonly (readonly L[])[];
  /** Absent only if the source has scores alone and no threshold was given. */
  yPred?: readonly (readonly L[])[];
  /** With `countInvalid`: for each sample, the number of predicted labels that are no class, and so not in `yPred`. */
  invalidCounts?: ArrayLike<number> | undefined;
  yScore?: ReadonlyMap<L, ArrayLike<number>>;
  omitted?: OmittedRows;
}

/** `run-access.ts` has what is common to all three. */
export type AnyRun<L extends Label = Label> = Run<L> | ScoredRun<L> | MultilabelRun<L>;

import { createInputError } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { checkChoice } from '../../core/options.js';
import type { Label } from '../../labels/label.js';
import { forEachCount } from '../../labels/tally.js';

export const NORMALIZATIONS = ['true', 'pred', 'all'] as const;
export const OMISSION_REASONS = ['ignored', 'missing', 'crowd', 'excess'] as const;
export type Normalization = (typeof NORMALIZATIONS)[number];

/** Samples whose true or predicted class is not among a matrix's labels. A null prediction is an invalid one. */
export type LeftOut<L extends Label = Label> = readonly [trueLabel: L, predictedLabel: L | null, count: number];

/** Rows of the source that are in no count and no metric. */
export interface OmittedRows {
  /** Dropped by `ignore`. */
  ignored: number;
  /** Dropped by `dropMissing`. */
  missing: number;
  /** For boxes: crowd regions, and the detections that match one. */
  crowd?: number;
  /** For boxes: detections past COCO's 100 for each class and image. */
  excess?: number;
}

/** The sum of each reason. `crowd` and `excess` are present only if they are not zero. */
export function sumOmitted(parts: readonly (Partial<OmittedRows> | undefined)[]): OmittedRows {
  const total: OmittedRows = { ignored: 0, missing: 0 };
  for (const reason of OMISSION_REASONS) {
    const count = parts.reduce((sum, part) => sum + (part?.[reason] ?? 0), 0);
    if (count > 0) total[reason] = count;
  }
  return total;
}

/** What a matrix records besides its counts. */
export interface MatrixMetadata {
  omitted?: OmittedRows | undefined;
  rates?: Normalization | undefined;
  background?: Label | undefined;
  isOrderAssumed?: boolean | undefined;
}

/** The stored form. docs/input-files.md describes it. The lowest version that can hold the matrix is written. */
export interface MatrixJson {
  format: 'confmat-matrix';
  version: 1 | 2 | 3;
  labels: Label[];
  counts: number[][];
  leftOut: LeftOut[];
  fractional: boolean;
  omitted?: OmittedRows;
  rates?: Normalization | undefined;
  /** In version 3: the last label. */
  background?: Label;
}

/** Counts of samples by true class (rows) and predicted class (columns). It is immutable. */
export class ConfusionMatrix<L extends Label = Label> {
  readonly labels: readonly L[];
  /** @internal Row by row. */
  readonly counts: Float64Array;
  /** What `labels` left out. It is not in the cells, but it counts in the metrics, as in scikit-learn. */
  readonly leftOut: readonly LeftOut<L>[];
  /** Whether any weight or count was not an integer. */
  readonly fractional: boolean;
  readonly omitted: OmittedRows;
  /** Set if the source held rates, not counts: what sums to 1, or to 100. */
  readonly rates: Normalization | undefined;
  /** For boxes and spans: the last label, whose row has the unmatched predictions and whose column the missed objects. */
  readonly background: L | undefined;
  /** @internal Whether the labels were sorted because nothing stated their order. */
  readonly isOrderAssumed: boolean;

  /** @internal */
  constructor(
    labels: readonly L[],
    counts: Float64Array,
    leftOut: readonly LeftOut<L>[],
    fractional: boolean,
    { omitted = { ignored: 0, missing: 0 }, rates, background, isOrderAssumed = false }: MatrixMetadata = {},
  ) {
    this.background = background as L | undefined;
    this.isOrderAssumed = isOrderAssumed;
    this.omitted = omitted;
    this.rates = rates;
    this.labels = Object.freeze([...labels]);
    this.counts = counts;
    this.leftOut = leftOut;
    this.fractional = fractional;
  }

  /** The rows, as counts or as shares of each row, each column or the whole. A share of a zero total is 0. */
  toArray(normalize?: Normalization): number[][] {
    const size = this.labels.length;
    const values = normalizeCounts(this.counts, size, normalize);
    return this.labels.map((_, row) => Array.from(values.subarray(row * size, (row + 1) * size)));
  }

  toJSON(): MatrixJson {
    const { labels, leftOut, fractional, omitted, rates, background } = this;
    const hasInvalidCells = leftOut.some(([, predicted]) => predicted === null);
    const needsVersion2 = hasInvalidCells || omitted.ignored + omitted.missing > 0 || rates !== undefined;
    const json: MatrixJson = {
      format: 'confmat-matrix',
      version: needsVersion2 ? 2 : 1,
      labels: [...labels],
      counts: this.toArray(),
      leftOut: leftOut.map((cell) => [...cell]),
      fractional,
      ...(needsVersion2 ? { omitted: { ...omitted }, rates } : {}),
    };
    return background === undefined ? json : { ...json, version: 3, omitted: { ...omitted }, background };
  }
}

export function normalizeCounts(counts: Float64Array, width: number, mode: Normalization | undefined): Float64Array {
  if (mode === undefined) return counts;
  checkChoice('normalize', mode, NORMALIZATIONS);
  const getGroup = { true: (row: number) => row, pred: (_: number, column: number) => column, all: () => 0 }[mode];
  const totals = new Float64Array(Math.max(width, counts.length / width));
  const shares = new Float64Array(counts.length);
  forEachCount(counts, width, (row, column, count) => {
    totals[getGroup(row, column)] += count;
  });
  forEachCount(counts, width, (row, column, count) => {
    shares[row * width + column] = count / totals[getGroup(row, column)];
  });
  return shares;
}

export function checkMatrix(value: unknown): asserts value is ConfusionMatrix {
  if (value instanceof ConfusionMatrix) return;
  throw createInputError(
    `${quoteValue(value)} is not a confusion matrix; ` +
      'create one with confusionMatrix, confusionMatrixFromCounts or confusionMatrixFromJSON',
  );
}

import { createInputError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { checkKeys } from '../../core/options.js';
import type { Label } from '../../labels/label.js';
import { getCommonLength } from '../../labels/label-encoder.js';
import { encodeLabelSets, type LabelSets } from '../../labels/label-sets.js';
import { toWeights } from '../../labels/weights.js';
import { sumValues } from '../../stats/sum.js';
import { ConfusionMatrix } from '../matrix/matrix.js';
import type { Outcomes } from '../matrix/outcomes.js';
import type { MultilabelRun } from '../run.js';

/** Label lists or indicator rows; or what `readMultilabel` gives. */
export interface MultilabelSamples<L extends Label = Label>
  extends Omit<MultilabelRun<L>, 'labels' | 'yTrue' | 'yPred'> {
  yTrue: LabelSets<L>;
  yPred?: LabelSets<L>;
  /** Selects and orders the labels, and names the entries of indicator rows. */
  labels?: readonly L[];
}

interface EncodedRun {
  labels: readonly Label[];
  rowsByLabel: Record<'tp' | 'fp' | 'fn', Uint32Array>[];
  /** The weight of each row. */
  counts: Float64Array;
  countOutcomes(weights: Float64Array): Outcomes[];
}

function sumRows(rows: Uint32Array, weights: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < rows.length; i++) sum += weights[rows[i]];
  return sum;
}

export function encodeMultilabelRun(run: MultilabelSamples): EncodedRun {
  checkKeys(run, [
    'yTrue',
    'yPred',
    'labels',
    'yScore',
    'threshold',
    'omitted',
    'readRows',
    'ids',
    'rowIndices',
    'sampleWeight',
  ]);
  const { yTrue, yPred, sampleWeight } = run;
  if (!yPred) throw createInputError(msg`there are no predicted labels; give them, or scores with {threshold}`);
  const length = getCommonLength({ yTrue, yPred, sampleWeight });
  if (length === 0) throw createInputError('there are no samples; give at least one');
  const { labels, rows } = encodeLabelSets({ yTrue, yPred }, run.labels);
  // For each row, the last label that it was seen to have.
  const [lastActual, lastPredicted] = [0, 1].map(() => new Int32Array(length).fill(-1));
  const rowsByLabel = labels.map((_, i) => {
    const [actual, predicted] = [rows[0][i], rows[1][i]];
    for (const row of actual) lastActual[row] = i;
    for (const row of predicted) lastPredicted[row] = i;
    return {
      tp: actual.filter((row) => lastPredicted[row] === i),
      fn: actual.filter((row) => lastPredicted[row] !== i),
      fp: predicted.filter((row) => lastActual[row] !== i),
    };
  });
  const countOutcomes = (weights: Float64Array): Outcomes[] => {
    const total = sumValues(weights);
    return rowsByLabel.map((labelRows) => {
      const [tp, fp, fn] = [labelRows.tp, labelRows.fp, labelRows.fn].map((list) => sumRows(list, weights));
      const tn = total - tp - fp - fn;
      return { tp, fp, fn, tn: tn < total * 1e-14 ? 0 : tn };
    });
  };
  return {
    labels,
    rowsByLabel,
    counts: sampleWeight ? toWeights(sampleWeight, 0, length) : new Float64Array(length).fill(1),
    countOutcomes,
  };
}

/**
 * Counts a 2 × 2 matrix for each label, as scikit-learn's `multilabel_confusion_matrix` does.
 * @param samples Label lists or indicator rows in `yTrue` and `yPred`.
 * @returns The matrices by label, each over the classes 0 (absent) and 1 (present). `renderConfusionMatrix` draws them as a grid.
 * @throws ConfmatError if the lengths differ, or a sample has no list.
 * @example
 * computeMultilabelMatrices({ yTrue: [['a', 'b'], []], yPred: [['a'], ['b']] }).get('b').toArray();
 */
export function computeMultilabelMatrices<L extends Label>(
  samples: MultilabelSamples<L>,
): Map<L, ConfusionMatrix<number>> {
  const { labels, counts, countOutcomes } = encodeMultilabelRun(samples);
  const isFractional = !counts.every(Number.isInteger);
  return new Map(
    countOutcomes(counts).map(({ tp, fp, fn, tn }, i) => [
      labels[i] as L,
      new ConfusionMatrix([0, 1], Float64Array.of(tn, fp, fn, tp), [], isFractional),
    ]),
  );
}

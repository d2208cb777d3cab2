import type { Label } from '../../labels/label.js';
import { createMultilabelEstimator } from '../estimators/multilabel-estimator.js';
import { ConfusionMatrix } from '../matrix/matrix.js';
import { createLabelSetTable, type MultilabelSamples } from './label-set-table.js';

export type { MultilabelSamples };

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
  const { table } = createLabelSetTable(samples);
  const { outcomes } = createMultilabelEstimator(table, { beta: 1, fallback: 0 });
  return new Map(
    outcomes.map(({ tp, fp, fn, tn }, i) => [
      table.classes[i] as L,
      new ConfusionMatrix([0, 1], Float64Array.of(tn, fp, fn, tp), [], table.isFractional),
    ]),
  );
}

import type { CellTable } from './cell-table.js';
import type { LabelEstimator } from './estimator.js';
import { createCellEstimator } from './matrix-estimator.js';
import { createMultilabelEstimator } from './multilabel-estimator.js';
import type { OutcomeOptions } from './outcome-statistics.js';

export function createLabelEstimator(table: CellTable, options: OutcomeOptions): LabelEstimator {
  return table.sets ? createMultilabelEstimator(table, options) : createCellEstimator(table, options);
}

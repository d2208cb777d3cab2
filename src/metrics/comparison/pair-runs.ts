import { createInputError } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import { isList } from '../../core/tensor.js';
import { createIndexMap } from '../../labels/label.js';
import type { MatrixEstimator } from '../estimators/matrix-estimator.js';
import type { Evaluation } from '../report/evaluation.js';
import type { SampleKeys } from '../run.js';

export interface Pairing {
  /** Absent if the runs are independent. */
  by?: 'id' | 'row';
  /** For each row of the base run, its row in the new run. */
  nextRows?: Uint32Array;
  /** Samples of the base run that the new run lacks. */
  lostCount: number;
}

/** Units that both runs share, each with its unit in either model. */
export interface JointUnits {
  counts: Float64Array;
  base: ArrayLike<number>;
  next: ArrayLike<number>;
}

type RowData = SampleKeys & { yTrue: ArrayLike<unknown> };

function getRowData({ run }: Pick<Evaluation, 'run'>): RowData | undefined {
  return run.samples ?? (run.yTrue && (run as RowData));
}

function getTruthKey(value: unknown): string {
  return isList(value) || value instanceof Set
    ? JSON.stringify(Array.from(value as Iterable<unknown>, String).sort())
    : String(value);
}

/** Pairs by id, or else by row where the true labels match row for row. */
export function pairRuns(
  baseRun: Pick<Evaluation, 'run' | 'total'>,
  nextRun: Pick<Evaluation, 'run' | 'total'>,
): Pairing {
  const [base, next] = [getRowData(baseRun), getRowData(nextRun)];
  const shortfall = baseRun.total - nextRun.total;
  const unpaired = { lostCount: shortfall > 1e-9 * baseRun.total ? shortfall : 0 };
  if (!base || !next) return unpaired;
  const by = base.ids && next.ids ? 'id' : 'row';
  const rowById = createIndexMap(next.ids ?? []);
  const rows = Array.from({ length: base.yTrue.length }, (_, row) =>
    by === 'id' ? rowById.get(base.ids?.[row] as string) : row,
  );
  const lostCount = rows.filter((row) => row === undefined).length;
  if (lostCount > 0) return { lostCount };
  if (base.yTrue.length !== next.yTrue.length) return unpaired;
  const nextRows = Uint32Array.from(rows as number[]);
  const mismatch = nextRows.findIndex(
    (nextRow, row) =>
      (base.yTrue[row] !== next.yTrue[nextRow] && getTruthKey(base.yTrue[row]) !== getTruthKey(next.yTrue[nextRow])) ||
      (base.sampleWeight?.[row] ?? 1) !== (next.sampleWeight?.[nextRow] ?? 1),
  );
  if (mismatch >= 0 && by === 'id') {
    throw createInputError(
      msg`the id ${quoteValue(base.ids?.[mismatch])} has another true label or weight in the new run; evaluate both on one test set, or set {unpaired}`,
    );
  }
  return mismatch < 0 ? { by, nextRows, lostCount: 0 } : unpaired;
}

export function joinRows(counts: Float64Array, nextRows: Uint32Array): JointUnits {
  return { counts, base: nextRows.map((_, row) => row), next: nextRows };
}

/** The unit of each row in a matrix model; -1 for a row of zero weight in an empty cell. */
function findRowCells({ run, labelEstimator }: Evaluation): Int32Array {
  const { classes, cells } = labelEstimator as MatrixEstimator;
  const { yTrue, yPred } = run.samples as NonNullable<typeof run.samples>;
  const codes = createIndexMap<unknown>([...classes, null]);
  const unitByCell = createIndexMap(cells.rows.map((row, unit) => row * codes.size + cells.columns[unit]));
  return Int32Array.from(
    { length: yTrue.length },
    (_, row) =>
      unitByCell.get((codes.get(yTrue[row]) as number) * codes.size + (codes.get(yPred[row]) as number)) ?? -1,
  );
}

/** The distinct pairs of a cell of the base matrix and a cell of the new one. */
export function joinLabelUnits(base: Evaluation, next: Evaluation, nextRows: Uint32Array): JointUnits {
  if (!base.run.matrix) return joinRows(base.labelEstimator.counts, nextRows);
  const [baseCells, nextCells] = [findRowCells(base), findRowCells(next)];
  const stride = next.labelEstimator.counts.length;
  const counts = new Map<number, number>();
  for (let row = 0; row < nextRows.length; row++) {
    const weight = base.run.samples?.sampleWeight?.[row] ?? 1;
    const key = baseCells[row] * stride + nextCells[nextRows[row]];
    if (weight === 0) continue;
    if (baseCells[row] < 0 || nextCells[nextRows[row]] < 0)
      throw createInputError(
        `sample ${row} is in no cell of its run's matrix; give the matrix and the samples of the same rows`,
      );
    counts.set(key, (counts.get(key) ?? 0) + weight);
  }
  const keys = [...counts.keys()].sort((a, b) => a - b);
  return {
    counts: Float64Array.from(keys, (key) => counts.get(key) as number),
    base: keys.map((key) => Math.floor(key / stride)),
    next: keys.map((key) => key % stride),
  };
}

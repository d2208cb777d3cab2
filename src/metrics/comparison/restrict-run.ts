import { createIndexMap, type Label } from '../../labels/label.js';
import { createMatrixTable, findSampleCells } from '../estimators/cell-table.js';
import { ConfusionMatrix, type LeftOut } from '../matrix/matrix.js';
import { createLabelSetTable } from '../multilabel/label-set-table.js';
import { getRunSamples } from '../report/evaluation.js';
import type { AnyRun, MultilabelRun, Run, Samples } from '../run.js';
import { isMultilabelRun } from '../run-access.js';

type LabelFilter = (label: Label, isPresent: boolean) => boolean;

function recountMatrix({ matrix, samples }: Run, weights: Float64Array, isKept: LabelFilter): ConfusionMatrix {
  const table = createMatrixTable(matrix);
  const { classes, rows, columns } = table;
  const cellCounts = new Float64Array(rows.length);
  for (const [sample, cell] of findSampleCells(table, samples as Samples).entries())
    cellCounts[cell] += weights[sample];
  const filledCells = [...cellCounts.keys()].filter((cell) => cellCounts[cell] > 0);
  const presentCodes = new Set(filledCells.flatMap((cell) => [rows[cell], columns[cell]]));
  const labels = matrix.labels.filter((label, i) => label === matrix.background || isKept(label, presentCodes.has(i)));
  const indexByLabel = createIndexMap(labels);
  const counts = new Float64Array(labels.length ** 2);
  const leftOut: LeftOut[] = [];
  for (const cell of filledCells) {
    const row = indexByLabel.get(classes[rows[cell]]);
    const column = indexByLabel.get(classes[columns[cell]]);
    if (row !== undefined && column !== undefined) counts[row * labels.length + column] = cellCounts[cell];
    else leftOut.push([classes[rows[cell]], classes[columns[cell]] ?? null, cellCounts[cell]]);
  }
  return new ConfusionMatrix(labels, counts, leftOut, matrix.fractional, matrix);
}

function restrictMultilabelRun(run: MultilabelRun, isKept: LabelFilter): MultilabelRun {
  // A label with a score column stays, since the columns are not selected.
  if (!run.yPred || run.yScore) return run;
  const { classes, sets = [], rows, columns } = createLabelSetTable(run).table;
  const presentCodes = new Set([...rows, ...columns].flatMap((set) => sets[set]));
  return { ...run, labels: classes.filter((label, i) => isKept(label, presentCodes.has(i))) };
}

/**
 * The run with weight 0 on all but some samples, and without the classes that only the others had.
 * @param keptFlags 1 for each kept sample; in a run with a `unit`, for each kept subject.
 * @param baseLabels Classes that stay even if they have no sample.
 */
export function restrictRun(run: AnyRun, keptFlags: Float64Array, baseLabels: readonly Label[]): AnyRun {
  const { yTrue, sampleWeight: originalWeights, subjects } = getRunSamples(run) as Samples;
  const flagIndices = (run as Run).unit ? subjects?.indices : undefined;
  const sampleWeight = new Float64Array(yTrue.length).map(
    (_, sample) => keptFlags[flagIndices?.[sample] ?? sample] * (originalWeights?.[sample] ?? 1),
  );
  const baseTexts = new Set(baseLabels.map(String));
  const isKept: LabelFilter = (label, isPresent) => isPresent || baseTexts.has(String(label));
  if (isMultilabelRun(run)) return restrictMultilabelRun({ ...run, sampleWeight }, isKept);
  return {
    ...run,
    matrix: run.matrix && recountMatrix(run, sampleWeight, isKept),
    samples: { ...run.samples, sampleWeight },
    scores: run.scores && { ...run.scores, sampleWeight },
  } as AnyRun;
}

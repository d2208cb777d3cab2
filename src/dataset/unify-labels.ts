import type { Label } from '../labels/label.js';
import { createLabelParser } from '../labels/raw-label.js';
import type { ScoredSamples } from '../metrics/curves/binary-problem.js';
import { assembleMatrix, getMatrixCells } from '../metrics/matrix/assemble.js';
import type { ConfusionMatrix } from '../metrics/matrix/matrix.js';
import type { Run } from '../metrics/run.js';

type LabelConverter = (label: Label) => Label;

function convertMatrix(matrix: ConfusionMatrix, convert: LabelConverter): ConfusionMatrix {
  const cells = getMatrixCells(matrix);
  return assembleMatrix({ ...cells, classes: cells.classes.map(convert), isOrderAssumed: matrix.isOrderAssumed }, [
    ...new Set(matrix.labels.map(convert)),
  ]);
}

function convertScores(scores: ScoredSamples, convert: LabelConverter): ScoredSamples {
  const yTrue = Array.from(scores.yTrue as ArrayLike<Label>, convert);
  if (scores.yScore instanceof Map) {
    return { ...scores, yTrue, yScore: new Map([...scores.yScore].map(([label, column]) => [convert(label), column])) };
  }
  return {
    ...scores,
    yTrue,
    positive: 'positive' in scores && scores.positive !== undefined ? convert(scores.positive) : undefined,
  } as ScoredSamples;
}

/** Gives several runs the labels that they would have in one file: one word makes all labels text. */
export function unifyLabelTypes(runs: readonly Partial<Run>[]): void {
  const matrices = runs.flatMap(({ matrix }) => matrix ?? []);
  if (
    new Set(matrices.flatMap(({ labels, background }) => (labels[0] === background ? [] : typeof labels[0]))).size <= 1
  )
    return;
  const parseLabel = createLabelParser(matrices.flatMap((matrix) => getMatrixCells(matrix).classes.map(String)));
  const convert: LabelConverter = (label) => parseLabel(String(label));
  for (const run of runs) {
    const { matrix, scores, samples } = run;
    run.matrix = matrix && convertMatrix(matrix, convert);
    run.scores = scores && convertScores(scores, convert);
    run.samples = samples && {
      ...samples,
      yTrue: Array.from(samples.yTrue, convert),
      yPred: samples.yPred && Array.from(samples.yPred, (label) => (label === null ? null : convert(label))),
    };
  }
}

import { createInputError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { getDisplayNames, type Names } from '../../labels/names.js';
import { isRun } from '../../metrics/curves/curve-input.js';
import { ConfusionMatrix, checkMatrix } from '../../metrics/matrix/matrix.js';
import { computeMultilabelMatrices } from '../../metrics/multilabel/matrices.js';
import type { AnyRun } from '../../metrics/run.js';
import { isMultilabelRun } from '../../metrics/run-access.js';
import { type Group, groupForMean } from '../chart-input.js';
import { checkPanelCount } from '../figure.js';
import type { MatrixOptions } from './matrix-options.js';

/** A matrix, or a run that has predictions. */
export type MatrixSource = ConfusionMatrix | AnyRun;

export function isMatrixSource(value: unknown): value is MatrixSource {
  return value instanceof ConfusionMatrix || isRun(value);
}

export function isMultilabelSource(source: MatrixSource): boolean {
  return isRun(source) && isMultilabelRun(source);
}

/** The one matrix of a source, with an empty name; for a multi-label run, a 2 × 2 matrix for each label. */
export function listSourceMatrices(source: MatrixSource, names: Names | undefined): [string, ConfusionMatrix][] {
  if (!isRun(source)) {
    checkMatrix(source);
    return [['', source]];
  }
  if (isMultilabelRun(source)) {
    const matrices = computeMultilabelMatrices(source);
    const labelNames = getDisplayNames([...matrices.keys()], names);
    return [...matrices.values()].map((matrix, i) => [labelNames[i], matrix]);
  }
  if (!source.matrix) throw createInputError(msg`the run has scores but no predicted labels; read it with {threshold}`);
  return listSourceMatrices(source.matrix, names);
}

/** The matrices of one panel: one, or with `mean` several. */
export interface PanelMatrices {
  name: string;
  matrices: ConfusionMatrix[];
}

/** A panel for each group, or with `mean` for each model; for multi-label runs, for each label of those. */
export function listPanelMatrices(
  groups: readonly Group<MatrixSource>[],
  { mean, names }: MatrixOptions,
): PanelMatrices[] {
  const members = mean ? groupForMean(groups) : groups.map((group) => ({ name: group.name, value: [group] }));
  checkPanelCount(members.length);
  return members.flatMap(({ name, value: sources }) => {
    const matrices = sources.flatMap(({ value }) => listSourceMatrices(value, names));
    const byLabel =
      sources.length === 1
        ? matrices.map((entry) => [entry[0], [entry]] as const)
        : [...Map.groupBy(matrices, ([label]) => label)];
    return byLabel.map(([label, entries]) => ({
      name: [name, label].filter(Boolean).join('/'),
      matrices: entries.map(([, matrix]) => matrix),
    }));
  });
}

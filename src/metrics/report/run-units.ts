import { createCellUnits, createSubjectUnits, createUniformUnits, type Units } from '../estimators/units.js';
import type { Evaluation, LabelPart } from './evaluation.js';

/** The samples or subjects of one run, on the cells of its table. */
export function createLabelUnits({ samples }: Evaluation, part: LabelPart, cellOffset = 0): Units {
  const { counts } = part.table;
  if (!samples?.subjects) return createCellUnits(counts, cellOffset);
  const { ids, indices } = samples.subjects;
  const cells = part.getSampleCells();
  return createSubjectUnits(
    [{ subjectIndices: indices, cells, cellOffset, weights: samples.sampleWeight }],
    ids.length,
    cellOffset + counts.length,
  );
}

/**
 * The subjects of a task's estimator, in the order of their ids.
 * @param getCells The cells of a subject: its own, and for paired runs also that in the other run.
 */
export function createTaskUnits({ samples }: Evaluation, getCells: (subject: number) => number[]): Units {
  const ids = samples?.subjects?.ids ?? [];
  const order = [...ids.keys()].sort((a, b) => (ids[a] < ids[b] ? -1 : 1));
  const units = createUniformUnits(new Float64Array(ids.length).fill(1), Uint32Array.from(order.flatMap(getCells)));
  return { ...units, subjectCount: ids.length };
}

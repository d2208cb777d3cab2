import { createCellUnits, createSubjectUnits, type Units } from '../estimators/units.js';
import type { Subjects } from '../run.js';
import type { Evaluation, LabelPart } from './evaluation.js';

/** The index of each sample's independent unit: its subject, or that subject's cluster. -1 stays -1. */
export function getUnitIndices({ clusters }: Subjects, subjectIndices: ArrayLike<number>): ArrayLike<number> {
  return clusters ? Int32Array.from(subjectIndices, (subject) => clusters.indices[subject] ?? -1) : subjectIndices;
}

/** The samples or subjects of one run, on the cells of its table. */
export function createLabelUnits({ samples }: Evaluation, part: LabelPart, cellOffset = 0): Units {
  const { counts } = part.table;
  if (!samples?.subjects) return createCellUnits(counts, cellOffset);
  const { subjects, sampleWeight: weights } = samples;
  const subjectIndices = getUnitIndices(subjects, subjects.indices);
  return createSubjectUnits(
    [{ subjectIndices, cells: part.getSampleCells(), cellOffset, weights }],
    (subjects.clusters ?? subjects).ids.length,
    cellOffset + counts.length,
  );
}

/**
 * The subjects of a task's estimator, or their clusters, in the order of their ids.
 * @param getCells The cells of a subject: its own, and for paired runs also that in the other run.
 */
export function createTaskUnits({ samples }: Evaluation, getCells: (subject: number) => number[]): Units {
  const { ids = [], clusters } = samples?.subjects ?? {};
  const members = Map.groupBy(ids.keys(), (subject) => clusters?.ids[clusters.indices[subject]] ?? ids[subject]);
  const cellsByUnit = [...members.keys()].sort().map((id) => (members.get(id) as number[]).flatMap(getCells));
  const offsets = new Uint32Array(members.size + 1);
  for (const [unit, { length }] of cellsByUnit.entries()) offsets[unit + 1] = offsets[unit] + length;
  return {
    counts: new Float64Array(members.size).fill(1),
    offsets,
    cells: Uint32Array.from(cellsByUnit.flat()),
    weights: new Float64Array(offsets[members.size]).fill(1),
    subjectCount: members.size,
  };
}

import { type Steps, visitRanges } from '../../core/steps.js';
import { createIndexMap } from '../../labels/label.js';
import type { AnyRun, Subjects } from '../run.js';
import { getSampleView, isCorrectSample, type SampleView } from '../run-access.js';
import { type PairingRules, pairRuns } from './pair-runs.js';

export type { PairingRules as PairingOptions };

/** A source row of the new run whose correctness differs from that in the base run. */
export interface ChangedRow {
  change: 'broken' | 'fixed';
  /** Among the data rows of the new run's source. */
  rowIndex: number;
  /** Absent where a row is an image or a sentence, which has any number of samples. */
  baseSample?: number;
  nextSample?: number;
}

/** A sample of weight 0 is in no count, and so is no error. */
function getErrorWeight(samples: SampleView, sample: number): number {
  return isCorrectSample(samples, sample) ? 0 : (samples.sampleWeight?.[sample] ?? 1);
}

export function getRowIndex({ rowIndices }: SampleView, sample: number): number {
  return rowIndices?.[sample] ?? sample;
}

/** The source rows that have a wrong sample, ascending. */
export function listWrongRows(samples: SampleView): number[] {
  const rows: number[] = [];
  for (let sample = 0, { length } = samples.yTrue; sample < length; sample++) {
    const row = getRowIndex(samples, sample);
    if (row !== rows.at(-1) && getErrorWeight(samples, sample) > 0) rows.push(row);
  }
  return rows;
}

function sumSubjectErrors(samples: SampleView, { ids, indices }: Subjects): Float64Array {
  const errors = new Float64Array(ids.length);
  for (const [sample, subject] of indices.entries()) errors[subject] += getErrorWeight(samples, sample);
  return errors;
}

/** An image or a sentence is broken if it has more errors than in the base run, and fixed if it has fewer. */
function findChangedSubjects(base: SampleView, next: SampleView): ChangedRow[] | undefined {
  if (!base.subjects || !next.subjects) return undefined;
  const baseErrors = sumSubjectErrors(base, base.subjects);
  const nextErrors = sumSubjectErrors(next, next.subjects);
  const baseIndices = createIndexMap(base.subjects.ids);
  const { ids, rowIndices } = next.subjects;
  return ids.flatMap((id, subject) => {
    const increase = nextErrors[subject] - baseErrors[baseIndices.get(id) ?? -1];
    if (!increase) return [];
    return { change: increase > 0 ? 'broken' : 'fixed', rowIndex: rowIndices?.[subject] ?? subject };
  });
}

/** The rows that broke or were fixed, in the order of the new run. Undefined if the runs are not paired. */
export function* findChangedRows(
  baseRun: AnyRun,
  nextRun: AnyRun,
  options: PairingRules,
): Steps<ChangedRow[] | undefined> {
  const base = getSampleView(baseRun);
  const next = getSampleView(nextRun);
  if (!base || !next || options.unpaired) return undefined;
  if ('unit' in nextRun && nextRun.unit) return findChangedSubjects(base, next);
  const { nextIndices } = yield* pairRuns(baseRun, nextRun, options);
  if (!nextIndices) return undefined;
  // Plus one, or zero for a sample that only the new run has.
  const baseIndices = new Uint32Array(next.yTrue.length);
  for (let sample = 0; sample < nextIndices.length; sample++) baseIndices[nextIndices[sample]] = sample + 1;
  const rows: ChangedRow[] = [];
  yield* visitRanges(baseIndices.length, (start, end) => {
    for (let nextSample = start; nextSample < end; nextSample++) {
      const baseSample = baseIndices[nextSample] - 1;
      const increase = baseSample < 0 ? 0 : getErrorWeight(next, nextSample) - getErrorWeight(base, baseSample);
      if (increase === 0) continue;
      const change = increase > 0 ? 'broken' : 'fixed';
      rows.push({ change, rowIndex: getRowIndex(next, nextSample), baseSample, nextSample });
    }
  });
  return rows.sort((a, b) => a.rowIndex - b.rowIndex);
}

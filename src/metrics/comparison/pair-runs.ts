import { createInputError } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { type Message, msg } from '../../core/message.js';
import { type Steps, visitRanges } from '../../core/steps.js';
import { isList } from '../../core/tensor.js';
import { indexDistinctIds } from '../../labels/id-index.js';
import { getRunSamples } from '../report/evaluation.js';
import type { AnyRun, Run, SampleKeys, Samples, Subjects } from '../run.js';
import type { PairingOptions, UnpairedReason } from './comparison-types.js';

export interface PairingRules extends PairingOptions {
  /** The runs come from the same rows, so their order is shared even if it is by class. */
  isRowOrderShared?: boolean | undefined;
}

export interface Pairing {
  /** Absent if the runs are independent. */
  by?: 'id' | 'row';
  reason?: UnpairedReason;
  /** For each sample of the base run, its index in the new run. For runs with a `unit`, this is of subjects. */
  nextIndices?: Uint32Array;
  /** Ids that only the base run has. */
  lostCount?: number;
  /** Ids that only the new run has. */
  addedCount?: number;
  /** How the data contradict the ids or `paired`. A comparison throws it. */
  conflict?: Message;
}

type RowData = SampleKeys & { yTrue: ArrayLike<unknown> };

function getTruthKey(value: unknown): string {
  return isList(value) || value instanceof Set
    ? JSON.stringify(Array.from(value as Iterable<unknown>, String).sort())
    : String(value);
}

/** Whether the rows of each true label are consecutive. */
function isSortedByClass(yTrue: ArrayLike<unknown>): boolean {
  const seenKeys = new Set<string>();
  let previousKey: string | undefined;
  for (let row = 0; row < yTrue.length; row++) {
    const key = row > 0 && yTrue[row] === yTrue[row - 1] ? previousKey : getTruthKey(yTrue[row]);
    if (key === previousKey) continue;
    if (seenKeys.has(key as string)) return false;
    seenKeys.add(key as string);
    previousKey = key;
  }
  return true;
}

function* matchIds(baseIds: readonly string[], nextIds: readonly string[]): Steps<Pairing> {
  const nextIndices = new Uint32Array(baseIds.length);
  const isSameOrder = baseIds.every((id, row) => id === nextIds[row]);
  const index = isSameOrder ? undefined : yield* indexDistinctIds(nextIds);
  if (typeof index === 'string')
    throw createInputError(`ids has ${quoteValue(index)} twice; give each sample a distinct id`);
  let lostCount = 0;
  yield* visitRanges(baseIds.length, (start, end) => {
    const indices = index?.findIndices(baseIds.slice(start, end).map(String));
    for (let row = start; row < end; row++) {
      const nextRow = indices ? indices[row - start] : row;
      if (nextRow < 0) lostCount++;
      else nextIndices[row] = nextRow;
    }
  });
  if (lostCount > 0) return { reason: 'missingIds', lostCount };
  return { by: 'id', nextIndices, addedCount: nextIds.length - baseIds.length };
}

/** The first sample of the base run whose true label or weight differs in the new run; -1 if there is none. */
function findMismatch(base: RowData, next: RowData, nextIndices: Uint32Array): number {
  return nextIndices.findIndex(
    (nextRow, row) =>
      (base.yTrue[row] !== next.yTrue[nextRow] && getTruthKey(base.yTrue[row]) !== getTruthKey(next.yTrue[nextRow])) ||
      (base.sampleWeight?.[row] ?? 1) !== (next.sampleWeight?.[nextRow] ?? 1),
  );
}

function* pairById(base: RowData, next: RowData): Steps<Pairing> {
  const pairing = yield* matchIds(base.ids as string[], next.ids as string[]);
  const mismatch = pairing.nextIndices ? findMismatch(base, next, pairing.nextIndices) : -1;
  if (mismatch < 0) return pairing;
  return {
    reason: 'differentRows',
    conflict: msg`the id ${quoteValue(base.ids?.[mismatch])} has another true label or weight in the new run; evaluate both on one test set, or set {unpaired}`,
  };
}

function pairByRow(base: RowData, next: RowData, { paired, isRowOrderShared }: PairingRules): Pairing {
  const reject = (difference: string): Pairing => ({
    reason: 'differentRows',
    ...(paired && { conflict: msg`{paired} is set, but ${difference}; pair the runs by {id}, or set {unpaired}` }),
  });
  const { length } = base.yTrue;
  if (length !== next.yTrue.length) return reject(`the runs have ${length} and ${next.yTrue.length} samples`);
  const nextIndices = new Uint32Array(length).map((_, row) => row);
  const mismatch = findMismatch(base, next, nextIndices);
  if (mismatch >= 0) return reject(`sample ${mismatch + 1} has another true label or weight in the new run`);
  if (!paired && !isRowOrderShared && isSortedByClass(base.yTrue)) return { reason: 'sortedByClass' };
  return { by: 'row', nextIndices };
}

/** The weight of each subject's true objects or pixels. */
function sumSubjectTruths({ samples, matrix }: Run): Float64Array {
  const { yTrue, sampleWeight, subjects } = samples as Samples & { subjects: Subjects };
  const sums = new Float64Array(subjects.ids.length);
  for (const [sample, subject] of subjects.indices.entries())
    if (yTrue[sample] !== matrix.background) sums[subject] += sampleWeight?.[sample] ?? 1;
  return sums;
}

function* pairBySubject(base: Run, next: Run, { paired }: PairingRules): Steps<Pairing> {
  const [baseIds, nextIds] = [base, next].map(({ samples }) => samples?.subjects?.ids ?? []);
  const pairing = yield* matchIds(baseIds, nextIds);
  const [baseSums, nextSums] = [base, next].map(sumSubjectTruths);
  const mismatch = pairing.nextIndices?.findIndex((index, subject) => baseSums[subject] !== nextSums[index]) ?? -1;
  if (mismatch < 0) return pairing;
  const conflict = msg`{paired} is set, but the ${base.unit} ${quoteValue(baseIds[mismatch])} has other true labels in the new run; set {unpaired}`;
  return { reason: 'differentRows', ...(paired && { conflict }) };
}

/** Pairs by id; or else by row, if the true labels match row for row and are not sorted by class. */
export function* pairRuns(baseRun: AnyRun, nextRun: AnyRun, rules: PairingRules): Steps<Pairing> {
  if (rules.unpaired) return { reason: 'stated' };
  const base = getRunSamples(baseRun);
  const next = getRunSamples(nextRun);
  if (!base || !next) {
    const conflict = msg`{paired} needs the rows of both runs, and a run has only counts; give its predictions`;
    return { reason: 'noSamples', ...(rules.paired && { conflict }) };
  }
  if ((baseRun as Run).unit !== (nextRun as Run).unit) return { reason: 'differentRows' };
  if ((baseRun as Run).unit) return yield* pairBySubject(baseRun as Run, nextRun as Run, rules);
  return base.ids && next.ids ? yield* pairById(base, next) : pairByRow(base, next, rules);
}

import type { Subjects } from '../../metrics/run.js';
import type { SampleView } from '../../metrics/run-access.js';
import { type ClassKey, forEachSampleCell } from '../cell-counts.js';
import type { RowsBlock } from '../document.js';
import type { Notation } from '../notation.js';
import { CellMap, CHANGE_KINDS, type ChangeKind, type Examples, listRowsBlock } from './examples.js';
import type { RowSource } from './row-source.js';

export interface SubjectExampleInput {
  samples: SampleView;
  /** Set if the run is paired with a base run. */
  baseSamples: SampleView | undefined;
  unit: 'image' | 'sentence';
  source: RowSource;
  getName(key: ClassKey): string;
}

/** By index among the subjects of the new run: the count in each run. */
type SubjectCounts = Map<number, { base: number; next: number }>;

interface Listing {
  counts: SubjectCounts;
  /** Whether a larger count is worse. */
  countsErrors: boolean;
  cells: string[];
}

function countBySubject({ samples, baseSamples }: SubjectExampleInput): {
  cells: CellMap<SubjectCounts>;
  errors: SubjectCounts;
} {
  const cells = new CellMap<SubjectCounts>(() => new Map());
  const errors: SubjectCounts = new Map();
  const indexById = new Map(samples.subjects?.ids.map((id, subject) => [id, subject]));
  const addRun = (view: SampleView, side: 'base' | 'next'): void => {
    const { ids, indices } = view.subjects as Subjects;
    for (const [sample, index] of indices.entries()) {
      const subject = indexById.get(ids[index]);
      const weight = view.sampleWeight?.[sample] ?? 1;
      if (subject === undefined || weight === 0) continue;
      forEachSampleCell(view, sample, (actual, predicted) => {
        for (const counts of [cells.getValue(actual, predicted), ...(actual === predicted ? [] : [errors])])
          counts.getOrInsert(subject, { base: 0, next: 0 })[side] += weight;
      });
    }
  };
  addRun(samples, 'next');
  if (baseSamples) addRun(baseSamples, 'base');
  return { cells, errors };
}

/** Examples where each source row is an image or a sentence. Those with the largest count or change come first. */
export function createSubjectExamples(input: SubjectExampleInput, notation: Notation): Examples {
  const { samples, unit, source, getName } = input;
  const { strings, formatCount } = notation;
  const { ids, rowIndices } = samples.subjects as Subjects;
  const isPaired = input.baseSamples !== undefined;
  const { cells, errors } = countBySubject(input);
  const listSubjects = (
    { counts, countsErrors }: Listing,
    kind: ChangeKind,
  ): [number, { base: number; next: number }][] => {
    const getKind = (change: number): ChangeKind => {
      if (!isPaired || change === 0) return 'unchanged';
      return change > 0 === countsErrors ? 'broken' : 'fixed';
    };
    return [...counts]
      .filter(([, { base, next }]) => getKind(next - base) === kind)
      .sort(([, a], [, b]) => Math.abs(b.next - b.base) - Math.abs(a.next - a.base) || b.next - a.next);
  };
  const listBlock = (
    listings: readonly Listing[],
    kind: ChangeKind,
    limit: number,
    title: string,
    headings: string[],
  ): RowsBlock[] => {
    const subjectLists = listings.map((listing) => listSubjects(listing, kind));
    const rows = subjectLists.flatMap((subjects, i) =>
      subjects.slice(0, limit).map(([subject, { base, next }]) => {
        const counts = isPaired ? `${formatCount(base)} → ${formatCount(next)}` : formatCount(next);
        return source.addRow(rowIndices?.[subject] ?? subject, [ids[subject], ...listings[i].cells, counts]);
      }),
    );
    const total = subjectLists.reduce((sum, { length }) => sum + length, 0);
    return listRowsBlock({ title, total, headings: [strings[unit], ...headings, ...source.headings], rows }, notation);
  };
  return {
    isPaired,
    listCellBlocks(keys, limit) {
      const listings = keys.map(({ actual, predicted }) => ({
        counts: cells.getValue(actual, predicted),
        countsErrors: actual !== predicted,
        cells: [getName(actual), getName(predicted)],
      }));
      const headings = [strings.true, strings.predicted, strings.count];
      return CHANGE_KINDS.flatMap((kind) =>
        listBlock(listings, kind, limit, isPaired ? strings[`${kind}Rows`] : strings.exampleRows, headings),
      );
    },
    listRunBlocks(limit) {
      const listings = [{ counts: errors, countsErrors: true, cells: [] }];
      if (!isPaired) return listBlock(listings, 'unchanged', limit, strings.wrongRows, [strings.errorCount]);
      return (['broken', 'fixed'] as const).flatMap((kind) =>
        listBlock(listings, kind, limit, strings[`${kind}Rows`], [strings.errorCount]),
      );
    },
  };
}

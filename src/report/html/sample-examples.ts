import { type Steps, visitRanges } from '../../core/steps.js';
import { type ChangedRow, getRowIndex } from '../../metrics/comparison/changed-rows.js';
import { isCorrectSample, type SampleValue, type SampleView } from '../../metrics/run-access.js';
import { type ClassKey, forEachSampleCell } from '../cell-counts.js';
import type { RowsBlock } from '../document.js';
import type { Notation } from '../notation.js';
import { EvenSample } from './even-sample.js';
import {
  CellMap,
  CHANGE_KINDS,
  type ChangeKind,
  type Examples,
  listRowsBlock,
  MAX_CELL_ROWS,
  MAX_RUN_ROWS,
} from './examples.js';
import type { RowSource } from './row-source.js';

export interface SampleExampleInput {
  samples: SampleView;
  /** Set if the run is paired with a base run. */
  paired: { samples: SampleView; changedRows: readonly ChangedRow[] } | undefined;
  source: RowSource;
  getName(key: ClassKey): string;
}

type Buckets = Record<ChangeKind, EvenSample<number>>;

function createBuckets(capacity: number): Buckets {
  return { broken: new EvenSample(capacity), fixed: new EvenSample(capacity), unchanged: new EvenSample(capacity) };
}

/** A row that broke or was fixed is listed in each cell that it left or entered. */
function* sortIntoBuckets(
  { samples, paired }: SampleExampleInput,
  changes: ReadonlyMap<number | undefined, ChangedRow>,
): Steps<{ cells: CellMap<Buckets>; run: Buckets }> {
  const cells = new CellMap(() => createBuckets(MAX_CELL_ROWS));
  const run = createBuckets(MAX_RUN_ROWS);
  const addSample = (sample: number): void => {
    if (samples.sampleWeight?.[sample] === 0) return;
    const changed = changes.get(sample);
    if (!paired || !changed) {
      forEachSampleCell(samples, sample, (actual, predicted) =>
        cells.getValue(actual, predicted).unchanged.add(sample),
      );
      if (!paired && !isCorrectSample(samples, sample)) run.unchanged.add(sample);
      return;
    }
    const [before, after] = [new Set<Buckets>(), new Set<Buckets>()];
    forEachSampleCell(paired.samples, changed.baseSample as number, (...cell) => before.add(cells.getValue(...cell)));
    forEachSampleCell(samples, sample, (...cell) => after.add(cells.getValue(...cell)));
    for (const buckets of [run, ...before.symmetricDifference(after)]) buckets[changed.change].add(sample);
  };
  yield* visitRanges(samples.yTrue.length, (start, end) => {
    for (let sample = start; sample < end; sample++) addSample(sample);
  });
  return { cells, run };
}

/** Examples where each source row is one sample. They are spread across the file. */
export function* createSampleExamples(input: SampleExampleInput, notation: Notation): Steps<Examples> {
  const { samples, paired, source, getName } = input;
  const { strings } = notation;
  const changes = new Map(paired?.changedRows.map((row) => [row.nextSample, row]));
  const { cells, run } = yield* sortIntoBuckets(input, changes);
  const formatValue = (value: SampleValue): string => {
    if (!Array.isArray(value)) return getName(value === null ? null : String(value));
    return value.map((label) => getName(String(label))).join(strings.comma) || strings.none;
  };
  const formatPrediction = ({ yPred, invalidCounts }: SampleView, sample: number): string =>
    formatValue(yPred[sample]) + (invalidCounts?.[sample] ? ` + ${invalidCounts[sample]} ${strings.invalid}` : '');
  const describeSample = (sample: number): string[] => {
    const rowIndex = getRowIndex(samples, sample);
    const baseSample = changes.get(sample)?.baseSample;
    const basePrediction = paired && baseSample !== undefined ? [formatPrediction(paired.samples, baseSample)] : [];
    const texts = [formatValue(samples.yTrue[sample]), ...basePrediction, formatPrediction(samples, sample)];
    return source.addRow(rowIndex, [samples.ids?.[sample] ?? String(rowIndex + 1), ...texts]);
  };
  const listBlocks = (bucketList: readonly Buckets[], limit: number, unchangedTitle: string): RowsBlock[] =>
    CHANGE_KINDS.flatMap((kind) => {
      const predictions = kind === 'unchanged' ? [strings.predicted] : [strings.base, strings.next];
      const content = {
        title: kind === 'unchanged' ? unchangedTitle : strings[`${kind}Rows`],
        total: bucketList.reduce((total, buckets) => total + buckets[kind].total, 0),
        headings: [samples.ids ? strings.id : strings.row, strings.true, ...predictions, ...source.headings],
        rows: bucketList.flatMap((buckets) => buckets[kind].select(limit)).map(describeSample),
      };
      return listRowsBlock(content, notation);
    });
  return {
    isPaired: paired !== undefined,
    listCellBlocks: (keys, limit) =>
      listBlocks(
        keys.map(({ actual, predicted }) => cells.getValue(actual, predicted)),
        limit,
        paired ? strings.unchangedRows : strings.exampleRows,
      ),
    listRunBlocks: (limit) => listBlocks([run], limit, strings.wrongRows),
  };
}

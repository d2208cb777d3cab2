import type { Label } from '../labels/label.js';
import { getDisplayNames } from '../labels/names.js';
import { getMatrixCells, INVALID_CODE } from '../metrics/matrix/assemble.js';
import type { ConfusionMatrix } from '../metrics/matrix/matrix.js';
import type { AnyRun } from '../metrics/run.js';
import { getRunLabels, getSampleView, isMultilabelRun, type SampleView } from '../metrics/run-access.js';
import type { Notation } from './notation.js';

/** A label as text, by which runs are matched. Null is an invalid prediction, or in multi-label data no label. */
export type ClassKey = string | null;

export interface CellCount {
  actual: ClassKey;
  predicted: ClassKey;
  count: number;
}

/** The counts of a run that are not zero, including those outside its `labels`. */
export class CellCounts {
  private readonly rows = new Map<ClassKey, Map<ClassKey, number>>();
  private readonly rowTotals = new Map<ClassKey, number>();
  private readonly columnTotals = new Map<ClassKey, number>();

  constructor(readonly labels: readonly Label[]) {}

  static fromMatrix(matrix: ConfusionMatrix): CellCounts {
    const counts = new CellCounts(matrix.labels);
    const cells = getMatrixCells(matrix);
    const keys = cells.classes.map(String);
    cells.forEach((row, column, count) => {
      counts.add(keys[row], column === INVALID_CODE ? null : keys[column], count);
    });
    return counts;
  }

  add(actual: ClassKey, predicted: ClassKey, count: number): void {
    if (count === 0) return;
    const row = this.rows.getOrInsertComputed(actual, () => new Map());
    row.set(predicted, (row.get(predicted) ?? 0) + count);
    this.rowTotals.set(actual, this.getRowTotal(actual) + count);
    this.columnTotals.set(predicted, this.getColumnTotal(predicted) + count);
  }

  getCount(actual: ClassKey, predicted: ClassKey): number {
    return this.rows.get(actual)?.get(predicted) ?? 0;
  }

  getRowTotal(actual: ClassKey): number {
    return this.rowTotals.get(actual) ?? 0;
  }

  getColumnTotal(predicted: ClassKey): number {
    return this.columnTotals.get(predicted) ?? 0;
  }

  listCells(): CellCount[] {
    return [...this.rows].flatMap(([actual, row]) =>
      [...row].map(([predicted, count]) => ({ actual, predicted, count })),
    );
  }
}

/** The labels of all runs, in the order of the first that has each. */
export function mergeLabels(runs: readonly { labels: readonly Label[] }[]): Label[] {
  return [...new Map(runs.flatMap(({ labels }) => labels.map((label) => [String(label), label] as const))).values()];
}

/** The display name of any key. A class outside `labels` that `names` lacks keeps its label. */
export function createClassNamer(
  labels: readonly Label[],
  { options, strings }: Notation,
  nullName = strings.invalid,
): (key: ClassKey) => string {
  const { names = {} } = options;
  const entries: [unknown, string][] = names instanceof Map ? [...names] : Object.entries(names);
  const nameByKey = new Map(entries.map(([label, name]) => [String(label), name]));
  for (const [i, name] of getDisplayNames(labels, options.names).entries()) nameByKey.set(String(labels[i]), name);
  return (key) => (key === null ? nullName : (nameByKey.get(key) ?? key));
}

/** Visits the cells that one sample counts in. A set of labels has a cell for each true or predicted label. */
export function forEachSampleCell(
  { yTrue, yPred }: SampleView,
  sample: number,
  visit: (actual: ClassKey, predicted: ClassKey) => void,
): void {
  const actual = yTrue[sample];
  const predicted = yPred[sample];
  if (!Array.isArray(actual) || !Array.isArray(predicted)) {
    visit(String(actual), predicted === null ? null : String(predicted));
    return;
  }
  for (const label of actual) visit(String(label), predicted.includes(label) ? String(label) : null);
  for (const label of predicted) if (!actual.includes(label)) visit(null, String(label));
}

/**
 * Undefined for scores without predicted labels.
 * @param keptIds Restricts the counts to these samples, as a comparison does where the new run has further ids.
 */
function countCells(run: AnyRun, keptIds?: ReadonlySet<string>): CellCounts | undefined {
  const samples = getSampleView(run);
  const usesIds = keptIds !== undefined && samples?.ids !== undefined;
  if (!isMultilabelRun(run) && !usesIds) return run.matrix && CellCounts.fromMatrix(run.matrix);
  if (!samples) return undefined;
  const counts = new CellCounts(getRunLabels(run));
  for (let sample = 0; sample < samples.yTrue.length; sample++) {
    if (usesIds && !keptIds.has(samples.ids?.[sample] ?? '')) continue;
    const weight = samples.sampleWeight?.[sample] ?? 1;
    forEachSampleCell(samples, sample, (actual, predicted) => counts.add(actual, predicted, weight));
  }
  return counts;
}

/** One run's counts, and in a comparison those of the base run. */
export interface ComparedCounts {
  counts: CellCounts;
  baseCounts: CellCounts | undefined;
  getName(key: ClassKey): string;
  isMultilabel: boolean;
}

/** @param omitsAddedIds Whether the comparison left out the ids that only `run` has. */
export function compareCounts(
  { run, baseRun, omitsAddedIds }: { run: AnyRun; baseRun?: AnyRun | undefined; omitsAddedIds?: boolean | undefined },
  notation: Notation,
): ComparedCounts | undefined {
  const baseIds = omitsAddedIds && baseRun ? getSampleView(baseRun)?.ids : undefined;
  const counts = countCells(run, baseIds && new Set(baseIds));
  if (!counts) return undefined;
  const baseCounts = baseRun && countCells(baseRun);
  const isMultilabel = isMultilabelRun(run);
  const labels = mergeLabels(baseCounts ? [baseCounts, counts] : [counts]);
  const getName = createClassNamer(labels, notation, isMultilabel ? notation.strings.none : undefined);
  return { counts, baseCounts, getName, isMultilabel };
}

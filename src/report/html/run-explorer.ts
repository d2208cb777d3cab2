import { formatFixed } from '../../core/number-format.js';
import type { Steps } from '../../core/steps.js';
import type { Label } from '../../labels/label.js';
import { findChangedRows } from '../../metrics/comparison/changed-rows.js';
import type { PairingRules } from '../../metrics/comparison/pair-runs.js';
import type { AnyRun } from '../../metrics/run.js';
import { getSampleView } from '../../metrics/run-access.js';
import { type Confusion, createConfusionTable, listConfusions } from '../blocks/confusion-tables.js';
import { createGridTable, createMatrixLayout, subtractCounts } from '../blocks/matrix-table.js';
import { type CellCounts, type ClassKey, type ComparedCounts, compareCounts } from '../cell-counts.js';
import { type Block, type Cell, createNote, type Detail, type TableBlock } from '../document.js';
import type { Notation } from '../notation.js';
import { appendAmount, type CellKey, type Examples, MAX_CELL_ROWS } from './examples.js';
import type { RowSource } from './row-source.js';
import { createSampleExamples } from './sample-examples.js';
import { createSubjectExamples } from './subject-examples.js';

/** One model or group, with its base run in a comparison. */
export interface RunView {
  /** Precedes the titles of panels; empty for the only model. */
  name: string;
  run: AnyRun;
  baseRun?: AnyRun | undefined;
  omitsAddedIds?: boolean | undefined;
  /** Absent if rows were not kept. */
  source: RowSource | undefined;
  /** How many example rows each of its tables may link to, in total. */
  rowBudget: number;
}

/** With more classes, the matrix is a figure alone. */
export const MAX_GRID_CLASSES = 30;
const MAX_MISSED_CONFUSIONS = 5;
const MAX_FALSE_CONFUSIONS = 3;
const MAX_CONFUSION_ROWS = 5;
/** With more classes, a class's panel has rows only of its own samples; the others are in the panel of their class. */
const MAX_FALSE_EXAMPLE_CLASSES = 200;

function* createExamples(
  { run, baseRun, source }: RunView,
  { getName }: ComparedCounts,
  pairing: PairingRules,
  notation: Notation,
): Steps<Examples | undefined> {
  const samples = getSampleView(run);
  if (!samples || !source) return undefined;
  const changedRows = baseRun && (yield* findChangedRows(baseRun, run, pairing));
  const baseSamples = changedRows && baseRun && getSampleView(baseRun);
  if ('unit' in run && run.unit)
    return createSubjectExamples({ samples, baseSamples, unit: run.unit, source, getName }, notation);
  const paired = baseSamples && changedRows && { samples: baseSamples, changedRows };
  return yield* createSampleExamples({ samples, paired, source, getName }, notation);
}

function formatRate(count: number, total: number): string {
  return total > 0 ? `${formatFixed((100 * count) / total, 1)}%` : '-';
}

/** Builds the tables of one run whose cells open a panel of counts and example rows. */
export class RunExplorer {
  private readonly confusions: Confusion[];
  private readonly confusionsByActual: Map<ClassKey, Confusion[]>;
  private readonly confusionsByPredicted: Map<ClassKey, Confusion[]>;
  private readonly classDetails = new Map<ClassKey, Detail | undefined>();
  /** The base run, if any, and the run. */
  private readonly runs: CellCounts[];

  private constructor(
    private readonly view: RunView,
    private readonly compared: ComparedCounts,
    readonly examples: Examples | undefined,
    private readonly notation: Notation,
  ) {
    this.confusions = listConfusions(compared);
    this.confusionsByActual = Map.groupBy(this.confusions, ({ actual }) => actual);
    this.confusionsByPredicted = Map.groupBy(this.confusions, ({ predicted }) => predicted);
    this.runs = compared.baseCounts ? [compared.baseCounts, compared.counts] : [compared.counts];
  }

  /** Undefined for scores without predicted labels. */
  static *create(view: RunView, pairing: PairingRules, notation: Notation): Steps<RunExplorer | undefined> {
    const compared = compareCounts(view, notation);
    if (!compared) return undefined;
    return new RunExplorer(view, compared, yield* createExamples(view, compared, pairing, notation), notation);
  }

  get hasGrid(): boolean {
    return !this.compared.isMultilabel && this.runs.every(({ labels }) => labels.length <= MAX_GRID_CLASSES);
  }

  /** Cells are coloured by their row rate, or in a comparison by its change. */
  createGrid(otherColumn: boolean | undefined): TableBlock {
    const { notation, runs } = this;
    const layout = createMatrixLayout(runs, notation, otherColumn);
    const limit = this.getRowLimit(this.confusions.length + layout.rowKeys.length, MAX_CELL_ROWS);
    const table = createGridTable(layout, notation, (row, column): Cell => {
      const actual = layout.rowKeys[row];
      const cells = layout.columnKeys[column].map((predicted) => ({ actual, predicted }));
      const counts = runs.map((run) => this.sumCells(run, cells));
      const count = counts[runs.length - 1];
      if (counts.every((value) => value === 0)) return { text: '0' };
      const title = `${layout.rowNames[row]} → ${layout.columnNames[column]}`;
      const cell = { text: notation.formatCount(count), detail: this.createCellDetail(title, cells, limit) };
      const rates = runs.map((run, i) => counts[i] / run.getRowTotal(actual) || 0);
      if (runs.length === 1) return { ...cell, tone: row === column ? 'better' : 'worse', shade: Math.sqrt(rates[0]) };
      const change = subtractCounts(count, counts[0]);
      const rateChange = subtractCounts(rates[1], rates[0]);
      const annotation = change === 0 ? undefined : notation.formatCountChange(change);
      if (rateChange === 0) return { ...cell, annotation };
      const tone = rateChange > 0 === (row === column) ? 'better' : 'worse';
      return { ...cell, annotation, tone, shade: Math.sqrt(Math.abs(rateChange)) };
    });
    const title = notation.translate(
      runs.length > 1 ? ['New counts and their change', '新运行的数量及变化'] : ['Counts', '数量'],
    );
    return { ...table, title };
  }

  /** The largest confusions, or in a comparison those that grew most. No table if there are none. */
  listConfusionTable(maxCount: number): TableBlock[] {
    const { compared } = this;
    const candidates = this.confusions.filter(({ change }) => !compared.baseCounts || change > 0);
    const confusions = candidates.slice(0, maxCount);
    const limit = this.getRowLimit(confusions.length, MAX_CELL_ROWS);
    const table = createConfusionTable(confusions, compared, this.notation);
    const rows = table.rows.map((row, i) => {
      const [actual, predicted] = row.cells;
      const detail = this.createCellDetail(`${actual.text} → ${predicted.text}`, [confusions[i]], limit);
      return { ...row, cells: row.cells.with(1, { ...predicted, detail }) };
    });
    const title = appendAmount(table.title, rows.length, candidates.length, this.notation);
    return rows.length > 0 ? [{ ...table, title, rows }] : [];
  }

  /** The largest confusions of a class in both directions, with example rows. Undefined if it has no errors. */
  getClassDetail(label: Label): Detail | undefined {
    return this.classDetails.getOrInsertComputed(String(label), (key) => this.createClassDetail(key));
  }

  private createClassDetail(key: ClassKey): Detail | undefined {
    const { compared, notation } = this;
    const missed = this.confusionsByActual.get(key) ?? [];
    const falselyPredicted = this.confusionsByPredicted.get(key) ?? [];
    const shownMissed = missed.slice(0, MAX_MISSED_CONFUSIONS);
    const shown = [...shownMissed, ...falselyPredicted.slice(0, MAX_FALSE_CONFUSIONS)];
    if (shown.length === 0) return undefined;
    const total = missed.length + falselyPredicted.length;
    const title = appendAmount(notation.strings.confusionsSection, shown.length, total, notation);
    const classCount = compared.counts.labels.length;
    const hasFalseExamples = compared.isMultilabel || classCount <= MAX_FALSE_EXAMPLE_CLASSES;
    const cellCount = Math.min(this.confusions.length, classCount * MAX_MISSED_CONFUSIONS);
    const limit = this.getRowLimit(cellCount, MAX_CONFUSION_ROWS);
    const rows = this.examples?.listCellBlocks(hasFalseExamples ? shown : shownMissed, limit) ?? [];
    const table = { ...createConfusionTable(shown, compared, notation), title };
    return { title: this.getTitle(`${notation.strings.class} ${compared.getName(key)}`), blocks: [table, ...rows] };
  }

  private getRowLimit(cellCount: number, max: number): number {
    return Math.min(max, Math.max(1, Math.floor(this.view.rowBudget / cellCount)));
  }

  private getTitle(text: string): string {
    return this.view.name ? this.view.name + this.notation.strings.colon + text : text;
  }

  private sumCells(run: CellCounts, cells: readonly CellKey[]): number {
    return cells.reduce((total, { actual, predicted }) => total + run.getCount(actual, predicted), 0);
  }

  private createCellDetail(title: string, cells: readonly CellKey[], limit: number): Detail {
    const { strings, translate, formatCount } = this.notation;
    const [{ actual }] = cells;
    const notes = this.runs.map((run, i): Block => {
      const count = this.sumCells(run, cells);
      const columnTotal = cells.reduce((total, { predicted }) => total + run.getColumnTotal(predicted), 0);
      const [rowRate, columnRate] = [formatRate(count, run.getRowTotal(actual)), formatRate(count, columnTotal)];
      const parts = [
        formatCount(count),
        actual !== null && translate([`${rowRate} of the row`, `占该行 ${rowRate}`]),
        translate([`${columnRate} of the column`, `占该列 ${columnRate}`]),
      ];
      const name = this.runs.length > 1 ? [strings.base, strings.next][i] : strings.count;
      return createNote(name + strings.colon + parts.filter(Boolean).join(strings.comma));
    });
    // The column of predictions outside `labels` may stand for thousands of classes.
    const listed = cells.filter((cell) => this.runs.some((run) => this.sumCells(run, [cell]) > 0)).slice(0, limit);
    const rows = this.examples?.listCellBlocks(listed, Math.ceil(limit / listed.length)) ?? [];
    return { title: this.getTitle(title), blocks: [...notes, ...rows] };
  }
}

import { createOptionError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { throwUnknownValue } from '../../core/options.js';
import type { AnyRun } from '../../metrics/run.js';
import { getSampleView } from '../../metrics/run-access.js';
import type { RunEntry } from '../../metrics/run-set.js';
import type { Strings } from '../phrases.js';

const MAX_CELL_LENGTH = 500;
/** `show` is checked on this many first rows too, since a column may be absent from every example. */
const PROBE_ROW_COUNT = 100;

function stringifyCell(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  return JSON.stringify(value, (_, field) => {
    if (typeof field === 'bigint') return String(field);
    return ArrayBuffer.isView(field) ? Array.from(field as Uint8Array, Number) : field;
  });
}

function truncateCell(text: string): string {
  if (text.length <= MAX_CELL_LENGTH) return text;
  return `${text.slice(0, MAX_CELL_LENGTH - 1).replace(/\p{Cs}$/u, '')}…`;
}

/** A column, or a dotted path into one. */
function getField(record: Record<string, unknown>, name: string): unknown {
  if (Object.hasOwn(record, name)) return record[name];
  return name
    .split('.')
    .reduce<unknown>(
      (value, key) =>
        typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? value[key as never] : undefined,
      record,
    );
}

function listFieldPaths(record: object, depth = 0): string[] {
  return Object.entries(record).flatMap(([key, value]) =>
    depth < 3 && value?.constructor === Object ? listFieldPaths(value, depth + 1).map((path) => `${key}.${path}`) : key,
  );
}

/** The source row of each sample, or of each image or sentence. */
function listRowIndices(run: AnyRun): ArrayLike<number> {
  const samples = getSampleView(run);
  if ('unit' in run && run.unit && samples?.subjects)
    return samples.subjects.rowIndices ?? samples.subjects.ids.map((_, row) => row);
  return samples?.rowIndices ?? Array.from({ length: samples?.yTrue.length ?? 0 }, (_, row) => row);
}

/** Completes the example rows of one model with their group and the `show` columns, in one pass over its source. */
export class RowSource {
  /** The cells that lack these columns yet, by the index of their row in the source. */
  private readonly pendingCells = new Map<number, string[][]>();
  readonly headings: readonly string[];

  constructor(
    private readonly run: AnyRun,
    private readonly slices: readonly RunEntry[],
    private readonly show: readonly string[],
    strings: Strings,
  ) {
    this.headings = [...(slices.length > 0 ? [strings.group] : []), ...show];
  }

  /** Returns `cells`, which `completeRows` extends. */
  addRow(rowIndex: number, cells: string[]): string[] {
    if (this.headings.length > 0) this.pendingCells.getOrInsertComputed(rowIndex, () => []).push(cells);
    return cells;
  }

  async completeRows(): Promise<void> {
    if (this.slices.length > 0) this.appendGroups();
    if (this.show.length > 0) await this.appendShownColumns();
  }

  private appendCells(rowIndex: number, texts: readonly string[]): void {
    for (const cells of this.pendingCells.get(rowIndex) ?? []) cells.push(...texts);
  }

  private appendGroups(): void {
    const groupByRow = new Map<number, string | undefined>();
    for (const { slice, run } of this.slices) {
      const rowIndices = listRowIndices(run);
      for (let i = 0; i < rowIndices.length; i++)
        if (this.pendingCells.has(rowIndices[i])) groupByRow.set(rowIndices[i], slice);
    }
    for (const rowIndex of this.pendingCells.keys()) this.appendCells(rowIndex, [groupByRow.get(rowIndex) ?? '']);
  }

  private async appendShownColumns(): Promise<void> {
    const { run, show } = this;
    if (!run.readRows || !getSampleView(run))
      throw createOptionError(msg`{show} needs a row and a predicted label for each sample; give the predictions`);
    const probeRows: number[] = Array.prototype.slice.call(listRowIndices(run), 0, PROBE_ROW_COUNT);
    const rowIndices = [...new Set([...probeRows, ...this.pendingCells.keys()])].sort((a, b) => a - b);
    const absentNames = new Set(show);
    let firstRecord: object | undefined;
    let index = 0;
    for await (const record of run.readRows(rowIndices)) {
      firstRecord ??= record;
      const values = show.map((name) => getField(record, name));
      for (const [k, value] of values.entries()) if (value !== undefined) absentNames.delete(show[k]);
      this.appendCells(rowIndices[index++], values.map(stringifyCell).map(truncateCell));
    }
    for (const name of absentNames) throwUnknownValue(msg`the {show} column`, name, listFieldPaths(firstRecord ?? {}));
  }
}

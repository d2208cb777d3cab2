import { isMissingCell } from '../../core/cell.js';
import { createInputError } from '../../core/diagnostics.js';
import { GrowableArray } from '../../core/growable-array.js';
import type { Batch, Table } from '../../io/table.js';
import { LabelColumn } from '../../tasks/label-column.js';
import { type ColumnRef, describeColumn, listModelColumns } from '../../tasks/model-columns.js';
import type { ModelPlan, ModelScanner, Task, TaskOptions } from '../../tasks/task.js';
import { getCells, listTableColumns } from '../schema/column-ref.js';
import { CountReader } from './count-reader.js';
import { detachIds, normalizeId } from './normalize-id.js';
import type { Scan, ScanPlan } from './scan.js';

export function createModelPlans({ schema, request, thresholds }: ScanPlan, options: TaskOptions): ModelPlan[] {
  return schema.models.map((columns, i) => ({
    columns,
    request,
    options: thresholds ? { ...options, threshold: thresholds[i] } : options,
  }));
}

/** Decodes what all tasks share (groups, weights, ids and subjects), and gives each batch to each model's scanner. */
class TableScanner {
  private rowCount = 0;
  private readonly foundPaths = new Set<string>();
  private readonly byColumns: LabelColumn[];
  private readonly groups?: LabelColumn;
  private readonly countReader: CountReader;
  private readonly models: ModelScanner<unknown>[];
  private readonly groupCodes = new GrowableArray<Uint32Array<ArrayBuffer>>(Uint32Array);
  private readonly weights = new GrowableArray<Float64Array<ArrayBuffer>>(Float64Array);
  private readonly ids: string[][] = [];
  private readonly subjects: string[][] = [];

  constructor(
    table: Table,
    task: Task,
    private readonly plan: ScanPlan,
    private readonly options: TaskOptions,
  ) {
    const { by, weight } = plan.schema;
    this.byColumns = by.map((ref) => new LabelColumn(describeColumn(ref), 'by', {}));
    if (by.length > 0)
      this.groups = new LabelColumn(`the combination of ${by.map(describeColumn).join(' and ')}`, 'by', {});
    this.countReader = new CountReader(weight ? describeColumn(weight) : '', table.pointMayGroup);
    this.models = createModelPlans(plan, options).map((modelPlan) => task.createScanner(modelPlan, table.rowCount));
  }

  private get keepsRows(): boolean {
    return this.models.some(({ keepsRows }) => keepsRows);
  }

  /** The columns that are still needed. */
  listColumns(): Set<string> {
    const { models, weight, by, id, subject } = this.plan.schema;
    const modelRefs = this.models.flatMap((model, i) => model.listColumns?.() ?? listModelColumns(models[i]));
    return listTableColumns([...modelRefs, weight, ...by, ...(this.keepsRows ? [id, subject] : [])]);
  }

  add(batch: Batch): void {
    const { weight, id, subject, isIdStated } = this.plan.schema;
    const groupCodes = this.groups && this.encodeGroups(batch, this.groups);
    const weights = weight && this.readWeights(batch, weight);
    const getBatchCells = (ref: ColumnRef): ArrayLike<unknown> => this.getCells(batch, ref);
    for (const model of this.models) {
      model.update({ length: batch.length, getCells: getBatchCells, locate: batch.locate, groupCodes, weights });
    }
    this.rowCount += batch.length;
    if (!this.keepsRows) return;
    if (groupCodes) this.groupCodes.append(groupCodes);
    if (weights) this.weights.append(weights);
    if (id) this.ids.push(this.readIds(batch, id, isIdStated));
    if (subject) this.subjects.push(this.readIds(batch, subject, true));
  }

  finish(): Scan {
    const { weight, id, subject } = this.plan.schema;
    const rows = {
      groupCodes: this.groups && this.groupCodes.finish(),
      weights: weight && this.weights.finish(),
      ids: id && ([] as string[]).concat(...this.ids),
      subjects: subject && ([] as string[]).concat(...this.subjects),
    };
    return {
      rowCount: this.rowCount,
      groups: this.groups?.data,
      numberFormat: this.countReader.evidence,
      foundPaths: this.foundPaths,
      states: this.models.map((model) => model.getState()),
      rows: this.keepsRows ? rows : undefined,
    };
  }

  private getCells(batch: Batch, ref: ColumnRef): ArrayLike<unknown> {
    const cells = getCells(batch, ref);
    const isUnseenPath = ref.path.length > 0 && !this.foundPaths.has(ref.name);
    if (isUnseenPath && (cells as unknown[]).some((cell) => cell !== undefined)) this.foundPaths.add(ref.name);
    return cells;
  }

  private encodeGroups(batch: Batch, groups: LabelColumn): Uint32Array {
    const { byColumns } = this;
    const columns = this.plan.schema.by.map((ref, i) => byColumns[i].encode(this.getCells(batch, ref), batch));
    const codesByKey = new Map<number | string, number>();
    const codes = new Uint32Array(batch.length);
    for (let row = 0; row < codes.length; row++) {
      const key = columns.length === 1 ? columns[0][row] : columns.map((column) => column[row]).join();
      let code = codesByKey.get(key);
      if (code === undefined) {
        const values = columns.map((column, i) => byColumns[i].data.values[column[row]]);
        code = groups.add(JSON.stringify(values), () => batch.locate(row));
        codesByKey.set(key, code);
      }
      codes[row] = code;
    }
    return codes;
  }

  private readWeights(batch: Batch, ref: ColumnRef): Float64Array {
    const { countReader, plan } = this;
    const cells = this.getCells(batch, ref);
    // A row that `dropMissing` skips may lack its weight too.
    const trueCells = this.options.dropMissing ? getCells(batch, plan.schema.models[0].truth) : undefined;
    const weights = new Float64Array(batch.length);
    let row = 0;
    const locate = (): ReturnType<Batch['locate']> => batch.locate(row);
    for (; row < weights.length; row++) {
      const isDropped = trueCells && isMissingCell(trueCells[row]) && isMissingCell(cells[row]);
      weights[row] = countReader.read(isDropped ? 1 : cells[row], locate) / plan.weightDivisors[countReader.ambiguity];
    }
    return weights;
  }

  private readIds(batch: Batch, ref: ColumnRef, isRequired: boolean): string[] {
    const cells = this.getCells(batch, ref);
    const ids = new Array<string>(cells.length);
    for (let row = 0; row < ids.length; row++) {
      ids[row] = normalizeId(cells[row]);
      if (ids[row] === '' && isRequired) {
        throw createInputError(`${describeColumn(ref)} is empty; give each row a value`, batch.locate(row));
      }
    }
    return detachIds(ids);
  }
}

/** One pass over a table, on this thread. */
export async function scanTable(table: Table, task: Task, plan: ScanPlan, options: TaskOptions): Promise<Scan> {
  const scanner = new TableScanner(table, task, plan, options);
  const columnNames = scanner.listColumns();
  for await (const batch of table.readBatches(columnNames)) {
    if (batch.length === 0) continue;
    scanner.add(batch);
    for (const name of columnNames.difference(scanner.listColumns())) columnNames.delete(name);
  }
  return scanner.finish();
}

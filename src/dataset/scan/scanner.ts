import { detachString } from '../../core/detach-string.js';
import { ConfmatError, createInputError } from '../../core/diagnostics.js';
import { formatMessage } from '../../core/message.js';
import { isMissingCell, normalizeCell } from '../../io/cell.js';
import type { Batch, Table } from '../../io/table.js';
import { getLabelKey } from '../../labels/raw-label.js';
import { Tally } from '../../labels/tally.js';
import { type ColumnRef, describeColumn, getCells } from '../schema/column-ref.js';
import { listModelColumns, type ModelSchema } from '../schema/schema.js';
import { CountReader } from './count-reader.js';
import { GrowableArray } from './growable-array.js';
import { type CellValue, LabelColumn } from './label-column.js';
import { getSlice, type ModelScan, packTallies, type Scan, type ScanPlan } from './scan.js';
import { findTopIndex } from './score-cell.js';
import { roundThreshold, type ScoreBlock, ScoreReader } from './score-reader.js';

/** What one thread has seen over all its parts of a table. */
export interface ScanProgress {
  rowCount: number;
  trueValueCount: number;
}

/** A confidence column that nothing asked for is read up to this many rows, so that large files stream. */
export const MAX_OPTIONAL_PRED_SCORES = 100_000;
/** Many groups of many classes would not fit as dense tables. */
const MAX_DENSE_GROUP_SIZE = 64;

type Codes = GrowableArray<Uint32Array<ArrayBuffer>>;

export function createTally(plan: ScanPlan): Tally {
  return new Tally(plan.schema.by ? MAX_DENSE_GROUP_SIZE : undefined);
}

export function normalizeId(cell: unknown): string {
  return getLabelKey(detachString(normalizeCell(String(cell))));
}

/** Accumulates one model's predictions and scores. */
class ModelScanner {
  readonly predictions?: LabelColumn;
  readonly tallies = new Map<number, Tally>();
  readonly predictedCodes: Codes = new GrowableArray(Uint32Array);
  scores?: ScoreReader;
  predScores?: ScoreReader;
  private scoreProblem: ModelScan['scoreProblem'];

  constructor(
    private readonly schema: ModelSchema,
    private readonly plan: ScanPlan,
    expectedRows: number | undefined,
  ) {
    const { pred, scores, predScore } = schema;
    if (pred || plan.countsScores)
      this.predictions = new LabelColumn(pred ? describeColumn(pred) : 'the score', 'pred', plan);
    this.scores = scores && new ScoreReader(scores, plan.keepsScores, expectedRows);
    this.predScores = predScore && new ScoreReader({ refs: [predScore], origin: 'inferred' }, true);
  }

  get keepsRows(): boolean {
    return (this.plan.keepsScores && this.scores !== undefined) || this.predScores !== undefined;
  }

  listColumns(): ColumnRef[] {
    const { name, pred, scores, predScore } = this.schema;
    return listModelColumns({ name, pred, scores: this.scores && scores, predScore: this.predScores && predScore });
  }

  /** Stops reading optional columns that can no longer be of use. */
  dropUnusableScores({ rowCount, trueValueCount }: ScanProgress): void {
    const { plan, schema } = this;
    if (!plan.requiresPredScore && rowCount > MAX_OPTIONAL_PRED_SCORES) this.predScores = undefined;
    const isSingleScore = this.scores?.data.width === 1 && !this.scores.data.keys;
    if (isSingleScore && schema.pred && !plan.requiresScores && trueValueCount > plan.maxBinaryValues)
      this.scores = undefined;
  }

  /** The predicted codes of a batch, if predictions are counted. */
  read(batch: Batch): Uint32Array | undefined {
    const { pred } = this.schema;
    const block = this.readScores('scores', batch, this.plan.requiresScores || !pred);
    this.readScores('predScores', batch, this.plan.requiresPredScore);
    if (pred) return this.predictions?.encode(getCells(batch, pred), batch);
    return block && this.predictions && this.predictFromScores(block, batch, this.predictions);
  }

  finish(keepsRows: boolean): ModelScan {
    return {
      predictions: this.predictions?.data,
      ...packTallies(this.tallies),
      predictedCodes: keepsRows && this.predictions ? this.predictedCodes.finish() : undefined,
      scores: this.scores?.finish(),
      predScores: this.predScores?.finish(),
      scoreProblem: this.scoreProblem,
    };
  }

  private readScores(reader: 'scores' | 'predScores', batch: Batch, isRequired: boolean): ScoreBlock | undefined {
    try {
      return this[reader]?.read(batch);
    } catch (error) {
      if (isRequired || !(error instanceof ConfmatError)) throw error;
      this[reader] = undefined;
      if (reader === 'scores' && this.schema.scores?.origin !== 'pred') {
        this.scoreProblem = { text: formatMessage(error.text), location: error.location };
      }
      return undefined;
    }
  }

  private predictFromScores({ width, values }: ScoreBlock, batch: Batch, predictions: LabelColumn): Uint32Array {
    const { keys, floatBits } = (this.scores as ScoreReader).data;
    const threshold = this.plan.threshold === undefined ? undefined : roundThreshold(this.plan.threshold, floatBits);
    const codes = new Uint32Array(batch.length);
    // At index + 1; the first is for a row without scores.
    const codesByIndex: number[] = [];
    for (let row = 0; row < codes.length; row++) {
      let index = findTopIndex(values, row * width, width, keys);
      if (threshold !== undefined && index >= 0) index = Number(values[row * width] >= threshold);
      const value: CellValue = index < 0 ? null : (keys?.[index] ?? index);
      codesByIndex[index + 1] ??= predictions.add(value, () => batch.locate(row));
      codes[row] = codesByIndex[index + 1];
    }
    return codes;
  }
}

/** Accumulates batches. Memory is constant unless the plan keeps rows. */
class Scanner {
  private rowCount = 0;
  private readonly truth: LabelColumn;
  private readonly groups?: LabelColumn;
  private readonly countReader: CountReader;
  private readonly models: ModelScanner[];
  private readonly trueCodes: Codes = new GrowableArray(Uint32Array);
  private readonly slices: Codes = new GrowableArray(Uint32Array);
  private readonly weights = new GrowableArray<Float64Array<ArrayBuffer>>(Float64Array);
  private readonly ids: string[] = [];

  constructor(
    private readonly table: Table,
    private readonly plan: ScanPlan,
    private readonly progress: ScanProgress,
  ) {
    const { schema } = plan;
    this.truth = new LabelColumn(describeColumn(schema.true), 'true', plan);
    this.groups = schema.by && new LabelColumn(describeColumn(schema.by), 'by', plan);
    this.countReader = new CountReader(schema.weight ? describeColumn(schema.weight) : '', table.pointMayGroup);
    this.models = schema.models.map((model) => new ModelScanner(model, plan, table.rowCount));
  }

  private get keepsRows(): boolean {
    return this.plan.keepsSamples || this.models.some(({ keepsRows }) => keepsRows);
  }

  /** The columns that are still of use. */
  updateColumns(): Set<string> {
    const { schema } = this.plan;
    const { progress } = this;
    progress.trueValueCount = Math.max(progress.trueValueCount, this.truth.data.values.length);
    const rowCount = Math.max(progress.rowCount, this.table.rowCount ?? 0);
    for (const model of this.models) model.dropUnusableScores({ ...progress, rowCount });
    const refs = [
      schema.true,
      schema.weight,
      schema.by,
      schema.id,
      ...this.models.flatMap((model) => model.listColumns()),
    ];
    return new Set(refs.flatMap((ref) => ref?.column ?? []));
  }

  add(batch: Batch): void {
    const { schema } = this.plan;
    const trueCodes = this.truth.encode(getCells(batch, schema.true), batch);
    const predictedCodes = this.models.map((model) => model.read(batch));
    const groupCodes = schema.by && this.groups?.encode(getCells(batch, schema.by), batch);
    const slices = groupCodes?.map((code) => getSlice(code, 0)) ?? (schema.weight && new Uint32Array(batch.length));
    const weights = schema.weight && this.readWeights(batch, schema.weight, slices as Uint32Array, trueCodes);
    for (const [i, model] of this.models.entries()) {
      const codes = predictedCodes[i];
      if (codes) this.countPairs(model, trueCodes, codes, slices, weights);
      if (codes && this.keepsRows) model.predictedCodes.append(codes);
    }
    this.rowCount += batch.length;
    this.progress.rowCount += batch.length;
    if (!this.keepsRows) return;
    this.trueCodes.append(trueCodes);
    if (slices) this.slices.append(slices);
    if (weights) this.weights.append(weights);
    if (schema.id) this.readIds(batch, schema.id);
  }

  finish(): Scan {
    const { keepsRows } = this;
    const { schema } = this.plan;
    const rows = {
      trueCodes: this.trueCodes.finish(),
      slices: schema.by || schema.weight ? this.slices.finish() : undefined,
      weights: schema.weight && this.weights.finish(),
      ids: schema.id && this.ids,
    };
    return {
      rowCount: this.rowCount,
      truth: this.truth.data,
      groups: this.groups?.data,
      numberFormat: this.countReader.evidence,
      models: this.models.map((model) => model.finish(keepsRows)),
      rows: keepsRows ? rows : undefined,
    };
  }

  private readWeights(batch: Batch, ref: ColumnRef, slices: Uint32Array, trueCodes: Uint32Array): Float64Array {
    const cells = getCells(batch, ref);
    const weights = new Float64Array(batch.length);
    let row = 0;
    const locate = (): ReturnType<Batch['locate']> => batch.locate(row);
    for (; row < weights.length; row++) {
      const isDropped = this.plan.dropMissing && this.truth.data.values[trueCodes[row]] === null;
      weights[row] = this.countReader.read(isDropped && isMissingCell(cells[row]) ? 1 : cells[row], locate);
      slices[row] += this.countReader.ambiguity;
    }
    return weights;
  }

  private readIds(batch: Batch, ref: ColumnRef): void {
    const cells = getCells(batch, ref);
    for (let row = 0; row < cells.length; row++) {
      if (isMissingCell(cells[row]))
        throw createInputError(`${describeColumn(ref)} is empty; give each row an id`, batch.locate(row));
      this.ids.push(normalizeId(cells[row]));
    }
  }

  private countPairs(
    model: ModelScanner,
    rows: Uint32Array,
    columns: Uint32Array,
    slices?: Uint32Array,
    weights?: Float64Array,
  ): void {
    const getTally = (slice: number): Tally =>
      model.tallies.get(slice) ?? (model.tallies.set(slice, createTally(this.plan)).get(slice) as Tally);
    if (!slices) {
      const codeCount = Math.max(this.truth.data.values.length, model.predictions?.data.values.length ?? 0);
      getTally(0).add(codeCount, rows, columns);
      return;
    }
    for (let i = 0; i < rows.length; i++) getTally(slices[i]).addCell(rows[i], columns[i], weights ? weights[i] : 1);
  }
}

/** One pass over a table, on this thread. */
export async function scanTable(
  table: Table,
  plan: ScanPlan,
  progress: ScanProgress = { rowCount: 0, trueValueCount: 0 },
): Promise<Scan> {
  const scanner = new Scanner(table, plan, progress);
  const columnNames = scanner.updateColumns();
  for await (const batch of table.readBatches(columnNames)) {
    if (batch.length === 0) continue;
    scanner.add(batch);
    for (const name of columnNames.difference(scanner.updateColumns())) columnNames.delete(name);
  }
  return scanner.finish();
}

import { ConfmatError, type SourceLocation } from '../../core/diagnostics.js';
import { GrowableArray } from '../../core/growable-array.js';
import { formatMessage } from '../../core/message.js';
import { type GroupCounts, GroupTally } from '../group-counts.js';
import { type CellValue, LabelColumn, type LabelData } from '../label-column.js';
import { type ColumnRef, describeColumn, listModelColumns } from '../model-columns.js';
import { findTopIndex } from '../score-cell.js';
import { roundThreshold, type ScoreBlock, type ScoreData, ScoreReader } from '../score-reader.js';
import type { EncodedBatch, ModelPlan, ModelScanner } from '../task.js';

/** One model's rows, as plain data. */
export interface SingleLabelState {
  rowCount: number;
  truth: LabelData;
  /** Of the predicted column, or of what the scores predict. */
  predictions?: LabelData;
  counts: GroupCounts;
  /** Of each row, if rows were kept. */
  trueCodes?: Uint32Array;
  predictedCodes?: Uint32Array;
  scores?: ScoreData;
  predScores?: ScoreData;
  /** Why optional scores were left out, if that deserves a warning. */
  scoreProblem?: { text: string; location: SourceLocation };
}

/** Each of two classes may have a few raw forms, such as `1` and `1.0`. */
const MAX_BINARY_VALUES = 6;

/** Whether invalid scores are an error. Otherwise they are left out, with a warning. */
export function requiresScores({ columns, options, request }: ModelPlan): boolean {
  const isStated = columns.scores?.origin === 'stated';
  return request.scores === 'required' || options.threshold !== undefined || isStated || !columns.pred;
}

/** Counts pairs of labels. Memory is constant unless samples or scores are kept. */
export class SingleLabelScanner implements ModelScanner<SingleLabelState> {
  private rowCount = 0;
  private readonly truth: LabelColumn;
  private readonly predictions?: LabelColumn;
  private readonly tally = new GroupTally();
  private readonly trueCodes = new GrowableArray<Uint32Array<ArrayBuffer>>(Uint32Array);
  private readonly predictedCodes = new GrowableArray<Uint32Array<ArrayBuffer>>(Uint32Array);
  private readonly keepsScores: boolean;
  private scores?: ScoreReader;
  private predScores?: ScoreReader;
  private scoreProblem: SingleLabelState['scoreProblem'];

  constructor(
    private readonly plan: ModelPlan,
    expectedRowCount: number | undefined,
  ) {
    const { columns, options, request } = plan;
    const { pred, scores, predScore } = columns;
    const { threshold } = options;
    const hasScoreRows = scores && (scores.refs.length > 1 || scores.refs[0].isNested === true);
    const isCountedLater = typeof threshold === 'string' || (threshold !== undefined && hasScoreRows);
    // The positive class of a lone score may follow from its heading.
    const needsHeading =
      threshold !== undefined && (scores?.origin === 'pred' || /[_ .:]/.test(scores?.refs[0].name ?? ''));
    this.keepsScores = request.scores !== undefined || isCountedLater || needsHeading;
    this.truth = new LabelColumn(describeColumn(columns.truth), 'true', options);
    if (pred || (scores && request.matrix && !isCountedLater)) {
      this.predictions = new LabelColumn(pred ? describeColumn(pred) : 'the score', 'pred', options);
    }
    this.scores = scores && new ScoreReader(scores, this.keepsScores, expectedRowCount);
    this.predScores = predScore && new ScoreReader({ refs: [predScore], origin: 'inferred' }, true);
  }

  get keepsRows(): boolean {
    return this.plan.request.samples === true || Boolean((this.keepsScores && this.scores) || this.predScores);
  }

  listColumns(): ColumnRef[] {
    const { columns } = this.plan;
    return listModelColumns({
      ...columns,
      scores: this.scores && columns.scores,
      predScore: this.predScores && columns.predScore,
    });
  }

  update(batch: EncodedBatch): void {
    const { columns, request } = this.plan;
    const { truth, predictions } = this;
    const trueCodes = truth.encode(batch.getCells(columns.truth), batch);
    const block = this.readScores('scores', batch, requiresScores(this.plan));
    this.readScores('predScores', batch, Boolean(request.predScore || columns.isPredScoreStated));
    this.rowCount += batch.length;
    this.dropUnusableScores();
    if (this.keepsRows) this.trueCodes.append(trueCodes);
    if (!predictions) return;
    const predictedCodes = columns.pred
      ? predictions.encode(batch.getCells(columns.pred), batch)
      : this.predictFromScores(block as ScoreBlock, batch, predictions);
    this.tally.add(
      Math.max(truth.data.values.length, predictions.data.values.length),
      trueCodes,
      predictedCodes,
      batch,
    );
    if (this.keepsRows) this.predictedCodes.append(predictedCodes);
  }

  getState(): SingleLabelState {
    const { keepsRows, predictions } = this;
    return {
      rowCount: this.rowCount,
      truth: this.truth.data,
      predictions: predictions?.data,
      counts: this.tally.finish(),
      trueCodes: keepsRows ? this.trueCodes.finish() : undefined,
      predictedCodes: keepsRows && predictions ? this.predictedCodes.finish() : undefined,
      scores: this.scores?.finish(),
      predScores: this.predScores?.finish(),
      scoreProblem: this.scoreProblem,
    };
  }

  /** One optional score a row is never used with more than two classes, so it need not be read. */
  private dropUnusableScores(): void {
    const { labelMap, ignore = [] } = this.plan.options;
    const isSingleScore = this.scores?.data.width === 1 && !this.scores.data.keys;
    const isMulticlass = !labelMap && this.truth.data.values.length > MAX_BINARY_VALUES + [ignore].flat().length;
    if (isSingleScore && isMulticlass && !requiresScores(this.plan)) this.scores = undefined;
  }

  private readScores(
    reader: 'scores' | 'predScores',
    batch: EncodedBatch,
    isRequired: boolean,
  ): ScoreBlock | undefined {
    try {
      return this[reader]?.read(batch);
    } catch (error) {
      if (isRequired || !(error instanceof ConfmatError)) throw error;
      this[reader] = undefined;
      if (reader === 'scores' && this.plan.columns.scores?.origin !== 'pred') {
        this.scoreProblem = { text: formatMessage(error.text), location: error.location };
      }
      return undefined;
    }
  }

  private predictFromScores({ width, values }: ScoreBlock, batch: EncodedBatch, predictions: LabelColumn): Uint32Array {
    const { keys, floatBits } = (this.scores as ScoreReader).data;
    const stated = this.plan.options.threshold;
    const threshold = typeof stated === 'number' ? roundThreshold(stated, floatBits) : undefined;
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

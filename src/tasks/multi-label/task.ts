import { createInputError, createOptionError, emitWarning } from '../../core/diagnostics.js';
import { formatInteger } from '../../core/format-value.js';
import { GrowableArray } from '../../core/growable-array.js';
import { LITERAL_START } from '../../core/literal.js';
import { msg } from '../../core/message.js';
import type { Label } from '../../labels/label.js';
import type { MultilabelRun } from '../../metrics/run.js';
import { type GroupCounts, GroupTally, selectCounts } from '../group-counts.js';
import type { ColumnRef } from '../model-columns.js';
import { decodeCodes, filterRows, selectRows } from '../row-selection.js';
import { roundThreshold, type ScoreData, ScoreReader } from '../score-reader.js';
import type { EncodedBatch, ModelPlan, ModelScanner, RowGroup, RunBuilder, RunContext, Task } from '../task.js';
import { LabelSetColumn } from './label-set-column.js';
import { resolveLabelSets } from './resolve-label-sets.js';

interface MultilabelState {
  truth: LabelSetColumn;
  predictions: LabelSetColumn | undefined;
  scores: ScoreData | undefined;
  /** Of each row, if rows were kept; else `counts` has the distinct pairs. */
  trueCodes: Uint32Array | undefined;
  predictedCodes: Uint32Array;
  counts: GroupCounts;
}

/** Scores may be delimited as labels are, as in `0.1|0.9`. */
function splitScores(cell: unknown): unknown {
  return typeof cell === 'string' && !LITERAL_START.test(cell) ? cell.split(/[|;,]/) : cell;
}

function createScanner(
  { columns, options, request }: ModelPlan,
  expectedRowCount: number | undefined,
): ModelScanner<MultilabelState> {
  if (typeof options.threshold === 'string')
    throw createOptionError(msg`{threshold} must be a number for {multilabel} data, such as 0.5`);
  const allowsMissing = options.dropMissing === true;
  const truth = new LabelSetColumn(columns.truth, allowsMissing);
  const predictions = columns.pred && new LabelSetColumn(columns.pred, allowsMissing);
  const scores = columns.scores && new ScoreReader(columns.scores, true, expectedRowCount);
  const trueCodes = new GrowableArray<Uint32Array<ArrayBuffer>>(Uint32Array);
  const predictedCodes = new GrowableArray<Uint32Array<ArrayBuffer>>(Uint32Array);
  const tally = new GroupTally();
  const keepsRows = request.samples === true || scores !== undefined;
  return {
    keepsRows,
    update(batch: EncodedBatch) {
      const trueBatch = truth.encode(batch);
      const predictedBatch = predictions?.encode(batch) ?? new Uint32Array(batch.length);
      const getSplitCells = (ref: ColumnRef): unknown[] => Array.from(batch.getCells(ref), splitScores);
      scores?.read(columns.scores?.refs.length === 1 ? { ...batch, getCells: getSplitCells } : batch);
      if (keepsRows) {
        trueCodes.append(trueBatch);
        predictedCodes.append(predictedBatch);
        return;
      }
      // Few pairs of sets occur, so even one group takes the sparse table.
      for (let row = 0; row < batch.length; row++) {
        tally.addCell(batch.groupCodes?.[row] ?? 0, trueBatch[row], predictedBatch[row], batch.weights?.[row] ?? 1);
      }
    },
    getState: () => ({
      truth,
      predictions,
      scores: scores?.finish(),
      trueCodes: keepsRows ? trueCodes.finish() : undefined,
      predictedCodes: predictedCodes.finish(),
      counts: tally.finish(),
    }),
  };
}

function createRunBuilder(state: MultilabelState, context: RunContext): RunBuilder {
  const { file, options, weights } = context;
  const { truth, predictions, trueCodes, predictedCodes } = state;
  const threshold = options.threshold as number | undefined;
  const { labels, trueSets, predictedSets, invalidCounts, scores } = resolveLabelSets(state, context);
  const isMissing = (trueCode: number, predictedCode: number): boolean =>
    options.dropMissing === true &&
    (truth.cells[trueCode].isMissing || predictions?.cells[predictedCode].isMissing === true);

  const buildFromPairs = ({ codes }: RowGroup): MultilabelRun => {
    const run = {
      labels,
      yTrue: [] as Label[][],
      yPred: [] as Label[][],
      ...(invalidCounts && { invalidCounts: [] as number[] }),
      sampleWeight: [] as number[],
      omitted: { ignored: 0, missing: 0 },
    };
    selectCounts(state.counts, codes).forEach((trueCode, predictedCode, count) => {
      if (isMissing(trueCode, predictedCode)) run.omitted.missing += count;
      else {
        run.yTrue.push(trueSets[trueCode]);
        run.yPred.push((predictedSets as Label[][])[predictedCode]);
        run.invalidCounts?.push((invalidCounts as number[])[predictedCode]);
        run.sampleWeight.push(count);
      }
    });
    return run;
  };
  const buildFromRows = (group: RowGroup, codes: Uint32Array): MultilabelRun => {
    const omitted = { ignored: 0, missing: 0 };
    const rows = filterRows(group.rows, codes.length, (row) => {
      const isDropped = isMissing(codes[row], predictedCodes[row]);
      if (isDropped) omitted.missing += weights?.[row] ?? 1;
      return !isDropped;
    });
    const yTrue = decodeCodes(selectRows(codes, rows), trueSets);
    const yScore = scores && new Map(scores.entries().map(([label, column]) => [label, selectRows(column, rows)]));
    const columns = [...(yScore?.values() ?? [])];
    const missingLocation = state.scores?.missingLocation;
    if (missingLocation && columns.some((column) => column.some(Number.isNaN))) {
      throw createInputError('a score is missing; give each row a finite score for every label', missingLocation);
    }
    let yPred = predictedSets && decodeCodes(selectRows(predictedCodes, rows), predictedSets);
    if (threshold !== undefined) {
      const rounded = roundThreshold(threshold, state.scores?.floatBits);
      // `filter` over-allocates, and `slice` trims.
      yPred = yTrue.map((_, row) => labels.filter((_, k) => columns[k][row] >= rounded).slice());
    }
    const run = { labels, yTrue, yPred, yScore, threshold, omitted, ...group.selectKeys(rows) };
    if (!invalidCounts || threshold !== undefined) return run;
    return { ...run, invalidCounts: decodeCodes(selectRows(predictedCodes, rows), invalidCounts) };
  };
  return (group) => {
    const run = trueCodes ? buildFromRows(group, trueCodes) : buildFromPairs(group);
    const missingCount = run.omitted?.missing;
    if (missingCount && !group.codes) {
      emitWarning(
        options,
        `skipped ${formatInteger(missingCount)} ${missingCount === 1 ? 'row' : 'rows'} with an empty cell; write [] for an empty set`,
        { file },
      );
    }
    return run.yTrue.length > 0 ? run : undefined;
  };
}

/** A row is a sample with a set of true labels, and a set of predicted labels or a score for each label. */
export const MULTI_LABEL_TASK: Task<MultilabelState> = {
  unsupportedOptions: ['iou', 'scheme', 'positive', 'predScore', 'rowAxis', 'thresholdFrom'],
  createScanner,
  finish: createRunBuilder,
};

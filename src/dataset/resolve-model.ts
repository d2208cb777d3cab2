import { ConfmatError, createInputError, emitWarning, withErrorContext } from '../core/diagnostics.js';
import { msg } from '../core/message.js';
import { throwUnknownValue } from '../core/options.js';
import { isClass, MISSING, type PairCounts, type PredictedClass, type TrueClass } from '../labels/class-rules.js';
import { compareLabels, type Label } from '../labels/label.js';
import { createLabelParser, matchLabels } from '../labels/raw-label.js';
import { Tally } from '../labels/tally.js';
import { selectThreshold } from '../metrics/curves/best-threshold.js';
import {
  type BinaryScores,
  findConventionalLabels,
  resolveBinaryLabels,
  type ScoredSamples,
} from '../metrics/curves/binary-problem.js';
import { checkCompoundLabels, checkListCells, warnOfLookalikes } from './label-validation.js';
import type { ReadOptions, ReadRequest } from './read-options.js';
import { isSpelling, type PredictedSpelling, resolvePredictedSpellings, type TrueSpelling } from './resolve-classes.js';
import { resolveScoreOrder } from './resolve-score-order.js';
import { type ResolvedScores, resolveScores } from './resolve-scores.js';
import { resolveDivisors } from './scan/count-reader.js';
import type { CellValue, LabelData } from './scan/label-column.js';
import {
  forEachTriple,
  getSliceAmbiguity,
  type ModelScan,
  packTallies,
  type Scan,
  type ScannedRows,
  type SliceCounts,
} from './scan/scan.js';
import { roundThreshold, type ScoreArray } from './scan/score-reader.js';
import { describeColumn } from './schema/column-ref.js';
import type { ModelSchema } from './schema/schema.js';
import { decodeCodes, partitionRows, type RowSelection, selectRows } from './select-rows.js';

export interface ModelContext {
  file: string;
  scan: Scan;
  model: ModelScan;
  schema: ModelSchema;
  trueSpellings: readonly TrueSpelling[];
  options: ReadOptions;
  request: ReadRequest;
  requiresScores: boolean;
  isWeighted: boolean;
}

type ClassScores = { byClass: Map<Label, ScoreArray> } | { single: ScoreArray; positive: Label | undefined };

/** A model's scan with every code given its class. */
export interface ResolvedModel {
  trueClasses: TrueClass[];
  predictedClasses: PredictedClass[];
  counts: SliceCounts;
  fractional: boolean;
  /** By ambiguity of the weights. */
  divisors: number[];
  predictedCodes?: Uint32Array;
  weights?: Float64Array;
  scores?: ClassScores;
  threshold?: number;
  labels?: Label[];
}

/** The counts of some slices; by default of all. */
export function getCounts(
  model: Pick<ResolvedModel, 'counts' | 'fractional' | 'divisors'>,
  slices: readonly number[] = [...model.counts.keys()],
): PairCounts {
  const { counts, divisors } = model;
  const getDivisor = (slice: number): number => divisors[getSliceAmbiguity(slice)];
  const hasFraction = (slice: number): boolean =>
    getDivisor(slice) > 1 &&
    (counts.get(slice) as Float64Array).some((value, i) => i % 3 === 2 && value % getDivisor(slice) !== 0);
  return {
    fractional: model.fractional || slices.some(hasFraction),
    forEach(visit) {
      for (const slice of slices) {
        const divisor = getDivisor(slice);
        forEachTriple(counts.get(slice) as Float64Array, (row, column, count) => visit(row, column, count / divisor));
      }
    },
  };
}

/** The scores of some rows, as the curve functions take them. */
export function selectScores(
  { scan, model, schema }: ModelContext,
  resolved: ResolvedModel,
  scores: ClassScores,
  selection: RowSelection,
): ScoredSamples {
  const selectColumn = (column: ScoreArray): ScoreArray => {
    const selected = selectRows(column, selection);
    const location = model.scores?.missingLocation;
    if (!location || !selected.some(Number.isNaN)) return selected;
    const title = describeColumn(schema.scores?.refs[0] ?? schema);
    throw createInputError(`${title} lacks a score; give each row a finite score for every class`, location);
  };
  const yTrue = decodeCodes(
    selectRows((scan.rows as ScannedRows).trueCodes, selection),
    resolved.trueClasses,
  ) as Label[];
  const sampleWeight = resolved.weights && selectRows(resolved.weights, selection);
  if ('single' in scores)
    return { yTrue, yScore: selectColumn(scores.single), positive: scores.positive, sampleWeight };
  return {
    yTrue,
    yScore: new Map(scores.byClass.entries().map(([label, column]) => [label, selectColumn(column)])),
    sampleWeight,
  };
}

/** Scores that were only found are left out if they cannot be used. */
function tryResolveScores(context: ModelContext): ResolvedScores | undefined {
  const { file, scan, model, schema, trueSpellings, options } = context;
  const warnOfUnused = (text: ConfmatError['text'] | string, location: ConfmatError['location']): void =>
    emitWarning(options, msg`the scores are not used: ${text}`, location);
  const isMulticlass = new Set(trueSpellings.filter(isSpelling)).size > 2;
  if (model.scoreProblem && !isMulticlass) warnOfUnused(model.scoreProblem.text, model.scoreProblem.location);
  if (!schema.scores || !model.scores?.columns.length) return undefined;
  const isSingle = model.scores.width === 1;
  if (!context.requiresScores && isSingle && isMulticlass) return undefined;
  try {
    const hasPredictedColumn = schema.pred !== undefined && schema.scores.origin !== 'pred';
    return resolveScores({ file, scan, model, columns: schema.scores, trueSpellings, hasPredictedColumn }, options);
  } catch (error) {
    if (context.requiresScores || !(error instanceof ConfmatError)) throw error;
    // A column of predictions has its own errors.
    if (schema.scores.origin !== 'pred' && schema.pred) warnOfUnused(error.text, error.location);
    return undefined;
  }
}

/** The class of each index, where predictions are the top entries of rows of scores. */
function resolveIndexClasses(context: ModelContext, counts: PairCounts): string[] | undefined {
  const { file, scan, model, schema, trueSpellings, options } = context;
  const { values, widths } = model.predictions as LabelData;
  if (!values.some((value) => typeof value === 'number')) return undefined;
  const width = schema.pred ? [...widths][0] : (model.scores?.width as number);
  if (width === 1) {
    throw createInputError(
      msg`there is one {score} a row and no predicted label; set {threshold}, such as to 0.5, or name a column in {pred}`,
      { file },
    );
  }
  const forEachTrueCount: PairCounts['forEach'] = (visit) =>
    counts.forEach((row, column, count) => {
      const index = values[column];
      if (typeof index === 'number') visit(row, index, count);
    });
  const names = schema.pred ? undefined : schema.scores?.classes;
  return resolveScoreOrder({ file, width, truth: scan.truth, trueSpellings, names, forEachTrueCount }, options);
}

/** Counts the predictions of a threshold that was not known during the scan. Code 0 is negative and 1 positive. */
function countThresholdedRows(
  { scan, model }: ModelContext,
  scores: ScoreArray,
  threshold: number,
): Pick<ResolvedModel, 'counts' | 'fractional' | 'predictedCodes'> {
  const { trueCodes, slices, weights } = scan.rows as ScannedRows;
  const rounded = roundThreshold(threshold, model.scores?.floatBits);
  const predictedCodes = Uint32Array.from(scores, (score) => (Number.isNaN(score) ? 2 : Number(score >= rounded)));
  const tallies = new Map<number, Tally>();
  for (let row = 0; row < trueCodes.length; row++) {
    const slice = slices?.[row] ?? 0;
    if (!tallies.has(slice)) tallies.set(slice, new Tally(2));
    tallies.get(slice)?.addCell(trueCodes[row], predictedCodes[row], weights?.[row] ?? 1);
  }
  return { ...packTallies(tallies), predictedCodes };
}

/** Reduces the true classes to two, and predicts by the threshold. */
function applyThreshold(context: ModelContext, base: ResolvedModel, positive: Label | undefined): ResolvedModel {
  const { file, scan, model, options } = context;
  const classes = [...new Set(base.trueClasses.filter(isClass))].sort(compareLabels);
  const sides = withErrorContext({ file }, () => resolveBinaryLabels(classes, positive));
  const trueClasses = base.trueClasses.map((label) =>
    isClass(label) ? sides[Number(label === (positive ?? sides[1]))] : label,
  );
  const perClass = base.scores && 'byClass' in base.scores ? base.scores.byClass : undefined;
  const single = base.scores && 'single' in base.scores ? base.scores.single : perClass?.get(sides[1]);
  if ((model.scores?.width ?? 1) > 1 && !single) {
    throw createInputError(
      msg`{threshold} needs one score a row; name one column in {score}, or its class in {positive}`,
      { file },
    );
  }
  let resolved: ResolvedModel = { ...base, trueClasses, scores: single && { single, positive: sides[1] } };
  let values: readonly CellValue[] = model.predictions?.values ?? [0, 1, null];
  let { threshold } = options;
  if (!model.predictions && single) {
    if (typeof threshold === 'string') {
      const { trueCodes } = scan.rows as ScannedRows;
      const [selection] = partitionRows(scan.rowCount, 1, (row) => (isClass(trueClasses[trueCodes[row]]) ? 0 : -1));
      const samples = selectScores(context, resolved, { single, positive: sides[1] }, selection) as BinaryScores;
      threshold = withErrorContext({ file }, () => selectThreshold(samples, options.threshold as 'youden'));
    }
    resolved = { ...resolved, ...countThresholdedRows(context, single, threshold as number) };
    values = [0, 1, null];
  }
  let lacksScores = false;
  getCounts(resolved).forEach((row, column) => {
    lacksScores ||= values[column] === null && isClass(trueClasses[row]);
  });
  if (lacksScores && !options.countInvalid && !options.dropMissing) {
    throw createInputError(
      msg`a score is missing; count such rows as wrong with {countInvalid}, or skip them with {dropMissing}`,
      model.scores?.missingLocation,
    );
  }
  const unscored = options.countInvalid ? null : MISSING;
  const predictedClasses = values.map((value): PredictedClass => (typeof value === 'number' ? sides[value] : unscored));
  return { ...resolved, predictedClasses, threshold: threshold as number };
}

function resolvePredictions(context: ModelContext, counts: PairCounts): PredictedSpelling[] {
  const { scan, model, schema, trueSpellings, options } = context;
  const { predictions } = model;
  if (predictions && options.threshold === undefined && (context.request.matrix || !schema.scores)) {
    checkListCells(predictions, 'pred', options.scoreLabels !== undefined);
    const indexClasses = resolveIndexClasses(context, counts);
    const { isWeighted } = context;
    return resolvePredictedSpellings(
      { truth: scan.truth, trueSpellings, predictions, counts, indexClasses, isWeighted },
      options,
    );
  }
  const spellings = trueSpellings.filter(isSpelling);
  if (options.multilabel === undefined && !options.labels) checkCompoundLabels([{ data: scan.truth, spellings }]);
  return predictions?.values.map(() => null) ?? [];
}

/** Decides what every code of a scan means, now that all values are known. */
export function resolveModel(context: ModelContext): ResolvedModel {
  const { file, scan, model, trueSpellings, options, request } = context;
  const divisors = resolveDivisors(scan.numberFormat, 'a weight');
  const { counts, fractional, predictedCodes } = model;
  const predictedSpellings = resolvePredictions(context, getCounts({ counts, fractional, divisors }));
  const scores = tryResolveScores(context);
  const spellings = [...trueSpellings, ...predictedSpellings].filter(isSpelling);
  const parseLabel = createLabelParser(spellings);
  const classes = [...new Set(spellings.map(parseLabel))].sort(compareLabels);
  const toClass = <Other>(value: string | Other): Label | Other => (isSpelling(value) ? parseLabel(value) : value);
  const resolveLabels = (values: ArrayLike<Label>): Label[] =>
    (request.resolveNames ?? matchLabels)(Array.from(values), classes);
  if (classes.length === 0)
    throw createInputError(msg`{ignore} and {dropMissing} leave no rows; check their values`, { file });
  warnOfLookalikes(file, classes, options);

  const scoredClass =
    scores && 'single' in scores && scores.positive !== undefined ? parseLabel(scores.positive) : undefined;
  const positive = options.positive === undefined ? scoredClass : resolveLabels([options.positive])[0];
  const { weights, slices } = scan.rows ?? {};
  const resolved: ResolvedModel = {
    trueClasses: trueSpellings.map(toClass),
    predictedClasses: predictedSpellings.map(toClass),
    counts,
    fractional,
    divisors,
    predictedCodes,
    weights: weights?.map((weight, row) => weight / divisors[getSliceAmbiguity(slices?.[row] ?? 0)]),
  };
  if (scores && 'byClass' in scores) {
    const labels = withErrorContext({ file }, () => matchLabels([...scores.byClass.keys()], classes));
    const columns = [...scores.byClass.values()];
    const entries = labels.map((label, k): [Label, ScoreArray] => [label, columns[k]]);
    // The order in which keys first occur depends on the order of the rows.
    const byClass = new Map(model.scores?.keys ? entries.sort(([a], [b]) => compareLabels(a, b)) : entries);
    const single =
      positive === undefined
        ? undefined
        : (byClass.get(positive) ?? throwUnknownValue(msg`{positive}`, positive, labels));
    resolved.scores = single ? { single, positive } : { byClass };
  } else if (scores && (context.requiresScores || positive !== undefined || findConventionalLabels(classes))) {
    resolved.scores = { single: scores.single, positive };
  } else if (scores)
    emitWarning(options, msg`the scores are not used; name the class that they stand for in {positive}`, { file });

  if (options.threshold === undefined) return { ...resolved, labels: options.labels && resolveLabels(options.labels) };
  const thresholded = applyThreshold(context, resolved, positive);
  const sides = [...new Set([...thresholded.trueClasses, ...thresholded.predictedClasses].filter(isClass))];
  return {
    ...thresholded,
    labels: options.labels && (request.resolveNames ?? matchLabels)(Array.from(options.labels), sides),
  };
}

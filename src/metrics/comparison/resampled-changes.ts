import type { Steps } from '../../core/steps.js';
import { createIndexMap, type Label } from '../../labels/label.js';
import { computeNewcombeInterval, getCriticalValue, type Interval } from '../../stats/intervals.js';
import { computeMcNemarPValue } from '../../stats/p-values.js';
import { computeCorrelation, computeStandardDeviation } from '../../stats/replicates.js';
import { sumValues } from '../../stats/sum.js';
import {
  type BootstrapRun,
  computeBootstrapInterval,
  computeClosedFormInterval,
  type Distribution,
  getSmallSampleFactor,
  resampleRuns,
} from '../estimators/bootstrap.js';
import { concatenateTables } from '../estimators/cell-table.js';
import { type Estimator, getStatisticKey, type Statistic } from '../estimators/estimator.js';
import { createLabelEstimator } from '../estimators/label-estimator.js';
import { type PermutationDesign, permuteRuns } from '../estimators/permutation.js';
import {
  createPairUnits,
  createSubjectUnits,
  MIN_UNIT_COUNT,
  type SubjectSamples,
  type Units,
} from '../estimators/units.js';
import type { CellList } from '../matrix/agreement.js';
import { getMetricRange } from '../registry.js';
import type { Evaluation, LabelPart } from '../report/evaluation.js';
import { createLabelUnits, createTaskUnits, getUnitIndices } from '../report/run-units.js';
import type { Run } from '../run.js';
import type { ComparisonTests } from './comparison-types.js';

/** Two runs, with what is needed to test their differences. */
export interface ComparisonDesign {
  base: Evaluation;
  next: Evaluation;
  /** The classes of both. */
  labels: readonly Label[];
  /** Absent if the runs are independent. */
  nextIndices: Uint32Array | undefined;
  confidence: number;
  seed: number;
}

/** The uncertainty of the change in one statistic. Any number may be NaN. */
export interface ChangeEstimate {
  interval: Interval;
  standardError: number;
  pValue: number;
  adjustedPValue?: number | undefined;
}

/** By `getStatisticKey`. */
export type ChangeEstimates = Map<string, ChangeEstimate>;

export const NO_INTERVAL: Omit<ChangeEstimate, 'pValue'> = {
  interval: [Number.NaN, Number.NaN],
  standardError: Number.NaN,
};

function indexStatistics({ statistics, classes }: Estimator): Map<string, Statistic> {
  return new Map(statistics.map((statistic) => [getStatisticKey(statistic, classes), statistic]));
}

function computeChangeInterval(
  statistics: readonly Statistic[],
  distributions: readonly Distribution[],
  unitGroups: readonly Units[],
  confidence: number,
): Omit<ChangeEstimate, 'pValue'> {
  const subjectCounts = unitGroups.flatMap(({ subjectCount }) => subjectCount ?? []);
  const subjectCount = subjectCounts.length > 0 ? Math.min(...subjectCounts) : undefined;
  if (subjectCount !== undefined && subjectCount < MIN_UNIT_COUNT) return NO_INTERVAL;
  const [base, next] = distributions;
  const replicates = next.replicates.slice();
  for (let draw = 0; draw < replicates.length; draw++) replicates[draw] -= base.replicates[draw];
  const [baseValue, nextValue] = statistics.map((statistic) => statistic.evaluate());
  if (!statistics.every(({ closedForm }) => closedForm)) {
    if (unitGroups.some(({ counts }) => sumValues(counts) < MIN_UNIT_COUNT)) return NO_INTERVAL;
    const [minimum, maximum] = getMetricRange(statistics[0].metric);
    const options = { confidence, subjectCount, range: [minimum - maximum, maximum - minimum] as Interval };
    return computeBootstrapInterval(nextValue - baseValue, { replicates, center: next.center - base.center }, options);
  }
  const z = getCriticalValue(confidence) * getSmallSampleFactor(confidence, subjectCount);
  const [baseInterval, nextInterval] = statistics.map((statistic, i) =>
    computeClosedFormInterval(statistic, z, distributions[i].designEffect),
  );
  // As Newcombe's continuity correction does, this keeps the correlation of few samples from reaching 1.
  const trialCount = (statistics[0].closedForm?.listProportions()[0][1] ?? 0) / base.designEffect;
  const shrinkage = unitGroups.length === 1 ? Math.max(0, 1 - 2 / trialCount) : 0;
  const interval = computeNewcombeInterval(
    { value: baseValue, interval: baseInterval },
    { value: nextValue, interval: nextInterval },
    shrinkage * computeCorrelation(base.replicates, next.replicates),
  );
  return { interval, standardError: computeStandardDeviation(replicates) };
}

/** Bootstraps the intervals, and permutes for the p-values, of the requested statistics that both runs have. */
function* estimateChanges(
  { base, confidence, seed }: ComparisonDesign,
  parts: readonly Omit<BootstrapRun, 'statistics'>[],
  permutation: Omit<PermutationDesign, 'baseCellCount'>,
): Steps<ChangeEstimates> {
  const indices = [...parts.map(({ estimator }) => estimator), permutation.pooled].map(indexStatistics);
  const keys = [...indices[0]]
    .filter(([key, { metric }]) => base.isRequested(metric) && indices.every((index) => index.has(key)))
    .map(([key]) => key);
  const estimates: ChangeEstimates = new Map();
  if (keys.length === 0) return estimates;
  const statistics = indices.map((index) => keys.map((key) => index.get(key) as Statistic));
  const runs = parts.map((part, i) => ({ ...part, statistics: statistics[i] }));
  const { unitGroups } = permutation;
  const baseCellCount = parts[0].estimator.counts.length;
  const pValues = yield* permuteRuns({ ...permutation, baseCellCount }, statistics[2], seed);
  const distributions = yield* resampleRuns(runs, unitGroups, seed);
  for (const [i, key] of keys.entries()) {
    if (i % 100 === 0) yield { completed: i, total: keys.length, name: '' };
    const pair = [statistics[0][i], statistics[1][i]];
    const uncertainty = computeChangeInterval(pair, [distributions[0][i], distributions[1][i]], unitGroups, confidence);
    estimates.set(key, { ...uncertainty, ...pValues[i] });
  }
  return estimates;
}

function createPairedUnits(
  { base, next }: ComparisonDesign,
  parts: readonly LabelPart[],
  nextIndices: Uint32Array,
): Units {
  const [baseCells, nextCells] = parts.map((part) => part.getSampleCells());
  const [baseCellCount, nextCellCount] = parts.map(({ table }) => table.counts.length);
  const { subjects, sampleWeight: weights } = base.samples ?? {};
  const alignCells = (): Uint32Array => nextIndices.map((index) => nextCells[index]);
  if (!subjects) return createPairUnits(baseCells, alignCells(), baseCellCount, weights);
  const basePart = {
    subjectIndices: getUnitIndices(subjects, subjects.indices),
    cells: baseCells,
    cellOffset: 0,
    weights,
  };
  const createUnits = (nextPart: Partial<SubjectSamples>): Units =>
    createSubjectUnits(
      [basePart, { ...basePart, cellOffset: baseCellCount, ...nextPart }],
      (subjects.clusters ?? subjects).ids.length,
      baseCellCount + nextCellCount,
    );
  if (!(base.run as Run).unit) return createUnits({ cells: alignCells() });
  const baseSubjects = createIndexMap([...nextIndices]);
  const subjectIndices = Int32Array.from(
    next.samples?.subjects?.indices ?? [],
    (index) => baseSubjects.get(index) ?? -1,
  );
  return createUnits({
    subjectIndices: getUnitIndices(subjects, subjectIndices),
    cells: nextCells,
    weights: next.samples?.sampleWeight,
  });
}

function testMcNemar({ counts, cells }: Units, { rows, columns }: CellList): NonNullable<ComparisonTests['mcnemar']> {
  let broken = 0;
  let fixed = 0;
  for (const [unit, count] of counts.entries()) {
    const [wasCorrect, isCorrect] = [cells[2 * unit], cells[2 * unit + 1]].map((cell) => rows[cell] === columns[cell]);
    if (wasCorrect && !isCorrect) broken += count;
    if (isCorrect && !wasCorrect) fixed += count;
  }
  return { pValue: computeMcNemarPValue(broken, fixed), broken, fixed };
}

export function* estimateLabelChanges(design: ComparisonDesign, tests: ComparisonTests): Steps<ChangeEstimates> {
  const { base, next, labels, nextIndices } = design;
  if (!base.labelPart || !next.labelPart) return new Map();
  const parts = [base.labelPart, next.labelPart];
  const table = concatenateTables(base.labelPart.table, next.labelPart.table, labels);
  for (const part of nextIndices ? parts : []) {
    yield { completed: 0, total: 1, name: '' };
    part.getSampleCells();
  }
  yield { completed: 0, total: 1, name: '' };
  const unitGroups = nextIndices
    ? [createPairedUnits(design, parts, nextIndices)]
    : [createLabelUnits(base, parts[0]), createLabelUnits(next, parts[1], parts[0].table.counts.length)];
  const areSamples = unitGroups.every(({ subjectCount }) => subjectCount === undefined);
  // Most label sets are too rare to be strata, and the background row holds errors only.
  const cellStrata = areSamples && !table.sets && table.background === undefined ? table.rows : undefined;
  const pooled = createLabelEstimator(table, base.outcomeOptions);
  const estimates = yield* estimateChanges(design, parts, { pooled, unitGroups, cellStrata });
  if (!nextIndices || !areSamples) return estimates;
  // McNemar's test is the exact form of the permutation test of accuracy.
  tests.mcnemar = testMcNemar(unitGroups[0], table);
  const accuracyForm = pooled.statistics.find(({ metric }) => metric === 'accuracy')?.closedForm;
  for (const [key, { closedForm, metric }] of indexStatistics(pooled)) {
    const estimate = estimates.get(key);
    const isAccuracy = metric === 'subsetAccuracy' || (closedForm && closedForm === accuracyForm);
    if (estimate && isAccuracy) estimate.pValue = tests.mcnemar.pValue;
  }
  return estimates;
}

export function* estimateTaskChanges(design: ComparisonDesign): Steps<ChangeEstimates> {
  const { base, next, nextIndices } = design;
  if (!base.taskEstimator || !next.taskEstimator) return new Map();
  const pooled = (base.run as Run).taskMetrics?.createEstimator((next.run as Run).taskMetrics) as Estimator;
  const offset = base.taskEstimator.counts.length;
  const unitGroups = nextIndices
    ? [createTaskUnits(base, (subject) => [subject, offset + nextIndices[subject]])]
    : [createTaskUnits(base, (subject) => [subject]), createTaskUnits(next, (subject) => [offset + subject])];
  const parts = [{ estimator: base.taskEstimator }, { estimator: next.taskEstimator }];
  return yield* estimateChanges(design, parts, { pooled, unitGroups });
}

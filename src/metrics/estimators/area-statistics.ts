import type { Steps } from '../../core/steps.js';
import { createIndexMap, type Label } from '../../labels/label.js';
import { sumValues } from '../../stats/sum.js';
import { type BinarizedScores, type BinaryProblem, findPositiveProblem } from '../curves/binary-problem.js';
import { accumulateBins, type BinWeights } from '../curves/rank-bins.js';
import { startPooledCount, type ThreadOptions } from '../curves/shared-count.js';
import {
  computeAveragePrecision,
  computeRocArea,
  computeThresholdCounts,
  type ThresholdCounts,
} from '../curves/threshold-counts.js';
import { sumBy } from '../matrix/outcomes.js';
import {
  AREA_METRICS,
  type AreaInfluences,
  type AreaMetric,
  computeAreaInfluences,
  createAreaInfluences,
  isSortingFaster,
} from './area-influence.js';
import { countUnits, type RowDesign, type ScoreStatistic } from './linearization.js';

type Areas = Record<AreaMetric | 'positives', number>;
type ClassAverage = 'macro' | 'weighted';

function* accumulateCount(count: Steps<BinWeights>): Steps<Omit<ThresholdCounts, 'thresholds'>> {
  const { positive, negative } = yield* count;
  return accumulateBins(positive.reverse(), negative.reverse());
}

function* computeAreas(problems: readonly BinaryProblem[], count = startPooledCount(problems)): Steps<Areas> {
  yield { completed: 0, total: 1, name: '' };
  const counts = isSortingFaster(problems) ? computeThresholdCounts(problems) : yield* accumulateCount(count);
  return {
    auc: computeRocArea(counts),
    averagePrecision: computeAveragePrecision(counts),
    positives: counts.positives,
  };
}

function addScaled(sums: Float64Array, values: Float64Array, factor: number): void {
  for (let row = 0, { length } = sums; row < length; row++) sums[row] += factor * values[row];
}

/** Holds one class's influences at a time, and adds each class to those of the averages when it is first computed. */
class ClassInfluences {
  private latest: { index: number; influences: AreaInfluences } | undefined;
  private sums: Record<ClassAverage, AreaInfluences> | undefined;
  private readonly pendingIndices: Set<number>;

  constructor(
    private readonly problems: readonly BinaryProblem[],
    private readonly areas: readonly Areas[],
    private readonly weightedAreas: Areas,
  ) {
    this.pendingIndices = new Set([...problems.keys()].filter((i) => problems.length > 1 && areas[i].positives > 0));
  }

  private getSums(): Record<ClassAverage, AreaInfluences> {
    const { length } = this.problems[0].scores;
    this.sums ??= { macro: createAreaInfluences(length), weighted: createAreaInfluences(length) };
    return this.sums;
  }

  *computeClass(index: number): Steps<AreaInfluences> {
    if (this.latest?.index === index) return this.latest.influences;
    const { problems, areas, weightedAreas } = this;
    const influences = yield* computeAreaInfluences([problems[index]]);
    this.latest = { index, influences };
    if (!this.pendingIndices.delete(index)) return influences;
    const { macro, weighted } = this.getSums();
    for (const metric of AREA_METRICS) {
      addScaled(macro[metric], influences[metric], 1 / problems.length);
      addScaled(weighted[metric], influences[metric], areas[index].positives / weightedAreas.positives);
      // A positive also raises its class's weight in the average.
      const weightEffect = (areas[index][metric] - weightedAreas[metric]) / weightedAreas.positives;
      for (const row of problems[index].positiveRows) weighted[metric][row] += weightEffect;
    }
    return influences;
  }

  *computeAverage(average: ClassAverage): Steps<AreaInfluences> {
    for (const index of this.pendingIndices) yield* this.computeClass(index);
    return this.getSums()[average];
  }
}

/** The units among the positives, and for AUC among the negatives if those are fewer. */
function countClassUnits(problem: BinaryProblem, metric: AreaMetric, design: RowDesign): number {
  const positiveCount = countUnits(design, problem.positiveRows);
  if (metric !== 'auc') return positiveCount;
  if (!design.subjects) return Math.min(positiveCount, sumValues(design.weights) - positiveCount);
  const weights = design.weights.slice();
  for (const row of problem.positiveRows) weights[row] = 0;
  return Math.min(positiveCount, countUnits({ ...design, weights }));
}

/** AUC and average precision. The overall ones are the positive class's, or where none is evident the macro average. */
export function* listAreaStatistics(
  scores: BinarizedScores,
  labels: readonly Label[],
  design: RowDesign,
  options: ThreadOptions,
): Steps<ScoreStatistic[]> {
  const { problems, kind } = scores;
  const pooledCount = startPooledCount(problems, options);
  const areas: Areas[] = [];
  for (const problem of problems) areas.push(yield* computeAreas([problem]));
  const averageAreas = (getWeight: (classAreas: Areas) => number): Areas => {
    const included = areas.filter((classAreas) => getWeight(classAreas) > 0);
    const [auc, averagePrecision] = AREA_METRICS.map(
      (metric) =>
        sumBy(included, (classAreas) => getWeight(classAreas) * classAreas[metric]) / sumBy(included, getWeight),
    );
    return { auc, averagePrecision, positives: sumBy(areas, ({ positives }) => positives) };
  };
  const weightedAreas = averageAreas(({ positives }) => positives);
  const influences = new ClassInfluences(problems, areas, weightedAreas);
  const defineAreas = (
    scope: ScoreStatistic['scope'],
    values: Areas,
    computeInfluences: () => Steps<AreaInfluences>,
    problem?: BinaryProblem,
  ): ScoreStatistic[] =>
    AREA_METRICS.map((metric) => ({
      scope,
      metric,
      value: values[metric],
      *computeInfluence() {
        return (yield* computeInfluences())[metric];
      },
      countUnits: () =>
        problem ? countClassUnits(problem, metric, design) : Math.min(values.positives, countUnits(design)),
    }));
  const indexByLabel = createIndexMap(labels.map(String));
  const byClass = problems.map((problem, i) =>
    defineAreas(indexByLabel.get(String(problem.label)) ?? -1, areas[i], () => influences.computeClass(i), problem),
  );
  const macro = defineAreas(
    'macro',
    averageAreas(() => 1),
    () => influences.computeAverage('macro'),
  );
  const positiveIndex = problems.indexOf(findPositiveProblem(scores) as BinaryProblem);
  const overall = (byClass[positiveIndex] ?? macro).map(
    (statistic): ScoreStatistic => ({ ...statistic, scope: 'overall' }),
  );
  if (kind === 'binary') return overall;
  let pooledInfluences: AreaInfluences | undefined;
  const micro = defineAreas('micro', yield* computeAreas(problems, pooledCount), function* () {
    pooledInfluences ??= yield* computeAreaInfluences(problems);
    return pooledInfluences;
  });
  // Classes come first, so that their influences are computed once.
  return [
    ...byClass.flat().filter(({ scope }) => scope !== -1),
    ...macro,
    ...micro,
    ...defineAreas('weighted', weightedAreas, () => influences.computeAverage('weighted')),
    ...overall,
  ];
}

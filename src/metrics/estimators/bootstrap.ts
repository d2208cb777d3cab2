import type { Steps } from '../../core/steps.js';
import { computeDesignEffect } from '../../stats/design-effect.js';
import { convertToStudentQuantile } from '../../stats/distributions.js';
import { getCriticalValue, type Interval, type Proportion, spanValues } from '../../stats/intervals.js';
import { summarizeReplicates } from '../../stats/replicates.js';
import { Resampler } from '../../stats/resample.js';
import type { ClosedForm, Estimator, Statistic } from './estimator.js';
import { createPseudoSampler, type PseudoSamples } from './pseudo-samples.js';
import { addUnitWeights, getDrawCost, getResampleCount, getYieldPeriod, type Units } from './units.js';

export const MAX_BOOTSTRAP_COUNT = 1000;

/** One run's part in a bootstrap. */
export interface BootstrapRun {
  estimator: Estimator;
  statistics: readonly Statistic[];
  pseudoSamples?: PseudoSamples | undefined;
}

/** The bootstrap distribution of one statistic. */
export interface Distribution {
  replicates: Float64Array;
  /** The statistic of the mean resample. The replicates' mean differs from it by the estimator's bias. */
  center: number;
  /** The factor on the variance that a closed form assumes. */
  designEffect: number;
}

/** Measures the design effect of a closed form's proportions from their variation between resamples. */
class DesignEffectMeter {
  private readonly observed: Proportion[];
  private readonly residualSquares: number[];
  private readonly trialSquares: number[];

  constructor(private readonly closedForm: ClosedForm) {
    this.observed = closedForm.listProportions();
    this.residualSquares = this.observed.map(() => 0);
    this.trialSquares = this.observed.map(() => 0);
  }

  addResample(): void {
    for (const [i, [successes, trials]] of this.closedForm.listProportions().entries()) {
      const [observedSuccesses, observedTrials] = this.observed[i];
      this.residualSquares[i] += (successes - (observedSuccesses / observedTrials) * trials) ** 2;
      this.trialSquares[i] += (trials - observedTrials) ** 2;
    }
  }

  getDesignEffect(resampleCount: number, subjectCount: number): number {
    const designEffects = this.observed.map(([successes, trials], i) =>
      computeDesignEffect({
        successes,
        trials,
        residualSquares: this.residualSquares[i] / resampleCount,
        trialSquares: this.trialSquares[i] / resampleCount + (trials * trials) / subjectCount,
      }),
    );
    return Math.max(...designEffects);
  }
}

/** A function of its own: V8 would compile a nested loop alone, and deoptimize at its end in every draw. */
function recordDraw(statistics: readonly Statistic[], replicates: readonly Float64Array[], draw: number): void {
  for (let i = 0; i < statistics.length; i++) replicates[i][draw] = statistics[i].evaluate();
}

/**
 * The distribution of each statistic of each run. The estimators have their original weights again afterwards.
 * @param unitGroups One for a single run or for paired runs; one for each of two independent runs.
 */
export function* resampleRuns(
  runs: readonly BootstrapRun[],
  unitGroups: readonly Units[],
  seed: number,
): Steps<Distribution[][]> {
  // The requested statistics must not affect the count, or adding a gate would change another.
  const cost = runs.reduce((sum, { estimator }) => sum + estimator.cost, getDrawCost(unitGroups));
  const resampleCount = getResampleCount(cost, MAX_BOOTSTRAP_COUNT);
  const yieldPeriod = getYieldPeriod(cost);
  const resampler = new Resampler(seed);
  const samplers = unitGroups.map(({ counts }) => resampler.createMultinomialSampler(counts));
  const allWeights = new Float64Array(runs.reduce((sum, { estimator }) => sum + estimator.counts.length, 0));
  const states = runs.map(({ estimator, statistics, pseudoSamples }, i) => {
    const cellOffset = i === 0 ? 0 : runs[0].estimator.counts.length;
    const units = unitGroups[i] ?? unitGroups[0];
    const { subjectCount } = units;
    return {
      estimator,
      statistics,
      subjectCount,
      weights: allWeights.subarray(cellOffset, cellOffset + estimator.counts.length),
      pseudoSampler: pseudoSamples && createPseudoSampler(pseudoSamples, units, cellOffset),
      replicates: statistics.map(() => new Float64Array(resampleCount)),
      meters: subjectCount ? statistics.map(({ closedForm }) => closedForm && new DesignEffectMeter(closedForm)) : [],
    };
  });
  for (let draw = 0; draw < resampleCount; draw++) {
    if (draw % yieldPeriod === 0) yield { completed: draw, total: resampleCount, name: '' };
    allWeights.fill(0);
    for (let i = 0; i < unitGroups.length; i++) addUnitWeights(unitGroups[i], samplers[i](), allWeights);
    for (const { estimator, statistics, weights, pseudoSampler, replicates, meters } of states) {
      pseudoSampler?.addRandom(weights, resampler);
      estimator.setWeights(weights);
      recordDraw(statistics, replicates, draw);
      for (const meter of meters) meter?.addResample();
    }
  }
  return states.map(({ estimator, statistics, subjectCount = 0, weights, pseudoSampler, replicates, meters }) => {
    weights.set(estimator.counts);
    pseudoSampler?.addMean(weights);
    estimator.setWeights(weights);
    const distributions = statistics.map((statistic, i) => ({
      replicates: replicates[i],
      center: statistic.evaluate(),
      designEffect: meters[i]?.getDesignEffect(resampleCount, subjectCount) ?? 1,
    }));
    estimator.setWeights(estimator.counts);
    return distributions;
  });
}

/** The factor on a standard error that was estimated from few subjects: Student's t in place of z, and n / (n − 1). */
export function getSmallSampleFactor(confidence: number, subjectCount: number | undefined): number {
  if (subjectCount === undefined) return 1;
  const z = getCriticalValue(confidence);
  return (convertToStudentQuantile(z, subjectCount - 1) / z) * Math.sqrt(subjectCount / (subjectCount - 1));
}

/**
 * The percentile interval, centred on the estimate and extended against its bias. A mean over many small classes is
 * biased by up to as much as its replicates are, and by less if the class sizes were fixed by design.
 */
export function computeBootstrapInterval(
  estimate: number,
  { replicates, center }: Omit<Distribution, 'designEffect'>,
  options: { confidence: number; subjectCount: number | undefined; range: Interval },
): { interval: Interval; standardError: number } {
  const { confidence, subjectCount, range } = options;
  const { mean, interval, standardError } = summarizeReplicates(replicates, confidence);
  if (!(standardError > 0)) return { interval: [Number.NaN, Number.NaN], standardError };
  const factor = getSmallSampleFactor(confidence, subjectCount);
  const bias = mean - center;
  const bounds = interval.map((bound) => center + factor * (bound - mean));
  return { interval: spanValues([estimate, ...bounds, ...bounds.map((bound) => bound - bias)], range), standardError };
}

/** The closed form of a statistic, for samples that are worth 1 / `designEffect` independent ones each. */
export function computeClosedFormInterval(statistic: Statistic, z: number, designEffect: number): Interval {
  const estimate = statistic.evaluate();
  if (!statistic.closedForm || Number.isNaN(estimate)) return [Number.NaN, Number.NaN];
  return statistic.closedForm.computeInterval(z * Math.sqrt(designEffect));
}

import type { Steps } from '../../core/steps.js';
import { adjustByMaximum, type PermutationResult, testPermutations } from '../../stats/p-values.js';
import { Resampler } from '../../stats/resample.js';
import type { Estimator, Statistic } from './estimator.js';
import { addUnitWeights, getDrawCost, getResampleCount, getYieldPeriod, type Units } from './units.js';

const MAX_PERMUTATION_COUNT = 2000;

export interface PermutationDesign {
  /** Its cells are those of the base run followed by those of the new run. */
  pooled: Estimator;
  baseCellCount: number;
  /** One for paired runs; one for each of two independent runs. */
  unitGroups: readonly Units[];
  /** For independent samples: the true class of each cell. Samples are exchanged only within one class. */
  cellStrata?: readonly number[] | undefined;
}

export interface PValues {
  pValue: number;
  /** For a class: corrected over the classes. */
  adjustedPValue?: number;
}

/** Writes the cell weights that one permutation assigns to the base run. */
type Permuter = (baseWeights: Float64Array) => void;

/** Swaps the two predictions of each unit with probability 1/2. */
function createPairPermuter(units: Units, baseCellCount: number, totals: Float64Array, resampler: Resampler): Permuter {
  const swapCounts = new Float64Array(units.counts.length);
  return (baseWeights) => {
    for (let unit = 0, { length } = swapCounts; unit < length; unit++)
      swapCounts[unit] = resampler.drawBinomial(units.counts[unit], 0.5);
    addUnitWeights(units, swapCounts, baseWeights.fill(0));
    for (let cell = 0; cell < baseCellCount; cell++) baseWeights[cell] = totals[cell] - baseWeights[cell];
  };
}

/** Assigns the units of both runs at random, and keeps the size of each run in each stratum. */
function createSplitPermuter({ unitGroups, cellStrata }: PermutationDesign, resampler: Resampler): Permuter {
  const groups = unitGroups.map((units) => ({
    units,
    strata: Uint32Array.from(units.counts, (_, unit) => cellStrata?.[units.cells[unit]] ?? 0),
    drawnCounts: new Float64Array(units.counts.length),
  }));
  const stratumCount = 1 + (cellStrata?.reduce((a, b) => Math.max(a, b), 0) ?? 0);
  const [baseSizes, nextSizes] = groups.map(({ units, strata }) => {
    const sizes = new Float64Array(stratumCount);
    for (const [unit, stratum] of strata.entries()) sizes[stratum] += units.counts[unit];
    return sizes;
  });
  const totalSizes = baseSizes.map((size, stratum) => size + nextSizes[stratum]);
  const remainingDraws = new Float64Array(stratumCount);
  const remainingUnits = new Float64Array(stratumCount);
  return (baseWeights) => {
    baseWeights.fill(0);
    remainingDraws.set(baseSizes);
    remainingUnits.set(totalSizes);
    for (const { units, strata, drawnCounts } of groups) {
      for (let unit = 0, { length } = strata; unit < length; unit++) {
        const stratum = strata[unit];
        const count = units.counts[unit];
        drawnCounts[unit] = resampler.drawHypergeometric(count, remainingUnits[stratum], remainingDraws[stratum]);
        remainingDraws[stratum] -= drawnCounts[unit];
        remainingUnits[stratum] -= count;
      }
      addUnitWeights(units, drawnCounts, baseWeights);
    }
  };
}

function addValues(
  statistics: readonly Statistic[],
  changes: readonly Float64Array[],
  draw: number,
  sign: number,
): void {
  for (let i = 0; i < statistics.length; i++) changes[i][draw] += sign * statistics[i].evaluate();
}

/** The two-sided permutation test of the change in each of `statistics`, which are of the pooled estimator. */
export function* permuteRuns(
  design: PermutationDesign,
  statistics: readonly Statistic[],
  seed: number,
): Steps<PValues[]> {
  const { pooled, baseCellCount, unitGroups } = design;
  const cost = 2 * pooled.cost + getDrawCost(unitGroups);
  const permutationCount = getResampleCount(cost, MAX_PERMUTATION_COUNT);
  const yieldPeriod = getYieldPeriod(cost);
  const totals = new Float64Array(pooled.counts.length);
  for (const units of unitGroups) addUnitWeights(units, units.counts, totals);
  const resampler = new Resampler(seed);
  const permute =
    unitGroups.length === 1
      ? createPairPermuter(unitGroups[0], baseCellCount, totals, resampler)
      : createSplitPermuter(design, resampler);
  // Entry 0 is the observed assignment.
  const changes = statistics.map(() => new Float64Array(permutationCount + 1));
  const weights = totals.slice().fill(0, baseCellCount);
  for (let draw = 0; draw <= permutationCount; draw++) {
    if (draw % yieldPeriod === 0) yield { completed: draw, total: permutationCount, name: '' };
    if (draw > 0) permute(weights);
    pooled.setWeights(weights);
    addValues(statistics, changes, draw, -1);
    for (let cell = 0, { length } = weights; cell < length; cell++) weights[cell] = totals[cell] - weights[cell];
    pooled.setWeights(weights);
    addValues(statistics, changes, draw, 1);
  }
  const permuted = changes.map((values) => values.subarray(1));
  const results: (PermutationResult & PValues)[] = [];
  for (const [i, values] of changes.entries()) {
    if (i % 100 === 0) yield { completed: i, total: changes.length, name: '' };
    results.push(testPermutations(values[0], permuted[i]));
  }
  const classIndices = [...statistics.keys()].filter((i) => typeof statistics[i].scope === 'number');
  for (const family of Map.groupBy(classIndices, (i) => statistics[i].metric).values()) {
    yield { completed: 1, total: 1, name: '' };
    const adjusted = adjustByMaximum(
      family.map((i) => results[i]),
      family.map((i) => permuted[i]),
    );
    for (const [member, i] of family.entries()) results[i].adjustedPValue = adjusted[member];
  }
  return results;
}

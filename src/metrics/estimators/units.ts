import { groupByKey } from '../../stats/group-keys.js';
import { sumValues } from '../../stats/sum.js';

/**
 * The independent units that resampling draws: samples or subjects. Identical units are stored once with a count, in an
 * order that does not depend on that of the rows. Each holds weights on the cells of one estimator, or of two
 * estimators whose cells are numbered consecutively.
 */
export interface Units {
  counts: Float64Array;
  /** Unit i has the entries from `offsets[i]` up to `offsets[i + 1]`. */
  offsets: Uint32Array;
  cells: Uint32Array;
  weights: Float64Array;
  /** Set if the units are subjects. */
  subjectCount?: number;
}

/** The samples of one run. */
export interface SubjectSamples {
  /** For each sample: its subject, or -1 to leave it out. */
  subjectIndices: ArrayLike<number>;
  cells: Uint32Array;
  cellOffset: number;
  weights: ArrayLike<number> | undefined;
}

/** Units of equally many cells each, all of weight 1. */
function createUniformUnits(counts: Float64Array, cells: Uint32Array): Units {
  const stride = cells.length / counts.length;
  return {
    counts,
    offsets: new Uint32Array(counts.length + 1).map((_, unit) => unit * stride),
    cells,
    weights: new Float64Array(cells.length).fill(1),
  };
}

/** Each sample is a unit. */
export function createCellUnits(counts: Float64Array, cellOffset = 0): Units {
  return createUniformUnits(
    counts,
    new Uint32Array(counts.length).map((_, cell) => cell + cellOffset),
  );
}

/** Each sample is a unit, with a cell in either run. `nextCells` is in the order of the base run's samples. */
export function createPairUnits(
  baseCells: Uint32Array,
  nextCells: Uint32Array,
  baseCellCount: number,
  weights: ArrayLike<number> | undefined,
): Units {
  const sampleKeys = new Float64Array(baseCells.length).map(
    (_, row) => nextCells[row] * baseCellCount + baseCells[row],
  );
  const { keys, counts } = groupByKey(sampleKeys, weights);
  const cells = new Uint32Array(2 * keys.length);
  for (const [unit, key] of keys.entries()) {
    cells[2 * unit] = key % baseCellCount;
    cells[2 * unit + 1] = baseCellCount + Math.floor(key / baseCellCount);
  }
  return createUniformUnits(counts, cells);
}

/** The cells and weights of all samples, ordered by subject, and the end of each subject's range. */
function sortBySubject(
  parts: readonly SubjectSamples[],
  subjectCount: number,
): [Uint32Array, Float64Array, Uint32Array] {
  const positions = new Uint32Array(subjectCount + 1);
  for (const { subjectIndices } of parts)
    for (let sample = 0; sample < subjectIndices.length; sample++)
      if (subjectIndices[sample] >= 0) positions[subjectIndices[sample] + 1]++;
  for (let subject = 0; subject < subjectCount; subject++) positions[subject + 1] += positions[subject];
  const sortedCells = new Uint32Array(positions[subjectCount]);
  const sortedWeights = new Float64Array(sortedCells.length);
  for (const { subjectIndices, cells, cellOffset, weights } of parts) {
    for (let sample = 0; sample < subjectIndices.length; sample++) {
      if (subjectIndices[sample] < 0) continue;
      const position = positions[subjectIndices[sample]]++;
      sortedCells[position] = cells[sample] + cellOffset;
      sortedWeights[position] = weights?.[sample] ?? 1;
    }
  }
  return [sortedCells, sortedWeights, positions.subarray(0, subjectCount)];
}

/** Each subject that has a sample is a unit. */
export function createSubjectUnits(parts: readonly SubjectSamples[], subjectCount: number, cellCount: number): Units {
  const [sortedCells, sortedWeights, ends] = sortBySubject(parts, subjectCount);
  const sums = new Float64Array(cellCount);
  const profiles = new Map<string, { cells: number[]; weights: number[]; count: number }>();
  let position = 0;
  for (const end of ends) {
    const cells: number[] = [];
    for (; position < end; position++) {
      if (sortedWeights[position] > 0 && sums[sortedCells[position]] === 0) cells.push(sortedCells[position]);
      sums[sortedCells[position]] += sortedWeights[position];
    }
    if (cells.length === 0) continue;
    const weights = cells.sort((a, b) => a - b).map((cell) => sums[cell]);
    for (const cell of cells) sums[cell] = 0;
    profiles.getOrInsert(`${cells}:${weights}`, { cells, weights, count: 0 }).count++;
  }
  const units = [...profiles.keys()].sort().flatMap((key) => profiles.get(key) ?? []);
  const offsets = new Uint32Array(units.length + 1);
  for (const [unit, { cells }] of units.entries()) offsets[unit + 1] = offsets[unit] + cells.length;
  const counts = Float64Array.from(units, ({ count }) => count);
  return {
    counts,
    offsets,
    cells: Uint32Array.from(units.flatMap(({ cells }) => cells)),
    weights: Float64Array.from(units.flatMap(({ weights }) => weights)),
    subjectCount: sumValues(counts),
  };
}

/** Adds the cells of each unit to `cellWeights`, as often as `unitCounts` says. */
export function addUnitWeights(units: Units, unitCounts: Float64Array, cellWeights: Float64Array): void {
  const { offsets, cells, weights } = units;
  for (let unit = 0, { length } = unitCounts; unit < length; unit++) {
    const count = unitCounts[unit];
    for (let entry = offsets[unit], end = offsets[unit + 1]; entry < end; entry++)
      cellWeights[cells[entry]] += count * weights[entry];
  }
}

/** The approximate number of operations in drawing the units once. */
export function getDrawCost(unitGroups: readonly Units[]): number {
  return unitGroups.reduce((cost, { counts, cells }) => cost + 10 * counts.length + cells.length, 0);
}

/** Below this many samples or subjects, resampling and large-sample intervals are unreliable. */
export const MIN_UNIT_COUNT = 10;
const MIN_RESAMPLE_COUNT = 100;
/** The operations of all resamples together, which take about a second. */
const COST_BUDGET = 2e8;

/** Large inputs get fewer resamples. Their replicates are close to normal, so the variance suffices. */
export function getResampleCount(cost: number, maximum: number): number {
  return Math.max(MIN_RESAMPLE_COUNT, Math.min(maximum, Math.floor(COST_BUDGET / cost)));
}

/** How many resamples of this cost take a few milliseconds. */
export function getYieldPeriod(cost: number): number {
  return Math.ceil(200_000 / cost);
}

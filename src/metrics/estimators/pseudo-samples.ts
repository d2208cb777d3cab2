import { measureDesignEffect } from '../../stats/design-effect.js';
import type { Resampler } from '../../stats/resample.js';
import { findLowerBound } from '../../stats/search.js';
import { sumValues } from '../../stats/sum.js';
import type { CellTable } from './cell-table.js';
import type { Units } from './units.js';

/**
 * A resample of few errors understates the uncertainty, and one of no errors shows none. Each resample therefore gets
 * on average one wrong and one correct pseudo-sample, as Agresti and Coull's interval does, mostly in the small classes.
 */
export interface PseudoSamples {
  /** The pseudo-samples' cells are consecutive from here: a wrong and a correct one for each class that has samples. */
  firstCell: number;
  /** For each of those cells: its share of the pseudo-samples, summed over the cells up to it. */
  cumulativeShares: Float64Array;
  /** For each of those cells: its class's support relative to the mean support. */
  relativeSupports: Float64Array;
  /** Whether each cell of the table holds correct samples. */
  isCorrect(cell: number): boolean;
}

const MEAN_COUNT = 2;
/** A binomial variate of this many trials approximates a Poisson one. */
const POISSON_TRIALS = 1000;

function sumSupports({ rows, counts, sets, classes, size }: CellTable): Float64Array {
  const supports = new Float64Array(classes.length);
  for (const [cell, row] of rows.entries()) for (const label of sets?.[row] ?? [row]) supports[label] += counts[cell];
  return supports.subarray(0, size);
}

/** Appends the empty cells of the pseudo-samples to a table. */
export function addPseudoCells(table: CellTable): { table: CellTable; pseudoSamples: PseudoSamples } {
  const supports = sumSupports(table);
  const present = [...supports.keys()].filter((label) => supports[label] > 0);
  const sets = table.sets && [...table.sets, ...Array.from(supports, (_, label) => [label])];
  const getCode = (label: number): number => label + (table.sets?.length ?? 0);
  // The empty set, or an invalid prediction.
  const noClassCode = sets ? 0 : table.classes.length;
  const rows = table.rows.concat(present.flatMap((label) => [getCode(label), getCode(label)]));
  const columns = table.columns.concat(
    present.flatMap((label, i) => {
      const neighbor = present[i + 1] ?? present[i - 1];
      return [neighbor === undefined ? noClassCode : getCode(neighbor), getCode(label)];
    }),
  );
  const counts = new Float64Array(rows.length);
  counts.set(table.counts);
  const inverseSum = present.reduce((sum, label) => sum + 1 / supports[label], 0);
  const meanSupport = sumValues(supports) / present.length;
  const relativeSupports = new Float64Array(2 * present.length).map((_, i) => supports[present[i >> 1]] / meanSupport);
  let cumulativeShare = 0;
  const cumulativeShares = relativeSupports.map((_, i) => {
    cumulativeShare += (1 / present.length + 1 / supports[present[i >> 1]] / inverseSum) / 4;
    return cumulativeShare;
  });
  return {
    table: { ...table, rows, columns, counts, ...(sets && { sets }) },
    pseudoSamples: {
      firstCell: table.counts.length,
      cumulativeShares,
      relativeSupports,
      isCorrect: (cell) => rows[cell] === columns[cell],
    },
  };
}

/** The design effect of the accuracy, over the cells from `cellOffset` that belong to the table. */
function measureAccuracyDesignEffect(pseudoSamples: PseudoSamples, units: Units, cellOffset: number): number {
  const { counts, offsets, cells, weights, subjectCount } = units;
  if (subjectCount === undefined) return 1;
  const correctCounts = new Float64Array(subjectCount);
  const sampleCounts = new Float64Array(subjectCount);
  let subject = 0;
  for (const [unit, count] of counts.entries()) {
    for (let entry = offsets[unit]; entry < offsets[unit + 1]; entry++) {
      const cell = cells[entry] - cellOffset;
      if (cell < 0 || cell >= pseudoSamples.firstCell) continue;
      sampleCounts[subject] += weights[entry];
      if (pseudoSamples.isCorrect(cell)) correctCounts[subject] += weights[entry];
    }
    sampleCounts.fill(sampleCounts[subject], subject, subject + count);
    correctCounts.fill(correctCounts[subject], subject, subject + count);
    subject += count;
  }
  return measureDesignEffect(correctCounts, sampleCounts);
}

export interface PseudoSampler {
  addRandom(weights: Float64Array, resampler: Resampler): void;
  addMean(weights: Float64Array): void;
}

/** With subjects, a pseudo-sample weighs as many samples as are worth one independent sample. */
export function createPseudoSampler(pseudoSamples: PseudoSamples, units: Units, cellOffset: number): PseudoSampler {
  const { firstCell, cumulativeShares, relativeSupports } = pseudoSamples;
  const designEffect = measureAccuracyDesignEffect(pseudoSamples, units, cellOffset);
  const sizes = relativeSupports.map((support) => Math.max(1, designEffect * Math.min(1, support)));
  return {
    addRandom(weights, resampler) {
      if (sizes.length === 0) return;
      for (let count = resampler.drawBinomial(POISSON_TRIALS, MEAN_COUNT / POISSON_TRIALS); count > 0; count--) {
        const index = findLowerBound(cumulativeShares, resampler.drawUniform(), 0, sizes.length - 1);
        weights[firstCell + index] += sizes[index];
      }
    },
    addMean(weights) {
      for (const [i, size] of sizes.entries())
        weights[firstCell + i] += MEAN_COUNT * size * (cumulativeShares[i] - (cumulativeShares[i - 1] ?? 0));
    },
  };
}

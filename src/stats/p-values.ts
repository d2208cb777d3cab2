import { getNormalTail } from '../core/normal.js';
import { getBinomialMass } from './distributions.js';

/** Equal statistics may differ by rounding error. */
const TIE_TOLERANCE = 1e-12;
/** The same, for a mean over all permutations. */
const CONSTANT_TOLERANCE = 1e-9;

export function computeNormalPValue(z: number): number {
  return Number.isNaN(z) ? z : Math.min(1, 2 * getNormalTail(Math.abs(z)));
}

/** McNemar's exact two-sided test, from the two counts of discordant pairs. */
export function computeMcNemarPValue(firstCount: number, secondCount: number): number {
  const trials = firstCount + secondCount;
  let successes = Math.min(firstCount, secondCount);
  let tail = 0;
  for (let mass = getBinomialMass(successes, trials, 0.5); mass > tail * 1e-17; successes--) {
    tail += mass;
    mass *= successes / (trials - successes + 1);
  }
  return Math.min(1, 2 * tail);
}

/** Holm's step-down correction. A null stays null, and is not counted as a test. */
export function adjustByHolm(pValues: readonly (number | null)[]): (number | null)[] {
  const ascending = pValues
    .flatMap((pValue, index) => (pValue === null ? [] : { pValue, index }))
    .sort((a, b) => a.pValue - b.pValue);
  const adjusted = [...pValues];
  let maximum = 0;
  for (const [rank, { pValue, index }] of ascending.entries()) {
    maximum = Math.max(maximum, Math.min(1, (ascending.length - rank) * pValue));
    adjusted[index] = maximum;
  }
  return adjusted;
}

/** One statistic's two-sided permutation test. */
export interface PermutationResult {
  pValue: number;
  /** The observed distance from the centre, in standard deviations of the permutations. */
  z: number;
}

/** Converts permuted values in place to absolute standardized ones, and tests `observed` against them. */
export function testPermutations(observed: number, permuted: Float64Array): PermutationResult {
  let count = 0;
  let sum = 0;
  let squares = 0;
  for (const value of permuted) {
    if (Number.isNaN(value)) continue;
    count++;
    sum += value;
    squares += value * value;
  }
  const mean = sum / count;
  // The centre is 0 by symmetry, unless independent runs differ in their class sizes. Noise in it would break ties.
  const center = mean * mean * count > 16 * (squares / count - mean * mean) ? mean : 0;
  const deviation = Math.sqrt(squares / count - center * center);
  if (!(deviation > TIE_TOLERANCE) || Number.isNaN(observed)) {
    permuted.fill(0);
    if (Number.isNaN(observed)) return { pValue: observed, z: 0 };
    // A precision of 1 stays 1 under almost every permutation, even if the new run never predicts the class.
    return Math.abs(observed - center) > CONSTANT_TOLERANCE && count > 0
      ? { pValue: 0, z: Infinity }
      : { pValue: 1, z: 0 };
  }
  const z = Math.max(0, Math.abs(observed - center) - TIE_TOLERANCE) / deviation;
  let extremeCount = 0;
  for (let i = 0, { length } = permuted; i < length; i++) {
    permuted[i] = Math.abs(permuted[i] - center) / deviation;
    if (permuted[i] >= z) extremeCount++;
  }
  const pValue = (extremeCount + 1) / (count + 1);
  // Beyond every permutation, the normal tail gives the resolution that a correction over many groups needs.
  return { pValue: extremeCount === 0 ? Math.min(pValue, computeNormalPValue(z)) : pValue, z };
}

/**
 * Westfall and Young's single-step max-T correction.
 * @param standardized Each statistic's permutations, as `testPermutations` left them.
 */
export function adjustByMaximum(
  results: readonly PermutationResult[],
  standardized: readonly Float64Array[],
): number[] {
  const maxima = new Float64Array(standardized[0].length);
  for (const values of standardized)
    for (let i = 0, { length } = values; i < length; i++) if (values[i] > maxima[i]) maxima[i] = values[i];
  return results.map(({ pValue, z }) => {
    let extremeCount = 0;
    for (const maximum of maxima) if (maximum >= z) extremeCount++;
    const adjusted = (extremeCount + 1) / (maxima.length + 1);
    return Math.max(pValue, extremeCount === 0 ? Math.min(adjusted, pValue * results.length) : adjusted);
  });
}

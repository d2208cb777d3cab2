import { createOptionError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { Resampler } from '../../stats/resample.js';
import type { Subjects } from '../run.js';
import { type BinaryProblem, getPositiveFlags } from './binary-problem.js';
import { type CurvePoints, createEndDenseGrid, sampleCurve } from './mean-curve.js';
import type { ThresholdCounts } from './threshold-counts.js';

/** A pointwise confidence band around one line of a curve. */
export interface CurveBand {
  xs: number[];
  lower: number[];
  upper: number[];
}

/** How a curve's lines follow from counts. */
export interface BandDefinition {
  /** Ascending. */
  positions: readonly number[];
  /** The values of each line at `positions`. */
  sampleLines(counts: ThresholdCounts): number[][];
}

export interface BandOptions {
  confidence: number;
  subjects: Subjects | undefined;
}

/** Samples in cells: cell 2k has the negatives of bin k, and cell 2k + 1 its positives. */
interface BinnedSamples {
  cells: Uint16Array;
  totals: Float64Array;
}

const REPLICATE_COUNT = 1000;
/** With subjects every replicate visits every row, so large inputs get fewer, down to a minimum. */
const ROW_VISITS = { max: 2e8, minReplicates: 200 };
const MAX_CUTOFFS = 256;
const RATE_POSITION_COUNT = 101;
/** Jeffreys's prior: half a sample of each class at each end of the scores, so that a rate of 1 is uncertain too. */
const PRIOR_COUNT = 0.5;
const SEED = 0;

/** One band over a rate from 0 to 1. `getPoints` gives the line. */
export function defineRateBand(getPoints: (counts: ThresholdCounts) => CurvePoints): BandDefinition {
  const positions = createEndDenseGrid(RATE_POSITION_COUNT);
  return { positions, sampleLines: (counts) => [sampleCurve(getPoints(counts), positions)] };
}

/** 0, and then each count as a share of `total`. */
export function listRates(counts: ThresholdCounts['tps'], total: number): number[] {
  const rates = [0];
  for (let i = 0; i < counts.length; i++) rates.push(counts[i] / total);
  return rates;
}

/** About `MAX_CUTOFFS` of the thresholds, descending. They are denser where a rate is near 0 or 1. */
export function selectCutoffs({ thresholds, tps, fps, positives, negatives }: ThresholdCounts): number[] {
  const cutoffs: number[] = [];
  for (let i = 0, next = 0, { length } = thresholds; i < length; i++) {
    const progress = Math.asin(Math.sqrt(tps[i] / positives || 0)) + Math.asin(Math.sqrt(fps[i] / negatives || 0));
    if (progress < next && i < length - 1 && length > MAX_CUTOFFS) continue;
    cutoffs.push(thresholds[i]);
    next = progress + Math.PI / MAX_CUTOFFS;
  }
  return cutoffs;
}

/** Bin k holds the scores from cutoff k up to the previous one, and a last bin those under every cutoff. */
function binSamples(problem: BinaryProblem, cutoffs: readonly number[]): BinnedSamples {
  const { scores, weights } = problem;
  const bounds = scores instanceof Float32Array ? cutoffs.map(Math.fround) : cutoffs;
  const cells = Uint16Array.from(getPositiveFlags(problem));
  const totals = new Float64Array(2 * (cutoffs.length + 1));
  for (let row = 0, { length } = cells; row < length; row++) {
    let low = 0;
    for (let high = bounds.length; low < high;) {
      const middle = (low + high) >> 1;
      if (scores[row] >= bounds[middle]) high = middle;
      else low = middle + 1;
    }
    cells[row] += 2 * low;
    totals[cells[row]] += weights ? weights[row] : 1;
  }
  return { cells, totals };
}

/** The counts at infinity, at each cutoff, and at minus infinity. `drawPrior` gives the weight at each of those ends. */
function accumulateBins(cutoffs: readonly number[], totals: Float64Array, drawPrior: () => number): ThresholdCounts {
  const thresholds = Float64Array.of(Infinity, ...cutoffs, -Infinity);
  const [fps, tps] = [0, 1].map((flag) => {
    const sums = new Float64Array(thresholds.length);
    sums[0] = drawPrior();
    for (let bin = 1; bin < sums.length; bin++) sums[bin] = sums[bin - 1] + totals[2 * (bin - 1) + flag];
    sums[sums.length - 1] += drawPrior();
    return sums;
  });
  return { thresholds, tps, fps, positives: tps[tps.length - 1], negatives: fps[fps.length - 1] };
}

/** The counts at infinity, at each of the descending `cutoffs`, and at minus infinity. */
export function countAtCutoffs(problem: BinaryProblem, cutoffs: readonly number[]): ThresholdCounts {
  return accumulateBins(cutoffs, binSamples(problem, cutoffs).totals, () => 0);
}

/** Each subject gets one exponential weight, which all its rows share. */
function drawSubjectTotals(
  { cells, totals }: BinnedSamples,
  weights: Float64Array | undefined,
  { ids, indices }: Subjects,
  drawWeight: () => number,
): Float64Array {
  const factors = new Float64Array(ids.length).map(drawWeight);
  const drawn = new Float64Array(totals.length);
  for (let row = 0, { length } = cells; row < length; row++)
    drawn[cells[row]] += factors[indices[row]] * (weights ? weights[row] : 1);
  return drawn;
}

/**
 * Percentile bands of the Bayesian bootstrap, widened to hold the estimate. The exponential weights of a cell's
 * independent samples sum to one gamma variate, so the cost of a replicate does not depend on the sample count.
 * @param counts The observed counts, for the estimate.
 */
export function computeBands(
  problem: BinaryProblem,
  counts: ThresholdCounts,
  cutoffs: readonly number[],
  { positions, sampleLines }: BandDefinition,
  { confidence, subjects }: BandOptions,
): CurveBand[] {
  if (problem.weights?.some((weight) => !Number.isInteger(weight)))
    throw createOptionError(
      msg`{confidence} needs integer weights, which count samples; leave it out, or set {weight:false}`,
    );
  const binned = binSamples(problem, cutoffs);
  const resampler = new Resampler(SEED);
  const drawPrior = (): number => resampler.drawGamma(PRIOR_COUNT);
  const drawWeight = (): number => resampler.drawGamma(1);
  const affordableCount = Math.max(ROW_VISITS.minReplicates, Math.floor(ROW_VISITS.max / binned.cells.length));
  const replicates = Array.from(
    { length: subjects ? Math.min(REPLICATE_COUNT, affordableCount) : REPLICATE_COUNT },
    () => {
      const totals = subjects
        ? drawSubjectTotals(binned, problem.weights, subjects, drawWeight)
        : binned.totals.map((total) => resampler.drawGamma(total));
      return sampleLines(accumulateBins(cutoffs, totals, drawPrior));
    },
  );
  const tailCount = Math.floor(((1 - confidence) / 2) * replicates.length);
  return sampleLines(counts).map((estimates, line) => {
    const sorted = estimates.map((_, i) =>
      new Float64Array(replicates.length).map((_, k) => replicates[k][line][i]).sort(),
    );
    return {
      xs: [...positions],
      lower: estimates.map((estimate, i) => Math.min(estimate, sorted[i][tailCount])),
      upper: estimates.map((estimate, i) => Math.max(estimate, sorted[i][replicates.length - 1 - tailCount])),
    };
  });
}

import { findLowerBound } from '../../stats/search.js';
import { sumValues } from '../../stats/sum.js';
import type { Forecasts } from './calibration.js';
import { type BinningOptions, DEFAULT_BIN_COUNT } from './calibration-options.js';
import { sortScores } from './sort-scores.js';

type WeightedProbabilities = Pick<Forecasts, 'probabilities' | 'weights'>;

/** The edges are multiples of the step, as in NumPy's `linspace`. */
function getUniformBin(probability: number, binCount: number): number {
  const step = 1 / binCount;
  const bin = Math.min(binCount - 1, Math.floor(probability * binCount));
  if (bin + 1 < binCount && probability > (bin + 1) * step) return bin + 1;
  return bin > 0 && probability <= bin * step ? bin - 1 : bin;
}

/** NumPy's linear quantiles. An integer weight repeats its sample, and fractional weights are scaled to a mean of 1. */
function computeQuantileEdges({ probabilities, weights }: WeightedProbabilities, binCount: number): number[] {
  const { length } = probabilities;
  // Adding zero turns -0 into 0.
  const sorted = sortScores(
    Float64Array.from(probabilities).map((probability) => probability + 0),
    new Uint8Array(length),
  );
  const values = sorted.values.reverse();
  const scale = weights?.every(Number.isInteger) === false ? length / sumValues(weights) : 1;
  const cumulative = new Float64Array(length);
  let total = 0;
  for (let i = 0; i < length; i++) {
    total += weights ? scale * weights[sorted.order[length - 1 - i] >>> 1] : 1;
    cumulative[i] = total;
  }
  const getValueAtRank = (rank: number): number => values[findLowerBound(cumulative, rank + 0.5, 0, length - 1)];
  return Array.from({ length: binCount + 1 }, (_, edge) => {
    const position = ((total - 1) * edge) / binCount;
    const lower = getValueAtRank(Math.floor(position));
    return lower + (position % 1) * (getValueAtRank(Math.ceil(position)) - lower);
  });
}

/** The bin of each probability. A bin includes its upper edge. */
export function assignBins(
  forecasts: WeightedProbabilities,
  { bins: binCount = DEFAULT_BIN_COUNT, binning }: BinningOptions,
): { bins: Uint16Array; edges: number[] } {
  const { probabilities } = forecasts;
  const isQuantile = binning === 'quantile';
  const edges = isQuantile
    ? computeQuantileEdges(forecasts, binCount)
    : Array.from({ length: binCount + 1 }, (_, edge) => edge / binCount);
  const bins = new Uint16Array(probabilities.length);
  for (let row = 0, { length } = bins; row < length; row++) {
    const probability = probabilities[row];
    bins[row] = isQuantile ? findLowerBound(edges, probability, 1, binCount) - 1 : getUniformBin(probability, binCount);
  }
  return { bins, edges };
}

export function sumBins(
  { probabilities, outcomes, weights }: Forecasts,
  bins: Uint16Array,
  binCount: number,
): Record<'histogram' | 'probabilitySums' | 'outcomeSums', Float64Array> {
  const [histogram, probabilitySums, outcomeSums] = [0, 1, 2].map(() => new Float64Array(binCount));
  for (let row = 0, { length } = bins; row < length; row++) {
    const weight = weights ? weights[row] : 1;
    histogram[bins[row]] += weight;
    probabilitySums[bins[row]] += weight * probabilities[row];
    outcomeSums[bins[row]] += weight * outcomes[row];
  }
  return { histogram, probabilitySums, outcomeSums };
}

import { type MessageText, msg } from '../../core/message.js';
import { sumValues } from '../../stats/sum.js';
import type { Estimator } from './estimator.js';

export const RESAMPLE_COUNT = 2000;
export const MIN_SAMPLES = 10;
/** The limits of one resample's work, which is about a minute in all, and of 400 MB of replicates. */
const MAX_COST = 8_000_000;
const MAX_STATISTICS = 25_000;

/** Why a model cannot be resampled, if it cannot. */
export function findBootstrapObstacle({ counts, cost }: Estimator, statisticCount: number): MessageText | undefined {
  if (sumValues(counts) < MIN_SAMPLES) return `the bootstrap needs at least ${MIN_SAMPLES} samples`;
  if (statisticCount > MAX_STATISTICS)
    return msg`there are too many classes to resample every metric; choose some in {metrics}`;
  return cost > MAX_COST ? 'the data are too large to resample; evaluate a random subset' : undefined;
}

/** A function of its own: V8 would compile a nested loop alone, and deoptimize at its end in every draw. */
function recordDraw(statistics: readonly (() => number)[], replicates: readonly Float64Array[], draw: number): void {
  for (let i = 0; i < statistics.length; i++) replicates[i][draw] = statistics[i]();
}

/** The replicates of each statistic. `resample` redraws the weights that they depend on. */
export function drawReplicates(statistics: readonly (() => number)[], resample: () => void): Float64Array[] {
  const replicates = statistics.map(() => new Float64Array(RESAMPLE_COUNT));
  for (let draw = 0; draw < RESAMPLE_COUNT && statistics.length > 0; draw++) {
    resample();
    recordDraw(statistics, replicates, draw);
  }
  return replicates;
}

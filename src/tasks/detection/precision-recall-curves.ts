import type { Label } from '../../labels/label.js';
import { findBestThreshold } from '../../metrics/curves/best-threshold.js';
import { averageCurves } from '../../metrics/curves/mean-curve.js';
import type { PrecisionRecallCurve, PrecisionRecallCurves } from '../../metrics/curves/precision-recall.js';
import { confusionMatrixFromCounts } from '../../metrics/matrix/from-counts.js';
import { sumBy } from '../../metrics/matrix/outcomes.js';
import { createPrecisionAverager, type Ranking, sumTrueWeights } from './average-precision.js';

/** At each distinct score, descending: the weight of the true and of the false positives at or above it. */
function countAtScores(
  { scores, imageIndices, matchedRanks }: Ranking,
  thresholdIndex: number,
  imageWeights: ArrayLike<number>,
): Record<'thresholds' | 'tps' | 'fps', number[]> {
  const counts = { thresholds: [] as number[], tps: [] as number[], fps: [] as number[] };
  const entries = matchedRanks[thresholdIndex];
  let tp = 0;
  let fp = 0;
  for (let rank = 0, next = 0; rank < scores.length; rank++) {
    const entry = next < entries.length && entries[next] >>> 1 === rank ? entries[next++] : undefined;
    const weight = imageWeights[imageIndices[rank]];
    if (weight === 0 || entry === 2 * rank + 1) continue;
    if (entry === undefined) fp += weight;
    else tp += weight;
    const index = counts.thresholds.length - Number(counts.thresholds.at(-1) === scores[rank]);
    counts.thresholds[index] = scores[rank];
    counts.tps[index] = tp;
    counts.fps[index] = fp;
  }
  return counts;
}

/** Boxes have no true negatives, and so no `prevalence` and no `fpr`. */
function computeCurve(ranking: Ranking, thresholdIndex: number, imageWeights: ArrayLike<number>): PrecisionRecallCurve {
  const { thresholds, tps, fps } = countAtScores(ranking, thresholdIndex, imageWeights);
  const positives = sumTrueWeights(ranking, imageWeights);
  const pad = (values: number[], fallback: number): Float64Array =>
    new Float64Array(values.length > 0 ? values : [fallback]);
  const counts = { thresholds: pad(thresholds, 1), tps: pad(tps, 0), fps: pad(fps, 0) };
  const totals = { positives: Math.max(positives, tps.at(-1) ?? 0), negatives: fps.at(-1) ?? 0 };
  const best = findBestThreshold([], { ...counts, ...totals }, 'f1');
  const [[, fp], [fn, tp]] = best.matrix.toArray();
  const matrix = confusionMatrixFromCounts({
    counts: [
      [0, fp],
      [fn, tp],
    ],
    labels: [false, true],
  });
  return {
    precision: [...tps.map((count, i) => count / (count + fps[i])).reverse(), 1],
    recall: [...tps.map((count) => count / positives).reverse(), 0],
    thresholds: thresholds.toReversed(),
    averagePrecision: createPrecisionAverager(ranking)(imageWeights)[thresholdIndex],
    prevalence: Number.NaN,
    best: { ...best, fpr: Number.NaN, matrix },
  };
}

/** One curve for each class that has a true box. A curve ends at the highest recall that the detections reach. */
export function computeDetectionCurves(
  rankings: ReadonlyMap<Label, Ranking>,
  pooled: Ranking,
  thresholdIndex: number,
  imageWeights: ArrayLike<number>,
): PrecisionRecallCurves {
  const classes = [...rankings]
    .filter(([, ranking]) => sumTrueWeights(ranking, imageWeights) > 0)
    .map(([label, ranking]) => ({ label, ...computeCurve(ranking, thresholdIndex, imageWeights) }));
  // Past a class's highest recall, its precision is 0.
  const { xs, ys } = averageCurves(
    classes.map(({ recall, precision }) => ({ xs: [1, ...recall], ys: [0, ...precision], isStepped: true })),
  );
  const averagePrecision = sumBy(classes, (curve) => curve.averagePrecision) / classes.length;
  return {
    classes,
    macro: { precision: ys.reverse(), recall: xs.reverse(), averagePrecision },
    micro: computeCurve(pooled, thresholdIndex, imageWeights),
  };
}

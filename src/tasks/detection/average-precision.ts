import { sortScores } from '../../metrics/curves/sort-scores.js';

/** The matched detections of one class over all images, in COCO's order of images, and the class's true boxes. */
export interface ClassDetections {
  scores: number[];
  imageIndices: number[];
  hitMasks: number[];
  crowdMasks: number[];
  /** The image of each true box that is not a crowd region. */
  trueImageIndices: number[];
}

/** Detections by descending score. Only the matched ones depend on the IoU threshold, so only they are stored for each. */
export interface Ranking {
  scores: Float64Array;
  imageIndices: Uint32Array;
  /** For each IoU threshold, ascending: twice the rank of each matched detection, plus 1 if it matches a crowd region. */
  matchedRanks: number[][];
  trueImageIndices: readonly number[];
}

const RECALL_STEPS = 100;
/** Sums of fractional weights in two orders differ in their last bits. */
const FULL_RECALL = 1 - 1e-12;

export function rankDetections(detections: ClassDetections, thresholdCount: number): Ranking {
  const { length } = detections.scores;
  const matchedRanks = Array.from({ length: thresholdCount }, (): number[] => []);
  const imageIndices = new Uint32Array(length);
  const { trueImageIndices } = detections;
  if (length === 0) return { scores: new Float64Array(0), imageIndices, matchedRanks, trueImageIndices };
  const { values, order } = sortScores(new Float64Array(detections.scores), new Uint8Array(length));
  for (let rank = 0; rank < length; rank++) {
    const index = order[rank] >>> 1;
    const crowdMask = detections.crowdMasks[index];
    const mask = detections.hitMasks[index] | crowdMask;
    imageIndices[rank] = detections.imageIndices[index];
    for (let i = 0; mask >> i > 0; i++) {
      if ((mask >> i) & 1) matchedRanks[i].push(2 * rank + ((crowdMask >> i) & 1));
    }
  }
  return { scores: values, imageIndices, matchedRanks, trueImageIndices };
}

export function sumTrueWeights({ trueImageIndices }: Ranking, imageWeights: ArrayLike<number>): number {
  let total = 0;
  for (const image of trueImageIndices) total += imageWeights[image];
  return total;
}

/** The mean, over 101 levels of recall, of the highest precision at that recall or above. */
function interpolatePrecision(recalls: Float64Array, precisions: Float64Array, count: number): number {
  let total = 0;
  let maxPrecision = 0;
  let index = count - 1;
  for (let step = RECALL_STEPS; step >= 0; step--) {
    // The product has the rounding of numpy.linspace, which a quotient would not.
    const level = step === RECALL_STEPS ? FULL_RECALL : step * (1 / RECALL_STEPS);
    for (; index >= 0 && recalls[index] >= level; index--) maxPrecision = Math.max(maxPrecision, precisions[index]);
    total += maxPrecision;
  }
  return total / (RECALL_STEPS + 1);
}

/** Returns a function from the weights of images to COCO's average precision at each IoU threshold; NaN with no true box. */
export function createPrecisionAverager(ranking: Ranking): (imageWeights: ArrayLike<number>) => number[] {
  const { imageIndices, matchedRanks } = ranking;
  const { length } = imageIndices;
  const cumulativeWeights = new Float64Array(length);
  const recalls = new Float64Array(ranking.trueImageIndices.length);
  const precisions = new Float64Array(recalls.length);
  return (imageWeights) => {
    const trueWeight = sumTrueWeights(ranking, imageWeights);
    if (trueWeight === 0) return matchedRanks.map(() => Number.NaN);
    for (let rank = 0, total = 0; rank < length; rank++) {
      total += imageWeights[imageIndices[rank]];
      cumulativeWeights[rank] = total;
    }
    return matchedRanks.map((entries) => {
      let hitWeight = 0;
      let crowdWeight = 0;
      let count = 0;
      for (const entry of entries) {
        const rank = entry >>> 1;
        const weight = imageWeights[imageIndices[rank]];
        if (entry & 1) crowdWeight += weight;
        else if (weight > 0) {
          hitWeight += weight;
          recalls[count] = hitWeight / trueWeight;
          precisions[count++] = hitWeight / (cumulativeWeights[rank] - crowdWeight);
        }
      }
      return interpolatePrecision(recalls, precisions, count);
    });
  };
}

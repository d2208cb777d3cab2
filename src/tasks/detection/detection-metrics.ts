import { compareLabels, createIndexMap, type Label } from '../../labels/label.js';
import type { PrecisionRecallCurves } from '../../metrics/curves/precision-recall.js';
import { cacheByVersion, type Statistic, type TaskEstimator } from '../../metrics/estimators/estimator.js';
import { sumBy } from '../../metrics/matrix/outcomes.js';
import type { TaskMetrics } from '../../metrics/run.js';
import { type ClassDetections, createPrecisionAverager, type Ranking, rankDetections } from './average-precision.js';
import { COCO_IOU_THRESHOLDS } from './match-boxes.js';
import { computeDetectionCurves } from './precision-recall-curves.js';

/** What average precision needs of one image. The masks have a bit for each of COCO's thresholds, and then one for `iou`. */
export interface ImageMatches {
  trueLabels: string[];
  labels: string[];
  scores: number[];
  hitMasks: number[];
  crowdMasks: number[];
}

export interface EvaluatedImage {
  id: string;
  weight: number;
  matches: ImageMatches;
  /** The class of a raw label, or undefined if it is none. */
  resolveLabel(rawLabel: string): Label | undefined;
}

const STATED_IOU_INDEX = COCO_IOU_THRESHOLDS.length;
const MEAN_METRICS = [
  { metric: 'map', thresholdIndices: [...COCO_IOU_THRESHOLDS.keys()] },
  { metric: 'map50', thresholdIndices: [0] },
  { metric: 'map75', thresholdIndices: [5] },
] as const;

/** COCO ranks tied scores by image id, which also makes the result independent of the order of rows. */
function sortImageIndices(images: readonly EvaluatedImage[]): number[] {
  const areNumbers = images.every(({ id }) => String(Number(id)) === id);
  const ids = images.map(({ id }) => (areNumbers ? Number(id) : id));
  return [...images.keys()].sort((a, b) => compareLabels(ids[a], ids[b]));
}

/** Ranks the detections in `groupCount` groups, of which `groupIndices` gives that of each class. */
function rankGroups(
  images: readonly EvaluatedImage[],
  groupIndices: ReadonlyMap<Label | undefined, number>,
  groupCount: number,
): Ranking[] {
  const groups = Array.from(
    { length: groupCount },
    (): ClassDetections => ({ scores: [], imageIndices: [], hitMasks: [], crowdMasks: [], trueImageIndices: [] }),
  );
  for (const image of sortImageIndices(images)) {
    const { matches, resolveLabel } = images[image];
    const getGroup = (rawLabel: string): ClassDetections | undefined =>
      groups[groupIndices.get(resolveLabel(rawLabel)) ?? groupCount];
    for (const label of matches.trueLabels) getGroup(label)?.trueImageIndices.push(image);
    for (let i = 0; i < matches.labels.length; i++) {
      const group = getGroup(matches.labels[i]);
      if (!group) continue;
      group.scores.push(matches.scores[i]);
      group.imageIndices.push(image);
      group.hitMasks.push(matches.hitMasks[i]);
      group.crowdMasks.push(matches.crowdMasks[i]);
    }
  }
  return groups.map((group) => rankDetections(group, STATED_IOU_INDEX + 1));
}

/** COCO's average precision and its curves, over `classes`. */
export class DetectionMetrics implements TaskMetrics {
  #rankings: Ranking[] | undefined;

  constructor(
    private readonly images: readonly EvaluatedImage[],
    private readonly classes: readonly Label[],
  ) {}

  createEstimator(next?: TaskMetrics): TaskEstimator {
    const { images, classes } = this;
    if (next instanceof DetectionMetrics) {
      return new DetectionMetrics(
        [...images, ...next.images],
        [...new Set([...classes, ...next.classes])],
      ).createEstimator();
    }
    const rankings = this.getRankings();
    const averagers = rankings.map(createPrecisionAverager);
    const weights = Float64Array.from(images, ({ weight }) => weight);
    let version = 0;
    const getPrecisions = cacheByVersion(
      () => version,
      () => averagers.map((average) => average(weights)),
    );
    const computeMean = (thresholdIndices: readonly number[]): number => {
      const defined = getPrecisions().filter(([first]) => !Number.isNaN(first));
      const total = sumBy(defined, (precisions) => sumBy(thresholdIndices, (index) => precisions[index]));
      return total / (defined.length * thresholdIndices.length);
    };
    return {
      classes,
      counts: new Float64Array(images.length).fill(1),
      cost: sumBy(
        rankings,
        ({ scores, matchedRanks }) => scores.length + sumBy(matchedRanks, ({ length }) => 2 * length + 100),
      ),
      statistics: [
        ...MEAN_METRICS.map(
          ({ metric, thresholdIndices }): Statistic => ({
            scope: 'overall',
            metric,
            evaluate: () => computeMean(thresholdIndices),
          }),
        ),
        ...classes.map(
          (_, scope): Statistic => ({
            scope,
            metric: 'averagePrecision',
            evaluate: () => getPrecisions()[scope][STATED_IOU_INDEX],
          }),
        ),
      ],
      setWeights(counts) {
        for (let i = 0; i < images.length; i++) weights[i] = counts[i] * images[i].weight;
        version++;
      },
    };
  }

  computePrecisionRecallCurves(): PrecisionRecallCurves {
    const { images, classes } = this;
    const rankings = new Map(this.getRankings().map((ranking, index) => [classes[index], ranking]));
    const [pooled] = rankGroups(images, new Map(classes.map((label) => [label, 0])), 1);
    return computeDetectionCurves(
      rankings,
      pooled,
      STATED_IOU_INDEX,
      images.map(({ weight }) => weight),
    );
  }

  private getRankings(): Ranking[] {
    this.#rankings ??= rankGroups(this.images, createIndexMap(this.classes), this.classes.length);
    return this.#rankings;
  }
}

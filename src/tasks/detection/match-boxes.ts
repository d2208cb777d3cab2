/** A validated box, whose class is encoded. */
export interface EncodedBox {
  rawLabel: string;
  classCode: number;
  /** Whether `ignore` has its label. */
  isIgnored: boolean;
  x: number;
  y: number;
  width: number;
  height: number;
  /** Of a detection. */
  score: number;
  /** Whether a true box is a region of many objects. */
  isCrowd: boolean;
}

/** COCO evaluates this many detections of each class in each image. */
export const MAX_DETECTIONS_PER_CLASS = 100;

/** 0.5 to 0.95, with the rounding of `numpy.linspace`, which decides an overlap of exactly 0.9. */
export const COCO_IOU_THRESHOLDS = Array.from({ length: 10 }, (_, i) =>
  i === 9 ? 0.95 : 0.5 + i * ((0.95 - 0.5) / 9),
);

/** The outcome of matching one image within each class. Bit `i` of a mask stands for IoU threshold `i`. */
export interface ClassMatches {
  /** The evaluated detections, by descending score. Tied ones keep their input order. */
  detections: EncodedBox[];
  /** For each detection, the thresholds at which it is a true positive. */
  hitMasks: number[];
  /** For each detection, the thresholds at which it matches a crowd region only. */
  crowdMasks: number[];
  /** For each detection, the index of the true box that it matches at the last threshold, or -1. */
  trueIndices: number[];
  /** The detections past `MAX_DETECTIONS_PER_CLASS`. */
  excess: EncodedBox[];
}

/** For a crowd region, the denominator is the area of the detection alone. */
function computeIou(detection: EncodedBox, truth: EncodedBox): number {
  const width = Math.min(detection.x + detection.width, truth.x + truth.width) - Math.max(detection.x, truth.x);
  if (width <= 0) return 0;
  const height = Math.min(detection.y + detection.height, truth.y + truth.height) - Math.max(detection.y, truth.y);
  if (height <= 0) return 0;
  const intersection = width * height;
  const area = detection.width * detection.height;
  return intersection / (truth.isCrowd ? area : area + truth.width * truth.height - intersection);
}

/** A threshold of 1 accepts identical boxes despite rounding. */
function clampThreshold(iou: number): number {
  return Math.min(iou, 1 - 1e-10);
}

/** COCO's greedy matching: each detection takes the unmatched true box of its class with the highest IoU. */
export function matchWithinClasses(
  truths: readonly EncodedBox[],
  allDetections: readonly EncodedBox[],
  iouThresholds: readonly number[],
): ClassMatches {
  const thresholds = iouThresholds.map(clampThreshold);
  const minThreshold = Math.min(...thresholds);
  const matches: ClassMatches = { detections: [], hitMasks: [], crowdMasks: [], trueIndices: [], excess: [] };
  const indicesByClass = Map.groupBy(truths.keys(), (index) => truths[index].classCode);
  const matchedMasks = new Uint16Array(truths.length);
  const detectionCounts = new Map<number, number>();
  const mayExceedLimit = allDetections.length > MAX_DETECTIONS_PER_CLASS;

  for (const detection of allDetections.toSorted((a, b) => b.score - a.score)) {
    if (mayExceedLimit) {
      const count = (detectionCounts.get(detection.classCode) ?? 0) + 1;
      detectionCounts.set(detection.classCode, count);
      if (count > MAX_DETECTIONS_PER_CLASS) {
        matches.excess.push(detection);
        continue;
      }
    }
    const candidates: { index: number; iou: number }[] = [];
    let crowdIou = 0;
    for (const index of indicesByClass.get(detection.classCode) ?? []) {
      const iou = computeIou(detection, truths[index]);
      if (truths[index].isCrowd) crowdIou = Math.max(crowdIou, iou);
      else if (iou >= minThreshold) candidates.push({ index, iou });
    }
    let hitMask = 0;
    let crowdMask = 0;
    let trueIndex = -1;
    for (let i = 0; i < thresholds.length && (candidates.length > 0 || crowdIou > 0); i++) {
      const bit = 1 << i;
      let bestIou = thresholds[i];
      trueIndex = -1;
      for (const { index, iou } of candidates) {
        // Of equal overlaps, COCO takes the last.
        if (iou < bestIou || matchedMasks[index] & bit) continue;
        bestIou = iou;
        trueIndex = index;
      }
      if (trueIndex >= 0) {
        matchedMasks[trueIndex] |= bit;
        hitMask |= bit;
      } else if (crowdIou >= thresholds[i]) crowdMask |= bit;
    }
    matches.detections.push(detection);
    matches.hitMasks.push(hitMask);
    matches.crowdMasks.push(crowdMask);
    matches.trueIndices.push(trueIndex);
  }
  return matches;
}

/** Matches the boxes that are left, whatever their classes. `detections` must be by descending score. */
export function matchAcrossClasses(
  truths: readonly EncodedBox[],
  detections: readonly EncodedBox[],
  iouThreshold: number,
  visit: (truth: EncodedBox | undefined, detection: EncodedBox | undefined) => void,
): void {
  const unmatched = [...truths];
  for (const detection of detections) {
    let bestIou = clampThreshold(iouThreshold);
    let bestIndex = -1;
    for (let index = 0; index < unmatched.length; index++) {
      const iou = computeIou(detection, unmatched[index]);
      if (iou < bestIou) continue;
      bestIou = iou;
      bestIndex = index;
    }
    visit(bestIndex < 0 ? undefined : unmatched.splice(bestIndex, 1)[0], detection);
  }
  for (const truth of unmatched) visit(truth, undefined);
}

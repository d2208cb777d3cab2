import { createInputError, createLimitError, createOptionError, emitWarning } from '../../core/diagnostics.js';
import { formatInteger, quoteValue } from '../../core/format-value.js';
import { MAX_CLASSES } from '../../core/limits.js';
import { msg } from '../../core/message.js';
import { createRuleLookup, type RuleLookup } from '../../labels/class-rules.js';
import { createClassLimitError, type Label } from '../../labels/label.js';
import { toLabelKey, toRawLabel } from '../../labels/raw-label.js';
import { addErrorPosition } from '../error-position.js';
import type { TaskOptions } from '../task.js';
import type { SampleSink, UnitMatcher } from '../unit-matcher.js';
import { checkBoxCount, MAX_BOXES, toBox } from './box.js';
import type { ImageMatches } from './detection-metrics.js';
import {
  COCO_IOU_THRESHOLDS,
  type EncodedBox,
  MAX_DETECTIONS_PER_CLASS,
  matchAcrossClasses,
  matchWithinClasses,
} from './match-boxes.js';

const DEFAULT_SCORE_THRESHOLD = 0.25;
/** A box of this size is in pixels, and not a fraction of the image. */
const MIN_PIXEL_SIZE = 10;
const DEFAULT_IOU = 0.5;
const STATED_IOU_BIT = 1 << COCO_IOU_THRESHOLDS.length;

interface BoxClass {
  rawLabel: string;
  /** Labels that `labelMap` merges share it. */
  classCode: number;
  isIgnored: boolean;
}

/** Pairs the true boxes of an image with its detections. */
export class BoxMatcher implements UnitMatcher<ImageMatches> {
  /** Whether the detections have scores; undefined until the first. */
  hasScores: boolean | undefined;
  readonly threshold: number;
  readonly iou: number;
  private readonly rules: RuleLookup;
  private readonly classes = new Map<Label, BoxClass>();
  private readonly codesByKey = new Map<string, number>();
  /** The largest width or height on each side. */
  private readonly maxSizes = { true: 0, predicted: 0 };
  private boxCount = 0;
  private excessCount = 0;

  constructor(private readonly options: TaskOptions) {
    if (typeof options.threshold === 'string') {
      throw createOptionError(
        msg`{threshold} is ${quoteValue(options.threshold)}; for boxes, give a score, such as that of the best F1 on the precision-recall curve`,
      );
    }
    this.threshold = options.threshold ?? DEFAULT_SCORE_THRESHOLD;
    this.iou = options.iou ?? DEFAULT_IOU;
    this.rules = createRuleLookup(options);
  }

  matchRow(trueCell: unknown, predictedCell: unknown, sink: SampleSink): ImageMatches {
    const allTruths = this.encodeBoxes(trueCell, 'true');
    const truths = allTruths.filter(({ isIgnored }) => !isIgnored);
    const { detections, hitMasks, crowdMasks, trueIndices, excess } = matchWithinClasses(
      truths,
      this.encodeBoxes(predictedCell, 'predicted'),
      [...COCO_IOU_THRESHOLDS, this.iou],
    );
    const isKept = ({ score }: EncodedBox): boolean => !this.hasScores || score >= this.threshold;
    const objects = truths.filter(({ isCrowd }) => !isCrowd);
    const unmatchedTruths = new Set(objects);
    const unmatchedDetections: EncodedBox[] = [];
    let crowdCount = truths.length - objects.length;
    for (let i = 0; i < detections.length && isKept(detections[i]); i++) {
      if (hitMasks[i] & STATED_IOU_BIT) {
        unmatchedTruths.delete(truths[trueIndices[i]]);
        sink.add(truths[trueIndices[i]].rawLabel, detections[i].rawLabel, 1);
      } else if (crowdMasks[i] & STATED_IOU_BIT) crowdCount++;
      else unmatchedDetections.push(detections[i]);
    }
    matchAcrossClasses([...unmatchedTruths], unmatchedDetections, this.iou, (truth, detection) =>
      sink.add(truth?.rawLabel ?? null, detection?.rawLabel ?? null, 1),
    );
    const excessCount = excess.filter(isKept).length;
    this.excessCount += excessCount;
    sink.omit('ignored', allTruths.length - truths.length);
    sink.omit('crowd', crowdCount);
    sink.omit('excess', excessCount);
    return {
      trueLabels: objects.map(({ rawLabel }) => rawLabel),
      labels: detections.map(({ rawLabel }) => rawLabel),
      scores: detections.map(({ score }) => score),
      hitMasks,
      crowdMasks,
    };
  }

  finish(): void {
    if (this.hasScores === false && this.options.threshold !== undefined) {
      throw createOptionError(msg`{threshold} needs detections with scores; add the scores, or omit it`);
    }
    if (this.hasScores === false) {
      emitWarning(
        this.options,
        'the detections have no scores, so all are counted and average precision is undefined; add a score to each',
      );
    }
    this.warnOfMixedUnits();
    if (this.excessCount === 0) return;
    emitWarning(
      this.options,
      `omitted ${formatInteger(this.excessCount)} detections, since COCO evaluates the best ${MAX_DETECTIONS_PER_CLASS} of each class in an image; split dense images into tiles to count all`,
    );
  }

  private warnOfMixedUnits(): void {
    const { maxSizes } = this;
    const [smallSide, largeSide] = (['true', 'predicted'] as const).toSorted((a, b) => maxSizes[a] - maxSizes[b]);
    if (maxSizes[smallSide] === 0 || maxSizes[smallSide] > 1 || maxSizes[largeSide] < MIN_PIXEL_SIZE) return;
    emitWarning(
      this.options,
      `no ${smallSide} box is larger than 1, as if normalized, and the ${largeSide} boxes are up to ${maxSizes[largeSide]}; use one unit for both`,
    );
  }

  private encodeBoxes(cell: unknown, side: 'true' | 'predicted'): EncodedBox[] {
    if (!Array.isArray(cell)) {
      throw createInputError(
        `the ${side} boxes are ${quoteValue(cell)}; give a list of boxes, which is empty if the image has none`,
      );
    }
    checkBoxCount(cell.length);
    this.boxCount += cell.length;
    if (this.boxCount > MAX_BOXES) {
      throw createLimitError(
        `the input has more than the limit of ${formatInteger(MAX_BOXES)} boxes; drop the detections with the lowest scores`,
      );
    }
    const boxes: EncodedBox[] = [];
    try {
      for (const value of cell) {
        const { label, bbox, score, iscrowd } = toBox(value);
        if (side === 'predicted') this.checkScore(score);
        const { rawLabel, classCode, isIgnored } = this.classes.get(label) ?? this.addClass(label);
        this.maxSizes[side] = Math.max(this.maxSizes[side], bbox[2], bbox[3]);
        // Adding zero turns -0 into 0.
        boxes.push({
          rawLabel,
          classCode,
          isIgnored,
          x: bbox[0],
          y: bbox[1],
          width: bbox[2],
          height: bbox[3],
          score: (score ?? 0) + 0,
          isCrowd: iscrowd === 1,
        });
      }
    } catch (error) {
      throw addErrorPosition(error, `${side} box ${boxes.length + 1}`);
    }
    return boxes;
  }

  private checkScore(score: number | undefined): void {
    this.hasScores ??= score !== undefined;
    if (this.hasScores === (score !== undefined)) return;
    throw createInputError('some detections have a score and others have none; give each a score');
  }

  private addClass(label: Label): BoxClass {
    const classCode = this.codesByKey.getOrInsert(toLabelKey(this.rules.mapLabel(label)), this.codesByKey.size);
    if (classCode >= MAX_CLASSES) throw createClassLimitError('the input');
    return this.classes.getOrInsert(label, {
      rawLabel: toRawLabel(label),
      classCode,
      isIgnored: this.rules.isIgnored(label),
    });
  }
}

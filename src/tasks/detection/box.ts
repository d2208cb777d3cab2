import { createInputError, createLimitError } from '../../core/diagnostics.js';
import { formatInteger, quoteValue } from '../../core/format-value.js';
import { isList } from '../../core/tensor.js';
import type { Label } from '../../labels/label.js';

/** True boxes, and likewise detections. Matching takes their product in time. */
export const MAX_BOXES_PER_IMAGE = 10_000;
/** Of one model. Average precision needs every detection in memory. */
export const MAX_BOXES = 20_000_000;

/** An object or a detection in an image. Any unit of length will do. */
export interface Box {
  label: Label;
  /** The left edge, the top edge, the width and the height, as in COCO. */
  bbox: ArrayLike<number>;
  /** Of a detection. */
  score?: number | undefined;
  /** Marks a true box as a region of many objects, whose detections are neither right nor wrong. */
  iscrowd?: boolean | 0 | 1 | undefined;
}

type Fields = Record<string, unknown>;

export function checkBoxCount(count: number): void {
  if (count <= MAX_BOXES_PER_IMAGE) return;
  throw createLimitError(
    `the image has more than the limit of ${formatInteger(MAX_BOXES_PER_IMAGE)} boxes; keep those with the highest scores`,
  );
}

function isCoordinateList(bbox: unknown): bbox is ArrayLike<number> {
  if (!isList(bbox) || bbox.length !== 4) return false;
  return Number.isFinite(bbox[0]) && Number.isFinite(bbox[1]) && Number.isFinite(bbox[2]) && Number.isFinite(bbox[3]);
}

/** Transformers and Transformers.js give corners. */
function convertCorners(corners: unknown): unknown {
  if (typeof corners !== 'object' || corners === null || !('xmin' in corners)) return undefined;
  const { xmin, ymin, xmax, ymax } = corners as Record<string, number>;
  return [xmin, ymin, xmax - xmin, ymax - ymin];
}

/** Validates a box. The caller adds its position to the error. */
export function toBox(value: unknown): Box {
  if (typeof value !== 'object' || value === null || isList(value)) {
    throw createInputError(`${quoteValue(value)} is not a box; give an object with label and bbox`);
  }
  const fields = value as Fields;
  const bbox = fields.bbox ?? convertCorners(fields.box);
  if (!isCoordinateList(bbox)) {
    throw createInputError(`bbox is ${quoteValue(bbox)}; give four finite numbers: x, y, width and height`);
  }
  if (bbox[2] < 0 || bbox[3] < 0) {
    const dimension = bbox[2] < 0 ? 'width' : 'height';
    throw createInputError(
      `bbox ${quoteValue(Array.from(bbox))} has a negative ${dimension}; give x, y, width and height`,
    );
  }
  const rawLabel = fields.label ?? fields.category_id ?? fields.class;
  const label = typeof rawLabel === 'bigint' ? Number(rawLabel) : rawLabel;
  if (typeof label === 'string' ? label.trim() === '' : typeof label !== 'boolean' && !Number.isSafeInteger(label)) {
    throw createInputError(`label is ${quoteValue(label)}; give the class of the box as a string or an integer`);
  }
  const score = fields.score ?? undefined;
  if (score !== undefined && !Number.isFinite(score)) {
    throw createInputError(`score is ${quoteValue(score)}; give a finite number`);
  }
  const iscrowd = Number(fields.iscrowd ?? 0);
  if (iscrowd !== 0 && iscrowd !== 1) throw createInputError(`iscrowd is ${quoteValue(fields.iscrowd)}; give 0 or 1`);
  return { label: label as Label, bbox, score: score as number | undefined, iscrowd: iscrowd ? 1 : undefined };
}

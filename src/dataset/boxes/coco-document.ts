import type { ReadOptions } from '../read-options.js';

/** A parsed JSON file, or its equivalent in memory. */
export interface NamedDocument {
  name: string;
  value: unknown;
}

function hasFields(value: unknown, names: readonly string[]): boolean {
  return typeof value === 'object' && value !== null && names.every((name) => name in value);
}

/** Whether a document is COCO annotations or results. A model that detects nothing writes an empty list. */
export function isCocoDocument(value: unknown, options: ReadOptions): boolean {
  if (options.true !== undefined || options.records !== undefined) return false;
  if (!Array.isArray(value)) return hasFields(value, ['images', 'annotations']);
  if (value.length === 0) return options.trueFile !== undefined;
  return hasFields(value[0], ['image_id', 'category_id', 'bbox']) && !hasFields(value[0], ['y_true']);
}

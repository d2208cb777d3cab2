import { createLimitError } from './diagnostics.js';
import { formatInteger, quoteValue } from './format-value.js';
import { type MessageText, msg } from './message.js';

// Input past these limits is refused before memory is allocated for it.
export const MAX_CLASSES = 10_000;
/** Rows of a counted matrix or heatmap in a file: titles, totals and footers come on top of the classes. */
export const MAX_GRID_ROWS = MAX_CLASSES + 200;
/** With `countInvalid`, predictions may be free text, and each distinct one is kept until the classes are known. */
export const MAX_DISTINCT_PREDICTIONS = 5_000_000;
export const MAX_GROUPS = 1_000;
export const MAX_LABEL_LENGTH = 1_000;
export const MAX_PIXELS = 100_000_000;
/** Of a matrix written as a text table; JSON holds any size. */
export const MAX_TABLE_CLASSES = 2_000;
/** Rows times score columns: curves need every score in memory. */
export const MAX_SCORES = 500_000_000;
/** One row of a CSV or one line of JSON Lines, in characters. */
export const MAX_RECORD_LENGTH = 16_000_000;
/** A JSON document or a text table, which cannot be streamed: the bytes of a file, or the characters of a stream. */
export const MAX_JSON_LENGTH = 256_000_000;
/** The objects and arrays in a JSON document. */
export const MAX_JSON_CONTAINERS = 10_000_000;
/** Binary input that must be held in memory whole, in bytes. */
export const MAX_BINARY_BYTES = 1_000_000_000;

/** A font is copied into the subsetter's heap, which is fixed at 65 MiB. */
export const MAX_FONT_BYTES = 40_000_000;

/** @param subject What holds the text; a function defers building it until there is an error. */
export function checkTextLength(text: string, subject: MessageText | (() => MessageText)): void {
  if (text.length <= MAX_LABEL_LENGTH) return;
  // The limit is in code points.
  if (text.length <= 2 * MAX_LABEL_LENGTH && [...text].length <= MAX_LABEL_LENGTH) return;
  const name = typeof subject === 'function' ? subject() : subject;
  throw createLimitError(
    msg`${name}: ${quoteValue(text)} is longer than the limit of ${formatInteger(MAX_LABEL_LENGTH)} characters; shorten it`,
  );
}

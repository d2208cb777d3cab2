import { createLimitError } from '../core/diagnostics.js';
import { formatInteger } from '../core/format-value.js';
import { MAX_TABLE_CLASSES } from '../core/limits.js';
import { msg } from '../core/message.js';
import { validateOptions } from '../core/options.js';
import { getDisplayNames } from '../labels/names.js';
import { type ConfusionMatrix, checkMatrix, type Normalization } from '../metrics/matrix/matrix.js';
import { createNotation } from './notation.js';
import { createDocument } from './notes.js';
import { TEXT_OPTIONS, type TextOptions } from './text-options.js';
import { writeDocument } from './write-document.js';

/**
 * Writes a matrix as text. `readMatrix` reads its counts back from JSON and from CSV.
 * @param matrix Any confusion matrix.
 * @param options The format, and `normalize`.
 * @returns The text, which ends in a line break.
 * @throws ConfmatError for over 2,000 classes in any format but JSON.
 * @example
 * formatMatrix(matrix, { format: 'latex', normalize: 'true', digits: 2 });
 */
export function formatMatrix(
  matrix: ConfusionMatrix,
  options: TextOptions & { normalize?: Normalization } = {},
): string {
  validateOptions(options, TEXT_OPTIONS, ['normalize']);
  checkMatrix(matrix);
  const { format = 'table', normalize } = options;
  const { labels } = matrix;
  if (format === 'json') {
    return `${JSON.stringify(normalize ? { labels, normalize, values: matrix.toArray(normalize) } : matrix)}\n`;
  }
  if (labels.length > MAX_TABLE_CLASSES) {
    const limit = `a matrix is written as a table for at most ${formatInteger(MAX_TABLE_CLASSES)} classes`;
    throw createLimitError(msg`${limit}; set {format} to json`);
  }
  const names = getDisplayNames(labels, options.names);
  const notation = createNotation(options);
  const formatCell = normalize ? notation.formatMetric : notation.formatCount;
  const rows = matrix.toArray(normalize).map((row, i) => [names[i], ...row.map(formatCell)]);
  const isCsv = format === 'csv';
  // CSV stays a bare matrix with the corner that `readMatrix` knows.
  const table = {
    header: [isCsv ? 'true / predicted' : notation.strings.corner, ...names],
    textColumns: 1,
    sections: [{ rows }],
  };
  return writeDocument(
    createDocument({ title: notation.strings.report, tables: [table], notes: [] }, isCsv ? {} : options, notation),
    format,
  );
}

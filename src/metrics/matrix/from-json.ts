import { createInputError } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { checkSameType, isSortedText, type Label, toLabel } from '../../labels/label.js';
import { isCount, throwInvalidCount } from '../../labels/weights.js';
import { confusionMatrixFromCounts } from './from-counts.js';
import {
  ConfusionMatrix,
  type LeftOut,
  type MatrixJson,
  NORMALIZATIONS,
  OMISSION_REASONS,
  sumOmitted,
} from './matrix.js';

function toCount(value: unknown, subject: string): number {
  return isCount(value) ? value : throwInvalidCount(value, subject);
}

function parseLeftOut(cells: readonly LeftOut[], labels: readonly Label[], background: Label | undefined): LeftOut[] {
  const shownLabels = new Set<Label | null>(labels);
  return cells.map((cell, i) => {
    const subject = `leftOut[${i}]`;
    const actual = toLabel(cell?.[0], `${subject}[0]`);
    const predicted = cell[1] === null ? null : toLabel(cell[1], `${subject}[1]`);
    for (const label of [actual, predicted ?? actual]) {
      if (label !== background) checkSameType(label, labels[0], subject);
    }
    if (shownLabels.has(actual) && shownLabels.has(predicted)) {
      throw createInputError(`${subject} belongs in counts; move it there`);
    }
    return [actual, predicted, toCount(cell[2], `${subject}[2]`)];
  });
}

/**
 * Restores a stored matrix.
 * @param json The parsed output of `JSON.stringify(matrix)`, from this or any earlier release.
 * @returns The matrix.
 * @throws ConfmatError if `json` is not a stored matrix, or is from a later release.
 * @example
 * confusionMatrixFromJSON(JSON.parse(JSON.stringify(matrix)));
 */
export function confusionMatrixFromJSON(json: unknown): ConfusionMatrix {
  const stored = json as MatrixJson | undefined;
  if (stored?.format !== 'confmat-matrix' || !Array.isArray(stored.leftOut) || !stored.labels) {
    throw createInputError(`${quoteValue(json)} is not a stored matrix; pass JSON.parse of JSON.stringify(matrix)`);
  }
  if (![1, 2, 3].includes(stored.version)) {
    throw createInputError(
      `the matrix is stored in version ${quoteValue(stored.version)}, which needs a newer confmat; upgrade`,
    );
  }
  const { labels, counts, fractional, background } = confusionMatrixFromCounts({
    counts: stored.counts,
    labels: stored.labels,
    background: stored.background,
  });
  for (const reason of OMISSION_REASONS) toCount(stored.omitted?.[reason] ?? 0, `omitted.${reason}`);
  const omitted = sumOmitted([stored.omitted]);
  const rates = NORMALIZATIONS.find((mode) => mode === stored.rates);
  const leftOut = parseLeftOut(stored.leftOut, labels, background);
  return new ConfusionMatrix(labels, counts, leftOut, fractional || stored.fractional === true, {
    omitted,
    rates,
    background,
    isOrderAssumed: isSortedText(labels),
  });
}

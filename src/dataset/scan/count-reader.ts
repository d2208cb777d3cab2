import {
  AMBIGUOUS_NUMBER,
  type DecimalMark,
  findDecimalMark,
  normalizeNumberText,
  parseNumberCell,
} from '../../core/cell.js';
import { addErrorLocation, createInputError, type SourceLocation } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { isCount, throwInvalidCount } from '../../labels/weights.js';

/** A count such as `1,234` is read without its mark, and scaled when the whole column has been seen. */
export const AMBIGUITIES = [undefined, '.', ','] as const;

/** What a column of counts shows about its number format, as plain data. */
export interface NumberFormatEvidence {
  decimalMarks: Set<DecimalMark>;
  ambiguousExample?: { text: string; location: SourceLocation };
}

/** Reads counts or weights, which may have thousands separators. */
export class CountReader {
  readonly evidence: NumberFormatEvidence = { decimalMarks: new Set() };
  /** The index in `AMBIGUITIES` of the last count that was read. */
  ambiguity = 0;

  constructor(
    private readonly title: string,
    private readonly pointMayGroup = false,
  ) {}

  read(cell: unknown, locate: () => SourceLocation): number {
    this.ambiguity = 0;
    const count = parseNumberCell(cell);
    try {
      if (!isCount(count)) throwInvalidCount(cell ?? '', this.title);
    } catch (error) {
      throw addErrorLocation(error, locate());
    }
    if (typeof cell !== 'string') return count;
    if (!this.pointMayGroup && !cell.includes(',')) {
      if (cell.includes('.')) this.evidence.decimalMarks.add('.');
      return count;
    }
    const text = normalizeNumberText(cell);
    const ambiguousMark = AMBIGUOUS_NUMBER.exec(text)?.[1] as DecimalMark | undefined;
    if (ambiguousMark === undefined) {
      const mark = findDecimalMark(text);
      if (mark) this.evidence.decimalMarks.add(mark);
      return count;
    }
    this.evidence.ambiguousExample ??= { text, location: locate() };
    this.ambiguity = AMBIGUITIES.indexOf(ambiguousMark);
    return Number(text.replace(ambiguousMark, ''));
  }
}

/** What to divide a count by, for each index in `AMBIGUITIES`. */
export function resolveDivisors({ decimalMarks, ambiguousExample }: NumberFormatEvidence, title: string): number[] {
  if (ambiguousExample && decimalMarks.size !== 1) {
    const { text, location } = ambiguousExample;
    throw createInputError(
      `${title} is ${quoteValue(text)}, which may be ${text.replace(/[.,]/, '')} or ${text.replace(',', '.')}; ` +
        'save the numbers without thousands separators, or with other than three decimals',
      location,
    );
  }
  return AMBIGUITIES.map((mark) => (mark && decimalMarks.has(mark) ? 1000 : 1));
}

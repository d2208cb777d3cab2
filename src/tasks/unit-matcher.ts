import type { OmittedRows } from '../metrics/matrix/matrix.js';

/** Receives the samples of one image or sentence. */
export interface SampleSink {
  /** Labels are raw: the class rules are applied later. Null is the background. */
  add(trueLabel: string | null, predictedLabel: string | null, count: number): void;
  omit(reason: keyof OmittedRows, count: number): void;
}

/** Turns the rows of one model into samples. */
export interface UnitMatcher<Details = void> {
  /** The caller adds the location of the row to errors. */
  matchRow(trueCell: unknown, predictedCell: unknown, sink: SampleSink): Details;
  /** Validates what only all rows together show. */
  finish?(): void;
}

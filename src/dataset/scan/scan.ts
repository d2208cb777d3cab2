import type { SourceLocation } from '../../core/diagnostics.js';
import type { CellVisitor, Tally } from '../../labels/tally.js';
import type { Schema } from '../schema/schema.js';
import { AMBIGUITIES, type NumberFormatEvidence } from './count-reader.js';
import { GrowableArray } from './growable-array.js';
import type { LabelData } from './label-column.js';
import type { ScoreData } from './score-reader.js';

/** Everything that a scan depends on besides the rows. Like its result, it can be sent to a worker. */
export interface ScanPlan {
  schema: Schema;
  /** Whether to count predictions that come from scores. */
  countsScores: boolean;
  keepsScores: boolean;
  /** Whether invalid scores are an error. Otherwise they are left out. */
  requiresScores: boolean;
  requiresPredScore: boolean;
  keepsSamples: boolean;
  threshold?: number;
  /** With more distinct true values than this, one score a row is of no use. */
  maxBinaryValues: number;
  countInvalid?: boolean;
  dropMissing?: boolean;
  multilabel?: boolean;
}

/** Counts by slice, each as consecutive triples of true code, predicted code and count. */
export type SliceCounts = Map<number, Float64Array>;

export interface ModelScan {
  /** Of the predicted column, or of what the scores predict. */
  predictions?: LabelData;
  counts: SliceCounts;
  fractional: boolean;
  predictedCodes?: Uint32Array;
  scores?: ScoreData;
  predScores?: ScoreData;
  /** Why optional scores were left out, if that deserves a warning. */
  scoreProblem?: { text: string; location: SourceLocation };
}

/** One entry for each row of the table. */
export interface ScannedRows {
  trueCodes: Uint32Array;
  slices?: Uint32Array;
  weights?: Float64Array;
  ids?: string[];
}

/** The result of one pass over a table. Scans of consecutive parts can be merged. */
export interface Scan {
  rowCount: number;
  truth: LabelData;
  groups?: LabelData;
  numberFormat: NumberFormatEvidence;
  models: ModelScan[];
  /** Only if something needs more than counts. */
  rows?: ScannedRows;
}

/** A slice is the rows of one group whose weights have one kind of ambiguity. */
export function getSlice(groupCode: number, ambiguity: number): number {
  return groupCode * AMBIGUITIES.length + ambiguity;
}

export function getSliceGroup(slice: number): number {
  return Math.floor(slice / AMBIGUITIES.length);
}

export function getSliceAmbiguity(slice: number): number {
  return slice % AMBIGUITIES.length;
}

export function packTallies(tallies: ReadonlyMap<number, Tally>): Pick<ModelScan, 'counts' | 'fractional'> {
  const counts: SliceCounts = new Map();
  for (const [slice, tally] of tallies) {
    const triples = new GrowableArray<Float64Array<ArrayBuffer>>(Float64Array);
    tally.forEach((row, column, count) => {
      triples.append([row, column, count]);
    });
    counts.set(slice, triples.finish());
  }
  return { counts, fractional: tallies.values().some(({ fractional }) => fractional) };
}

export function forEachTriple(triples: Float64Array, visit: CellVisitor): void {
  for (let i = 0; i < triples.length; i += 3) visit(triples[i], triples[i + 1], triples[i + 2]);
}

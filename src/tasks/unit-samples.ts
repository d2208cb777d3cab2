import { isClass, type PairCounts, type TrueClass } from '../labels/class-rules.js';
import type { Label } from '../labels/label.js';
import type { OmittedRows } from '../metrics/matrix/matrix.js';
import type { SampleSink } from './unit-matcher.js';

/** The code of a raw label is its index among the keys of its side, plus 1. */
export const BACKGROUND_CODE = 0;

export interface DecodedSamples {
  yTrue: Label[];
  yPred: (Label | null)[];
  sampleWeight: Float64Array;
  /** Indices into the selected rows. */
  subjectIndices: Uint32Array;
}

/** The weighted samples of some rows. A row of weight 0 has none. */
export interface SampleSelection extends PairCounts {
  omissions: Partial<OmittedRows>[];
  /** The samples whose true label is a class. */
  decode(trueClasses: readonly TrueClass[], predictedClasses: readonly (Label | null)[]): DecodedSamples;
}

function encodeLabel(codes: Map<string, number>, rawLabel: string | null): number {
  return rawLabel === null ? BACKGROUND_CODE : codes.getOrInsert(rawLabel, codes.size + 1);
}

/** The samples of consecutive images or sentences. */
export class UnitSamples implements SampleSink {
  readonly trueCodes = new Map<string, number>();
  readonly predictedCodes = new Map<string, number>();
  /** The true code, the predicted code and the count of each sample. */
  private readonly triples: number[] = [];
  /** Where each row starts in `triples`, and where the last ends. */
  private readonly rowOffsets = [0];
  private readonly omissionsByRow = new Map<number, Partial<OmittedRows>>();

  add(trueLabel: string | null, predictedLabel: string | null, count: number): void {
    this.triples.push(encodeLabel(this.trueCodes, trueLabel), encodeLabel(this.predictedCodes, predictedLabel), count);
  }

  omit(reason: keyof OmittedRows, count: number): void {
    if (count === 0) return;
    const omissions = this.omissionsByRow.getOrInsert(this.rowOffsets.length - 1, {});
    omissions[reason] = (omissions[reason] ?? 0) + count;
  }

  endRow(): void {
    this.rowOffsets.push(this.triples.length);
  }

  selectRows(rows: Uint32Array, weights: Float64Array | undefined): SampleSelection {
    const { triples, rowOffsets, omissionsByRow } = this;
    const getWeight = (row: number): number => weights?.[row] ?? 1;
    const forEach = (
      visit: (trueCode: number, predictedCode: number, count: number, subject: number) => void,
    ): void => {
      for (let subject = 0; subject < rows.length; subject++) {
        const row = rows[subject];
        const weight = getWeight(row);
        if (weight === 0) continue;
        for (let i = rowOffsets[row]; i < rowOffsets[row + 1]; i += 3)
          visit(triples[i], triples[i + 1], weight * triples[i + 2], subject);
      }
    };
    const weighOmissions = (row: number): Partial<OmittedRows> =>
      Object.fromEntries(
        Object.entries(omissionsByRow.get(row) ?? {}).map(([reason, count]) => [reason, count * getWeight(row)]),
      );
    return {
      fractional: rows.some((row) => !Number.isInteger(getWeight(row))),
      omissions: Array.from(
        rows.filter((row) => omissionsByRow.has(row)),
        weighOmissions,
      ),
      forEach,
      decode(trueClasses, predictedClasses) {
        const yTrue: Label[] = [];
        const yPred: (Label | null)[] = [];
        const counts: number[] = [];
        const subjects: number[] = [];
        forEach((trueCode, predictedCode, count, subject) => {
          const actual = trueClasses[trueCode];
          if (!isClass(actual)) return;
          yTrue.push(actual);
          yPred.push(predictedClasses[predictedCode]);
          counts.push(count);
          subjects.push(subject);
        });
        return { yTrue, yPred, sampleWeight: new Float64Array(counts), subjectIndices: new Uint32Array(subjects) };
      },
    };
  }
}

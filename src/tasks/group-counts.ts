import { GrowableArray } from '../core/growable-array.js';
import type { PairCounts } from '../labels/class-rules.js';
import { Tally } from '../labels/tally.js';

/** For each group code, consecutive triples of true code, predicted code and count. It is plain data. */
export interface GroupCounts {
  triples: Map<number, Float64Array>;
  fractional: boolean;
}

/** Many groups of many classes would not fit as dense tables. */
const MAX_DENSE_GROUP_SIZE = 64;

/** Sums weights by group, true code and predicted code. */
export class GroupTally {
  private readonly tallies: Tally[] = [];

  /** All codes are below `codeCount`. */
  add(
    codeCount: number,
    trueCodes: Uint32Array,
    predictedCodes: Uint32Array,
    { groupCodes, weights }: { groupCodes: Uint32Array | undefined; weights: Float64Array | undefined },
  ): void {
    if (!groupCodes) {
      this.tallies[0] ??= new Tally();
      this.tallies[0].add(codeCount, trueCodes, predictedCodes, weights);
      return;
    }
    for (let i = 0; i < trueCodes.length; i++) {
      this.addCell(groupCodes[i], trueCodes[i], predictedCodes[i], weights ? weights[i] : 1);
    }
  }

  addCell(groupCode: number, trueCode: number, predictedCode: number, weight: number): void {
    this.tallies[groupCode] ??= new Tally(MAX_DENSE_GROUP_SIZE);
    this.tallies[groupCode].addCell(trueCode, predictedCode, weight);
  }

  finish(): GroupCounts {
    const triples = new Map<number, Float64Array>();
    this.tallies.forEach((tally, groupCode) => {
      const values = new GrowableArray<Float64Array<ArrayBuffer>>(Float64Array);
      tally.forEach((row, column, count) => {
        values.append([row, column, count]);
      });
      triples.set(groupCode, values.finish());
    });
    return { triples, fractional: this.tallies.some(({ fractional }) => fractional) };
  }
}

/** The counts of some groups; by default of all. */
export function selectCounts({ triples, fractional }: GroupCounts, groupCodes?: readonly number[]): PairCounts {
  const parts = (groupCodes ?? [...triples.keys()]).flatMap((code) => triples.get(code) ?? []);
  return {
    fractional,
    forEach(visit) {
      for (const part of parts) for (let i = 0; i < part.length; i += 3) visit(part[i], part[i + 1], part[i + 2]);
    },
  };
}

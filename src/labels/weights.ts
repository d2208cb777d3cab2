import { createInputError } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';

export function isCount(value: unknown): value is number {
  return typeof value === 'number' && value >= 0 && value < Infinity;
}

export function throwInvalidCount(value: unknown, subject: string): never {
  throw createInputError(`${subject} is ${quoteValue(value)}; it must be a finite number, zero or more`);
}

/** A validated copy of a range of `sampleWeight`. */
export function toWeights(sampleWeight: ArrayLike<unknown>, start: number, end: number): Float64Array {
  const weights = new Float64Array(end - start);
  for (let i = start; i < end; i++) {
    const weight = typeof sampleWeight[i] === 'bigint' ? Number(sampleWeight[i]) : sampleWeight[i];
    weights[i - start] = isCount(weight) ? weight : throwInvalidCount(weight, `sampleWeight[${i}]`);
  }
  return weights;
}

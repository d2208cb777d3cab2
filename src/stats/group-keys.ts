export interface KeyGroups {
  /** Distinct and ascending. A key whose samples all have weight 0 is left out. */
  keys: Float64Array;
  /** The total weight of each key. */
  counts: Float64Array;
  /** For each sample, an index into `keys`; 0 for a sample of weight 0. */
  groupIndices: Uint32Array;
}

/** Groups samples by numeric key, with a result that does not depend on their order. */
export function groupByKey(sampleKeys: Float64Array, weights: ArrayLike<number> | undefined): KeyGroups {
  const { length } = sampleKeys;
  const indexByKey = new Map<number, number>();
  for (let sample = 0; sample < length; sample++) if (weights?.[sample] !== 0) indexByKey.set(sampleKeys[sample], 0);
  const keys = Float64Array.from(indexByKey.keys()).sort();
  for (const [index, key] of keys.entries()) indexByKey.set(key, index);
  const counts = new Float64Array(keys.length);
  const groupIndices = new Uint32Array(length);
  for (let sample = 0; sample < length; sample++) {
    groupIndices[sample] = indexByKey.get(sampleKeys[sample]) ?? 0;
    counts[groupIndices[sample]] += weights?.[sample] ?? 1;
  }
  return { keys, counts, groupIndices };
}

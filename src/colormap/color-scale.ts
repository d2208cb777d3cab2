import { COLORMAP_SIZE } from './colormap.js';

export interface ColorScale {
  kind: 'linear' | 'log';
  min: number;
  max: number;
}

/** An empty range is opened by a tenth each way, as matplotlib's colorbar does. */
export function widenEmptyScale(scale: ColorScale): ColorScale {
  const { min, max } = scale;
  if (max - min > 1e-15 * Math.max(Math.abs(min), Math.abs(max))) return scale;
  const margin = 0.1 * Math.abs(min) || 0.1;
  return { ...scale, min: min - margin, max: max + margin };
}

/** 0 at the scale's minimum and 1 at its maximum. */
function normalizeValue({ kind, min, max }: ColorScale, value: number): number {
  if (max === min) return 0;
  if (kind === 'linear') return (value - min) / (max - min);
  return value > 0 ? Math.log(value / min) / Math.log(max / min) : 0;
}

/**
 * The colormap entry of each value. Values beyond the scale take the colour at its end, and NaN the
 * index after the last.
 * @param areIntegers The values are integer counts, which matplotlib scales in single precision.
 */
export function computeColorIndices(scale: ColorScale, values: Float64Array, areIntegers = false): Uint16Array {
  const { kind, min, max } = scale;
  const isSinglePrecision = areIntegers && kind === 'linear' && max > min && max - min <= 1e8;
  const normalize = (value: number): number =>
    isSinglePrecision ? Math.fround(Math.fround(value - min) / (max - min)) : normalizeValue(scale, value);
  const getIndex = (value: number): number =>
    Math.max(0, Math.min(COLORMAP_SIZE - 1, Math.floor(normalize(value) * COLORMAP_SIZE)));
  // A large matrix is mostly zeros.
  const indices = new Uint16Array(values.length).fill(getIndex(0));
  for (let i = 0, { length } = values; i < length; i++)
    if (values[i] !== 0) indices[i] = Number.isNaN(values[i]) ? COLORMAP_SIZE : getIndex(values[i]);
  return indices;
}

import { type ColorScale, computeColorIndices, widenEmptyScale } from '../../colormap/color-scale.js';
import { getColormap } from '../../colormap/colormap.js';
import { throwInvalidOption } from '../../core/options.js';
import type { Colorbar } from '../../layout/colorbar.js';
import type { Color } from '../../scene/scene.js';
import type { CellColors } from './heatmap.js';
import type { HeatmapOptions } from './heatmap-options.js';

export interface ValueRange {
  min: number;
  max: number;
  /** Infinity if no value is positive. */
  minPositive: number;
}

export interface Coloring {
  scale: ColorScale;
  colors: readonly Color[];
  colorbar?: Colorbar;
}

/** NaN is skipped. */
export function getValueRange(tables: readonly Float64Array[]): ValueRange {
  let min = Infinity;
  let max = -Infinity;
  let minPositive = Infinity;
  for (const values of tables) {
    for (let i = 0, { length } = values; i < length; i++) {
      const value = values[i];
      // A large matrix is mostly zeros.
      if (value === 0 && min <= 0 && max >= 0) continue;
      if (value < min) min = value;
      if (value > max) max = value;
      if (value > 0 && value < minPositive) minPositive = value;
    }
  }
  return min <= max ? { min, max, minPositive } : { min: 0, max: 0, minPositive };
}

function createColorScale({ scale: kind = 'linear', vmin, vmax }: HeatmapOptions, range: ValueRange): ColorScale {
  if (kind === 'log' && range.min < 0) throwInvalidOption('scale', kind, '"linear" for negative values');
  const [minPositive, high] = kind === 'log' && range.max === 0 ? [1, 1] : [range.minPositive, range.max];
  // With the smallest value at least a fifth of the way up, a count of one does not take the colour of zero.
  const low = kind === 'log' && range.min === 0 ? minPositive / Math.max(2, (high / minPositive) ** 0.25) : range.min;
  const min = vmin ?? low;
  const max = vmax ?? high;
  if (kind === 'log' && min <= 0) throwInvalidOption('vmin', min, 'above 0 on a log scale');
  if (min > max && vmin !== undefined) throwInvalidOption('vmin', min, `at most the scale's high end, ${max}`);
  if (min > max) throwInvalidOption('vmax', max, `at least the scale's low end, ${min}`);
  return { kind, min, max };
}

export function createColoring(options: HeatmapOptions, range: ValueRange, isPercent = false): Coloring {
  const colors = getColormap(options.cmap as string);
  const exactScale = createColorScale(options, range);
  if (options.colorbar === false) return { scale: exactScale, colors };
  const scale = widenEmptyScale(exactScale);
  return {
    scale,
    colors,
    colorbar: { scale, colors, label: options.colorbarLabel ?? '', tickFormat: isPercent ? 'percent' : undefined },
  };
}

/** NaN takes `missingColor`, which is not on the scale. */
export function colorCells(
  { scale, colors }: Coloring,
  values: Float64Array,
  missingColor: Color,
  areIntegers = false,
): CellColors {
  return {
    cells: computeColorIndices(scale, values, areIntegers),
    palette: [...colors, missingColor],
    zeroIndex: computeColorIndices(scale, Float64Array.of(0))[0],
  };
}

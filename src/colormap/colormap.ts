import { msg } from '../core/message.js';
import { throwInvalidOption, throwUnknownValue } from '../core/options.js';
import tables from './tables.json';

export const COLORMAP_NAMES: readonly string[] = Object.keys(tables).filter((name) => !name.endsWith('_r'));
export const COLORMAP_SIZE = 256;

const decodedTables = new Map<string, readonly number[]>();

function getNamedColormap(name: string): readonly number[] {
  const key = name.toLowerCase();
  return decodedTables.getOrInsertComputed(key, () => {
    const [, base64] =
      Object.entries(tables).find(([tableName]) => tableName.toLowerCase() === key) ??
      throwUnknownValue(msg`{cmap}`, name, COLORMAP_NAMES);
    const bytes = Buffer.from(base64, 'base64');
    return Array.from({ length: COLORMAP_SIZE }, (_, i) => bytes.readUIntBE(3 * i, 3));
  });
}

export function parseColor(color: string, optionName: string): number {
  const hex =
    /^#([\da-f]{3}|[\da-f]{6})$/i.exec(color)?.[1] ??
    throwInvalidOption(optionName, color, 'a colour such as "#1f77b4"');
  return Number.parseInt(hex.length === 3 ? hex.replace(/./g, '$&$&') : hex, 16);
}

/** Evenly spaced stops, blended in RGB, as `LinearSegmentedColormap.from_list` does. */
function interpolateColors(colors: readonly string[]): readonly number[] {
  if (colors.length < 2) throwInvalidOption('cmap', colors, 'a name or at least two colours');
  const stops = colors.map((color) => parseColor(color, 'cmap'));
  return Array.from({ length: COLORMAP_SIZE }, (_, i) => {
    const position = (i * (stops.length - 1)) / (COLORMAP_SIZE - 1);
    const lowerStop = Math.min(Math.floor(position), stops.length - 2);
    const getChannel = (shift: number): number => {
      const from = (stops[lowerStop] >> shift) & 255;
      const to = (stops[lowerStop + 1] >> shift) & 255;
      return Math.floor(from + (to - from) * (position - lowerStop)) << shift;
    };
    return getChannel(16) | getChannel(8) | getChannel(0);
  });
}

/** 256 colours as 0xRRGGBB, from one of matplotlib's names or from a list of colours. */
export function getColormap(cmap: string | readonly string[]): readonly number[] {
  return typeof cmap === 'string' ? getNamedColormap(cmap) : interpolateColors(cmap);
}

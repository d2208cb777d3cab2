import { formatFixed } from '../core/number-format.js';
import { floorDivide, getMagnitude, getPowerOfTen } from './linear-ticks.js';

/** Labels are written in full from 1e-4 to below 1e6. */
const PLAIN_MAGNITUDES = { above: -5, below: 6 };
/** An offset is taken out only when it saves four digits. */
const MIN_OFFSET = 1000;

export interface TickLabels {
  labels: string[];
  /** What the labels are multiplied by and added to, such as `1e6` or `+1e4`; empty when they stand alone. */
  offset: string;
}

/** The leading digits that all ticks share. */
function findCommonOffset(ticks: readonly number[]): number {
  const first = ticks[0];
  const last = ticks[ticks.length - 1];
  if (ticks.length < 2 || (first <= 0 && last >= 0)) return 0;
  const [small, large] = first > 0 ? [first, last] : [-last, -first];
  const findSharedUnit = (difference: number): number => {
    let exponent = Math.ceil(Math.log10(large));
    while (floorDivide(large, getPowerOfTen(exponent)) - floorDivide(small, getPowerOfTen(exponent)) <= difference)
      exponent--;
    return getPowerOfTen(exponent + 1);
  };
  let unit = findSharedUnit(0);
  // Ticks such as 999.9 and 1000.1 share no digit, and yet lie close together.
  if ((large - small) / unit <= 0.01) unit = findSharedUnit(1);
  const leading = floorDivide(large, unit);
  return leading >= MIN_OFFSET ? Math.sign(first) * leading * unit : 0;
}

/** The fewest decimals that show every value to a thousandth of the range. */
function countDecimals(values: readonly number[]): number {
  const magnitude = getMagnitude(values[values.length - 1] - values[0] || 1);
  const tolerance = 1e-3 * getPowerOfTen(magnitude);
  const isSufficient = (decimals: number): boolean =>
    values.every((value) => Math.abs(value - Math.round(value * 10 ** decimals) / 10 ** decimals) < tolerance);
  let decimals = Math.max(0, 3 - magnitude);
  while (decimals >= 0 && isSufficient(decimals)) decimals--;
  return decimals + 1;
}

function formatOffset(offset: number): string {
  const magnitude = getMagnitude(Math.abs(offset));
  const digits = Number((offset / getPowerOfTen(magnitude)).toPrecision(10));
  return `${offset > 0 ? '+' : ''}${digits}${magnitude ? `e${magnitude}` : ''}`;
}

/** Labels for ascending ticks on an axis from `min` to `max`, as matplotlib's ScalarFormatter writes them. */
export function formatTickLabels(ticks: readonly number[], min: number, max: number): TickLabels {
  const visible = ticks.filter((tick) => tick >= min && tick <= max);
  const offset = findCommonOffset(visible);
  const magnitude = getMagnitude(offset ? max - min : Math.max(0, ...visible.map(Math.abs)) || 1);
  const exponent = magnitude > PLAIN_MAGNITUDES.above && magnitude < PLAIN_MAGNITUDES.below ? 0 : magnitude;
  const values = ticks.map((tick) => (tick - offset) / getPowerOfTen(exponent));
  const decimals = countDecimals(values);
  return {
    labels: values.map((value) => formatFixed(Math.abs(value) < 1e-8 ? 0 : value, decimals)),
    offset: (exponent ? `1e${exponent}` : '') + (offset ? formatOffset(offset) : ''),
  };
}

const STEPS = [1, 2, 2.5, 5, 10];
const MAX_INTERVALS = 9;
const MIN_TICKS = 2;

/** Correctly rounded, which `10 ** n` is not for every negative n. */
export function getPowerOfTen(exponent: number): number {
  return Number(`1e${exponent}`);
}

export function getMagnitude(value: number): number {
  return Math.floor(Math.log10(value));
}

/** The floor of the exact quotient, as Python's `//` gives it: 1 // 0.1 is 9. */
export function floorDivide(dividend: number, divisor: number): number {
  const remainder = dividend % divisor;
  return Math.round((dividend - remainder) / divisor) - (remainder < 0 ? 1 : 0);
}

/** The multiples of `step` that span the range. An end within rounding error of a multiple counts as on it. */
function listMultiples(min: number, max: number, step: number, shift: number): number[] {
  const tolerance = Math.min(0.4999, Math.max(1e-10, (Math.abs(shift) / step) * 1e-12));
  const base = floorDivide(min, step) * step;
  const first = Math.floor((min - base) / step + tolerance);
  const last = Math.ceil((max - base) / step - tolerance);
  return Array.from({ length: last - first + 1 }, (_, i) => (first + i) * step + base);
}

/**
 * Round values as matplotlib's AutoLocator picks them, for an axis that holds `maxIntervals` labels.
 * The first and the last may lie beyond the range; they still affect the format of the rest.
 */
export function computeLinearTicks(min: number, max: number, maxIntervals: number): number[] {
  const intervals = Math.max(1, Math.min(MAX_INTERVALS, Math.floor(maxIntervals)));
  const middle = (min + max) / 2;
  // A narrow range far from zero is moved toward it, where steps can be counted exactly.
  const isFarFromZero = Math.abs(middle) / (max - min) >= 100;
  const shift = isFarFromZero ? Math.sign(middle) * getPowerOfTen(getMagnitude(Math.abs(middle))) : 0;
  const [low, high] = [min - shift, max - shift];

  const unit = getPowerOfTen(getMagnitude((max - min) / intervals));
  const steps = [...STEPS.slice(0, -1).map((step) => 0.1 * step), ...STEPS, 20].map((step) => step * unit);
  let ticks: number[] = [];
  for (let i = steps.findIndex((step) => step >= (high - low) / intervals); i >= 0; i--) {
    ticks = listMultiples(low, high, steps[i], shift);
    if (ticks.filter((tick) => tick >= low && tick <= high).length >= MIN_TICKS) break;
  }
  return ticks.map((tick) => tick + shift);
}

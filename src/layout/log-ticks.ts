import { getMagnitude } from './linear-ticks.js';

/** 1, 2, 5, 10, … while there is room for them, else powers of ten, else every so many of those. */
export function computeLogTicks(min: number, max: number, capacity: number): number[] {
  const first = getMagnitude(min);
  const exponents = Array.from({ length: getMagnitude(max) - first + 1 }, (_, i) => first + i);
  const listTicks = (digits: number[]): number[] =>
    exponents
      .flatMap((exponent) => digits.map((digit) => Number(`${digit}e${exponent}`)))
      .filter((tick) => tick >= min && tick <= max);
  const maxTicks = Math.max(2, Math.min(10, Math.floor(capacity)));
  const fine = listTicks([1, 2, 5]);
  if (fine.length <= maxTicks) return fine;
  const powers = listTicks([1]);
  return powers.filter((_, i) => i % Math.ceil(powers.length / maxTicks) === 0);
}

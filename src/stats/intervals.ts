import { getNormalQuantile } from '../core/normal.js';

export type Interval = [low: number, high: number];
export type Proportion = [successes: number, trials: number];

/** The z for which a standard normal variable lies within ±z with probability `confidence`. */
export function getCriticalValue(confidence: number): number {
  return -getNormalQuantile((1 - confidence) / 2);
}

/** Wilson's score interval for a proportion. With no trials, it is 0 to 1. */
export function computeWilsonInterval(successes: number, trials: number, z: number): Interval {
  if (trials === 0) return [0, 1];
  const center = (successes + (z * z) / 2) / (trials + z * z);
  const radius = (z * Math.sqrt((successes * (trials - successes)) / trials + (z * z) / 4)) / (trials + z * z);
  return [successes === 0 ? 0 : center - radius, successes === trials ? 1 : center + radius];
}

/** Miettinen and Nurminen's score interval for the ratio of two independent proportions. `second` must have a success. */
export function computeRatioInterval(first: Proportion, second: Proportion, z: number): Interval {
  const [x1, n1] = first;
  const [x2, n2] = second;
  const correction = (n1 + n2) / (n1 + n2 - 1);
  // The score statistic falls as the ratio rises.
  const computeScore = (ratio: number): number => {
    const linear = n1 * ratio + x1 + n2 + x2 * ratio;
    const discriminant = Math.max(0, linear * linear - 4 * (n1 + n2) * ratio * (x1 + x2));
    const p2 = (2 * (x1 + x2)) / (linear + Math.sqrt(discriminant));
    const p1 = ratio * p2;
    const variance = (p1 * (1 - p1)) / n1 + (ratio * ratio * p2 * (1 - p2)) / n2;
    return (x1 / n1 - (ratio * x2) / n2) / Math.sqrt(Math.max(variance * correction, Number.MIN_VALUE));
  };
  const solveRatio = (score: number): number => {
    let low = -60;
    let high = 60;
    for (let iteration = 0; iteration < 50; iteration++) {
      const middle = (low + high) / 2;
      if (computeScore(Math.exp(middle)) > score) low = middle;
      else high = middle;
    }
    return Math.exp(low);
  };
  return [x1 === 0 ? 0 : solveRatio(z), solveRatio(-z)];
}

/** An estimate with its interval. */
export interface Estimate {
  value: number;
  interval: Interval;
}

/** Newcombe's interval for `next` minus `base`, from their own intervals and the correlation of their estimates. */
export function computeNewcombeInterval(base: Estimate, next: Estimate, correlation: number): Interval {
  const combine = (first: number, second: number): number =>
    Math.sqrt(Math.max(0, first * first + second * second - 2 * correlation * first * second));
  const change = next.value - base.value;
  return [
    change - combine(next.value - next.interval[0], base.interval[1] - base.value),
    change + combine(next.interval[1] - next.value, base.value - base.interval[0]),
  ];
}

/** The smallest interval that contains all `values`, clipped to `range`. */
export function spanValues(values: readonly number[], [minimum, maximum]: Interval): Interval {
  return [Math.max(minimum, Math.min(...values)), Math.min(maximum, Math.max(...values))];
}

/** Null in place of an interval with undefined bounds or no width. */
export function nullifyInterval(interval: Interval): Interval | null {
  return interval[1] > interval[0] && interval.every(Number.isFinite) ? interval : null;
}

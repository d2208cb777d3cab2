import { getNormalQuantile } from '../core/normal.js';

/** Maps a domain onto an axis, linearly after `transform`. */
export interface Scale {
  kind: 'linear' | 'log' | 'probit' | 'band';
  /** The values at the left or bottom end, and at the other. */
  domain: readonly [number, number];
  transform(value: number): number;
}

const TRANSFORMS = { linear: Number, band: Number, log: Math.log10, probit: getNormalQuantile };

export function createScale(kind: Scale['kind'], start: number, end: number): Scale {
  return { kind, domain: [start, end], transform: TRANSFORMS[kind] };
}

/** Band k is centred on k. `padding` is in bands. */
export function createBandScale(count: number, isReversed: boolean, padding = 0): Scale {
  const first = -0.5 - padding;
  const last = count - 0.5 + padding;
  return isReversed ? createScale('band', last, first) : createScale('band', first, last);
}

/** A function from values to positions in a range. The operations are matplotlib's, whose rounding decides ties. */
export function mapToRange({ domain, transform }: Scale, from: number, to: number): (value: number) => number {
  const start = transform(domain[0]);
  const perUnit = 1 / (transform(domain[1]) - start);
  const slope = (to - from) * perUnit;
  const intercept = (to - from) * (-start * perUnit) + from;
  return (value) => slope * transform(value) + intercept;
}

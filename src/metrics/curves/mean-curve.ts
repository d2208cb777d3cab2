/** Points whose x is monotonic, in either direction. */
export interface CurvePoints {
  xs: readonly number[];
  ys: readonly number[];
  /** Each point's y holds until the next point's x. */
  isStepped?: boolean;
}

const MACRO_STEPS = 1000;

/** Positions from 0 to 1. They are denser toward the ends, where ROC and DET curves bend. */
export function createEndDenseGrid(length: number): number[] {
  return Array.from({ length }, (_, i) => (1 - Math.cos((Math.PI * i) / (length - 1))) / 2);
}

/** A curve's values at ascending positions; NaN outside its range. Stepped curves run toward lower x. */
export function sampleCurve({ xs, ys, isStepped }: CurvePoints, positions: readonly number[]): number[] {
  const isDescending = xs[0] > xs[xs.length - 1];
  const last = xs.length - 1;
  const getX = (i: number): number => xs[isDescending ? last - i : i];
  const getY = (i: number): number => ys[isDescending ? last - i : i];
  let index = 0;
  return positions.map((x) => {
    if (x < getX(0) || x > getX(last)) return Number.NaN;
    if (isStepped) {
      while (index < last && getX(index) < x) index++;
      return getY(index);
    }
    while (index < last && getX(index + 1) <= x) index++;
    if (index === last) return getY(index);
    return getY(index) + ((getY(index + 1) - getY(index)) * (x - getX(index))) / (getX(index + 1) - getX(index));
  });
}

/** The mean of curves from 0 to 1, at 1,001 even steps. */
export function averageCurves(curves: readonly CurvePoints[]): { xs: number[]; ys: number[] } {
  const xs = Array.from({ length: MACRO_STEPS + 1 }, (_, i) => i / MACRO_STEPS);
  const totals = new Float64Array(xs.length);
  for (const curve of curves) for (const [i, y] of sampleCurve(curve, xs).entries()) totals[i] += y;
  return { xs, ys: Array.from(totals, (total) => total / curves.length) };
}

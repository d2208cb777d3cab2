import type { Steps } from '../core/steps.js';

/** Weighted binary outcomes with one predictor. */
export interface LogisticData {
  predictors: Float64Array;
  outcomes: Uint8Array;
  weights: Float64Array;
}

export interface LogisticFit {
  /** The slope, or the intercept if the slope was fixed; NaN if the likelihood has no finite maximum. */
  value: number;
  /** From the inverse of the information matrix. */
  variance: number;
  /** The derivative of `value` by each sample's weight. */
  computeInfluence(): Float64Array;
}

const MAX_ITERATIONS = 100;
/** Newton's method converges quadratically, so the error after a step of this size is near its square. */
const STEP_TOLERANCE = 1e-6;

/** The gradient (2 entries) and the information matrix (3 entries) of the log-likelihood. */
function sumDerivatives({ predictors, outcomes, weights }: LogisticData, intercept: number, slope: number): number[] {
  let g0 = 0;
  let g1 = 0;
  let h00 = 0;
  let h01 = 0;
  let h11 = 0;
  for (let row = 0, { length } = predictors; row < length; row++) {
    const x = predictors[row];
    const probability = 1 / (1 + Math.exp(-intercept - slope * x));
    const residual = weights[row] * (outcomes[row] - probability);
    const curvature = weights[row] * probability * (1 - probability);
    g0 += residual;
    g1 += residual * x;
    h00 += curvature;
    h01 += curvature * x;
    h11 += curvature * x * x;
  }
  return [g0, g1, h00, h01, h11];
}

/** The lowest and highest predictor of the negatives, and then of the positives. */
function findClassRanges({ predictors, outcomes, weights }: LogisticData): Float64Array {
  const ranges = Float64Array.of(Infinity, -Infinity, Infinity, -Infinity);
  for (let row = 0, { length } = predictors; row < length; row++) {
    if (weights[row] === 0) continue;
    const offset = 2 * outcomes[row];
    if (predictors[row] < ranges[offset]) ranges[offset] = predictors[row];
    if (predictors[row] > ranges[offset + 1]) ranges[offset + 1] = predictors[row];
  }
  return ranges;
}

function hasFiniteSolution(data: LogisticData, isSlopeFixed: boolean): boolean {
  const [negativeMin, negativeMax, positiveMin, positiveMax] = findClassRanges(data);
  if (isSlopeFixed) return negativeMin < Infinity && positiveMin < Infinity;
  return positiveMin < negativeMax && negativeMin < positiveMax;
}

/** Logistic regression by Newton's method. With `isSlopeFixed`, the predictor is an offset. */
export function* fitLogistic(data: LogisticData, isSlopeFixed: boolean): Steps<LogisticFit> {
  const { predictors, outcomes } = data;
  let intercept = 0;
  let slope = 1;
  let derivatives = sumDerivatives(data, intercept, slope);
  const iterationCount = hasFiniteSolution(data, isSlopeFixed) ? MAX_ITERATIONS : 0;
  for (let iteration = 0; iteration < iterationCount; iteration++) {
    const [g0, g1, h00, h01, h11] = derivatives;
    const determinant = h00 * h11 - h01 * h01;
    let interceptStep = isSlopeFixed ? g0 / h00 : (h11 * g0 - h01 * g1) / determinant;
    let slopeStep = isSlopeFixed ? 0 : (h00 * g1 - h01 * g0) / determinant;
    const stepSize = Math.abs(interceptStep) + Math.abs(slopeStep);
    if (stepSize < STEP_TOLERANCE) return createFit(intercept + interceptStep, slope + slopeStep, derivatives);
    if (!(stepSize < 10) || !(isSlopeFixed || determinant > 0)) {
      // Saturated probabilities have almost no curvature. A zero slope has the most.
      const isRestart = iteration === 0 && !isSlopeFixed;
      const scale = 10 / stepSize;
      interceptStep = isRestart ? -intercept : interceptStep * scale;
      slopeStep = isRestart ? -slope : slopeStep * scale;
    }
    // The likelihood is concave, so a step overshoots only if the derivative along it turns clearly negative.
    for (let halving = 0; halving < 50; halving++) {
      yield { completed: iteration, total: MAX_ITERATIONS, name: '' };
      derivatives = sumDerivatives(data, intercept + interceptStep, slope + slopeStep);
      const initialRise = g0 * interceptStep + g1 * slopeStep;
      const finalRise = derivatives[0] * interceptStep + derivatives[1] * slopeStep;
      if (!(initialRise > 0) || finalRise > -0.3 * initialRise) break;
      interceptStep /= 2;
      slopeStep /= 2;
    }
    intercept += interceptStep;
    slope += slopeStep;
  }
  return createFit(Number.NaN, Number.NaN, derivatives);

  function createFit(finalIntercept: number, finalSlope: number, [, , h00, h01, h11]: number[]): LogisticFit {
    const determinant = h00 * h11 - h01 * h01;
    const [constant, factor] = isSlopeFixed ? [1 / h00, 0] : [-h01 / determinant, h00 / determinant];
    return {
      value: isSlopeFixed ? finalIntercept : finalSlope,
      variance: isSlopeFixed ? constant : factor,
      computeInfluence: () =>
        predictors.map(
          (x, row) => (constant + factor * x) * (outcomes[row] - 1 / (1 + Math.exp(-finalIntercept - finalSlope * x))),
        ),
    };
  }
}

function getNormalDensity(z: number): number {
  return Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
}

/** P(Z > z) for a standard normal Z, with full relative precision far into the tail. */
export function getNormalTail(z: number): number {
  if (z < 0) return 1 - getNormalTail(-z);
  if (z < 2.5) {
    // P(0 < Z < z) is the density times z + z³/3 + z⁵/15 + …
    let series = 0;
    for (let term = z, odd = 3; term > series * 1e-17; odd += 2) {
      series += term;
      term *= (z * z) / odd;
    }
    return 0.5 - getNormalDensity(z) * series;
  }
  // Laplace's continued fraction.
  let denominator = z;
  for (let k = 150; k > 0; k--) denominator = z + k / denominator;
  return getNormalDensity(z) / denominator;
}

/** The z with P(Z < z) = probability. */
export function getNormalQuantile(probability: number): number {
  if (probability > 0.5) return -getNormalQuantile(1 - probability);
  if (!(probability > 0)) return probability === 0 ? -Infinity : Number.NaN;
  // Newton's method on the logarithm of the tail, which is concave, converges from this upper bound.
  let z = Math.sqrt(-2 * Math.log(2 * probability));
  for (let iteration = 0; iteration < 50; iteration++) {
    const tail = getNormalTail(z);
    const step = (Math.log(tail / probability) * tail) / getNormalDensity(z);
    z += step;
    if (Math.abs(step) < 1e-14) break;
  }
  return 0 - z;
}

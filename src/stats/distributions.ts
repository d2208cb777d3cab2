const SMALL_LOG_FACTORIALS = [0];
for (let n = 1; n < 1024; n++) SMALL_LOG_FACTORIALS.push(SMALL_LOG_FACTORIALS[n - 1] + Math.log(n));

/** Past the table, Stirling's series is exact to double precision. */
function getLogFactorial(n: number): number {
  if (n < SMALL_LOG_FACTORIALS.length) return SMALL_LOG_FACTORIALS[n];
  return (n + 0.5) * Math.log(n) - n + 0.5 * Math.log(2 * Math.PI) + (1 - 1 / (30 * n * n)) / (12 * n);
}

export function getLogChoices(total: number, chosen: number): number {
  return getLogFactorial(total) - getLogFactorial(chosen) - getLogFactorial(total - chosen);
}

export function getBinomialMass(successes: number, trials: number, probability: number): number {
  const logChoices = getLogChoices(trials, successes);
  return Math.exp(logChoices + successes * Math.log(probability) + (trials - successes) * Math.log1p(-probability));
}

/** The quantile of Student's t at the level of the normal quantile `z`, by Fisher's expansion. For 9 or more degrees. */
export function convertToStudentQuantile(z: number, degreesOfFreedom: number): number {
  const first = (z ** 3 + z) / 4;
  const second = (5 * z ** 5 + 16 * z ** 3 + 3 * z) / 96;
  const third = (3 * z ** 7 + 19 * z ** 5 + 17 * z ** 3 - 15 * z) / 384;
  return z + first / degreesOfFreedom + second / degreesOfFreedom ** 2 + third / degreesOfFreedom ** 3;
}

const SMALL_LOG_FACTORIALS = [0];
for (let n = 1; n < 128; n++) SMALL_LOG_FACTORIALS.push(SMALL_LOG_FACTORIALS[n - 1] + Math.log(n));

/** Past the table, Stirling's series is exact to double precision. */
function getLogFactorial(n: number): number {
  if (n < SMALL_LOG_FACTORIALS.length) return SMALL_LOG_FACTORIALS[n];
  return (n + 0.5) * Math.log(n) - n + 0.5 * Math.log(2 * Math.PI) + (1 - 1 / (30 * n * n)) / (12 * n);
}

export function getBinomialMass(successes: number, trials: number, probability: number): number {
  const logChoices = getLogFactorial(trials) - getLogFactorial(successes) - getLogFactorial(trials - successes);
  return Math.exp(logChoices + successes * Math.log(probability) + (trials - successes) * Math.log1p(-probability));
}

/** McNemar's exact two-sided test, from the two counts of discordant pairs. */
export function computeMcNemarPValue(firstCount: number, secondCount: number): number {
  const trials = firstCount + secondCount;
  let successes = Math.min(firstCount, secondCount);
  let tail = 0;
  for (let mass = getBinomialMass(successes, trials, 0.5); mass > tail * 1e-17; successes--) {
    tail += mass;
    mass *= successes / (trials - successes + 1);
  }
  return Math.min(1, 2 * tail);
}

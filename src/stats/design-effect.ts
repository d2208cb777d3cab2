/** Sums over subjects, of a proportion p whose subject i has s successes in t trials. */
export interface ClusteredProportion {
  successes: number;
  trials: number;
  /** Σ (s − p t)², which is the variance of the total successes. */
  residualSquares: number;
  /** Σ t² */
  trialSquares: number;
}

/**
 * The factor by which correlation within subjects multiplies a proportion's variance; at least 1. A few errors show
 * little of that correlation, so the estimate then moves toward its maximum, the subject size.
 */
export function computeDesignEffect({ successes, trials, residualSquares, trialSquares }: ClusteredProportion): number {
  if (trials === 0) return 1;
  const minorityCount = Math.min(successes, trials - successes);
  const subjectSize = trialSquares / trials;
  if (minorityCount <= 0) return Math.max(1, subjectSize);
  const observed = residualSquares / ((successes * (trials - successes)) / trials);
  const shrinkage = 1 / (1 + minorityCount) ** 2;
  return Math.max(1, shrinkage * subjectSize + (1 - shrinkage) * observed);
}

/** The design effect of a proportion, from each subject's successes and trials. */
export function measureDesignEffect(successCounts: Float64Array, trialCounts: Float64Array): number {
  const sums = { successes: 0, trials: 0, residualSquares: 0, trialSquares: 0 };
  for (const [subject, trials] of trialCounts.entries()) {
    sums.successes += successCounts[subject];
    sums.trials += trials;
    sums.trialSquares += trials * trials;
  }
  const proportion = sums.successes / sums.trials;
  for (const [subject, trials] of trialCounts.entries())
    sums.residualSquares += (successCounts[subject] - proportion * trials) ** 2;
  return computeDesignEffect(sums);
}

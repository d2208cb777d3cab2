import type { Steps } from '../../core/steps.js';
import { getCriticalValue, spanValues } from '../../stats/intervals.js';
import { computeNormalPValue } from '../../stats/p-values.js';
import { findPositiveProblem } from '../curves/binary-problem.js';
import { getSmallSampleFactor } from '../estimators/bootstrap.js';
import { getStatisticKey } from '../estimators/estimator.js';
import { computeVariance, countUnits, MIN_VARIANCE, type ScoreStatistic } from '../estimators/linearization.js';
import { MIN_UNIT_COUNT } from '../estimators/units.js';
import { getMetricRange } from '../registry.js';
import type { ScorePart } from '../report/evaluation.js';
import { getDeltaSkipReason } from '../report/report-intervals.js';
import type { ComparisonTests } from './comparison-types.js';
import { type ChangeEstimates, type ComparisonDesign, NO_INTERVAL } from './resampled-changes.js';

function* computeChangeVariance(
  [base, next]: readonly ScoreStatistic[],
  parts: readonly ScorePart[],
  nextIndices: Uint32Array | undefined,
): Steps<number> {
  const baseInfluence = yield* base.computeInfluence();
  const nextInfluence = yield* next.computeInfluence();
  if (!nextIndices)
    return computeVariance(baseInfluence, parts[0].design) + computeVariance(nextInfluence, parts[1].design);
  const differences = new Float64Array(baseInfluence.length);
  for (let row = 0, { length } = differences; row < length; row++)
    differences[row] = nextInfluence[nextIndices[row]] - baseInfluence[row];
  return computeVariance(differences, parts[0].design);
}

function standardize(change: number, variance: number): number {
  return change === 0 ? 0 : change / Math.sqrt(variance);
}

/**
 * The changes in metrics of scores. Two models' scores may have different scales, so each unit's contribution to the
 * metric is permuted, not its score. The variance of those permutations is the sampling variance plus change² / units.
 */
export function* estimateScoreChanges(design: ComparisonDesign, tests: ComparisonTests): Steps<ChangeEstimates> {
  const { base, next, nextIndices, confidence } = design;
  const estimates: ChangeEstimates = new Map();
  if (!base.scorePart || !next.scorePart) return estimates;
  const parts = [base.scorePart, next.scorePart];
  const subjectCounts = parts.flatMap((part) => (part.design.subjects ? countUnits(part.design) : []));
  const subjectCount = subjectCounts.length > 0 ? Math.min(...subjectCounts) : undefined;
  const factor = getSmallSampleFactor(confidence, subjectCount);
  const z = getCriticalValue(confidence) * factor;
  const isBinary = parts.every(({ scores }) => scores && findPositiveProblem(scores));
  const nextByKey = new Map(
    parts[1].statistics.map((statistic) => [getStatisticKey(statistic, next.labels), statistic]),
  );
  for (const statistic of parts[0].statistics) {
    const key = getStatisticKey(statistic, base.labels);
    const pair = [statistic, nextByKey.get(key) as ScoreStatistic];
    if (!pair[1] || !base.isRequested(statistic.metric)) continue;
    yield { completed: estimates.size, total: nextByKey.size, name: '' };
    const change = pair[1].value - statistic.value;
    const variance = yield* computeChangeVariance(pair, parts, nextIndices);
    const unitCounts = pair.map((member) => member.countUnits());
    const permutedCount = nextIndices ? unitCounts[0] : unitCounts[0] + unitCounts[1];
    let pValue = computeNormalPValue(standardize(change, variance + (change * change) / permutedCount));
    const hasInterval = pair.every((member) => !getDeltaSkipReason(member, subjectCount));
    if (isBinary && key === 'auc' && hasInterval) {
      const delongZ = standardize(change, variance) / factor;
      tests.delong = { pValue: computeNormalPValue(delongZ), z: delongZ };
      // With fewer units, DeLong's test rejects too often.
      if (Math.min(...unitCounts) >= MIN_UNIT_COUNT) pValue = tests.delong.pValue;
    }
    const standardError = variance > MIN_VARIANCE ? Math.sqrt(variance) : 0;
    const [minimum, maximum] = getMetricRange(statistic.metric);
    const bounds = [change - z * standardError, change + z * standardError];
    const interval = spanValues(bounds, [minimum - maximum, maximum - minimum]);
    estimates.set(key, { ...(hasInterval ? { interval, standardError } : NO_INTERVAL), pValue });
  }
  return estimates;
}

import { emitWarning } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { getNormalTail } from '../../core/normal.js';
import { computeMcNemarPValue } from '../../stats/distributions.js';
import { getCriticalValue, type Interval, summarizeReplicates } from '../../stats/intervals.js';
import { Resampler } from '../../stats/resample.js';
import { findPositiveProblem } from '../curves/binary-problem.js';
import { computeDeLongVariance, computePlacements } from '../curves/delong.js';
import { drawReplicates, findBootstrapObstacle } from '../estimators/bootstrap.js';
import type { Estimator, Statistic } from '../estimators/estimator.js';
import type { Evaluation } from '../report/evaluation.js';
import type { ReportOptions } from '../report/report-types.js';
import type { ComparisonTests } from './comparison-types.js';
import { type JointUnits, joinLabelUnits, joinRows, type Pairing } from './pair-runs.js';

/** The uncertainty of the change in one statistic of the base run. */
export interface ChangeEstimate extends Pick<Statistic, 'scope' | 'metric'> {
  interval: Interval;
  standardError: number;
}

type Options = ReportOptions & { confidence: number };

function createPairResampler(models: readonly Estimator[], joint: JointUnits | undefined, seed: number): () => void {
  const resampler = new Resampler(seed);
  if (!joint) {
    const samplers = models.map(({ counts }) => resampler.createMultinomialSampler(counts));
    return () => {
      for (const [i, model] of models.entries()) model.setWeights(samplers[i]());
    };
  }
  const drawWeights = resampler.createMultinomialSampler(joint.counts);
  const buffers = models.map(({ counts }) => new Float64Array(counts.length));
  return () => {
    const weights = drawWeights();
    for (const [i, units] of [joint.base, joint.next].entries()) {
      const buffer = buffers[i].fill(0);
      for (let unit = 0; unit < weights.length; unit++) buffer[units[unit]] += weights[unit];
      models[i].setWeights(buffer);
    }
  };
}

function bootstrapChanges(
  runs: readonly Evaluation[],
  models: readonly Estimator[],
  joint: JointUnits | undefined,
  options: Options,
): ChangeEstimate[] {
  const getKey = ({ scope, metric }: Statistic, { labels }: Evaluation): string =>
    typeof scope === 'number' ? `${metric}:${labels[scope]}` : `${scope}.${metric}`;
  const nextByKey = new Map(models[1].statistics.map((statistic) => [getKey(statistic, runs[1]), statistic]));
  const pairs = models[0].statistics.flatMap((base) => {
    const next = nextByKey.get(getKey(base, runs[0]));
    return next && runs[0].isRequested(base.metric) && base.intervalMethod !== 'delong' ? [{ base, next }] : [];
  });
  const obstacle = pairs.length > 0 && models.map((model) => findBootstrapObstacle(model, pairs.length)).find(Boolean);
  if (obstacle) emitWarning(options, msg`some changes have no interval: ${obstacle}`);
  if (obstacle) return [];
  const replicates = drawReplicates(
    pairs.map(
      ({ base, next }) =>
        () =>
          next.evaluate() - base.evaluate(),
    ),
    createPairResampler(models, joint, options.seed ?? 0),
  );
  for (const model of models) model.setWeights(model.counts);
  return pairs.map(({ base: { scope, metric } }, i) => ({
    scope,
    metric,
    ...summarizeReplicates(replicates[i], options.confidence),
  }));
}

function testMcNemar(runs: readonly Evaluation[], joint: JointUnits): ComparisonTests['mcnemar'] {
  const isCorrect = ({ labelEstimator: model }: Evaluation, unit: number): boolean =>
    'cells' in model ? model.cells.rows[unit] === model.cells.columns[unit] : model.exactMatches[unit] === 1;
  const countDiscordant = (wasCorrect: boolean): number =>
    joint.counts.reduce(
      (sum, count, unit) =>
        isCorrect(runs[0], joint.base[unit]) === wasCorrect && isCorrect(runs[1], joint.next[unit]) !== wasCorrect
          ? sum + count
          : sum,
      0,
    );
  const [broken, fixed] = [countDiscordant(true), countDiscordant(false)];
  return { pValue: computeMcNemarPValue(broken, fixed), broken, fixed };
}

/** The standard error of the change in a binary AUC. */
function computeAucError(runs: readonly Evaluation[], nextRows: Uint32Array | undefined): number | undefined {
  const [base, next] = runs.map(({ scores }) => scores && findPositiveProblem(scores));
  if (!base || !next || !runs[0].isRequested('auc')) return undefined;
  if (!nextRows) return Math.sqrt(computeDeLongVariance(base) + computeDeLongVariance(next));
  const nextPlacements = computePlacements(next);
  return Math.sqrt(
    computeDeLongVariance(
      base,
      computePlacements(base).map((placement, row) => nextPlacements[nextRows[row]] - placement),
    ),
  );
}

export function estimateChanges(
  runs: readonly [Evaluation, Evaluation],
  { by, nextRows }: Pairing,
  aucChange: number,
  options: Options,
): { tests: ComparisonTests; estimates: ChangeEstimate[] } {
  const [base, next] = runs;
  const joint = nextRows && joinLabelUnits(base, next, nextRows);
  const tests: ComparisonTests = joint
    ? { paired: true, pairedBy: by, mcnemar: testMcNemar(runs, joint) }
    : { paired: false };
  let estimates = bootstrapChanges(runs, [base.labelEstimator, next.labelEstimator], joint, options);
  if (base.scoreEstimator && next.scoreEstimator) {
    estimates = estimates.concat(
      bootstrapChanges(
        runs,
        [base.scoreEstimator, next.scoreEstimator],
        nextRows && joinRows(base.scoreEstimator.counts, nextRows),
        options,
      ),
    );
  }
  const standardError = computeAucError(runs, nextRows);
  if (standardError !== undefined) {
    const z = aucChange === 0 ? 0 : aucChange / standardError;
    const radius = getCriticalValue(options.confidence) * standardError;
    tests.delong = { pValue: Number.isNaN(z) ? z : Math.min(1, 2 * getNormalTail(Math.abs(z))), z };
    estimates.push({
      scope: 'overall',
      metric: 'auc',
      interval: [aucChange - radius, aucChange + radius],
      standardError,
    });
  }
  return { tests, estimates };
}

import type { Steps } from '../../core/steps.js';
import type { ScoredSamples } from '../curves/binary-problem.js';
import type { ScoredRun, Subjects } from '../run.js';
import { createReport } from './create-report.js';
import { createEvaluation } from './evaluation.js';
import type { ScoreReport } from './report-types.js';

/** AUC and average precision with the intervals of a report, overall and for each class and average. */
export function* computeScoreIntervals(
  scores: ScoredSamples,
  { confidence, subjects }: { confidence: number; subjects?: Subjects | undefined },
): Steps<ScoreReport> {
  const run = { scores, samples: subjects && { yTrue: scores.yTrue, subjects } } as ScoredRun;
  const options = { confidence, metrics: ['auc', 'averagePrecision'], onWarning() {} };
  return yield* createReport(yield* createEvaluation(run, options), options);
}

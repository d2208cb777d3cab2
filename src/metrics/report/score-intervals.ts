import type { ScoredSamples } from '../curves/binary-problem.js';
import type { Subjects } from '../run.js';
import { classificationReport } from './report.js';
import type { ScoreReport } from './report-types.js';

/** AUC and average precision with the intervals of a report, overall and for each class and average. */
export function computeScoreIntervals(
  scores: ScoredSamples,
  { confidence, subjects }: { confidence: number; subjects?: Subjects | undefined },
): ScoreReport {
  const run = { scores, samples: subjects && { yTrue: scores.yTrue, subjects } };
  const metrics = ['auc', 'averagePrecision'];
  return classificationReport(run as never, { confidence, metrics, onWarning() {} }) as unknown as ScoreReport;
}

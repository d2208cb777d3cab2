import type { Steps } from '../../core/steps.js';
import type { Interval } from '../../stats/intervals.js';
import { computeScoreIntervals } from '../report/score-intervals.js';
import { SCORED_SAMPLE_KEYS, type ScoredSamples } from './binary-problem.js';
import { getRequiredScores, getSourceSubjects, isRun, type ScoreSource } from './curve-input.js';

type AreaField = 'aucInterval' | 'averagePrecisionInterval';
type Intervals = { [Field in AreaField]?: Interval | null };

interface Curves extends Intervals {
  confidence?: number;
  classes?: (Intervals & { label: unknown })[];
  macro?: Intervals;
  micro?: Intervals & { confidence?: number };
}

/** If the curves were computed with `confidence`, sets the interval of each area to that of the report. */
export function* addAreaIntervals<Result extends Curves>(
  curves: Result,
  source: ScoreSource,
  field: AreaField,
): Steps<Result> {
  const { confidence } = curves.micro ?? curves;
  if (confidence === undefined) return curves;
  const entries = Object.entries(isRun(source) ? getRequiredScores(source) : source);
  const scores = Object.fromEntries(entries.filter(([key]) => SCORED_SAMPLE_KEYS.includes(key))) as ScoredSamples;
  const report: Curves = yield* computeScoreIntervals(scores, { confidence, subjects: getSourceSubjects(source) });
  const copyInterval = (target: Intervals | undefined, values: Intervals | undefined): void => {
    if (target) target[field] = values?.[field] ?? null;
  };
  if (!curves.classes) copyInterval(curves, report);
  copyInterval(curves.macro, report.macro);
  copyInterval(curves.micro, report.micro);
  const classReports = new Map(report.classes?.map((values) => [values.label, values]));
  for (const curve of curves.classes ?? []) copyInterval(curve, classReports.get(curve.label));
  return curves;
}

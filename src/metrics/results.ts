import type { Names } from '../labels/names.js';
import type { Comparison, GroupedComparison } from './comparison/compare.js';
import type { GateResult } from './gates/gates.js';
import type { ClassificationReport, GroupedReport } from './report/report-types.js';
import type { RunSet, SourceDescription } from './run-set.js';

export interface Verdict {
  /** False if any gate failed. */
  passed: boolean;
  gates: GateResult[];
  warnings: string[];
  sources: SourceDescription[];
}

/** What `evaluateRuns` gives: the fields of a report for one run, and those of a grouped report otherwise. */
export type EvaluationResult = Partial<ClassificationReport> & Partial<GroupedReport> & Verdict;

/** What `compareRuns` gives: the fields of a comparison, and with `by` those of a grouped comparison. */
export type ComparisonResult = Partial<Comparison> & Partial<GroupedComparison> & Verdict;

/** What a result's figures and example rows are made from. It is not part of the result's JSON. */
export interface ResultContext {
  kind: 'evaluation' | 'comparison';
  /** For a comparison: two models, the base run first. */
  runs: RunSet;
  /** The `names` option, resolved against the classes. */
  names: Names | undefined;
  /** The options of the call, which are the defaults of `renderReport`. */
  options: Readonly<Record<string, unknown>>;
}

const contexts = new WeakMap<object, ResultContext>();

export function setResultContext(result: Verdict, context: ResultContext): void {
  contexts.set(result, context);
}

/** Undefined for a result that was copied or parsed from JSON. */
export function getResultContext(result: object): ResultContext | undefined {
  return contexts.get(result);
}

import type { Label } from '../../labels/label.js';
import type { Names } from '../../labels/names.js';
import type { Interval } from '../../stats/intervals.js';

/** `inconclusive`: with `confidence`, a drop past its limit that is not significant. It does not fail the run. */
export type GateStatus = 'passed' | 'failed' | 'inconclusive';

/** `max-t` is the maximum of the standardized changes, over classes. Bonferroni's covers what that does not. */
export type Correction = 'none' | 'max-t' | 'bonferroni' | 'max-t+bonferroni';

export interface GateResult {
  /** As it was given. */
  gate: string;
  kind: 'min' | 'max' | 'maxDrop' | 'lostSamples';
  /** False only if `status` is `failed`. */
  passed: boolean;
  status: GateStatus;
  /** The metric's name. */
  score: string;
  label?: Label;
  /** The name of a group, or of a model for its overall result. */
  group?: string;
  /** The metric, or how far it dropped. NaN when it is undefined. */
  value: number;
  limit: number;
  /** For a drop: the metric in each run; null where the run lacks the class. */
  base?: number | null;
  next?: number | null;
  /** For a drop with `confidence`: the interval of `value`, without correction. */
  interval?: Interval;
  /** For a drop with `confidence`: two-sided, and corrected over the `testCount` classes or groups of this gate. */
  pValue?: number;
  correction?: Correction;
  testCount?: number;
  message: string;
}

export type GateFailure = GateResult;

export interface GateOptions {
  /** The display names that gates may use for classes. */
  names?: Names | undefined;
}

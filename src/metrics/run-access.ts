import type { Label } from '../labels/label.js';
import type { ScoredSamples } from './curves/binary-problem.js';
import { matchClasses } from './matrix/match-classes.js';
import { getMultilabelScores } from './multilabel/scores.js';
import type { AnyRun, MultilabelRun, SampleKeys } from './run.js';
import type { RunSet } from './run-set.js';

/** A label, a set of labels, or null for an invalid prediction. */
export type SampleValue = Label | readonly Label[] | null;

/** The samples of any run that has predictions. */
export interface SampleView extends SampleKeys {
  yTrue: ArrayLike<SampleValue>;
  yPred: ArrayLike<SampleValue>;
  invalidCounts?: MultilabelRun['invalidCounts'];
}

export function isMultilabelRun(run: AnyRun): run is MultilabelRun {
  return 'yTrue' in run;
}

/** The classes of a run, in display order. */
export function getRunLabels(run: AnyRun): readonly Label[] {
  if (isMultilabelRun(run)) return run.labels;
  if (run.matrix) return run.matrix.labels;
  // A run that was read for calibration may have only samples with confidences.
  const { yTrue, yScore } = (run.scores ?? run.samples) as Pick<ScoredSamples, 'yTrue' | 'yScore'>;
  return yScore instanceof Map ? [...yScore.keys()] : [...new Set(Array.from(yTrue as ArrayLike<Label>))];
}

/** For boxes and spans: the label of the unmatched row and column, which is no class. */
export function getRunBackground(run: AnyRun): Label | undefined {
  return isMultilabelRun(run) ? undefined : run.matrix?.background;
}

/** The classes of all runs, without the background. */
export function getRunSetLabels({ entries }: Pick<RunSet, 'entries'>): readonly Label[] {
  const labelLists = entries.map(({ run }) => getRunLabels(run).filter((label) => label !== getRunBackground(run)));
  return matchClasses(labelLists.map((labels) => ({ labels }))).labels;
}

export function getRunScores(run: AnyRun): ScoredSamples | undefined {
  return isMultilabelRun(run) ? getMultilabelScores(run) : run.scores;
}

/** Undefined for a counted matrix, for scores alone, and where samples were not requested. */
export function getSampleView(run: AnyRun): SampleView | undefined {
  const samples = isMultilabelRun(run) ? run : run.samples;
  return samples?.yPred ? (samples as SampleView) : undefined;
}

/** For sets of labels, whether they are equal and no predicted label is invalid. */
export function isCorrectSample({ yTrue, yPred, invalidCounts }: SampleView, sample: number): boolean {
  if (invalidCounts?.[sample]) return false;
  const actual = yTrue[sample];
  const predicted = yPred[sample];
  if (actual === predicted) return true;
  if (!Array.isArray(actual) || !Array.isArray(predicted)) return false;
  return actual.length === predicted.length && actual.every((label) => predicted.includes(label));
}

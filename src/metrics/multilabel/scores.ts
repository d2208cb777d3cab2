import type { ScoredSamples } from '../curves/binary-problem.js';
import type { MultilabelSamples } from './matrices.js';

/** The input of the curve functions, or undefined if the run has no `yScore`. */
export function getMultilabelScores({ yTrue, yScore, sampleWeight }: MultilabelSamples): ScoredSamples | undefined {
  return yScore && { yTrue, yScore, sampleWeight, multilabel: true };
}

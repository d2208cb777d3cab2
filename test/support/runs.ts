import { confusionMatrix } from 'confmat';

/** A run with rows, as `readPredictions` gives. */
export function createRun({ yScore = undefined, ids = undefined, ...samples }) {
  const { yTrue, sampleWeight } = samples;
  return {
    matrix: confusionMatrix(samples),
    samples: { ...samples, ids },
    scores: yScore && { yTrue, yScore, sampleWeight },
  };
}

/** The index of the class that each of `yTrue` is predicted as: itself with its recall, and else any other. */
export function simulatePredictions(yTrue, recalls, { uniform }) {
  const classCount = recalls.length;
  return yTrue.map((label) =>
    uniform() < recalls[label] ? label : (label + 1 + Math.floor(uniform() * (classCount - 1))) % classCount,
  );
}

import { createHash } from 'node:crypto';
import { confusionMatrixFromCounts, renderConfusionMatrix, renderRocCurve, rocCurve } from 'confmat';

export const hashBytes = (bytes) => createHash('sha1').update(bytes).digest('hex');

/** Of figures that between them use every engine. */
export async function hashFigures() {
  const matrix = confusionMatrixFromCounts({
    counts: [
      [3, 1],
      [0, 2],
    ],
    labels: ['猫', 'dog'],
  });
  const figures = ['png', 'svg', 'pdf'].map((format) => renderConfusionMatrix(matrix, { format }));
  return hashBytes(
    Buffer.concat(await Promise.all([...figures, renderRocCurve(rocCurve({ yTrue: [0, 1, 0], yScore: [1, 2, 3] }))])),
  );
}

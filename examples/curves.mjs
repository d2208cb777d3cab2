// Two models that tell malignant tumours from benign ones.
import { writeFile } from 'node:fs/promises';
import { precisionRecallCurve, readScores, renderPrecisionRecallCurve, renderRocCurve, rocCurve } from 'confmat';

const size = await readScores('examples/data/tumours-size.csv', { positive: 'malignant' });
const texture = await readScores('examples/data/tumours-texture.csv', { positive: 'malignant' });

await writeFile('examples/roc.png', await renderRocCurve({ size: rocCurve(size), texture: rocCurve(texture) }));
const curves = { size: precisionRecallCurve(size), texture: precisionRecallCurve(texture) };
await writeFile('examples/pr.png', await renderPrecisionRecallCurve(curves, { markBest: true }));

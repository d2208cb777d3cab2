// usage: npm run soak -- [RENDERS] [FORMAT…]
import { spawnSync } from 'node:child_process';
import { confusionMatrixFromCounts, renderConfusionMatrix, renderRocCurve, rocCurve } from 'confmat';
import { createCounts, createLabels, createScores } from '../bench/data.mjs';

const LIMIT_MB = 50;
/** Enough to fill the caches, and for two full collections: V8 lets about 100 MB of garbage build up before each. */
const WARM_UP = 10_000;
const [renders = '50000', ...formats] = process.argv.slice(2);

function render(i, format) {
  const size = [5 + 3 * Math.random(), 4 + 2 * Math.random()];
  const options = { format, size, dpi: [72, 100, 120][i % 3], onWarning() {} };
  const classes = 2 + (i % 9);
  const labels = [...new Set(createLabels(i % 4 ? 'latin' : 'chinese'))].slice(0, classes);
  if (i % 10 === 0) return renderRocCurve({ [labels[0]]: rocCurve(createScores(200)) }, options);
  return renderConfusionMatrix(confusionMatrixFromCounts({ counts: createCounts(labels.length), labels }), options);
}

/** The highest resident memory over some renders, in MB. */
async function measurePeak(count, format) {
  let peak = 0;
  for (let i = 0; i < count; i++) {
    await render(i, format);
    if (i % 50 === 0) peak = Math.max(peak, process.memoryUsage.rss() / 1e6);
  }
  return Math.round(peak);
}

if (formats.length === 1) {
  const warm = await measurePeak(WARM_UP, formats[0]);
  const peak = await measurePeak(Number(renders), formats[0]);
  console.log(`${formats[0]}: a peak of ${warm} MB while warming up, and of ${peak} MB over ${renders} more renders`);
  process.exitCode = peak - warm < LIMIT_MB ? 0 : 1;
} else {
  for (const format of formats.length > 0 ? formats : ['png', 'svg', 'pdf']) {
    const { status } = spawnSync(process.execPath, [import.meta.filename, renders, format], {
      stdio: 'inherit',
    });
    if (status !== 0) process.exitCode = 1;
  }
}

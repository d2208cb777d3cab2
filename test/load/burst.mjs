// Starts many renders at once, and prints the peak memory and the longest stall of the event loop.
import { confusionMatrixFromCounts, renderConfusionMatrix } from 'confmat';

const [format, count] = process.argv.slice(2);
const createMatrix = (i) =>
  confusionMatrixFromCounts({
    counts: Array.from({ length: 10 }, (_, row) => Array.from({ length: 10 }, (_, column) => i + row * column)),
  });
const matrices = Array.from({ length: Number(count) }, (_, i) => createMatrix(i));
const render = async (matrix) => (await renderConfusionMatrix(matrix, { format, locale: 'zh' })).length;
await render(matrices[0]);

let lastTurnTime = performance.now();
let maxStallMs = 0;
let turnCount = 0;
let timer = setImmediate(function recordTurn() {
  maxStallMs = Math.max(maxStallMs, performance.now() - lastTurnTime);
  lastTurnTime = performance.now();
  turnCount++;
  timer = setImmediate(recordTurn);
});
await Promise.all(matrices.map(render));
clearImmediate(timer);
console.log(JSON.stringify({ megabytes: process.resourceUsage().maxRSS / 1024, maxStallMs, turnCount }));

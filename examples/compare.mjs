// What changed from one model to the next.
import { writeFile } from 'node:fs/promises';
import { compareMatrices, formatComparison, readMatrix, renderComparison } from 'confmat';

const base = await readMatrix('examples/data/digits-bayes.csv');
const next = await readMatrix('examples/data/digits-logistic.csv');

console.log(formatComparison(compareMatrices(base, next)));
await writeFile('examples/compare.png', await renderComparison(base, next, { runNames: ['Naive Bayes', 'Logistic'] }));

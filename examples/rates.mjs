// Per-class rates: each row sums to 1.
import { writeFile } from 'node:fs/promises';
import { readMatrix, renderConfusionMatrix } from 'confmat';

const matrix = await readMatrix('examples/data/digits-bayes.csv');
const names = ['zero', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine'];
const png = await renderConfusionMatrix(matrix, { normalize: 'true', cmap: 'jet', rotation: 45, names });
await writeFile('examples/rates.png', png);

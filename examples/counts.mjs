// Raw counts, with every option at its default.
import { writeFile } from 'node:fs/promises';
import { readMatrix, renderConfusionMatrix } from 'confmat';

const matrix = await readMatrix('examples/data/digits-bayes.csv');
await writeFile('examples/counts.png', await renderConfusionMatrix(matrix));

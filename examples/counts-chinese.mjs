// The same counts in Chinese. No font needs to be installed.
import { writeFile } from 'node:fs/promises';
import { readMatrix, renderConfusionMatrix } from 'confmat';

const matrix = await readMatrix('examples/data/digits-bayes.csv');
const png = await renderConfusionMatrix(matrix, { locale: 'zh', names: [...'零一二三四五六七八九'] });
await writeFile('examples/counts-chinese.png', png);

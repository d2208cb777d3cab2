const { writeFileSync } = require('node:fs');
const { readMatrix, renderConfusionMatrix } = require('confmat');

readMatrix('pets.csv')
  .then((matrix) => renderConfusionMatrix(matrix, { locale: 'zh' }))
  .then((png) => writeFileSync('commonjs.png', png));

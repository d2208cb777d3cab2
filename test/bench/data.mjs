import { closeSync, existsSync, openSync, writeFileSync } from 'node:fs';

export const CIFAR = 'airplane automobile bird cat deer dog frog horse ship truck'.split(' ');

const drawBelow = (limit) => Math.floor(Math.random() * limit);

export function createCounts(classes) {
  const drawErrorCount = classes > 100 ? () => (Math.random() < 0.01 ? 1 + drawBelow(9) : 0) : () => drawBelow(30);
  const createRow = (i) =>
    Array.from({ length: classes }, (_, j) => (i === j ? 400 + drawBelow(500) : drawErrorCount()));
  return Array.from({ length: classes }, (_, i) => createRow(i));
}

/** Ten words that no cache has seen: of Latin letters, or of the 3,500 Chinese characters from U+4E00. */
export function createLabels(script) {
  const [first, range, length] = script === 'chinese' ? [0x4e00, 3500, 3] : [97, 26, 7];
  return CIFAR.map(() => String.fromCodePoint(...Array.from({ length }, () => first + drawBelow(range))));
}

export function createPredictions(rows, getLabel = (k) => k, List = Array) {
  const [yTrue, yPred] = [new List(rows), new List(rows)];
  for (let i = 0; i < rows; i++) {
    const actual = drawBelow(10);
    yTrue[i] = getLabel(actual);
    yPred[i] = getLabel(Math.random() < 0.9 ? actual : drawBelow(10));
  }
  return { yTrue, yPred };
}

export function createScores(rows) {
  const [yTrue, yScore] = [new Uint8Array(rows), new Float64Array(rows)];
  for (let i = 0; i < rows; i++) {
    yTrue[i] = drawBelow(2);
    yScore[i] = (Math.random() + Math.random() + 0.7 * yTrue[i]) / 2.7;
  }
  return { yTrue, yScore };
}

export function writeCsv(path, rows, getLabel, getSuffix = () => '') {
  if (existsSync(path)) return path;
  const file = openSync(path, 'w');
  writeFileSync(file, `y_true,y_pred${getSuffix() && ',confidence'}\n`);
  for (let rowCount = 0; rowCount < rows; rowCount += 100_000) {
    const { yTrue, yPred } = createPredictions(Math.min(100_000, rows - rowCount), getLabel);
    writeFileSync(file, yTrue.map((actual, i) => `${actual},${yPred[i]}${getSuffix()}\n`).join(''));
  }
  closeSync(file);
  return path;
}

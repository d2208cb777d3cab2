import { decodeCounts, IGNORED, isClass, resolveClasses } from '../labels/class-rules.js';
import { isSortedText } from '../labels/label.js';
import { matchLabels } from '../labels/raw-label.js';
import { assembleMatrix, getMatrixCells, selectLabels } from '../metrics/matrix/assemble.js';
import { ConfusionMatrix, sumOmitted } from '../metrics/matrix/matrix.js';
import { warnOfLookalikes } from '../tasks/single-label/label-validation.js';
import type { ReadOptions, ReadRequest } from './read-options.js';

/** Applies `ignore`, `labelMap` and `countInvalid`. The classes keep their order. */
function remapClasses(matrix: ConfusionMatrix, options: ReadOptions): ConfusionMatrix {
  const cells = getMatrixCells(matrix);
  const { classes, background } = cells;
  const isTrueClass = classes.map(() => !options.countInvalid);
  cells.forEach((row) => {
    isTrueClass[row] = true;
  });
  const codes = [...classes.keys()].filter((code) => classes[code] !== background);
  const trueCodes = codes.filter((code) => isTrueClass[code]);
  const getRawLabel = (code: number): string => String(classes[code]);
  const { predictedClasses } = resolveClasses(trueCodes.map(getRawLabel), codes.map(getRawLabel), options);
  if (background !== undefined) predictedClasses.splice(classes.indexOf(background), 0, background);
  // A true class is invalid as a prediction only if it is ignored.
  const decoded = decodeCounts(
    cells,
    predictedClasses.map((label) => label ?? IGNORED),
    predictedClasses,
    true,
  );
  const keptClasses = new Set(decoded.classes);
  const order = [...new Set(predictedClasses)].filter(isClass).filter((label) => keptClasses.has(label));
  const { rates, isOrderAssumed } = matrix;
  const omitted = sumOmitted([matrix.omitted, decoded.omitted]);
  return assembleMatrix({ ...decoded, omitted, rates, background }, isOrderAssumed ? undefined : order);
}

/** Sorted text labels in a file state no order, since pandas, R and confmat write them so by default. */
function markSortedOrder(matrix: ConfusionMatrix): ConfusionMatrix {
  const { labels, counts, leftOut, fractional } = matrix;
  if (!isSortedText(labels)) return matrix;
  return new ConfusionMatrix(labels, counts, leftOut, fractional, { ...matrix, isOrderAssumed: true });
}

/** The class rules, for a matrix that is already counted. */
export function applyClassRules(
  file: string,
  counted: ConfusionMatrix,
  options: ReadOptions,
  request: ReadRequest,
): ConfusionMatrix {
  const matrix = markSortedOrder(counted);
  const countInvalid = options.countInvalid && !request.isShard;
  const hasRules = options.ignore !== undefined || options.labelMap || countInvalid;
  const mapped = hasRules ? remapClasses(matrix, { ...options, countInvalid }) : matrix;
  warnOfLookalikes(file, mapped.labels, options);
  if (!options.labels || request.isShard) return mapped;
  const cells = getMatrixCells(mapped);
  return selectLabels(cells, (request.resolveNames ?? matchLabels)(Array.from(options.labels), cells.classes), options);
}

import { isMissingCell, isNumberCell } from '../../core/cell.js';
import { addErrorLocation, createInputError } from '../../core/diagnostics.js';
import { formatList, quoteValue } from '../../core/format-value.js';
import { checkTextLength, MAX_CLASSES } from '../../core/limits.js';
import { msg } from '../../core/message.js';
import { createClassLimitError, type Label } from '../../labels/label.js';
import { getLabelKey, parseLabels, toLabelKey } from '../../labels/raw-label.js';
import { assembleMatrix, type Cells, getMatrixCells, INVALID_CODE } from '../../metrics/matrix/assemble.js';
import { confusionMatrixFromCounts } from '../../metrics/matrix/from-counts.js';
import type { ConfusionMatrix } from '../../metrics/matrix/matrix.js';
import type { OpenedMatrix } from '../open/open-input.js';
import type { ReadOptions } from '../read-options.js';
import { CountReader, resolveDivisors } from '../scan/count-reader.js';
import { isConventionalName, normalizeHeader } from '../schema/column-names.js';
import type { LabelledGrid } from './labelled-grid.js';
import { detectRates, dropMargins, hasTotals, type NumericGrid, transposeGrid } from './matrix-margins.js';

const AXIS_PREFIX = /^(true|actual|pred|predicted)[ _:]+(?=\S)/i;
/** Headings that `formatMatrix` writes: of a class outside `labels` or the background, and of a column with no class. */
const CLASS_MARKER = /^\((other|background)\) (?=.)/;
const NO_CLASS_HEADING = /^\((invalid|other|无效|其他)\)$/;
const OUTCOME_NAMES = [
  /^(tn|truenegatives?)$/,
  /^(fp|falsepositives?)$/,
  /^(fn|falsenegatives?)$/,
  /^(tp|truepositives?)$/,
];

/** `cat` of `Predicted cat` or `true:cat`. */
function removeAxisPrefix(label: string): string {
  return label.replace(AXIS_PREFIX, '');
}

function isWrittenByConfmat({ rowTitle, columnTitle }: LabelledGrid): boolean {
  return ['true/predicted', 'predicted/true'].includes(`${rowTitle}/${columnTitle}`);
}

/** Gives a column the raw label of the only row that differs from it in letter case alone. */
function matchLetterCase(columnLabels: readonly string[], rowLabels: readonly string[]): string[] {
  const unmatchedRows = new Set(rowLabels).difference(new Set(columnLabels));
  const rowsByKey = Map.groupBy(unmatchedRows, (label) => label.toLowerCase());
  return columnLabels.map((label) => {
    const matches = rowsByKey.get(label.toLowerCase());
    return matches?.length === 1 && !rowLabels.includes(label) ? matches[0] : label;
  });
}

/** A binary matrix from fields named `tn`, `fp`, `fn` and `tp`. */
export function parseOutcomes(name: string, entries: readonly (readonly unknown[])[]): LabelledGrid | undefined {
  const matches = OUTCOME_NAMES.map((pattern) => entries.filter(([key]) => pattern.test(normalizeHeader(String(key)))));
  if (!matches.every(({ length }) => length === 1)) return undefined;
  const [tn, fp, fn, tp] = matches.map(([[, count]]) => count);
  return {
    name,
    cells: [
      [tn, fp],
      [fn, tp],
    ],
    rowTitle: 'actual',
    locate: () => ({ file: name }),
  };
}

function readValues({ cells, pointMayGroup, locate }: LabelledGrid): Float64Array[] {
  const reader = new CountReader('a cell of the matrix', pointMayGroup);
  const ambiguousCells: [values: Float64Array, column: number, ambiguity: number][] = [];
  const rows = cells.map((row, rowIndex) => {
    const values = new Float64Array(row.length);
    for (let column = 0; column < row.length; column++) {
      values[column] = isMissingCell(row[column]) ? Number.NaN : reader.read(row[column], () => locate(rowIndex));
      if (reader.ambiguity > 0 && !Number.isNaN(values[column]))
        ambiguousCells.push([values, column, reader.ambiguity]);
    }
    return values;
  });
  const divisors = resolveDivisors(reader.evidence, 'a cell of the matrix');
  for (const [values, column, ambiguity] of ambiguousCells) values[column] /= divisors[ambiguity];
  return rows;
}

/** Removes a prefix that all labels share, and the apostrophe that keeps a spreadsheet from running a label. */
function cleanLabels(labels: readonly string[], otherAxis: readonly string[] = []): string[] {
  const prefixedCount = labels.filter((label) => AXIS_PREFIX.test(label)).length;
  const isShared = prefixedCount >= labels.length - 1 && AXIS_PREFIX.test(labels[Math.min(1, labels.length - 1)]);
  // In aligned text, the name of the row axis stands before one label.
  const hasPrefix = (label: string): boolean =>
    !otherAxis.includes(label) && (isShared || otherAxis.includes(removeAxisPrefix(label)));
  return labels.map((label) =>
    (prefixedCount > 0 && hasPrefix(label) ? removeAxisPrefix(label) : label).replace(/^'(?=\s*[=+\-@])/, ''),
  );
}

/** What the rows are, if a title or a prefix says so. */
function findRowAxis(grid: LabelledGrid): 'true' | 'pred' | undefined {
  const findRole = (name = ''): 'true' | 'pred' | undefined =>
    (['pred', 'true'] as const).find((role) => isConventionalName(name, role));
  const { rowLabels = [], columnLabels = [] } = grid;
  // A class may itself be named "predicted churn", and then both axes have it.
  const [rowPrefix, columnPrefix] = [rowLabels, columnLabels].map(([label = '']) =>
    rowLabels.includes(label) && columnLabels.includes(label) ? undefined : AXIS_PREFIX.exec(label)?.[1],
  );
  const rowRole = findRole(grid.rowTitle) ?? findRole(rowPrefix);
  const prefixRole = findRole(columnPrefix);
  const columnRole = prefixRole ?? findRole(grid.columnTitle);
  if (rowRole) return rowRole;
  if (columnRole === 'pred') return 'true';
  if (columnRole === 'true' && (prefixRole || grid.rowTitle)) return 'pred';
  // A lone "Actual" above the matrix may name either axis.
  if (columnRole === undefined && !grid.isAxisAmbiguous) return undefined;
  throw createInputError(
    msg`the ${grid.isAxisAmbiguous ? 'outer keys' : 'rows'} may be the true or the predicted classes; set {rowAxis} to true or pred`,
    { file: grid.name },
  );
}

function hasFractions({ values }: NumericGrid): boolean {
  return values.some((row) => row.some((value) => value % 1 > 0));
}

/** Undefined if the grid is not a confusion matrix: neither square, nor with the same labels on both axes. */
function labelValues(grid: LabelledGrid, options: ReadOptions): NumericGrid | undefined {
  const { name, cells } = grid;
  const width = cells[0]?.length ?? 0;
  if (Math.max(width, cells.length) > MAX_CLASSES + 2)
    throw addErrorLocation(createClassLimitError('the matrix'), { file: name });
  const rowLabels = grid.rowLabels && cleanLabels(grid.rowLabels, grid.columnLabels);
  const headings = grid.columnLabels && cleanLabels(grid.columnLabels, grid.rowLabels);
  const columnLabels = headings && matchLetterCase(headings, rowLabels ?? []);
  const columnKeys = new Set(columnLabels?.map(getLabelKey));
  const sharedCount = rowLabels?.filter((label) => columnKeys.has(getLabelKey(label))).length ?? 0;
  if (
    rowLabels &&
    columnLabels &&
    2 * sharedCount >= Math.min(width, cells.length) &&
    new Set(rowLabels).size === cells.length
  ) {
    const labelled = { values: readValues(grid), rowLabels, columnLabels };
    const lastLabel = toLabelKey(rowLabels[rowLabels.length - 1]);
    const keepsAll = isWrittenByConfmat(grid) || Array.from(options.labels ?? [], toLabelKey).includes(lastLabel);
    // A row of probabilities for each sample, under pandas' index, starts like a cross table.
    const isIndexed = cells.length > width && rowLabels.every((label, i) => label === String(i));
    if (isIndexed && hasFractions(labelled)) return undefined;
    return keepsAll ? labelled : dropMargins(labelled, name, options);
  }
  const hasIndex = rowLabels?.every((label, i) => label === String(i) || label === String(i + 1));
  if (width !== cells.length || (rowLabels && columnLabels && !hasIndex)) return undefined;
  const names = columnLabels ?? rowLabels;
  const labels = names ?? cells.map((_, i) => String(i));
  const values = readValues(grid);
  // A few samples under headings that were not recognised look like a small matrix.
  const mayBeSamples =
    width <= 3 &&
    columnLabels &&
    !columnLabels.every(isNumberCell) &&
    values.every((row) => row.every((count) => count <= 3));
  if (mayBeSamples || columnLabels?.some((label) => isConventionalName(label, 'pred'))) return undefined;
  const labelled = { values, rowLabels: labels, columnLabels: labels };
  if (options.labels) return labelled;
  if (names) return dropMargins(labelled, name, options);
  if (options.rowAxis === undefined && hasFractions(labelled) && !detectRates(labelled)) {
    throw createInputError(
      msg`the grid has no labels, and its fractions are not rates; set {rowAxis} if it holds weighted counts, or {task} if it holds boxes`,
      { file: name },
    );
  }
  if (!hasTotals(labelled)) return labelled;
  throw createInputError(
    msg`the last row and column are the sums of the others; delete them, or if they are a class list all classes in {labels}`,
    { file: name },
  );
}

function checkClassNames(file: string, classes: readonly Label[]): void {
  const seen = new Set<Label>();
  const invalid = classes.find((label) => label === '' || seen.size === seen.add(label).size);
  if (invalid !== undefined) {
    throw createInputError(`the class name ${quoteValue(invalid)} is empty or repeated; use distinct names`, { file });
  }
  for (const label of classes) checkTextLength(String(label), file);
}

/** Rows are true classes. They are matched to columns by label, since a cross table may lack some. */
function assembleGrid(grid: NumericGrid, file: string, hasMarkers: boolean): ConfusionMatrix {
  const { values, rowLabels, columnLabels } = grid;
  const lastHeading = columnLabels.at(-1) as string;
  const hasInvalidColumn = NO_CLASS_HEADING.test(lastHeading) && !rowLabels.includes(lastHeading);
  const classColumnCount = columnLabels.length - Number(hasInvalidColumn);
  const headings = [...rowLabels, ...columnLabels.slice(0, classColumnCount)];
  const markers = headings.map((heading) => (hasMarkers ? CLASS_MARKER.exec(heading)?.[1] : undefined));
  const classes = parseLabels(headings.map((heading, i) => (markers[i] ? heading.replace(CLASS_MARKER, '') : heading)));
  checkClassNames(file, classes.slice(0, rowLabels.length));
  checkClassNames(file, classes.slice(rowLabels.length));
  const forEach: Cells['forEach'] = (visit) => {
    for (const [row, counts] of values.entries()) {
      for (let column = 0; column < counts.length; column++) {
        const code = column < classColumnCount ? rowLabels.length + column : INVALID_CODE;
        if (counts[column] > 0) visit(row, code, counts[column]);
      }
    }
  };
  const fractional = hasFractions(grid);
  const rates = fractional ? detectRates(grid) : undefined;
  const background = classes[markers.indexOf('background')];
  const labels = new Set(classes.filter((_, i) => markers[i] !== 'other'));
  return assembleMatrix({ classes, fractional, rates, background, forEach }, [...labels]);
}

/** Describes the numbers of `grid` that are not among the counts of `kept`, and the counts that it lacks. */
function describeUncounted({ rowLabels, columnLabels, otherRows = [] }: LabelledGrid, kept: NumericGrid): string[] {
  const margins = new Set([
    ...(rowLabels?.slice(kept.rowLabels.length) ?? []),
    ...(columnLabels?.slice(kept.columnLabels.length) ?? []),
  ]);
  const [rowKeys, columnKeys] = [kept.rowLabels, kept.columnLabels].map((labels) => new Set(labels.map(getLabelKey)));
  const unmatched = [...rowKeys.symmetricDifference(columnKeys)].filter((key) => !NO_CLASS_HEADING.test(key));
  const lineNumbers = otherRows.map(({ line, row }) => line ?? row);
  return [
    ...(margins.size > 0 ? [`totals or metrics, not classes: ${formatList([...margins])}`] : []),
    ...(unmatched.length > 0 ? [`classes on one axis only, with 0 on the other: ${formatList(unmatched)}`] : []),
    ...(lineNumbers.length > 0 ? [`lines with numbers outside the matrix: ${formatList(lineNumbers)}`] : []),
  ];
}

/** The matrix that a grid holds, if it holds one. */
export function buildCountedMatrix(grid: LabelledGrid, options: ReadOptions): OpenedMatrix | undefined {
  const { name } = grid;
  const labelled = labelValues(grid, options);
  if (!labelled) return undefined;
  const incompleteRow = labelled.values.findIndex((row) => row.some(Number.isNaN));
  if (incompleteRow >= 0) {
    throw createInputError('the row lacks a count; write 0 in each empty cell', grid.locate(incompleteRow));
  }
  const rowAxis = options.rowAxis ?? findRowAxis(grid);
  const oriented = rowAxis === 'pred' ? transposeGrid(labelled) : labelled;
  return {
    kind: 'matrix',
    name,
    matrix: assembleGrid(oriented, name, isWrittenByConfmat(grid)),
    rowAxis: rowAxis ?? 'true',
    assumptions: [...(rowAxis ? [] : ['rows are the true classes']), ...describeUncounted(grid, labelled)],
  };
}

/** A matrix from an array of rows with typed labels, as JSON gives them. */
export function buildTypedMatrix(grid: LabelledGrid, labels: unknown, options: ReadOptions): OpenedMatrix {
  const { labels: checked } = confusionMatrixFromCounts({
    counts: grid.cells as number[][],
    labels: labels as string[],
  });
  const opened = buildCountedMatrix(
    grid,
    labels === undefined ? options : { ...options, labels: checked },
  ) as OpenedMatrix;
  return { ...opened, matrix: assembleMatrix({ ...getMatrixCells(opened.matrix), classes: checked }, checked) };
}

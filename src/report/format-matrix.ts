import { createInputError, createLimitError, createOptionError } from '../core/diagnostics.js';
import { formatInteger } from '../core/format-value.js';
import { type Groups, listGroups } from '../core/groups.js';
import { MAX_TABLE_CLASSES } from '../core/limits.js';
import { msg } from '../core/message.js';
import { defineBooleanOption, defineChoiceOption } from '../core/option-rules.js';
import { type OptionSchema, validateOptions } from '../core/options.js';
import { getDisplayNames } from '../labels/names.js';
import { isRun } from '../metrics/curves/curve-input.js';
import { ConfusionMatrix, checkMatrix, NORMALIZATIONS } from '../metrics/matrix/matrix.js';
import { computeMultilabelMatrices } from '../metrics/multilabel/matrices.js';
import type { AnyRun } from '../metrics/run.js';
import { isMultilabelRun } from '../metrics/run-access.js';
import { assembleDocument, listRunNames } from './assemble-document.js';
import {
  createMatrixLayout,
  listMatrixTables,
  type MatrixTableOptions,
  readMatrixValues,
} from './blocks/matrix-table.js';
import { joinItems } from './blocks/notes.js';
import { transposeTable } from './blocks/reshape-table.js';
import { CellCounts, mergeLabels } from './cell-counts.js';
import { createNotation } from './notation.js';
import { type DocumentOptions, TEXT_OPTIONS, type TextOptions } from './text-options.js';
import { writeDocument } from './write-document.js';

export interface MatrixTextOptions extends TextOptions, MatrixTableOptions {
  /** For groups: one matrix of the mean ± the sample standard deviation. JSON has every group. */
  mean?: boolean | undefined;
}

type MatrixSource = ConfusionMatrix | AnyRun;
type NamedMatrix = { name: string; matrix: ConfusionMatrix };

export const MATRIX_FORMAT_OPTIONS: OptionSchema<MatrixTextOptions> = {
  ...TEXT_OPTIONS,
  normalize: defineChoiceOption('rates of each row, each column or the total', NORMALIZATIONS),
  otherColumn: defineBooleanOption('omit the column of predictions outside labels', true),
  mean: defineBooleanOption('the mean and standard deviation of the groups'),
};

function isMatrixSource(value: unknown): value is MatrixSource {
  return value instanceof ConfusionMatrix || isRun(value);
}

/** A multi-label run has a 2 × 2 matrix for each label. */
function listMatrices(name: string, source: MatrixSource, { names }: TextOptions): NamedMatrix[] {
  if (!isRun(source)) {
    checkMatrix(source);
    return [{ name, matrix: source }];
  }
  if (isMultilabelRun(source)) {
    const matrices = computeMultilabelMatrices(source);
    const labelNames = getDisplayNames([...matrices.keys()], names);
    return [...matrices.values()].map((matrix, i) => ({
      name: name ? `${name}/${labelNames[i]}` : labelNames[i],
      matrix,
    }));
  }
  if (!source.matrix) throw createInputError(msg`the run has scores but no predicted labels; set {threshold}`);
  return [{ name, matrix: source.matrix }];
}

/** Counts are in the stored form. Rates are not, and have a `columns` field if a column has no row. */
function toJsonValue(matrix: ConfusionMatrix, { normalize, otherColumn }: MatrixTextOptions): object {
  if (!normalize) return matrix;
  const { labels } = matrix;
  const counts = CellCounts.fromMatrix(matrix);
  const layout = createMatrixLayout([counts], createNotation({}), otherColumn);
  const width = layout.columnKeys.length;
  const rates = readMatrixValues(counts, layout, normalize);
  const values = labels.map((_, row) => Array.from(rates.subarray(row * width, (row + 1) * width)));
  const columns = width > labels.length ? [...labels, layout.columnNames[labels.length]] : undefined;
  return { normalize, labels, columns, values };
}

function checkTableOptions(entries: readonly NamedMatrix[], options: MatrixTextOptions): void {
  const classCount = mergeLabels(entries.map(({ matrix }) => matrix)).length;
  if (entries.length * classCount ** 2 > MAX_TABLE_CLASSES ** 2) {
    const limit = `${formatInteger(MAX_TABLE_CLASSES)} classes or ${formatInteger(MAX_TABLE_CLASSES ** 2)} cells`;
    throw createLimitError(msg`a matrix is written as a table for at most ${limit}; set {format} to json`);
  }
  if (options.percent && !options.normalize)
    throw createOptionError(msg`{percent} applies to rates, and the matrix has counts; set {normalize}`);
  if (options.mean && entries.length < 2)
    throw createOptionError(msg`{mean} needs at least two groups; give several files or models, or {by}`);
}

/** `formatMatrix` for validated options. */
export function writeMatrices(
  input: MatrixSource | Groups<MatrixSource>,
  options: MatrixTextOptions & DocumentOptions & { beta?: number | undefined },
): string {
  const groups = isMatrixSource(input) ? undefined : listGroups(input, isMatrixSource);
  const sources = groups ?? [['', input as MatrixSource]];
  const entries = sources.flatMap(([name, source]) => listMatrices(name, source, options));
  const hasTitles = entries[0].name !== '' && !options.mean;
  if (options.format === 'json') {
    const values = entries.map(({ name, matrix }) => ({ name, matrix: toJsonValue(matrix, options) }));
    return `${JSON.stringify(entries[0].name === '' ? values[0].matrix : { groups: values })}\n`;
  }
  const isMultilabel = sources.some(([, source]) => isRun(source) && isMultilabelRun(source));
  if (isMultilabel && options.mean)
    throw createOptionError(msg`{mean} would average the matrices of different labels; omit it`);
  checkTableOptions(entries, options);
  const notation = createNotation(options, options.beta);
  // CSV keeps the English headings that `readMatrix` knows, and `names` does not apply to absent and present.
  const tableNotation = createNotation({
    ...options,
    locale: options.format === 'csv' ? 'en' : options.locale,
    names: isMultilabel ? undefined : options.names,
  });
  const matrices = entries.map(({ matrix }) => matrix);
  const blocks = listMatrixTables(matrices, options, tableNotation)
    .map((table) => (options.transpose ? transposeTable(table, tableNotation.strings.transposedCorner) : table))
    .map((table, i) => (hasTitles ? { ...table, title: entries[i].name, needsTitle: true } : table));
  // One matrix has no heading line, so that its Markdown reads back.
  const subject = hasTitles ? joinItems(listRunNames(options), notation) : '';
  return writeDocument(
    assembleDocument({ heading: notation.strings.report, subject, blocks }, options, notation),
    options,
  );
}

/**
 * Writes a matrix as text. `readMatrix` reads the counts of one matrix back from JSON and from CSV.
 * Invalid predictions, and those outside `labels`, have a last column.
 * @param matrix A matrix, a run, or an object or Map of these by name. A multi-label run has a matrix for each label.
 * @param options The format, `normalize`, and what to show.
 * @returns The text, which ends in a line break.
 * @throws ConfmatError for over 2,000 classes in any format but JSON, or a run without predicted labels.
 * @example
 * formatMatrix(matrix, { format: 'latex', normalize: 'true', digits: 2 });
 */
export function formatMatrix(
  matrix: ConfusionMatrix | AnyRun | Groups<ConfusionMatrix | AnyRun>,
  options: MatrixTextOptions = {},
): string {
  validateOptions(options, MATRIX_FORMAT_OPTIONS);
  return writeMatrices(matrix, options);
}

import { createOptionError } from '../../core/diagnostics.js';
import { msg, referToOption } from '../../core/message.js';
import type { Steps } from '../../core/steps.js';
import { checkCommonClass } from '../../metrics/matrix/match-classes.js';
import { type ConfusionMatrix, normalizeCounts } from '../../metrics/matrix/matrix.js';
import type { AxisLabels, Figure } from '../figure.js';
import type { Heatmap } from '../heatmap/heatmap.js';
import { type CellTable, createCellTable, createViewFormats, MISSING_TEXT } from './cell-tables.js';
import { type CellFormats, createCellFormats, formatCell } from './cell-text.js';
import type { ComparisonOptions } from './matrix-options.js';
import { createMatrixView, isBackgroundCorner } from './matrix-view.js';

/** Two runs over the same rows and columns. */
export interface ComparisonTables extends Pick<Heatmap, 'xNames' | 'yNames' | 'blocks'>, AxisLabels {
  formats: CellFormats;
  tables: CellTable[];
  /** For each run, each cell's share of its true class; NaN if that class has no sample. */
  rates: Float64Array[];
  /** Undefined for a cell that can hold no sample. */
  isCorrect(cell: number): boolean | undefined;
}

/** TP, FN, FP and TN, as indices into the counts of a 2 × 2 matrix. */
const OUTCOME_CELLS = [3, 2, 1, 0];

function computeRowRates(counts: Float64Array, width: number): Float64Array {
  const rates = normalizeCounts(counts, width, 'true');
  for (let start = 0; start < counts.length; start += width)
    if (!counts.subarray(start, start + width).some(Boolean)) rates.fill(Number.NaN, start, start + width);
  return rates;
}

export function* createClassTables(
  figure: Figure<ComparisonOptions>,
  matrices: readonly ConfusionMatrix[],
): Steps<ComparisonTables> {
  const { options, strings } = figure;
  checkCommonClass(matrices[0], matrices[1]);
  const view = yield* createMatrixView(figure, matrices);
  const { xNames, yNames, blocks, runs, labels } = view;
  const formats = createViewFormats(view, options);
  return {
    xNames,
    yNames,
    blocks,
    xLabel: strings.predicted,
    yLabel: strings.actual,
    formats,
    tables: runs.map((run) => createCellTable(view, run, options, formats)),
    rates: runs.map(({ counts }) => computeRowRates(counts, xNames.length)),
    isCorrect(cell) {
      const row = Math.floor(cell / xNames.length);
      return isBackgroundCorner(view, cell) ? undefined : row < labels.length && row === cell % xNames.length;
    },
  };
}

/**
 * For multi-label runs: a row for each label, with its four outcomes. The colours are always shares, since true
 * negatives outnumber the rest.
 */
export function createLabelTables(
  { options, strings }: Figure<ComparisonOptions>,
  runs: readonly ReadonlyMap<string, ConfusionMatrix>[],
): ComparisonTables {
  const inapplicable = (['order', 'blocks'] as const).find((name) => options[name] !== undefined);
  if (inapplicable)
    throw createOptionError(msg`${referToOption(inapplicable)} does not apply to multi-label runs; leave it out`);
  checkCommonClass({ labels: [...runs[0].keys()] }, { labels: [...runs[1].keys()] });
  const yNames = [...new Set(runs.flatMap((run) => [...run.keys()]))];
  const collectCells = (convert: (counts: Float64Array) => Float64Array): Float64Array[] =>
    runs.map((run) =>
      Float64Array.from(
        yNames.flatMap((name) => {
          const matrix = run.get(name);
          const cells = matrix && convert(matrix.counts);
          return OUTCOME_CELLS.map((cell) => cells?.[cell] ?? Number.NaN);
        }),
      ),
    );
  const counts = collectCells((cells) => cells);
  const shares = collectCells((cells) => normalizeCounts(cells, 2, options.normalize ?? 'true'));
  const matrices = runs.flatMap((run) => [...run.values()]);
  const formats = createCellFormats(
    options,
    matrices.map((matrix) => matrix.counts),
    matrices.some(({ fractional }) => fractional),
  );
  return {
    xNames: [strings.tp, strings.fn, strings.fp, strings.tn],
    yNames,
    xLabel: strings.outcome,
    yLabel: strings.label,
    formats,
    tables: shares.map((values, run) => ({
      values,
      getText: (cell) =>
        Number.isNaN(values[cell]) ? MISSING_TEXT : formatCell(formats, counts[run][cell], values[cell]),
    })),
    rates: collectCells((cells) => computeRowRates(cells, 2)),
    isCorrect: (cell) => cell % 4 === 0 || cell % 4 === 3,
  };
}

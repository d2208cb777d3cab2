import { createOptionError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { throwUnknownValue } from '../../core/options.js';
import type { Label } from '../../labels/label.js';
import type { ChartDefinition } from '../chart.js';
import { type GroupedInput, listInputGroups } from '../chart-input.js';
import { type Figure, getTint, resolveHeadings } from '../figure.js';
import { colorCells, createColoring, getValueRange } from '../heatmap/coloring.js';
import { describeNames, describeRows } from '../heatmap/description.js';
import { type Heatmap, labelPanels, type Panel } from '../heatmap/heatmap.js';
import { createHeatmapScene, fitHeatmap } from '../heatmap/heatmap-scene.js';
import type { LocaleStrings } from '../locale-strings.js';
import { type CellTable, createCellTable, createMeanTable, createViewFormats } from './cell-tables.js';
import { getValuesRequest } from './cell-text.js';
import { addMargins } from './margins.js';
import { isMatrixSource, isMultilabelSource, listSourceMatrices, type MatrixSource } from './matrix-input.js';
import { MATRIX_OPTIONS, type MatrixOptions } from './matrix-options.js';
import { createMatrixView, type MatrixView } from './matrix-view.js';

/** A cell below this fraction of a linear scale is hard to tell from an empty one. */
const MIN_VISIBLE_FRACTION = 0.1;
/** In pixels. In a stated size, only cells as small as this get a log scale by default. */
const TINY_CELL_SIZE = 4;
/** With `order` or `blocks`, a larger matrix is drawn as an overview without values. */
const MAX_DETAILED_CLASSES = 40;

export function describeClasses(strings: LocaleStrings, names: readonly string[]): string {
  return `${strings.rowsAreTrue} ${strings.classes} (${names.length}): ${describeNames(names)}.`;
}

/** Adds TP, FN, FP or TN to each cell. */
function addOutcomeTags(
  table: CellTable,
  { labels, xNames }: MatrixView,
  positive: Label,
  { tp, fn, fp, tn }: LocaleStrings,
): CellTable {
  if (labels.length !== 2) {
    throw createOptionError(
      msg`{positive} tags the cells of two classes, not ${labels.length}; leave it out, or select two with {labels}`,
    );
  }
  if (!labels.includes(positive)) throwUnknownValue(msg`{positive}`, positive, labels);
  const tags =
    labels[0] === positive
      ? [
          [tp, fn],
          [fp, tn],
        ]
      : [
          [tn, fp],
          [fn, tp],
        ];
  const getTag = (cell: number): string => tags[Math.floor(cell / xNames.length)]?.[cell % xNames.length] ?? '';
  return { ...table, getText: (cell) => `${getTag(cell)}\n${table.getText(cell)}`.trim() };
}

function createTables(
  { options, strings }: Figure<MatrixOptions>,
  view: MatrixView,
  formats: ReturnType<typeof createViewFormats>,
): CellTable[] {
  if (options.mean && (view.runs.length < 2 || options.margins)) {
    throw createOptionError(
      view.runs.length < 2
        ? msg`{mean} needs at least two groups; give several runs`
        : msg`{mean} has no {margins}; give one`,
    );
  }
  const tables = options.mean
    ? [createMeanTable(view, options, formats)]
    : view.runs.map((run) => createCellTable(view, run, options, formats));
  return tables.map((table) => {
    const visible = options.values === false ? { ...table, getText: () => '' } : table;
    return options.positive === undefined ? visible : addOutcomeTags(visible, view, options.positive, strings);
  });
}

export const MATRIX_CHART: ChartDefinition<GroupedInput<MatrixSource>, MatrixOptions> = {
  options: MATRIX_OPTIONS,
  createScene(inputFigure, input) {
    const sources = listInputGroups(input, isMatrixSource) ?? [{ name: '', value: input as MatrixSource }];
    const matrices = sources.flatMap(({ name, value }) =>
      listSourceMatrices(value, inputFigure.options.names).map(
        ([label, matrix]) => [[name, label].filter(Boolean).join('/'), matrix] as const,
      ),
    );
    const names = isMultilabelSource(sources[0].value)
      ? [inputFigure.strings.no, inputFigure.strings.yes]
      : inputFigure.options.names;
    const figure = { ...inputFigure, options: { ...inputFigure.options, names } };
    const { options, strings } = figure;
    const groups = matrices[0][0] === '' ? undefined : matrices;
    const view = createMatrixView(
      figure,
      matrices.map(([, matrix]) => matrix),
    );
    const formats = createViewFormats(view, options, options.mean);
    const tables = createTables(figure, view, formats);
    const range = getValueRange(tables.map(({ values }) => values));
    const hasPanels = groups !== undefined && !options.mean;
    const headings = resolveHeadings(figure, {
      title: hasPanels ? '' : strings.matrix,
      xLabel: strings.predicted,
      yLabel: strings.actual,
    });
    const titles = hasPanels ? labelPanels(groups.map(([name]) => name)) : [headings.title];
    const areIntegers = !options.normalize && !options.mean && view.runs.every(({ matrix }) => !matrix.fractional);
    const isOverview =
      (options.blocks !== undefined || options.order === 'cluster') && view.labels.length > MAX_DETAILED_CLASSES;
    const valuesRequest = options.margins || options.positive !== undefined ? true : getValuesRequest(options);

    const createHeatmap = (scale: MatrixOptions['scale']): Heatmap => {
      const coloring = createColoring(
        { ...options, scale },
        range,
        options.normalize !== undefined && formats.content === 'percent',
      );
      const panels = tables.map(({ values, getText }, i): Panel => {
        const cells = colorCells(coloring, values, getTint(figure, 0.15), areIntegers);
        const panel = {
          ...headings,
          ...cells,
          title: titles[i],
          getText,
          colorbar: hasPanels ? undefined : coloring.colorbar,
        };
        return options.margins ? addMargins(figure, panel, view, view.runs[i], formats) : panel;
      });
      return {
        xNames: options.margins ? [...view.xNames, strings.rowMargin] : view.xNames,
        yNames: options.margins ? [...view.yNames, strings.columnMargin] : view.yNames,
        panels,
        ...(hasPanels ? { title: headings.title, colorbar: coloring.colorbar } : {}),
        blocks: view.blocks,
        keepsLastTicks: options.margins,
        values: valuesRequest ?? (isOverview ? false : undefined),
      };
    };

    const reduction = msg`show fewer classes with {top}`;
    const isScaleOpen = [options.scale, options.vmin, options.vmax].every((value) => value === undefined);
    const prefersLog =
      isScaleOpen && valuesRequest === undefined && range.minPositive < MIN_VISIBLE_FRACTION * range.max;
    let heatmap = createHeatmap(prefersLog && isOverview ? 'log' : options.scale);
    let fitted = fitHeatmap(figure, heatmap, reduction);
    const needsLog = fitted.valueFontSize === undefined && (!options.size || fitted.cellSize < TINY_CELL_SIZE);
    if (prefersLog && !isOverview && needsLog) {
      heatmap = createHeatmap('log');
      fitted = fitHeatmap(figure, heatmap, reduction);
      fitted.notices.push(
        msg`${fitted.notices.pop() ?? 'values are left out'}; colours are on a log scale, so that rare errors show ({scale} sets it)`,
      );
    }
    const cellDescription = groups
      ? ` ${titles.join('; ')}`
      : describeRows(view.yNames, view.runs[0].counts, formats.formatCount);
    return createHeatmapScene(figure, heatmap, fitted, {
      title: headings.title || strings.matrix,
      description: describeClasses(strings, view.yNames) + cellDescription,
    });
  },
};

import { createOptionError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { throwUnknownValue } from '../../core/options.js';
import type { Label } from '../../labels/label.js';
import { getWidth } from '../../layout/box.js';
import type { Box } from '../../scene/scene.js';
import type { ChartDefinition, ChartPanels, PanelContent, Placement } from '../chart.js';
import { type GroupedInput, listInputGroups, orderGroups } from '../chart-input.js';
import { checkPanelCount, type Figure, getTint, resolveAxisLabels } from '../figure.js';
import { colorCells, createColoring, getValueRange } from '../heatmap/coloring.js';
import { describeNames, describeRows } from '../heatmap/description.js';
import type { CellColors, HeatmapPanel } from '../heatmap/heatmap.js';
import { createHeatmapPanels, type HeatmapPanels } from '../heatmap/heatmap-panels.js';
import { joinLines, type LocaleStrings } from '../locale-strings.js';
import { type CellTable, createCellTable, createMeanTable, createViewFormats } from './cell-tables.js';
import { type CellFormats, getValuesRequest } from './cell-text.js';
import { addMargins } from './margins.js';
import {
  isMatrixSource,
  isMultilabelSource,
  listPanelMatrices,
  type MatrixSource,
  type PanelMatrices,
} from './matrix-input.js';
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
  { labels, xNames, hasBackground }: MatrixView,
  positive: Label,
  { tp, fn, fp, tn }: LocaleStrings,
): CellTable {
  if (hasBackground)
    throw createOptionError(msg`{positive} tags true negatives, which boxes and spans do not have; leave it out`);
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
  panels: readonly PanelMatrices[],
  formats: CellFormats,
): CellTable[] {
  const runs = [...view.runs];
  return panels.map(({ matrices }) => {
    const members = runs.splice(0, matrices.length);
    const table = options.mean
      ? createMeanTable(view, members, options, formats)
      : createCellTable(view, members[0], options, formats);
    const visible = options.values === false ? { ...table, getText: () => '' } : table;
    return options.positive === undefined ? visible : addOutcomeTags(visible, view, options.positive, strings);
  });
}

function createMatrixPanels(
  figure: Figure<MatrixOptions>,
  view: MatrixView,
  panelMatrices: readonly PanelMatrices[],
  formats: CellFormats,
): ChartPanels {
  const { options, strings } = figure;
  const tables = createTables(figure, view, panelMatrices, formats);
  const range = getValueRange(tables.map(({ values }) => values));
  const axisLabels = resolveAxisLabels(figure, { xLabel: strings.predicted, yLabel: strings.actual });
  const areIntegers = !options.normalize && !options.mean && view.runs.every(({ matrix }) => !matrix.fractional);
  const isOverview =
    (options.blocks !== undefined || options.order === 'cluster') && view.labels.length > MAX_DETAILED_CLASSES;
  const valuesRequest = options.margins || options.positive !== undefined ? true : getValuesRequest(options);
  const appendMargin = (names: readonly string[], margin: string): readonly string[] =>
    options.margins ? [...names, margin] : names;

  const createPanels = (scale: MatrixOptions['scale']): HeatmapPanels => {
    const coloring = createColoring(
      { ...options, scale },
      range,
      options.normalize !== undefined && formats.content === 'percent',
    );
    const panels = tables.map(({ values, getText }, i): HeatmapPanel => {
      const computeColors = (): CellColors => colorCells(coloring, values, getTint(figure, 0.15), areIntegers);
      const panel = {
        ...axisLabels,
        title: panelMatrices[i].name,
        colorbar: coloring.colorbar,
        computeColors,
        getText,
      };
      return options.margins ? addMargins(figure, panel, view, view.runs[i], formats) : panel;
    });
    const heatmap = {
      xNames: appendMargin(view.xNames, strings.rowMargin),
      rotatedXNames: appendMargin(view.rotatedXNames, joinLines(strings.rowMargin)),
      yNames: appendMargin(view.yNames, strings.columnMargin),
      flatYNames: options.margins ? [...view.yNames, joinLines(strings.columnMargin)] : undefined,
      panels,
      blocks: view.blocks,
      hasMargins: options.margins,
      values: valuesRequest ?? (isOverview ? false : undefined),
    };
    return createHeatmapPanels(figure, heatmap, msg`show fewer classes with {top}`);
  };
  const createLogPanels = (): ChartPanels => {
    const panels = createPanels('log');
    const createContent = (placement: Placement): PanelContent => {
      const content = panels.createContent(placement);
      const cause = content.notices.pop() ?? 'the cell values were left out';
      content.notices.push(msg`${cause}; colours are on a log scale, so that rare errors show ({scale} sets it)`);
      return content;
    };
    return { ...panels, createContent };
  };

  const isScaleOpen = [options.scale, options.vmin, options.vmax].every((value) => value === undefined);
  const prefersLog = isScaleOpen && valuesRequest === undefined && range.minPositive < MIN_VISIBLE_FRACTION * range.max;
  if (!prefersLog) return createPanels(options.scale);
  if (isOverview) return createLogPanels();
  const linear = createPanels('linear');
  const needsLog = (frames: readonly Box[]): boolean =>
    !linear.hasValues(frames) && (!options.size || getWidth(frames[0]) < TINY_CELL_SIZE * view.xNames.length);
  return { ...linear, revise: (frames) => (needsLog(frames) ? createLogPanels() : undefined) };
}

export const MATRIX_CHART: ChartDefinition<GroupedInput<MatrixSource>, MatrixOptions> = {
  options: MATRIX_OPTIONS,
  input: { kind: 'runs', needs: 'matrix' },
  command: {
    description: 'Draw a confusion matrix, or a panel for each group',
    suffix: 'matrix',
    examples: [
      'predictions.csv -o matrix.png',
      'predictions.csv -o rates.pdf --normalize true --theme paper --width 3.5',
      '--true y.npy --pred p.npy --names cat,dog -o matrix.svg',
      'runs/*.csv --out-dir figures',
    ],
  },
  *createPanels(figure, input) {
    const { options, strings } = figure;
    if (options.mean && options.margins)
      throw createOptionError(msg`{margins} cannot be drawn with {mean}, whose cells are not counts; omit one of them`);
    // An invalid input becomes one group, whose validation names the fault.
    const groups = listInputGroups(input, isMatrixSource) ?? [{ name: '', model: '', value: input as MatrixSource }];
    const panelMatrices = listPanelMatrices(orderGroups(groups, options.groupOrder), options);
    checkPanelCount(panelMatrices.length);
    const names = isMultilabelSource(groups[0].value) ? [strings.no, strings.yes] : options.names;
    const view = yield* createMatrixView(
      { ...figure, options: { ...options, names } },
      panelMatrices.flatMap(({ matrices }) => matrices),
    );
    const formats = createViewFormats(view, options, options.mean);
    const cellDescription =
      view.runs.length > 1
        ? ` ${panelMatrices.map(({ name }) => name).join('; ')}`
        : describeRows(view.yNames, view.runs[0].counts, formats.formatCount);
    return {
      groups: [createMatrixPanels(figure, view, panelMatrices, formats)],
      name: strings.matrix,
      title: strings.matrix,
      description: describeClasses(strings, view.yNames) + cellDescription,
    };
  },
};

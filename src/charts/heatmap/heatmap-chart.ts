import { createInputError } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { checkTextLength, MAX_CLASSES } from '../../core/limits.js';
import { createNumberFormat } from '../../core/number-format.js';
import { checkKeys, throwInvalidOption } from '../../core/options.js';
import { isList } from '../../core/tensor.js';
import { createClassLimitError, type Label } from '../../labels/label.js';
import { getDisplayNames } from '../../labels/names.js';
import { applyMinusSign } from '../../layout/style.js';
import type { ChartDefinition } from '../chart.js';
import { type GroupedInput, listInputGroups, orderGroups } from '../chart-input.js';
import { checkPanelCount, resolveAxisLabels } from '../figure.js';
import { colorCells, createColoring, getValueRange } from './coloring.js';
import { describeNames, describeRows } from './description.js';
import { HEATMAP_OPTIONS, type HeatmapData, type HeatmapOptions } from './heatmap-options.js';
import { createHeatmapPanels } from './heatmap-panels.js';

function isHeatmapData(value: unknown): value is HeatmapData {
  return isList((value as HeatmapData | undefined)?.values);
}

function flattenValues({ values }: HeatmapData): Float64Array {
  const width = isList(values[0]) ? values[0].length : 0;
  if (width === 0) throw createInputError(`values must be a list of rows of numbers, not ${quoteValue(values)}`);
  if (Math.max(width, values.length) > MAX_CLASSES) throw createClassLimitError('values');
  const cells = new Float64Array(values.length * width);
  for (let row = 0; row < values.length; row++) {
    if (!isList(values[row]) || values[row].length !== width) {
      throw createInputError(`values[${row}] is ${quoteValue(values[row])}; give every row ${width} values`);
    }
    for (let column = 0; column < width; column++) {
      const value = values[row][column] ?? Number.NaN;
      if (typeof value !== 'number' || Math.abs(value) === Infinity) {
        throw createInputError(
          `values[${row}][${column}] is ${quoteValue(value)}; give a finite number, or null for a missing cell`,
        );
      }
      cells[row * width + column] = value;
    }
  }
  return cells;
}

function getAxisNames(data: HeatmapData, key: 'rowLabels' | 'columnLabels', { names }: HeatmapOptions): string[] {
  const count = key === 'rowLabels' ? data.values.length : data.values[0].length;
  const labels = data[key] ?? Array.from({ length: count }, (_, i) => i);
  if (!isList(labels) || labels.length !== count)
    throw createInputError(`${key} is ${quoteValue(labels)}; give ${count} labels`);
  const displayNames = getDisplayNames(Array.from(labels as ArrayLike<Label>), names);
  for (const name of displayNames) checkTextLength(name, key);
  return displayNames;
}

export const HEATMAP_CHART: ChartDefinition<GroupedInput<HeatmapData>, HeatmapOptions> = {
  options: HEATMAP_OPTIONS,
  input: { kind: 'grids' },
  command: { description: 'Draw any labelled matrix', examples: ['matrix.csv -o heatmap.png --cmap RdBu'] },
  createPanels(figure, input) {
    const { options, strings, style } = figure;
    const inputGroups = listInputGroups(input, isHeatmapData);
    if (!inputGroups)
      throw createInputError(`${quoteValue(input)} is not a heatmap; pass { values, rowLabels, columnLabels }`);
    checkPanelCount(inputGroups.length);
    const groups = orderGroups(inputGroups, options.groupOrder).map(({ name, value }) => [name, value] as const);
    for (const [, data] of groups) checkKeys(data, ['values', 'rowLabels', 'columnLabels']);
    const tables = groups.map(([, data]) => flattenValues(data));
    const axisNames = groups.map(([, data]) => [
      getAxisNames(data, 'columnLabels', options),
      getAxisNames(data, 'rowLabels', options),
    ]);
    if (axisNames.some((names) => JSON.stringify(names) !== JSON.stringify(axisNames[0]))) {
      throw createInputError('the heatmaps differ in their labels; give all panels the same rows and columns');
    }
    const [xNames, yNames] = axisNames[0];
    const areIntegers = tables.every((values) =>
      values.every((value) => Number.isInteger(value) || Number.isNaN(value)),
    );
    const range = getValueRange(tables);
    const fractionSpec = Math.max(-range.min, range.max) < 0.01 ? '.1e' : '.2f';
    const spec = options.valueFormat ?? (areIntegers ? 'd' : fractionSpec);
    if (spec.endsWith('d') && !areIntegers) throwInvalidOption('valueFormat', spec, 'one for fractions, such as ".2f"');
    const formatNumber = createNumberFormat(spec);
    const format = (value: number): string => applyMinusSign(style, formatNumber(value));
    const coloring = createColoring(options, range);
    const isBlank = (value: number): boolean => Number.isNaN(value) || (value === 0 && options.zeros === false);
    const panels = tables.map((values, i) => ({
      ...resolveAxisLabels(figure, { xLabel: '', yLabel: '' }),
      title: groups[i][0],
      colorbar: coloring.colorbar,
      computeColors: () => colorCells(coloring, values, style.background, areIntegers),
      getText: (cell: number) => (isBlank(values[cell]) ? '' : format(values[cell])),
    }));
    const heatmap = {
      xNames,
      yNames,
      panels,
      values: options.values ?? (options.valueFontSize === undefined ? undefined : true),
    };
    const rowDescription = groups.length > 1 ? '' : describeRows(yNames, tables[0], format);
    return {
      groups: [createHeatmapPanels(figure, heatmap, 'show fewer cells')],
      name: strings.heatmap,
      title: '',
      description: `x: ${describeNames(xNames)}. y: ${describeNames(yNames)}.${rowDescription}`,
    };
  },
};

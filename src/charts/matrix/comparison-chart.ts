import type { ColorScale } from '../../colormap/color-scale.js';
import { getColormap } from '../../colormap/colormap.js';
import { createInputError } from '../../core/diagnostics.js';
import { checkTextLength } from '../../core/limits.js';
import { msg } from '../../core/message.js';
import { createNumberFormat } from '../../core/number-format.js';
import { applyMinusSign } from '../../layout/style.js';
import type { ChartDefinition } from '../chart.js';
import { type Figure, getTint, resolveAxisLabels } from '../figure.js';
import { type Coloring, colorCells, createColoring, getValueRange } from '../heatmap/coloring.js';
import type { HeatmapPanel } from '../heatmap/heatmap.js';
import { createHeatmapPanels } from '../heatmap/heatmap-panels.js';
import { type CellTable, MISSING_TEXT } from './cell-tables.js';
import { getValuesRequest } from './cell-text.js';
import { type ComparisonTables, createClassTables, createLabelTables } from './comparison-tables.js';
import { describeClasses } from './matrix-chart.js';
import { isMultilabelSource, listSourceMatrices, type MatrixSource } from './matrix-input.js';
import { COMPARISON_OPTIONS, type ComparisonOptions } from './matrix-options.js';

const MISSING_TINT = 0.215;
/** From worse to better. Worse departs further from the background's lightness, so that the two differ in greyscale. */
const CHANGE_COLORS = {
  light: ['#4a0011', '#8a0b25', '#bd2d35', '#dc6e57', '#f7f7f7', '#d9eaf4', '#bcdcef', '#a0cde8', '#82bde2'],
  dark: ['#ffd9cc', '#ffad99', '#ee7c66', '#b8483a', '#1c1c1c', '#17293a', '#1b3a57', '#1e4b73', '#215c91'],
};

/**
 * The second run's row rates less the first's. The colour shows better or worse: fewer errors have the colour of more
 * correct predictions. The colorbar's ticks therefore have no sign.
 */
function createChangeTable(
  { options, style, strings }: Figure<ComparisonOptions>,
  { rates: [before, after], isCorrect }: ComparisonTables,
): { table: CellTable; coloring: Coloring } {
  const changes = after.map((rate, cell) => rate - before[cell]);
  const { min, max } = getValueRange([changes]);
  const limit = Math.max(-min, max) || 0.1;
  const scale: ColorScale = { kind: 'linear', min: -limit, max: limit };
  const colors = getColormap(CHANGE_COLORS[options.theme === 'dark' ? 'dark' : 'light']);
  const format = createNumberFormat(limit < 0.1 ? '+.3f' : '+.2f');
  const getText = (cell: number): string => {
    if (isCorrect(cell) === undefined) return '';
    if (Number.isNaN(changes[cell])) return MISSING_TEXT;
    if (changes[cell] === 0) return options.zeros === false ? '' : '0';
    return applyMinusSign(style, format(changes[cell]));
  };
  const colorbar = { scale, colors, label: strings.worseToBetter, tickFormat: 'unsigned' } as const;
  return {
    table: { values: changes.map((change, cell) => (isCorrect(cell) ? change : 0 - change)), getText },
    coloring: { scale, colors, colorbar: options.colorbar === false ? undefined : colorbar },
  };
}

export const COMPARISON_CHART: ChartDefinition<readonly [MatrixSource, MatrixSource], ComparisonOptions> = {
  options: COMPARISON_OPTIONS,
  input: { kind: 'pair' },
  *createPanels(figure, sources) {
    const { options, strings } = figure;
    if (sources?.length !== 2) throw createInputError('a comparison needs 2 runs; give the base run and the new run');
    const [isMultilabel, isNextMultilabel] = sources.map(isMultilabelSource);
    if (isMultilabel !== isNextMultilabel)
      throw createInputError('only one of the runs is multi-label; compare runs of one task');
    const matrices = sources.map((source) => listSourceMatrices(source, options.names));
    const comparison = isMultilabel
      ? createLabelTables(
          figure,
          matrices.map((entries) => new Map(entries)),
        )
      : yield* createClassTables(
          figure,
          matrices.map(([[, matrix]]) => matrix),
        );
    const { xNames, yNames, blocks, tables, formats } = comparison;
    const { xLabel, yLabel } = resolveAxisLabels(figure, comparison);
    const createPanel = (title: string, { values, getText }: CellTable, coloring: Coloring): HeatmapPanel => ({
      title,
      xLabel: values.includes(Number.NaN) ? `${xLabel}\n${strings.missing}`.trim() : xLabel,
      yLabel,
      colorbar: coloring.colorbar,
      computeColors: () => colorCells(coloring, values, getTint(figure, MISSING_TINT)),
      getText,
    });
    const isPercent = options.normalize !== undefined && formats.content === 'percent';
    const coloring = createColoring(options, getValueRange(tables.map(({ values }) => values)), isPercent);
    const runNames = options.runNames ?? [strings.base, strings.next];
    for (const name of runNames) checkTextLength(name, msg`{runNames}`);
    const change = createChangeTable(figure, comparison);
    const panels = [
      ...tables.map((table, i) => createPanel(runNames[i], table, coloring)),
      createPanel(strings.change, change.table, change.coloring),
    ];
    const heatmap = { xNames, yNames, blocks, panels, values: getValuesRequest(options) };
    const axisDescription = isMultilabel ? `${xNames.join(', ')}.` : describeClasses(strings, yNames);
    return {
      groups: [createHeatmapPanels(figure, heatmap, msg`compare fewer {labels}`)],
      name: runNames.join(' → '),
      title: '',
      description: `${panels.map(({ title }) => title).join('; ')}. ${axisDescription}`,
      isLettered: false,
    };
  },
};

import type { ColorScale } from '../../colormap/color-scale.js';
import { COLORMAP_SIZE, getColormap } from '../../colormap/colormap.js';
import { checkTextLength } from '../../core/limits.js';
import { msg } from '../../core/message.js';
import { createNumberFormat } from '../../core/number-format.js';
import { applyMinusSign } from '../../layout/style.js';
import { checkCommonClass } from '../../metrics/matrix/match-classes.js';
import { normalizeCounts } from '../../metrics/matrix/matrix.js';
import type { ChartDefinition } from '../chart.js';
import { type Figure, getTint, resolveHeadings } from '../figure.js';
import { colorCells, createColoring, getValueRange } from '../heatmap/coloring.js';
import type { Panel } from '../heatmap/heatmap.js';
import { createHeatmapScene, fitHeatmap } from '../heatmap/heatmap-scene.js';
import { createCellTable, createViewFormats, MISSING_TEXT } from './cell-tables.js';
import { getValuesRequest } from './cell-text.js';
import { describeClasses } from './matrix-chart.js';
import { listSourceMatrices, type MatrixSource } from './matrix-input.js';
import { COMPARISON_OPTIONS, type ComparisonOptions } from './matrix-options.js';
import { createMatrixView, type MatrixView } from './matrix-view.js';

const MISSING_TINT = 0.215;

/**
 * The second run's row rates less the first's. The colour shows better or worse: fewer errors have the colour of more
 * correct predictions. A row with no sample in either run has no rate to compare.
 */
function createChangePanel(
  figure: Figure<ComparisonOptions>,
  { xNames, runs }: MatrixView,
): Omit<Panel, 'xLabel' | 'yLabel'> {
  const { options, style, strings } = figure;
  const width = xNames.length;
  const [before, after] = runs.map(({ counts }) => normalizeCounts(counts, width, 'true'));
  const hasRates = Array.from({ length: before.length / width }, (_, row) =>
    runs.every(({ counts }) => counts.subarray(row * width, (row + 1) * width).some(Boolean)),
  );
  const changes = after.map((rate, cell) => (hasRates[Math.floor(cell / width)] ? rate - before[cell] : Number.NaN));
  const improvements = changes.map((change, cell) => (Math.floor(cell / width) === cell % width ? change : 0 - change));
  const { min, max } = getValueRange([changes]);
  const limit = Math.max(-min, max) || 0.1;
  const scale: ColorScale = { kind: 'linear', min: -limit, max: limit };
  const colors = getColormap(options.theme === 'dark' ? 'berlin_r' : 'RdBu');
  const format = createNumberFormat(limit < 0.1 ? '+.3f' : '+.2f');
  return {
    ...colorCells({ scale, colors }, improvements, getTint(figure, MISSING_TINT)),
    title: strings.change,
    getText(cell) {
      if (Number.isNaN(changes[cell])) return MISSING_TEXT;
      if (changes[cell] === 0) return options.zeros === false ? '' : '0';
      return applyMinusSign(style, format(changes[cell]));
    },
    colorbar: options.colorbar === false ? undefined : { scale, colors, label: strings.worseToBetter },
  };
}

export const COMPARISON_CHART: ChartDefinition<readonly [MatrixSource, MatrixSource], ComparisonOptions> = {
  options: COMPARISON_OPTIONS,
  createScene(figure, sources) {
    const { options, strings } = figure;
    const matrices = sources.map((source) => listSourceMatrices(source, undefined)[0][1]);
    checkCommonClass(matrices[0], matrices[1]);
    const view = createMatrixView(figure, matrices);
    const formats = createViewFormats(view, options);
    const tables = view.runs.map((run) => createCellTable(view, run, options, formats));
    const coloring = createColoring(
      options,
      getValueRange(tables.map(({ values }) => values)),
      options.normalize !== undefined && formats.content === 'percent',
    );
    const { title, xLabel, yLabel } = resolveHeadings(figure, {
      title: '',
      xLabel: strings.predicted,
      yLabel: strings.actual,
    });
    const runNames = options.runNames ?? [strings.base, strings.next];
    for (const name of runNames) checkTextLength(name, msg`{runNames}`);
    const runPanels = tables.map(({ values, getText }, i) => ({
      ...colorCells(coloring, values, getTint(figure, MISSING_TINT)),
      title: runNames[i],
      getText,
      colorbar: i === 1 ? coloring.colorbar : undefined,
    }));
    const panels = [...runPanels, createChangePanel(figure, view)].map((panel) => ({
      ...panel,
      xLabel: panel.cells.includes(COLORMAP_SIZE) ? `${xLabel}\n${strings.missing}`.trim() : xLabel,
      yLabel,
    }));
    const heatmap = {
      xNames: view.xNames,
      yNames: view.yNames,
      blocks: view.blocks,
      panels,
      title,
      values: getValuesRequest(options),
    };
    const description = `${panels.map((panel) => panel.title).join('; ')}. ${describeClasses(strings, view.yNames)}`;
    const fitted = fitHeatmap(figure, heatmap, msg`compare fewer {labels}`);
    return createHeatmapScene(figure, heatmap, fitted, { title: title || runNames.join(' → '), description });
  },
};

import { type MessageText, msg } from '../../core/message.js';
import { getWidth } from '../../layout/box.js';
import type { FitProblem, Labeling, PanelSlot } from '../../layout/panel.js';
import type { Box } from '../../scene/scene.js';
import type { ChartPanels, Placement } from '../chart.js';
import { type Figure, listFontSizes } from '../figure.js';
import { type BandTicks, listFullTicks, listThinnedTicks } from './band-ticks.js';
import { CellValues, type ValueFontSizes } from './cell-values.js';
import { downsampleGrid } from './downsample.js';
import type { Heatmap } from './heatmap.js';
import type { HeatmapOptions } from './heatmap-options.js';
import { layoutGridPanel } from './layout-panels.js';
import { computeNaturalSize } from './natural-size.js';
import { layoutTightHeatmap } from './tight-candidates.js';

export interface HeatmapPanels extends ChartPanels {
  hasValues(frames: readonly Box[]): boolean;
}

/** In ems. */
const MIN_PANEL_WIDTH = { base: 6, perColumn: 1.1, max: 20 };
/** In points. Journals accept text down to this size, so only smaller values cause a warning. */
const MIN_PRINTABLE_SIZE = 5;

function createFitProblem(
  figure: Figure<HeatmapOptions>,
  heatmap: Heatmap,
  values: CellValues,
  slots: readonly PanelSlot[],
): FitProblem {
  const columnCount = heatmap.xNames.length;
  // With a stated size and font size, values may overflow, as in matplotlib.
  const mayOverflow = figure.options.size !== undefined && figure.options.valueFontSize !== undefined;
  const createLabeling = (ticks: BandTicks): Labeling => ({
    minFrameWidth: ticks.minCellSize * columnCount,
    isThinned: ticks.isThinned,
    layoutPanel: (index, frame) => layoutGridPanel(figure, heatmap, slots, index, ticks, frame),
  });
  return {
    layoutTight: () => layoutTightHeatmap(figure, heatmap, slots[0]),
    *listLabelings(maxFrameWidth) {
      const cellSize = maxFrameWidth / columnCount;
      yield* listFullTicks(figure, heatmap, cellSize, listFontSizes(figure.style.font.points)).map(createLabeling);
      yield* listThinnedTicks(figure, heatmap, cellSize).map(createLabeling);
    },
    getNaturalSize() {
      const { ticks, cellSize } = computeNaturalSize(figure, heatmap, slots, values);
      return { frameWidth: cellSize * columnCount, labelings: [createLabeling(ticks)] };
    },
    shrinksContent: heatmap.values === true && figure.options.valueFontSize === undefined,
    isComplete: (frameWidth) => heatmap.values === false || mayOverflow || values.isLegible(frameWidth / columnCount),
  };
}

/** What became of values that do not fit legibly; undefined if it needs no warning. */
function describeValueProblem(
  { options }: Figure<HeatmapOptions>,
  values: CellValues,
  fontSizes: ValueFontSizes,
): string | undefined {
  if (options.valueFontSize !== undefined) return 'overflow their cells';
  if (fontSizes[0] === undefined) return `were left out: they would be under ${values.minFontSize} points`;
  if (fontSizes[1] === undefined && fontSizes.length > 1) return 'of the margins were left out';
  if (fontSizes.includes(undefined)) return "of the margins' corner were left out";
  const smallest = Math.min(...(fontSizes as number[]));
  return smallest < MIN_PRINTABLE_SIZE ? `are as small as ${smallest} points` : undefined;
}

/** @param reduction How the caller can show fewer cells. */
export function createHeatmapPanels(
  figure: Figure<HeatmapOptions>,
  heatmap: Heatmap,
  reduction: MessageText,
): HeatmapPanels {
  const rows = heatmap.yNames.length;
  const columns = heatmap.xNames.length;
  const values = new CellValues(figure, heatmap);
  const getCellSize = (frames: readonly Box[]): number => getWidth(frames[0]) / columns;

  const listNotices = (
    { frames, isThinned, getUnconstrained }: Placement,
    fontSizes: ValueFontSizes,
  ): MessageText[] => {
    const lacksTicks = isThinned && !heatmap.blocks;
    const lacksSpace = heatmap.values !== false && !values.isLegible(getCellSize(frames));
    const valueProblem = lacksSpace ? describeValueProblem(figure, values, fontSizes) : undefined;
    const natural = valueProblem || lacksTicks ? getUnconstrained() : undefined;
    const enlargement = natural && msg`${natural.suggestion} would hold them`;
    const notices =
      lacksTicks && natural?.isThinned === false ? [msg`some tick labels were left out; ${enlargement}`] : [];
    if (!valueProblem) return notices;
    const isEnough = natural && values.isLegible(getCellSize(natural.frames));
    const remedy = isEnough ? enlargement : msg`set {values}${natural ? ' and no size' : ''} for a larger figure`;
    return [...notices, msg`the cell values ${valueProblem}; ${remedy}, or ${reduction}`];
  };

  return {
    panels: heatmap.panels,
    aspect: rows / columns,
    minPanelWidth: Math.min(MIN_PANEL_WIDTH.max, MIN_PANEL_WIDTH.base + MIN_PANEL_WIDTH.perColumn * columns),
    subject: `${rows} × ${columns} cells with these labels`,
    reduction,
    createProblem: (slots) => createFitProblem(figure, heatmap, values, slots),
    hasValues: (frames) => values.findFontSizes(getCellSize(frames))[0] !== undefined,
    createContent(placement) {
      const { frames } = placement;
      const colors = heatmap.panels.map((panel) => panel.computeColors());
      const fontSizes = values.findFontSizes(getCellSize(frames));
      return {
        underlay: colors.map(({ cells, palette, zeroIndex }, i) =>
          downsampleGrid({ kind: 'grid', box: frames[i], rows, columns, cells, palette }, zeroIndex),
        ),
        overlay: values.createMarks(frames, colors, fontSizes),
        notices: listNotices(placement, fontSizes),
      };
    },
  };
}

import { type Headings, layoutAxes, MIN_HEADING_WIDTH, wrapHeadings } from '../../layout/axes.js';
import { layoutAxis } from '../../layout/axis.js';
import { getHeight, getWidth, padBox } from '../../layout/box.js';
import { hideTickLabels } from '../../layout/category-axis.js';
import { layoutColorbarBeside } from '../../layout/colorbar.js';
import { combineDrawings, createDrawing, type Drawing } from '../../layout/drawing.js';
import type { PanelSlot } from '../../layout/panel.js';
import { createBandScale } from '../../layout/scale.js';
import { getLength } from '../../layout/style.js';
import type { Box, Rule } from '../../scene/scene.js';
import { type Figure, getTint } from '../figure.js';
import type { BandTicks } from './band-ticks.js';
import type { Heatmap } from './heatmap.js';
import type { HeatmapOptions } from './heatmap-options.js';

/** In multiples of the rule width. In smaller cells, borders would hide the colours. */
const MIN_BORDERED_CELL = 4;

/** The borders of cells, and the outlines of blocks with the lines that extend them. */
function createInnerRules(
  figure: Figure<HeatmapOptions>,
  { xNames, yNames, blocks = [] }: Heatmap,
  frame: Box,
): Rule[] {
  const cellSize = getWidth(frame) / xNames.length;
  const ruleWidth = getLength(figure.style, 'ruleWidth');
  const getX = (column: number): number => frame.x0 + column * cellSize;
  const getY = (row: number): number => frame.y1 - row * cellSize;
  const createLines = (columns: readonly number[], rows: readonly number[], tint: number): Rule[] =>
    [
      ...columns.map((column) => ({ ...frame, x0: getX(column), x1: getX(column) })),
      ...rows.map((row) => ({ ...frame, y0: getY(row), y1: getY(row) })),
    ].map((box) => ({ kind: 'rule', shape: 'spine', box, width: 0.7 * ruleWidth, color: getTint(figure, tint) }));
  const hasBorders = figure.options.cellBorders && cellSize >= MIN_BORDERED_CELL * ruleWidth;
  const [borderColumns, borderRows] = [xNames, yNames].map((names) => (hasBorders ? [...names.keys()].slice(1) : []));
  const blockEdges = blocks.slice(1).map(({ start }) => start);
  const outlines = blocks.map(({ start, end }): Rule => {
    const box = { x0: getX(start), x1: getX(end), y0: getY(end), y1: getY(start) };
    return { kind: 'rule', shape: 'outline', box, width: ruleWidth, color: figure.style.foreground };
  });
  return [...createLines(borderColumns, borderRows, 0.35), ...createLines(blockEdges, blockEdges, 0.2), ...outlines];
}

/** @param wrapLengths The lengths in pixels at which the horizontal and the vertical headings wrap. */
export function layoutPanel(
  figure: Figure<HeatmapOptions>,
  heatmap: Heatmap,
  headings: Headings,
  ticks: BandTicks,
  frame: Box,
  wrapLengths: readonly [number, number],
): Drawing {
  const { style, options } = figure;
  const rows = heatmap.yNames.length;
  const columns = heatmap.xNames.length;
  // Spines would hide the outer cells of a very fine grid, so there they stand off it.
  const cellSize = getWidth(frame) / columns;
  const ruleWidth = getLength(style, 'ruleWidth');
  const standoff = cellSize < ruleWidth + 2 ? Math.ceil(ruleWidth / 2) : 0;
  const outerFrame = padBox(frame, standoff);
  const x = { scale: createBandScale(columns, false, standoff / cellSize), ticks: ticks.xTicks };
  const y = { scale: createBandScale(rows, true, standoff / cellSize), ticks: ticks.yTicks };
  return combineDrawings([
    createDrawing(frame, { marks: createInnerRules(figure, heatmap, frame) }),
    layoutAxes(style, outerFrame, { ...wrapHeadings(style, headings, ...wrapLengths), x, y, xSide: options.xAxis }),
    ...(ticks.blockTicks
      ? layoutAxis(style, outerFrame, 'right', { scale: y.scale, ticks: ticks.blockTicks }, '')
      : []),
  ]);
}

/** A panel in a grid, with its colorbar. It leaves out the labels that its neighbour has. */
export function layoutGridPanel(
  figure: Figure<HeatmapOptions>,
  heatmap: Heatmap,
  slots: readonly PanelSlot[],
  index: number,
  ticks: BandTicks,
  frame: Box,
): Drawing {
  const { style, em, options } = figure;
  const { title, colorbar, neighbors } = slots[index];
  const { xLabel, yLabel } = heatmap.panels[index];
  const hasXLabels = !neighbors[options.xAxis ?? 'bottom'];
  const hasYTickLabels = !neighbors.left || slots[index - 1].colorbar !== undefined;
  const panelTicks = {
    ...ticks,
    xTicks: hasXLabels ? ticks.xTicks : hideTickLabels(style.font, ticks.xTicks),
    yTicks: hasYTickLabels ? ticks.yTicks : hideTickLabels(style.font, ticks.yTicks),
    blockTicks: neighbors.right ? undefined : ticks.blockTicks,
  };
  const headings = { title, xLabel: hasXLabels ? xLabel : '', yLabel: neighbors.left ? '' : yLabel };
  const [width, height] = [getWidth(frame), getHeight(frame)].map((length) => Math.max(length, MIN_HEADING_WIDTH * em));
  const drawing = layoutPanel(figure, heatmap, headings, panelTicks, frame, [width, height]);
  if (!colorbar) return drawing;
  const right = panelTicks.blockTicks ? drawing.bounds.x1 : frame.x1;
  return combineDrawings([drawing, layoutColorbarBeside(style, frame, right, colorbar)]);
}

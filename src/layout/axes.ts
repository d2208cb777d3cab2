import type { Box, Rule } from '../scene/scene.js';
import { wrapText } from '../text/wrap.js';
import { type Axis, layoutAxis, layoutHeading } from './axis.js';
import { getCenter } from './box.js';
import { combineDrawings, createDrawing, type Drawing } from './drawing.js';
import { mapToRange } from './scale.js';
import { getLength, getTitleFont, type Style } from './style.js';
import { measureText } from './text-block.js';

export interface Headings {
  title: string;
  xLabel: string;
  yLabel: string;
}

export interface Axes extends Headings {
  x: Axis;
  y: Axis;
  xSide?: 'bottom' | 'top';
}

/** Beside a smaller frame, headings still wrap at this many ems. */
export const MIN_HEADING_WIDTH = 8;

export function wrapHeadings(
  style: Style,
  { title, xLabel, yLabel }: Headings,
  width: number,
  height = width,
): Headings {
  return {
    title: wrapText(getTitleFont(style), title, width),
    xLabel: wrapText(style.font, xLabel, width),
    yLabel: wrapText(style.font, yLabel, height),
  };
}

function layoutTitle(style: Style, frame: Box, top: number, title: string): Drawing[] {
  if (!title) return [];
  const block = measureText(getTitleFont(style), title, { horizontal: 'center', vertical: 'baseline' });
  // Large type is raised until its descenders clear the frame.
  const formulaGap = block.lines.some(({ line }) => line.parts) ? getLength(style, 'titlePad') / 2 : 0;
  const offset = Math.max(getLength(style, 'titlePad'), formulaGap - block.box.y0);
  return [layoutHeading({ block, x: getCenter(frame).x, y: top + offset })];
}

function createSpines(style: Style, { x0, y0, x1, y1 }: Box, axes: Axes): Rule[] {
  const width = getLength(style, 'ruleWidth');
  const [left, right] = axes.x.scale.domain.map(mapToRange(axes.x.scale, x0, x1));
  const [bottom, top] = axes.y.scale.domain.map(mapToRange(axes.y.scale, y0, y1));
  const boxes = [
    ...[x0, x1].map((x) => ({ x0: x, x1: x, y0: bottom, y1: top })),
    ...[y0, y1].map((y) => ({ x0: left, x1: right, y0: y, y1: y })),
  ];
  return boxes.map((box) => ({ kind: 'rule', shape: 'spine', box, width, color: style.foreground }));
}

/** Four spines around a frame, with ticks, labels and the title. */
export function layoutAxes(style: Style, frame: Box, axes: Axes): Drawing {
  const { xSide = 'bottom' } = axes;
  const xAxis = layoutAxis(style, frame, xSide, axes.x, axes.xLabel);
  return combineDrawings([
    ...xAxis,
    ...layoutAxis(style, frame, 'left', axes.y, axes.yLabel),
    createDrawing(frame, { marks: style.spines ? createSpines(style, frame, axes) : [] }),
    ...layoutTitle(style, frame, xSide === 'top' ? xAxis[xAxis.length - 1].bounds.y1 : frame.y1, axes.title),
  ]);
}

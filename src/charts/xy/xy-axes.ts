import { layoutAxes, MIN_HEADING_WIDTH, wrapHeadings } from '../../layout/axes.js';
import { type Axis, layoutAxis, TICK_ALIGNMENT, type Tick } from '../../layout/axis.js';
import { getHeight, getWidth } from '../../layout/box.js';
import { hideTickLabels } from '../../layout/category-axis.js';
import { combineDrawings, type Drawing } from '../../layout/drawing.js';
import { createNumberAxis, LABEL_SPACING } from '../../layout/number-axis.js';
import type { PanelSlot } from '../../layout/panel.js';
import { measureText } from '../../layout/text-block.js';
import type { Box } from '../../scene/scene.js';
import type { Font } from '../../text/line.js';
import type { Figure } from '../figure.js';
import type { XyPlot } from './xy-plot.js';

/** How the category axis is labelled. */
export interface CategoryLabels {
  axis: 'x' | 'y';
  ticks: readonly Tick[];
  /** Of the plots' `rowTexts`; undefined leaves them out. */
  rowTextFont: Font | undefined;
}

/** A strip, and the gap above it, as fractions of the whole frame's height. */
const STRIP = { height: 0.16, gap: 0.04 };
/** Of a frame whose part above the strip is square. */
export const STRIP_ASPECT = 1 / (1 - STRIP.height - STRIP.gap);

export function splitFrame({ strip }: XyPlot, frame: Box): { main: Box; strip?: Box } {
  if (!strip) return { main: frame };
  const getY = (fraction: number): number => frame.y0 + Math.round(fraction * getHeight(frame));
  return { main: { ...frame, y0: getY(STRIP.height + STRIP.gap) }, strip: { ...frame, y1: getY(STRIP.height) } };
}

function appendOffset(label: string, offset: string): string {
  return offset ? `${label} (${offset})`.trim() : label;
}

/** Two linear axes over one range get the same ticks. */
function createNumberAxes({ style }: Figure, { xScale, yScale }: XyPlot, frame: Box): (Axis & { offset: string })[] {
  const isSquare =
    xScale.kind === 'linear' && yScale.kind === 'linear' && String(xScale.domain) === String(yScale.domain);
  const xLength = isSquare
    ? Math.min(getWidth(frame), getHeight(frame) * (LABEL_SPACING.bottom / LABEL_SPACING.left))
    : getWidth(frame);
  const yLength = isSquare ? xLength * (LABEL_SPACING.left / LABEL_SPACING.bottom) : getHeight(frame);
  return [createNumberAxis(style, xScale, 'bottom', xLength), createNumberAxis(style, yScale, 'left', yLength)];
}

/**
 * The axes and headings of a panel. It leaves out the labels that its neighbour has.
 * @param wrapLength Of the headings, in pixels. Default: the frame's sides.
 */
export function layoutXyAxes(
  figure: Figure,
  plots: readonly XyPlot[],
  index: number,
  { title, neighbors }: PanelSlot,
  frame: Box,
  categories?: CategoryLabels,
  wrapLength?: number,
): Drawing {
  const { style, em } = figure;
  const plot = plots[index];
  const { main, strip } = splitFrame(plot, frame);
  const [x, y] = createNumberAxes(figure, plot, main);
  const hideLabels = (axis: Axis): Axis => ({ ...axis, ticks: hideTickLabels(style.font, axis.ticks) });
  if (categories) Object.assign(categories.axis === 'x' ? x : y, { ticks: categories.ticks, offset: '' });
  const previous = plots[index - 1];
  const sharesY =
    neighbors.left && previous.yLabel === plot.yLabel && String(previous.yScale.domain) === String(plot.yScale.domain);
  const sharesXLabel = neighbors.bottom && plots.every(({ xLabel }) => xLabel === plot.xLabel);
  const getWrapLength = (length: number): number => wrapLength ?? Math.max(length, MIN_HEADING_WIDTH * em);
  const headings = wrapHeadings(
    style,
    {
      title,
      xLabel: appendOffset(sharesXLabel ? '' : plot.xLabel, x.offset),
      yLabel: sharesY ? '' : appendOffset(plot.yLabel, y.offset),
    },
    getWrapLength(getWidth(main)),
    getWrapLength(getHeight(main)),
  );
  const mainAxes = { ...headings, x, y: sharesY ? hideLabels(y) : y };
  const parts = [layoutAxes(style, main, strip ? { ...mainAxes, x: hideLabels(x), xLabel: '' } : mainAxes)];
  if (strip && plot.strip) {
    const values = plot.strip.yTicks.slice(getHeight(strip) < 1.6 * em ? -1 : 0);
    const ticks = values.map((value) => ({
      value,
      label: measureText(style.font, value.toFixed(1), TICK_ALIGNMENT.left),
    }));
    const stripY = { scale: plot.strip.yScale, ticks };
    parts.push(
      layoutAxes(style, strip, {
        title: '',
        xLabel: headings.xLabel,
        yLabel: sharesY ? '' : plot.strip.yLabel,
        x,
        y: stripY,
      }),
    );
  }
  const font = categories?.rowTextFont;
  if (font && plot.rowTexts) {
    const ticks = plot.rowTexts.map(({ position, text }) => ({
      value: position,
      label: measureText(font, text, TICK_ALIGNMENT.right),
    }));
    parts.push(
      ...layoutAxis(style, main, 'right', { scale: plot.yScale, ticks }, '').map((part) => ({ ...part, marks: [] })),
    );
  }
  return combineDrawings(parts);
}

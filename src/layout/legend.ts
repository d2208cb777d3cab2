import { mixColors } from '../colormap/contrast.js';
import type { Box, Marker, Paint, Path, Point, Shape, Stroke } from '../scene/scene.js';
import { type Font, getEmPixels, shapeLine } from '../text/line.js';
import { wrapText } from '../text/wrap.js';
import { createBox, getCenter, getHeight, getWidth, padBox } from './box.js';
import { createDrawing, type Drawing } from './drawing.js';
import { createErrorBar } from './error-bar.js';
import { getLength, type Style } from './style.js';
import { measureText, type TextBlock } from './text-block.js';

export interface LegendEntry extends Paint {
  /** The name of a series. */
  text: string;
  /** What is true of the series in this panel alone, such as `AUC = 0.9`. */
  detail?: string;
  /** Whether it explains a reference line, a band or a mark, and is not a data series. */
  isAuxiliary?: boolean;
  marker?: Omit<Marker, 'kind' | 'x' | 'y'> | undefined;
  /** Draws an error bar as the handle. */
  errorBarStroke?: Stroke;
}

/** A legend, measured. Each row's `handle` and `baseline` are distances below the legend's top, and `left` is its column's offset. */
export interface Legend {
  width: number;
  height: number;
  font: Font;
  rows: { block: TextBlock; entry: LegendEntry; left: number; handle: number; baseline: number }[];
}

/** matplotlib's, in ems. */
const SPACING = {
  border: 0.4,
  between: 0.5,
  handle: 2,
  handleHeight: 0.7,
  afterHandle: 0.8,
  fromFrame: 0.5,
  corner: 0.2,
};
/** In ems: it holds "(AUC = 0.000)". */
export const MIN_ENTRY_WIDTH = 9;
/** matplotlib's border is 80% grey at 80% opacity. */
const BORDER_TINT = 0.16;

/** `text (detail)`, or whichever is not empty. */
export function formatEntry({ text, detail = '' }: LegendEntry): string {
  return text && detail ? `${text} (${detail})` : text || detail;
}

/** @param wrapWidth Of an entry's text, in pixels. */
export function measureLegend(font: Font, entries: readonly LegendEntry[], wrapWidth: number): Legend {
  const em = getEmPixels(font);
  const { ascent } = shapeLine(font, 'lp');
  let depth = SPACING.border * em;
  let textWidth = 0;
  const rows = entries.map((entry) => {
    const block = measureText(font, wrapText(font, formatEntry(entry), wrapWidth), {
      horizontal: 'left',
      vertical: 'baseline',
    });
    // The handle stands on the baseline of one line, and beside the middle of several.
    const descent = block.lines.length > 1 ? (getHeight(block.box) - ascent) / 2 : -block.box.y0;
    const handleBottom = depth + Math.max(getHeight(block.box) - descent, ascent, SPACING.handleHeight * em);
    depth = handleBottom + descent + SPACING.between * em;
    textWidth = Math.max(textWidth, getWidth(block.box));
    return {
      block,
      entry,
      left: 0,
      handle: handleBottom - (SPACING.handleHeight * em) / 2,
      baseline: handleBottom + descent + block.box.y0,
    };
  });
  const width = textWidth + (2 * SPACING.border + SPACING.handle + SPACING.afterHandle) * em;
  return { width, height: depth + (SPACING.border - SPACING.between) * em, font, rows };
}

/** The widest text, in pixels, of a one-column legend inside a frame of this width. */
export function getMaxEntryWidth(font: Font, frameWidth: number): number {
  const { border, handle, afterHandle, fromFrame } = SPACING;
  return frameWidth - (2 * (border + fromFrame) + handle + afterHandle) * getEmPixels(font);
}

/** A legend in as many columns as `maxWidth` pixels hold. */
export function measureWideLegend(font: Font, entries: readonly LegendEntry[], maxWidth: number): Legend {
  const wrapWidth = Math.max(MIN_ENTRY_WIDTH * getEmPixels(font), getMaxEntryWidth(font, maxWidth));
  for (let rowCount = 1; ; rowCount++) {
    const legend: Legend = { width: 0, height: 0, font, rows: [] };
    for (let start = 0; start < entries.length && legend.width <= maxWidth; start += rowCount) {
      const column = measureLegend(font, entries.slice(start, start + rowCount), wrapWidth);
      legend.rows.push(...column.rows.map((row) => ({ ...row, left: legend.width })));
      legend.width += column.width;
      legend.height = Math.max(legend.height, column.height);
    }
    if (legend.width <= maxWidth || rowCount >= entries.length) return legend;
  }
}

/** The legend's box inside a frame, at fractions of its width and height. */
export function placeLegendInside({ width, height, font }: Legend, frame: Box, anchor: Point): Box {
  const inner = padBox(frame, -SPACING.fromFrame * getEmPixels(font));
  return createBox(
    inner.x0 + anchor.x * (getWidth(inner) - width),
    inner.y0 + anchor.y * (getHeight(inner) - height),
    width,
    height,
  );
}

/** The legend's box to the right of a frame, at the top. */
export function placeLegendBeside({ width, height, font }: Legend, frame: Box): Box {
  const gap = SPACING.fromFrame * getEmPixels(font);
  return createBox(frame.x1 + gap, frame.y1 - gap - height, width, height);
}

function createRoundedBorder({ x0, y0, x1, y1 }: Box, radius: number): Path['points'] {
  return [
    { x: x0 + radius, y: y0 },
    { x: x1 - radius, y: y0 },
    { x: x1, y: y0 + radius, control: { x: x1, y: y0 } },
    { x: x1, y: y1 - radius },
    { x: x1 - radius, y: y1, control: { x: x1, y: y1 } },
    { x: x0 + radius, y: y1 },
    { x: x0, y: y1 - radius, control: { x: x0, y: y1 } },
    { x: x0, y: y0 + radius },
    { x: x0 + radius, y: y0, control: { x: x0, y: y0 } },
  ];
}

/** The legend's box under a drawing, centred on its frame. */
export function placeLegendBelow({ width, height, font }: Legend, frame: Box, bottom: number): Box {
  const x = Math.min(getCenter(frame).x - width / 2, frame.x1 - width);
  return createBox(x, bottom - SPACING.fromFrame * getEmPixels(font) - height, width, height);
}

/** @param isOpaque Whether it hides what lies under it. */
export function layoutLegend(style: Style, { font, rows }: Legend, box: Box, isOpaque = false): Drawing {
  const em = getEmPixels(font);
  const start = box.x0 + SPACING.border * em;
  const border: Path = {
    kind: 'path',
    points: createRoundedBorder(box, SPACING.corner * em),
    snap: true,
    stroke: {
      color: mixColors(style.background, style.foreground, BORDER_TINT),
      width: 1.25 * getLength(style, 'ruleWidth'),
      cap: 'butt',
      dash: [],
    },
    fill: isOpaque ? { color: style.background, opacity: 1 } : undefined,
  };
  const handles = rows.flatMap(({ entry: { stroke, fill, marker, errorBarStroke }, left, handle }): Shape[] => {
    const y = box.y1 - handle;
    const swatch = createBox(
      start + left,
      y - (SPACING.handleHeight * em) / 2,
      SPACING.handle * em,
      SPACING.handleHeight * em,
    );
    const shapes: (Shape | false | undefined)[] = [
      fill && { kind: 'rectangle', box: swatch, fill, stroke },
      stroke && !fill && { kind: 'path', stroke, snap: true, points: [swatch.x0, swatch.x1].map((x) => ({ x, y })) },
      ...(errorBarStroke ? createErrorBar({ x: swatch.x0, y }, { x: swatch.x1, y }, errorBarStroke) : []),
      marker && { ...marker, kind: 'marker', x: getCenter(swatch).x, y },
    ];
    return shapes.filter((shape): shape is Shape => Boolean(shape));
  });
  const x = start + (SPACING.handle + SPACING.afterHandle) * em;
  const texts = rows.map(({ block, left, baseline }) => ({ block, x: x + left, y: box.y1 - baseline }));
  return createDrawing(box, { texts, marks: [border, ...handles] });
}

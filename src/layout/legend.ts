import { mixColors } from '../colormap/contrast.js';
import type { Box, Marker, Paint, Path, Point, Shape } from '../scene/scene.js';
import { type Font, getEmPixels, shapeLine } from '../text/line.js';
import { createBox, getCenter, getHeight, getWidth, padBox } from './box.js';
import { createDrawing, type Drawing } from './drawing.js';
import { getLength, type Style } from './style.js';
import { measureText, type TextBlock } from './text-block.js';

export interface LegendEntry extends Paint {
  text: string;
  marker?: Omit<Marker, 'kind' | 'x' | 'y'>;
}

/** A legend, measured. Each row's `handle` and `baseline` are distances below the legend's top. */
export interface Legend {
  width: number;
  height: number;
  font: Font;
  rows: { block: TextBlock; entry: LegendEntry; handle: number; baseline: number }[];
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
/** matplotlib's border is 80% grey at 80% opacity. */
const BORDER_TINT = 0.16;

export function measureLegend(font: Font, entries: readonly LegendEntry[]): Legend {
  const em = getEmPixels(font);
  const { ascent } = shapeLine(font, 'lp');
  let depth = SPACING.border * em;
  let textWidth = 0;
  const rows = entries.map((entry) => {
    const block = measureText(font, entry.text, { horizontal: 'left', vertical: 'baseline' });
    // The handle stands on the baseline of one line, and beside the middle of several.
    const descent = block.lines.length > 1 ? (getHeight(block.box) - ascent) / 2 : -block.box.y0;
    const handleBottom = depth + Math.max(getHeight(block.box) - descent, ascent, SPACING.handleHeight * em);
    depth = handleBottom + descent + SPACING.between * em;
    textWidth = Math.max(textWidth, getWidth(block.box));
    return {
      block,
      entry,
      handle: handleBottom - (SPACING.handleHeight * em) / 2,
      baseline: handleBottom + descent + block.box.y0,
    };
  });
  const width = textWidth + (2 * SPACING.border + SPACING.handle + SPACING.afterHandle) * em;
  return { width, height: depth + (SPACING.border - SPACING.between) * em, font, rows };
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
  const left = box.x0 + SPACING.border * em;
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
  const handles = rows.flatMap(({ entry: { stroke, fill, marker }, handle }): Shape[] => {
    const y = box.y1 - handle;
    const swatch = createBox(left, y - (SPACING.handleHeight * em) / 2, SPACING.handle * em, SPACING.handleHeight * em);
    const shapes: (Shape | undefined)[] = [
      fill && { kind: 'rectangle', box: swatch, fill },
      stroke && { kind: 'path', stroke, snap: true, points: [swatch.x0, swatch.x1].map((x) => ({ x, y })) },
      marker && { ...marker, kind: 'marker', x: getCenter(swatch).x, y },
    ];
    return shapes.filter((shape) => shape !== undefined);
  });
  const x = left + (SPACING.handle + SPACING.afterHandle) * em;
  const texts = rows.map(({ block, baseline }) => ({ block, x, y: box.y1 - baseline }));
  return createDrawing(box, { texts, marks: [border, ...handles] });
}

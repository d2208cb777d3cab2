import { BoundedCache } from '../core/bounded-cache.js';
import type { Box, Color, Mark, Point } from '../scene/scene.js';
import { type Font, getEmPixels, type Line, shapeLine } from '../text/line.js';
import { mapOutline } from '../text/outline.js';
import { LINE_BREAK } from '../text/wrap.js';
import { getRotatedBounds, rotatePoint, translateBox, unionBoxes } from './box.js';

/** matplotlib's alignments. */
export interface Alignment {
  horizontal: 'left' | 'center' | 'right';
  vertical: 'top' | 'center' | 'baseline' | 'center_baseline' | 'bottom';
  /** Degrees anticlockwise. */
  angle?: number;
  /** Align first and then rotate about the anchor, rather than align the rotated text's upright box. */
  pivot?: boolean;
}

/** Measured text, positioned relative to its anchor. Measuring happens once; placing it is an addition. */
export interface TextBlock {
  lines: { line: Line; x: number; y: number }[];
  angle: number;
  /** What layout makes room for: full lines, upright on the page. */
  box: Box;
  /** What must not touch other text: the ink, in a frame rotated with the text. */
  ink: Box;
}

export interface PlacedText extends Point {
  block: TextBlock;
  /** Default: the figure's foreground. */
  color?: Color;
}

const ALIGNMENT_FRACTIONS = { left: 0, center: 0.5, right: 1 };
const MAX_CACHED_LENGTH = 32;
const BLOCKS_PER_STYLE = 512;

/** By font and alignment, and then by text. */
const blockCache = new BoundedCache<string, BoundedCache<string, TextBlock>>(24);

function getAnchor(box: Box, { horizontal, vertical }: Alignment, lastBaseline: number, lastDescent: number): Point {
  const heights = {
    top: box.y1,
    center: (box.y0 + box.y1) / 2,
    baseline: box.y0 + lastDescent,
    center_baseline: box.y1 - lastBaseline / 2,
    bottom: box.y0,
  };
  const widths = { left: box.x0, center: (box.x0 + box.x1) / 2, right: box.x1 };
  return { x: widths[horizontal], y: heights[vertical] };
}

function computeTextBlock(font: Font, text: string, alignment: Alignment): TextBlock {
  const shaped = text.split(LINE_BREAK).map((part) => shapeLine(font, part));
  const em = getEmPixels(font);
  const { spacing } = font.stack.primary;
  const halfGap = shaped.length > 1 ? (spacing.gap * em) / 2 : 0;
  const width = Math.max(...shaped.map((line) => line.width));

  let bottom = 0;
  let descent = 0;
  const stacked = shaped.map((line) => {
    const y = bottom - (Math.max(line.ascent, spacing.ascent * em) + halfGap);
    descent = Math.max(line.descent, spacing.descent * em) + halfGap;
    bottom = y - descent;
    return { line, x: (width - line.width) * ALIGNMENT_FRACTIONS[alignment.horizontal], y };
  });

  const angle = alignment.angle ?? 0;
  const unrotated = { x0: 0, y0: bottom, x1: width, y1: 0 };
  const rotatedBox = getRotatedBounds(unrotated, angle);
  // matplotlib's center_baseline looks at the baseline of the last line, however many there are.
  const anchor = getAnchor(
    alignment.pivot ? unrotated : rotatedBox,
    alignment,
    -stacked[stacked.length - 1].y,
    descent,
  );
  const pageAnchor = alignment.pivot ? rotatePoint(anchor.x, anchor.y, angle) : anchor;
  const localAnchor = alignment.pivot ? anchor : rotatePoint(anchor.x, anchor.y, -angle);
  const ink = unionBoxes(
    stacked.map(({ line, x, y }) => ({ x0: x, y0: y - line.descent, x1: x + line.width, y1: y + line.ascent })),
  );
  return {
    lines: stacked.map(({ line, x, y }) => {
      const start = rotatePoint(x, y, angle);
      return { line, x: start.x - pageAnchor.x, y: start.y - pageAnchor.y };
    }),
    angle,
    box: translateBox(rotatedBox, -pageAnchor.x, -pageAnchor.y),
    ink: translateBox(ink, -localAnchor.x, -localAnchor.y),
  };
}

/** Measures texts of one font and alignment. It caches, since the fitter measures the same labels for each frame that it tries. */
export function createTextMeasurer(font: Font, alignment: Alignment): (text: string) => TextBlock {
  const { horizontal, vertical, angle, pivot } = alignment;
  const key = `${font.stack.serial} ${font.points} ${font.dpi} ${horizontal} ${vertical} ${angle} ${pivot}`;
  const blocks = blockCache.get(key) ?? blockCache.set(key, new BoundedCache(BLOCKS_PER_STYLE));
  return (text) => {
    if (text.length > MAX_CACHED_LENGTH) return computeTextBlock(font, text, alignment);
    return blocks.get(text) ?? blocks.set(text, computeTextBlock(font, text, alignment));
  };
}

export function measureText(font: Font, text: string, alignment: Alignment): TextBlock {
  return createTextMeasurer(font, alignment)(text);
}

export function getTextBounds({ block, x, y }: PlacedText): Box {
  return translateBox(block.box, x, y);
}

export function isBlank(block: TextBlock): boolean {
  return block.ink.x0 === block.ink.x1 || block.ink.y0 === block.ink.y1;
}

function addLine(marks: Mark[], line: Line, x: number, y: number, angle: number, color: Color): void {
  if (!line.parts) {
    if (line.text) marks.push({ kind: 'text', line, x, y, angle, color });
    return;
  }
  for (const part of line.parts) {
    const toPage = (point: Point): Point => {
      const rotated = rotatePoint(part.x + point.x, point.y, angle);
      return { x: x + rotated.x, y: y + rotated.y };
    };
    const start = toPage({ x: 0, y: 0 });
    if (part.line) addLine(marks, part.line, start.x, start.y, angle, color);
    for (const outline of part.outlines ?? [])
      marks.push({
        kind: 'path',
        points: mapOutline(outline, toPage),
        closed: true,
        snap: false,
        fill: { color, opacity: 1 },
      });
  }
}

export function addText(marks: Mark[], { block, x, y }: PlacedText, color: Color): void {
  for (const part of block.lines) addLine(marks, part.line, part.x + x, part.y + y, block.angle, color);
}

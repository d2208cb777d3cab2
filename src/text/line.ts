import { BoundedCache } from '../core/bounded-cache.js';
import type { Point } from '../scene/scene.js';
import type { SizedGlyph } from './face.js';
import type { FontStack } from './font-stack.js';
import type { Typesetter } from './math.js';
import { splitFormulas } from './math-syntax.js';
import { mapOutline, type Outline } from './outline.js';
import { splitRuns } from './runs.js';

export interface Font {
  stack: FontStack;
  points: number;
  dpi: number;
}

/** Positions are pixels from the start of the baseline, y up. */
export interface PlacedGlyph {
  glyph: SizedGlyph;
  x: number;
  y: number;
  /** For vector output: spaced by the font's design, not by whole pixels, over the same width. */
  smoothX: number;
  /** Where its characters start in the line's text. */
  cluster: number;
}

/** One line of text, shaped and measured. `ascent` and `descent` are those of its ink. */
export interface Line {
  text: string;
  glyphs: PlacedGlyph[];
  /** Pixels to the em. */
  em: number;
  width: number;
  ascent: number;
  descent: number;
  /** For a line with formulas, in place of `glyphs`: its pieces, each `x` pixels from the start. */
  parts?: { x: number; line?: Line; outlines?: Outline[] }[];
}

const lineCache = new BoundedCache<string, Line>(
  20_000,
  (line) => 2 + line.glyphs.length + (line.parts ? 10 * line.text.length : 0),
);

export function getEmPixels({ points, dpi }: Font): number {
  return (points * dpi) / 72;
}

/** The em in 1/64 of a pixel, after the roundings that matplotlib and FreeType make. */
function getFixedPointSize({ points, dpi }: Font): number {
  return Math.max(64, Math.floor((Math.trunc(points * 64) * Math.trunc(dpi) + 36) / 72));
}

function shapeText(stack: FontStack, size: number, text: string): Line {
  const glyphs: PlacedGlyph[] = [];
  let pen = 0;
  let smoothPen = 0;
  let top = -Infinity;
  let bottom = Infinity;
  for (const { face, start, end, level } of splitRuns(stack, text)) {
    for (const { id, cluster, xAdvance, xOffset, yOffset } of face.shape(text, start, end, level % 2 === 1, size)) {
      const glyph = face.getGlyph(id, size);
      glyphs.push({ glyph, x: (pen + xOffset) / 64, y: yOffset / 64, smoothX: smoothPen + xOffset, cluster });
      top = Math.max(top, glyph.top + yOffset);
      bottom = Math.min(bottom, glyph.bottom + yOffset);
      // The hinted advance, plus whatever kerning HarfBuzz added. Marks and invisible characters have none.
      if (xAdvance !== 0) pen += glyph.advance + xAdvance - glyph.unhintedAdvance;
      smoothPen += xAdvance;
    }
  }
  const stretch = smoothPen > 0 ? pen / smoothPen : 1;
  for (const placed of glyphs) placed.smoothX *= stretch / 64;
  if (glyphs.length === 0) top = bottom = 0;
  return { text, glyphs, em: size / 64, width: pen / 64, ascent: top / 64, descent: -bottom / 64 };
}

/** Formulas are scaled to the font's x-height. */
function shapeWithFormulas(stack: FontStack, size: number, text: string, typeset: Typesetter): Line {
  const xHeight = shapeText(stack, size, 'x').ascent;
  const parts: Line['parts'] = [];
  const line: Line = { text, glyphs: [], em: size / 64, width: 0, ascent: 0, descent: 0, parts };
  for (const [i, piece] of splitFormulas(text).entries()) {
    if (!piece) continue;
    const shaped = i % 2 === 0 ? shapeText(stack, size, piece.replaceAll('\\$', '$')) : typeset(piece.slice(1, -1));
    const scale = 'outlines' in shaped ? xHeight : 1;
    const scalePoint = ({ x, y }: Point): Point => ({ x: x * scale, y: y * scale });
    parts.push({
      x: line.width,
      ...('outlines' in shaped
        ? { outlines: shaped.outlines.map((outline) => mapOutline(outline, scalePoint)) }
        : { line: shaped }),
    });
    line.width += shaped.width * scale;
    line.ascent = Math.max(line.ascent, shaped.ascent * scale);
    line.descent = Math.max(line.descent, shaped.descent * scale);
  }
  return line;
}

function shapeUncached(stack: FontStack, size: number, text: string): Line {
  const normalized = text.normalize().replace(/[\t\v\f]/g, ' ');
  return stack.typeset && text.includes('$')
    ? shapeWithFormulas(stack, size, normalized, stack.typeset)
    : shapeText(stack, size, normalized);
}

export function shapeLine(font: Font, text: string): Line {
  const size = getFixedPointSize(font);
  const key = `${font.stack.serial} ${size} ${text}`;
  return lineCache.get(key) ?? lineCache.set(key, shapeUncached(font.stack, size, text));
}

import type { Color, Text } from '../../scene/scene.js';
import type { Face } from '../../text/face.js';
import type { Line } from '../../text/line.js';
import { formatDecimal } from '../notation.js';
import { formatGlyphCode, getGlyphWidth, type UsedGlyphs } from './embed-font.js';
import { encodeUtf16Hex } from './objects.js';

const CHANNEL_DECIMALS = Array.from({ length: 256 }, (_, byte) => formatDecimal(byte / 255, 1e4));

export function formatRgb(color: Color): string {
  return `${CHANNEL_DECIMALS[color >> 16]} ${CHANNEL_DECIMALS[(color >> 8) & 255]} ${CHANNEL_DECIMALS[color & 255]}`;
}

interface LineOperators {
  operators: string;
  /** The line's characters from left to right. */
  actualText: string;
  /** Whether the fonts' character maps give those characters. */
  isMapped: boolean;
}

/** The operators that show a line from the origin. Records its glyphs in `fonts`, where font k is named /Fk. */
function createLineOperators({ text, em, glyphs }: Line, fonts: Map<Face, UsedGlyphs>): LineOperators {
  const unassigned = new Set(glyphs.map(({ cluster }) => cluster));
  const visualStarts = [...unassigned];
  const starts = visualStarts.toSorted((a, b) => a - b);
  const ends = new Map(starts.map((start, i) => [start, starts[i + 1]]));
  const getClusterText = (cluster: number): string => text.slice(cluster, ends.get(cluster));
  // Extractors reverse right-to-left text character by character, so a ligature's characters are stored reversed.
  const getVisualText = (cluster: number): string => {
    const characters = getClusterText(cluster);
    return /[\p{sc=Arabic}\p{sc=Hebrew}]/u.test(characters) ? [...characters].reverse().join('') : characters;
  };
  let operators = '';
  let state = '';
  let pen = 0;
  let isMapped = true;
  for (const { glyph, smoothX, y, cluster } of glyphs) {
    const { face, id } = glyph;
    const usedGlyphs = fonts.getOrInsertComputed(face, () => new Map());
    const width = getGlyphWidth(face, id);
    // A cluster's characters map to its base glyph, not to its marks.
    const characters = width > 0 && unassigned.delete(cluster) ? getVisualText(cluster) : '';
    if (!usedGlyphs.get(id)) usedGlyphs.set(id, characters);
    isMapped &&= characters !== '' && usedGlyphs.get(id) === characters;

    const nextState = `/F${[...fonts.keys()].indexOf(face)} ${formatDecimal(em)} Tf ${formatDecimal(y)} Ts[`;
    if (nextState !== state) operators += (state && ']TJ') + nextState;
    state = nextState;
    const gap = Math.round((1000 * smoothX) / em) - pen;
    operators += `${gap ? -gap : ''}<${formatGlyphCode(id)}>`;
    pen += gap + width;
  }
  return {
    operators: state && `${operators}]TJ`,
    actualText: visualStarts.map(getVisualText).join(''),
    isMapped,
  };
}

export function createTextOperators(texts: readonly Text[], fonts: Map<Face, UsedGlyphs>): string {
  const operatorsByLine = new Map<Line, LineOperators>();
  let currentColor: Color | undefined;
  const statements = texts.map(({ line, x, y, angle, color }) => {
    const { operators, actualText, isMapped } = operatorsByLine.getOrInsertComputed(line, () =>
      createLineOperators(line, fonts),
    );
    const cos = Math.cos((angle * Math.PI) / 180);
    const sin = Math.sin((angle * Math.PI) / 180);
    const rotation = angle ? [cos, sin, -sin, cos].map((entry) => formatDecimal(entry, 1e5)).join(' ') : '1 0 0 1';
    const fill = color === currentColor ? '' : `${formatRgb(color)} rg `;
    currentColor = color;
    const statement = `${fill}${rotation} ${formatDecimal(x)} ${formatDecimal(y)} Tm${operators}`;
    // Extractors break rotated text into words or letters, unless they are told what it says.
    return isMapped && angle === 0
      ? statement
      : `/Span<</ActualText<feff${encodeUtf16Hex(actualText)}>>>BDC ${statement} EMC`;
  });
  return `BT\n${statements.join('\n')}\nET`;
}

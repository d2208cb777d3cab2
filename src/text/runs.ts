import type bidiFactory from 'bidi-js';
import { ConfmatError } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';
import { msg } from '../core/message.js';
import type { Face } from './face.js';
import type { FontStack } from './font-stack.js';

/** A run of one font, one script and one direction: what HarfBuzz can shape at once. */
export interface Run {
  start: number;
  end: number;
  face: Face;
  /** The Unicode embedding level; odd is right to left. */
  level: number;
}

const ASCII = /^[ -~]*$/;
const MAY_REORDER = /[\u0590-\u08ff\u200f\u202a-\u202e\u2066-\u2069\ufb1d-\ufefc\ud802\ud803\ud83a\ud83b]/;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
// The scripts that one font commonly holds side by side; a change of font separates the others.
const SCRIPT =
  /(\p{sc=Latin})|(\p{sc=Greek})|(\p{sc=Cyrillic})|(\p{sc=Arabic})|(\p{sc=Hebrew})|((?!\p{sc=Common})\p{L})/u;

let segmenter: Intl.Segmenter | undefined;
let bidi: ReturnType<typeof bidiFactory> | undefined;

/** The text as the characters that a reader sees: a letter with its accents, or a whole emoji sequence. */
export function splitGraphemes(text: string): string[] {
  if (!/[\p{M}\p{Cf}\p{Emoji_Modifier}\p{RI}\u1100-\u11ff]/u.test(text)) return [...text];
  segmenter ??= new Intl.Segmenter('en');
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

function getCodePoints(text: string): number[] {
  return Array.from(text, (character) => character.codePointAt(0) as number);
}

function selectFace(fonts: FontStack, grapheme: string, text: string): Face {
  const needed = getCodePoints(grapheme.replace(INVISIBLE, ''));
  const face = fonts.findFace(needed);
  if (face) return face;
  const missing = needed.find((codePoint) => !fonts.findFace([codePoint])) ?? needed[needed.length - 1];
  const name = `U+${missing.toString(16).toUpperCase().padStart(4, '0')}`;
  throw new ConfmatError(
    'MISSING_GLYPH',
    msg`no font has the character ${name} in ${quoteValue(text)}; name a font file that has it in {fonts}`,
  );
}

function getEmbeddingLevels(text: string): Uint8Array | undefined {
  if (!MAY_REORDER.test(text)) return undefined;
  bidi ??= (require('bidi-js') as typeof bidiFactory)();
  return bidi.getEmbeddingLevels(text).levels;
}

/** Unicode's rule L2: from the deepest level up, each sequence at that level or deeper is reversed. */
function reorderVisually(runs: Run[], level = 0): Run[] {
  const pieces: Run[][] = [];
  for (let i = 0; i < runs.length;) {
    let end = i;
    while (end < runs.length && runs[end].level > level) end++;
    pieces.push(end > i ? reorderVisually(runs.slice(i, end), level + 1) : [runs[end++]]);
    i = end;
  }
  return (level % 2 ? pieces.reverse() : pieces).flat();
}

/** The runs of one line, from left to right. */
export function splitRuns(fonts: FontStack, text: string): Run[] {
  if (fonts.coversAscii && ASCII.test(text)) return [{ start: 0, end: text.length, face: fonts.primary, level: 0 }];
  const levels = getEmbeddingLevels(text);
  const runs: Run[] = [];
  let script = 0;
  let start = 0;
  for (const grapheme of splitGraphemes(text)) {
    const face = selectFace(fonts, grapheme, text);
    const level = levels?.[start] ?? 0;
    const graphemeScript = SCRIPT.exec(grapheme)?.findIndex((group, i) => i > 0 && group) ?? script;
    const end = start + grapheme.length;
    const last = runs.at(-1);
    if (last?.face === face && last.level === level && (graphemeScript === script || !script)) last.end = end;
    else runs.push({ start, end, face, level });
    script = graphemeScript;
    start = end;
  }
  return levels ? reorderVisually(runs) : runs;
}

import { type Font, shapeLine } from './line.js';
import { splitFormulas } from './math-syntax.js';
import { splitGraphemes } from './runs.js';

export const LINE_BREAK = /\r\n|[\n\r\u0085\u2028\u2029]/;

// A line may end after a space or a joining mark, and between ideographs or kana, but not before closing punctuation,
// nor inside "AUC = 0.9", "0.9 ± 0.1" or "[0.8, 0.9]".
const BREAK_POINT =
  /(?<=[ _/,;-])(?<! [=±] )(?! |[=±] |[\d.]+\])|(?<=[\u3001-\u9fff\uff00-\uffef])(?![\u3001\u3002\u3099\u309a\uff01-\uff1f])/;

function wrapLine(font: Font, text: string, width: number): string[] {
  const measureWidth = (piece: string): number => shapeLine(font, piece).width;
  if (measureWidth(text) <= width) return [text];
  const splitWords = (plain: string): string[] =>
    plain.split(BREAK_POINT).flatMap((word) => (measureWidth(word.trimEnd()) > width ? splitGraphemes(word) : word));
  // A formula is never broken.
  const pieces = font.stack.typeset
    ? splitFormulas(text).flatMap((part, i) => (i % 2 === 0 ? splitWords(part) : part))
    : splitWords(text);
  const lines = [''];
  let lineWidth = 0;
  for (const piece of pieces) {
    if (lineWidth > 0 && lineWidth + measureWidth(piece.trimEnd()) > width) {
      lines.push('');
      lineWidth = 0;
    }
    lines[lines.length - 1] += piece;
    lineWidth += measureWidth(piece);
  }
  return lines.map((line) => line.trimEnd());
}

/** The text with line breaks added so that no line is wider than `width` pixels. */
export function wrapText(font: Font, text: string, width: number): string {
  if (width === Infinity) return text;
  return text
    .split(LINE_BREAK)
    .flatMap((line) => wrapLine(font, line, width))
    .join('\n');
}

import { measureWidth } from './align.js';

/** The longest prefix of whole graphemes that fits, and at least one. */
function fitPrefix(text: string, maxWidth: number): string {
  let prefix = '';
  let width = 0;
  for (const { segment } of new Intl.Segmenter('en').segment(text)) {
    width += measureWidth(segment);
    if (width > maxWidth && prefix) break;
    prefix += segment;
  }
  return prefix;
}

export function truncateText(text: string, maxWidth: number): string {
  return measureWidth(text) <= maxWidth ? text : `${fitPrefix(text, maxWidth - 1)}…`;
}

/** Breaks one line at spaces, and inside a word that is wider than `maxWidth`. */
export function wrapText(text: string, maxWidth: number): string[] {
  if (measureWidth(text) <= maxWidth) return [text];
  const lines: string[] = [];
  let line = '';
  for (const word of text.split(' ')) {
    const extended = line ? `${line} ${word}` : word;
    if (line && measureWidth(extended) > maxWidth) lines.push(line);
    line = measureWidth(extended) > maxWidth ? word : extended;
    while (measureWidth(line) > maxWidth) {
      const prefix = fitPrefix(line, maxWidth);
      lines.push(prefix);
      line = line.slice(prefix.length);
    }
  }
  return line ? [...lines, line] : lines;
}

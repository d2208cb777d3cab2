import { toSingleLine } from './align.js';

const TEXT_COMMANDS: Record<string, string> = {
  '\\': 'textbackslash',
  '~': 'textasciitilde',
  '^': 'textasciicircum',
  '<': 'textless',
  '>': 'textgreater',
  '|': 'textbar',
  '`': 'textasciigrave',
};

const GREEK_NAMES =
  'alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi varsigma sigma tau upsilon varphi chi psi omega'.split(
    ' ',
  );

/** Characters that pdflatex knows only in math mode. */
const MATH_SYMBOLS: Record<string, string> = {
  ...Object.fromEntries(
    GREEK_NAMES.map((name, i) => [String.fromCodePoint(0x3b1 + i), name === '-' ? 'o' : `\\${name}`]),
  ),
  Δ: '\\Delta',
  '≥': '\\geq',
  '≤': '\\leq',
  '≠': '\\neq',
  '≈': '\\approx',
  '∞': '\\infty',
  '−': '-',
  '±': '\\pm',
};

const ACCENT_COMMANDS: Record<string, string> = {
  '\u0300': '`',
  '\u0301': "'",
  '\u0302': '^',
  '\u0303': '~',
  '\u0304': '=',
  '\u0306': 'u',
  '\u0307': '.',
  '\u0308': '"',
  '\u0323': 'd',
};

/** pdflatex lacks the letters of Latin Extended Additional, such as ệ, but can stack their accents. */
function composeAccents(letter: string): string {
  const [base, ...accents] = letter.normalize('NFD');
  if (!accents.every((accent) => accent in ACCENT_COMMANDS)) return letter;
  const innermostFirst = accents.toSorted((a, b) => Number(a === '\u0323') - Number(b === '\u0323'));
  return innermostFirst.reduce((text, accent) => `\\${ACCENT_COMMANDS[accent]}{${text}}`, base);
}

/** Braces keep `[` and `*` from joining the line break before them, and `--` from becoming a dash. */
export function escapeLatex(text: string): string {
  return toSingleLine(text)
    .replace(/[\\~^<>|`"&%$#_{}[\]*]|([-',])(?=\1)/g, (character) => {
      // Only the typewriter font has a straight quote in every font encoding.
      if (character === '"') return '\\texttt{\\char34}';
      if (character in TEXT_COMMANDS) return `\\${TEXT_COMMANDS[character]}{}`;
      return '&%$#_{}'.includes(character) ? `\\${character}` : `{${character}}`;
    })
    .replace(/[\u1e00-\u1eff]/g, composeAccents)
    .replace(/[^ -~]/g, (character) => (character in MATH_SYMBOLS ? `$${MATH_SYMBOLS[character]}$` : character));
}

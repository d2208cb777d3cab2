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

/** A single letter is the Latin one of the same shape. U+03A2 is unassigned. */
const CAPITAL_GREEK_NAMES =
  'A B Gamma Delta E Z H Theta I K Lambda M N Xi O Pi P - Sigma T Upsilon Phi X Psi Omega'.split(' ');
const SUBSCRIPTS = /[\u1d62-\u1d6a\u2080-\u209c]+/g;
const SUPERSCRIPTS = /[\u00b2\u00b3\u00b9\u2070-\u207f]+/g;
const ROMAN_NUMERALS = /[\u2160-\u217f]/g;

/** Characters that pdflatex knows only in math mode. */
const MATH_SYMBOLS: Record<string, string> = {
  ...Object.fromEntries(
    GREEK_NAMES.map((name, i) => [String.fromCodePoint(0x3b1 + i), name === '-' ? 'o' : `\\${name}`]),
  ),
  ...Object.fromEntries(
    CAPITAL_GREEK_NAMES.map((name, i) => [
      String.fromCodePoint(0x391 + i),
      name.length === 1 ? `\\mathrm{${name}}` : `\\${name}`,
    ]),
  ),
  ϕ: '\\phi',
  ϵ: '\\epsilon',
  '∈': '\\in',
  '∅': '\\emptyset',
  '∩': '\\cap',
  '∪': '\\cup',
  '∧': '\\wedge',
  '∨': '\\vee',
  '∼': '\\sim',
  '≡': '\\equiv',
  '√': '\\surd',
  '↔': '\\leftrightarrow',
  '⇒': '\\Rightarrow',
  '⩾': '\\geq',
  '⩽': '\\leq',
  '′': "'",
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
  return toSingleLine(text.normalize())
    .replace(/[\\~^<>|`"&%$#_{}[\]*]|([-',])(?=\1)/g, (character) => {
      // Only the typewriter font has a straight quote in every font encoding.
      if (character === '"') return '\\texttt{\\char34}';
      if (character in TEXT_COMMANDS) return `\\${TEXT_COMMANDS[character]}{}`;
      return '&%$#_{}'.includes(character) ? `\\${character}` : `{${character}}`;
    })
    .replace(SUBSCRIPTS, (run) => `\\textsubscript{${run.normalize('NFKC')}}`)
    .replace(SUPERSCRIPTS, (run) => `\\textsuperscript{${run.normalize('NFKC')}}`)
    .replace(ROMAN_NUMERALS, (numeral) => numeral.normalize('NFKC'))
    .replace(/[\u1e00-\u1eff]/g, composeAccents)
    .replace(/[^ -~]/g, (character) => (character in MATH_SYMBOLS ? `$${MATH_SYMBOLS[character]}$` : character));
}

import type { ReportDocument, TextTable } from '../document.js';
import { alignTable, listRemarks, toSingleLine } from './align.js';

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
function escapeLatex(text: string): string {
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

function styleNumber(text: string, isBold: boolean): string {
  return isBold ? `\\textbf{${text}}` : text.replace('±', () => '$\\pm$');
}

function writeTable(table: TextTable): string {
  const { header, sections } = alignTable(table, escapeLatex, styleNumber);
  const writeRows = (rows: string[][]): string => rows.map((row) => `${row.join(' & ')} \\\\\n`).join('');
  const columns = header.map((_, k) => (k < table.textColumns ? 'l' : 'r')).join('');
  const body = [[header], ...sections].map(writeRows).join('\\midrule\n');
  return `\\begin{tabular}{${columns}}\n\\toprule\n${body}\\bottomrule\n\\end{tabular}\n`;
}

/** The verdict and the notes are comments, so that the file can be `\input` into a table environment. */
export function writeLatex(document: ReportDocument): string {
  const { tables, verdict } = document;
  const comments = [
    ...(verdict ? [verdict.headline, ...verdict.gates.map(({ message }) => message)] : []),
    ...listRemarks(document),
  ];
  // TeX reads ^^M as a line end, even in a comment.
  return (
    comments.map((comment) => `% ${toSingleLine(comment).replace(/\^(?=\^)/g, '^ ')}\n`).join('') +
    tables.map(writeTable).join('\n')
  );
}

export type DecimalMark = '.' | ',';

/** A CSV parser does not recognise a quote that follows a space. */
const QUOTED_AFTER_SPACE = /^\s+"((?:[^"]|"")*)"\s*$/;
/** 1,234 and 1.234: either mark may be a thousands separator. */
export const AMBIGUOUS_NUMBER = /^\+?[1-9]\d{0,2}([.,])\d{3}$/;
const PLAIN_NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** A cell's text, trimmed and in NFC. */
export function normalizeCell(cell: string): string {
  return (QUOTED_AFTER_SPACE.exec(cell)?.[1].replaceAll('""', '"') ?? cell).trim().normalize();
}

/** Normalized cells, without the empty ones at the end. */
export function trimRow(cells: readonly string[]): string[] {
  const normalized = cells.map(normalizeCell);
  return normalized.slice(0, normalized.findLastIndex(Boolean) + 1);
}

export function isMissingCell(cell: unknown): boolean {
  return typeof cell === 'string'
    ? normalizeCell(cell) === ''
    : cell === null || cell === undefined || Number.isNaN(cell);
}

/** A number's text with ASCII digits and signs, and without spaces or apostrophes between thousands. */
export function normalizeNumberText(cell: string): string {
  return normalizeCell(cell)
    .replace(/[\uff01-\uff19]+/g, (fullWidth) => fullWidth.normalize('NFKC'))
    .replace('\u2212', '-')
    .replace(/(?<=\d)[\s'’](?=\d{3}\b)/g, '');
}

/** The decimal mark, if the number itself determines it. */
export function findDecimalMark(text: string): DecimalMark | undefined {
  const marks = text.match(/[.,]/g) as DecimalMark[] | null;
  if (!marks || AMBIGUOUS_NUMBER.test(text)) return undefined;
  const lastMark = marks[marks.length - 1];
  if (marks.length === 1 || marks[0] !== lastMark) return lastMark;
  return lastMark === '.' ? ',' : '.';
}

/** A cell as a number, or NaN. A lone comma or point is the decimal mark. */
export function parseNumberCell(cell: unknown): number {
  if (typeof cell !== 'string') return typeof cell === 'object' ? Number.NaN : Number(cell);
  const number = Number(cell);
  // Number('') is 0.
  if ((number !== 0 && !Number.isNaN(number)) || cell === '0') return number;
  const text = normalizeNumberText(cell);
  const mark = findDecimalMark(text) ?? (text.includes(',') ? ',' : '.');
  const separators = mark === '.' ? /(?<=\d),(?=\d{3}\b)/g : /(?<=\d)\.(?=\d{3}\b)/g;
  const plain = text.replace(separators, '').replace(mark, '.').replace(/\s?%$/, 'e-2');
  return PLAIN_NUMBER.test(plain) ? Number(plain) : Number.NaN;
}

export function isNumberCell(cell: string): boolean {
  return !Number.isNaN(parseNumberCell(cell));
}

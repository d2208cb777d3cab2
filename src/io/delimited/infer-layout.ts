import { isNumberCell, trimRow } from '../../core/cell.js';
import { createInputError } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { findHeader, getModalWidth, type HeaderPosition } from '../find-header.js';
import type { HeaderMatcher } from '../table.js';
import { type Dialect, splitRowsByLine } from './parse-rows.js';

/** How the first lines of a text split with one delimiter. */
export interface DelimitedLayout extends Dialect {
  /** One for each line, not trimmed. */
  rows: string[][];
  header: HeaderPosition;
}

/** The last is the vertical line of box drawings, as DuckDB prints them. */
const DELIMITERS = [',', '\t', ';', '|', '│'];
const SPACED_NUMBERS = /^ *(\d+(,\d+)?( +\d+(,\d+)?)+ *)?$/;

/** Whether spaces separate numbers with decimal commas. `12 100,25` may be 12 and 100.25, or 12,100 and 25. */
function areSpacedNumbers(lines: readonly string[]): boolean {
  if (!lines.every((line) => SPACED_NUMBERS.test(line))) return false;
  const lineWithComma = lines.find((line) => line.includes(','));
  if (!lineWithComma || lines.some((line) => / (?!\d{3}\b)/.test(line.trim()))) return true;
  throw createInputError(
    `the spaces or the commas may delimit the cells of ${quoteValue(lineWithComma)}; use semicolons or tabs`,
  );
}

/** How many digits lie in numeric cells. Commas lose a tie, since they may be decimal marks. */
function rateNumericContent({ rows, delimiter }: DelimitedLayout): number {
  const digitCount = rows.flat().filter(isNumberCell).join('').normalize('NFKC').replace(/\D/g, '').length;
  return digitCount - (delimiter === ',' ? 0.5 : 0);
}

/** Selects the delimiter that yields the best header, or without one the most numbers. */
export function inferLayout(
  lines: readonly string[],
  quotes: boolean | undefined,
  matchHeader: HeaderMatcher,
): DelimitedLayout {
  const createLayout = (delimiter: string): DelimitedLayout => {
    const rows = splitRowsByLine(lines, { delimiter, quotes });
    // NumPy's savetxt writes its header as a comment.
    for (const cells of rows) if (delimiter === ' ' && cells[0] === '#') cells.shift();
    return { delimiter, quotes, rows, header: findHeader(rows.map(trimRow), matchHeader) };
  };
  const declared = /^"?sep=(.)"?\s*$/i.exec(lines[0])?.[1];
  if (declared) return createLayout(declared);
  // R prints `[,1]` above a column without a name.
  if (areSpacedNumbers(lines) || lines.some((line) => /^\s*\[,1\]/.test(line))) return createLayout(' ');

  const layouts = DELIMITERS.filter((delimiter) => lines.some((line) => line.includes(delimiter))).map(createLayout);
  const multiColumn = layouts.filter(({ rows }) => getModalWidth(rows.map(trimRow)) > 1);
  // A space is the delimiter only where no other character is.
  const fallback = multiColumn.length > 0 ? [] : [createLayout(' ')];
  const [best] = [...layouts, ...fallback].sort(
    (a, b) => b.header.rank - a.header.rank || a.header.index - b.header.index,
  );
  if (best.header.rank > 0) return best;
  // Most rows of a sparse table end in empty cells.
  const sparse =
    fallback.length > 0 && getModalWidth(fallback[0].rows) < 2
      ? layouts.filter(({ rows }) => getModalWidth(rows) > 2)
      : [];
  return [...multiColumn, ...sparse].sort((a, b) => rateNumericContent(b) - rateNumericContent(a))[0] ?? fallback[0];
}

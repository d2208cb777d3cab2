import type { HeaderMatcher } from './table.js';

export const MAX_HEADER_LINE = 50;

export interface HeaderPosition {
  index: number;
  /** As `HeaderMatcher` rates it. */
  rank: number;
}

/** The most frequent length of the rows that are not blank. Ties select the later one. */
export function getModalWidth(rows: readonly (readonly string[])[]): number {
  const widths = rows.map(({ length }) => length).filter(Boolean);
  const countWidth = (width: number): number => widths.filter((other) => other === width).length;
  return widths.reduce((mode, width) => (countWidth(width) >= countWidth(mode) ? width : mode), 0);
}

/**
 * The first row that is certainly a header; else one that may be, if only titles precede it; else the first row of
 * the usual width.
 */
export function findHeader(rows: readonly (readonly string[])[], matchHeader: HeaderMatcher): HeaderPosition {
  const ranks: number[] = [];
  for (const [index, cells] of rows.entries()) {
    ranks.push(cells.length > 1 ? matchHeader(cells) : 0);
    if (ranks[index] === 2) return { index, rank: 2 };
  }
  const width = getModalWidth(rows);
  const firstFullIndex = rows.findIndex((cells) => cells.length > 0 && cells.length >= width);
  const index = ranks.lastIndexOf(1, firstFullIndex);
  return index >= 0 ? { index, rank: 1 } : { index: Math.max(0, firstFullIndex), rank: 0 };
}

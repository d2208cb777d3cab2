import { type Column, getFullHeading, type TableBlock } from '../document.js';

export function transposeTable(table: TableBlock, corner: string): TableBlock {
  const { columns, rows } = table;
  const kind = table.valueColumn === undefined ? 'metric' : 'overall';
  return {
    ...table,
    valueColumn: undefined,
    columns: [{ heading: corner, isText: true }, ...rows.map(({ cells }) => ({ heading: cells[0].text }))],
    rows: columns.slice(1).map((column, k) => ({
      kind,
      cells: [{ text: getFullHeading(column) }, ...rows.map(({ cells }) => cells[k + 1])],
    })),
  };
}

/** The indices of the columns after the first, in lists of adjacent columns that share a `group`. */
export function listColumnGroups(columns: readonly Column[]): number[][] {
  const groups: number[][] = [];
  for (let k = 1; k < columns.length; k++) {
    if (k > 1 && columns[k].group !== undefined && columns[k].group === columns[k - 1].group) groups.at(-1)?.push(k);
    else groups.push([k]);
  }
  return groups;
}

function packColumns(groups: readonly number[][], measure: (group: number[]) => number, space: number): number[][] {
  const bands: number[][] = [[]];
  let width = 0;
  for (const group of groups) {
    if (width > 0 && width + measure(group) > space) {
      bands.push([]);
      width = 0;
    }
    bands[bands.length - 1].push(...group);
    width += measure(group);
  }
  return bands;
}

/**
 * Splits a table into tables of at most `maxWidth`, each with the first column. A group of columns stays whole if it fits.
 * @param widths Of each column, with the gap beside it.
 */
export function splitTable(table: TableBlock, widths: readonly number[], maxWidth: number): TableBlock[] {
  const space = maxWidth - widths[0];
  const measure = (indices: number[]): number => indices.reduce((total, k) => total + widths[k], 0);
  const groups = listColumnGroups(table.columns).flatMap((group) =>
    measure(group) <= space ? [group] : group.map((k) => [k]),
  );
  const bandCount = packColumns(groups, measure, space).length;
  if (bandCount === 1) return [table];
  // The narrowest bands of that number are the most even ones.
  let evenSpace = Math.ceil(measure(groups.flat()) / bandCount);
  while (evenSpace < space && packColumns(groups, measure, evenSpace).length > bandCount) evenSpace++;
  return packColumns(groups, measure, Math.min(space, evenSpace)).map((band) => ({
    ...table,
    columns: [0, ...band].map((k) => table.columns[k]),
    rows: table.rows
      .filter(({ cells }) => band.some((k) => cells[k].text !== ''))
      .map((row) => ({ ...row, cells: [0, ...band].map((k) => row.cells[k]) })),
  }));
}

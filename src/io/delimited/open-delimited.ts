import { trimRow } from '../../core/cell.js';
import { detachString } from '../../core/detach-string.js';
import { type SourceLocation, withErrorContext } from '../../core/diagnostics.js';
import { LITERAL_START } from '../../core/literal.js';
import { MAX_HEADER_LINE } from '../find-header.js';
import type { CellOptions, CellSource, Grid, Table } from '../table.js';
import { checkDocumentLength, countLineBreaks, type TextSource } from '../text.js';
import { type DelimitedLayout, inferLayout } from './infer-layout.js';
import { parseRows } from './parse-rows.js';
import { createRecordSelector, hasRowNames, isRule, type RecordLayout } from './select-records.js';

/** pandas separates columns by two spaces, so that a name may contain one. */
function hasWideGaps(lines: readonly string[]): boolean {
  const cells = lines
    .map((line) => line.trim().split(/ {2,}/))
    .filter(({ length }) => length > 1)
    .flat();
  const lineCount = lines.filter((line) => /\S {2,}[-\d]/.test(line)).length;
  const spacedNames = cells.filter((cell) => /\p{L} \S/u.test(cell));
  // A name with a space also heads a column, unless it is the name of the axis before one label.
  const isAxisName = spacedNames.length === 1 && /^(actual|true|predicted) /i.test(spacedNames[0]);
  return lineCount > 1 && spacedNames.length > 0 && !isAxisName && !cells.some((cell) => /\d [-\d]|"/.test(cell));
}

async function readGrid(
  source: TextSource,
  layout: DelimitedLayout,
  headLines: readonly string[],
  maxRows: number,
): Promise<Grid | undefined> {
  const isWide = layout.delimiter === ' ' && hasWideGaps(headLines);
  const rows: string[][] = [];
  const locations: SourceLocation[] = [];
  let cellCount = 0;
  for await (const batch of parseRows(source, isWide ? { delimiter: '  ' } : layout, 0)) {
    for (const [row, rawCells] of batch.rows.entries()) {
      const cells = isWide ? trimRow(rawCells).filter(Boolean) : trimRow(rawCells);
      if (isRule(cells, layout) || (cells[0] === '#' && layout.delimiter === ' ')) continue;
      rows.push(cells.map((cell) => (cell.length > 12 ? detachString(cell) : cell)));
      locations.push(batch.locate(row));
      cellCount += cells.length;
    }
    checkDocumentLength(source.name, 2 * cellCount);
    if (rows.length > maxRows) return undefined;
  }
  const isMarkdown = layout.delimiter === '|' && headLines.some((line) => /^\|.*---/.test(line));
  const removeMarkup = (cell: string): string => cell.replace(/^\*\*(.+)\*\*$/, '$1').replace(/\\(\W|_)/g, '$1');
  return {
    name: source.name,
    rows: isMarkdown ? rows.map((cells) => cells.map(removeMarkup)) : rows,
    locate: (row) => locations[row],
    pointMayGroup: layout.delimiter === ';',
  };
}

/** @param head The first lines of `source`; the last may be incomplete. */
export function openDelimited(
  source: TextSource,
  head: string,
  { quotes, matchHeader, keepsEmptyRows }: CellOptions & { quotes?: boolean | undefined },
): CellSource {
  const { name } = source;
  const lines = head.split('\n', MAX_HEADER_LINE);
  const layout = withErrorContext({ file: name }, () => inferLayout(lines, quotes, matchHeader));
  const { delimiter } = layout;
  const headerCells = layout.rows[layout.header.index] ?? [];
  const bodyLine = layout.header.index + 1 + countLineBreaks(headerCells.join(''));
  // The last row of a longer file may be cut off.
  const bodyRows = layout.rows.slice(bodyLine, lines.length === MAX_HEADER_LINE ? -1 : undefined);
  const firstRows = bodyRows.filter((cells) => cells.join('').trim() !== '' && !isRule(cells, layout));
  const header = hasRowNames(headerCells, firstRows) ? ['', ...headerCells] : headerCells;
  const recordLayout: RecordLayout = { delimiter, quotes, header, keepsEmptyRows };
  const columns = trimRow(header).map((columnName, index) => ({
    name: columnName,
    isNested: firstRows.some((cells) => LITERAL_START.test(cells[index] ?? '')),
  }));

  const createTable = (text: TextSource, partIndex: number): Table => ({
    name,
    format: `delimited text (${JSON.stringify(delimiter)}), header on line ${layout.header.index + 1}`,
    columns,
    pointMayGroup: delimiter === ';',
    async *readBatches(columnNames) {
      const selectRecords = createRecordSelector(recordLayout, [...columnNames]);
      for await (const batch of parseRows(text, recordLayout, partIndex === 0 ? bodyLine : 0))
        yield selectRecords(batch);
    },
  });
  const { split } = source;
  return {
    table: { ...createTable(source, 0), split: split && (() => split().map(createTable)) },
    headerRank: layout.header.rank,
    firstRows: firstRows.map(trimRow),
    readGrid: (maxRows) => readGrid(source, layout, lines, maxRows),
  };
}

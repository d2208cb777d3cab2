import type { SourceLocation } from '../core/diagnostics.js';
import { parseJson } from './json.js';
import { collectColumns } from './records.js';
import { type Batch, type Column, pluckCells, type Table } from './table.js';
import { checkRecordLength, type TextSource } from './text.js';

interface ParsedLines {
  records: unknown[];
  lineCount: number;
  /** Absent if each line has a record. */
  lineOffsets?: number[];
}

/** One `JSON.parse` for all lines is faster than one for each. Undefined if any line is blank or invalid. */
function parseAsArray(lines: readonly string[], parse: (text: string) => unknown): unknown[] | undefined {
  try {
    const records = parse(`[${lines.join(',')}]`) as unknown[];
    return records.length === lines.length ? records : undefined;
  } catch {
    return undefined;
  }
}

/** @param allowsRounding Skips the search for long integers, which takes a fifth of the time. */
function parseLines(text: string, file: string, firstLine: number, allowsRounding: boolean): ParsedLines {
  const lines = text.split('\n');
  const records = parseAsArray(lines, (array) => parseJson(array, { file }, allowsRounding));
  if (records) return { records, lineCount: lines.length };
  // Trimming also removes the byte order marks of concatenated files.
  const lineOffsets = [...lines.keys()].filter((offset) => lines[offset].trim() !== '');
  const parseLine = (offset: number): unknown => parseJson(lines[offset].trim(), { file, line: firstLine + offset });
  return { records: lineOffsets.map(parseLine), lineCount: lines.length, lineOffsets };
}

/** Whether a cell is, or may contain, an integer that a double cannot hold. */
function mayBeRounded(cell: unknown): boolean {
  return typeof cell === 'number'
    ? Math.abs(cell) > Number.MAX_SAFE_INTEGER
    : typeof cell === 'object' && cell !== null;
}

async function* readRecordBatches(source: TextSource, columns: Column[]): AsyncGenerator<Batch> {
  const file = source.name;
  let line = 1;
  let allowsRounding = true;
  const parseBatch = (text: string): Batch => {
    const firstLine = line;
    let mayHaveRounded = allowsRounding;
    let { records, lineCount, lineOffsets } = parseLines(text, file, firstLine, allowsRounding);
    const locate = (row: number): SourceLocation => ({ file, line: firstLine + (lineOffsets?.[row] ?? row) });
    line += lineCount;
    collectColumns(records, columns, locate);
    const getCells = (name: string): unknown[] => {
      const cells = pluckCells(records, name);
      if (!mayHaveRounded || !cells.some(mayBeRounded)) return cells;
      allowsRounding = false;
      mayHaveRounded = false;
      records = parseLines(text, file, firstLine, false).records;
      return pluckCells(records, name);
    };
    return { length: records.length, getCells, locate };
  };
  let pending = '';
  for await (const chunk of source.readChunks()) {
    const end = chunk.lastIndexOf('\n');
    if (end >= 0) yield parseBatch(pending + chunk.slice(0, end));
    pending = end >= 0 ? chunk.slice(end + 1) : pending + chunk;
    checkRecordLength({ file, line }, pending.length);
  }
  yield parseBatch(pending);
}

/** The columns start as the fields of the first records, and grow as further fields are read. */
export async function openJsonLines(source: TextSource): Promise<Table> {
  const columns: Column[] = [];
  for await (const { length } of readRecordBatches(source, columns)) if (length > 0) break;
  const createTable = (text: TextSource): Table => ({
    name: source.name,
    format: 'JSON Lines',
    columns,
    readBatches: () => readRecordBatches(text, columns),
  });
  const { split } = source;
  return { ...createTable(source), split: split && (() => split().map(createTable)) };
}

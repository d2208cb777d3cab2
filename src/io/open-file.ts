import { createInputError } from '../core/diagnostics.js';
import type { NdArray } from '../core/tensor.js';
import { openDelimited } from './delimited/open-delimited.js';
import { MAX_HEADER_LINE } from './find-header.js';
import { LITERAL_START, parseLiteral } from './literal.js';
import { type ByteSource, readAllBytes } from './source.js';
import type { CellSource, HeaderMatcher, Table } from './table.js';
import { checkRecordLength, countLineBreaks, openText, readText, type TextSource } from './text.js';

export interface FormatOptions {
  encoding?: string;
  quotes?: boolean;
  sheet?: string;
  matchHeader: HeaderMatcher;
}

/** What a file holds, before any column has a role. */
export type FileContent =
  | { kind: 'table'; table: Table }
  | ({ kind: 'cells' } & CellSource)
  | { kind: 'document'; value: unknown }
  | { kind: 'arrays'; arrays: Map<string, NdArray> };

const UNSUPPORTED_FORMATS: [magic: string, description: string, remedy: string][] = [
  ['\xd0\xcf\x11\xe0', 'an xls or encrypted workbook', 'save it as xlsx or "CSV UTF-8"'],
  ['ARROW1', 'an Arrow or Feather file', 'save it as Parquet'],
  ['\x89HDF', 'an HDF5 file', 'save it as Parquet or CSV'],
  ['SQLite f', 'an SQLite database', 'export the rows as CSV'],
  ['\x80\x04\x95', 'a Python pickle', 'save it as CSV, Parquet or .npy'],
  ['\x80\x05\x95', 'a Python pickle', 'save it as CSV, Parquet or .npy'],
  ['BZh9', 'compressed with bzip2', 'decompress it, or use gzip or zstd'],
  ['\xfd7zXZ', 'compressed with xz', 'decompress it, or use gzip or zstd'],
  ['\x89PNG', 'an image', 'give a data file, and name the image after -o'],
  ['%PDF', 'a PDF document', 'give a data file, and name the document after -o'],
];

const MAX_HEAD_LENGTH = 1_000_000;
const JSON_EXTENSION = /\.(jsonl?|ndjson)(\.(gz|zst))?$/i;
const CSV_EXTENSION = /\.[ct]sv(\.(gz|zst))?$/i;
const JSON_START = /^\s*(\{\s*["}']|\[\s*([[{"\]]|-?\d(?!\d*,\])))/;
const JSON_LINES_START = /^\s*\{[^\n]*\}[^\S\n]*\n\s*\{/;

async function openZip(source: ByteSource, options: FormatOptions): Promise<FileContent> {
  const { name } = source;
  const { listZipEntries, parseNpz } = await import('./zip.js');
  const bytes = await readAllBytes(source);
  const entryNames = listZipEntries(name, bytes);
  if (entryNames.some((entryName) => entryName.startsWith('xl/'))) {
    return { kind: 'cells', ...(await (await import('./xlsx.js')).openXlsx(name, bytes, options)) };
  }
  if (entryNames.some((entryName) => entryName.endsWith('.npy')))
    return { kind: 'arrays', arrays: parseNpz(name, bytes) };
  throw createInputError('it is a zip archive that is neither xlsx nor npz; unpack it, or export it as CSV', {
    file: name,
  });
}

/** The lines that may hold the header. */
function readHead(text: TextSource, isDocument: boolean): Promise<string> {
  let lineCount = 0;
  return readText(text, (chunk, length) => {
    lineCount += countLineBreaks(chunk);
    if (lineCount === 0 && !isDocument) checkRecordLength({ file: text.name, line: 1 }, length);
    return lineCount >= MAX_HEADER_LINE || (lineCount > 1 && length > MAX_HEAD_LENGTH);
  });
}

async function openDocument(source: ByteSource, text: TextSource, start: string): Promise<FileContent> {
  // One line may be the whole document.
  if (!JSON_LINES_START.test(start)) source.retain();
  if (JSON_LINES_START.test(start) || JSON_LINES_START.test(await readHead(text, true))) {
    const table = await (await import('./json-lines.js')).openJsonLines(text);
    return { kind: 'table', table };
  }
  const document = await readText(text);
  try {
    return { kind: 'document', value: (await import('./json.js')).parseJson(document, { file: text.name }) };
  } catch (error) {
    // A JSON file with a missing comma is invalid, not a NumPy printout.
    const value =
      /^[^"]*$/.test(document) && document.length < MAX_HEAD_LENGTH * 50 ? parseLiteral(document) : undefined;
    if (value !== undefined) return { kind: 'document', value };
    if (!/^[^"]*\.\.\./.test(document)) throw error;
    throw createInputError('the printed array is abbreviated with "..."; write it with numpy.save or numpy.savetxt', {
      file: text.name,
    });
  }
}

async function openTextFile(source: ByteSource, options: FormatOptions): Promise<FileContent> {
  const { name } = source;
  const text = openText(source, options.encoding);
  const start = await readText(text, (_, length) => length >= 4096);
  if (start.length < 4096 && start.trim() === '')
    throw createInputError('it is empty; check what wrote it', { file: name });
  const isPrintedArray = LITERAL_START.test(start) && /^\s*([a-z]|\[\s*\[)/i.test(start);
  if (JSON_EXTENSION.test(name) || isPrintedArray || (JSON_START.test(start) && !CSV_EXTENSION.test(name))) {
    return openDocument(source, text, start);
  }
  return { kind: 'cells', ...openDelimited(text, await readHead(text, false), options) };
}

/** Detects the format by content. The extension only decides between JSON and delimited text. */
export async function openFile(source: ByteSource, options: FormatOptions): Promise<FileContent> {
  const { name, magic } = source;
  if (magic.startsWith('PAR1'))
    return { kind: 'table', table: await (await import('./parquet.js')).openParquet(source) };
  if (magic.startsWith('\x93NUMPY')) {
    return { kind: 'arrays', arrays: new Map([['', await (await import('./npy.js')).openNpy(source)]]) };
  }
  if (magic.startsWith('PK\x03\x04')) return openZip(source, options);
  const [, description, remedy] = UNSUPPORTED_FORMATS.find(([prefix]) => magic.startsWith(prefix)) ?? [];
  if (description)
    throw createInputError(`it is ${description}, which confmat does not read; ${remedy}`, { file: name });
  return openTextFile(source, options);
}

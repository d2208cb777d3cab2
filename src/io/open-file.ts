import { ConfmatError, createInputError } from '../core/diagnostics.js';
import { MAX_RECORD_LENGTH } from '../core/limits.js';
import { LITERAL_START, parseLiteral } from '../core/literal.js';
import { type MessageText, msg } from '../core/message.js';
import type { NdArray } from '../core/tensor.js';
import { openDelimited } from './delimited/open-delimited.js';
import { MAX_HEADER_LINE } from './find-header.js';
import { type ByteSource, readAllBytes } from './source.js';
import type { CellOptions, CellSource, Table } from './table.js';
import {
  checkDocumentLength,
  checkRecordLength,
  countLineBreaks,
  openText,
  readText,
  type TextSource,
} from './text.js';

export interface FormatOptions extends CellOptions {
  encoding?: string | undefined;
  quotes?: boolean | undefined;
  sheet?: string | undefined;
}

/** What a file holds, before any column has a role. */
export type FileContent =
  | { kind: 'table'; table: Table }
  | ({ kind: 'cells' } & CellSource)
  | { kind: 'document'; value: unknown }
  | { kind: 'arrays'; arrays: Map<string, NdArray> };

const IMAGE_REMEDY = msg`give a data file; a figure's path follows -o, and PNG masks need {task} segmentation`;
/** Patterns of the first bytes, as Latin-1. */
const UNSUPPORTED_FORMATS: [magic: RegExp, description: string, remedy: MessageText][] = [
  [/^\xd0\xcf.\xe0/, 'an xls or encrypted workbook', 'save it as xlsx or "CSV UTF-8"'],
  [/^(ARROW1|FEA1|\xff{4})/, 'an Arrow or Feather file', 'save it as Parquet'],
  [/^\x89HDF/, 'an HDF5 file', 'save it as Parquet or CSV'],
  [/^MATLAB \d\.\d MAT/, 'a MATLAB .mat file', 'export it as CSV with writematrix or writetable'],
  [/^(RD[XA]\d\n|X\n\0\0)/, 'an R data file', 'export it with write.csv'],
  [/^SQLite format/, 'an SQLite database', 'export the rows as CSV'],
  [/^\x80[^ -\xff]/, 'a Python pickle', 'save it as CSV, Parquet or .npy'],
  [/^BZh\d1AY/, 'compressed with bzip2', 'decompress it, or use gzip or zstd'],
  [/^\xfd7zXZ/, 'compressed with xz', 'decompress it, or use gzip or zstd'],
  [/^\x89PNG/, 'a PNG image', IMAGE_REMEDY],
  [/^\xff\xd8\xff/, 'a JPEG image', IMAGE_REMEDY],
  [/^GIF8[79]a/, 'a GIF image', IMAGE_REMEDY],
  [/^(II\*\0|MM\0\*)/, 'a TIFF image', IMAGE_REMEDY],
  [/^RIFF.{4}WEBP/s, 'a WebP image', IMAGE_REMEDY],
  [/^BM.{4}\0{4}/s, 'a BMP image', IMAGE_REMEDY],
  [/^(<\?xml |<svg)/, 'an SVG image or XML document', 'give a data file'],
  [/^%PDF/, 'a PDF document', "give a data file; a figure's path follows -o"],
];

export const ZIP_MAGIC = 'PK\x03\x04';
const MAX_HEAD_LENGTH = 1_000_000;
const MAX_PRINTOUT_LENGTH = 50_000_000;
const PRINTED_MATRIX_START = /^[^[]*[\n:=] *(?:(?:array|tensor)\()?\[\[ *\d/;
const JSON_EXTENSION = /\.(jsonl?|ndjson)(\.(gz|zst))?$/i;
const JSON_LINES_EXTENSION = /\.(jsonl|ndjson)(\.(gz|zst))?$/i;
const CSV_EXTENSION = /\.[ct]sv(\.(gz|zst))?$/i;
const JSON_START = /^\s*(\{\s*["}']|\[\s*([[{"\]]|-?\d(?!\d*,\])))/;
const JSON_LINES_START = /^\s*\{[^\n]*\}[^\S\n]*\n\s*\{/;

async function openZip(source: ByteSource, options: FormatOptions): Promise<FileContent> {
  const { name } = source;
  const { listZipEntries, parseNpz } = await import('./zip.js');
  const bytes = await readAllBytes(source);
  const entryNames = listZipEntries(name, bytes);
  if (entryNames.some((entryName) => entryName.startsWith('xl/'))) {
    return { kind: 'cells', ...(await (await import('./xlsx/open-xlsx.js')).openXlsx({ ...source, bytes }, options)) };
  }
  if (entryNames.some((entryName) => entryName.endsWith('.npy')))
    return { kind: 'arrays', arrays: parseNpz(name, bytes) };
  if (entryNames.some((entryName) => entryName.endsWith('data.pkl'))) {
    throw createInputError('the file is a PyTorch pickle; save the tensors with numpy.save', { file: name });
  }
  throw createInputError('the file is a zip archive that is neither xlsx nor npz; unpack it, or export it as CSV', {
    file: name,
  });
}

/** The lines that may hold the header. */
function readHead(text: TextSource, isDocument: boolean): Promise<string> {
  let lineCount = 0;
  return readText(text, (chunk, length) => {
    lineCount += countLineBreaks(chunk);
    if (lineCount === 0 && !isDocument) checkRecordLength({ file: text.name, line: 1 }, length);
    if (isDocument && length > MAX_RECORD_LENGTH + MAX_HEAD_LENGTH) return true;
    return lineCount >= MAX_HEADER_LINE || (lineCount > 1 && length > MAX_HEAD_LENGTH);
  });
}

async function openDocument(source: ByteSource, text: TextSource, start: string): Promise<FileContent> {
  // One line may be the whole document.
  if (!JSON_LINES_START.test(start)) source.retain();
  const isSingleRecord =
    JSON_LINES_EXTENSION.test(source.name) && /^\s*\{.*\S\s*$/.test(start) && !start.includes('"confmat-matrix"');
  if (isSingleRecord || JSON_LINES_START.test(start) || JSON_LINES_START.test(await readHead(text, true))) {
    const table = await (await import('./json-lines.js')).openJsonLines(text);
    return { kind: 'table', table };
  }
  checkDocumentLength(source.name, source.size ?? 0);
  const document = await readText(text);
  try {
    return { kind: 'document', value: (await import('./json.js')).parseJson(document, { file: text.name }) };
  } catch (error) {
    if (error instanceof ConfmatError && error.code === 'LIMIT_EXCEEDED') throw error;
    // A JSON file with a missing comma is invalid, not a NumPy printout.
    const value =
      /^[^"]*$/.test(document) && document.length < MAX_PRINTOUT_LENGTH ? parseLiteral(document) : undefined;
    if (value !== undefined) return { kind: 'document', value };
    if (!/^[^"]*\.\.\./.test(document)) throw error;
    throw createInputError('the printed array is abbreviated with "..."; write it with numpy.save or numpy.savetxt', {
      file: text.name,
    });
  }
}

/** The only printed matrix in a log, such as one under a title. */
async function readTitledArray(text: TextSource, start: string): Promise<unknown> {
  if (!PRINTED_MATRIX_START.test(start)) return undefined;
  const log = await readText(text, (_, length) => length > MAX_PRINTOUT_LENGTH);
  const offset = log.search(/\[\s*\[/);
  const length = log.slice(offset).search(/(?<=\]\s*\])/);
  // A column of lists has further ones.
  if (length < 0 || /\[\s*\[/.test(log.slice(offset + length))) return undefined;
  return parseLiteral(log.slice(offset, offset + length));
}

async function openTextFile(source: ByteSource, options: FormatOptions): Promise<FileContent> {
  const { name } = source;
  const text = openText(source, options.encoding);
  const start = await readText(text, (_, length) => length >= 4096);
  if (start.length < 4096 && start.trim() === '')
    throw createInputError('the file is empty; check the program that wrote it', { file: name });
  const isPrintedArray = LITERAL_START.test(start) && /^\s*([a-z]|\[\s*\[)/i.test(start);
  if (JSON_EXTENSION.test(name) || isPrintedArray || (JSON_START.test(start) && !CSV_EXTENSION.test(name))) {
    return openDocument(source, text, start);
  }
  const titledArray = CSV_EXTENSION.test(name) ? undefined : await readTitledArray(text, start);
  if (titledArray) return { kind: 'document', value: titledArray };
  return { kind: 'cells', ...openDelimited(text, await readHead(text, false), options) };
}

/** Detects the format by content. The extension only decides between JSON, JSON Lines of one line, and delimited text. */
export async function openFile(source: ByteSource, options: FormatOptions): Promise<FileContent> {
  const { name, magic } = source;
  if (magic.startsWith('PAR1'))
    return { kind: 'table', table: await (await import('./parquet.js')).openParquet(source) };
  if (magic.startsWith('\x93NUMPY')) {
    return { kind: 'arrays', arrays: new Map([['', await (await import('./npy.js')).openNpy(source)]]) };
  }
  if (magic.startsWith(ZIP_MAGIC)) return openZip(source, options);
  const unsupported = UNSUPPORTED_FORMATS.find(([pattern]) => pattern.test(magic));
  if (unsupported) {
    const [, description, remedy] = unsupported;
    throw createInputError(msg`the file is ${description}, which is not a table format; ${remedy}`, { file: name });
  }
  return openTextFile(source, options);
}

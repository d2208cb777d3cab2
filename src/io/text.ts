import { createInputError, createLimitError, type SourceLocation } from '../core/diagnostics.js';
import { formatInteger } from '../core/format-value.js';
import { MAX_JSON_LENGTH, MAX_RECORD_LENGTH } from '../core/limits.js';
import { msg } from '../core/message.js';
import { throwInvalidOption } from '../core/options.js';
import { type ByteRange, type ByteSource, readFileRange } from './source.js';

/** Decoded text whose lines all end in `\n`. It can be read repeatedly. */
export interface TextSource {
  name: string;
  readChunks(): AsyncIterable<string>;
  /** Consecutive parts that begin at line starts; absent unless the source is a large UTF-8 file. */
  split?(): TextSource[];
}

const ENCODINGS_BY_BYTE_ORDER_MARK: Record<string, string> = {
  '\xff\xfe': 'utf-16le',
  '\xfe\xff': 'utf-16be',
  '\xef\xbb': 'utf-8',
};

/** Python's codec names, without separators, that are not WHATWG labels. */
const PYTHON_ENCODINGS = new Map(
  Object.entries({
    'utf-8': ['utf8sig', 'u8', 'cp65001'],
    'utf-16le': ['utf16', 'utf16le'],
    'utf-16be': ['utf16be'],
    'euc-kr': ['cp949', 'ms949', 'uhc', 'euckr', 'ksx1001'],
    'euc-jp': ['eucjp', 'ujis'],
    'iso-2022-jp': ['iso2022jp'],
    shift_jis: ['cp932', 'shiftjis', 'mskanji'],
    gbk: ['cp936', 'ms936', 'euccn'],
    big5: ['cp950', 'ms950', 'big5hkscs'],
    latin1: ['latin1', 'latin'],
    'iso-8859-2': ['latin2'],
    'iso-8859-15': ['latin9'],
    'windows-874': ['cp874'],
    macintosh: ['macroman'],
    'x-mac-cyrillic': ['maccyrillic'],
  }).flatMap(([label, aliases]) => aliases.map((alias) => [alias, label])),
);

const PARTITION_BYTES = 8 << 20;
const MAX_PARTITIONS = 128;
const LINE_SEARCH_BYTES = 1 << 16;
const LINE_FEED = 10;

function resolveEncoding({ magic }: ByteSource, encoding = 'utf-8'): string {
  const pythonName = encoding.toLowerCase().replace(/[-_ ]/g, '');
  return ENCODINGS_BY_BYTE_ORDER_MARK[magic.slice(0, 2)] ?? PYTHON_ENCODINGS.get(pythonName) ?? encoding;
}

async function createDecoder(encoding: string): Promise<InstanceType<typeof TextDecoder>> {
  const Decoder = encoding === 'utf-8' ? TextDecoder : await (await import('./legacy-decoder.js')).loadLegacyDecoder();
  try {
    return new Decoder(encoding.replace(/_(?!jis)/gi, '-'), { fatal: true });
  } catch {
    return throwInvalidOption('encoding', encoding, 'a WHATWG or Python name, such as "gbk", "cp949" or "latin-1"');
  }
}

async function* decodeChunks(source: ByteSource, encoding: string, range?: ByteRange): AsyncGenerator<string> {
  const decoder = await createDecoder(encoding);
  const decode = (chunk?: Uint8Array): string => {
    try {
      // Node decodes UTF-8 several times faster outside streaming mode, which a chunk that ends in ASCII does not need.
      const stream = chunk !== undefined && (encoding !== 'utf-8' || chunk[chunk.length - 1] > 0x7f);
      const text = decoder.decode(chunk, { stream });
      if (!text.includes('\0')) return text;
    } catch {
      // An invalid sequence and a NUL character get the same error.
    }
    throw createInputError(
      msg`invalid ${decoder.encoding.toUpperCase()} sequence; save the file as UTF-8, or set {encoding} (gbk, shift_jis, cp949, windows-1252, utf-16le, \u2026)`,
      { file: source.name },
    );
  };
  let followsCarriageReturn = false;
  for await (const chunk of source.readChunks(range)) {
    const decoded = decode(chunk);
    if (!decoded) continue;
    const text = followsCarriageReturn && decoded[0] === '\n' ? decoded.slice(1) : decoded;
    followsCarriageReturn = decoded.endsWith('\r');
    yield text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  }
  decode();
}

/** The ranges depend on the file alone, so that sums of weights are the same on any number of cores. */
function splitAtLineStarts(path: string, size: number): ByteRange[] {
  const step = Math.max(PARTITION_BYTES, Math.ceil(size / MAX_PARTITIONS));
  const starts = [0];
  for (let offset = step; offset < size - step / 2; offset += step) {
    const index = readFileRange(path, { start: offset, end: offset + LINE_SEARCH_BYTES }).indexOf(LINE_FEED);
    if (index >= 0) starts.push(offset + index + 1);
  }
  return starts.map((start, i) => ({ start, end: starts[i + 1] ?? size }));
}

export function openText(source: ByteSource, statedEncoding: string | undefined): TextSource {
  const { name, path, size = 0 } = source;
  const encoding = resolveEncoding(source, statedEncoding);
  const openRange = (range?: ByteRange): TextSource => ({
    name,
    readChunks: () => decodeChunks(source, encoding, range),
  });
  if (path === undefined || encoding !== 'utf-8' || size < 2 * PARTITION_BYTES) return openRange();
  return { ...openRange(), split: () => splitAtLineStarts(path, size).map(openRange) };
}

export function checkDocumentLength(name: string, length: number): void {
  if (length <= MAX_JSON_LENGTH) return;
  const limit = `the limit of ${formatInteger(MAX_JSON_LENGTH / 1e6)} MB for text that cannot be streamed`;
  throw createLimitError(`the size exceeds ${limit}; save it as JSON Lines or CSV`, { file: name });
}

export function checkRecordLength(location: SourceLocation, length: number): void {
  if (length <= MAX_RECORD_LENGTH) return;
  const limit = `the limit of ${formatInteger(MAX_RECORD_LENGTH)} characters`;
  throw createLimitError(`a row exceeds ${limit}; check for an unclosed quote`, location);
}

/** The text up to the chunk for which `isEnough` holds; by default all of it. */
export async function readText(
  source: TextSource,
  isEnough: (chunk: string, length: number) => boolean = () => false,
): Promise<string> {
  let text = '';
  for await (const chunk of source.readChunks()) {
    text += chunk;
    checkDocumentLength(source.name, text.length);
    if (isEnough(chunk, text.length)) break;
  }
  return text;
}

export function countLineBreaks(text: string, end = text.length): number {
  let count = 0;
  for (let index = text.indexOf('\n'); index >= 0 && index < end; index = text.indexOf('\n', index + 1)) count++;
  return count;
}

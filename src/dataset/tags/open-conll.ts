import { createOptionError } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { msg, referToOption } from '../../core/message.js';
import type { ByteSource } from '../../io/source.js';
import type { Table } from '../../io/table.js';
import { openText, readText } from '../../io/text.js';
import type { OpenedTable } from '../open/open-input.js';
import { type ReadOptions, toList } from '../read-options.js';
import { findConllLayout, readSentences, type Sentence } from './conll.js';

/** The tags that a file holds. */
type ConllContent = 'true' | 'pred' | 'both';

const BINARY_MAGICS = ['PAR1', 'PK\x03\x04', '\x93NUMPY', '\x89PNG'];
const OTHER_EXTENSION = /\.(csv|jsonl?|ndjson)(\.(gz|zst))?$/i;
const HEAD_LENGTH = 1 << 16;

/** The index of each named column. As in conlleval, the last two are the true and the predicted tags. */
function nameColumns(columnCount: number, content: ConllContent, options: ReadOptions): Map<string, number> {
  const roles = content === 'both' ? (['true', 'pred'] as const) : [content];
  const indices = new Map<string, number>(columnCount > roles.length ? [['tokens', 0]] : []);
  for (const [i, role] of roles.entries()) {
    const numbers = toList(options[role]).filter((name) => /^\d+$/.test(name));
    for (const name of numbers) {
      if (Number(name) < 1 || Number(name) > columnCount) {
        throw createOptionError(
          msg`${referToOption(role)} is ${quoteValue(name)}; give a column number from 1 to ${columnCount}`,
        );
      }
      indices.set(name, Number(name) - 1);
    }
    if (numbers.length === 0) indices.set(`y_${role}`, columnCount - roles.length + i);
  }
  return indices;
}

/** A row for each sentence. Undefined if the source is not text with a token on each line and tags in columns. */
export async function openConll(
  source: ByteSource,
  isTrueFile: boolean,
  options: ReadOptions,
): Promise<OpenedTable | undefined> {
  const { name } = source;
  if (BINARY_MAGICS.some((magic) => source.magic.startsWith(magic)) || OTHER_EXTENSION.test(name)) return undefined;
  const text = openText(source, options.encoding);
  const head = await readText(text, (_, length) => length >= HEAD_LENGTH);
  const layout = findConllLayout(head);
  if (!layout) return undefined;
  const content = isTrueFile ? 'true' : 'pred';
  const indices = nameColumns(layout.columnCount, options.trueFile === undefined ? 'both' : content, options);
  if (
    new Set(indices.values()).size < indices.size - Number(indices.has('tokens')) ||
    indices.values().some((index) => index < 0)
  ) {
    throw createOptionError(
      msg`${name} needs one column of true tags and another of predicted tags; give their numbers in {true} and {pred}, or the true tags in {trueFile}`,
    );
  }
  const fieldNames = new Set(head.matchAll(/^#\s*([\w.-]+)\s*=/gm).map(([, fieldName]) => fieldName)).difference(
    indices,
  );
  const table: Table = {
    name,
    format: 'CoNLL columns',
    columns: [...fieldNames, ...indices.keys()].map((columnName) => ({
      name: columnName,
      isNested: indices.has(columnName),
    })),
    byteCount: source.size,
    async *readBatches(columnNames) {
      const names = [...columnNames].filter((columnName) => indices.has(columnName));
      const getCell = ({ columns, fields }: Sentence, columnName: string): unknown =>
        indices.has(columnName) ? columns[names.indexOf(columnName)] : fields[columnName];
      for await (const sentences of readSentences(
        text,
        layout,
        names.map((columnName) => indices.get(columnName) as number),
      )) {
        yield {
          length: sentences.length,
          getCells: (columnName) => sentences.map((sentence) => getCell(sentence, columnName)),
          locate: (row) => ({ file: name, line: sentences[row].line }),
        };
      }
    },
  };
  const assumptions = [...indices]
    .filter(([columnName]) => columnName.startsWith('y_'))
    .map(([columnName, index]) => `${columnName} is column ${index + 1} of ${name}`);
  return { kind: 'table', table, assumptions, retain: source.retain };
}

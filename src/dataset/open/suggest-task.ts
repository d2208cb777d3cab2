import { readdirSync } from 'node:fs';
import { ConfmatError, createInputError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import type { ByteSource } from '../../io/source.js';
import { openText, readText } from '../../io/text.js';
import { findConllLayout } from '../tags/conll.js';

const YOLO_HINT = msg`for YOLO boxes, set {task} to detection, and give the directories in {true} and {pred}`;
const MASK_HINT = msg`for masks, set {task} to segmentation, and give the directories in {true} and {pred}`;
const YOLO_LINE = /^\s*\d+( +[01]\.\d+){4,5} *$/m;
const TYPED_TAG_AT_LINE_END = /[ \t][BIESLU]-\S+ *$/m;

/** Throws if a directory has a file for each image, and no table. */
export function checkImageDirectory(directory: string): void {
  const names = readdirSync(directory, { recursive: true }).map(String);
  if (names.some((name) => /(^|[\\/])part[-_]|\.(csv|tsv|jsonl?|ndjson|parquet|pq)\b/i.test(name))) return;
  const location = { file: directory };
  if (names.some((name) => /\.(png|npy)$/i.test(name)))
    throw createInputError(msg`the directory has no table; ${MASK_HINT}`, location);
  if (names.some((name) => /\.txt$/i.test(name)))
    throw createInputError(msg`the directory has no table; ${YOLO_HINT}`, location);
}

/** The error of reading text as a table, or one that suggests the task whose format the text has. */
export async function suggestTask(error: unknown, source: ByteSource, encoding: string | undefined): Promise<unknown> {
  if (!(error instanceof ConfmatError) || error.code !== 'INVALID_INPUT') return error;
  const head = await readText(openText(source, encoding), () => true).catch(() => '');
  const location = { file: source.name };
  if (findConllLayout(head) && TYPED_TAG_AT_LINE_END.test(head)) {
    return createInputError(msg`the file has entity tags in CoNLL columns; set {task} to spans`, location);
  }
  return YOLO_LINE.exec(head)?.index === 0 ? createInputError(msg`${error.text}; ${YOLO_HINT}`, location) : error;
}

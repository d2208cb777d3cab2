import { ConfmatError } from '../core/diagnostics.js';
import type { FileContent } from '../io/open-file.js';
import { isRecord } from '../io/records.js';
import { getColumnNames, type Table } from '../io/table.js';
import { type Input, openInput } from './open/open-input.js';
import type { ReadOptions } from './read-options.js';

/** A column, or a dotted path into one, with some of its values. */
export interface FieldSample {
  path: string;
  values: (string | number | boolean)[];
}

/** What an input holds, before any column has a role. */
export interface InputPreview {
  file: string;
  format: string;
  columns?: string[];
  fields: FieldSample[];
  /** What the rows of a counted matrix were read as. */
  rowAxis?: 'true' | 'pred' | undefined;
}

const SAMPLE_ROWS = 100;
const MAX_SAMPLE_VALUES = 3;
const MAX_VALUE_LENGTH = 60;
const MAX_FIELDS = 200;
const MAX_DEPTH = 8;

/** Collects the leaves of nested values. Of a list of records, the first one stands for all. */
function sampleFields(cells: Iterable<readonly [path: string, value: unknown]>): FieldSample[] {
  const valuesByPath = new Map<string, Set<FieldSample['values'][number]>>();
  const formatLeaf = (value: unknown): FieldSample['values'][number] => {
    if (typeof value === 'number' || typeof value === 'boolean') return value;
    const isList = Array.isArray(value) || ArrayBuffer.isView(value);
    const items = isList ? Array.prototype.slice.call(value, 0, MAX_VALUE_LENGTH) : [];
    const text = isList
      ? `[${items.map((item) => (typeof item === 'object' ? '…' : item)).join(', ')}]`
      : String(value);
    return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH).toWellFormed()}…` : text;
  };
  const visit = (path: string, value: unknown, depth: number): void => {
    const children = Array.isArray(value) && isRecord(value[0]) ? { 0: value[0] } : value;
    if (isRecord(children) && !(children instanceof Date)) {
      const entries = depth < MAX_DEPTH ? Object.entries(children) : [];
      for (const [key, child] of entries) visit(`${path}.${key}`, child, depth + 1);
    } else if (valuesByPath.size < MAX_FIELDS || valuesByPath.has(path)) {
      const values = valuesByPath.getOrInsert(path, new Set());
      if (values.size < MAX_SAMPLE_VALUES && (value ?? '') !== '') values.add(formatLeaf(value));
    }
  };
  for (const [path, value] of cells) visit(path, value, 0);
  return [...valuesByPath].map(([path, values]) => ({ path, values: [...values] }));
}

function isInputFault(error: unknown): boolean {
  return error instanceof ConfmatError && error.code !== 'FILE_ERROR';
}

async function previewTable(table: Table): Promise<InputPreview> {
  const columns = getColumnNames(table);
  const names = new Set(columns.slice(0, MAX_FIELDS));
  const cells: [string, unknown][] = [];
  try {
    for await (const batch of table.readBatches(names)) {
      for (const name of names) {
        const values = (batch.getDisplayCells ?? batch.getCells)(name);
        for (let row = 0; row < Math.min(SAMPLE_ROWS, batch.length); row++) cells.push([name, values[row]]);
      }
      if (batch.length > 0) break;
    }
  } catch (error) {
    // The full read reports a malformed row.
    if (!isInputFault(error)) throw error;
    cells.push(...columns.map((name): [string, unknown] => [name, undefined]));
  }
  return { file: table.name, format: table.format, columns, fields: sampleFields(cells) };
}

async function previewContent(file: string, content: FileContent): Promise<InputPreview> {
  if (content.kind === 'document') {
    return { file, format: 'JSON', fields: sampleFields(Object.entries(content.value ?? {}).slice(0, MAX_FIELDS)) };
  }
  if (content.kind !== 'arrays') return previewTable(content.table);
  return { file, format: 'arrays', fields: [...content.arrays.keys()].map((path) => ({ path, values: [] })) };
}

/** Lists an input's fields, even if no role can be inferred. It fails only if the format cannot be parsed. */
export async function previewInput(name: string, input: Input, options: ReadOptions): Promise<InputPreview> {
  using resources = new DisposableStack();
  const contents: FileContent[] = [];
  try {
    const onContent = (content: FileContent): number => contents.push(content);
    const opened = await openInput(input, { ...options, onWarning: () => {}, onContent }, resources);
    if (opened.kind === 'table') return await previewTable(opened.table);
    const { rates } = opened.matrix;
    const format = rates ? `matrix of rates (normalized by ${rates})` : 'counted matrix';
    return { file: opened.name, format, fields: [], rowAxis: opened.rowAxis };
  } catch (error) {
    if (!isInputFault(error)) throw error;
    if (contents.length > 0) return await previewContent(name, contents[0]);
    // The file may be readable with another option, such as a workbook with `sheet`.
    if ((error as ConfmatError).option === undefined) throw error;
    return { file: name, format: 'unknown', fields: [] };
  }
}

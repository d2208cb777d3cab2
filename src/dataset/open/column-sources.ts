import { isNumberCell } from '../../core/cell.js';
import { createInputError } from '../../core/diagnostics.js';
import { formatInteger } from '../../core/format-value.js';
import { parseLiteral } from '../../core/literal.js';
import { checkKeys } from '../../core/options.js';
import { isList, isTensor, type NdArray, type Tensor, wrapTensor } from '../../core/tensor.js';
import { getSourcePath, isSource, openSource, type Source } from '../../io/source.js';
import { openText, readText } from '../../io/text.js';
import type { ReadOptions } from '../read-options.js';
import { normalizeHeader } from '../schema/column-names.js';
import { createArrayTable } from './array-table.js';
import type { OpenedTable } from './open-input.js';

/** A `.npy` file of any shape, a text file with a value on each line, an array, or a tensor. */
export type ColumnSource = Source | ArrayLike<unknown> | Tensor;

/** One source for each column. */
export interface ColumnSources {
  true: ColumnSource;
  pred?: ColumnSource | undefined;
  score?: ColumnSource | undefined;
  weight?: ColumnSource | undefined;
  predScore?: ColumnSource | undefined;
  by?: ColumnSource | undefined;
  subject?: ColumnSource | undefined;
}

const ROLES = ['true', 'pred', 'score', 'weight', 'predScore', 'by', 'subject'] as const;
/** Headings that are not plausible as classes. */
const HEADING =
  /^(y(true|pred|test|hat|score|prob)|(true|pred|predicted|gold)?labels?|pred|predictions?|predicted|actual|groundtruth|scores?|probability|(sample)?weights?)$/;

export function isColumnSources(input: unknown): input is ColumnSources {
  return (
    Object.prototype.toString.call(input) === '[object Object]' &&
    !isSource(input) &&
    'true' in (input as object) &&
    !isTensor(input)
  );
}

/** Whether a path names a file with named columns. */
export function isTablePath(source: unknown): boolean {
  return /\.(csv|tsv|jsonl|ndjson|parquet|xlsx)(\.(gz|zst))?$/i.test(getSourcePath(source) ?? '');
}

function parseLines(text: string, isScore: boolean): unknown[] {
  const literal = text.includes('\n[') || /^\s*\[.*\]\s*\n./.test(text) ? undefined : parseLiteral(text);
  if (Array.isArray(literal)) return literal;
  const lines = text.replace(/\n+$/, '').split('\n');
  if (HEADING.test(normalizeHeader(lines[0])) && !lines.includes(lines[0], 1)) lines.shift();
  return lines.map((line) => {
    const entries = line.trim().split(/[\s,;]+/);
    // NumPy's savetxt writes a row of scores on each line.
    const isRow =
      entries.length > 1 &&
      (isScore || line.includes('.')) &&
      /^[-+\d.e\s,;]+$/i.test(line) &&
      entries.every(isNumberCell);
    return isRow ? entries.map(Number) : line.replace(/^"(.*)"$/, '$1');
  });
}

async function openColumn(
  role: string,
  source: ColumnSource,
  options: ReadOptions,
  resources: DisposableStack,
): Promise<NdArray> {
  if (isTensor(source)) return wrapTensor(role, source);
  if (isList(source) && !Buffer.isBuffer(source) && !(source instanceof Uint8Array && source[0] === 0x93)) {
    return wrapTensor(role, { data: source, dims: [source.length] });
  }
  const bytes = resources.use(await openSource(source as Source, options));
  const { NPY_MAGIC, openNpy } = await import('../../io/npy.js');
  if (bytes.magic.startsWith(NPY_MAGIC)) return openNpy(bytes);
  const data = parseLines(await readText(openText(bytes, options.encoding)), role === 'score');
  return wrapTensor(bytes.name, { data, dims: [data.length] });
}

/** Removes the lines that are blank in every file, such as those between sentences. */
function dropSharedBlankLines(arrays: Map<string, NdArray>): void {
  const columns = [...arrays.values()].map((array) =>
    array.dims.length === 1 && array.readValues(0, Math.min(1, array.dims[0])).constructor === Array
      ? array.readValues(0, array.dims[0])
      : [],
  );
  const [first] = columns;
  const isBlank = (row: number): boolean => columns.every((cells) => cells[row] === '');
  if (!columns.every(({ length }) => length === first.length) || !Array.from(first).some((_, row) => isBlank(row)))
    return;
  for (const [i, [role, { name }]] of [...arrays].entries()) {
    const data = Array.from(columns[i]).filter((_, row) => !isBlank(row));
    arrays.set(role, wrapTensor(name, { data, dims: [data.length] }));
  }
}

/** Joins one source for each column by position. */
export async function openColumnSources(
  sources: ColumnSources,
  options: ReadOptions,
  resources: DisposableStack,
): Promise<Pick<OpenedTable, 'table' | 'roles'>> {
  checkKeys(sources, ROLES);
  const roles = ROLES.filter((role) => role === 'true' || sources[role] !== undefined);
  const arrays = new Map<string, NdArray>();
  for (const role of roles) arrays.set(role, await openColumn(role, sources[role] as ColumnSource, options, resources));
  const [truth, ...others] = arrays.values();
  const mismatch = others.find(({ dims }) => dims.length === 1 && truth.dims.length === 1 && dims[0] !== truth.dims[0]);
  if (mismatch) {
    const [expected, actual] = [truth, mismatch].map(({ name, dims }) => `${name} has ${formatInteger(dims[0])}`);
    throw createInputError(`${expected} entries and ${actual}; give each one per sample`);
  }
  dropSharedBlankLines(arrays);
  const table = createArrayTable(
    [...arrays.values()].map(({ name }) => name).join(' and '),
    arrays,
    'true',
    roles,
    options,
  );
  for (const column of table.columns) {
    const [firstCell] = Array.from(arrays.get(column.name)?.readValues(0, Math.min(1, table.rowCount as number)) ?? []);
    column.isNested ||= typeof firstCell === 'object' && firstCell !== null;
  }
  return {
    table,
    roles: { ...Object.fromEntries(ROLES.map((role) => [role, arrays.has(role) ? role : undefined])), id: undefined },
  };
}

import { trimRow } from '../core/cell.js';
import { createInputError } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';
import { splitRows } from '../io/delimited/parse-rows.js';
import { openSource, type Source } from '../io/source.js';
import { openText, readText } from '../io/text.js';
import type { Names } from '../labels/names.js';
import { getLabelKey } from '../labels/raw-label.js';

const HEADING = /^((class|label|display|super|fine|coarse)[ _]?)?(names?|labels?|class(es)?|id|index|from|to)?$/i;
const NUMBERED_LINE = /^(-?\d+)\s*[,;:=\t]\s*(.+)$/;

function parseJsonNames(file: string, json: unknown, allowsIndices: boolean): Names {
  // A Hugging Face config.json holds them as id2label.
  const names = (json as { id2label?: unknown } | null)?.id2label ?? json;
  const values = Object.values(names ?? 0);
  if (typeof names === 'object' && values.every((value) => typeof value === 'string')) return names as Names;
  if (
    values.length > 0 &&
    values.every((value) => typeof value !== 'object') &&
    (!allowsIndices || Array.isArray(names))
  ) {
    return Array.isArray(names)
      ? values.map(String)
      : new Map(Object.entries(names as object).map(([key, value]) => [key, String(value)]));
  }
  // As in torchvision's class_to_idx.
  if (values.length > 0 && values.every(Number.isInteger))
    return new Map(Object.entries(names as object).map(([name, label]) => [label, name]));
  // A list of labels for each name.
  if (values.length > 0 && !Array.isArray(names) && values.every(Array.isArray)) {
    return new Map(
      Object.entries(names as Record<string, unknown[]>).flatMap(([name, labels]) =>
        labels.map((label) => [String(label), name]),
      ),
    );
  }
  throw createInputError(`the file holds ${quoteValue(json)}; write a list of names, or an object of names by label`, {
    file,
  });
}

function parseNameRows(file: string, allRows: readonly string[][]): Names {
  const width = allRows.at(-1)?.length ?? 0;
  // A title and a header may precede the names.
  const start = allRows.findIndex(({ length }) => length === width);
  const headerIndex = allRows.findIndex(
    (cells, i) => i >= start && cells.length === width && cells.some((cell) => /\D/.test(cell) && HEADING.test(cell)),
  );
  const hasHeader =
    headerIndex >= 0 &&
    headerIndex < allRows.length - 1 &&
    (headerIndex === start || /name/i.test(allRows[headerIndex].slice(1).join()));
  const rows = allRows.slice(hasHeader ? headerIndex + 1 : start);
  const nameIndex = hasHeader ? allRows[headerIndex].findIndex((cell) => /name/i.test(cell)) : -1;
  if (
    rows.length === 0 ||
    rows.some(({ length }) => length !== width) ||
    (width > 2 && rows.length > 1 && nameIndex < 0)
  ) {
    throw createInputError('the file is not a list of names; write a name on each line, or a label and a name', {
      file,
    });
  }
  if (width === 1 || (width > 2 && nameIndex < 0)) return rows.flat();
  const [labelColumn, nameColumn] = nameIndex === 0 ? [1, 0] : [0, Math.max(1, nameIndex)];
  return new Map(rows.map((cells) => [getLabelKey(cells[labelColumn]), cells[nameColumn]]));
}

/** A list, or a mapping from labels. `allowsIndices` reads `{ name: index }` as names by index. */
export async function readLabelFile(
  source: Source,
  encoding: string | undefined,
  allowsIndices: boolean,
): Promise<Names> {
  using bytes = await openSource(source);
  const { name } = bytes;
  const text = (await readText(openText(bytes, encoding))).trim();
  if (/\.ya?ml$/i.test(name)) {
    return parseJsonNames(name, (await import('./boxes/yaml-names.js')).parseYamlNames(name, text), allowsIndices);
  }
  if (/^(\{|\[\s*["\d])/.test(text)) {
    return parseJsonNames(name, (await import('../io/json.js')).parseJson(text, { file: name }), allowsIndices);
  }
  const lines = text.split('\n').filter((line) => line.trim());
  // In plain text a comma may be part of a name, as in ImageNet's.
  const isTable =
    /\.[ct]sv$/i.test(name) ||
    (lines.length > 1 && lines.slice(1).every((line) => NUMBERED_LINE.test(line))) ||
    (!allowsIndices && lines.every((line) => line.includes('=')));
  const delimiter = (isTable ? [...'\t,;=:'] : ['\t']).find((candidate) =>
    lines.slice(-2).every((line) => line.includes(candidate)),
  );
  const rows = isTable || delimiter ? splitRows(text, { delimiter: delimiter ?? ',' }) : lines.map((line) => [line]);
  return parseNameRows(
    name,
    rows.map(trimRow).filter(({ length }) => length > 0),
  );
}

/**
 * Reads display names.
 * @param source A file with a name on each line, a label and a name on each, or JSON such as a config with `id2label`.
 * @param options The `encoding` of the file.
 * @returns A value for the `names` option.
 * @throws ConfmatError if the file holds no names.
 * @example
 * const names = await readNames('classes.txt');
 */
export function readNames(source: Source, options: { encoding?: string | undefined } = {}): Promise<Names> {
  return readLabelFile(source, options.encoding, true);
}

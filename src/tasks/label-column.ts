import { isMissingCell, normalizeCell } from '../core/cell.js';
import { detachString } from '../core/detach-string.js';
import {
  addErrorLocation,
  type ConfmatError,
  createInputError,
  createLimitError,
  type SourceLocation,
} from '../core/diagnostics.js';
import { formatInteger, formatList, quoteValue } from '../core/format-value.js';
import {
  checkTextLength,
  MAX_CLASSES,
  MAX_DISTINCT_PREDICTIONS,
  MAX_GROUPS,
  MAX_LABEL_LENGTH,
} from '../core/limits.js';
import { msg } from '../core/message.js';
import { isList, isRecord } from '../core/tensor.js';
import { isOneHot } from '../labels/argmax.js';
import { Dictionary } from '../labels/dictionary.js';
import { createClassLimitError } from '../labels/label.js';
import { getLabelKey } from '../labels/raw-label.js';
import { type CellEntries, decodeEntries, findTopIndex, parseNestedCell } from './score-cell.js';
import { isTagList } from './spans/tag.js';
import type { EncodedBatch, TaskOptions } from './task.js';

/** A raw label; the index of the top entry of a list; null for an empty cell; false for an invalid answer. */
export type CellValue = string | number | null | false;

/** A dictionary-encoded column, as plain data. What its values mean is decided when all are known. */
export interface LabelData {
  /** For messages. */
  title: string;
  /** By code. */
  values: CellValue[];
  /** Where each value first occurs. */
  locations: SourceLocation[];
  /** The lengths of the lists of numbers among its cells. */
  widths: Set<number>;
  /** The first list of numbers. */
  exampleList?: unknown[];
  /** The properties that every list of numbers has. */
  listTraits: Set<'one-hot' | 'binary' | 'distinct-indices'>;
}

type LabelColumnOptions = Pick<TaskOptions, 'countInvalid' | 'multilabel'>;

export type LabelRole = 'true' | 'pred' | 'by';

const MAX_CACHED_CELLS = 5 * MAX_CLASSES;

/** A fraction. */
export function looksLikeScore(rawLabel: string): boolean {
  return /^(-?\d*[.,]\d+(e[+-]?\d+)?%?|\de-\d+)$/i.test(getLabelKey(rawLabel));
}

export function createScoresAsLabelsError(title: string, example: string, location: SourceLocation): ConfmatError {
  return createInputError(
    msg`${title} holds scores such as ${quoteValue(example)}, not classes; name it in {score}, and set {threshold} if it has one score a row`,
    location,
  );
}

export function createMultilabelError(title: string, example: unknown, location: SourceLocation): ConfmatError {
  if (isTagList(parseNestedCell(example))) {
    return createInputError(
      msg`${title} holds lists of tags such as ${quoteValue(example)}; set {task} to spans, or {multilabel:false} to count each token`,
      location,
    );
  }
  return createInputError(
    msg`${title} holds ${quoteValue(example)}, which looks like several labels; set {multilabel} for multi-label data, or {multilabel:false} if it is one label or a sequence of tokens`,
    location,
  );
}

function createLabelData(title: string): LabelData {
  return {
    title,
    values: [],
    locations: [],
    widths: new Set(),
    listTraits: new Set(['one-hot', 'binary', 'distinct-indices']),
  };
}

/** Encodes the cells of one column of labels, predictions or group names. */
export class LabelColumn {
  readonly data: LabelData;
  private readonly dictionary = new Dictionary<CellValue>();
  private readonly countsInvalid: boolean;

  constructor(
    title: string,
    private readonly role: LabelRole,
    private readonly options: LabelColumnOptions,
  ) {
    this.data = { ...createLabelData(title), values: this.dictionary.values };
    this.countsInvalid = role === 'pred' && options.countInvalid === true;
  }

  encode(cells: ArrayLike<unknown>, { locate }: Pick<EncodedBatch, 'locate'>): Uint32Array {
    const codes = new Uint32Array(cells.length);
    this.dictionary.encode(cells, 0, codes, (row) => this.encodeCell(cells[row], () => locate(row)));
    return codes;
  }

  /** The code of a value that needs no decoding. */
  add(value: CellValue, locate: () => SourceLocation): number {
    const { dictionary, data, role } = this;
    if (dictionary.has(value)) return dictionary.add(value);
    const location = locate();
    if (role === 'by' && data.values.length === MAX_GROUPS) {
      const limit = `the limit of ${formatInteger(MAX_GROUPS)} groups`;
      throw createLimitError(msg`${data.title} has more than ${limit}; give {by} a column with fewer values`, location);
    }
    // One more than the limit leaves room for the empty cell.
    if (data.values.length > (this.countsInvalid ? MAX_DISTINCT_PREDICTIONS : MAX_CLASSES)) {
      const example =
        role === 'pred' && data.values.find((other) => typeof other === 'string' && looksLikeScore(other));
      if (example) throw createScoresAsLabelsError(data.title, example as string, location);
      throw addErrorLocation(createClassLimitError(data.title), location);
    }
    data.locations.push(location);
    return dictionary.add(value);
  }

  private encodeCell(cell: unknown, locate: () => SourceLocation): number {
    const isVerbatim = this.role === 'by' || this.options.multilabel === false;
    const parsed = isVerbatim && typeof cell === 'string' ? cell : parseNestedCell(cell);
    let value: CellValue;
    try {
      value =
        typeof parsed === 'object' && parsed !== null ? this.decodeNested(parsed, cell) : this.decodeScalar(parsed);
    } catch (error) {
      throw addErrorLocation(error, locate());
    }
    const code = this.add(value, locate);
    const isCacheable = (typeof parsed !== 'object' || parsed === null) && value !== false;
    if (isCacheable && this.dictionary.cachedCellCount < MAX_CACHED_CELLS) {
      this.dictionary.setCellCode(typeof cell === 'string' ? detachString(cell) : cell, code);
    }
    return code;
  }

  private decodeScalar(cell: unknown): CellValue {
    if (isMissingCell(cell)) return null;
    const { title } = this.data;
    if (Number.isInteger(cell) && !Number.isSafeInteger(cell)) {
      throw createInputError(`${title} is ${quoteValue(cell)}, which is too large for a label; write it as text`);
    }
    const rawLabel = normalizeCell(String(cell));
    if (this.countsInvalid && rawLabel.length > MAX_LABEL_LENGTH) return false;
    checkTextLength(
      rawLabel,
      this.role === 'pred' ? msg`${title} (set {countInvalid} to count such answers as wrong)` : title,
    );
    return rawLabel.length > 12 ? detachString(rawLabel) : rawLabel;
  }

  private decodeNested(parsed: object, cell: unknown): CellValue {
    if (parsed instanceof Date) return parsed.toJSON()?.replace('T00:00:00.000Z', '') ?? null;
    const { title } = this.data;
    if (Array.isArray(parsed) && isRecord(parsed[0]) && ('bbox' in parsed[0] || 'box' in parsed[0])) {
      throw createInputError(msg`${title} holds lists of boxes; set {task} to detection`);
    }
    const entries = decodeEntries(parsed);
    if (entries?.values.length === 0 && this.role !== 'true') return null;
    if (this.options.multilabel === undefined && isTagList(parsed)) throw createMultilabelError(title, cell, {});
    if (entries?.values.length === 1) return this.decodeScalar(entries.keys?.[0] ?? entries.values[0]);
    const isNumeric = (value: unknown): boolean =>
      typeof value !== 'string' && (typeof value !== 'object' || value === null);
    const hasScores = entries && (!Array.isArray(entries.values) || entries.values.every(isNumeric));
    if (hasScores && entries.values.length > 0 && this.role !== 'by') return this.decodeScores(entries);
    if (this.countsInvalid) return false;
    if (isList(parsed) && this.role !== 'by') throw createMultilabelError(title, cell, {});
    const fields = isRecord(parsed) ? ` with the fields ${formatList(Object.keys(parsed))}` : '';
    throw createInputError(
      `${title} holds nested values${fields}; name the label by a dotted path, as in "output.label"`,
    );
  }

  private decodeScores({ values, keys }: CellEntries): CellValue {
    const numbers = Array.isArray(values)
      ? values.map((value) => Number(value ?? Number.NaN))
      : (values as Float64Array);
    if (!keys) this.recordListTraits(numbers);
    const topIndex = findTopIndex(numbers, 0, numbers.length, keys);
    if (topIndex < 0) return null;
    for (let i = 0; i < numbers.length; i++) {
      if (Number.isNaN(numbers[i]))
        throw createInputError(`${this.data.title} holds NaN among its scores; give numbers`);
    }
    return keys ? this.decodeScalar(keys[topIndex]) : topIndex;
  }

  private recordListTraits(values: ArrayLike<number>): void {
    const { data } = this;
    const { listTraits } = data;
    data.widths.add(values.length);
    data.exampleList ??= Array.from(values, Number).slice(0, 7);
    if (listTraits.size === 0 && this.role !== 'true') return;
    const numbers = Array.from(values, Number);
    const areIndices = numbers.every((value) => Number.isInteger(value) && value >= 0);
    if (!areIndices || new Set(numbers).size < numbers.length) listTraits.delete('distinct-indices');
    if (!numbers.every((value) => value === 0 || value === 1)) listTraits.delete('binary');
    if (isOneHot(numbers)) return;
    listTraits.delete('one-hot');
    // Soft labels have a fraction.
    if (this.role !== 'true' || !numbers.every(Number.isInteger)) return;
    if (!numbers.includes(-100)) throw createMultilabelError(data.title, numbers, {});
    throw createInputError(msg`${data.title} holds sequences that are padded with -100; set {ignore} to -100`);
  }
}

/** Joins the dictionaries of consecutive parts. `codeMaps` has, for each part, the new code of each of its codes. */
export function mergeLabelData(
  parts: readonly LabelData[],
  role: LabelRole,
  options: LabelColumnOptions,
): { data: LabelData; codeMaps: number[][] } {
  const column = new LabelColumn(parts[0].title, role, options);
  const { data } = column;
  const codeMaps = parts.map(({ values, locations }) =>
    values.map((value, code) => column.add(value, () => locations[code])),
  );
  for (const part of parts) {
    data.widths = data.widths.union(part.widths);
    data.listTraits = data.listTraits.intersection(part.listTraits);
    data.exampleList ??= part.exampleList;
  }
  return { data, codeMaps };
}

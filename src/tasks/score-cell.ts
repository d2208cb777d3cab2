import { normalizeCell } from '../core/cell.js';
import { MAX_CLASSES } from '../core/limits.js';
import { LITERAL_START, parseLiteral } from '../core/literal.js';
import { isList, isRecord } from '../core/tensor.js';

/** The entries of a cell. `keys` names their classes, if the cell does. */
export interface CellEntries {
  values: ArrayLike<unknown>;
  keys?: readonly string[];
}

const LABEL_FIELD = /^(labels?|class(es)?|class_?name|name|category|intent)$/i;
const SCORE_FIELD = /^(scores?|probs?|proba|probabilit(y|ies)|confidences?|logits?|logprob|value)$/i;

/** A cell, with a list or record that is written as text parsed. */
export function parseNestedCell(cell: unknown): unknown {
  if (cell instanceof Map) return Object.fromEntries(cell);
  return typeof cell === 'string' && LITERAL_START.test(cell) ? (parseLiteral(cell) ?? cell) : cell;
}

export function toKeys(labels: ArrayLike<unknown>): string[] {
  return Array.from(labels, (label) => normalizeCell(String(label)));
}

/** `{ label, score }` or `[label, score]`. Either part may also be a list. */
function getLabelAndScore(item: unknown): [label: unknown, score: unknown] | undefined {
  if (Array.isArray(item)) return item.length === 2 && typeof item[0] === 'string' ? [item[0], item[1]] : undefined;
  if (!isRecord(item)) return undefined;
  const [label, score] = [LABEL_FIELD, SCORE_FIELD].map((pattern) =>
    Object.keys(item).find((key) => pattern.test(key)),
  );
  return label && score ? [item[label], item[score]] : undefined;
}

/** Spark's type 0 is a sparse vector, and 1 a dense one. */
function decodeSparkVector({ type, size, indices, values }: Record<string, unknown>): CellEntries | undefined {
  if (!isList(values)) return undefined;
  if (Number(type) !== 0 || !isList(indices)) return { values };
  if (!(Number(size) >= 0 && Number(size) <= MAX_CLASSES)) return undefined;
  const dense = new Float64Array(Number(size));
  for (let i = 0; i < indices.length; i++) dense[Number(indices[i])] = Number(values[i]);
  return { values: dense };
}

function decodeRecord(record: Record<string, unknown>): CellEntries | undefined {
  if ('type' in record && 'values' in record) return decodeSparkVector(record);
  const [label, score] = getLabelAndScore(record) ?? [];
  if (isList(label) && isList(score))
    return label.length === score.length ? { keys: toKeys(label), values: score } : undefined;
  if (label !== undefined && !isRecord(label)) return { keys: toKeys([label]), values: [score] };
  const values = Object.values(record);
  const areNumbers = values.every((value) => typeof value === 'number' || value === null);
  return areNumbers && values.length > 0 ? { keys: toKeys(Object.keys(record)), values } : undefined;
}

/** The entries of a list, a Spark vector, an object by class, or `{ label, score }` records. Else undefined. */
export function decodeEntries(cell: unknown): CellEntries | undefined {
  if (isRecord(cell)) return decodeRecord(cell);
  if (!isList(cell)) return undefined;
  if (typeof cell[0] !== 'object' || cell[0] === null) return { values: cell };
  const pairs = Array.from(cell, getLabelAndScore);
  if (pairs.every((pair) => pair !== undefined)) {
    return { keys: toKeys(pairs.map(([label]) => label)), values: pairs.map(([, score]) => score) };
  }
  // A batch of one.
  return cell.length === 1 && isList(cell[0]) && !isList(cell[0][0]) ? decodeEntries(cell[0]) : undefined;
}

/** The index of the largest number in a range, or -1 if there is none. Ties select the first, or the least key. */
export function findTopIndex(
  values: ArrayLike<number>,
  start: number,
  width: number,
  keys?: readonly string[],
): number {
  let topIndex = -1;
  let maximum = -Infinity;
  for (let index = 0; index < width; index++) {
    const value = values[start + index];
    if (!(value >= maximum)) continue;
    if (value > maximum || topIndex < 0 || (keys && keys[index] < keys[topIndex])) topIndex = index;
    maximum = value;
  }
  return topIndex;
}

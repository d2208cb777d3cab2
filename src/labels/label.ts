import { ConfmatError, createInputError } from '../core/diagnostics.js';
import { formatInteger, quoteValue } from '../core/format-value.js';
import { checkTextLength, MAX_CLASSES } from '../core/limits.js';
import { msg } from '../core/message.js';
import { throwInvalidOption } from '../core/options.js';
import { isList } from '../core/tensor.js';

export type Label = string | number | boolean;

/** UTF-16 puts characters beyond U+FFFF before U+E000; code point order puts them last. */
function getCodePointRank(unit: number): number {
  return unit >= 0xd800 && unit < 0xe000 ? unit + 0x10000 : unit;
}

/** Numbers by value and text by code point, as scikit-learn sorts them. */
export function compareLabels(a: Label, b: Label): number {
  if (typeof a !== 'string' || typeof b !== 'string') return Number(a) - Number(b);
  for (let i = 0; i < a.length && i < b.length; i++) {
    if (a[i] !== b[i]) return getCodePointRank(a.charCodeAt(i)) - getCodePointRank(b.charCodeAt(i));
  }
  return a.length - b.length;
}

export function createClassLimitError(subject: string): ConfmatError {
  return new ConfmatError(
    'LIMIT_EXCEEDED',
    `${subject} has more than the limit of ${formatInteger(MAX_CLASSES)} classes; check that it holds labels, not ids or scores`,
  );
}

export function checkSameType(value: Label, other: Label | undefined, subject: string): void {
  if (other === undefined || typeof value === typeof other) return;
  throw createInputError(
    `${subject} is the ${typeof value} ${quoteValue(value)}, but another label is the ${typeof other} ${quoteValue(other)}; ` +
      'convert all labels to one type',
  );
}

export function toLabel(value: unknown, subject: string): Label {
  if (typeof value === 'string') checkTextLength(value, subject);
  if (typeof value === 'string' || typeof value === 'boolean') return value;
  const number = typeof value === 'bigint' ? Number(value) : value;
  // Adding zero turns -0 into 0.
  if (Number.isSafeInteger(number)) return (number as number) + 0;
  const remedy =
    Number.isFinite(number) && !Number.isInteger(number)
      ? 'that looks like a score: compare it with a threshold first, or pass such labels as strings'
      : 'a label is a string, a boolean or an integer up to 2^53';
  throw createInputError(`${subject} is ${quoteValue(value)}; ${remedy}`);
}

export { isList };

/** The caller's `labels`, checked: distinct and of one type. */
export function toLabels(values: unknown): Label[] {
  if (!isList(values) || values.length === 0) throwInvalidOption('labels', values, 'a list of at least one class');
  if (values.length > MAX_CLASSES) throw createClassLimitError('labels');
  const labels = new Set<Label>();
  let previous: Label | undefined;
  for (let i = 0; i < values.length; i++) {
    const label = toLabel(values[i], `labels[${i}]`);
    checkSameType(label, previous, `labels[${i}]`);
    if (labels.has(label)) throw createInputError(msg`{labels} has ${quoteValue(label)} twice; list each class once`);
    labels.add(label);
    previous = label;
  }
  return [...labels];
}

export function createIndexMap<Key>(keys: readonly Key[]): Map<Key, number> {
  return new Map(keys.map((key, index) => [key, index]));
}

/** Whether labels are text in sorted order, with or without regard to case, as a program lists them by default. */
export function isSortedText(labels: readonly Label[]): boolean {
  if (!labels.every((label) => typeof label === 'string')) return false;
  return [labels, labels.map((label) => label.toLowerCase())].some((list) =>
    list.every((label, i) => i === 0 || compareLabels(list[i - 1], label) <= 0),
  );
}

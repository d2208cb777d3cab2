import { throwUnknownValue } from '../core/options.js';
import { compareLabels, type Label } from './label.js';

const INTEGER = /^[+-]?(0|[1-9]\d*)(?:\.0+|,00?|,0{4,})?$/;
/** As NumPy and R write integers. */
const SCIENTIFIC = /^-?\d(?:\.\d+)?e\+\d\d$/i;
const FULL_WIDTH_NUMBER = /^[\uff0b\uff0d\uff0e\uff10-\uff19]+$/;

/** What all raw labels of one class share: `1` for `1.0`, `true` for `TRUE`. `007` and `1.10` are their own keys. */
export function getLabelKey(rawLabel: string): string {
  const text = FULL_WIDTH_NUMBER.test(rawLabel) ? rawLabel.normalize('NFKC') : rawLabel;
  const digits = INTEGER.exec(text)?.[1];
  if (digits) return text[0] === '-' && digits !== '0' ? `-${digits}` : digits;
  if (SCIENTIFIC.test(text) && Number.isSafeInteger(Number(text))) return String(Number(text));
  return /^(true|false)$/i.test(text) ? text.toLowerCase() : text;
}

/** The text of a label that an option gives, trimmed and in NFC as cells are. */
export function toRawLabel(label: unknown): string {
  return String(label).trim().normalize();
}

/** The key of a label that an option gives. */
export function toLabelKey(label: Label): string {
  return getLabelKey(toRawLabel(label));
}

export function isIntegerKey(key: string): boolean {
  return Number.isSafeInteger(Number(key)) && String(Number(key)) === key;
}

export function isBooleanKey(key: string): boolean {
  return key === 'true' || key === 'false';
}

/** Infers the label type of these raw labels: number if all are integers, boolean if all are, else string. */
export function createLabelParser(rawLabels: readonly string[]): (rawLabel: string) => Label {
  const keys = rawLabels.map(getLabelKey);
  if (keys.every(isIntegerKey)) return (rawLabel) => Number(getLabelKey(rawLabel));
  if (keys.every(isBooleanKey)) return (rawLabel) => getLabelKey(rawLabel) === 'true';
  // Labels of 0 and 1 beside predictions that a comparison produced.
  if (keys.every((key) => isBooleanKey(key) || key === '0' || key === '1')) {
    return (rawLabel) => Number(['1', 'true'].includes(getLabelKey(rawLabel)));
  }
  const rawLabelsByKey = new Map<string, string>();
  for (const rawLabel of rawLabels.toSorted(compareLabels)) {
    const key = getLabelKey(rawLabel);
    if (!rawLabelsByKey.has(key) || rawLabel === key) rawLabelsByKey.set(key, rawLabel);
  }
  return (rawLabel) => rawLabelsByKey.get(getLabelKey(rawLabel)) ?? rawLabel;
}

export function parseLabels(rawLabels: readonly string[]): Label[] {
  return rawLabels.map(createLabelParser(rawLabels));
}

/** The labels of `classes` that option values denote. A value that is no class must at least be of their type. */
export function matchLabels(values: ArrayLike<Label>, classes: readonly Label[]): Label[] {
  const labelsByKey = new Map(classes.map((label) => [getLabelKey(String(label)), label]));
  return Array.from(values, (value) => {
    const text = toRawLabel(value);
    const label =
      labelsByKey.get(getLabelKey(text)) ?? (typeof classes[0] === 'string' ? text : parseLabels([text])[0]);
    return typeof label === typeof classes[0] ? label : throwUnknownValue('class', value, classes);
  });
}

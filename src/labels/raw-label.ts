import { throwUnknownValue } from '../core/options.js';
import { compareLabels, type Label } from './label.js';

const INTEGER = /^[+-]?(0|[1-9]\d*)(?:\.0+|,00?|,0{4,})?$/;
/** As NumPy and R write integers. */
const SCIENTIFIC = /^-?\d(?:\.\d+)?e\+\d\d$/i;
const FULL_WIDTH_NUMBER = /^[\uff0b\uff0d\uff0e\uff10-\uff19]+$/;

/** What all spellings of one class share: `1` for `1.0`, `true` for `TRUE`. `007` and `1.10` are their own keys. */
export function getLabelKey(spelling: string): string {
  const text = FULL_WIDTH_NUMBER.test(spelling) ? spelling.normalize('NFKC') : spelling;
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

/** Infers the label type of these spellings: number if all are integers, boolean if all are, else string. */
export function createLabelParser(spellings: readonly string[]): (spelling: string) => Label {
  const keys = spellings.map(getLabelKey);
  if (keys.every(isIntegerKey)) return (spelling) => Number(getLabelKey(spelling));
  if (keys.every(isBooleanKey)) return (spelling) => getLabelKey(spelling) === 'true';
  // Labels of 0 and 1 beside predictions that a comparison produced.
  if (keys.every((key) => isBooleanKey(key) || key === '0' || key === '1')) {
    return (spelling) => Number(['1', 'true'].includes(getLabelKey(spelling)));
  }
  const spellingsByKey = new Map<string, string>();
  for (const spelling of spellings.toSorted(compareLabels)) {
    const key = getLabelKey(spelling);
    if (!spellingsByKey.has(key) || spelling === key) spellingsByKey.set(key, spelling);
  }
  return (spelling) => spellingsByKey.get(getLabelKey(spelling)) ?? spelling;
}

export function parseLabels(spellings: readonly string[]): Label[] {
  return spellings.map(createLabelParser(spellings));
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

import type * as Papa from 'papaparse';
import { createOptionError } from './diagnostics.js';
import { checkTextLength } from './limits.js';
import { msg, referToOption } from './message.js';
import { checkChoice, type OptionRule, throwInvalidOption } from './options.js';

export function parseNumberFlag(text: string, _previous: unknown, optionName: string): number {
  if (text.trim() === '' || Number.isNaN(Number(text))) throwInvalidOption(optionName, text, 'a number');
  return Number(text);
}

/** Splits at commas. An item that holds a comma is quoted as in CSV. */
export function parseListFlag(text: string): string[] {
  const items = text.includes('"')
    ? (require('papaparse') as typeof Papa).parse<string[]>(text, { delimiter: ',' }).data.flat()
    : text.split(/[,\n]/);
  return items.map((item) => item.trim());
}

/** `a=x,b=y` as a Map; undefined if any item is not a pair. */
export function parsePairsFlag(text: string): Map<string, string> | undefined {
  const pairs = parseListFlag(text).map((item) => /^(.+?)=(.*)$/s.exec(item));
  if (!pairs.every((pair) => pair !== null)) return undefined;
  return new Map(pairs.map(([, key, value]) => [key.trim(), value.trim()]));
}

/** A rule whose values satisfy `isValid`. `expected` completes "NAME must be …". */
export function defineOption(
  rule: Omit<OptionRule, 'validate'> & { expected: string; isValid(value: unknown): boolean },
): OptionRule {
  const { expected, isValid, ...description } = rule;
  return {
    ...description,
    validate(value, optionName) {
      if (!isValid(value)) throwInvalidOption(optionName, value, expected);
    },
  };
}

/** If `defaultValue` is true, `help` describes the `--no-` form. */
export function defineBooleanOption(help: string, defaultValue: boolean | 'auto' = false): OptionRule {
  return defineOption({
    help,
    expected: 'true or false',
    isValid: (value) => typeof value === 'boolean',
    jsonSchema: { type: 'boolean' },
    flag: { defaultValue },
  });
}

export function defineNumberOption(
  help: string,
  { min, max, integer = false }: { min: number; max: number; integer?: boolean },
): OptionRule {
  const hasType = integer ? Number.isInteger : Number.isFinite;
  return defineOption({
    help,
    expected: `${integer ? 'an integer' : 'a number'} from ${min} to ${max}`,
    isValid: (value) => hasType(value) && (value as number) >= min && (value as number) <= max,
    jsonSchema: { type: integer ? 'integer' : 'number', minimum: min, maximum: max },
    flag: { placeholder: 'number', parse: parseNumberFlag },
  });
}

export function defineChoiceOption(help: string, choices: readonly string[]): OptionRule {
  return {
    help,
    validate: (value, optionName) => checkChoice(optionName, value, choices),
    jsonSchema: { enum: choices },
    flag: { placeholder: choices.join('|'), parse: (text) => text },
  };
}

/** A name or path. Repeating its flag is an error, since the second value would silently replace the first. */
export function defineStringOption(help: string, placeholder: string, short?: string): OptionRule {
  return defineOption({
    help,
    expected: 'a string',
    isValid: (value) => typeof value === 'string',
    jsonSchema: { type: 'string' },
    flag: {
      short,
      placeholder,
      parse(text, previous: string | undefined, optionName) {
        if (previous === undefined || previous === text) return text;
        throw createOptionError(msg`${referToOption(optionName)} is given twice; give it once`);
      },
    },
  });
}

/** Text to display, of limited length. In a flag, `\n` is a line break. */
export function defineTextOption(help: string): OptionRule {
  return {
    help,
    validate(value, optionName) {
      if (typeof value !== 'string') throwInvalidOption(optionName, value, 'a string');
      checkTextLength(value, () => referToOption(optionName));
    },
    jsonSchema: { type: 'string' },
    flag: { placeholder: 'text', parse: (text) => text.replaceAll('\\n', '\n') },
  };
}

/** A list of strings. Each use of its flag appends to it; unless `split` is false, the argument is split at commas. */
export function defineListOption(
  help: string,
  { placeholder = 'list', length, short, split = true }: ListSyntax = {},
): OptionRule {
  return defineOption({
    help,
    expected: `an array of ${length ? `${length} ` : ''}strings`,
    isValid: (value) =>
      Array.isArray(value) &&
      value.every((item) => typeof item === 'string') &&
      value.length === (length ?? value.length),
    jsonSchema: { type: 'array', items: { type: 'string' }, minItems: length, maxItems: length },
    flag: {
      short,
      placeholder,
      parse: (text, previous: string[] = []) => [...previous, ...(split ? parseListFlag(text) : [text])],
    },
  });
}

interface ListSyntax {
  placeholder?: string;
  length?: number;
  short?: string;
  split?: boolean;
}

export function defineCallbackOption(help: string): OptionRule {
  return defineOption({ help, expected: 'a function', isValid: (value) => typeof value === 'function' });
}

/** An option that only the library takes, and that its consumer validates, such as data. */
export function defineDataOption(help: string): OptionRule {
  return { help, validate() {} };
}

export const WARNING_OPTION: OptionRule = defineCallbackOption('receives each warning');

export const SIGNAL_OPTION: OptionRule = defineOption({
  help: 'aborts the call',
  expected: 'an AbortSignal',
  isValid: (value) => value instanceof AbortSignal,
});

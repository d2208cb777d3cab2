import { createOptionError } from './diagnostics.js';
import { formatList, quoteValue } from './format-value.js';
import { type MessageText, msg, referToOption } from './message.js';

/** The command-line form of an option. */
export type FlagSyntax = { short?: string } & (
  | {
      /** `--name` and `--no-name`. The help lists the forms that change `defaultValue`; with `'auto'`, both. */
      defaultValue: boolean | 'auto';
    }
  | {
      placeholder: string;
      /** Adds a `--no-` form, which gives `false`. */
      negatedHelp?: string;
      /** Converts the flag's argument. `previous` is the value from an earlier use of the same flag. */
      parse(text: string, previous: never, optionName: string): unknown;
    }
);

/** One option. The library validates by it, and the CLI derives a flag and the `--config` JSON Schema from it. */
export interface OptionRule {
  help: string;
  /** Throws if `value`, which is never undefined, is invalid. */
  validate(value: unknown, optionName: string): void;
  /** Absent for an option that JSON cannot express. */
  jsonSchema?: Readonly<Record<string, unknown>>;
  /** Absent for an option that only the library takes. */
  flag?: FlagSyntax;
  /** The command takes it from `--config`, and has no flag for it. */
  isConfigOnly?: boolean;
  /** In the CLI: completes a validated value, as by reading the file that it names. */
  load?(value: never, options: never): Promise<unknown>;
}

export type OptionSchema<Options = Record<string, unknown>> = Readonly<Record<keyof Options & string, OptionRule>>;

const MAX_LISTED_CHOICES = 30;

/** A name without letter case and separators. */
export function normalizeName(name: string): string {
  return name.toLowerCase().replace(/[-_. ]/g, '');
}

/** A bare identifier is an option's name; any other subject is printed as it is. */
function describeSubject(subject: MessageText): MessageText {
  return typeof subject === 'string' && /^\w+$/.test(subject) ? referToOption(subject) : subject;
}

export function throwInvalidOption(optionName: MessageText, value: unknown, expected: MessageText): never {
  throw createOptionError(msg`${describeSubject(optionName)} must be ${expected}, not ${quoteValue(value)}`);
}

/** Throws with the closest choice, or else the list. `subject` is a noun such as "class", or `msg` naming an option. */
export function throwUnknownValue(subject: MessageText, value: unknown, choices: readonly unknown[]): never {
  const normalized = normalizeName(String(value));
  const closest =
    choices.find((choice) => normalizeName(String(choice)) === normalized) ??
    choices.find((choice) => normalized.length > 2 && normalizeName(String(choice)).startsWith(normalized));
  const remedy =
    closest === undefined
      ? `choose from ${formatList([...new Set(choices)], MAX_LISTED_CHOICES)}`
      : `did you mean ${quoteValue(closest)}?`;
  throw createOptionError(msg`${subject} ${quoteValue(value)} is unknown; ${remedy}`);
}

export function checkChoice<Choice extends string>(
  optionName: string,
  value: unknown,
  choices: readonly Choice[],
): Choice {
  if (choices.includes(value as Choice)) return value as Choice;
  if (typeof value === 'string') throwUnknownValue(referToOption(optionName), value, choices);
  throwInvalidOption(optionName, value, `a string, one of ${formatList(choices, MAX_LISTED_CHOICES)}`);
}

/** Rejects unknown keys, which would otherwise be ignored silently. For argument objects that hold data. */
export function checkKeys(options: unknown, knownKeys: readonly string[]): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throwInvalidOption('the options', options, 'an object');
  }
  const unknownKey = Object.keys(options).find((key) => !knownKeys.includes(key));
  if (unknownKey !== undefined) throwUnknownValue('option', unknownKey, knownKeys);
}

/** Validates an entry point's options. `dataKeys` are further keys, whose values the caller validates. */
export function validateOptions(options: object, schema: OptionSchema, dataKeys: readonly string[] = []): void {
  checkKeys(options, [...Object.keys(schema), ...dataKeys]);
  for (const [name, value] of Object.entries(options)) {
    if (value !== undefined) schema[name]?.validate(value, name);
  }
}

/** The defined options that `schema` describes. */
export function pickOptions<Options>(options: object, schema: OptionSchema<Options>): Options {
  const entries = Object.entries(options).filter(([name, value]) => value !== undefined && Object.hasOwn(schema, name));
  return Object.fromEntries(entries) as Options;
}

/** A schema without the named options. */
export function omitOptions(schema: OptionSchema, names: readonly string[]): OptionSchema {
  return Object.fromEntries(Object.entries(schema).filter(([name]) => !names.includes(name)));
}

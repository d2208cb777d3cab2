/** An option that a message names. The library prints its name, and the CLI its flag. */
export interface OptionReference {
  option: string;
  /** For a switch: the value to set. */
  value?: boolean;
}

export type OptionFormatter = (optionName: string, value?: boolean) => string;

/** The text of a diagnostic, with option names and interpolated values kept apart from the literal text. */
export class Message {
  constructor(
    readonly parts: readonly (string | OptionReference)[],
    readonly values: readonly unknown[] = [],
  ) {}
}

export type MessageText = Message | string;

const OPTION_PLACEHOLDER = /\{(\w+(?::true|:false)?)\}/;

function parseReference(placeholder: string): OptionReference {
  const [option, value] = placeholder.split(':');
  return value ? { option, value: value === 'true' } : { option };
}

function formatLibraryOption(optionName: string, value?: boolean): string {
  return value === undefined ? `\`${optionName}\`` : `\`${optionName}: ${value}\``;
}

export function toMessage(text: MessageText): Message {
  return text instanceof Message ? text : new Message([text]);
}

/** A reference to an option whose name is known only at run time. */
export function referToOption(optionName: string): Message {
  return new Message([{ option: optionName }]);
}

/**
 * Template tag for messages. `{name}` in the literal text refers to an option, and `{name:false}` to a switch's
 * value. Interpolated values are never parsed, so users' text cannot be mistaken for an option.
 */
export function msg(literals: TemplateStringsArray, ...values: unknown[]): Message {
  const parts = literals.flatMap((literal, index) => {
    const literalParts = literal
      .split(OPTION_PLACEHOLDER)
      .map((text, i) => (i % 2 === 1 ? parseReference(text) : text));
    if (index === values.length) return literalParts;
    const value = values[index];
    return [...literalParts, ...(value instanceof Message ? value.parts : [String(value)])];
  });
  return new Message(
    parts,
    values.flatMap((value) => (value instanceof Message ? value.values : [value])),
  );
}

export function formatMessage(text: MessageText, formatOption: OptionFormatter = formatLibraryOption): string {
  return toMessage(text)
    .parts.map((part) => (typeof part === 'string' ? part : formatOption(part.option, part.value)))
    .join('');
}

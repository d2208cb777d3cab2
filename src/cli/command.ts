import type { OptionSchema } from '../core/options.js';

/** A command as data. Its flags, help, validation and `--config` schema are derived from it. */
export interface CommandDefinition<Options = never> {
  name: string;
  description: string;
  /** The positional arguments, in commander's syntax: `[files...]`, or `<base>` and `<new>`. */
  arguments: Readonly<Record<string, string>>;
  /** Schemas by help heading. Of two rules with one name, the first applies. */
  options: Readonly<Record<string, OptionSchema>>;
  examples: readonly string[];
  /** `options` holds the validated flags, over the values of `--config`. */
  run(files: string[], options: Options): Promise<void>;
}

/** Every option of a command that has a flag, by name. */
export function getCommandSchema({ options }: CommandDefinition): OptionSchema {
  const rules = Object.values(options).flatMap((schema) => Object.entries(schema).filter(([, rule]) => rule.flag));
  return Object.fromEntries(rules.toReversed());
}

/** Commands whose code is loaded only when one of them runs. */
export interface CommandModule {
  names: readonly string[];
  load(): Promise<{ COMMANDS: readonly CommandDefinition[] }>;
}

import { readFileSync } from 'node:fs';
import { createInputError, withErrorContext } from '../core/diagnostics.js';
import { createFileError } from '../core/file-error.js';
import { checkKeys, type OptionSchema, validateOptions } from '../core/options.js';
import { getCommandSchema } from './command.js';
import { loadCommands } from './load-commands.js';

function readJson(path: string): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (cause) {
    if (cause instanceof SyntaxError)
      throw createInputError(
        `the configuration is not valid JSON (${cause.message}); correct it, and save it as UTF-8`,
        {
          file: path,
        },
      );
    throw createFileError('read', path, cause);
  }
}

/** The options in a `--config` file that `schema` has. One file may serve several commands, so the options of others are skipped. */
export async function readConfig(path: string, schema: OptionSchema): Promise<Record<string, unknown>> {
  const config = readJson(path) as Record<string, unknown>;
  const isKnown = (name: string): boolean => name === '$schema' || Object.hasOwn(schema, name);
  const otherNames = Object.keys(config ?? {}).every(isKnown)
    ? []
    : (await loadCommands()).flatMap((command) => Object.keys(getCommandSchema(command)));
  return withErrorContext({ file: path }, () => {
    checkKeys(config, [...Object.keys(schema), ...otherNames, '$schema']);
    const entries = Object.entries(config).filter(([name]) => Object.hasOwn(schema, name));
    const options = Object.fromEntries(
      entries.map(([name, value]) => [
        name,
        name === 'output' && schema.output.jsonSchema?.type === 'array' ? [value].flat() : value,
      ]),
    );
    validateOptions(options, schema);
    return options;
  });
}

/** The JSON Schema of a `--config` file. */
export async function createConfigSchema(): Promise<object> {
  const rules = (await loadCommands()).flatMap((command) => Object.entries(getCommandSchema(command)));
  const properties = Map.groupBy(rules, ([name]) => name)
    .entries()
    .map(([name, entries]) => {
      const variants = [...new Set(entries.map(([, { jsonSchema = {} }]) => JSON.stringify(jsonSchema)))].map((text) =>
        JSON.parse(text),
      );
      return [name, { description: entries[0][1].help, ...(variants.length > 1 ? { anyOf: variants } : variants[0]) }];
    });
  return {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    title: 'confmat options',
    type: 'object',
    properties: { $schema: { type: 'string' }, ...Object.fromEntries(properties) },
    additionalProperties: false,
  };
}

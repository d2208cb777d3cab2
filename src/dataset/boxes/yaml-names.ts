import { parse } from 'yaml';
import { createInputError } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';

/** The `names` of a YOLO `data.yaml`, by class index. */
export function parseYamlNames(path: string, text: string): unknown {
  try {
    const names = parse(text, { logLevel: 'error' })?.names;
    // A list would be free to follow the order of the classes that occur.
    return Array.isArray(names) ? { ...names } : names;
  } catch (error) {
    const line = (error as { linePos?: { line: number }[] }).linePos?.[0].line;
    throw createInputError(`invalid YAML (${quoteValue((error as Error).message)}); correct it`, { file: path, line });
  }
}

import { parse } from 'yaml';
import { createInputError } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';

/** The `names` of a YOLO `data.yaml`: a list, or an object by class index. */
export function parseYamlNames(path: string, text: string): unknown {
  try {
    return parse(text, { logLevel: 'error' })?.names;
  } catch (error) {
    const line = (error as { linePos?: { line: number }[] }).linePos?.[0].line;
    throw createInputError(`invalid YAML (${quoteValue((error as Error).message)}); correct it`, { file: path, line });
  }
}

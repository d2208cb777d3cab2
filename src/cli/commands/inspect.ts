import { type InputDescription, inspectInput } from '../../api/inspect-input.js';
import { listInputs } from '../../api/read-inputs.js';
import { formatDiagnostic } from '../../core/diagnostics.js';
import { escapeControlCharacters, formatList } from '../../core/format-value.js';
import { defineChoiceOption } from '../../core/option-rules.js';
import { omitOptions, pickOptions } from '../../core/options.js';
import { READ_OPTIONS } from '../../dataset/read-options.js';
import type { CommandDefinition } from '../command.js';
import { FILES_HELP, INPUT_FLAGS, type InputFlags, toInputs } from '../inputs.js';
import { clearProgress, formatFlag, TERMINAL_HANDLERS } from '../messages.js';
import { writeOutput } from '../output.js';

function quoteForShell(text: string): string {
  return /^[\p{L}\p{N}_.,:=/@+-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function formatFlags({ options }: InputDescription): string {
  const quoteItem = (item: unknown): string =>
    /[,"]/.test(String(item)) ? `"${String(item).replaceAll('"', '""')}"` : String(item);
  const formatValue = (value: unknown): string => {
    if (typeof value !== 'object' || value === null) return String(value);
    if (Array.isArray(value)) return value.map(quoteItem).join(',');
    return formatValue([...(value instanceof Map ? value : Object.entries(value))].map((pair) => pair.join('=')));
  };
  const flags = Object.entries(options).map(([name, value]) => {
    if (typeof value === 'boolean' && name !== 'positive') return formatFlag(name, value);
    const text = formatValue(value);
    return `${formatFlag(name)}${text.startsWith('-') ? '=' : ' '}${quoteForShell(text)}`;
  });
  return flags.join(' ');
}

function formatError({ error }: InputDescription): string | undefined {
  return error && formatDiagnostic(error.text, error.location, formatFlag);
}

function formatDescription(description: InputDescription): string {
  const { file, format, rows, fields, labelType, classes, options, assumptions } = description;
  const pathWidth = Math.max(...fields.map(({ path }) => path.length));
  const lines = {
    file,
    format,
    rows,
    columns: fields.map(({ path, values }) => `${path.padEnd(pathWidth)}  ${formatList(values)}`.trimEnd()),
    ...Object.fromEntries(Object.entries(options).map(([name, value]) => [name, formatList([value].flat(), 30)])),
    labelType,
    classes: labelType && `${classes.length}: ${formatList(classes, 30)}`,
    assumed: assumptions,
    problem: formatError(description),
    flags: formatFlags(description) || undefined,
  };
  return Object.entries(lines)
    .flatMap(([name, value]) => [value ?? []].flat().map((text, i) => `${i > 0 ? '' : `${name}:`}`.padEnd(13) + text))
    .map((line) => `${escapeControlCharacters(line)}\n`)
    .join('');
}

async function runInspect(files: string[], flags: InputFlags & { format?: string }): Promise<void> {
  const descriptions: InputDescription[] = [];
  for (const { input, options } of listInputs(toInputs(files), { ...flags, ...TERMINAL_HANDLERS })) {
    descriptions.push(await inspectInput(input, pickOptions(options, READ_OPTIONS)).finally(clearProgress));
  }
  const json = descriptions.map((description) => ({
    ...description,
    error: formatError(description),
    flags: formatFlags(description),
  }));
  const text =
    flags.format === 'json'
      ? `${JSON.stringify(json.length === 1 ? json[0] : json, null, 2)}\n`
      : descriptions.map(formatDescription).join('\n');
  await writeOutput('-', text);
}

export const COMMANDS: readonly CommandDefinition<InputFlags>[] = [
  {
    name: 'inspect',
    description: 'Print the columns of a file, their roles, and the flags that state them',
    arguments: { '[files...]': FILES_HELP },
    options: {
      Output: { format: defineChoiceOption('of the output (default: table)', ['table', 'json']) },
      Input: omitOptions(INPUT_FLAGS, ['merge', 'names', 'runNames']),
    },
    examples: ['confmat inspect predictions.csv', 'confmat inspect results.jsonl --true expected.label --format json'],
    run: runInspect,
  },
];

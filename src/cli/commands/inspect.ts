import { listInputs, openInput } from '../../api/read-inputs.js';
import { escapeControlCharacters, formatList } from '../../core/format-value.js';
import { defineChoiceOption } from '../../core/option-rules.js';
import { type InputDescription, inspectOpened } from '../../dataset/inspect.js';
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
  const flags = Object.entries(options).map(([name, value]) => {
    if (typeof value === 'boolean') return formatFlag(name, value);
    return `${formatFlag(name)} ${quoteForShell(Array.isArray(value) ? value.map(quoteItem).join(',') : String(value))}`;
  });
  return flags.join(' ');
}

function formatDescription(description: InputDescription): string {
  const { options, columns, classes, ...facts } = description;
  const lines = {
    ...facts,
    columns: columns && formatList(columns, 30),
    ...Object.fromEntries(Object.entries(options).map(([name, value]) => [name, formatList([value].flat(), 30)])),
    classes: `${classes.length}: ${formatList(classes, 30)}`,
    flags: formatFlags(description),
  };
  return Object.entries(lines)
    .filter(([, value]) => value !== undefined && value !== '')
    .map(([name, value]) => `${escapeControlCharacters(`${`${name}:`.padEnd(13)}${value}`)}\n`)
    .join('');
}

async function runInspect(files: string[], flags: InputFlags & { format?: string }): Promise<void> {
  using resources = new DisposableStack();
  const descriptions: InputDescription[] = [];
  for (const input of listInputs(toInputs(files), { ...flags, ...TERMINAL_HANDLERS })) {
    descriptions.push(
      await inspectOpened(await openInput(input.input, input.options, resources), input.options).finally(clearProgress),
    );
  }
  const json = descriptions.map((description) => ({ ...description, flags: formatFlags(description) }));
  const text =
    flags.format === 'json'
      ? `${JSON.stringify(json.length === 1 ? json[0] : json, null, 2)}\n`
      : descriptions.map(formatDescription).join('\n');
  await writeOutput('-', text);
}

export const COMMANDS: readonly CommandDefinition<InputFlags>[] = [
  {
    name: 'inspect',
    description: 'Print how a file is read, and the flags that would state it',
    arguments: { '[files...]': FILES_HELP },
    options: {
      Output: { format: defineChoiceOption('of the output (default: table)', ['table', 'json']) },
      Input: INPUT_FLAGS,
    },
    examples: ['confmat inspect predictions.csv', 'confmat inspect results.jsonl --true expected.label --format json'],
    run: runInspect,
  },
];

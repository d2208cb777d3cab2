import { type Command, Option } from 'commander';
import { type OptionRule, type OptionSchema, pickOptions, validateOptions } from '../core/options.js';
import { type CommandDefinition, getCommandSchema } from './command.js';
import { formatFlag, getTerminalStyle } from './messages.js';

/** Each command's help lists those of its options first. */
const COMMON_OPTIONS = new Set(
  'output format true pred score by positive labels names normalize metrics min maxDrop confidence theme width title'.split(
    ' ',
  ),
);
/** A longer list of choices moves into the description, which would otherwise have no room to wrap. */
const MAX_PLACEHOLDER_LENGTH = 12;

function createFlags(name: string, { flag, help, isConfigOnly }: OptionRule): Option[] {
  if (!flag || isConfigOnly) return [];
  const longFlag = formatFlag(name);
  const negatedFlag = formatFlag(name, false);
  if ('placeholder' in flag) {
    const isLong = flag.placeholder.length > MAX_PLACEHOLDER_LENGTH && flag.placeholder.includes('|');
    const syntax = `${flag.short ? `-${flag.short}, ` : ''}${longFlag} <${isLong ? 'value' : flag.placeholder}>`;
    const option = new Option(syntax, isLong ? `${flag.placeholder.replaceAll('|', ' | ')}: ${help}` : help);
    option.argParser((text, previous) => flag.parse(text, previous as never, name));
    return flag.negatedHelp ? [option, new Option(negatedFlag, flag.negatedHelp)] : [option];
  }
  const isOnByDefault = flag.defaultValue === true;
  return [
    new Option(longFlag, help).hideHelp(isOnByDefault),
    new Option(negatedFlag, isOnByDefault ? help : `disable ${longFlag}`).hideHelp(!flag.defaultValue),
  ];
}

/** Each option with its help heading, the common ones first. */
function listOptionsByHeading(definition: CommandDefinition): [heading: string, names: string[]][] {
  const unlisted = new Set(Object.keys(getCommandSchema(definition)));
  const groups = Object.entries(definition.options).map(([heading, schema]) => [heading, Object.keys(schema)] as const);
  return [['Common options', [...COMMON_OPTIONS]] as const, ...groups].map(([heading, names]) => [
    heading,
    names.filter((name) => unlisted.delete(name)),
  ]);
}

/** A long example continues on further lines, as in a shell. */
export function formatExamples(examples: readonly string[]): string {
  const maxLength = getHelpWidth() - 2;
  const wrapped = examples.map((example) => {
    const [command, ...flags] = example.split(/ (?=--?[a-z])/);
    const lines = [`  ${command}`];
    for (const flag of flags) {
      const joined = `${lines.at(-1)} ${flag}`;
      if (joined.length <= maxLength) lines[lines.length - 1] = joined;
      else lines.push(`    ${flag}`);
    }
    return lines.join(' \\\n');
  });
  return `\nExamples:\n${wrapped.join('\n')}`;
}

export function getHelpWidth(): number {
  return getTerminalStyle().terminalWidth ?? 80;
}

/** Replaces the names of files by their content, and lists the files so that no output overwrites one. */
async function loadOptionFiles(
  options: Record<string, unknown>,
  schema: OptionSchema,
  configPath?: string,
): Promise<object> {
  const loaded = { ...options };
  const optionFiles: unknown[] = [configPath];
  for (const [name, value] of Object.entries(options)) {
    loaded[name] = (await schema[name].load?.(value as never, options as never)) ?? value;
    if (loaded[name] !== value) optionFiles.push(...[value].flat());
  }
  return { ...loaded, optionFiles };
}

export function registerCommand(program: Command, definition: CommandDefinition): void {
  const command = program.command(definition.name).description(definition.description);
  for (const [syntax, help] of Object.entries(definition.arguments)) command.argument(syntax, help);
  const schema = getCommandSchema(definition);
  for (const [heading, names] of listOptionsByHeading(definition)) {
    command.optionsGroup(`${heading}:`);
    for (const option of names.flatMap((name) => createFlags(name, schema[name]))) command.addOption(option);
  }
  command.optionsGroup('Other options:');
  command.option('--config <file>', 'JSON with option values by their library names; flags override it');
  command.helpOption('-h, --help', 'display help for command');
  command.addHelpText('after', () => formatExamples(definition.examples));
  command.action(async () => {
    const { config: configPath } = command.opts();
    const flags = pickOptions<Record<string, unknown>>(command.opts(), schema);
    validateOptions(flags, schema);
    const config =
      configPath === undefined ? {} : await (await import('./config-file.js')).readConfig(configPath, schema);
    // A gate on the command line replaces the gate of its name, and keeps the others.
    const gates = ['min', 'max', 'maxDrop']
      .filter((name) => config[name])
      .map((name) => [name, { ...(config[name] as object), ...(flags[name] as object) }]);
    const options = await loadOptionFiles({ ...config, ...flags, ...Object.fromEntries(gates) }, schema, configPath);
    await definition.run(command.args, { ...options, flagNames: Object.keys(flags) } as never);
  });
}

import { type Command, Option } from 'commander';
import { type OptionRule, type OptionSchema, pickOptions, validateOptions } from '../core/options.js';
import { type CommandDefinition, getCommandSchema } from './command.js';
import { formatFlag } from './messages.js';

function createFlags(name: string, { flag, help, isConfigOnly }: OptionRule): Option[] {
  if (!flag || isConfigOnly) return [];
  const longFlag = formatFlag(name);
  if ('placeholder' in flag) {
    const option = new Option(`${flag.short ? `-${flag.short}, ` : ''}${longFlag} <${flag.placeholder}>`, help);
    option.argParser((text, previous) => flag.parse(text, previous as never, name));
    return flag.negatedHelp ? [option, new Option(formatFlag(name, false), flag.negatedHelp)] : [option];
  }
  const isOnByDefault = flag.defaultValue === true;
  return [
    new Option(longFlag, help).hideHelp(isOnByDefault),
    new Option(formatFlag(name, false), isOnByDefault ? help : 'the opposite').hideHelp(!flag.defaultValue),
  ];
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
  command.option('--config <file>', 'JSON with option values by their library names; flags override it');
  const schema = getCommandSchema(definition);
  const unregistered = new Set(Object.keys(schema));
  for (const [heading, group] of Object.entries(definition.options)) {
    command.optionsGroup(`${heading}:`);
    for (const [name, rule] of Object.entries(group)) {
      if (schema[name] === rule && unregistered.delete(name)) {
        for (const option of createFlags(name, rule)) command.addOption(option);
      }
    }
  }
  command.addHelpText('after', `\nExamples:\n${definition.examples.map((example) => `  ${example}`).join('\n')}`);
  command.action(async () => {
    const { config: configPath } = command.opts();
    const flags = pickOptions<Record<string, unknown>>(command.opts(), schema);
    validateOptions(flags, schema);
    const config =
      configPath === undefined ? {} : await (await import('./config-file.js')).readConfig(configPath, schema);
    // A gate on the command line replaces the gate of its name, and leaves the others.
    const gates = ['min', 'max', 'maxDrop']
      .filter((name) => config[name])
      .map((name) => [name, { ...(config[name] as object), ...(flags[name] as object) }]);
    const options = await loadOptionFiles({ ...config, ...flags, ...Object.fromEntries(gates) }, schema, configPath);
    await definition.run(command.args, options as never);
  });
}

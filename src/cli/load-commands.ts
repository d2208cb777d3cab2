import type { CommandDefinition, CommandModule } from './command.js';
import { FIGURE_COMMAND_MODULES } from './commands/figure-modules.js';

const COMMAND_MODULES: readonly CommandModule[] = [
  ...FIGURE_COMMAND_MODULES,
  { names: ['report', 'compare'], load: () => import('./commands/evaluate.js') },
  { names: ['inspect'], load: () => import('./commands/inspect.js') },
];

/** The command of this name; for any other name, all commands. */
export async function loadCommands(name?: string): Promise<CommandDefinition[]> {
  const matching = COMMAND_MODULES.filter(({ names }) => names.includes(name ?? ''));
  const modules = await Promise.all((matching.length > 0 ? matching : COMMAND_MODULES).map(({ load }) => load()));
  return modules
    .flatMap(({ COMMANDS }) => COMMANDS)
    .filter((command) => matching.length === 0 || command.name === name);
}

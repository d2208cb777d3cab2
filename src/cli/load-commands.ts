import type { CommandDefinition } from './command.js';

interface CommandModule {
  names: readonly string[];
  load(): Promise<{ COMMANDS: readonly CommandDefinition[] }>;
}

const COMMAND_MODULES: readonly CommandModule[] = [
  { names: ['plot', 'heatmap'], load: () => import('./commands/plot.js') },
  { names: ['report'], load: () => import('./commands/report.js') },
  { names: ['compare'], load: () => import('./commands/compare.js') },
  { names: ['inspect'], load: () => import('./commands/inspect.js') },
  { names: ['roc', 'pr', 'calibration', 'threshold', 'det'], load: () => import('./commands/curves.js') },
];

/** The command of this name; for any other name, all commands. */
export async function loadCommands(name?: string): Promise<CommandDefinition[]> {
  const matching = COMMAND_MODULES.filter(({ names }) => names.includes(name ?? ''));
  const modules = await Promise.all((matching.length > 0 ? matching : COMMAND_MODULES).map(({ load }) => load()));
  return modules
    .flatMap(({ COMMANDS }) => COMMANDS)
    .filter((command) => matching.length === 0 || command.name === name);
}

import { CHART_NAMES } from '../../api/chart-registry.js';
import type { CommandModule } from '../command.js';

export const FIGURE_COMMAND_MODULES: readonly CommandModule[] = [
  // The comparison chart is drawn by the command that also evaluates the gates.
  ...CHART_NAMES.filter((name) => name !== 'compare').map((name) => ({
    names: [name],
    load: async () => ({ COMMANDS: await (await import('./chart.js')).loadChartCommands(name) }),
  })),
  { names: ['figure'], load: () => import('./figure.js') },
];

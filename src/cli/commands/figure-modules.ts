import type { CommandModule } from '../command.js';

export const FIGURE_COMMAND_MODULES: readonly CommandModule[] = [
  { names: ['plot', 'heatmap'], load: () => import('./plot.js') },
  { names: ['roc', 'pr', 'calibration', 'threshold', 'det'], load: () => import('./curves.js') },
];

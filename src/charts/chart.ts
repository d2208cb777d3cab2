import type { MessageText } from '../core/message.js';
import type { OptionSchema } from '../core/options.js';
import type { Steps } from '../core/steps.js';
import type { PanelGroup } from '../layout/panel.js';
import type { Box, Mark } from '../scene/scene.js';
import type { Figure } from './figure.js';
import type { FigureOptions } from './figure-options.js';

/** Where the fitter put a group's panels. */
export interface Placement {
  frames: readonly Box[];
  isThinned: boolean;
  /** In a stated width or size: the placement without that constraint, and the option value that would hold it. */
  getUnconstrained(): { frames: readonly Box[]; isThinned: boolean; suggestion: MessageText } | undefined;
}

/** What a group adds to the fitted figure. These marks take no part in the layout. */
export interface PanelContent {
  underlay?: Mark[];
  overlay?: Mark[];
  /** What was left out, and how to get it back. */
  notices: MessageText[];
}

export interface ChartPanels extends PanelGroup {
  /** Completes "cannot hold …". */
  subject: string;
  /** How the caller can draw less. */
  reduction?: MessageText;
  /** Panels that suit these frames better. The figure is then fitted once more. */
  revise?(frames: readonly Box[]): ChartPanels | undefined;
  createContent(placement: Placement): PanelContent;
}

/** What a chart shows. A panel's title is the name of its data, and empty for a lone panel. */
export interface ChartContent {
  groups: ChartPanels[];
  /** The kind of chart, for the file's metadata. */
  name: string;
  /** The default title of a lone panel. */
  title: string;
  description: string;
  /** False if the panels need no letters while the chart is alone in its figure. */
  isLettered?: boolean;
}

/** What a chart is drawn from when it is given files. */
export type ChartInput =
  { kind: 'grids' | 'reports' | 'pair' } | { kind: 'runs'; needs: 'matrix' | 'scores' | 'confidences' };

/** A chart. Its render call, its command and its use as a panel of a figure are derived from this. */
export interface ChartDefinition<Data, Options extends FigureOptions> {
  options: OptionSchema<Options>;
  input: ChartInput;
  /** Absent for a chart that another command draws. */
  command?: {
    description: string;
    /** Each is the arguments after the command's name. */
    examples: readonly string[];
    /** Of the default output file, as in `predictions.matrix.png`. Default: the command's name. */
    suffix?: string;
  };
  createPanels(figure: Figure<Options>, data: Data): Steps<ChartContent> | ChartContent;
}

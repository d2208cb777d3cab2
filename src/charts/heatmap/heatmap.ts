import { createLimitError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import type { Headings } from '../../layout/axes.js';
import type { Colorbar } from '../../layout/colorbar.js';
import type { Color } from '../../scene/scene.js';
import type { Figure } from '../figure.js';
import type { HeatmapOptions } from './heatmap-options.js';

/** One rectangle of coloured cells. */
export interface Panel extends Headings {
  /** Indices into `palette`, row by row. */
  cells: Uint16Array;
  palette: readonly Color[];
  /** The palette index of zero. Where cells outnumber pixels, a pixel takes the cell that is farthest from it. */
  zeroIndex: number;
  /** `''` for a blank cell. */
  getText(cell: number): string;
  colorbar?: Colorbar;
}

/** Consecutive rows, and the columns of the same classes. */
export interface Block {
  name: string;
  start: number;
  end: number;
}

/** Panels over the same rows and columns. */
export interface Heatmap {
  xNames: readonly string[];
  yNames: readonly string[];
  panels: readonly Panel[];
  /** Above all the panels. */
  title?: string;
  /** Beside all the panels. */
  colorbar?: Colorbar;
  blocks?: readonly Block[];
  /** The last row and column keep their ticks when others are thinned. */
  keepsLastTicks?: boolean;
  /** Whether the caller asked for text in the cells, or for none; undefined leaves it to the fitter. */
  values: boolean | undefined;
}

const MAX_PANELS = 200;
/** The narrowest panel worth a column of its own, in ems. */
const MIN_PANEL_WIDTH = { base: 6, perColumn: 1.1, max: 20 };

export function getPanelColumnCount(
  { options, page, em }: Figure<HeatmapOptions>,
  { panels, xNames }: Heatmap,
): number {
  const count = panels.length;
  if (options.columns) return Math.min(options.columns, count);
  const preferred = count <= 3 ? count : Math.ceil(Math.sqrt(count));
  if (page.constraint !== 'width') return preferred;
  const panelWidth =
    Math.min(MIN_PANEL_WIDTH.max, MIN_PANEL_WIDTH.base + MIN_PANEL_WIDTH.perColumn * xNames.length) * em;
  return Math.max(1, Math.min(preferred, Math.floor(page.box.x1 / panelWidth)));
}

/** `(a) name`, `(b) name`, … */
export function labelPanels(names: readonly string[]): string[] {
  if (names.length > MAX_PANELS) {
    throw createLimitError(
      msg`${names.length} panels are over the limit of ${MAX_PANELS}; draw fewer groups, or set {mean}`,
    );
  }
  return names.map((name, i) => (names.length > 26 ? name : `(${String.fromCharCode(97 + i)}) ${name}`));
}

import type { Colorbar } from '../../layout/colorbar.js';
import type { Color } from '../../scene/scene.js';
import type { AxisLabels } from '../figure.js';

export interface CellColors {
  /** Indices into `palette`, row by row. */
  cells: Uint16Array;
  palette: readonly Color[];
  /** The palette index of zero. Where cells outnumber pixels, a pixel takes the cell that is farthest from it. */
  zeroIndex: number;
}

/** One rectangle of coloured cells. */
export interface HeatmapPanel extends AxisLabels {
  title: string;
  colorbar?: Colorbar | undefined;
  /** Called once, after the fit, which may change the colour scale. */
  computeColors(): CellColors;
  /** `''` for a blank cell. */
  getText(cell: number): string;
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
  /** `xNames` for rotated labels, where a second line would need wider cells. */
  rotatedXNames?: readonly string[];
  yNames: readonly string[];
  /** `yNames` for rows that are too low for a second line. */
  flatYNames?: readonly string[] | undefined;
  panels: readonly HeatmapPanel[];
  blocks?: readonly Block[] | undefined;
  /** The last row and column hold totals. They keep their ticks, and their text may be smaller than the rest. */
  hasMargins?: boolean | undefined;
  /** Whether the caller asked for text in the cells, or for none; undefined leaves it to the fitter. */
  values: boolean | undefined;
}

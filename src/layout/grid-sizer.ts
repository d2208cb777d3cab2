import { getEmPixels } from '../text/line.js';
import type { Arrangement } from './arrange-panels.js';
import { hasCollision } from './collisions.js';
import { combineDrawings, type Drawing } from './drawing.js';
import type { Labeling } from './panel.js';
import type { Style } from './style.js';
import { type GridLayout, layoutSubplotGrid, type Size } from './subplot-grid.js';

/** Beside other kinds of panel, a flexible one is no flatter than this. */
const MIN_MIXED_ASPECT = 0.75;
/** In ems. A wide flexible frame grows higher only for its content. */
const MAX_FLEXIBLE_HEIGHT = 24;

/** Removes the rounding error of a product of ratios, which could move an edge by a pixel. */
function roundLength(length: number): number {
  return Math.round(length * 1e6) / 1e6;
}

/**
 * Derives all frames from one length, `unit`, which is the width of the first. Frames in one column have the same
 * width; with several columns, all have the same height.
 */
export class GridSizer {
  /** For each group, the width and the height of its frames in units. */
  readonly scales: Size[];
  /** The sums over the columns and over the rows, in units. */
  readonly total: Size;
  /** Whether every frame can take any height. */
  readonly isFlexible: boolean;

  constructor(
    private readonly style: Style,
    readonly arrangement: Arrangement,
  ) {
    const { groups, positions, columnCount } = arrangement;
    const isMixed = columnCount > 1 && groups.length > 1;
    const aspects = groups.map(({ aspect, isFlexible }) =>
      isFlexible && isMixed ? Math.max(aspect, MIN_MIXED_ASPECT) : aspect,
    );
    this.isFlexible = groups.every(({ isFlexible }) => isFlexible);
    this.scales = aspects.map((aspect) =>
      columnCount === 1 ? { width: 1, height: aspect } : { width: aspects[0] / aspect, height: aspects[0] },
    );
    const panelScales = positions.map(({ group }) => this.scales[group]);
    const columns = [...Map.groupBy(panelScales, (_, i) => i % columnCount).values()];
    this.total = {
      width: columns.reduce((sum, column) => sum + Math.max(...column.map(({ width }) => width)), 0),
      height: columns[0].reduce((sum, { height }) => sum + height, 0),
    };
  }

  /** For each group, the smallest unit that its labeling allows. */
  getMinUnits(labelings: readonly Labeling[]): number[] {
    return labelings.map(({ minFrameWidth, minFrameHeight = 0 }, group) => {
      const { width, height } = this.scales[group];
      return Math.max(minFrameWidth / width, this.canGrow ? 0 : minFrameHeight / height);
    });
  }

  /** @param extraHeight For a flexible grid: the frames take their minimum height plus this, whatever their aspect. */
  layout(labelings: readonly Labeling[], unit: number, extraHeight?: number): GridLayout {
    const { groups, positions, columnCount, title, colorbar, legend } = this.arrangement;
    const minHeights = labelings.map(({ minFrameHeight = 0 }) => (this.canGrow ? Math.ceil(minFrameHeight) : 0));
    const sizes = positions.map(({ group }) => {
      const minHeight = columnCount === 1 ? minHeights[group] : Math.max(...minHeights);
      const maxHeight =
        this.canGrow && groups[group].isFlexible ? MAX_FLEXIBLE_HEIGHT * getEmPixels(this.style.font) : Infinity;
      const preferredHeight = Math.max(minHeight, roundLength(Math.min(maxHeight, unit * this.scales[group].height)));
      const height = extraHeight === undefined ? preferredHeight : minHeight + extraHeight;
      return { width: roundLength(unit * this.scales[group].width), height };
    });
    return layoutSubplotGrid(this.style, {
      sizes,
      columnCount,
      title,
      colorbar,
      legend,
      layoutPanel: (i, frame) => labelings[positions[i].group].layoutPanel(positions[i].index, frame),
    });
  }

  /** The whole drawing; or else the first group whose content does not fit, or whose texts collide. */
  complete(labelings: readonly Labeling[], { frames, panels, shared }: GridLayout): Drawing | number {
    const completed: Drawing[] = [];
    for (const [i, { group, index }] of this.arrangement.positions.entries()) {
      const { completePanel } = labelings[group];
      const drawing = completePanel ? completePanel(index, frames[i], panels[i]) : panels[i];
      if (!drawing || hasCollision(drawing.texts, 0)) return group;
      completed.push(drawing);
    }
    return hasCollision(combineDrawings(shared).texts, 0) ? 0 : combineDrawings([...completed, ...shared]);
  }

  private get canGrow(): boolean {
    return this.isFlexible || this.arrangement.columnCount === 1;
  }
}

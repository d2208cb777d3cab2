import type { Box } from '../scene/scene.js';
import type { Side } from './axis.js';
import type { Colorbar } from './colorbar.js';
import type { Drawing } from './drawing.js';
import type { LegendEntry } from './legend.js';

/** What the grid must know of one frame with its axes. */
export interface Panel {
  title: string;
  colorbar?: Colorbar | undefined;
  /** The entries that may move to a legend that all panels share. */
  legend?: readonly LegendEntry[] | undefined;
}

/** What the grid decided for a panel. */
export interface PanelSlot {
  title: string;
  /** Undefined if the panel has none, or shares another's. */
  colorbar: Colorbar | undefined;
  /** Whether an entry's name is in the shared legend. */
  isShared(entry: LegendEntry): boolean;
  /** The sides on which the adjacent panel has the same axes, so that labels need not repeat. */
  neighbors: Record<Side, boolean>;
  /** Of the whole figure. */
  panelCount: number;
}

/** One way to label the panels of a group, for frames of at least the minimum size in pixels. */
export interface Labeling {
  minFrameWidth: number;
  /** Only for a flexible group. */
  minFrameHeight?: number;
  /** Whether tick labels are left out. */
  isThinned?: boolean;
  layoutPanel(index: number, frame: Box): Drawing;
  /** Adds what lies inside the final frame, such as curves and a legend. Undefined if that does not fit. */
  completePanel?(index: number, frame: Box, drawing: Drawing): Drawing | undefined;
}

/** The ways in which a group's panels can be laid out in their slots. */
export interface FitProblem {
  /** A lone panel as matplotlib's tight layout places it on the page, if that is legible. */
  layoutTight?(): { frame: Box; drawing: Drawing } | undefined;
  /** Best first, for frames of up to this width. */
  listLabelings(maxFrameWidth: number): Iterable<Labeling>;
  /** The frame width that the content needs, and the labelings to try there. */
  getNaturalSize(): { frameWidth: number; labelings: Labeling[] };
  /** Whether all optional content, such as cell values, fits a frame of this width. */
  isComplete?(frameWidth: number): boolean;
  /** Whether incomplete content is still drawn, only smaller, so that the largest frames are best. */
  shrinksContent?: boolean;
}

/** Panels with the same axes, which get identical tick labels. */
export interface PanelGroup {
  panels: readonly Panel[];
  /** A frame's height over its width. */
  aspect: number;
  /** Whether `aspect` is only a preference. */
  isFlexible?: boolean;
  /** The narrowest panel, with its labels, that is worth a column of its own, in ems. */
  minPanelWidth: number;
  createProblem(slots: readonly PanelSlot[]): FitProblem;
}

import type { Line } from '../text/line.js';

// Lengths are pixels at the scene's dpi. The origin is the bottom left and y grows upward, as in matplotlib.

/** 0xRRGGBB */
export type Color = number;

export interface Point {
  x: number;
  y: number;
}

export interface Box {
  x0: number;
  y0: number;
  x1: number;
  y1: number;
}

/** Equal cells that fill a box, row by row from the top. */
export interface Grid {
  kind: 'grid';
  box: Box;
  rows: number;
  columns: number;
  /** Indices into `palette`. */
  cells: Uint16Array;
  palette: readonly Color[];
}

/** A horizontal or vertical stroke. A raster snaps each shape to pixels as matplotlib does. */
export type Rule = { kind: 'rule'; width: number; color: Color } & (
  | { shape: 'spine' | 'outline'; box: Box }
  | { shape: 'tick'; x: number; y: number; dx: number; dy: number }
);

/** One shaped line, rotated `angle` degrees anticlockwise about the start of its baseline. */
export interface Text extends Point {
  kind: 'text';
  line: Line;
  angle: number;
  color: Color;
}

export interface Stroke {
  color: Color;
  width: number;
  cap: 'butt' | 'square' | 'round';
  /** Lengths on and off; empty for a solid line. */
  dash: readonly number[];
}

export interface Fill {
  color: Color;
  opacity: number;
}

export interface Paint {
  stroke?: Stroke;
  fill?: Fill;
}

export interface Path extends Paint {
  kind: 'path';
  /** A point with a `control` is reached by a quadratic curve. One that `isStart` begins a new contour. */
  points: readonly (Point & { control?: Point; isStart?: boolean })[];
  /** A closed path has mitred joins, and an open one round joins. */
  closed?: boolean;
  /** Whether a raster moves the points onto its pixels, for a crisp line. */
  snap: boolean;
  /** Snapped first, and the points relative to it, so that all markers of one size cover the same pixels. */
  snapOrigin?: Point;
}

export interface Rectangle extends Paint {
  kind: 'rectangle';
  box: Box;
}

export interface Marker extends Point, Paint {
  kind: 'marker';
  shape: 'circle' | 'square' | 'triangle' | 'diamond';
  /** The width. */
  size: number;
}

export type Shape = Path | Rectangle | Marker;

/** Shapes that are visible only inside a box. */
export interface ClippedGroup {
  kind: 'group';
  clip: Box;
  marks: readonly Shape[];
}

export type Mark = Grid | Rule | Text | Shape | ClippedGroup;

export interface Scene {
  /** In paint order. */
  marks: readonly Mark[];
  /** The part of the plane that is shown. Its bottom left corner lies on a whole pixel. */
  view: Box;
  dpi: number;
  /** Undefined for a transparent figure. */
  background: Color | undefined;
  title: string;
  description: string;
}

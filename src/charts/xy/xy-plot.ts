import type { LegendEntry } from '../../layout/legend.js';
import type { Scale } from '../../layout/scale.js';
import type { Marker, Point, Stroke } from '../../scene/scene.js';
import type { Interval } from '../../stats/intervals.js';
import type { AxisLabels } from '../figure.js';

/** A point that is marked and labelled. */
export interface Annotation extends Point {
  text: string;
  shape: Marker['shape'];
}

/** Points in data units, with their legend entry. With no `text` and no `detail`, there is no entry. */
export interface Series extends LegendEntry {
  xs: readonly number[];
  ys: readonly number[];
  /** Each point's y holds until the next point's x. */
  isStepped?: boolean | undefined;
  /** With `fill`: the area between `ys` and these is filled. */
  lowerYs?: readonly number[];
  /** With `fill`: each point is a bar of this width, in data units, outlined by `stroke`. */
  barWidth?: number;
  /** One interval for each point, along the value axis. */
  errorBars?: { intervals: readonly (Interval | null | undefined)[]; stroke: Stroke } | undefined;
  /** A legend may cover it, if there is no other space. */
  isBackground?: boolean;
  annotations?: readonly Annotation[];
}

/** What one panel shows. */
export interface XyPlot extends AxisLabels {
  title: string;
  xScale: Scale;
  yScale: Scale;
  /** In paint order, which is also that of the legend. */
  series: readonly Series[];
  /** Where the legend is tried first. */
  legendAnchor: Point;
  /** A low frame under the main one, on the same x axis. */
  strip?: { yScale: Scale; yTicks: readonly number[]; yLabel: string; series: readonly Series[] } | undefined;
  /** With categories on the y axis: texts to the right of the frame, by position. */
  rowTexts?: readonly { position: number; text: string }[];
}

/** Names in place of numbers on one axis, whose scale must be a band scale. */
export interface Categories {
  axis: 'x' | 'y';
  names: readonly string[];
  /** The least length of a band, in ems, that its marks need. */
  minBandSize: number;
}

/** Panels that have the same kind of axes. */
export interface XyChart {
  plots: readonly XyPlot[];
  /** A frame's height over its width, with any strip. With categories it is only a preference. */
  aspect: number;
  categories?: Categories;
}

export function hasEntry({ text, detail }: LegendEntry): boolean {
  return Boolean(text || detail);
}

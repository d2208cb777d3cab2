import type { Color } from '../scene/scene.js';
import type { Font } from '../text/line.js';

/** In points. */
export interface Lengths {
  ruleWidth: number;
  tickLength: number;
  tickPad: number;
  labelPad: number;
  titlePad: number;
  offsetPad: number;
}

export interface Style {
  font: Font;
  unicodeMinus: boolean;
  foreground: Color;
  background: Color;
  lengths: Lengths;
  /** Around the figure, in ems. */
  margin: number;
  /** The size of a title, in multiples of the font size. */
  titleScale: number;
  spines: boolean;
}

export function toPixels({ font }: Style, points: number): number {
  return (points * font.dpi) / 72;
}

export function getLength(style: Style, name: keyof Lengths): number {
  return toPixels(style, style.lengths[name]);
}

export function getTitleFont({ font, titleScale }: Style): Font {
  return { ...font, points: font.points * titleScale };
}

/** A number's text with the style's minus sign. */
export function applyMinusSign({ unicodeMinus }: Style, text: string): string {
  return unicodeMinus ? text.replaceAll('-', '\u2212') : text;
}

import type { Color } from '../scene/scene.js';

/** A length, to a hundredth of a pixel unless more is asked for, in a form that both SVG and PDF read. */
export function formatDecimal(value: number, steps = 100): string {
  return String(Math.round(value * steps) / steps);
}

export function formatHexColor(color: Color): string {
  return `#${color.toString(16).padStart(6, '0')}`;
}

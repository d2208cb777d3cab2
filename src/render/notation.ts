import type { Color } from '../scene/scene.js';

const HEX_BYTES = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

/** A length, to a hundredth of a pixel unless more is asked for, in a form that both SVG and PDF read. */
export function formatDecimal(value: number, steps = 100): string {
  return String(Math.round(value * steps) / steps);
}

export function formatHexColor(color: Color): string {
  return `#${HEX_BYTES[color >> 16]}${HEX_BYTES[(color >> 8) & 255]}${HEX_BYTES[color & 255]}`;
}

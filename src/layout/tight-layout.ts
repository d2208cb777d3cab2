import type { Box } from '../scene/scene.js';
import { containsBox, padBox } from './box.js';
import type { Drawing } from './drawing.js';
import type { Style } from './style.js';
import { remeasureSlot } from './subplot.js';

/** Where matplotlib puts a lone subplot, in fractions of the figure. */
const INITIAL_SLOT: Box = { x0: 0.125, y0: 0.11, x1: 0.9, y1: 0.88 };
const MAX_PASSES = 10;

/** The slot that leaves room for whatever now hangs out of `slot`, and a margin. */
function tightenSlot(style: Style, page: Box, slot: Box, content: Box): Box {
  const { points, dpi } = style.font;
  const getMargin = (overhang: number, pixels: number): number =>
    Math.max(overhang, 0) + (style.margin * (points / 72)) / (pixels / dpi);
  const [perX, perY] = [1 / page.x1, 1 / page.y1];
  return remeasureSlot({
    x0: getMargin(slot.x0 - content.x0 * perX, page.x1),
    y0: getMargin(slot.y0 - content.y0 * perY, page.y1),
    x1: 1 - getMargin(content.x1 * perX - slot.x1, page.x1),
    y1: 1 - getMargin(content.y1 * perY - slot.y1, page.y1),
  });
}

/**
 * matplotlib's tight layout of one subplot, repeated until nothing is cut off: one pass can fall short, since a
 * frame of fixed aspect moves in its slot as the slot changes. Undefined when the page cannot hold the drawing.
 * @param clearance In pixels: nearer than this to the page's edge counts as cut off.
 */
export function runTightLayout<Result extends { drawing: Drawing }>(
  style: Style,
  page: Box,
  layoutSlot: (slot: Box) => Result,
  clearance = 0,
): (Result & { slot: Box }) | undefined {
  let slot = remeasureSlot(INITIAL_SLOT);
  let result = layoutSlot(slot);
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const next = tightenSlot(style, page, slot, result.drawing.layoutBounds);
    const isValid = next.x0 < next.x1 && next.y0 < next.y1;
    if (isValid) {
      slot = next;
      result = layoutSlot(slot);
    }
    if (containsBox(padBox(page, -clearance), result.drawing.bounds)) return { ...result, slot };
    if (!isValid) break;
  }
  return undefined;
}

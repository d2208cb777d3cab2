import type { Box } from '../scene/scene.js';
import { createBox, getHeight, getWidth, translateBox } from './box.js';
import { COLORBAR_ASPECT } from './colorbar.js';

// Boxes are in fractions of the figure until the last step, as in matplotlib: an edge often falls on exactly half a
// pixel, and then the last bit of the arithmetic decides which way it snaps.

/** The shares of a subplot's width that its colorbar, and the gap before that, take. */
const BAR_FRACTION = 0.15;
const GAP_FRACTION = 0.05;

export interface Frames {
  frame: Box;
  bar?: Box;
}

/** The largest box of the given height-to-width ratio in a slot: centred in height, and at the fraction `xAnchor` of the width. */
function fitAspect(page: Box, slot: Box, aspect: number, xAnchor: number): Box {
  const pageAspect = page.y1 / page.x1;
  const [width, height] = [getWidth(slot), getHeight(slot)];
  const fullWidthHeight = (width * aspect) / pageAspect;
  const box =
    fullWidthHeight <= height
      ? createBox(slot.x0, slot.y0, width, fullWidthHeight)
      : createBox(slot.x0, slot.y0, (height * pageAspect) / aspect, height);
  const x = slot.x0 + xAnchor * (width - getWidth(box));
  const y = slot.y0 + 0.5 * (height - getHeight(box));
  return translateBox(box, x - box.x0, y - box.y0);
}

function toPagePixels(page: Box, { x0, y0, x1, y1 }: Box): Box {
  return { x0: x0 * page.x1, y0: y0 * page.y1, x1: x1 * page.x1, y1: y1 * page.y1 };
}

/** A slot as a grid of one cell gives it back: measured from its top left corner. */
export function remeasureSlot(slot: Box): Box {
  return { ...slot, x1: slot.x0 + getWidth(slot), y0: slot.y1 - getHeight(slot) };
}

/** A frame in the middle of a slot. */
export function placeFrame(page: Box, slot: Box, aspect: number): Box {
  return toPagePixels(page, fitAspect(page, slot, aspect, 0.5));
}

/** A slot's two columns, for the frame and the bar. The gap is a share of their mean width. */
function splitSlot(slot: Box): [Box, Box] {
  const spacing = (2 * GAP_FRACTION) / (1 - GAP_FRACTION);
  const frameShare = 1 - BAR_FRACTION - GAP_FRACTION;
  const mean = getWidth(slot) / (2 + spacing);
  const unit = (mean * 2) / (frameShare + BAR_FRACTION);
  const frameEnd = frameShare * unit;
  const barStart = frameEnd + spacing * mean;
  // The grid has three rows, of which the outer two are empty.
  const y0 = slot.y1 - (getHeight(slot) / 3) * 3;
  return [
    { ...slot, y0, x1: slot.x0 + frameEnd },
    { ...slot, y0, x0: slot.x0 + barStart, x1: slot.x0 + (barStart + BAR_FRACTION * unit) },
  ];
}

/** A frame and its colorbar. Stock matplotlib lets the bar outgrow the frame; `trim` holds it to that height. */
export function placeFrameAndBar(page: Box, slot: Box, aspect: number, trim: boolean): Frames {
  const [left, right] = splitSlot(slot);
  const frame = fitAspect(page, left, aspect, 1);
  const bar = fitAspect(
    page,
    trim ? createBox(right.x0, frame.y0, getWidth(right), getHeight(frame)) : right,
    COLORBAR_ASPECT,
    0,
  );
  return { frame: toPagePixels(page, frame), bar: toPagePixels(page, bar) };
}

import type { Box } from '../scene/scene.js';
import { getRotatedBounds, intersectsBox, padBox, rotatePoint, translateBox } from './box.js';
import { isBlank, type PlacedText } from './text-block.js';

interface Ink {
  angle: number;
  /** In a frame rotated by `angle`. */
  local: Box;
  upright: Box;
}

function getInk({ block, x, y }: PlacedText, pad: number): Ink {
  const anchor = rotatePoint(x, y, -block.angle);
  const local = padBox(translateBox(block.ink, anchor.x, anchor.y), pad);
  return { angle: block.angle, local, upright: getRotatedBounds(local, block.angle) };
}

export function getInkBounds(text: PlacedText): Box {
  return getInk(text, 0).upright;
}

/** Two rectangles are apart exactly when they are apart as seen along the sides of one of them. */
function inksIntersect(a: Ink, b: Ink): boolean {
  return (
    intersectsBox(a.local, getRotatedBounds(b.local, b.angle - a.angle)) &&
    intersectsBox(b.local, getRotatedBounds(a.local, a.angle - b.angle))
  );
}

/** Whether the ink of any two texts comes closer than `gap` pixels. */
export function hasCollision(texts: readonly PlacedText[], gap: number): boolean {
  const inks = texts.filter(({ block }) => !isBlank(block)).map((text) => getInk(text, gap / 2));
  for (let i = 1; i < inks.length; i++) {
    for (let j = i - 1; j >= 0; j--) {
      if (intersectsBox(inks[i].upright, inks[j].upright) && inksIntersect(inks[i], inks[j])) return true;
    }
  }
  return false;
}

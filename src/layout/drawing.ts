import type { Box, Mark, Text } from '../scene/scene.js';
import { unionBoxes } from './box.js';
import type { PlacedText } from './text-block.js';

/** A laid-out part of a figure. Its texts are painted above its marks. */
export interface Drawing {
  marks: Exclude<Mark, Text>[];
  texts: PlacedText[];
  /** Contains everything. */
  bounds: Box;
  /** The bounds for tight layout, which leave out the length of titles and axis labels, since no margin helps it. */
  layoutBounds: Box;
}

export function createDrawing(bounds: Box, content: Partial<Drawing>): Drawing {
  return { marks: [], texts: [], bounds, layoutBounds: bounds, ...content };
}

export function combineDrawings(parts: readonly Drawing[]): Drawing {
  // `concat` is several times faster than `flatMap`.
  const concat = <Item>(lists: Item[][]): Item[] => ([] as Item[]).concat(...lists);
  return {
    marks: concat(parts.map(({ marks }) => marks)),
    texts: concat(parts.map(({ texts }) => texts)),
    bounds: unionBoxes(parts.map(({ bounds }) => bounds)),
    layoutBounds: unionBoxes(parts.map(({ layoutBounds }) => layoutBounds)),
  };
}

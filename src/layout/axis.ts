import type { Box, Rule } from '../scene/scene.js';
import { getCenter, unionBoxes } from './box.js';
import { createDrawing, type Drawing } from './drawing.js';
import { mapToRange, type Scale } from './scale.js';
import { getLength, type Style } from './style.js';
import { type Alignment, getTextBounds, measureText, type PlacedText, type TextBlock } from './text-block.js';

export interface Tick {
  value: number;
  label: TextBlock;
}

export interface Axis {
  scale: Scale;
  ticks: readonly Tick[];
}

export type Side = 'bottom' | 'top' | 'left' | 'right';

export const TICK_ALIGNMENT: Record<Side, Alignment> = {
  bottom: { horizontal: 'center', vertical: 'top' },
  top: { horizontal: 'center', vertical: 'bottom' },
  left: { horizontal: 'right', vertical: 'center_baseline' },
  right: { horizontal: 'left', vertical: 'center_baseline' },
};

const LABEL_ALIGNMENT: Record<Side, Alignment> = {
  ...TICK_ALIGNMENT,
  left: { horizontal: 'center', vertical: 'bottom', angle: 90, pivot: true },
  right: { horizontal: 'center', vertical: 'top', angle: 90, pivot: true },
};

const OUTWARD_DIRECTIONS: Record<Side, [number, number]> = {
  bottom: [0, -1],
  top: [0, 1],
  left: [-1, 0],
  right: [1, 0],
};

/** A title or an axis label, which counts in tight layout as one pixel long. */
export function layoutHeading(text: PlacedText): Drawing {
  const bounds = getTextBounds(text);
  const { x, y } = getCenter(bounds);
  const shortened = text.block.angle === 0 ? { x0: x - 0.5, x1: x + 0.5 } : { y0: y - 0.5, y1: y + 0.5 };
  return createDrawing(bounds, { texts: [text], layoutBounds: { ...bounds, ...shortened } });
}

/** The ticks and tick labels along one side of a frame, and then any axis label beyond them. */
export function layoutAxis(style: Style, frame: Box, side: Side, axis: Axis, label: string): Drawing[] {
  const [outwardX, outwardY] = OUTWARD_DIRECTIONS[side];
  const length = getLength(style, 'tickLength');
  const labelDistance = length + getLength(style, 'tickPad');
  const width = getLength(style, 'ruleWidth');
  const isHorizontal = outwardX === 0;
  const getPosition = isHorizontal
    ? mapToRange(axis.scale, frame.x0, frame.x1)
    : mapToRange(axis.scale, frame.y0, frame.y1);
  const edge = { bottom: frame.y0, top: frame.y1, left: frame.x0, right: frame.x1 }[side];
  const marks: Rule[] = [];
  const texts: PlacedText[] = [];
  for (const { value, label: block } of axis.ticks) {
    const x = isHorizontal ? getPosition(value) : edge;
    const y = isHorizontal ? edge : getPosition(value);
    marks.push({
      kind: 'rule',
      shape: 'tick',
      x,
      y,
      dx: outwardX * length,
      dy: outwardY * length,
      width,
      color: style.foreground,
    });
    texts.push({ block, x: x + outwardX * labelDistance, y: y + outwardY * labelDistance });
  }
  const bounds = unionBoxes([frame, ...texts.map(getTextBounds)]);
  const ticks = createDrawing(bounds, { marks, texts });
  if (!label) return [ticks];

  const pad = getLength(style, 'labelPad');
  const anchors = {
    bottom: { y: bounds.y0 - pad },
    top: { y: bounds.y1 + pad },
    left: { x: bounds.x0 - pad },
    right: { x: bounds.x1 + pad },
  };
  const block = measureText(style.font, label, LABEL_ALIGNMENT[side]);
  return [ticks, layoutHeading({ block, ...getCenter(frame), ...anchors[side] })];
}

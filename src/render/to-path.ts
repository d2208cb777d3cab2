import type { Box, Mark, Path, Point, Rule, Shape, Text } from '../scene/scene.js';

const CIRCLE_SEGMENTS = 8;
/** The corners of markers of radius 1. */
const POLYGONS = {
  square: [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ],
  triangle: [
    [-1, -0.7],
    [1, -0.7],
    [0, 1.1],
  ],
  diamond: [
    [0, -1],
    [1, 0],
    [0, 1],
    [-1, 0],
  ],
};

function getCorners({ x0, y0, x1, y1 }: Box): Point[] {
  return [
    { x: x0, y: y0 },
    { x: x1, y: y0 },
    { x: x1, y: y1 },
    { x: x0, y: y1 },
  ];
}

function getCirclePoints({ x, y }: Point, radius: number): Path['points'] {
  const step = (2 * Math.PI) / CIRCLE_SEGMENTS;
  const getPoint = (angle: number, distance: number): Point => ({
    x: x + distance * Math.cos(angle),
    y: y + distance * Math.sin(angle),
  });
  return Array.from({ length: CIRCLE_SEGMENTS + 1 }, (_, i) => ({
    ...getPoint(i * step, radius),
    control: i > 0 ? getPoint((i - 0.5) * step, radius / Math.cos(step / 2)) : undefined,
  }));
}

function convertRule(rule: Rule): Path {
  const stroke = {
    color: rule.color,
    width: rule.width,
    dash: [],
    cap: rule.shape === 'tick' ? 'butt' : 'square',
  } as const;
  const path = { kind: 'path', stroke, snap: false } as const;
  if (rule.shape === 'tick')
    return {
      ...path,
      points: [
        { x: rule.x, y: rule.y },
        { x: rule.x + rule.dx, y: rule.y + rule.dy },
      ],
    };
  const corners = getCorners(rule.box);
  return rule.shape === 'outline'
    ? { ...path, points: corners, closed: true }
    : { ...path, points: [corners[0], corners[2]] };
}

/** Any outline as a path, so that each back end draws one kind. */
export function toPath(mark: Shape | Rule): Path {
  switch (mark.kind) {
    case 'path':
      return mark;
    case 'rule':
      return convertRule(mark);
    case 'rectangle':
      return {
        kind: 'path',
        points: getCorners(mark.box),
        closed: true,
        snap: true,
        stroke: mark.stroke,
        fill: mark.fill,
      };
    case 'marker': {
      const { x, y, size, stroke, fill } = mark;
      const radius = size / 2;
      const points =
        mark.shape === 'circle'
          ? getCirclePoints(mark, radius)
          : POLYGONS[mark.shape].map(([dx, dy]) => ({ x: x + dx * radius, y: y + dy * radius }));
      return { kind: 'path', points, closed: true, snap: mark.shape === 'square', snapOrigin: { x, y }, stroke, fill };
    }
  }
}

export type Layer = Exclude<Mark, Text> | { kind: 'texts'; texts: Text[] };

/** The marks in order, with consecutive texts batched, since each back end draws those together. */
export function groupTexts(marks: readonly Mark[]): Layer[] {
  const layers: Layer[] = [];
  for (const mark of marks) {
    const last = layers[layers.length - 1];
    if (mark.kind !== 'text') layers.push(mark);
    else if (last?.kind === 'texts') last.texts.push(mark);
    else layers.push({ kind: 'texts', texts: [mark] });
  }
  return layers;
}

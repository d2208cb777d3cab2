import type { Path, Point } from '../scene/scene.js';

/** The closed contours of a filled shape. */
export type Outline = Path['points'][number][];

/** A cubic curve is drawn as this many quadratic ones, which is exact to a ten-thousandth of a glyph's em. */
const QUADRATICS_PER_CUBIC = 4;
const ARGUMENT_COUNTS: Record<string, number> = { M: 2, L: 2, H: 1, V: 1, Q: 4, T: 2, C: 6, S: 4 };

function approximateCubic(points: readonly Point[]): Outline {
  const combine = (weights: readonly number[]): Point => ({
    x: points.reduce((sum, { x }, i) => sum + weights[i] * x, 0),
    y: points.reduce((sum, { y }, i) => sum + weights[i] * y, 0),
  });
  const evaluate = (t: number): Point => combine([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3]);
  return Array.from({ length: QUADRATICS_PER_CUBIC }, (_, i) => {
    const [start, middle, end] = [i, i + 0.5, i + 1].map((step) => evaluate(step / QUADRATICS_PER_CUBIC));
    // This control point makes the quadratic pass through the cubic's midpoint.
    return { ...end, control: { x: 2 * middle.x - (start.x + end.x) / 2, y: 2 * middle.y - (start.y + end.y) / 2 } };
  });
}

/** SVG path data in the absolute commands that MathJax's fonts use. */
export function parseOutline(data: string): Outline {
  const outline: Outline = [];
  let control: Point = { x: 0, y: 0 };
  for (const [, command, text] of data.matchAll(/([MLHVQTCS])([^A-Z]*)/g)) {
    const numbers = (text.match(/-?[\d.]+/g) ?? []).map(Number);
    for (let start = 0; start < numbers.length; start += ARGUMENT_COUNTS[command]) {
      const { x, y } = outline.at(-1) ?? control;
      const [first, second, third] = [0, 2, 4].map((offset) => ({
        x: numbers[start + offset],
        y: numbers[start + offset + 1],
      }));
      const reflected = { x: 2 * x - control.x, y: 2 * y - control.y };
      if (command === 'C' || command === 'S') {
        const points = command === 'C' ? [first, second, third] : [reflected, first, second];
        outline.push(...approximateCubic([{ x, y }, ...points]));
        control = points[1];
      } else if (command === 'Q' || command === 'T') {
        control = command === 'Q' ? first : reflected;
        outline.push({ ...(command === 'Q' ? second : first), control });
      } else {
        control = { H: { x: first.x, y }, V: { x, y: first.x } }[command] ?? first;
        outline.push({ ...control, isStart: command === 'M' && start === 0 });
      }
    }
  }
  return outline;
}

export function mapOutline(outline: Outline, convert: (point: Point) => Point): Outline {
  return outline.map((point) => ({ ...point, ...convert(point), control: point.control && convert(point.control) }));
}

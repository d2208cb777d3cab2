import simplify from 'simplify-js';
import { isVectorFormat } from '../../core/image-formats.js';
import { containsBox, createBox, intersectsBox, padBox, segmentIntersectsBox, unionBoxes } from '../../layout/box.js';
import { createDrawing, type Drawing } from '../../layout/drawing.js';
import { createErrorBar } from '../../layout/error-bar.js';
import { mapToRange } from '../../layout/scale.js';
import { applyMinusSign, toPixels } from '../../layout/style.js';
import { getTextBounds, measureText, type PlacedText } from '../../layout/text-block.js';
import type { Box, Path, Point, Rectangle, Shape } from '../../scene/scene.js';
import type { Figure } from '../figure.js';
import type { SeriesOptions } from './series-options.js';
import type { Series, XyPlot } from './xy-plot.js';

/** matplotlib snaps a line to pixels when it has at most this many points and is only horizontal and vertical. */
const MAX_SNAPPED_POINTS = 1024;
/** How far a drawn curve may be from the true one, in pixels. A vector figure may be enlarged. */
const TOLERANCES = { raster: 0.33, vector: 0.15 };
/** In line widths. */
const ANNOTATION_MARKER_SIZE = 14 / 3;
/** Positions are clamped to this many frames beyond the frame, since 0 and 1 are infinite on a probit scale. */
const MAX_OVERSHOOT = 1000;

/** A plot's series in a frame, with what a legend must not cover. */
export interface SeriesLayout {
  drawing: Drawing;
  foregroundPaths: Path[];
  backgroundPaths: Path[];
  obstacles: Box[];
}

function createProjection({ xScale, yScale }: XyPlot, frame: Box): (x: number, y: number) => Point {
  const getX = mapToRange(xScale, frame.x0, frame.x1);
  const getY = mapToRange(yScale, frame.y0, frame.y1);
  const limit = MAX_OVERSHOOT * (frame.x1 - frame.x0);
  const clamp = (position: number): number => Math.max(-limit, Math.min(limit, position));
  return (x, y) => ({ x: clamp(getX(x ?? Number.NaN)), y: clamp(getY(y ?? Number.NaN)) });
}

/** The few points that keep a line within `tolerance` of the truth. Undefined points are left out. */
function tracePoints(
  { xs, isStepped }: Series,
  ys: readonly number[],
  project: (x: number, y: number) => Point,
  tolerance: number,
): Pick<Path, 'points' | 'snap'> {
  const isShort = (isStepped ? 2 * xs.length - 1 : xs.length) <= MAX_SNAPPED_POINTS;
  const minDistance = isShort ? 0 : tolerance / 3;
  const points: Point[] = [];
  let last = { x: Infinity, y: Infinity };
  const addPoint = (point: Point, distance: number): void => {
    if (!(Math.abs(point.x - last.x) + Math.abs(point.y - last.y) > distance)) return;
    points.push(point);
    last = point;
  };
  for (let i = 0; i < xs.length; i++) {
    if (isStepped && i > 0) addPoint(project(xs[i], ys[i - 1]), minDistance);
    addPoint(project(xs[i], ys[i]), i === xs.length - 1 ? 0 : minDistance);
  }
  const snap = isShort && points.every(({ x, y }, i) => i === 0 || x === points[i - 1].x || y === points[i - 1].y);
  return { points: isShort ? points : simplify(points, tolerance - minDistance, true), snap };
}

export function intersectsPath(box: Box, { points, stroke }: Path): boolean {
  const padded = padBox(box, (stroke?.width ?? 0) / 2 + 1);
  return points.some((point, i) => i > 0 && segmentIntersectsBox(points[i - 1], point, padded));
}

/** Puts a label near its mark: inside the frame, off other labels and marks, and if it can off the lines. */
function placeAnnotation(
  figure: Figure,
  text: string,
  anchor: Point,
  frame: Box,
  obstacles: readonly Box[],
  paths: readonly Path[],
): PlacedText {
  const font = {
    ...figure.style.font,
    points: Math.max(Math.min(6, figure.style.font.points), 0.85 * figure.style.font.points),
  };
  const candidates = [0.6, 1.2, 1.9, 2.8, 4, 5.5, 7].flatMap((distance) =>
    [
      [1, -1],
      [-1, 1],
      [1, 0],
      [-1, 0],
      [1, 1],
      [-1, -1],
      [0.3, -1],
    ].map(([dx, dy]): PlacedText => {
      const block = measureText(font, applyMinusSign(figure.style, text), {
        horizontal: dx > 0 ? 'left' : 'right',
        vertical: 'center',
      });
      return { block, x: anchor.x + dx * distance * figure.em, y: anchor.y + 1.2 * dy * distance * figure.em };
    }),
  );
  const isFree = (candidate: PlacedText): boolean =>
    containsBox(frame, getTextBounds(candidate)) &&
    !obstacles.some((box) => intersectsBox(box, getTextBounds(candidate)));
  const free = candidates.filter(isFree);
  return (
    free.slice(0, 12).find((candidate) => !paths.some((path) => intersectsPath(getTextBounds(candidate), path))) ??
    free[0] ??
    candidates[0]
  );
}

function createBars(
  { xs, ys, barWidth = 0, fill, stroke }: Series,
  project: (x: number, y: number) => Point,
): Rectangle[] {
  return xs.flatMap((x, i): Rectangle[] => {
    if (!Number.isFinite(ys[i])) return [];
    const corners = [project(x - barWidth / 2, 0), project(x + barWidth / 2, ys[i])];
    const box = unionBoxes(corners.map((corner) => createBox(corner.x, corner.y, 0, 0)));
    // Snapping to pixels would erase a bar that is thinner than one.
    box.x1 = Math.max(box.x1, box.x0 + 1);
    // An outline would hide the fill of a thin bar.
    return [
      { kind: 'rectangle', box, fill, stroke: stroke && box.x1 - box.x0 > 4 * stroke.width ? stroke : undefined },
    ];
  });
}

function createErrorBars(
  { xs, ys, errorBars }: Series,
  project: (x: number, y: number) => Point,
  isHorizontal: boolean,
  maxCapLength: number,
): Path[] {
  return (errorBars?.intervals ?? []).flatMap((interval, i) => {
    if (!interval || !errorBars) return [];
    const [start, end] = interval.map((bound) => (isHorizontal ? project(bound, ys[i]) : project(xs[i], bound)));
    return Number.isNaN(start.x + start.y + end.x + end.y)
      ? []
      : createErrorBar(start, end, errorBars.stroke, maxCapLength);
  });
}

/** @param isHorizontal Whether the values lie along the x axis. */
export function layoutSeries(
  figure: Figure<SeriesOptions>,
  plot: XyPlot,
  frame: Box,
  isHorizontal: boolean,
): SeriesLayout {
  const { options, style, em } = figure;
  const project = createProjection(plot, frame);
  const tolerance = TOLERANCES[isVectorFormat(options.format ?? 'png') ? 'vector' : 'raster'];
  const areas: Shape[] = [];
  const lines: Shape[] = [];
  const foregroundPaths: Path[] = [];
  const backgroundPaths: Path[] = [];
  const obstacles: Box[] = [];
  for (const series of plot.series) {
    const { stroke, fill, marker, lowerYs, barWidth } = series;
    const barPixels = barWidth ? project(barWidth, 0).x - project(0, 0).x : Infinity;
    const errorBars = createErrorBars(series, project, isHorizontal, barPixels / 2);
    lines.push(...errorBars);
    foregroundPaths.push(...errorBars);
    if (barWidth) {
      const bars = createBars(series, project);
      areas.push(...bars);
      obstacles.push(...bars.map(({ box }) => box));
      continue;
    }
    if (series.xs.length === 0) continue;
    const line = tracePoints(series, series.ys, project, tolerance);
    const path: Path = { kind: 'path', ...line, stroke };
    (series.isBackground ? backgroundPaths : foregroundPaths).push(path);
    if (fill && lowerYs) {
      const lower = tracePoints(series, lowerYs, project, tolerance).points;
      areas.push({
        kind: 'path',
        points: [...line.points, ...lower.toReversed()],
        closed: true,
        snap: line.snap,
        fill,
      });
    }
    if (stroke && line.points.length > 1) lines.push(path);
    if (!marker) continue;
    lines.push(...line.points.map((point): Shape => ({ ...marker, ...point, kind: 'marker' })));
    obstacles.push(...line.points.map(({ x, y }) => padBox(createBox(x, y, 0, 0), marker.size / 2)));
  }

  const size = toPixels(style, ANNOTATION_MARKER_SIZE * (options.lineWidth as number));
  const annotations = plot.series.flatMap(({ annotations = [], stroke }) =>
    stroke ? annotations.map((annotation) => ({ ...annotation, ...project(annotation.x, annotation.y), stroke })) : [],
  );
  const visible = annotations.filter(({ x, y }) => containsBox(frame, createBox(x, y, 0, 0)));
  obstacles.push(...visible.map(({ x, y }) => padBox(createBox(x, y, 0, 0), size / 2)));
  const texts = visible.map(({ x, y, text, shape, stroke }) => {
    const placed = placeAnnotation(figure, text, { x, y }, frame, obstacles, foregroundPaths);
    obstacles.push(padBox(getTextBounds(placed), 1));
    const leader = { color: stroke.color, width: stroke.width / 3, cap: 'butt', dash: [] } as const;
    if (Math.hypot(placed.x - x, placed.y - y) > 1.3 * em)
      lines.push({
        kind: 'path',
        points: [
          { x, y },
          { x: placed.x, y: placed.y },
        ],
        snap: false,
        stroke: leader,
      });
    lines.push({
      kind: 'marker',
      shape,
      x,
      y,
      size: shape === 'diamond' ? 1.3 * size : size,
      fill: { color: stroke.color, opacity: 1 },
    });
    return { ...placed, color: stroke.color };
  });
  const drawing = createDrawing(frame, { marks: [{ kind: 'group', clip: frame, marks: [...areas, ...lines] }], texts });
  return { drawing, foregroundPaths, backgroundPaths, obstacles };
}

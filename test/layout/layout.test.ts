import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  containsBox,
  createBox,
  getRotatedBounds,
  intersectsBox,
  padBox,
  rotatePoint,
  segmentIntersectsBox,
} from '../../src/layout/box.js';
import { createDrawing } from '../../src/layout/drawing.js';
import { computeLinearTicks } from '../../src/layout/linear-ticks.js';
import { computeLogTicks } from '../../src/layout/log-ticks.js';
import { createBandScale, createScale, mapToRange } from '../../src/layout/scale.js';
import { layoutSubplotGrid } from '../../src/layout/subplot-grid.js';
import { formatTickLabels } from '../../src/layout/tick-labels.js';
import { expectClose } from '../support/expect';
import { readFixture } from '../support/files';

const coordinate = fc.integer({ min: -50, max: 50 });
const boxes = fc
  .tuple(coordinate, coordinate, fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 40 }))
  .map((values) => createBox(...values));

test.each([
  ['linear', createScale('linear', 2, 6), [2, 3, 6], [0, 25, 100]],
  ['log', createScale('log', 1, 1e4), [1, 10, 1e4], [0, 25, 100]],
  // Φ(-2), Φ(1) and Φ(2).
  ['probit', createScale('probit', 0.022750131948179195, 0.9772498680518208), [0.5, 0.8413447460685429], [50, 75]],
  ['band', createBandScale(4, false), [0, 3], [12.5, 87.5]],
  ['reversed band', createBandScale(4, true), [0, 3], [87.5, 12.5]],
])('a %s scale maps values to positions', (_, scale, values, positions) => {
  expectClose(values.map(mapToRange(scale, 0, 100)), positions, '', 1e-9);
});

describe('ticks', () => {
  test("match matplotlib's values and labels", () => {
    for (const { min, max, intervals, ticks, labels, offset } of readFixture('ticks')) {
      const actual = computeLinearTicks(min, max, intervals);
      expectClose(actual, ticks, `${min} to ${max}`, 1e-9 * (max - min));
      expect(formatTickLabels(actual, min, max), `${min} to ${max}`).toEqual({ labels, offset });
    }
  });

  test('on a log scale thin out to fit', () => {
    expect(computeLogTicks(1, 100, 9)).toEqual([1, 2, 5, 10, 20, 50, 100]);
    expect(computeLogTicks(1, 1e4, 9)).toEqual([1, 10, 100, 1e3, 1e4]);
    expect(computeLogTicks(1, 1e5, 3)).toEqual([1, 100, 1e4]);
  });
});

test('the bounds of a rotated box are those of its rotated corners', () =>
  fc.assert(
    fc.property(boxes, fc.integer({ min: -180, max: 180 }), (box, degrees) => {
      const corners = [box.x0, box.x1].flatMap((x) => [box.y0, box.y1].map((y) => rotatePoint(x, y, degrees)));
      const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
      expectClose(getRotatedBounds(box, degrees), {
        x0: Math.min(...xs),
        x1: Math.max(...xs),
        y0: Math.min(...ys),
        y1: Math.max(...ys),
      });
    }),
  ));

test('a segment intersects a box when one of its points is inside', () =>
  fc.assert(
    fc.property(boxes, fc.tuple(coordinate, coordinate, coordinate, coordinate), (box, [x0, y0, x1, y1]) => {
      const points = Array.from({ length: 1001 }, (_, i) =>
        createBox(x0 + ((x1 - x0) * i) / 1000, y0 + ((y1 - y0) * i) / 1000, 0, 0),
      );
      const hasPointIn = (padding) => points.some((point) => containsBox(padBox(box, padding), point));
      expect(segmentIntersectsBox({ x: x0, y: y0 }, { x: x1, y: y1 }, box) ? hasPointIn(0.2) : !hasPointIn(-0.01)).toBe(
        true,
      );
    }),
  ));

test("a subplot grid aligns its frames, and keeps the panels' decorations apart", () =>
  fc.assert(
    fc.property(
      fc.array(fc.nat(60), { minLength: 1, maxLength: 12 }),
      fc.integer({ min: 1, max: 5 }),
      (overhangs, columnCount) => {
        const layoutPanel = (index, frame) => createDrawing(padBox(frame, overhangs[index]), {});
        const { frames } = layoutSubplotGrid(
          { font: { points: 10, dpi: 100 } },
          { sizes: overhangs.map((overhang) => ({ width: 20 + overhang, height: 50 })), columnCount, layoutPanel },
        );
        const bounds = frames.map((frame, index) => padBox(frame, overhangs[index]));
        expect(bounds.some((box, i) => bounds.slice(0, i).some((other) => intersectsBox(box, other)))).toBe(false);
        for (const [i, { x0, y0 }] of frames.entries())
          expect([x0, y0]).toEqual([frames[i % columnCount].x0, frames[i - (i % columnCount)].y0]);
      },
    ),
  ));

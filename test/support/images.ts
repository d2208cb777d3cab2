import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';
import { resolveProjectPath } from './files';

export const decodePng = (png) => PNG.sync.read(png);
export const readSnapshot = (name) => decodePng(readFileSync(resolveProjectPath('snapshots', `${name}.png`)));

export function getPixel({ data, width }, x, y) {
  const offset = 4 * (Math.floor(y) * width + Math.floor(x));
  return [...data.subarray(offset, offset + 4)];
}

/** pixelmatch's own threshold is perceptual, and it skips anti-aliased pixels; either could hide a wrong digit. */
export function countDifferentPixels(actual, expected, tolerance = 2, diff = undefined) {
  const { width, height } = expected;
  if (actual.width !== width || actual.height !== height) return Infinity;
  const withinTolerance = Buffer.from(actual.data);
  for (let i = 0; i < withinTolerance.length; i++) {
    if (Math.abs(withinTolerance[i] - expected.data[i]) <= tolerance) withinTolerance[i] = expected.data[i];
  }
  return pixelmatch(withinTolerance, expected.data, diff?.data, width, height, { threshold: 0, includeAA: true });
}

/** A difference leaves the actual image and a diff in snapshots/failed/. */
export function compareWithSnapshot(png, name, tolerance = 2) {
  const [actual, expected] = [decodePng(png), readSnapshot(name)];
  const count = countDifferentPixels(actual, expected, tolerance);
  if (count > 0) {
    const diff = new PNG(expected);
    countDifferentPixels(actual, expected, tolerance, diff);
    const path = resolveProjectPath('snapshots/failed', name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.png`, png);
    writeFileSync(`${path}.diff.png`, PNG.sync.write(diff));
  }
  return count;
}

/** The largest difference in mean lightness between two images, over squares of `side` pixels. */
export function computeCoarseDifference(a, b, side) {
  const getMean = ({ data, width }, left, top) => {
    let sum = 0;
    for (let y = top; y < top + side; y++) {
      for (let offset = 4 * (y * width + left), x = 0; x < side; x++, offset += 4) {
        sum += 255 - ((255 - (data[offset] + data[offset + 1] + data[offset + 2]) / 3) * data[offset + 3]) / 255;
      }
    }
    return sum / side ** 2;
  };
  let largest = 0;
  for (let y = 0; y + side <= Math.min(a.height, b.height); y += side) {
    for (let x = 0; x + side <= Math.min(a.width, b.width); x += side) {
      largest = Math.max(largest, Math.abs(getMean(a, x, y) - getMean(b, x, y)));
    }
  }
  return largest;
}

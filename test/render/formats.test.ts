import { inflateSync } from 'node:zlib';
import { createCanvas, loadImage } from '@napi-rs/canvas';
import {
  confusionMatrixFromCounts,
  precisionRecallCurve,
  renderConfusionMatrix,
  renderPrecisionRecallCurve,
  renderRocCurve,
  rocCurve,
} from 'confmat';
import * as fc from 'fast-check';
import { decode as decodeTiff } from 'tiff';
import { describe, expect, test } from 'vitest';
import { encodePng } from '../../src/render/png/encode-png.js';
import { getByteOffset } from '../../src/render/raster/bitmap.js';
import { IGNORE_WARNINGS } from '../support/expect';
import { computeCoarseDifference, decodePng, getPixel } from '../support/images';
import { createSquare } from '../support/scenes';
import { inspectPdf, rasterize } from '../support/vector';

const renderCounts = (counts, labels, options) =>
  renderConfusionMatrix(confusionMatrixFromCounts({ counts, labels }), { ...options, ...IGNORE_WARNINGS });
const getNoise = (i) => (Math.imul(i ^ (i >>> 7), 2654435761) >>> 8) / 2 ** 24;

test('a PNG of any number of bands holds its pixels, under the right checksums', async () => {
  const images = fc.record({
    width: fc.integer({ min: 1, max: 1500 }),
    height: fc.integer({ min: 1, max: 900 }),
    transparent: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(images, async (image) => {
      const channels = image.transparent ? 4 : 3;
      const png = await encodePng({
        ...image,
        channels,
        dpi: 100,
        paintBand(bytes, firstRow, endRow) {
          const band = { bytes: bytes.fill(0), channels, width: image.width, firstRow, endRow };
          for (let y = band.firstRow; y < band.endRow; y++)
            band.bytes[getByteOffset(band, y % band.width, y)] = y % 255;
        },
      });
      // zlib checks the Adler-32, and pngjs the CRCs.
      expect(inflateSync(png.subarray(png.indexOf('IDAT') + 4, -16)).length).toBe(
        image.height * (image.width * (image.transparent ? 4 : 3) + 1),
      );
      const decoded = decodePng(png);
      const rows = [...Array(image.height).keys()];
      expect(rows.map((y) => getPixel(decoded, y % image.width, y)[0])).toEqual(rows.map((y) => y % 255));
    }),
    { numRuns: 15 },
  );
});

describe.each(['svg', 'pdf'])('%s', (format) => {
  test('is small, for Chinese labels and for 1,000 classes', async () => {
    const labels = '飞机 汽车 鸟 猫 鹿 狗 青蛙 马 船 卡车'.split(' ');
    const counts = createSquare(10, (i, j) => (i === j ? 900 + i : Math.floor(60 * getNoise(10 * i + j))));
    expect((await renderCounts(counts, labels, { format, locale: 'zh' })).length).toBeLessThan(60_000);
    for (const share of [0.005, 0.3]) {
      const large = createSquare(1000, (i, j) => (i === j ? 50 : getNoise(1000 * i + j) < share ? 1 + (j % 5) : 0));
      expect((await renderCounts(large, undefined, { format })).length).toBeLessThan(1_000_000);
    }
  });

  test('is small for a curve of a million points', async () => {
    const yTrue = Uint8Array.from({ length: 1e6 }, (_, i) => i % 2);
    const samples = {
      yTrue,
      yScore: Float64Array.from(yTrue, (label, i) => getNoise(i) + getNoise(3 * i) + label / 2),
    };
    expect((await renderRocCurve(rocCurve(samples), { format })).length).toBeLessThan(60_000);
    expect((await renderPrecisionRecallCurve(precisionRecallCurve(samples), { format })).length).toBeLessThan(60_000);
  });

  test.each([67, 333])('shows no seam between cells at %i dpi', async (dpi) => {
    const image = await rasterize(
      await renderCounts(
        createSquare(7, (i, j) => 100 + ((i + j) % 2)),
        undefined,
        { format, values: false, vmin: 0 },
      ),
      format,
      dpi,
    );
    const [y, x] = [0.45 * image.height, 0.45 * image.width];
    const line = Array.from({ length: image.height / 2 }, (_, i) => i - image.height / 4);
    expect(
      Math.max(...line.flatMap((step) => [getPixel(image, x + step, y)[0], getPixel(image, x, y + step)[0]])),
    ).toBeLessThan(10);
  });
});

const SPECIAL_LABELS = ['$$', '<5 & up', '(a\\b', '猫いぬ새', 'office'];

test('SVG has a title and a description, and no live text or markup of the user', async () => {
  const svg = String(
    await renderCounts(
      createSquare(5, () => 1),
      SPECIAL_LABELS,
      { format: 'svg', title: '</title><script>' },
    ),
  );
  expect(svg).toContain('<title>&#60;/title&#62;&#60;script&#62;</title>');
  expect(svg).toMatch(/<desc>.*&#60;5 &#38; up: 1, 1, 1, 1, 1\./);
  expect(svg).not.toMatch(/<text|<script|font-family/);
});

test('PDF has its true size and searchable text', async () => {
  const pdf = await renderCounts(
    createSquare(5, () => 1),
    SPECIAL_LABELS,
    { format: 'pdf', size: [7, 5], dpi: 300 },
  );
  const { text, originalWidth, originalHeight } = await inspectPdf(pdf);
  expect([originalWidth, originalHeight]).toEqual([504, 360]);
  for (const label of [...SPECIAL_LABELS, 'Confusion matrix', 'True label']) expect(text).toContain(label);
});

test('PDF gives back combining marks, Arabic, and characters that share a glyph', async () => {
  const labels = ['x̄', 'سلام', '人', '⼈'];
  const { text } = await inspectPdf(
    await renderCounts(
      createSquare(4, () => 1),
      labels,
      { format: 'pdf' },
    ),
  );
  for (const label of labels) expect(text).toContain(label);
});

describe('the other raster formats', () => {
  const renderAs = (format, options = {}) =>
    renderCounts(
      createSquare(3, (i, j) => 10 * i + j),
      undefined,
      { format, dpi: 150, ...options },
    );

  test.each([false, true])(
    'TIFF has the pixels of the PNG, compressed, and its dpi (transparent: %s)',
    async (transparent) => {
      const [tiff, png] = [await renderAs('tiff', { transparent }), decodePng(await renderAs('png', { transparent }))];
      const [{ data, width, height, xResolution, resolutionUnit, samplesPerPixel }] = decodeTiff(tiff);
      expect([width, height, xResolution, resolutionUnit]).toEqual([png.width, png.height, 150, 2]);
      expect(Buffer.from(data).equals(png.data.filter((_, i) => i % 4 < samplesPerPixel))).toBe(true);
      expect(tiff.length).toBeLessThan(data.length / 20);
    },
  );

  test.each(['jpeg', 'webp'])('%s shows the PNG', async (format) => {
    const [image, png] = [await loadImage(await renderAs(format)), decodePng(await renderAs('png'))];
    const context = createCanvas(image.width, image.height).getContext('2d');
    context.drawImage(image, 0, 0);
    expect([image.width, image.height]).toEqual([png.width, png.height]);
    expect(computeCoarseDifference(context.getImageData(0, 0, png.width, png.height), png, 4)).toBeLessThan(6);
  });
});

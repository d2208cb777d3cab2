import {
  confusionMatrix,
  confusionMatrixFromCounts,
  renderComparison,
  renderConfusionMatrix,
  renderRocCurve,
} from 'confmat';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { COMPARISON_CHART } from '../../src/charts/matrix/comparison-chart.js';
import { COLORMAP_NAMES } from '../../src/colormap/colormap.js';
import * as metrics from '../../src/metrics/index.js';
import { expectError } from '../support/expect';
import { createTempDirectory } from '../support/files';
import { decodePng, getPixel } from '../support/images';
import {
  createMatrixScene,
  createScene,
  createSquare,
  getCellTexts,
  getCellValues,
  renderSceneAsPng,
} from '../support/scenes';

const COUNTS = [
  [6, 2],
  [0, 12],
];
const matrix = confusionMatrixFromCounts({ counts: COUNTS, labels: ['a', 'b'] });

test.each([
  [
    COUNTS,
    {},
    [
      ['6', '2'],
      ['0', '12'],
    ],
  ],
  [[[0]], { normalize: 'true' }, [['0.00']]],
  [[[0.1 + 0.2]], {}, [['0.30']]],
  [[[0.0031]], {}, [['0.0031']]],
  [[[2.5e-9]], {}, [['2.5e-09']]],
  [
    [
      [1, 7],
      [3, 5],
    ],
    { normalize: 'true' },
    [
      ['0.12', '0.88'],
      ['0.38', '0.62'],
    ],
  ],
  [
    [
      [340, 1234567],
      [0, 0],
    ],
    { zeros: false },
    [
      ['340', '1234567'],
      ['', ''],
    ],
  ],
  [[[1234567]], { valueFormat: ',d' }, [['1,234,567']]],
  [
    COUNTS,
    { cellText: 'both' },
    [
      ['6 75.0%', '2 25.0%'],
      ['0 0.0%', '12 100.0%'],
    ],
  ],
  [
    COUNTS,
    { normalize: 'pred', cellText: 'count' },
    [
      ['6', '2'],
      ['0', '12'],
    ],
  ],
  [
    COUNTS,
    { positive: 0 },
    [
      ['TP 6', 'FN 2'],
      ['FP 0', 'TN 12'],
    ],
  ],
  [
    COUNTS,
    { positive: 1, locale: 'zh', values: false },
    [
      ['真负例', '假正例'],
      ['假负例', '真正例'],
    ],
  ],
  [
    COUNTS,
    { margins: true },
    [
      ['6', '2', '8 75.0%'],
      ['0', '12', '12 100.0%'],
      ['6 100.0%', '14 85.7%', '20 90.0%'],
    ],
  ],
  [
    [
      [9, 0, 0, 1],
      [0, 5, 4, 0],
      [0, 3, 5, 0],
      [0, 1, 0, 7],
    ],
    { top: 2 },
    [
      ['5', '4', '0', '0'],
      ['3', '5', '0', '0'],
      // The gathered classes: 9 + 7 hits, and one error between them.
      ['1', '0', '16', '1'],
    ],
  ],
])('cells of %j with %j', async (counts, options, expected) => {
  expect(getCellTexts(await createMatrixScene(counts, undefined, options))).toEqual(expected);
});

test('margins stay off the colour scale', async () => {
  const [plain, margined] = [
    (await createMatrixScene(COUNTS)).grids[0],
    (await createMatrixScene(COUNTS, undefined, { margins: true })).grids[0],
  ];
  expect([0, 1, 3, 4].map((cell) => margined.cells[cell])).toEqual([...plain.cells]);
});

test('names go by label, whatever the label is called', async () => {
  const listTexts = async (labels, names) =>
    (await createMatrixScene(COUNTS, labels, { names })).texts.slice(0, 2).map(({ line }) => line.text);
  expect(await listTexts([0, 2], ['zero', 'one', 'two'])).toEqual(['zero', 'two']);
  expect(await listTexts(['__proto__', 'constructor'], JSON.parse('{"__proto__": "named"}'))).toEqual([
    'named',
    'constructor',
  ]);
});

test('each value has a contrast of 4.5 with the colour painted under it', async () => {
  const getLuminance = (channels) =>
    [0.2126, 0.7152, 0.0722].reduce(
      (sum, weight, i) =>
        sum + weight * (channels[i] <= 10 ? channels[i] / 3294.6 : ((channels[i] / 255 + 0.055) / 1.055) ** 2.4),
      0.05,
    );
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...COLORMAP_NAMES),
      fc.constantFrom('', '_r'),
      fc.nat(40),
      async (name, reversed, shift) => {
        const scene = await createMatrixScene(
          createSquare(5, (i, j) => (5 * i + j + shift) % 41),
          undefined,
          { cmap: name + reversed, vmin: 0, vmax: 40 },
        );
        const image = decodePng(await renderSceneAsPng(scene));
        for (const { cell, color } of getCellValues(scene)) {
          const under = getLuminance(getPixel(image, cell.x0 + 5, image.height - cell.y0 - 5));
          expect(color === 0 ? under / 0.05 : 1.05 / under).toBeGreaterThanOrEqual(4.5);
        }
      },
    ),
    { numRuns: 30 },
  );
});

test.each([
  [400, 700],
  [0, 999],
  [999, 0],
])('one stray error among 1,000 classes shows at %i, %i', async (row, column) => {
  const scene = await createMatrixScene(createSquare(1000, (i, j) => (i === j ? 50 : +(i === row && j === column))));
  const image = decodePng(await renderSceneAsPng(scene));
  const { box } = scene.grids[0];
  const side = (box.x1 - box.x0) / 1000;
  const getRed = (i, j) =>
    getPixel(image, box.x0 - scene.view.x0 + (j + 0.5) * side, scene.view.y1 - box.y1 + (i + 0.5) * side)[0];
  expect(getRed(500, 100) - getRed(row, column)).toBeGreaterThan(25);
  expect(getRed(row, column)).toBeGreaterThan(150);
});

test('right-to-left words run from the right', async () => {
  const { line } = (await createMatrixScene([[1]], ['אב 12'])).texts[0];
  expect(line.glyphs.map(({ cluster }) => line.text[cluster]).join('')).toBe('12 בא');
});

test('a comparison shares one scale, centres its change on zero, and greys a missing class', async () => {
  const [base, next] = [
    {
      counts: [
        [4, 4],
        [0, 8],
      ],
      labels: ['a', 'b'],
    },
    {
      counts: [
        [16, 0, 0],
        [0, 8, 0],
        [0, 0, 1],
      ],
      labels: ['b', 'a', 'c'],
    },
  ].map(metrics.confusionMatrixFromCounts);
  const grids = (await createScene(COMPARISON_CHART, [base, next])).grids.filter(({ columns }) => columns > 1);
  // In the order of the run that has every class: b, a, c.
  expect(grids.map(({ cells }) => [...cells])).toEqual([
    [128, 0, 256, 64, 64, 256, 256, 256, 256],
    [255, 0, 0, 0, 128, 0, 0, 0, 16],
    [128, 128, 128, 255, 255, 128, 256, 256, 256],
  ]);
});

test('a PNG records its dpi, and may be cropped or transparent', async () => {
  const png = await renderConfusionMatrix(matrix, { dpi: 254, size: [4, 3] });
  expect(png.readUInt32BE(png.indexOf('pHYs') + 4)).toBe(10_000);
  expect(decodePng(png)).toMatchObject({ width: 1016, height: 762 });
  const clear = decodePng(await renderConfusionMatrix(matrix, { transparent: true, crop: true }));
  const inked = [...Array(clear.width).keys()].filter((x) =>
    [...Array(clear.height).keys()].some((y) => getPixel(clear, x, y)[3] > 0),
  );
  expect([inked[0], clear.width - 1 - inked.at(-1)].map((margin) => margin > 0 && margin < 8)).toEqual([true, true]);
});

test.each([
  [{ cmap: 'green' }, /`cmap` "green" is unknown; did you mean "Greens"\?/],
  [{ colour: 1 }, /option "colour" is unknown/],
  [{ normalize: true }, /"true"/],
  [{ size: [640, 480] }, /100 megapixels.*inches/],
  [{ size: [0.5, 0.5] }, /cannot hold.* would/],
  [{ valueFormat: '%d' }, /Python format spec/],
  [{ valueFormat: 'd', normalize: 'all' }, /one for fractions/],
  [{ vmin: 5, vmax: 1 }, /vmin/],
  [{ positive: 'c' }, /"a", "b"/],
  [{ title: 'ไทย' }, /U\+0E44 in "ไทย".*`fonts`/],
  [{ fonts: ['none.ttf'] }, /does not exist/],
])('refuses %j', (options, message) => expectError(() => renderConfusionMatrix(matrix, options), message));

test('refuses what is not a matrix, a curve or a font', async () => {
  await expectError(() => renderConfusionMatrix(COUNTS), /confusionMatrixFromCounts/);
  await expectError(() => renderRocCurve({ yTrue: [1] }), /rocCurve/);
  await expectError(() => renderComparison(matrix, confusionMatrix({ yTrue: [1], yPred: [1] })), /no class in common/);
  const fonts = [`${createTempDirectory({ 'bad.ttf': 'not a font' })}/bad.ttf`];
  await expectError(() => renderConfusionMatrix(matrix, { fonts }), /bad.ttf/, 'INVALID_FONT');
});

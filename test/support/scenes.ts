import { createFigureScene } from '../../src/api/render-chart.js';
import { MATRIX_CHART } from '../../src/charts/matrix/matrix-chart.js';
import { confusionMatrixFromCounts } from '../../src/metrics/matrix/from-counts.js';
import { encodePng } from '../../src/render/png/encode-png.js';
import { rasterizeScene } from '../../src/render/raster/rasterize.js';

/** A chart's scene, with its marks also listed by kind. */
export async function createScene(chart, data, options = {}) {
  return listMarks(await createFigureScene([{ chart, data, options: { onWarning() {}, ...options } }]));
}

/** The scene of several charts, each `[chart, data, options]`. */
export async function createMixedScene(panels, figureOptions = {}) {
  const options = { onWarning() {}, ...figureOptions };
  const requests = panels.map(([chart, data, own]) => ({
    chart,
    data,
    options: { ...options, title: undefined, columns: undefined, ...own },
  }));
  return listMarks(await createFigureScene(requests, options));
}

function listMarks(scene) {
  const marks = scene.marks.flatMap((mark) => (mark.kind === 'group' ? mark.marks : mark));
  const filterMarks = (expectedKind) => marks.filter(({ kind }) => kind === expectedKind);
  return {
    ...scene,
    grids: filterMarks('grid'),
    texts: filterMarks('text'),
    paths: filterMarks('path'),
    markers: filterMarks('marker'),
  };
}

export function createMatrixScene(counts, labels = undefined, options = {}) {
  return createScene(MATRIX_CHART, confusionMatrixFromCounts({ counts, labels }), options);
}

export const createSquare = (size, cell) =>
  Array.from({ length: size }, (_, i) => Array.from({ length: size }, (_, j) => cell(i, j)));

/** The corners of a text's ink, in order round it. */
export function getInkCorners({ line, x, y, angle }) {
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  const corners = [
    [0, -line.descent],
    [line.width, -line.descent],
    [line.width, line.ascent],
    [0, line.ascent],
  ];
  return corners.map(([u, v]) => ({ x: x + u * cos - v * sin, y: y + u * sin + v * cos }));
}

export function isInside(box, { x, y }) {
  return x >= box.x0 - 1e-6 && x <= box.x1 + 1e-6 && y >= box.y0 - 1e-6 && y <= box.y1 + 1e-6;
}

/** Whether no side of either rectangle has the other wholly beyond it. */
export function overlaps(a, b) {
  const separates = (corners, other) =>
    corners.some((from, i) => {
      const to = corners[(i + 1) % 4];
      return other.every(({ x, y }) => (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x) <= 1e-6);
    });
  return !separates(a, b) && !separates(b, a);
}

/** Every text that is cut off, or that overlaps an earlier one. */
export function listTextFaults({ texts, view }) {
  const inks = texts.map(getInkCorners);
  return texts.flatMap(({ line }, i) => {
    if (!inks[i].every((corner) => isInside(view, corner))) return `cut off: ${line.text}`;
    return inks.slice(0, i).some((other) => overlaps(inks[i], other)) ? `overlaps: ${line.text}` : [];
  });
}

/** The texts that start in the matrix, each with its cell. */
export function getCellValues({ grids: [{ box, rows, columns }], texts }) {
  const [width, height] = [(box.x1 - box.x0) / columns, (box.y1 - box.y0) / rows];
  return texts
    .filter((text) => isInside(box, text))
    .map((text) => {
      const [row, column] = [Math.floor((box.y1 - text.y) / height), Math.floor((text.x - box.x0) / width)];
      const [x0, y1] = [box.x0 + column * width, box.y1 - row * height];
      return { ...text, row, column, cell: { x0, y0: y1 - height, x1: x0 + width, y1 } };
    });
}

/** The text of each cell, its lines joined by spaces. */
export function getCellTexts(scene) {
  const cells = Array.from({ length: scene.grids[0].rows }, () => Array(scene.grids[0].columns).fill(''));
  for (const { row, column, line } of getCellValues(scene))
    cells[row][column] = `${cells[row][column]} ${line.text}`.trim();
  return cells;
}

export async function renderSceneAsPng(scene) {
  return encodePng(rasterizeScene(scene));
}

import { createHash } from 'node:crypto';
import { BoundedCache } from '../core/bounded-cache.js';
import { detachString } from '../core/detach-string.js';
import { escapeXml } from '../core/format-value.js';
import type { Box, Grid, Path, Point, Scene, Text } from '../scene/scene.js';
import type { Face } from '../text/face.js';
import type { Line } from '../text/line.js';
import { compactPath } from './compact-path.js';
import { createGridPatches } from './grid-patches.js';
import { formatDecimal, formatHexColor } from './notation.js';
import { encodePng } from './png/encode-png.js';
import { rasterizeScene } from './raster/rasterize.js';
import { groupTexts, type Layer, toPath } from './to-path.js';

// SVG's y grows downward, so every y is negated.

/** Stands for the document's prefix in ids. Escaped text never contains it. */
const ID_PREFIX = '\0';

const outlineCache = new BoundedCache<string, string>(500_000, (outline) => 100 + outline.length);

function getOutline(face: Face, id: number): string {
  const key = `${face.serial} ${id}`;
  return outlineCache.get(key) ?? outlineCache.set(key, detachString(compactPath(face.getOutline(id))));
}

/** The content of `<defs>`. Text is drawn as outlines; each glyph and each distinct line is defined once. */
class Definitions {
  readonly elements: string[] = [];
  private readonly glyphIds = new Map<Face, Map<number, string>>();
  private readonly lineIds = new Map<string, string>();

  add(tag: string, remainder: string): string {
    const id = `${ID_PREFIX}${this.elements.length}`;
    this.elements.push(`<${tag} id="${id}"${remainder}`);
    return id;
  }

  getLineId({ text, em, glyphs }: Line): string {
    return this.lineIds.getOrInsertComputed(`${em} ${text}`, () => {
      const uses = glyphs.map(({ glyph, smoothX, y }) => {
        const position = `x="${Math.round((1000 * smoothX) / em)}"${y ? ` y="${Math.round((-1000 * y) / em)}"` : ''}`;
        return `<use xlink:href="#${this.getGlyphId(glyph.face, glyph.id)}" ${position}/>`;
      });
      return this.add(
        'g',
        ` aria-label="${escapeXml(text)}" transform="scale(${formatDecimal(em / 1000, 1e7)})">${uses.join('')}</g>`,
      );
    });
  }

  private getGlyphId(face: Face, id: number): string {
    const ids = this.glyphIds.getOrInsertComputed(face, () => new Map());
    return ids.getOrInsertComputed(id, () => {
      const scale = formatDecimal(1000 / face.unitsPerEm, 1e8);
      return this.add('path', ` transform="scale(${scale} -${scale})" d="${getOutline(face, id)}"/>`);
    });
  }
}

async function createGridElement(grid: Grid): Promise<string> {
  const { box, rows, columns } = grid;
  const scale = [(box.x1 - box.x0) / columns, (box.y1 - box.y0) / rows].map((side) => formatDecimal(side, 1e6));
  const transform = `transform="translate(${formatDecimal(box.x0)} ${formatDecimal(-box.y1)})scale(${scale.join(' ')})"`;
  const patches = createGridPatches(grid)?.map(
    ({ column, row, width, height, color }) =>
      `<path d="M${column} ${row}h${formatDecimal(width)}v${formatDecimal(height)}H${column}z" fill="${formatHexColor(color)}"/>`,
  );
  if (patches) return `<g ${transform} shape-rendering="crispEdges">${patches.join('')}</g>`;

  const view = { x0: 0, y0: 0, x1: columns, y1: rows };
  const png = await encodePng(rasterizeScene({ marks: [{ ...grid, box: view }], view, dpi: 96, background: 0xffffff }));
  const sampling = 'image-rendering="optimizeSpeed" style="image-rendering:pixelated"';
  return `<image ${transform} width="${columns}" height="${rows}" ${sampling} xlink:href="data:image/png;base64,${png.toString('base64')}"/>`;
}

function createPathElement({ points, stroke, fill, closed }: Path): string {
  const formatPoint = ({ x, y }: Point): string => `${formatDecimal(x)} ${formatDecimal(-y)}`;
  const getCommand = ({ control, isStart }: Path['points'][number], i: number): string =>
    control ? `Q${formatPoint(control)} ` : 'LM'[Number(i === 0 || isStart === true)];
  const data = points.map((point, i) => getCommand(point, i) + formatPoint(point)).join('');
  const attributes = [
    fill && ` fill="${formatHexColor(fill.color)}"`,
    fill && fill.opacity < 1 && ` fill-opacity="${fill.opacity}"`,
    stroke && ` stroke="${formatHexColor(stroke.color)}" stroke-width="${formatDecimal(stroke.width)}"`,
    stroke && stroke.cap !== 'butt' && ` stroke-linecap="${stroke.cap}"`,
    stroke && points.length > 2 && !closed && ' stroke-linejoin="round"',
    stroke?.dash.length && ` stroke-dasharray="${stroke.dash.map((length) => formatDecimal(length)).join(' ')}"`,
  ];
  return `<path d="${data}${closed ? 'z' : ''}"${attributes.filter(Boolean).join('')}/>`;
}

function createTextElement({ line, x, y, angle, color }: Text, definitions: Definitions): string {
  const position = angle
    ? `transform="translate(${formatDecimal(x)} ${formatDecimal(-y)})rotate(${-angle})"`
    : `x="${formatDecimal(x)}" y="${formatDecimal(-y)}"`;
  return `<use xlink:href="#${definitions.getLineId(line)}" ${position}${color ? ` fill="${formatHexColor(color)}"` : ''}/>`;
}

function getViewBox({ x0, y0, x1, y1 }: Box): string[] {
  return [x0, -y1, x1 - x0, y1 - y0].map((length) => formatDecimal(length));
}

function createLayerElement(layer: Layer, definitions: Definitions): string | Promise<string> {
  switch (layer.kind) {
    case 'grid':
      return createGridElement(layer);
    case 'texts':
      return `<g fill="#000">${layer.texts.map((text) => createTextElement(text, definitions)).join('\n')}</g>`;
    case 'group': {
      const [x, y, width, height] = getViewBox(layer.clip);
      const clipId = definitions.add(
        'clipPath',
        `><rect x="${x}" y="${y}" width="${width}" height="${height}"/></clipPath>`,
      );
      return `<g clip-path="url(#${clipId})">${layer.marks.map(toPath).map(createPathElement).join('\n')}</g>`;
    }
    default:
      return createPathElement(toPath(layer));
  }
}

export async function renderSvg({ marks, view, dpi, background, title, description }: Scene): Promise<Buffer> {
  const definitions = new Definitions();
  const elements = await Promise.all(groupTexts(marks).map((layer) => createLayerElement(layer, definitions)));
  const [width, height] = [view.x1 - view.x0, view.y1 - view.y0].map((pixels) => formatDecimal((pixels * 72) / dpi));
  const viewBox = getViewBox(view);
  const definitionText = definitions.elements.join('\n');
  const lines = [
    `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="${width}pt" height="${height}pt" viewBox="${viewBox.join(' ')}" role="img">`,
    `<title>${escapeXml(title)}</title>`,
    `<desc>${escapeXml(description)}</desc>`,
    `<defs>${definitionText}</defs>`,
    background === undefined
      ? ''
      : `<rect x="${viewBox[0]}" y="${viewBox[1]}" width="100%" height="100%" fill="${formatHexColor(background)}"/>`,
    `<g fill="none">${elements.join('\n')}</g>`,
    '</svg>\n',
  ];
  // Figures that are inlined in one page must not share ids.
  const prefix = `c${createHash('sha256').update(definitionText).digest('hex').slice(0, 6)}`;
  return Buffer.from(lines.join('\n').replaceAll(ID_PREFIX, prefix));
}

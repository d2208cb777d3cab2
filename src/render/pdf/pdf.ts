import type { Grid, Path, Point, Scene } from '../../scene/scene.js';
import type { Face } from '../../text/face.js';
import { createGridPatches } from '../grid-patches.js';
import { formatDecimal, formatHexColor } from '../notation.js';
import { groupTexts, type Layer, toPath } from '../to-path.js';
import { embedFont, type UsedGlyphs } from './embed-font.js';
import { encodeUtf16Hex, PdfObjects } from './objects.js';
import { createTextOperators, formatRgb } from './text-operators.js';

// Skia's PDF writer is not used: it takes fonts from a registry that the host program shares, shapes text again in
// its own way, and turns CFF and variable fonts into Type 3, which publishers reject.

const CAPS = { butt: 0, round: 1, square: 2 };

function addImage(objects: PdfObjects, { rows, columns, cells, palette }: Grid): string {
  const entries = `/Type/XObject/Subtype/Image/Width ${columns}/Height ${rows}/BitsPerComponent 8/Interpolate false`;
  if (palette.length <= 256) {
    const colors = palette.map((color) => formatHexColor(color).slice(1)).join('');
    return objects.addStream(
      `${entries}/ColorSpace[/Indexed/DeviceRGB ${palette.length - 1}<${colors}>]`,
      new Uint8Array(cells),
    );
  }
  const bytes = Buffer.alloc(3 * cells.length);
  for (let cell = 0; cell < cells.length; cell++) bytes.writeUIntBE(palette[cells[cell]], 3 * cell, 3);
  return objects.addStream(`${entries}/ColorSpace/DeviceRGB`, bytes);
}

/** Adds to `images` if the grid is drawn as one; image k is named /Ik. */
function createGridOperators(objects: PdfObjects, grid: Grid, images: string[]): string {
  const { box, rows, columns } = grid;
  const [width, height] = [box.x1 - box.x0, box.y1 - box.y0];
  const patches = createGridPatches(grid)?.map(
    (patch) =>
      `${formatRgb(patch.color)} rg ${patch.column} ${patch.row} ${formatDecimal(patch.width)} ${formatDecimal(patch.height)} re f`,
  );
  if (patches) {
    const cell = `${formatDecimal(width / columns, 1e5)} 0 0 ${formatDecimal(-height / rows, 1e5)}`;
    return `q ${cell} ${formatDecimal(box.x0)} ${formatDecimal(box.y1)} cm\n${patches.join('\n')}\nQ`;
  }
  const name = `/I${images.push(addImage(objects, grid)) - 1}`;
  return `q ${formatDecimal(width)} 0 0 ${formatDecimal(height)} ${formatDecimal(box.x0)} ${formatDecimal(box.y0)} cm ${name} Do Q`;
}

/** Adds the fill's opacity to `opacities`; opacity k is named /Gk. */
function createPathOperators({ points, stroke, fill, closed }: Path, opacities: number[]): string {
  const formatPoint = ({ x, y }: Point): string => `${formatDecimal(x)} ${formatDecimal(y)}`;
  const segments = points.map((point, i) => {
    const { control } = point;
    if (!control) return `${formatPoint(point)} ${i === 0 || point.isStart ? 'm' : 'l'}`;
    // PDF has only cubic curves.
    const formatControl = ({ x, y }: Point): string =>
      formatPoint({ x: (x + 2 * control.x) / 3, y: (y + 2 * control.y) / 3 });
    return `${formatControl(points[i - 1])} ${formatControl(point)} ${formatPoint(point)} c`;
  });
  const outline = segments.join(' ');
  let operators = '';
  if (fill) {
    if (fill.opacity < 1 && !opacities.includes(fill.opacity)) opacities.push(fill.opacity);
    operators = `q ${fill.opacity < 1 ? `/G${opacities.indexOf(fill.opacity)} gs ` : ''}${formatRgb(fill.color)} rg ${outline} f Q `;
  }
  if (!stroke) return operators;
  const dashes = stroke.dash.map((length) => formatDecimal(length)).join(' ');
  const style = `${formatRgb(stroke.color)} RG ${formatDecimal(stroke.width)} w ${CAPS[stroke.cap]} J ${closed ? 0 : 1} j[${dashes}]0 d`;
  return `${operators}${style} ${outline} ${closed ? 's' : 'S'}`;
}

export async function renderPdf(scene: Scene): Promise<Buffer> {
  const { view, background } = scene;
  const objects = new PdfObjects();
  const fonts = new Map<Face, UsedGlyphs>();
  const images: string[] = [];
  const opacities: number[] = [];
  const createLayerOperators = (layer: Layer): string => {
    switch (layer.kind) {
      case 'grid':
        return createGridOperators(objects, layer, images);
      case 'texts':
        return createTextOperators(layer.texts, fonts);
      case 'group': {
        const { x0, y0, x1, y1 } = layer.clip;
        const clip = [x0, y0, x1 - x0, y1 - y0].map((length) => formatDecimal(length)).join(' ');
        return `q ${clip} re W n\n${layer.marks.map(createLayerOperators).join('\n')}\nQ`;
      }
      default:
        return createPathOperators(toPath(layer), opacities);
    }
  };
  const scale = 72 / scene.dpi;
  const size = [view.x1 - view.x0, view.y1 - view.y0].map((pixels) => formatDecimal(pixels * scale)).join(' ');
  const operators = [
    background === undefined ? '' : `${formatRgb(background)} rg 0 0 ${size} re f`,
    `${[scale, 0, 0, scale, -view.x0 * scale, -view.y0 * scale].map((entry) => formatDecimal(entry, 1e6)).join(' ')} cm`,
    ...groupTexts(scene.marks).map(createLayerOperators),
  ];
  const contents = objects.addStream('', operators.join('\n'));

  const fontReferences: string[] = [];
  for (const [face, glyphs] of fonts) fontReferences.push(await embedFont(objects, face, glyphs));
  const formatNames = (prefix: string, values: string[]): string =>
    `<<${values.map((value, i) => `/${prefix}${i} ${value}`).join('')}>>`;
  const states = formatNames(
    'G',
    opacities.map((opacity) => `<</ca ${opacity}>>`),
  );
  const resources = `<</Font${formatNames('F', fontReferences)}/XObject${formatNames('I', images)}/ExtGState${states}>>`;
  const page = objects.add(
    `<</Type/Page/Parent ${objects.getFutureReference(2)}/MediaBox[0 0 ${size}]/Resources${resources}/Contents ${contents}>>`,
  );
  const pages = objects.add(`<</Type/Pages/Kids[${page}]/Count 1>>`);
  const catalog = objects.add(`<</Type/Catalog/Pages ${pages}>>`);
  const info = objects.add(
    `<</Title<feff${encodeUtf16Hex(scene.title)}>/Subject<feff${encodeUtf16Hex(scene.description)}>/Producer(confmat)>>`,
  );
  return objects.finish(`/Root ${catalog}/Info ${info}`);
}
